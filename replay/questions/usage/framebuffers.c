/* What calls do to the attachments of framebuffers and the buffers of surfaces. */
#include "common/gl/state/attachments.h"
#include "common/gl/state/reader.h"
#include "common/gl/state/shadow.h"
#include "common/gl/state/undo.h"
#include "replay/questions/usage/builder.h"

struct attached {
    struct node *node; /* NULL if there is nothing */
    struct use use;
    int width, height, channels;
};

static struct attached surface_buffer(struct builder *builder, uint32_t surface, GLenum aspect)
{
    struct attached found = {node_of_surface(builder, surface), use_of_image(USE_TARGET, 0, 0, 0, 1), 0, 0, 0};
    struct gl_image image;
    found.use.aspect = aspect;
    if (!found.node)
        return found;
    const struct surface_facts *facts = replay_surface(builder->replay, surface);
    if (!surface_image(&facts->format, facts->width, facts->height, aspect, &image))
        found.node = NULL;
    found.width = facts->width;
    found.height = facts->height;
    found.channels = facts->format.alpha ? 4 : 3;
    return found;
}

static struct attached attachment(struct builder *builder, GLenum target, GLenum aspect, int color)
{
    struct gl_attachment at = attachment_get(builder->gl, target, attachment_point(aspect, color));
    if (at.type == GL_NONE)
        return (struct attached){0};
    struct attached found = {.node = node_of(builder, gl_object_kind_of(at.type), at.name)};
    found.use =
        use_of_image(USE_TARGET, 0, at.level, at.is_layered ? 0 : at.face + at.layer, at.is_layered ? USAGE_ALL : 1);
    found.use.aspect = aspect;
    found.use.slot = color;
    const struct level *image = shape_level(node_shape(found.node), at.face, at.level);
    found.width = image ? image->width : INT32_MAX;
    found.height = image ? image->height : INT32_MAX;
    found.channels = image ? pixel_channels(image->format.format) ?: 4 : 4;
    return found;
}

/* A buffer of the draw or read framebuffer. It also notes the event's framebuffer, which for a blit is the destination.
 */
static struct attached buffer_of(struct builder *builder, bool reading, GLenum aspect, int color)
{
    struct replay *replay = builder->replay;
    struct framebuffer_bindings bound = framebuffer_bindings_get(builder->gl);
    GLuint name = reading ? bound.read : bound.draw;
    const struct replay_object *framebuffer = replay_object(replay, OBJECT_FRAMEBUFFER, name);
    if (!reading || builder->event.command != CMD_glBlitFramebuffer)
        builder->event.framebuffer = framebuffer ? framebuffer->entity.name : 0;
    if (name)
        return attachment(builder, reading ? read_framebuffer_target(builder->gl) : GL_FRAMEBUFFER, aspect, color);
    return color ? (struct attached){0}
                 : surface_buffer(builder, reading ? replay_read_surface(replay) : replay_draw_surface(replay), aspect);
}

static void add(struct builder *builder, struct attached buffer, enum use_role role, unsigned access)
{
    buffer.use.role = role;
    buffer.use.access = access;
    use_add(builder, buffer.node, buffer.use);
}

static struct attached draw_buffer(struct builder *builder, int index)
{
    bool is_drawn = !builder->gl->DrawBuffers || gl_integer(builder->gl, GL_DRAW_BUFFER0 + index) != GL_NONE;
    return is_drawn ? buffer_of(builder, false, GL_COLOR, index) : (struct attached){0};
}

static struct attached read_buffer(struct builder *builder, GLenum aspect)
{
    GLenum chosen = aspect == GL_COLOR && builder->gl->ReadBuffer ? gl_integer(builder->gl, GL_READ_BUFFER) : GL_BACK;
    if (chosen == GL_NONE)
        return (struct attached){0};
    return buffer_of(builder, true, aspect, chosen >= GL_COLOR_ATTACHMENT0 ? (int)(chosen - GL_COLOR_ATTACHMENT0) : 0);
}

/* USE_WRITES if the mask lets a channel through, and USE_REPLACES too if all. */
static unsigned color_access(const struct gl_dispatch *gl, int index, int channels)
{
    struct state_values mask = state_get(gl, GL_COLOR_WRITEMASK, index);
    int open = 0;
    for (int i = 0; i < channels; i++)
        open += mask.of[i] != 0;
    return (open ? USE_WRITES : 0) | (open == channels ? USE_REPLACES : 0);
}

static bool compares(GLenum function)
{
    return function != GL_ALWAYS && function != GL_NEVER;
}

