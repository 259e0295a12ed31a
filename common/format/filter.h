/* Replaces each pixel by its difference from the one before, so that a smooth picture compresses better. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Subtracts from each byte the one four bytes earlier. The first four bytes, and a partial last pixel, stay. */
void filter_apply(uint8_t *data, size_t size);
void filter_undo(uint8_t *data, size_t size);
