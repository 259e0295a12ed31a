/* Repeatable randomness. */
#pragma once

#include <stdint.h>

uint32_t noise_bits(uint32_t seed);

/* From 0 to 1. */
float noise_fraction(uint32_t seed);

/* Cloud-like values from 0 to 1 that tile as u and v go from 0 to 1, with `cells` bumps across at the coarsest. */
float noise_fractal(float u, float v, int cells);
