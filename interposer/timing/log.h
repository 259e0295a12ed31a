/* GLSPY_LOG: a CSV row for each frame, written at once so that a killed program loses none. */
#pragma once

#include "interposer/timing/frames.h"

void log_add(const struct frame_row *row);
void log_reset_in_child(void);
