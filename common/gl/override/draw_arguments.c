#include "common/gl/override/draw_arguments.h"

#include "common/gl/draw.h"
#include "common/gl/image/readback.h"

/* Whether GL would find the commands of an indirect draw. */
static bool indirect_source_is_valid(const struct gl_dispatch *gl, const struct gl_call *call)
{
    uint64_t offset = gl_call_get(call, ROLE_INDIRECT, 0);
    bool indexed = gl_call_find(call, ROLE_TYPE) >= 0;
    bool is_compatibility = gl->can.immediate_mode; /* it needs no vertex array, and reads commands from memory too */
    if (is_compatibility && !bound_buffer(gl, GL_DRAW_INDIRECT_BUFFER))
        return true;
    if (offset % sizeof(GLuint) || !bound_buffer(gl, GL_DRAW_INDIRECT_BUFFER) ||
        (!is_compatibility && !gl_integer(gl, GL_VERTEX_ARRAY_BINDING)))
        return false;
    struct buffer_info info = buffer_info_bound(gl, GL_DRAW_INDIRECT_BUFFER);
    return offset + (indexed ? 5 : 4) * sizeof(GLuint) <= info.size &&
           (!info.mapping || (info.access & GL_MAP_PERSISTENT_BIT_EXT)) &&
           (!indexed || bound_buffer(gl, GL_ELEMENT_ARRAY_BUFFER));
}

bool draw_nothing(const struct gl_dispatch *gl, const struct gl_call *call, gl_function draw)
{
    struct gl_call empty = *call;
    int count = gl_call_find(call, ROLE_COUNT), draw_count = gl_call_find(call, ROLE_DRAW_COUNT);
    bool indirect = gl_call_find(call, ROLE_INDIRECT) >= 0;
    GLsizei *counts = NULL;
    if (indirect && indirect_source_is_valid(gl, call)) {
        if (gl_call_find(call, ROLE_TYPE) >= 0)
            gl->DrawElements(gl_call_get(call, ROLE_MODE, 0), 0, gl_call_get(call, ROLE_TYPE, 0), NULL);
        else
            gl->DrawArrays(gl_call_get(call, ROLE_MODE, 0), 0, 0);
        return true;
    }
    if (count >= 0 && draw_count >= 0 && call->args[draw_count].i > 0) {
        const GLsizei *own = gl_pointer(call->args[count]);
        counts = memory_zeroed(call->args[draw_count].i * sizeof *counts);
        for (int64_t i = 0; i < call->args[draw_count].i; i++)
            counts[i] = own[i] < 0 ? own[i] : 0;
        empty.args[count].u = (uintptr_t)counts;
    } else if (count >= 0 && draw_count < 0 && call->args[count].i > 0) {
        empty.args[count].i = 0;
    }
    gl_call_command(call)->invoke(draw, &empty);
    free(counts);
    return indirect || count >= 0;
}

bool draw_keep_first_primitive(const struct gl_dispatch *gl, struct gl_call *call, GLsizei *count)
{
    int counted = gl_call_find(call, ROLE_COUNT), draws = gl_call_find(call, ROLE_DRAW_COUNT);
    int instances = gl_call_find(call, ROLE_INSTANCES);
    if (counted < 0)
        return false;
    if (draws >= 0 && call->args[draws].i <= 0)
        return true;
    GLenum mode = gl_call_get(call, ROLE_MODE, 0);
    GLint patch = mode == GL_PATCHES && gl->PatchParameteri ? gl_integer(gl, GL_PATCH_VERTICES) : 0;
    GLsizei wanted = draws >= 0 ? *(const GLsizei *)gl_pointer(call->args[counted]) : call->args[counted].i;
    for (*count = wanted < 0 ? wanted : 0; *count < wanted && primitive_count(mode, *count, patch) == 0;)
        ++*count;
    if (draws >= 0) {
        call->args[draws].i = 1;
        call->args[counted].u = (uintptr_t)count;
    } else {
        call->args[counted].i = *count;
    }
    if (instances >= 0 && call->args[instances].i > 1)
        call->args[instances].i = 1;
    return true;
}
