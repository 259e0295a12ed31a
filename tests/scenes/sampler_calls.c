/* A sampler made, set through each call, read back and deleted in each frame; depth comparison and WRAP_R set once. */
#define SCENE_ES 30
#include "scene_texels.h"

static GLuint volume_program, shadow_program, shadow_sampler;

static void setup(void)
{
    new_quad();
    volume_program =
        new_program(QUAD_VS300, FS300 "uniform lowp sampler3D tex; out vec4 colour;\n"
                                      "void main() { colour = texture(tex, uv.xyx * vec3(2.0, 2.0, 3.0)); }");
    new_texture(GL_TEXTURE_3D);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA8, 4, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise_rgba(64, 1));
    glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_WRAP_R, GL_MIRRORED_REPEAT);

    shadow_program = new_program(QUAD_VS300, FS300 "uniform highp sampler2DShadow tex; out vec4 colour;\n"
                                                   "void main() { colour = vec4(texture(tex, uv.xyx), uv, 1.0); }");
    new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, 8, 8, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT,
                 exact_noise(8 * 8 * 2, 2));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_FUNC, GL_GREATER);
    glGenSamplers(1, &shadow_sampler);
    glSamplerParameteri(shadow_sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glSamplerParameteri(shadow_sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glSamplerParameteri(shadow_sampler, GL_TEXTURE_COMPARE_FUNC, GL_LESS);
}

static void frame(int n)
{
    static const GLint mirrored = GL_MIRRORED_REPEAT;
    static const GLfloat clamped = GL_CLAMP_TO_EDGE;
    GLuint sampler;
    GLint wrap = 0;
    GLfloat lod = 0;
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glSamplerParameteriv(sampler, GL_TEXTURE_WRAP_S, &mirrored);
    glSamplerParameterf(sampler, GL_TEXTURE_MIN_LOD, -2.5f);
    glSamplerParameterfv(sampler, GL_TEXTURE_WRAP_R, &clamped);
    glGetSamplerParameteriv(sampler, GL_TEXTURE_WRAP_S, &wrap);
    glGetSamplerParameterfv(sampler, GL_TEXTURE_MIN_LOD, &lod);
    EXPECT(wrap == mirrored && lod == -2.5f && glIsSampler(sampler));

    clear();
    glUseProgram(volume_program);
    glBindSampler(0, sampler);
    draw_rect(0, 0, 32, 20 + n);
    glDeleteSamplers(1, &sampler);
    draw_tile(1, 2);

    glUseProgram(shadow_program);
    draw_tile(2, 2);
    glBindSampler(0, shadow_sampler);
    draw_tile(3, 2);
}
