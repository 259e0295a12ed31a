/* The places where GL binds textures, buffers and framebuffers. */
#pragma once

#include "khronos/dispatch.h"

enum { TEXTURE_TARGET_COUNT = 12, BUFFER_TARGET_COUNT = 13, CUBE_FACES = 6, MAX_COLOR_ATTACHMENTS = 16 };

struct binding_point {
    GLenum target, binding;
    struct gl_providers providers;
};

extern const struct binding_point texture_targets[TEXTURE_TARGET_COUNT];
extern const struct binding_point buffer_targets[BUFFER_TARGET_COUNT];

/* A cube's face counts as the cube. Returns -1 for anything else. */
int texture_target_index(GLenum target);

/* 0 to 5 for a cube's face, and 0 for other targets. */
int texture_target_face(GLenum target);

/* Whether its images have a depth or layers. */
bool texture_target_is_layered(GLenum target);
bool texture_target_is_multisample(GLenum target);

/* These give 0 for an unknown target. */
GLuint bound_texture(const struct gl_dispatch *gl, GLenum target);
GLuint bound_buffer(const struct gl_dispatch *gl, GLenum target);

/* Returns NULL for an unknown target. */
const struct binding_point *buffer_target_find(GLenum target);

/* A buffer at an index of GL_UNIFORM_BUFFER, or of another target that has indices. */
struct indexed_buffer {
    GLuint index, name;
    GLint64 offset, size; /* a size of 0 stands for the whole buffer */
};

/* 0 for a target without indices, and for one that the context lacks. */
GLuint indexed_buffer_count(const struct gl_dispatch *gl, GLenum target);
struct indexed_buffer indexed_buffer_get(const struct gl_dispatch *gl, GLenum target, GLuint index);

/* The pname of the offsets of a target's indexed buffers, which unlike their names it has to itself; or 0. */
GLenum indexed_buffer_pname(GLenum target);

/* The call that binds it. */
struct gl_call indexed_buffer_call(GLenum target, struct indexed_buffer buffer);

static inline bool rasterizer_discards(const struct gl_dispatch *gl)
{
    return gl->can.rasterizer_discard && gl->IsEnabled(GL_RASTERIZER_DISCARD);
}

/* Whether transform feedback is active and not paused. */
bool feedback_is_running(const struct gl_dispatch *gl);

/* The query that is running for this target, or 0. */
GLuint running_query(const struct gl_dispatch *gl, GLenum target);

/* The target of the running occlusion query, of which there is at most one, or 0. */
GLenum running_occlusion_target(const struct gl_dispatch *gl);

struct framebuffer_bindings {
    GLuint draw, read;
};

/* GL_READ_FRAMEBUFFER, or GL_FRAMEBUFFER where the context has only that. */
GLenum read_framebuffer_target(const struct gl_dispatch *gl);
struct framebuffer_bindings framebuffer_bindings_get(const struct gl_dispatch *gl);
void framebuffer_bindings_set(const struct gl_dispatch *gl, struct framebuffer_bindings bindings);

/* For static tables, of what came with a version of ES, with a version of desktop OpenGL, or with an extension:
 * PROVIDED_BY_ANY(32, 31, EXT_ID_OES_texture_buffer). What only captures need names no desktop version. */
#define PROVIDED_BY_ANY(es, desktop, ...)           \
    {                                               \
        (es), (desktop), false, (const uint16_t[])  \
        {                                           \
            __VA_ARGS__ __VA_OPT__(, ) EXT_ID_COUNT \
        }                                           \
    }
#define PROVIDED_BY(es, ...) PROVIDED_BY_ANY(es, 0, __VA_ARGS__)
#define CORE(es) PROVIDED_BY_ANY(es, (es) == 20 ? 20 : 0) /* ES 2.0 was drawn from OpenGL 2.0 */
#define EXTENSION(name) PROVIDED_BY(0, EXT_ID_##name)
#define EVERY_API                        \
    {                                    \
        20, 10, true, (const uint16_t[]) \
        {                                \
            EXT_ID_COUNT                 \
        }                                \
    }
