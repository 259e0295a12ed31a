/* The GLSL front end: a shader after preprocessing, with its declarations, functions and statements. It needs no
 * driver, and it checks nothing: a driver has compiled the shaders that it is given. */
#pragma once

#include "common/base/array.h"
#include "common/base/bytes.h"

/* A word, a punctuation mark or a whole directive. Lines count from 1 in the user's text, whatever #line says. What
 * a macro expands to is on the line where the macro is used. */
struct glsl_lexeme {
    const char *text;
    int line;
    bool after_space;
};

enum glsl_qualifier {
    GLSL_OUT = 1 << 0, /* also `varying`, which is an input in a fragment shader */
    GLSL_INOUT = 1 << 1,
    GLSL_UNIFORM = 1 << 2,
    GLSL_BUFFER = 1 << 3,
    GLSL_READONLY = 1 << 4,
    GLSL_WRITEONLY = 1 << 5,
};

/* A global variable, or a member of an interface block, which also has the block's qualifiers. */
struct glsl_variable {
    const char *name, *type;
    const char *block; /* NULL outside a block */
    unsigned qualifiers;
    bool is_array;
};

/* The tokens from `first` to before `end`: a simple statement, a case label, or the head of an if, loop or switch. */
struct glsl_statement {
    size_t first, end;
};

/* A definition. Its statements are those from `first` to before `end`. */
struct glsl_function {
    const char *name;
    size_t first, end;
    bool is_reachable; /* from main; overloads count as one function */
};

struct glsl_shader {
    int version;
    char *prefix;                         /* no name in the shader starts with it */
    ARRAY(struct glsl_lexeme) tokens;     /* the last is empty */
    ARRAY(struct glsl_lexeme) directives; /* those that the compiler needs: #version, #extension and #pragma */
    ARRAY(const char *) extensions;       /* that it enables */
    ARRAY(struct glsl_variable) variables;
    ARRAY(struct glsl_function) functions;
    ARRAY(struct glsl_statement) statements;
    ARRAY(char *) strings; /* owns all text above */

    /* Of a fragment shader. */
    bool may_discard; /* or may drop some of a fragment's samples */
    bool may_set_depth, fetches_color, fetches_depth;
};

/* The macros that a driver defines. It is asked once about each name in the shader that starts with GL_. */
struct glsl_macros {
    bool (*is_defined)(void *user, const char *name);
    void *user;
};

/* The usual macros of an OpenGL ES driver that has these extensions, for when the driver itself cannot be asked. */
struct glsl_macros glsl_macros_of_extensions(const char *list);

struct glsl_shader *glsl_parse(const char *source, struct glsl_macros macros);
void glsl_destroy(struct glsl_shader *shader);

bool glsl_enables(const struct glsl_shader *shader, const char *extension);

/* Whether the word is anywhere in the preprocessed code. */
bool glsl_contains(const struct glsl_shader *shader, const char *word);

/* Whether a statement that main can reach has this keyword or built-in name. */
bool glsl_uses(const struct glsl_shader *shader, const char *word);

struct glsl_access {
    bool reads, writes;
};

/* What `readonly` and `writeonly` allow for an image uniform or a storage block, as GL names it. It is neither if the
 * shader does not declare it. */
struct glsl_access glsl_access_of(const struct glsl_shader *shader, const char *name, bool is_block);

/* A bit for each of the first 32 elements of a built-in array that the shader names. An index that is not a plain
 * number may be any. */
uint32_t glsl_elements_used(const struct glsl_shader *shader, const char *array);

/* The shader with its `main` renamed to `$main`, and with code of ours around it, in which each $ stands for the
 * shader's prefix. The shader may hide any built-in function behind a name of its own, so only `before` may call
 * them. `before` must be one line, so that the shader's lines keep their numbers. The caller frees the result. */
char *glsl_wrap_main(const struct glsl_shader *shader, const char *before, const char *after);

/* Lets a driver take the branches that a driver with fewer extensions took: the macros of the extensions that are in
 * `own` but not in `wanted` are renamed in place, from GL_NAME to gL_NAME. */
void glsl_hide_macros(char *source, const char *own, const char *wanted);

/* The source as it was before that. The caller frees it. */
char *glsl_original_source(const char *source);
