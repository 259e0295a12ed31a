/* GLSPY_TRIGGER: a signal, or a key on X11, that asks for a capture. Needs the shim's lock. */
#pragma once

#include <stdbool.h>

void trigger_start(void);

/* Whether it has been pulled since the last call. */
bool trigger_take(void);

void trigger_reset_in_child(void);
