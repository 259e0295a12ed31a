/* Draws every layer, face or sample of a texture of any target and format. Needs OpenGL ES 3.0 and a quad. */
#ifndef SCENE_SHOW_H
#define SCENE_SHOW_H

#include "scene_texels.h"

/* All but SHOW_COLOUR fold the 32 bits of each channel into 8, so that the loss of any one bit shows. */
typedef enum { SHOW_COLOUR, SHOW_FLOAT_BITS, SHOW_INT, SHOW_UINT, SHOW_KINDS } ShowKind;

/* Each lookup reads position p of slice k. */
static const struct {
    GLenum target;
    const char *sampler, *lookup;
} show_targets[] = {
    {GL_TEXTURE_2D, "2D", "textureLod(tex, p, lod)"},
    {GL_TEXTURE_3D, "3D", "textureLod(tex, vec3(p, (float(k) + 0.5) / float(slices)), lod)"},
    {GL_TEXTURE_2D_ARRAY, "2DArray", "textureLod(tex, vec3(p, k), lod)"},
    {GL_TEXTURE_CUBE_MAP, "Cube", "textureLod(tex, face, lod)"},
    {GL_TEXTURE_CUBE_MAP_ARRAY, "CubeArray", "textureLod(tex, vec4(face, k / 6), lod)"},
    {GL_TEXTURE_2D_MULTISAMPLE, "2DMS", "texelFetch(tex, ivec2(p * vec2(textureSize(tex))), k)"},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, "2DMSArray", "texelFetch(tex, ivec3(p * vec2(textureSize(tex)), k / 4), k % 4)"},
    {GL_TEXTURE_BUFFER, "Buffer", "texelFetch(tex, k)"},
};

static inline GLuint new_show_program(int target_index, ShowKind kind)
{
    static const char *const prefix[] = {"", "", "i", "u"};
    static const char *const convert[] = {"", "fold_float", "fold_int", "fold"};
    char source[1536];
    snprintf(source, sizeof source,
             "%s uniform highp %ssampler%s tex; uniform int slices; uniform float lod; out vec4 colour;\n"
             "vec4 fold(uvec4 v) { return vec4((v ^ v >> 8 ^ v >> 16 ^ v >> 24) & 255u) / 255.0; }\n"
             "vec4 fold_int(ivec4 v) { return fold(uvec4(v)); }\n"
             "vec4 fold_float(vec4 v) { return fold(floatBitsToUint(v)); }\n"
             "void main() {\n"
             "    float across = slices > 4 ? 4.0 : slices > 1 ? 2.0 : 1.0;\n"
             "    int k = int(floor(uv.x * across) + across * floor(uv.y * across)) %% slices;\n"
             "    vec2 p = fract(uv * across);\n"
             "    vec3 d = vec3(1 - k %% 2 * 2, p * 2.0 - 1.0), face = k %% 6 < 2 ? d : k %% 6 < 4 ? d.yxz : d.yzx;\n"
             "    colour = %s(%s);\n"
             "}",
             SCENE_ES == 32   ? FS320
             : SCENE_ES == 31 ? FS310
                              : FS300,
             prefix[kind], show_targets[target_index].sampler, convert[kind], show_targets[target_index].lookup);
    return new_program(SCENE_ES == 32 ? QUAD_VS320 : SCENE_ES == 31 ? QUAD_VS310 : QUAD_VS300, source);
}

/* Makes the next quad show the texture on unit 0, with up to 16 slices side by side. */
static inline void use_show(GLenum target, ShowKind kind, int slices, int lod)
{
    static GLuint programs[COUNT(show_targets)][SHOW_KINDS];
    int index = 0;
    while (index + 1 < COUNT(show_targets) && show_targets[index].target != target)
        index++;
    GLuint *program = &programs[index][kind];
    if (!*program)
        *program = new_show_program(index, kind);
    glUseProgram(*program);
    glUniform1i(uniform(*program, "slices"), slices);
    glUniform1f(glGetUniformLocation(*program, "lod"), (float)lod);
}

/* Shows a texture's base level in one tile of a 4x4 grid; the index wraps round. */
static inline void show_tile(GLenum target, GLuint texture, ShowKind kind, int slices, int index)
{
    glBindTexture(target, texture);
    use_show(target, kind, slices, 0);
    draw_tile(index % 16, 4);
}

#endif
