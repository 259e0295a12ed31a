/* GL's plain state as tables: how to ask for each piece, how to set it, and what it starts as. */
#pragma once

#include "common/gl/state/targets.h"

struct capability {
    GLenum name;
    bool enabled_at_first;
    struct gl_providers providers;
};

extern const struct capability capabilities[];
extern const size_t capability_count;

enum { SETTING_MAX_VALUES = 8 };

/* The arguments of one setter. */
struct setting {
    enum gl_command_id setter;
    GLenum selector;                   /* a first argument such as a face or a hint, or 0 */
    GLenum pnames[4];                  /* one for each other argument, or one that answers for all */
    float initial[SETTING_MAX_VALUES]; /* NAN where it depends on the driver or the surface */
    struct gl_providers providers;
};

extern const struct setting settings_table[];
extern const size_t setting_count;

/* The call that would set it as it is now. Returns whether that differs from how it starts. */
bool setting_read(const struct gl_dispatch *gl, const struct setting *setting, struct gl_call *call);

/* Of a texture, and of a sampler too unless `texture_only`. */
struct texture_parameter {
    GLenum pname;
    float initial;
    bool is_float, texture_only;
    struct gl_providers providers;
};

extern const struct texture_parameter texture_parameters[];
extern const size_t texture_parameter_count;

/* Whether textures of this target have the parameter. */
bool texture_parameter_applies(const struct texture_parameter *parameter, GLenum target);
