/* What a linked program reads and writes, from the driver's reflection and its parsed sources. Each part is worked out
 * when it is first asked for, and lasts until the program is linked again. The program's context must be current. */
#pragma once

#include "replay/engine/replay.h"
#include "replay/glsl/glsl.h"

enum resource_kind { RESOURCE_SAMPLER, RESOURCE_IMAGE, RESOURCE_UNIFORM_BLOCK, RESOURCE_STORAGE, RESOURCE_COUNTERS };

/* A texture or buffer that the program reaches through a unit or binding point. */
struct program_resource {
    enum resource_kind kind;
    const struct variable *variable; /* NULL for a storage block and for atomic counters */
    GLint fixed_binding;             /* of those two */
    GLenum target;                   /* of a sampler */
    bool reads, writes;              /* as far as its declaration allows */
};

struct program_description {
    bool is_linked; /* after a failed link, GL tells nothing of the code that still runs */
    struct program_variables variables;
    struct map uniforms_by_location; /* indices into variables.uniforms */
    ARRAY(struct program_resource) resources;
    bool writes_memory; /* an image, a storage buffer or an atomic counter */
    int feedback_buffers;
};

/* For a NULL program it describes one that has nothing. */
const struct program_description *program_describe(const struct replay *replay, const struct replay_object *program);

/* The unit or binding point that the resource is set to now. */
GLint program_resource_binding(const struct replay *replay, const struct replay_object *program,
                               const struct program_resource *resource);

struct stage_description {
    const struct replay_object *program;
    const char *source;
    struct glsl_shader *shader;
};

/* The program that a draw or dispatch would run for a stage now: the one in use, or else the bound pipeline's. A
 * binary of unknown source counts as a vertex stage. Returns NULL if there is none. */
const struct replay_object *replay_stage_program(const struct replay *replay, GLenum stage);

/* That program's stage. Returns NULL if there is none, or if its source is not known. */
const struct stage_description *replay_describe_stage(const struct replay *replay, GLenum stage);

/* The last stage before the rasteriser: geometry, tessellation evaluation or vertex. */
GLenum replay_last_vertex_stage(const struct replay *replay);
