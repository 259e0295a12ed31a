#include "interposer/override/uploads.h"

#include "common/format/file.h"
#include "common/gl/call_cost.h"
#include "common/gl/call_data.h"
#include "common/gl/state/pixel_store.h"
#include "common/gl/state/undo.h"
#include "common/gl/state/vertex_attributes.h"
#include "interposer/errors.h"
#include "interposer/timing/frames.h"
#include "interposer/track/objects.h"

enum { SMALL_BYTES = 1 << 20, MAX_DEFERRED_BYTES = 256 << 20 };

struct deferred_upload {
    uint64_t order;
    struct gl_call call; /* it points at `data` */
    const struct hook *next;
    size_t size;
    uint8_t data[];
};

/* A texture or buffer that has uploads waiting. */
struct stale_object {
    uint32_t group;
    enum gl_object_kind kind;
    GLuint name;
    struct map uploads; /* by region, so that each replaces the one that it would overwrite */
};

/* All under the shim's lock. */
static struct map stale_objects;
static uint64_t next_order, dropped;
static size_t deferred_bytes;

static uint64_t object_key(uint32_t group, enum gl_object_kind kind, GLuint name)
{
    return (uint64_t)group << 33 | (uint64_t)(kind == OBJECT_TEXTURE) << 32 | name;
}

static bool is_buffer_upload(enum gl_command_id canonical)
{
    return canonical == CMD_glBufferData || canonical == CMD_glBufferSubData;
}

static bool defines_storage(enum gl_command_id canonical)
{
    return canonical == CMD_glBufferData || canonical == CMD_glTexImage2D || canonical == CMD_glTexImage3D ||
           canonical == CMD_glCompressedTexImage2D || canonical == CMD_glCompressedTexImage3D;
}

bool upload_can_be_skipped(enum gl_command_id canonical)
{
    return defines_storage(canonical) || canonical == CMD_glBufferSubData || canonical == CMD_glTexSubImage2D ||
           canonical == CMD_glTexSubImage3D || canonical == CMD_glCompressedTexSubImage2D ||
           canonical == CMD_glCompressedTexSubImage3D;
}

bool upload_is_out_of_reach(enum gl_command_id canonical)
{
    const struct gl_command *command = &gl_commands[canonical];
    return (command->flags & COMMAND_NOT_ES) && command_cost_kind(canonical) == COST_UPLOAD &&
           strstr(command->name, "Sub");
}

/* Besides uploads, these are the commands that read, write, replace or delete a texture or buffer, or let a draw
 * write it. */
bool uploads_concern(enum gl_command_id canonical)
{
    static const enum gl_command_id others[] = {CMD_glDeleteBuffers,
                                                CMD_glDeleteTextures,
                                                CMD_glBindBufferBase,
                                                CMD_glBindBufferRange,
                                                CMD_glBindImageTexture,
                                                CMD_glClearTexImageEXT,
                                                CMD_glClearTexSubImageEXT,
                                                CMD_glTextureViewOES,
                                                CMD_glEGLImageTargetTexture2DOES,
                                                CMD_glEGLImageTargetTexStorageEXT};
    for (size_t i = 0; i < LENGTH(others); i++)
        if (gl_commands[others[i]].canonical == canonical)
            return true;
    enum cost_kind kind = command_cost_kind(canonical);
    return kind == COST_UPLOAD || kind == COST_COPY ||
           (kind == COST_READ_BACK && (gl_commands[canonical].flags & COMMAND_NOT_ES)) || command_attaches(canonical);
}

bool uploads_are_deferred(void)
{
    return __atomic_load_n(&deferred_bytes, __ATOMIC_RELAXED);
}

uint64_t uploads_take_dropped(void)
{
    return __atomic_exchange_n(&dropped, 0, __ATOMIC_RELAXED);
}

static void upload_destroy(void *pointer)
{
    struct deferred_upload *upload = pointer;
    if (upload)
        __atomic_fetch_sub(&deferred_bytes, sizeof *upload + upload->size, __ATOMIC_RELAXED);
    free(upload);
}

static int oldest_first(const void *a, const void *b)
{
    return ORDER((*(struct deferred_upload *const *)a)->order, (*(struct deferred_upload *const *)b)->order);
}

static void run_upload(struct context *context, GLuint name, struct deferred_upload *upload)
{
    struct state_undo undo = {.gl = &context->gl};
    GLenum target = upload->call.args[0].u;
    if (is_buffer_upload(gl_call_canonical(&upload->call)))
        STATE_CHANGE(&undo, BindBuffer, target, name);
    else
        STATE_CHANGE(&undo, BindTexture, texture_targets[texture_target_index(target)].target, name);
    forward(context, &upload->call, upload->next);
    state_undo(&undo);
}

