/* Runs the records that are not GL calls. docs/format.md says what each means. */
#include "common/gl/image/scratch.h"
#include "common/gl/program/shaders.h"
#include "common/gl/state/pixel_store.h"
#include "replay/engine/session.h"

static bool set_client_array(struct replay *replay, const struct record *record)
{
    const struct gl_dispatch *gl = &replay->gl;
    const union gl_value *args = record->call.args;
    if (args[0].u >= CLIENT_ARRAYS || !record_has_data(record, 8) || (args[4].u && !gl->VertexAttribIPointer))
        return false;
    struct bytes *array = &replay->current->client_arrays[args[0].u];
    array->size = 0;
    bytes_append(array, gl_pointer(args[8]), record->sizes[8]);
    const void *pointer = (const void *)((uintptr_t)array->data - (uintptr_t)args[6].i);
    GLuint previous = gl_integer(gl, GL_ARRAY_BUFFER_BINDING);
    if (previous)
        gl->BindBuffer(GL_ARRAY_BUFFER, 0);
    if (args[4].u)
        gl->VertexAttribIPointer(args[0].u, args[1].i, args[2].u, args[5].i, pointer);
    else
        gl->VertexAttribPointer(args[0].u, args[1].i, args[2].u, args[3].u, args[5].i, pointer);
    if (previous)
        gl->BindBuffer(GL_ARRAY_BUFFER, previous);
    return true;
}

static bool write_to_mapping(struct replay *replay, const struct record *record)
{
    const union gl_value *args = record->call.args;
    const struct replay_object *buffer = object_captured(replay, OBJECT_BUFFER, args[0].u);
    if (!buffer || !buffer->mapping || buffer_info_named(&replay->gl, buffer->name).mapping != buffer->mapping) {
        replay_warn(replay, "buffer %u could not be mapped", (GLuint)args[0].u);
        return true;
    }
    if (!record_has_data(record, 3) || !(buffer->access & GL_MAP_WRITE_BIT) || args[1].u > buffer->map_length ||
        args[2].u > buffer->map_length - args[1].u)
        return false;
    /* The change may be the GPU's own, seen through the mapping; it must not be made twice. */
    if ((buffer->access & GL_MAP_PERSISTENT_BIT_EXT) && (buffer->access & GL_MAP_READ_BIT))
        replay->gl.Finish();
    memcpy((char *)buffer->mapping + args[1].u, gl_pointer(args[3]), args[2].u);
    /* A driver that cannot read buffers maps only whole ones. */
    if (buffer->contents.size == buffer->map_length)
        memcpy(buffer->contents.data + args[1].u, gl_pointer(args[3]), args[2].u);
    return true;
}

/* Only before the first frame, while the state is the default. */
static void draw_one_sample(const struct gl_dispatch *gl)
{
    GLuint program = gl->CreateProgram();
    AUTO(state_undo) struct state_undo undo = {.gl = gl};
    program_add_stage(gl, program, GL_VERTEX_SHADER,
                      "void main() { gl_Position = vec4(0.0, 0.0, 0.0, 1.0); gl_PointSize = 1.0; }");
    program_add_stage(gl, program, GL_FRAGMENT_SHADER, "void main() { gl_FragColor = vec4(1.0); }");
    gl->UseProgram(program = program_link_or_delete(gl, program, NULL));
    scratch_pixel_bind(&undo);
    gl->DrawArrays(GL_POINTS, 0, 1);
    gl->UseProgram(0);
    gl->DeleteProgram(program);
}

static void set_query_result(struct replay *replay, const union gl_value *args)
{
    const struct gl_dispatch *gl = &replay->gl;
    if (!gl->BeginQuery)
        return;
    gl->BeginQuery(args[0].u, replay_translate_name(replay, OBJECT_QUERY, args[1].u));
    if (args[2].u)
        draw_one_sample(gl);
    gl->EndQuery(args[0].u);
}

static void end_image(struct replay *replay, uint64_t id)
{
    EGLImage image = map_remove(&replay->images, id);
    if (image)
        replay->egl->DestroyImageKHR(replay->platform->display, image);
}

static void add_image(struct replay *replay, uint64_t id, EGLContext context, EGLenum target, GLuint name,
                      const EGLint *attributes)
{
    end_image(replay, id);
    EGLImage image = !replay->egl->CreateImageKHR
                         ? NULL
                         : replay->egl->CreateImageKHR(replay->platform->display, context, target,
                                                       (EGLClientBuffer)(uintptr_t)name, attributes);
    if (image)
        map_put(&replay->images, id, image);
    else
        replay_warn(replay, "this driver could not make an EGLImage (EGL error 0x%x)", replay->egl->GetError());
}

