/* The table of a context's settings: all its state that is not a binding or an object's. Each row says how to ask for
 * one setting, how to set it, what it starts as, and which stage of the pipeline uses it. */
#pragma once

#include "common/gl/state/targets.h"

/* In the pipeline's order. */
enum state_stage {
    STATE_VERTEX_INPUT,
    STATE_PROGRAM,
    STATE_UNIFORMS,
    STATE_BLOCKS,
    STATE_TEXTURES,
    STATE_FEEDBACK,
    STATE_RASTERIZER,
    STATE_STENCIL,
    STATE_DEPTH,
    STATE_BLEND,
    STATE_FRAMEBUFFER,
    STATE_OTHER,
    STATE_STAGE_COUNT,
};

enum { SETTING_MAX_VALUES = 8 };

/* In place of the index of one draw buffer or viewport. */
#define ALL_INDICES UINT32_MAX

struct gl_setting {
    enum state_stage stage;
    enum gl_command_id setter;          /* CMD_glEnable for a capability, whose one value is a boolean */
    enum gl_command_id indexed_setter;  /* for one draw buffer or viewport, or 0 */
    GLenum selector;                    /* the setter's first argument, such as a face or a hint, or 0 */
    GLenum pnames[4];                   /* one for each value, or one that answers for all */
    double initial[SETTING_MAX_VALUES]; /* NAN where it depends on the surface */
    struct gl_providers providers;
};

/* Goes through the rows that the context has, or all if `gl` is NULL. It starts from NULL and ends with NULL. */
const struct gl_setting *setting_next(const struct gl_dispatch *gl, const struct gl_setting *previous);

/* The row that has this name for glGet or glIsEnabled, or NULL. */
const struct gl_setting *setting_find(GLenum pname);

/* Whether the context has one of the pnames of a row that it has. */
static inline bool setting_has_pname(const struct gl_dispatch *gl, GLenum pname)
{
    return pname != GL_POLYGON_OFFSET_CLAMP_EXT || gl->has.EXT_polygon_offset_clamp;
}

int setting_value_count(const struct gl_setting *setting);

static inline int setting_values_per_pname(const struct gl_setting *setting)
{
    return setting->pnames[1] ? 1 : setting_value_count(setting);
}

/* The type, and the group of enums, of one of its values. */
const struct gl_param *setting_param(const struct gl_setting *setting, int which);

/* How many draw buffers or viewports have values of their own in this context: 1 if they all share them. */
uint32_t setting_index_count(const struct gl_dispatch *gl, const struct gl_setting *setting);

/* The call that gives these values to one index, or to ALL_INDICES. A double holds every GL value exactly. */
struct gl_call setting_call(const struct gl_setting *setting, uint32_t index, const double *values);

struct setting_write {
    const struct gl_setting *setting;
    uint32_t index;
    union gl_value values[SETTING_MAX_VALUES];
};

/* Finds what a call sets, and returns the number of rows: two for both stencil faces, and 0 for a call that is no
 * setter or that takes its values through a pointer. */
int settings_written_by(const struct gl_call *call, struct setting_write writes[2]);

/* GL_CALL(Scissor, 0, 0, width, height) packs a call that takes no pointer. */
#define GL_CALL(name, ...) gl_call_of(CMD_gl##name, (const double[SETTING_MAX_VALUES]){__VA_ARGS__})
struct gl_call gl_call_of(enum gl_command_id id, const double *arguments);
