#include "texture.h"

#include "debug.h"
#include "fail.h"
#include "geometry.h"
#include "noise.h"

#include <math.h>
#include <stdlib.h>

enum { LEVELS = 9, SIDE = 1 << (LEVELS - 1) };

GLuint texture_create(const char *name, GLenum format, int levels, int width, int height)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    debug_label(GL_TEXTURE, texture, name);
    glTexStorage2D(GL_TEXTURE_2D, levels, format, width, height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, levels > 1 ? GL_LINEAR_MIPMAP_NEAREST : GL_LINEAR);
    return texture;
}

static GLubyte to_byte(float value)
{
    return (GLubyte)(fminf(fmaxf(value, 0), 1) * 255 + 0.5f);
}

static GLuint paint(const char *name, struct vec3 (*color_at)(float u, float v))
{
    GLubyte *texels = reallocate(NULL, (size_t)SIDE * SIDE * 4), *texel = texels;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            struct vec3 color = color_at((x + 0.5f) / SIDE, (y + 0.5f) / SIDE);
            *texel++ = to_byte(color.x);
            *texel++ = to_byte(color.y);
            *texel++ = to_byte(color.z);
            *texel++ = 255;
        }
    }
    GLuint texture = texture_create(name, GL_RGBA8, LEVELS, SIDE, SIDE);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glGenerateMipmap(GL_TEXTURE_2D);
    free(texels);
    return texture;
}

static struct vec3 marble_at(float u, float v)
{
    float wave = sinf(TAU * (u + 2 * v) + 16 * noise_fractal(u, v, 4));
    float vein = powf(1 - fabsf(wave), 3);
    struct vec3 stone = vec3_mix(vec3(0.8f, 0.76f, 0.72f), vec3(1, 0.97f, 0.92f), noise_fractal(v, u, 8));
    return vec3_mix(stone, vec3(0.45f, 0.44f, 0.5f), vein * 0.5f);
}

static struct vec3 paving_at(float u, float v)
{
    enum { TILES = 4 };
    int column = (int)(u * TILES), row = (int)(v * TILES);
    float from_middle = fmaxf(fabsf(u * TILES - column - 0.5f), fabsf(v * TILES - row - 0.5f));
    if (from_middle > 0.48f)
        return vec3(0.2f, 0.17f, 0.16f); /* the joint */
    struct vec3 tile = (column + row) % 2 ? vec3(0.78f, 0.66f, 0.54f) : vec3(0.5f, 0.44f, 0.43f);
    return vec3_scale(tile, marble_at(u, v).x * (0.85f + 0.25f * noise_fraction(row * TILES + column)));
}

static struct vec3 clouds_at(float u, float v)
{
    return vec3(noise_fractal(u, v, 4), noise_fractal(u, v, 6), noise_fractal(v, u, 5));
}

GLuint texture_marble(void)
{
    return paint("marble", marble_at);
}

GLuint texture_paving(void)
{
    return paint("paving", paving_at);
}

GLuint texture_clouds(void)
{
    return paint("clouds", clouds_at);
}
