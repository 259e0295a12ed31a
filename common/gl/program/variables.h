/* A linked program's uniforms, attributes and uniform blocks. */
#pragma once

#include "common/base/array.h"
#include "khronos/dispatch.h"

enum { LONGEST_GLSL_NAME = 1025 }; /* with its NUL */

struct variable {
    char *name;
    GLenum type;
    GLint location; /* a block's index */
    GLint size;     /* of an attribute that is an array */
};

typedef ARRAY(struct variable) variable_list;

/* Appends those that have a location. `interface` is GL_UNIFORM, where each element of an array is a variable of
 * its own, GL_PROGRAM_INPUT or GL_UNIFORM_BLOCK. */
void variables_list(const struct gl_dispatch *gl, GLuint program, GLenum interface, variable_list *list);
void variables_finish(variable_list *list);

/* Returns NULL if there is none of that name. */
const struct variable *variable_find(const variable_list *list, const char *name);

/* A bit for each of the first 32 locations that an attribute takes. */
uint32_t attribute_locations(const struct variable *attribute);

/* What the driver's reflection tells of a program. Zeroed memory is an empty one. */
struct program_variables {
    variable_list attributes, uniforms, blocks;
    uint32_t attribute_locations; /* of all attributes */
};

/* The program's last link must have succeeded. */
struct program_variables program_variables_read(const struct gl_dispatch *gl, GLuint program);
void program_variables_finish(struct program_variables *variables);

enum sampled_kind { SAMPLED_FLOAT, SAMPLED_INT, SAMPLED_UINT, SAMPLED_SHADOW, SAMPLED_KIND_COUNT };

struct variable_type {
    GLenum type;
    GLenum base; /* GL_FLOAT, GL_INT or GL_UNSIGNED_INT */
    int columns, rows;
    enum gl_command_id setter; /* glUniform*v */
    GLenum sampler_target;     /* 0 unless it is a sampler */
    enum sampled_kind sampled;
};

/* Returns NULL for a type that cannot be set: an image, an atomic counter, or one that we do not know. */
const struct variable_type *variable_type_find(GLenum type);

bool variable_is_image(GLenum type);

union uniform_value {
    GLfloat f[16];
    GLint i[16];
    GLuint u[16];
};

/* The unused part of the value is zero. */
union uniform_value uniform_get(const struct gl_dispatch *gl, GLuint program, GLint location,
                                const struct variable_type *type);

/* The call that gives the current program's uniform this value, to which it points. */
struct gl_call uniform_setter(const struct variable_type *type, GLint location, const union uniform_value *value);

/* Where a member of a block lies in its buffer, in bytes. */
struct member_layout {
    GLint offset, array_stride, matrix_stride, is_row_major;
};

/* `index` is that of an active uniform. */
struct member_layout member_layout_get(const struct gl_dispatch *gl, GLuint program, GLuint index);

/* How far a component lies from the start of its array element. Components are counted as in a uniform_value. */
size_t member_component_offset(const struct member_layout *layout, const struct variable_type *type, int component);

enum { MAX_DRAW_STAGES = 5 };

struct draw_programs {
    int count;
    GLuint names[MAX_DRAW_STAGES]; /* each once, the vertex stage's first */
};

/* The programs that a draw would run: the one in use, or else those of the bound pipeline. */
struct draw_programs draw_programs_get(const struct gl_dispatch *gl);
struct draw_programs dispatch_programs_get(const struct gl_dispatch *gl);

/* The bound pipeline's program for a stage, or 0. */
GLuint pipeline_program(const struct gl_dispatch *gl, GLenum stage);

struct pipeline_stage {
    GLenum type;
    GLbitfield bit;
    struct gl_providers providers;
};

/* The draw stages in order, then compute. */
extern const struct pipeline_stage pipeline_stages[MAX_DRAW_STAGES + 1];

/* Where a type of shader stands in pipeline_stages. */
size_t pipeline_stage_index(GLenum type);
