/* The state view's framebuffers. */
#include "common/gl/state/attachments.h"
#include "replay/questions/state/state_view.h"

static void add_attachment(struct state_view *view, const struct entity *framebuffer, const struct replay_object *own,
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
        put_shape(view, shape, is_cube && layer > 0 ? layer : 0, level);
        if (level)
            put_text(view, "level %d", level);
        if (is_cube || texture_target_is_layered(shape->target))
            put_text(view, layer < 0 ? "all layers" : is_cube ? "face %d" : "layer %d", layer);
        if (entry->values[2].i)
            put_text(view, "drawn with %d samples", (int)entry->values[2].i);
    }
    state_view_add_binding(view, attachment_name(point), framebuffer, point, 0);
}

static void put_surface(struct state_view *view, uint32_t surface)
{
    if (!surface) {
        put_text(view, "no surface");
        return;
    }
    const struct surface_facts *facts = &view->history->surfaces.items[surface - 1];
    const struct surface_format *format = &facts->format;
    put_text(view, "surface %u, %dx%d, colour %d/%d/%d/%d%s, depth %d, stencil %d", surface, facts->width,
             facts->height, format->red, format->green, format->blue, format->alpha, format->srgb ? " sRGB" : "",
             format->depth, format->stencil);
    if (format->samples)
        put_text(view, "%d samples", format->samples);
}

static bool is_first_choice(GLenum buffer)
{
    return buffer == GL_BACK || buffer == GL_COLOR_ATTACHMENT0;
}

static void add_draw_buffers(struct state_view *view, const struct entity *framebuffer)
{
    GLenum buffers[MAX_COLOR_ATTACHMENTS];
    int count = draw_buffers_get(view->gl, buffers);
    for (int i = 0; i < count; i++)
        put_enum(view, GROUP_NONE, buffers[i]);
    state_view_add(view, "draw buffers", count == 1 && is_first_choice(buffers[0]),
                   entry_set_by(framebuffer, GL_DRAW_BUFFER0, 0));
}

static void add_parameters(struct state_view *view, const struct entity *framebuffer)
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
            put_integer(view, entry->values[0].i);
            state_view_add(view, pname_text(pnames[i]), entry->values[0].i == 0, entry->set_by);
        }
    }
}

static void add_target(struct state_view *view, GLenum target, GLenum binding, uint32_t surface)
{
    const struct gl_dispatch *gl = view->gl;
    const struct entity *framebuffer = history_framebuffer(view->history, target);
    const struct replay_object *own = replay_object(view->replay, OBJECT_FRAMEBUFFER, gl_integer(gl, binding));
    if (!framebuffer->name)
        put_surface(view, surface);
    state_view_add_binding(view, pname_text(binding), view->context, binding, 0);
    if (target == GL_READ_FRAMEBUFFER && framebuffer == history_framebuffer(view->history, GL_FRAMEBUFFER))
        return;
    GLenum status = gl->CheckFramebufferStatus(target);
    put_enum(view, GROUP_FramebufferStatus, status);
    state_view_add_fact(view, "status", status == GL_FRAMEBUFFER_COMPLETE);
    for (int i = 0; own && i < ATTACHMENT_SLOTS; i++)
        add_attachment(view, framebuffer, own, attachment_slot(i).point);
    add_parameters(view, framebuffer);
}

void state_view_add_framebuffer(struct state_view *view)
{
    const struct gl_dispatch *gl = view->gl;
    state_view_enter(view, STATE_FRAMEBUFFER, NULL);
    add_target(view, GL_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER_BINDING, replay_draw_surface(view->replay));
    if (gl->DrawBuffers)
        add_draw_buffers(view, history_framebuffer(view->history, GL_FRAMEBUFFER));
    state_view_enter(view, STATE_FRAMEBUFFER, "for reading");
    if (read_framebuffer_target(gl) == GL_READ_FRAMEBUFFER)
        add_target(view, GL_READ_FRAMEBUFFER, GL_READ_FRAMEBUFFER_BINDING, replay_read_surface(view->replay));
    if (gl->ReadBuffer) {
        put_enum(view, GROUP_NONE, read_buffer_get(gl));
        state_view_add(view, "GL_READ_BUFFER", is_first_choice(read_buffer_get(gl)),
                       entry_set_by(history_framebuffer(view->history, GL_READ_FRAMEBUFFER), GL_READ_BUFFER, 0));
    }
}