/* Runs the object's deferred uploads in their order, and returns how many there were. GL must be muted. */
static unsigned refresh(struct context *context, enum gl_object_kind kind, GLuint name)
{
    struct stale_object *object = map_remove(&stale_objects, object_key(context->group->id, kind, name));
    if (!object)
        return 0;
    ARRAY(struct deferred_upload *) uploads = {0};
    map_for_each(entry, &object->uploads)
        *array_add(&uploads) = entry->value;
    array_sort(&uploads, oldest_first);
    struct pixel_store store = pixel_store_tighten(&context->gl, PIXELS_UNPACK);
    array_for_each(upload, &uploads)
        run_upload(context, name, *upload);
    pixel_store_restore(&context->gl, &store);
    unsigned count = uploads.count;
    array_finish(&uploads);
    map_finish(&object->uploads, upload_destroy);
    free(object);
    return count;
}

static unsigned refresh_group(struct context *context)
{
    ARRAY(struct stale_object) of_group = {0};
    unsigned count = 0;
    map_for_each(entry, &stale_objects)
        if (((struct stale_object *)entry->value)->group == context->group->id)
            *array_add(&of_group) = *(struct stale_object *)entry->value;
    array_for_each(object, &of_group)
        count += refresh(context, object->kind, object->name);
    array_finish(&of_group);
    return count;
}

static unsigned refresh_draw_inputs(struct context *context, const struct program_set *set)
{
    const struct gl_dispatch *gl = &context->gl;
    unsigned count = 0;
    GLuint buffer = 0, attributes = gl_integer(gl, GL_MAX_VERTEX_ATTRIBS);
    for (GLuint i = 0; i < attributes; i++)
        if (vertex_attribute_is_array(gl, i, &buffer))
            count += refresh(context, OBJECT_BUFFER, buffer);
    GLuint blocks = gl->can.uniform_buffers ? gl_integer(gl, GL_MAX_UNIFORM_BUFFER_BINDINGS) : 0;
    for (GLuint i = 0; i < blocks; i++)
        count += refresh(context, OBJECT_BUFFER, gl_integer_at(gl, GL_UNIFORM_BUFFER_BINDING, i));
    GLenum active_unit = gl_integer(gl, GL_ACTIVE_TEXTURE);
    array_for_each(sampler, &set->samplers) {
        GLenum target = sampler->type->sampler_target;
        gl->ActiveTexture(sampler_unit(gl, sampler));
        count += target == GL_TEXTURE_BUFFER ? refresh_group(context)
                                             : refresh(context, OBJECT_TEXTURE, bound_texture(gl, target));
    }
    gl->ActiveTexture(active_unit);
    return count;
}

unsigned uploads_catch_up(struct context *context, const struct program_set *set)
{
    bool inputs_are_known = set && set->programs.count > 0 && set->storage.count == 0;
    shim_lock();
    mute_debug_output(context);
    unsigned count = inputs_are_known ? refresh_draw_inputs(context, set) : refresh_group(context);
    unmute_debug_output(context);
    shim_unlock();
    return count;
}

/* Refreshes each object that the call names, or that is bound to a target that it names. */
static unsigned refresh_operands(struct context *context, const struct gl_call *call)
{
    const struct gl_command *command = gl_call_command(call);
    bool binds_by_index = command->canonical == CMD_glBindBufferBase || command->canonical == CMD_glBindBufferRange;
    if (binds_by_index && call->args[0].u == GL_UNIFORM_BUFFER)
        return 0;
    unsigned count = 0;
    for (int i = 0; i < command->param_count; i++) {
        enum gl_object_kind kind = gl_call_object_kind(call, i);
        bool is_ours = kind == OBJECT_TEXTURE || kind == OBJECT_BUFFER;
        if (is_ours && command->params[i].rule == DATA_ARRAY) {
            for (size_t n = 0; n < call_array_length(call, i); n++)
                count += refresh(context, kind, ((const GLuint *)gl_pointer(call->args[i]))[n]);
        } else if (is_ours) {
            count += refresh(context, kind, call->args[i].u);
        } else if (command->params[i].type == TYPE_ENUM && command->params[i].rule == DATA_VALUE) {
            count += refresh(context, OBJECT_TEXTURE, bound_texture(&context->gl, call->args[i].u));
            count += refresh(context, OBJECT_BUFFER, bound_buffer(&context->gl, call->args[i].u));
        }
    }
    return count;
}

/* Only vertices and uniforms may go stale. Old indices or commands could make the driver read outside the program's
 * memory, and the GPU writes the other kinds of buffer. */
static GLuint updated_buffer(const struct gl_dispatch *gl, const struct gl_call *call)
{
    GLenum target = call->args[0].u;
    bool may_go_stale = target == GL_ARRAY_BUFFER || target == GL_UNIFORM_BUFFER || target == GL_TEXTURE_BUFFER;
    GLuint name = may_go_stale ? bound_buffer(gl, target) : 0;
    struct buffer_info info = name ? buffer_info_bound(gl, target) : (struct buffer_info){0};
    bool fits = gl_call_canonical(call) == CMD_glBufferData
                    ? !info.immutable && info.size == call->args[1].u && info.usage == call->args[3].u
                    : call->args[1].u <= info.size && call->args[2].u <= info.size - call->args[1].u;
    return fits && !info.mapping ? name : 0;
}

