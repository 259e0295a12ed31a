/* One tile for each type of sampler. With the program's own textures each is grey; a shadow sampler's is black.
 * It checks that its bindings, program, errors and texture names are as it left them after each draw. */
#define SCENE_ES 32
#include "../scenes/scene.h"

enum kind { FLOATS, INTS, UINTS, SHADOW, KINDS };
enum { ACROSS = 8, UNIT = 3, SIDE = 4 };

static const struct {
    GLenum target, binding;
    const char *sampler, *fetch, *shadow_fetch;
} targets[] = {
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, "sampler2D", "texture(tex, uv)", "texture(tex, vec3(uv, 0.5))"},
    {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D, "sampler3D", "texture(tex, vec3(uv, 0.5))", NULL},
    {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP, "samplerCube", "texture(tex, vec3(uv - 0.5, 1))",
     "texture(tex, vec4(uv - 0.5, 1, 0.5))"},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY, "sampler2DArray", "texture(tex, vec3(uv, 1))",
     "texture(tex, vec4(uv, 1, 0.5))"},
    {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY, "samplerCubeArray",
     "texture(tex, vec4(uv - 0.5, 1, 0))", "texture(tex, vec4(uv - 0.5, 1, 0), 0.5)"},
    {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE, "sampler2DMS", "texelFetch(tex, ivec2(0), 0)", NULL},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY, "sampler2DMSArray",
     "texelFetch(tex, ivec3(0), 0)", NULL},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER, "samplerBuffer", "texelFetch(tex, 0)", NULL},
    {GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_BINDING_EXTERNAL_OES, "samplerExternalOES", "texture(tex, uv)", NULL},
};
enum { TARGETS = sizeof targets / sizeof *targets };

static GLuint programs[TARGETS][KINDS], textures[TARGETS][KINDS];

static void fill(GLenum target, enum kind kind)
{
    static const GLenum formats[KINDS][3] = {{GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
                                             {GL_RGBA8I, GL_RGBA_INTEGER, GL_BYTE},
                                             {GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE},
                                             {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT}};
    const GLenum *format = formats[kind];
    GLubyte texels[SIDE * SIDE * 6 * 4];
    memset(texels, 64, sizeof texels);
    if (target == GL_TEXTURE_BUFFER) {
        glTexBuffer(target, format[0], new_buffer(target, sizeof texels, texels));
    } else if (target == GL_TEXTURE_2D_MULTISAMPLE || target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY) {
        if (target == GL_TEXTURE_2D_MULTISAMPLE)
            glTexStorage2DMultisample(target, 1, format[0], SIDE, SIDE, GL_TRUE);
        else
            glTexStorage3DMultisample(target, 1, format[0], SIDE, SIDE, 2, GL_TRUE);
        for (int channel = 0; channel < 3; channel++)
            glTexParameteri(target, GL_TEXTURE_SWIZZLE_R + channel, GL_ZERO);
    } else if (target != GL_TEXTURE_EXTERNAL_OES) {
        nearest(target);
        for (int face = 0; face < (target == GL_TEXTURE_CUBE_MAP ? 6 : 1); face++)
            if (target == GL_TEXTURE_2D || target == GL_TEXTURE_CUBE_MAP)
                glTexImage2D(target == GL_TEXTURE_2D ? target : GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)face, 0,
                             format[0], SIDE, SIDE, 0, format[1], format[2], texels);
            else
                glTexImage3D(target, 0, format[0], SIDE, SIDE, 6, 0, format[1], format[2], texels);
        glTexParameteri(target, GL_TEXTURE_COMPARE_MODE, kind == SHADOW ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
    }
}

static GLuint program_for(int t, enum kind kind)
{
    char source[512];
    snprintf(source, sizeof source,
             "#version 320 es\n#extension GL_OES_EGL_image_external_essl3 : enable\n"
             "precision highp float; in vec2 uv; out vec4 colour; uniform highp %s%s%s tex;\n"
             "void main() { colour = vec4((%s(%s)).rgb, 1); }",
             (const char *[]){"", "i", "u", ""}[kind], targets[t].sampler, kind == SHADOW ? "Shadow" : "",
             kind == SHADOW ? "vec4(1, 0, 0, 0) * vec4" : "vec4",
             kind == SHADOW ? targets[t].shadow_fetch : targets[t].fetch);
    GLuint program = new_program("#version 320 es\nin vec2 pos; out vec2 uv;\n" QUAD_BODY, source);
    glUniform1i(uniform(program, "tex"), UNIT);
    return program;
}

static void setup(void)
{
    new_quad();
    glActiveTexture(GL_TEXTURE0 + UNIT);
    for (int t = 0; t < TARGETS; t++) {
        for (enum kind kind = FLOATS; kind < KINDS; kind++) {
            if (kind == SHADOW ? !targets[t].shadow_fetch
                               : kind != FLOATS && targets[t].target == GL_TEXTURE_EXTERNAL_OES)
                continue;
            programs[t][kind] = program_for(t, kind);
            glGenTextures(1, &textures[t][kind]);
            glBindTexture(targets[t].target, textures[t][kind]);
            fill(targets[t].target, kind);
        }
    }
}

/* The names just past the program's own are the ones that a shim would be given. */
static void claim_free_names(void)
{
    for (GLuint name = textures[TARGETS - 1][FLOATS] + 1, last = name + 200; name < last; name++) {
        CHECK(!glIsTexture(name), "texture %u is not the program's", name);
        glBindTexture(GL_TEXTURE_3D, name);
        glDeleteTextures(1, &name);
    }
    for (GLuint name = programs[TARGETS - 1][FLOATS] + 3; name < 400; name++)
        CHECK(!glIsProgram(name), "program %u is not the program's", name);
}

static void frame(int n)
{
    int tile = 0;
    glClearColor(0.5f, 0.5f, 0.5f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    for (int t = 0; t < TARGETS; t++) {
        for (enum kind kind = FLOATS; kind < KINDS; kind++) {
            if (!programs[t][kind])
                continue;
            glUseProgram(programs[t][kind]);
            glBindTexture(targets[t].target, textures[t][kind]);
            glActiveTexture(GL_TEXTURE1);
            draw_tile(tile++, ACROSS);
            CHECK(integer(GL_ACTIVE_TEXTURE) == GL_TEXTURE1, "the active unit changed");
            CHECK((GLuint)integer(GL_CURRENT_PROGRAM) == programs[t][kind], "the program changed");
            glActiveTexture(GL_TEXTURE0 + UNIT);
            CHECK((GLuint)integer(targets[t].binding) == textures[t][kind], "the binding of %s changed",
                  targets[t].sampler);
            no_error("after a draw");
        }
    }
    glDrawArrays(GL_TEXTURE_2D, 0, 3);
    CHECK(glGetError() == GL_INVALID_ENUM, "a draw with a bad mode raised no error");
    glDrawArrays(GL_TRIANGLES, 0, -1);
    CHECK(glGetError() == GL_INVALID_VALUE, "a draw with a bad count raised no error");
    if (n == 1)
        claim_free_names();
}