static unsigned stencil_access(const struct gl_dispatch *gl)
{
    unsigned access = 0;
    for (int face = 0; face < 2 && gl->IsEnabled(GL_STENCIL_TEST); face++) {
        const GLenum *operations = setting_find(face ? GL_STENCIL_BACK_FAIL : GL_STENCIL_FAIL)->pnames;
        bool is_open = state_integer(gl, face ? GL_STENCIL_BACK_WRITEMASK : GL_STENCIL_WRITEMASK) & 0xff;
        access |= compares(gl_integer(gl, face ? GL_STENCIL_BACK_FUNC : GL_STENCIL_FUNC)) ? USE_READS : 0;
        for (int i = 0; i < 3 && is_open; i++) {
            GLenum operation = gl_integer(gl, operations[i]);
            if (operation != GL_KEEP)
                access |= operation == GL_ZERO || operation == GL_REPLACE ? USE_WRITES : USE_WRITES | USE_READS;
        }
    }
    return access;
}

void note_draw_targets(struct builder *builder, bool fetches_color, bool fetches_depth)
{
    const struct gl_dispatch *gl = builder->gl;
    unsigned allowed = rasterizer_discards(gl) ? 0 : USE_READS | USE_WRITES, depth = fetches_depth ? USE_READS : 0;
    for (int i = 0, count = draw_buffer_count(gl); i < count; i++) {
        struct attached buffer = draw_buffer(builder, i);
        if (!buffer.node)
            continue;
        unsigned access = color_access(gl, i, buffer.channels);
        bool blends = access && state_get(gl, GL_BLEND, i).of[0];
        add(builder, buffer, USE_TARGET, (access | (blends || fetches_color ? USE_READS : 0)) & allowed);
    }
    if (gl->IsEnabled(GL_DEPTH_TEST))
        depth |= (compares(gl_integer(gl, GL_DEPTH_FUNC)) ? USE_READS : 0) |
                 (gl_integer(gl, GL_DEPTH_WRITEMASK) ? USE_WRITES : 0);
    add(builder, buffer_of(builder, false, GL_DEPTH, 0), USE_TARGET, depth & allowed);
    add(builder, buffer_of(builder, false, GL_STENCIL, 0), USE_TARGET,
        (stencil_access(gl) | (fetches_depth ? USE_READS : 0)) & allowed);
}

static bool box_covers(int64_t x, int64_t y, int64_t width, int64_t height, const struct attached *buffer)
{
    return x <= 0 && y <= 0 && x + width >= buffer->width && y + height >= buffer->height;
}

/* Adds a clear or blit, which replaces nothing for sure if the scissor test or conditional rendering limits it. */
static void add_write(struct builder *builder, struct attached buffer, enum use_role role, unsigned access)
{
    GLint box[4];
    builder->gl->GetIntegerv(GL_SCISSOR_BOX, box);
    if ((builder->gl->IsEnabled(GL_SCISSOR_TEST) && !box_covers(box[0], box[1], box[2], box[3], &buffer)) ||
        map_get(&builder->conditions, builder->event.context))
        access &= ~USE_REPLACES;
    add(builder, buffer, role, access);
}

void note_clear(struct builder *builder, const struct gl_call *call)
{
    const struct gl_dispatch *gl = builder->gl;
    bool is_plain = gl_call_canonical(call) == CMD_glClear;
    GLbitfield mask = is_plain                              ? call->args[0].u
                      : call->args[0].u == GL_DEPTH_STENCIL ? GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT
                                                            : aspect_bit(call->args[0].u);
    unsigned all = rasterizer_discards(gl) ? 0 : USE_WRITES | USE_REPLACES,
             stencil = state_integer(gl, GL_STENCIL_WRITEMASK) & 0xff;
    for (int i = 0, count = draw_buffer_count(gl); (mask & GL_COLOR_BUFFER_BIT) && i < count; i++) {
        struct attached buffer = is_plain || call->args[1].i == i ? draw_buffer(builder, i) : (struct attached){0};
        if (buffer.node)
            add_write(builder, buffer, USE_CLEAR, color_access(gl, i, buffer.channels) & all);
    }
    if (mask & GL_DEPTH_BUFFER_BIT)
        add_write(builder, buffer_of(builder, false, GL_DEPTH, 0), USE_CLEAR,
                  gl_integer(gl, GL_DEPTH_WRITEMASK) ? all : 0);
    if (mask & GL_STENCIL_BUFFER_BIT)
        add_write(builder, buffer_of(builder, false, GL_STENCIL, 0), USE_CLEAR,
                  stencil == 0xff ? all
                  : stencil       ? all & USE_WRITES
                                  : 0);
}