/* A texture that a framebuffer, a view or an EGL image holds can be written behind our back, so it is left out. */
static GLuint updated_texture(struct context *context, const struct gl_call *call)
{
    GLenum target = call->args[0].u;
    const struct texture *texture = target == GL_RENDERBUFFER ? NULL : texture_bound(context, target);
    const struct level *level =
        texture ? shape_level(&texture->shape, texture_target_face(target), (int)call->args[1].i) : NULL;
    if (!level || texture->object.references > 1 || texture->original || texture->image || texture->exports.count)
        return 0;
    int64_t right = gl_call_get(call, ROLE_X, 0) + gl_call_get(call, ROLE_WIDTH, 0);
    int64_t top = gl_call_get(call, ROLE_Y, 0) + gl_call_get(call, ROLE_HEIGHT, 0);
    int64_t back = gl_call_get(call, ROLE_Z, 0) + gl_call_get(call, ROLE_DEPTH, 1);
    if (!defines_storage(gl_call_canonical(call)))
        return right <= level->width && top <= level->height && back <= level->depth ? texture->object.name : 0;
    struct gl_format format =
        gl_format_describe(call->args[2].u, gl_call_get(call, ROLE_FORMAT, 0), gl_call_get(call, ROLE_TYPE, 0));
    bool is_same = right == level->width && top == level->height && back == level->depth &&
                   level->format.internal == format.internal && level->format.type == format.type;
    return is_same && !texture->shape.immutable_levels ? texture->object.name : 0;
}

static int data_index(const struct gl_call *call)
{
    return gl_call_canonical(call) == CMD_glBufferData ? 2 : gl_call_command(call)->param_count - 1;
}

static void defer(struct context *context, enum gl_object_kind kind, GLuint name, const struct gl_call *call,
                  const struct hook *next, size_t size)
{
    int64_t start = thread_time_suspend();
    uint64_t key = object_key(context->group->id, kind, name);
    struct stale_object *object = map_get(&stale_objects, key);
    if (!object) {
        object = memory_copy(&(struct stale_object){context->group->id, kind, name, {0}}, sizeof *object);
        map_put(&stale_objects, key, object);
    }
    int data = data_index(call);
    uint64_t region = hash_bytes(call->args, data * sizeof *call->args) + call->id;
    upload_destroy(map_remove(&object->uploads, region));
    struct deferred_upload *upload = memory_resize(NULL, sizeof *upload + size);
    *upload = (struct deferred_upload){next_order++, *call, next, size};
    upload->call.args[data].u = call->args[data].u ? (uintptr_t)upload->data : 0;
    if (size && gl_call_command(call)->params[data].rule == DATA_UNPACK) {
        struct pixel_store store = pixel_store_get(&context->gl, PIXELS_UNPACK);
        struct pixel_layout layout = pixel_layout_of(&store, call);
        pixel_layout_gather(&layout, gl_pointer(call->args[data]), upload->data);
    } else if (size) {
        memcpy(upload->data, gl_pointer(call->args[data]), size);
    }
    map_put(&object->uploads, region, upload);
    __atomic_fetch_add(&deferred_bytes, sizeof *upload + size, __ATOMIC_RELAXED);
    frames_leave_out_since(start);
}

/* Returns whether the upload was skipped. Those that would change a size or format never are. */
static bool skip(struct context *context, const struct gl_call *call, const struct hook *next,
                 enum upload_policy policy, unsigned *let_through)
{
    enum gl_object_kind kind = is_buffer_upload(gl_call_canonical(call)) ? OBJECT_BUFFER : OBJECT_TEXTURE;
    GLuint name = kind == OBJECT_BUFFER ? updated_buffer(&context->gl, call) : updated_texture(context, call);
    if (!name)
        return false;
    bool is_in_buffer = kind == OBJECT_TEXTURE && pixel_store_buffer(&context->gl, PIXELS_UNPACK);
    size_t size = is_in_buffer ? SIZE_MAX : call->args[data_index(call)].u ? call_data_size(call, data_index(call)) : 0;
    if (policy == UPLOADS_DROP || (policy == UPLOADS_DEFER_SMALL && size > SMALL_BYTES)) {
        __atomic_fetch_add(&dropped, policy != UPLOADS_DROP, __ATOMIC_RELAXED);
        return true;
    }
    if (size > MAX_DEFERRED_BYTES) {
        ++*let_through;
        return false;
    }
    if (deferred_bytes > MAX_DEFERRED_BYTES)
        *let_through += refresh_group(context);
    defer(context, kind, name, call, next, size);
    return true;
}

unsigned uploads_filter(struct context *context, struct gl_call *call, const struct hook *next,
                        enum upload_policy policy)
{
    bool may_skip = policy != UPLOADS_RUN && upload_can_be_skipped(gl_call_canonical(call)), is_skipped = false;
    unsigned let_through = 0;
    if (may_skip || uploads_are_deferred()) {
        shim_lock();
        mute_debug_output(context);
        is_skipped = may_skip && skip(context, call, next, policy, &let_through);
        if (!is_skipped)
            let_through += refresh_operands(context, call);
        unmute_debug_output(context);
        shim_unlock();
    }
    if (!is_skipped)
        forward(context, call, next);
    return policy == UPLOADS_RUN ? 0 : let_through;
}
