/* Decides when an object is saved, and hands it to the code for its kind. */
#include "interposer/capture/save/saving.h"

static bool exists(const struct gl_dispatch *gl, enum gl_object_kind kind, GLuint name)
{
    GLboolean (*const tests[OBJECT_KIND_COUNT])(GLuint) = {
        [OBJECT_BUFFER] = gl->IsBuffer,
        [OBJECT_TEXTURE] = gl->IsTexture,
        [OBJECT_RENDERBUFFER] = gl->IsRenderbuffer,
        [OBJECT_SAMPLER] = gl->IsSampler,
        [OBJECT_SHADER] = gl->IsShader,
        [OBJECT_PROGRAM] = gl->IsProgram,
        [OBJECT_FRAMEBUFFER] = gl->IsFramebuffer,
        [OBJECT_VERTEX_ARRAY] = gl->IsVertexArray,
        [OBJECT_TRANSFORM_FEEDBACK] = gl->IsTransformFeedback,
        [OBJECT_PROGRAM_PIPELINE] = gl->IsProgramPipeline,
        [OBJECT_QUERY] = gl->IsQuery,
    };
    return tests[kind] && tests[kind](name);
}

static void save_label(const struct gl_dispatch *gl, struct emitter *out, const struct object *object)
{
    static const GLenum identifiers[OBJECT_KIND_COUNT] = {
        [OBJECT_BUFFER] = GL_BUFFER,
        [OBJECT_TEXTURE] = GL_TEXTURE,
        [OBJECT_RENDERBUFFER] = GL_RENDERBUFFER,
        [OBJECT_SAMPLER] = GL_SAMPLER,
        [OBJECT_SHADER] = GL_SHADER,
        [OBJECT_PROGRAM] = GL_PROGRAM,
        [OBJECT_FRAMEBUFFER] = GL_FRAMEBUFFER,
        [OBJECT_VERTEX_ARRAY] = GL_VERTEX_ARRAY,
        [OBJECT_TRANSFORM_FEEDBACK] = GL_TRANSFORM_FEEDBACK,
        [OBJECT_PROGRAM_PIPELINE] = GL_PROGRAM_PIPELINE,
        [OBJECT_QUERY] = GL_QUERY,
    };
    char label[1024] = "";
    if (gl->GetObjectLabel && object->name && !object->deleted)
        gl->GetObjectLabel(identifiers[object->kind], object->name, sizeof label, NULL, label);
    if (label[0])
        emit_glObjectLabel(out, identifiers[object->kind], object->capture_name, -1, label);
}

static void note_saved(struct context *context, struct object *object)
{
    object->capture_serial = running_capture;
    object->capture_context = context->capture_id;
    object->capture_name = object->deleted ? recording_spare_name() : object->name;
}

GLuint touch_object(struct context *context, struct object *object)
{
    /* Saving a view's original can save the view. */
    struct texture *original = object->kind == OBJECT_TEXTURE ? ((struct texture *)object)->original : NULL;
    if (original)
        touch_object(context, &original->object);
    if (is_saved(object))
        return object->capture_name;
    note_saved(context, object);

    struct emitter out = emitter_for(context, CHUNK_OBJECTS);
    switch (object->kind) {
    case OBJECT_BUFFER:
        save_buffer(context, &out, (struct buffer *)object);
        break;
    case OBJECT_TEXTURE:
    case OBJECT_RENDERBUFFER:
        save_texture(context, &out, (struct texture *)object);
        break;
    case OBJECT_SAMPLER:
        save_sampler(context, &out, object);
        break;
    case OBJECT_SHADER:
        save_shader(context, &out, (struct shader *)object);
        break;
    case OBJECT_PROGRAM:
        save_program(context, &out, (struct program *)object);
        break;
    case OBJECT_FRAMEBUFFER:
        save_framebuffer(context, &out, (struct framebuffer *)object);
        break;
    case OBJECT_VERTEX_ARRAY:
        save_vertex_array(context, &out, (struct vertex_array *)object);
        break;
    case OBJECT_TRANSFORM_FEEDBACK:
        save_feedback(context, &out, (struct feedback *)object);
        break;
    case OBJECT_PROGRAM_PIPELINE:
        save_pipeline(context, &out, object->name);
        break;
    default:
        save_query(context, &out, (struct query *)object);
    }
    save_label(&context->gl, &out, object);
    return object->capture_name;
}

void touch(struct context *context, enum gl_object_kind kind, GLuint name, GLenum target)
{
    struct object *object = name ? object_find(context, kind, name) : NULL;
    if (!name || (object && is_saved(object)))
        return;
    own_work_begin(context);
    if (exists(&context->gl, kind, name)) {
        object = object_obtain(context, kind, name);
        int index = kind == OBJECT_TEXTURE ? texture_target_index(target) : -1;
        if (index >= 0 && !((struct texture *)object)->shape.target)
            ((struct texture *)object)->shape.target = texture_targets[index].target;
        touch_object(context, object);
    } else if (kind != OBJECT_SHADER && kind != OBJECT_PROGRAM) {
        adopt(context, kind, name, 0); /* the call is about to make it */
    }
    own_work_end(context);
}

GLuint touch_bound(struct context *context, enum gl_object_kind kind, GLuint name, GLenum target)
{
    if (name && !exists(&context->gl, kind, name)) {
        recording_mark_object(FIDELITY_MISSING, &(struct object){.kind = kind, .name = name, .deleted = true},
                              "is still bound, but GL gives no way to reach it");
        return 0;
    }
    touch(context, kind, name, target);
    return name;
}

void adopt(struct context *context, enum gl_object_kind kind, GLuint name, GLenum unused)
{
    (void)unused;
    if (name)
        note_saved(context, object_obtain(context, kind, name));
}

/* Syncs are addresses, not names, so the capture's own set has them. */
static uint64_t sync_key(GLsync sync)
{
    return (uintptr_t)sync;
}

void touch_sync(struct context *context, GLsync sync)
{
    if (map_get(&recording.seen, sync_key(sync)) || !context->gl.IsSync || !context->gl.IsSync(sync))
        return;
    adopt_sync(sync);
    emit_glFenceSync(&(struct emitter){CHUNK_OBJECTS, context->capture_id}, GL_SYNC_GPU_COMMANDS_COMPLETE, 0, sync);
}

void adopt_sync(GLsync sync)
{
    map_put(&recording.seen, sync_key(sync), &recording);
}

void forget_sync(GLsync sync)
{
    map_remove(&recording.seen, sync_key(sync));
}