static void make_image_from_object(struct replay *replay, const struct gl_call *call)
{
    const union gl_value *args = call->args;
    struct replay_context *owner = context_of_same_group(replay, args[1].u);
    struct image_source source = image_source_find(&replay->objects, call);
    EGLenum target = args[2].u;
    if (!owner || !source.level) {
        replay_warn(replay, "the source of an EGLImage is missing");
        return;
    }
    const EGLint attributes[] = {EGL_IMAGE_PRESERVED,
                                 EGL_TRUE,
                                 target == EGL_GL_RENDERBUFFER ? EGL_NONE : EGL_GL_TEXTURE_LEVEL,
                                 args[4].i,
                                 target == EGL_GL_TEXTURE_3D ? EGL_GL_TEXTURE_ZOFFSET : EGL_NONE,
                                 args[5].i,
                                 EGL_NONE};
    add_image(replay, args[0].u, owner->handle, target, replay_object_of(source.object)->name, attributes);
}

/* Makes the image from a texture that then goes, or writes to it through one. */
static bool set_image_data(struct replay *replay, const struct record *record)
{
    const struct gl_dispatch *gl = &replay->gl;
    const union gl_value *args = record->call.args;
    EGLImage image = map_get(&replay->images, args[0].u);
    const void *pixels = record_has_data(record, 6) ? gl_pointer(args[6]) : NULL;
    if (!gl->EGLImageTargetTexture2DOES)
        return true;
    struct pixel_store store = pixel_store_tighten(gl, PIXELS_UNPACK);
    struct state_undo undo = {.gl = gl};
    GLuint texture = state_bind_new(&undo, OBJECT_TEXTURE, GL_TEXTURE_2D);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    if (image && pixels) {
        gl->Finish();
        gl->EGLImageTargetTexture2DOES(GL_TEXTURE_2D, image);
        gl->TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, args[2].i, args[3].i, args[4].u, args[5].u, pixels);
    } else if (!image) {
        gl->TexImage2D(GL_TEXTURE_2D, 0, args[1].i, args[2].i, args[3].i, 0, args[4].u, args[5].u, pixels);
        add_image(replay, args[0].u, replay->current->handle, EGL_GL_TEXTURE_2D, texture,
                  (const EGLint[]){EGL_IMAGE_PRESERVED, EGL_TRUE, EGL_NONE});
    }
    state_undo(&undo);
    pixel_store_restore(gl, &store);
    return true;
}

/* Returns false for a record that makes no sense. */
static bool execute_in_context(struct replay *replay, const struct record *record)
{
    const union gl_value *args = record->call.args;
    switch (record->call.id) {
    case CMD_eglSwapBuffers:
        replay->gl.Flush(); /* a pbuffer's swap need not */
        if (replay->options.swaps)
            context_swap(replay);
        return true;
    case CMD_eglDestroyContext:
        context_retire(replay);
        return true;
    case CMD_glspyLocations:
        locations_learn(replay, record, record_strings(replay, record, 3));
        return true;
    case CMD_glspyClientArray:
        return set_client_array(replay, record);
    case CMD_glspyClientIndices:
        replay->client_indices.size = 0;
        if (record_has_data(record, 1))
            bytes_append(&replay->client_indices, gl_pointer(args[1]), record->sizes[1]);
        return true;
    case CMD_glspyMappedWrite:
        return write_to_mapping(replay, record);
    case CMD_glspyQueryResult:
        set_query_result(replay, args);
        return true;
    case CMD_glspyImageFrom:
        make_image_from_object(replay, &record->call);
        return true;
    case CMD_glspyImageData:
        return set_image_data(replay, record);
    default:
        return record->call.id == CMD_glspyPicture || record->call.id == CMD_glspyReadBack;
    }
}

static void end_frame(struct replay *replay)
{
    if (replay->options.swaps && !replay->swapped && replay->current) {
        replay->gl.Flush();
        context_swap(replay);
    }
    replay->swapped = false;
}

bool execute_pseudo(struct replay *replay, const struct record *record, struct error *error)
{
    const union gl_value *args = record->call.args;
    enum gl_command_id id = record->call.id;
    if (replay->loops && (id == CMD_eglDestroySurface || id == CMD_eglDestroyContext || id == CMD_glspyImageEnd))
        return true;
    entity_follow_storage(&replay->objects, record->context, NULL, &record->call, NULL);
    if (id == CMD_eglDestroySurface)
        surface_retire(replay, args[0].u);
    if (id == CMD_glspyImageEnd)
        end_image(replay, args[0].u);
    if (id == CMD_glspyFrameEnd)
        end_frame(replay);
    if (id == CMD_eglDestroySurface || id == CMD_glspyImageEnd || id == CMD_glspyFrameEnd)
        return true;
    if (!record->context)
        return record_malformed(replay->capture, record, error);
    if (id == CMD_eglMakeCurrent)
        return context_bind_surfaces(replay, args[0].u, args[1].u, error);
    if (id == CMD_glspyResize)
        return surface_resize(replay, args[0].u, args[1].i, args[2].i, error);
    if (id == CMD_glspyTexels)
        return replay->loops > 1 || texels_restore(replay, record, error);
    return execute_in_context(replay, record) || record_malformed(replay->capture, record, error);
}
