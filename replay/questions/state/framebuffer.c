/* The sheet's framebuffers. */
#include "replay/questions/state/sheet.h"

static void add_attachment(struct sheet *sheet, const struct entity *framebuffer, const struct replay_object *own,
                           GLenum point)
{
    const struct entry *entry = entity_entry(framebuffer, point, 0);
    bool is_attached = entry && entry->object;
    if (!is_attached && point > GL_COLOR_ATTACHMENT0 && point < GL_DEPTH_ATTACHMENT)
        return;
    array_for_each(attachment, &own->entity.attachments) {
        if (!is_attached || attachment->point != point || !attachment->object)
            continue;
        const struct shape *shape = &attachment->object->shape;
        int level = (int)entry->values[0].i, layer = (int)entry->values[1].i;
        bool is_cube = shape->target == GL_TEXTURE_CUBE_MAP;
        put_shape(sheet, shape, is_cube && layer > 0 ? layer : 0, level);
        if (level)
            put_text(sheet, "level %d", level);
        if (is_cube || texture_target_is_layered(shape->target))
            put_text(sheet, layer < 0 ? "all layers" : is_cube ? "face %d" : "layer %d", layer);
        if (entry->values[2].i)
            put_text(sheet, "drawn with %d samples", (int)entry->values[2].i);
    }
    sheet_add_binding(sheet, attachment_name(point), framebuffer, point, 0);
}

static void put_surface(struct sheet *sheet, uint32_t surface)
{
    if (!surface) {
        put_text(sheet, "no surface");
        return;
    }
    const struct surface_facts *facts = &sheet->history->surfaces.items[surface - 1];
    const struct surface_format *format = &facts->format;
    put_text(sheet, "surface %u, %dx%d, colour %d/%d/%d/%d%s, depth %d, stencil %d", surface, facts->width,
             facts->height, format->red, format->green, format->blue, format->alpha, format->srgb ? " sRGB" : "",
             format->depth, format->stencil);
    if (format->samples)
        put_text(sheet, "%d samples", format->samples);
}

/* Mesa calls a pbuffer's one buffer GL_FRONT. */
static GLenum buffer_choice(const struct gl_dispatch *gl, GLenum pname)
{
    GLenum buffer = gl_integer(gl, pname);
    return buffer == GL_FRONT ? GL_BACK : buffer;
}

static bool is_first_choice(GLenum buffer)
{
    return buffer == GL_BACK || buffer == GL_COLOR_ATTACHMENT0;
}

static void add_draw_buffers(struct sheet *sheet, const struct entity *framebuffer)
{
    const struct gl_dispatch *gl = sheet->gl;
    GLint count = gl_integer(gl, GL_MAX_DRAW_BUFFERS);
    while (count > 1 && buffer_choice(gl, GL_DRAW_BUFFER0 + count - 1) == GL_NONE)
        count--;
    for (GLint i = 0; i < count; i++)
        put_enum(sheet, GROUP_NONE, buffer_choice(gl, GL_DRAW_BUFFER0 + i));
    sheet_add(sheet, "draw buffers", count == 1 && is_first_choice(buffer_choice(gl, GL_DRAW_BUFFER0)),
              origin_of(framebuffer, GL_DRAW_BUFFER0, 0));
}

static void add_parameters(struct sheet *sheet, const struct entity *framebuffer)
{
    static const GLenum pnames[] = {GL_FRAMEBUFFER_DEFAULT_WIDTH,
                                    GL_FRAMEBUFFER_DEFAULT_HEIGHT,
                                    GL_FRAMEBUFFER_DEFAULT_LAYERS,
                                    GL_FRAMEBUFFER_DEFAULT_SAMPLES,
                                    GL_FRAMEBUFFER_DEFAULT_FIXED_SAMPLE_LOCATIONS,
                                    GL_FRAMEBUFFER_FLIP_Y_MESA};
    for (size_t i = 0; i < LENGTH(pnames); i++) {
        const struct entry *entry = entity_entry(framebuffer, pnames[i], 0);
        if (entry) {
            put_integer(sheet, entry->values[0].i);
            sheet_add(sheet, pname_text(pnames[i]), entry->values[0].i == 0, entry->set_by);
        }
    }
}

static void add_target(struct sheet *sheet, GLenum target, GLenum binding, uint32_t surface)
{
    const struct gl_dispatch *gl = sheet->gl;
    const struct entity *framebuffer = history_framebuffer(sheet->history, target);
    const struct replay_object *own = replay_object(sheet->replay, OBJECT_FRAMEBUFFER, gl_integer(gl, binding));
    if (!framebuffer->name)
        put_surface(sheet, surface);
    sheet_add_binding(sheet, pname_text(binding), sheet->context, binding, 0);
    if (target == GL_READ_FRAMEBUFFER && framebuffer == history_framebuffer(sheet->history, GL_FRAMEBUFFER))
        return;
    GLenum status = gl->CheckFramebufferStatus(target);
    put_enum(sheet, GROUP_FramebufferStatus, status);
    sheet_add_fact(sheet, "status", status == GL_FRAMEBUFFER_COMPLETE);
    for (int i = 0; own && i < MAX_COLOR_ATTACHMENTS + 2; i++)
        add_attachment(sheet, framebuffer, own,
                       i < MAX_COLOR_ATTACHMENTS    ? GL_COLOR_ATTACHMENT0 + i
                       : i == MAX_COLOR_ATTACHMENTS ? GL_DEPTH_ATTACHMENT
                                                    : GL_STENCIL_ATTACHMENT);
    add_parameters(sheet, framebuffer);
}

void sheet_add_framebuffer(struct sheet *sheet)
{
    const struct gl_dispatch *gl = sheet->gl;
    sheet_enter(sheet, STAGE_FRAMEBUFFER, NULL);
    add_target(sheet, GL_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER_BINDING, replay_draw_surface(sheet->replay));
    if (gl->DrawBuffers)
        add_draw_buffers(sheet, history_framebuffer(sheet->history, GL_FRAMEBUFFER));
    sheet_enter(sheet, STAGE_FRAMEBUFFER, "for reading");
    if (read_framebuffer_target(gl) == GL_READ_FRAMEBUFFER)
        add_target(sheet, GL_READ_FRAMEBUFFER, GL_READ_FRAMEBUFFER_BINDING, replay_read_surface(sheet->replay));
    if (gl->ReadBuffer) {
        put_enum(sheet, GROUP_NONE, buffer_choice(gl, GL_READ_BUFFER));
        sheet_add(sheet, "GL_READ_BUFFER", is_first_choice(buffer_choice(gl, GL_READ_BUFFER)),
                  origin_of(history_framebuffer(sheet->history, GL_READ_FRAMEBUFFER), GL_READ_BUFFER, 0));
    }
}