static bool corners_cover(const union gl_value corners[4], const struct attached *buffer)
{
    return box_covers(MIN(corners[0].i, corners[2].i), MIN(corners[1].i, corners[3].i),
                      llabs(corners[2].i - corners[0].i), llabs(corners[3].i - corners[1].i), buffer);
}

/* Pixels that would come from outside the source are not written. */
static bool corners_within(const union gl_value corners[4], const struct attached *buffer)
{
    for (int i = 0; i < 4; i++)
        if (corners[i].i < 0 || corners[i].i > (i % 2 ? buffer->height : buffer->width))
            return false;
    return true;
}

/* A blit or read reaches only the first layer of a layered attachment. */
static struct attached first_layer_of(struct attached buffer)
{
    buffer.use.last_layer = buffer.use.first_layer;
    return buffer;
}

void note_blit(struct builder *builder, const struct gl_call *call)
{
    for (GLenum aspect = GL_COLOR; aspect <= GL_STENCIL; aspect++) {
        struct attached from =
            call->args[8].u & aspect_bit(aspect) ? read_buffer(builder, aspect) : (struct attached){0};
        add(builder, first_layer_of(from), USE_BLIT, USE_READS);
        for (int i = 0; from.node && i < (aspect == GL_COLOR ? draw_buffer_count(builder->gl) : 1); i++) {
            struct attached to = aspect == GL_COLOR ? draw_buffer(builder, i) : buffer_of(builder, false, aspect, 0);
            bool covers = corners_cover(call->args + 4, &to) && corners_within(call->args, &from);
            add_write(builder, first_layer_of(to), USE_BLIT, USE_WRITES | (covers ? USE_REPLACES : 0));
        }
    }
}

void note_framebuffer_read(struct builder *builder, enum use_role role, GLenum format)
{
    bool depth = format == GL_DEPTH_COMPONENT || format == GL_DEPTH_STENCIL;
    bool stencil = format == GL_STENCIL_INDEX || format == GL_DEPTH_STENCIL;
    if (depth || !stencil)
        add(builder, first_layer_of(read_buffer(builder, depth ? GL_DEPTH : GL_COLOR)), role, USE_READS);
    if (stencil)
        add(builder, first_layer_of(read_buffer(builder, GL_STENCIL)), role, USE_READS);
}

void note_invalidation(struct builder *builder, const struct gl_call *call)
{
    const union gl_value *args = call->args;
    const GLenum *points = gl_pointer(args[2]);
    for (int64_t i = 0; i < args[1].i; i++) {
        GLenum point = points[i];
        int color =
            point >= GL_COLOR_ATTACHMENT0 && point <= GL_COLOR_ATTACHMENT15 ? (int)(point - GL_COLOR_ATTACHMENT0) : 0;
        bool depth = point == GL_DEPTH || point == GL_DEPTH_ATTACHMENT || point == GL_DEPTH_STENCIL_ATTACHMENT;
        bool stencil = point == GL_STENCIL || point == GL_STENCIL_ATTACHMENT || point == GL_DEPTH_STENCIL_ATTACHMENT;
        for (GLenum aspect = GL_COLOR; aspect <= GL_STENCIL; aspect++) {
            if (!(aspect == GL_DEPTH ? depth : aspect == GL_STENCIL ? stencil : !depth && !stencil))
                continue;
            struct attached buffer = buffer_of(builder, args[0].u == GL_READ_FRAMEBUFFER, aspect, color);
            bool is_whole = gl_call_canonical(call) == CMD_glInvalidateFramebuffer ||
                            box_covers(args[3].i, args[4].i, args[5].i, args[6].i, &buffer);
            add(builder, buffer, USE_INVALIDATE, USE_WRITES | (is_whole ? USE_REPLACES : 0));
        }
    }
}

void note_presentation(struct builder *builder, const struct gl_call *call)
{
    const struct gl_dispatch *gl = builder->gl;
    const struct replay_object *framebuffer =
        call->id == CMD_glspyPicture ? replay_object_captured(builder->replay, OBJECT_FRAMEBUFFER, call->args[1].u)
                                     : NULL;
    if (!framebuffer) {
        add(builder, surface_buffer(builder, call->args[0].u, GL_COLOR), USE_PRESENT, USE_READS);
        return;
    }
    AUTO(state_undo) struct state_undo undo = {.gl = gl};
    STATE_CHANGE(&undo, BindFramebuffer, read_framebuffer_target(gl), framebuffer->name);
    add(builder, buffer_of(builder, true, GL_COLOR, (uint8_t)(call->args[2].u - GL_COLOR_ATTACHMENT0)), USE_PRESENT,
        USE_READS);
}
