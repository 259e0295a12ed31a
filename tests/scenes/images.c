/* Image units bound once to a mip level, one layer, a whole 3D texture and a buffer texture, and one bound anew in each
 * frame. */
#define SCENE_ES 32
#include "scene_show.h"

static GLuint compute, stamp, mipmapped, array, volume, buffer_texture;

static GLuint new_layers(GLenum target, GLenum internal, GLenum format, GLenum type)
{
    GLuint texture = new_texture(target);
    glTexStorage3D(target, 1, internal, 4, 4, 4);
    glTexSubImage3D(target, 0, 0, 0, 0, 4, 4, 4, format, type, noise_texels(format, type, 64, target));
    return texture;
}

static void setup(void)
{
    NEED(integer(GL_MAX_FRAGMENT_IMAGE_UNIFORMS) > 0, "images in fragment shaders");
    new_quad();
    compute = new_compute(ESSL320 "layout(local_size_x = 4, local_size_y = 4) in;\n"
                                  "layout(r32f, binding = 1) uniform highp image2D level;\n"
                                  "layout(rgba8, binding = 2) readonly uniform highp image2D layer;\n"
                                  "layout(r32ui, binding = 3) uniform highp uimage3D volume;\n"
                                  "layout(r32i, binding = 0) uniform highp iimageBuffer row;\n"
                                  "void main() {\n"
                                  "    ivec2 at = ivec2(gl_LocalInvocationID.xy);\n"
                                  "    vec4 v = imageLoad(layer, at);\n"
                                  "    imageStore(level, at, fract(imageLoad(level, at) + v));\n"
                                  "    imageAtomicAdd(volume, at.xyx, packUnorm4x8(v));\n"
                                  "    imageAtomicAdd(row, int(gl_LocalInvocationIndex), 37);\n"
                                  "}");
    stamp = new_program(QUAD_VS320,
                        FS320 "layout(rgba8, binding = 4) writeonly uniform highp image2D layer; out vec4 colour;\n"
                              "void main() { colour = uv.xyyx; imageStore(layer, ivec2(gl_FragCoord.xy), colour); }");

    mipmapped = new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 2, GL_R32F, 8, 8);
    for (int level = 0; level < 2; level++)
        glTexSubImage2D(GL_TEXTURE_2D, level, 0, 0, 8 >> level, 8 >> level, GL_RED, GL_FLOAT,
                        noise_texels(GL_RED, GL_FLOAT, 64 >> 2 * level, level));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    array = new_layers(GL_TEXTURE_2D_ARRAY, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE);
    volume = new_layers(GL_TEXTURE_3D, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT);
    glGenTextures(1, &buffer_texture);
    glBindTexture(GL_TEXTURE_BUFFER, buffer_texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_R32I, new_buffer(GL_TEXTURE_BUFFER, 64, exact_noise(64, 2)));

    glBindImageTexture(0, buffer_texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32I);
    glBindImageTexture(1, mipmapped, 1, GL_FALSE, 0, GL_READ_WRITE, GL_R32F);
    glBindImageTexture(2, array, 0, GL_FALSE, 2, GL_READ_ONLY, GL_RGBA8);
    glBindImageTexture(3, volume, 0, GL_TRUE, 0, GL_READ_WRITE, GL_R32UI);
}

static void frame(int n)
{
    GLboolean layered = GL_FALSE;
    glGetBooleani_v(GL_IMAGE_BINDING_LAYERED, 3, &layered);
    EXPECT(layered);
    clear();
    glUseProgram(compute);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);

    glUseProgram(stamp);
    glBindImageTexture(4, array, 0, GL_FALSE, n % 4, GL_WRITE_ONLY, GL_RGBA8);
    draw_rect(0, 0, 2, 1 + n % 3);
    glMemoryBarrierByRegion(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);

    use_show(GL_TEXTURE_2D, SHOW_COLOUR, 1, 1);
    draw_tile(4, 4);
    show_tile(GL_TEXTURE_2D_ARRAY, array, SHOW_COLOUR, 4, 5);
    show_tile(GL_TEXTURE_3D, volume, SHOW_UINT, 4, 6);
    show_tile(GL_TEXTURE_BUFFER, buffer_texture, SHOW_INT, 16, 7);
}
