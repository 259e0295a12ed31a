/* Stands for a driver that numbers uniforms another way: all drivers here are Mesa, and number them alike.
 * Preload it after glspy. It knows the setters that scenes/uniforms_once.c and the shim use. */
#define _GNU_SOURCE
#include <GLES3/gl3.h>
#include <dlfcn.h>

enum { SHIFT = 1000 };

#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))
#define OWN(location) ((location) < 0 ? (location) : (location)-SHIFT)

GLint glGetUniformLocation(GLuint program, const GLchar *name)
{
    GLint location = NEXT(glGetUniformLocation)(program, name);
    return location < 0 ? location : location + SHIFT;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations
#define GETTER(name, type)                                 \
    void name(GLuint program, GLint location, type *value) \
    {                                                      \
        NEXT(name)(program, OWN(location), value);         \
    }
#define SETTER(name, arguments, ...)                 \
    void name(GLint location, __VA_ARGS__)           \
    {                                                \
        NEXT(name)(OWN(location), UNPACK arguments); \
    }
// NOLINTEND(bugprone-macro-parentheses)
#define UNPACK(...) __VA_ARGS__

GETTER(glGetUniformfv, GLfloat)
GETTER(glGetUniformiv, GLint)
GETTER(glGetUniformuiv, GLuint)
SETTER(glUniform1i, (x), GLint x)
SETTER(glUniform2i, (x, y), GLint x, GLint y)
SETTER(glUniform3f, (x, y, z), GLfloat x, GLfloat y, GLfloat z)
SETTER(glUniform3ui, (x, y, z), GLuint x, GLuint y, GLuint z)
SETTER(glUniform1fv, (count, values), GLsizei count, const GLfloat *values)
SETTER(glUniform3fv, (count, values), GLsizei count, const GLfloat *values)
SETTER(glUniform1iv, (count, values), GLsizei count, const GLint *values)
SETTER(glUniformMatrix2x3fv, (count, transpose, values), GLsizei count, GLboolean transpose, const GLfloat *values)
