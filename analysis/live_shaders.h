/* The shaders of a running program. */
#pragma once

#include "analysis/control.h"

/* `programs[]`: `program`, `group`, `label`, and `shaders[]` with `stage`, `edited`, `lines` and `source`, which is
 * what runs now. Returns NULL on failure. */
cJSON *live_shaders_list(struct control *control, struct error *error);

/* Replaces the shader, or reverts it if `source` is NULL. Gives `applied` and `warnings[]`; if the driver refused it,
 * also `error` and `log[]`. Returns NULL for any other failure. */
cJSON *live_shaders_edit(struct control *control, struct shader_choice choice, const char *source, struct error *error);
