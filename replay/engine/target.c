#include "common/gl/state/attachments.h"
#include "replay/engine/session.h"
#include "replay/model/naming.h"

static bool framebuffer_image(struct replay *replay, const struct replay_object *framebuffer, GLenum point,
                              struct gl_image *image)
{
    const struct gl_dispatch *gl = &replay->gl;
    if (!entity_attached_image(&framebuffer->entity, point, framebuffer->name, image))
        return false;
    /* Deleting a texture detaches it, so GL has the last word. */
    struct state_undo undo = {.gl = gl};
    STATE_CHANGE(&undo, BindFramebuffer, read_framebuffer_target(gl), framebuffer->name);
    GLenum type = attachment_get(gl, read_framebuffer_target(gl), point).type;
    state_undo(&undo);
    return type != GL_NONE;
}

bool target_image(struct replay *replay, struct target target, GLenum aspect, int color, struct gl_image *image)
{
    const struct surface_facts *facts = target.surface;
    if (facts)
        return color <= 0 && surface_image(&facts->format, facts->width, facts->height, aspect, image);
    return framebuffer_image(replay, target.framebuffer, attachment_point(aspect, color), image);
}

static int first_color_drawn(const struct gl_dispatch *gl)
{
    for (GLint i = 0; gl->DrawBuffers && i < gl_integer(gl, GL_MAX_DRAW_BUFFERS); i++)
        if (gl_integer(gl, GL_DRAW_BUFFER0 + i) == GL_COLOR_ATTACHMENT0 + i)
            return i;
    return 0;
}

static bool choose_image(struct replay *replay, struct target target, struct buffer_choice choice,
                         struct target_picture *picture, struct gl_image *image)
{
    const struct gl_call *last = &replay->record.call;
    int color = choice.color_attachment;
    if (color < 0 && last->id == CMD_glspyPicture && target.framebuffer)
        color = (int)(last->args[2].u - GL_COLOR_ATTACHMENT0);
    else if (color < 0)
        color = target.framebuffer ? first_color_drawn(&replay->gl) : 0;
    for (GLenum aspect = choice.aspect ?: GL_COLOR; aspect <= (choice.aspect ?: GL_STENCIL); aspect++) {
        picture->aspect = aspect;
        picture->color_attachment = aspect == GL_COLOR ? color : 0;
        if (target_image(replay, target, aspect, picture->color_attachment, image))
            return true;
    }
    return false;
}

static bool target_of(struct replay *replay, const struct replay_object *framebuffer, uint32_t surface_id,
                      struct target *target, struct error *error)
{
    *target = (struct target){.framebuffer = framebuffer, .surface_id = framebuffer ? 0 : surface_id};
    if (!framebuffer && !surface_id)
        return fail(error, "neither a framebuffer nor a surface is bound there; choose another draw or call");
    const struct replay_surface *surface = framebuffer ? NULL : surface_get(replay, surface_id, error);
    target->surface = surface ? &surface->facts : NULL;
    return framebuffer || surface;
}

bool target_find_bound(struct replay *replay, struct target *target, struct error *error)
{
    GLuint bound = gl_integer(&replay->gl, GL_FRAMEBUFFER_BINDING);
    return target_of(replay, object_named(replay, OBJECT_FRAMEBUFFER, bound), replay->current->draw, target, error);
}

bool target_find(struct replay *replay, struct target *target, struct error *error)
{
    *target = (struct target){0};
    const struct gl_call *last = &replay->record.call;
    if (!replay->current)
        return fail(error, "no context is current there; choose a draw");
    if (last->id != CMD_glspyPicture)
        return target_find_bound(replay, target, error);
    return target_of(replay, object_captured(replay, OBJECT_FRAMEBUFFER, last->args[1].u), last->args[0].u, target,
                     error);
}

struct extent target_extent(struct replay *replay, struct target target)
{
    struct extent extent = {INT32_MAX, INT32_MAX};
    struct gl_image image;
    for (int i = 0; i < ATTACHMENT_SLOTS; i++) {
        if (!target_image(replay, target, attachment_slot(i).aspect, attachment_slot(i).color, &image))
            continue;
        extent.width = MIN(image.width, extent.width);
        extent.height = MIN(image.height, extent.height);
    }
    if (extent.width < INT32_MAX)
        return extent;
    extent = (struct extent){0};
    if (replay->gl.GetFramebufferParameteriv) {
        replay->gl.GetFramebufferParameteriv(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_WIDTH, &extent.width);
        replay->gl.GetFramebufferParameteriv(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, &extent.height);
    }
    return extent;
}

static bool name_absent_buffer(const struct target_picture *picture, struct buffer_choice choice, struct error *error)
{
    const char *what = choice.aspect == GL_COLOR ? SHORT_TEXT("colour buffer %d", picture->color_attachment)
                       : choice.aspect           ? SHORT_TEXT("%s buffer", aspect_noun(choice.aspect))
                                                 : "buffer at all";
    return fail(error, "%s %u has no %s; choose another --buffer or draw", picture->surface ? "surface" : "framebuffer",
                picture->surface ?: picture->framebuffer, what);
}

bool replay_read_target(struct replay *replay, struct buffer_choice choice, struct target_picture *picture,
                        struct error *error)
{
    struct target target;
    struct gl_image image;
    *picture = (struct target_picture){0};
    if (!target_find(replay, &target, error))
        return false;
    picture->framebuffer = target.framebuffer ? target.framebuffer->entity.name : 0;
    picture->surface = target.surface_id;
    if (!choose_image(replay, target, choice, picture, &image))
        return name_absent_buffer(picture, choice, error);

    struct replay_context *context = replay->current;
    uint32_t read = context->read;
    bool reads_elsewhere = target.surface && read != picture->surface;
    if (reads_elsewhere && !context_bind_surfaces(replay, context->draw, picture->surface, error))
        return false;
    enum read_quality quality =
        image_read(&replay->gl, &context->group->side, &image, picture->aspect, SAMPLE_RESOLVED, &picture->pixels);
    picture->approximate = quality == READ_APPROXIMATE;
    if (reads_elsewhere)
        context_bind_surfaces(replay, context->draw, read, error);
    return quality != READ_FAILED ||
           fail(error,
                "that buffer cannot be read: its framebuffer is incomplete, or this driver has no way; choose another");
}
