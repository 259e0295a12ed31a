/* One context's GL functions, version, extensions and features. */
#pragma once

#include "khronos/features.h"

struct gl_dispatch {
    union {
        struct {
            GL_DISPATCH_MEMBERS
        };
        gl_function functions[CMD_GL_COUNT];
    };
    gl_function (*lookup)(enum gl_command_id id); /* by which it was loaded */
    struct gl_version version;
    struct gl_features can;
    struct state_shadow *shadow; /* set by the context's owner; see common/gl/state/shadow.h */
    union {
        struct gl_extension_flags has;
        bool extensions[EXT_ID_COUNT];
    };
};

/* Fills the table for the current context. A command that the context offers under any name is set under
 * all of its names, and one that it lacks is NULL. Returns false if no context is current. */
bool gl_dispatch_load(struct gl_dispatch *gl, gl_function (*lookup)(enum gl_command_id id));

/* Sets the version, extensions and features without asking a driver. `extensions` is separated by spaces. */
void gl_dispatch_describe(struct gl_dispatch *gl, struct gl_version version, const char *extensions);

bool gl_provides(const struct gl_dispatch *gl, const struct gl_providers *providers);

/* Whether a list separated by spaces holds this word. */
bool extension_listed(const char *list, const char *name);

static inline GLint gl_integer(const struct gl_dispatch *gl, GLenum pname)
{
    GLint value = 0;
    gl->GetIntegerv(pname, &value);
    return value;
}

static inline GLint gl_integer_at(const struct gl_dispatch *gl, GLenum pname, GLuint index)
{
    GLint value = 0;
    gl->GetIntegeri_v(pname, index, &value);
    return value;
}

static inline GLint gl_program_integer(const struct gl_dispatch *gl, GLuint program, GLenum pname)
{
    GLint value = 0;
    gl->GetProgramiv(program, pname, &value);
    return value;
}
