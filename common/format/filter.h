/* Turns pixels into their differences to the pixel before, which for a smooth picture compress better and faster. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Each byte but the first four becomes itself less the one four before it. A tail of under four bytes stays. */
void filter_apply(uint8_t *data, size_t size);
void filter_undo(uint8_t *data, size_t size);
