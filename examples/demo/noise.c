#include "noise.h"

enum { OCTAVES = 5 };

uint32_t noise_bits(uint32_t seed)
{
    uint32_t bits = (seed + 1) * 0x9e3779b1u;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    bits = (bits ^ bits >> 13) * 0x297a2d39u;
    return bits ^ bits >> 16;
}

float noise_fraction(uint32_t seed)
{
    return (float)(noise_bits(seed) >> 8) / (1 << 24);
}

static float lattice(int x, int y, int cells)
{
    return noise_fraction((cells * 1024 + y % cells) * 1024 + x % cells);
}

static float ease(float from, float to, float amount)
{
    return from + (to - from) * amount * amount * (3 - 2 * amount);
}

static float smooth_noise(float u, float v, int cells)
{
    int x = (int)(u * cells), y = (int)(v * cells);
    float across = u * cells - x, up = v * cells - y;
    return ease(ease(lattice(x, y, cells), lattice(x + 1, y, cells), across),
                ease(lattice(x, y + 1, cells), lattice(x + 1, y + 1, cells), across), up);
}

float noise_fractal(float u, float v, int cells)
{
    float sum = 0;
    for (int octave = 0; octave < OCTAVES; octave++)
        sum += smooth_noise(u, v, cells << octave) / (2 << octave);
    return sum;
}
