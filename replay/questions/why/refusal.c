/* Draws that GL refused, or that had no program to run. */

#include "common/gl/draw.h"
#include "common/gl/state/attachments.h"
#include "common/gl/state/vertex_attributes.h"
#include "khronos/enums.h"
#include "replay/questions/why/inquiry.h"

enum reason refusal_reason(struct replay *replay, const struct record *draw)
{
    return draw->error == GL_INVALID_FRAMEBUFFER_OPERATION ? REASON_FRAMEBUFFER_INCOMPLETE
           : draw->error                                   ? REASON_GL_ERROR
           : !record_programs(replay, draw).count          ? REASON_EMPTY
                                                           : REASON_UNKNOWN;
}

static const char *advice_for_status(GLenum status)
{
    switch (status) {
    case GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT:
        return "attach an image to the framebuffer";
    case GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT:
        return "give each attached image a size, and a format that can be rendered to at its attachment point";
    case GL_FRAMEBUFFER_INCOMPLETE_DIMENSIONS:
        return "give all attached images the same size";
    case GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE:
        return "give all attached images the same number of samples";
    case GL_FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS:
        return "attach all images layered and of one kind, or none";
    case GL_FRAMEBUFFER_UNDEFINED:
        return "bind a framebuffer, or make the context current with a surface";
    default:
        return "choose other formats, and one image for both depth and stencil";
    }
}

/* Returns the call that attached the first image that is unfit, or else the latest. */
static int64_t describe_attachments(struct inquiry *inquiry, const struct entity *framebuffer)
{
    struct target target;
    int64_t latest = NO_CALL, unfit = NO_CALL;
    if (!target_find(inquiry->replay, &target, &(struct error){0}))
        return NO_CALL;
    for (int i = 0; i < ATTACHMENT_SLOTS; i++) {
        struct attachment_slot slot = attachment_slot(i);
        const struct entry *entry = entity_entry(framebuffer, slot.point, 0);
        struct gl_image image;
        if (!entry || !entry->object)
            continue;
        bool has_image = target_image(inquiry->replay, target, slot.aspect, slot.color, &image);
        say(inquiry, "%s is %s %u (%s), %s", enum_text(GROUP_NONE, slot.point),
            gl_object_kind_name(entry->object->kind), entry->object->name, origin(inquiry, entry->set_by),
            has_image
                ? phrase(inquiry, "%dx%d %s with %s", image.width, image.height,
                         enum_text(GROUP_NONE, image.format.internal), counted(inquiry, image.samples ?: 1, "sample"))
                : "which has no storage");
        latest = MAX(entry->set_by, latest);
        if (unfit == NO_CALL &&
            (!has_image || !image.width || !image.height || !gl_format_has_aspect(&image.format, slot.aspect)))
            unfit = entry->set_by;
    }
    return unfit != NO_CALL ? unfit : latest;
}

static void explain_framebuffer(struct inquiry *inquiry)
{
    const struct entity *framebuffer = history_framebuffer(&inquiry->walk.history, GL_DRAW_FRAMEBUFFER);
    GLenum status = inquiry->gl->CheckFramebufferStatus(GL_FRAMEBUFFER);
    say(inquiry, "the draw raised GL_INVALID_FRAMEBUFFER_OPERATION: framebuffer %u (%s) is %s", framebuffer->name,
        origin_text(inquiry, GL_DRAW_FRAMEBUFFER_BINDING),
        status == GL_FRAMEBUFFER_COMPLETE ? "complete on this driver, but was not on the program's"
                                          : enum_text(GROUP_FramebufferStatus, status));
    int64_t attacher = describe_attachments(inquiry, framebuffer);
    advise(inquiry, attacher != NO_CALL ? attacher : setter_of(inquiry, GL_DRAW_FRAMEBUFFER_BINDING, 0),
           advice_for_status(status));
}

static bool blame_program(struct inquiry *inquiry)
{
    const struct gl_dispatch *gl = inquiry->gl;
    GLuint program = gl_integer(gl, GL_CURRENT_PROGRAM);
    char log[256] = "";
    if (!program)
        return false;
    gl->ValidateProgram(program);
    if (gl_program_integer(gl, program, GL_VALIDATE_STATUS))
        return false;
    gl->GetProgramInfoLog(program, sizeof log, NULL, log);
    say(inquiry, "its program fails validation: %.*s", (int)strcspn(log, "\n"), log);
    advise(inquiry, setter_of(inquiry, GL_CURRENT_PROGRAM, 0),
           "link the program without errors, and give samplers of different types different units");
    return true;
}

static bool blame_mapping(struct inquiry *inquiry, bool has_indices)
{
    for (GLint i = has_indices ? -1 : 0; i < gl_integer(inquiry->gl, GL_MAX_VERTEX_ATTRIBS); i++) {
        GLuint buffer = i < 0 ? bound_buffer(inquiry->gl, GL_ELEMENT_ARRAY_BUFFER) : 0;
        if (i >= 0)
            vertex_attribute_is_array(inquiry->gl, i, &buffer);
        const struct replay_object *object = buffer ? replay_object(inquiry->replay, OBJECT_BUFFER, buffer) : NULL;
        if (!object || !object->mapping || (object->access & GL_MAP_PERSISTENT_BIT_EXT))
            continue;
        say(inquiry, "it reads buffer %u, which is mapped", object->entity.name);
        advise(inquiry, (int64_t)inquiry->call, "unmap the buffer before the draw");
        return true;
    }
    return false;
}

static void explain_error(struct inquiry *inquiry, const struct record *draw)
{
    const struct gl_call *call = &draw->call;
    bool has_indices = gl_call_find(call, ROLE_TYPE) >= 0;
    say(inquiry, "the draw raised %s, so GL ignored it", enum_text(GROUP_ErrorCode, draw->error));
    const char *advice = "correct the draw's arguments, or the state that they do not suit";
    if (draw->error == GL_INVALID_ENUM) {
        advice = gl_enum_name_in(GROUP_PrimitiveType, call->args[0].u) && has_indices
                     ? "give a type of index that this context has, such as GL_UNSIGNED_SHORT"
                     : "give a mode that this context has, such as GL_TRIANGLES";
    } else if (draw->error == GL_INVALID_VALUE) {
        advice = "give no negative count or first vertex, and no range that ends before it starts";
    } else if (draw->error == GL_INVALID_OPERATION) {
        if (blame_program(inquiry) || blame_mapping(inquiry, has_indices))
            return;
        if (feedback_is_running(inquiry->gl))
            advice = "transform feedback is running: draw in its mode, and no more than its buffers hold";
    }
    advise(inquiry, (int64_t)inquiry->call, advice);
}

void explain_refusal(struct inquiry *inquiry, const struct record *draw)
{
    if (draw->error == GL_INVALID_FRAMEBUFFER_OPERATION) {
        explain_framebuffer(inquiry);
    } else if (draw->error) {
        explain_error(inquiry, draw);
    } else {
        say(inquiry, "no program is in use (%s), so nothing is drawn", origin_text(inquiry, GL_CURRENT_PROGRAM));
        advise(inquiry, setter_of(inquiry, GL_CURRENT_PROGRAM, 0), "call glUseProgram with a program that has linked");
    }
}
