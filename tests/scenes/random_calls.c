/* A random but valid sequence of OpenGL ES 3.0 calls with defined results, chosen by SCENE_SEED, that builds on earlier
 * frames. */
#define SCENE_ES 30
#include "scene_texels.h"
#include "random_objects.h"

static void toggle(GLenum capability, int percent)
{
    (chance(percent) ? glEnable : glDisable)(capability);
}

static void change_blending(void)
{
    GLfloat colour[4];
    noise_floats(colour, 4, next());
    toggle(GL_BLEND, 50);
    glBlendColor(colour[0], colour[1], colour[2], colour[3]);
    GLenum source = PICK(GL_ONE, GL_SRC_ALPHA, GL_CONSTANT_COLOR, GL_ONE_MINUS_DST_COLOR);
    glBlendFunc(source, PICK(GL_ZERO, GL_ONE_MINUS_SRC_ALPHA, GL_SRC_COLOR));
    glBlendEquation(PICK(GL_FUNC_ADD, GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_MAX));
}

static void change_depth(void)
{
    toggle(GL_DEPTH_TEST, 60);
    glDepthFunc(PICK(GL_LESS, GL_LEQUAL, GL_GREATER, GL_ALWAYS));
    glDepthMask(chance(80));
    glDepthRangef(chance(70) ? 0.0f : 0.375f, 1.0f);
}

static void change_stencil(void)
{
    GLenum face = PICK(GL_FRONT, GL_BACK, GL_FRONT_AND_BACK), test = PICK(GL_ALWAYS, GL_NOTEQUAL, GL_GEQUAL);
    GLenum on_depth_failure = PICK(GL_KEEP, GL_DECR_WRAP);
    toggle(GL_STENCIL_TEST, 50);
    glStencilFuncSeparate(face, test, below(4), 3);
    glStencilOpSeparate(face, GL_KEEP, on_depth_failure, PICK(GL_INCR, GL_REPLACE, GL_INVERT));
    glStencilMaskSeparate(face, PICK(0xff, 0xff, 0x01));
}

static void change_raster(void)
{
    Rect box = random_rect(SIZE, SIZE);
    int masked = below(16);
    toggle(GL_SCISSOR_TEST, 25);
    glScissor(box.x, box.y, box.width, box.height);
    toggle(GL_CULL_FACE, 25);
    glFrontFace(PICK(GL_CW, GL_CCW));
    glColorMask(masked != 0, masked != 1, masked != 2, masked != 3);
}

static void change_viewport(void)
{
    int side = bound_target < 0 ? SIZE : TARGET_SIDE, x = below(side / 4);
    glViewport(x, below(side / 4), side - x, side);
}

static void bind_some_target(void)
{
    bind_target(chance(45) ? -1 : below(TARGETS));
    change_viewport();
}

static void bind_some_texture(void)
{
    glActiveTexture(GL_TEXTURE0 + below(UNITS));
    glBindTexture(GL_TEXTURE_2D, textures[below(TEXTURES)].name);
}

static void bind_some_sampler(void)
{
    int unit = below(UNITS);
    glBindSampler(unit, chance(40) ? 0 : samplers[below(SAMPLERS)]);
}

static void bind_some_array(void)
{
    glBindVertexArray(arrays[below(ARRAYS)]);
}

static void use_some_program(void)
{
    glUseProgram(programs[below(PROGRAMS)]);
}

static void clear_some(void)
{
    GLfloat values[5];
    noise_floats(values, 5, next());
    glClearColor(values[0], values[1], values[2], values[3]);
    glClearDepthf(0.5f + 0.5f * values[4]);
    glClearStencil(below(4));
    glClear(PICK(GL_DEPTH_BUFFER_BIT, GL_STENCIL_BUFFER_BIT, GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT,
                 GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT));
}

/* Sampling the texture that is being drawn to is undefined. */
static void avoid_feedback_loop(void)
{
    for (int unit = 0; bound_target >= 0 && unit < UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        if ((GLuint)integer(GL_TEXTURE_BINDING_2D) == textures[bound_target].name)
            glBindTexture(GL_TEXTURE_2D, textures[TARGETS + below(TEXTURES - TARGETS)].name);
    }
}

static void draw_some(void)
{
    GLenum mode = PICK(GL_TRIANGLES, GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN, GL_LINE_STRIP, GL_POINTS);
    int count = 3 + below(7), first = below(VERTICES - count), instances = 1 + below(3);
    avoid_feedback_loop();
    switch (below(4)) {
    case 0:
        glDrawArrays(mode, first, count);
        break;
    case 1:
        glDrawArraysInstanced(mode, first, count, instances);
        break;
    case 2:
        glDrawElements(mode, count, GL_UNSIGNED_BYTE, OFFSET(first));
        break;
    default:
        glDrawElementsInstanced(mode, count, GL_UNSIGNED_BYTE, OFFSET(first), instances);
    }
}

static void blit_some(void)
{
    int source = below(TARGETS);
    if (source == bound_target)
        return;
    int side = bound_target < 0 ? SIZE : TARGET_SIDE;
    Rect from = random_rect(TARGET_SIDE, TARGET_SIDE), to = random_rect(side, side);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[source]);
    glBlitFramebuffer(from.x, from.y, from.x + from.width, from.y + from.height, to.x, to.y, to.x + to.width,
                      to.y + to.height, GL_COLOR_BUFFER_BIT, PICK(GL_NEAREST, GL_LINEAR));
}

static void copy_surface_to_texture(void)
{
    const Texture *texture = &textures[below(TEXTURES)];
    if (texture->format->type != GL_UNSIGNED_BYTE)
        return;
    Rect to = random_rect(texture->width, texture->height);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, to.x, to.y, below(SIZE - to.width), 16, to.width, to.height);
}

static void read_target_to_buffer(void)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[below(TARGETS)]);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffers[below(BUFFERS)]);
    glReadPixels(8, 8, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, OFFSET(4 * below(BUFFER_SIZE / 4 - 16)));
}

static void take_step(void)
{
    static const struct {
        int weight;
        void (*run)(void);
    } steps[] = {
        {22, draw_some},
        {6, bind_some_target},
        {5, bind_some_texture},
        {2, bind_some_sampler},
        {4, bind_some_array},
        {2, use_some_program},
        {3, clear_some},
        {3, blit_some},
        {2, copy_surface_to_texture},
        {1, read_target_to_buffer},
        {1, change_blending},
        {1, change_depth},
        {1, change_stencil},
        {2, change_raster},
        {2, change_viewport},
        {3, set_uniforms},
        {2, bind_uniform_range},
        {1, replace_program},
        {2, replace_texture},
        {4, patch_texture},
        {1, change_texture},
        {2, replace_buffer},
        {3, patch_buffer},
        {2, copy_buffer},
        {1, replace_array},
        {1, replace_sampler},
        {1, replace_framebuffer},
    };
    int total = 0, index = 0;
    for (int i = 0; i < COUNT(steps); i++)
        total += steps[i].weight;
    for (int roll = below(total); roll >= steps[index].weight; index++)
        roll -= steps[index].weight;
    steps[index].run();
}

static void setup(void)
{
    const char *seed = getenv("SCENE_SEED");
    random_state = seed ? strtoull(seed, NULL, 10) : 0;
    clear_all();
    create_objects();
    for (int i = 0; i < 20; i++)
        take_step();
}

/* Whatever the steps did, the picture shows the render targets, in places that move with the frame. */
static void show_targets(int n)
{
    GLboolean scissored = glIsEnabled(GL_SCISSOR_TEST);
    glDisable(GL_SCISSOR_TEST);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    for (int i = 0; i < TARGETS; i++) {
        int x = (i + n) % 4 * 16;
        glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[i]);
        glBlitFramebuffer(0, 0, TARGET_SIDE, TARGET_SIDE, x, 0, x + 16, 16, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    }
    if (scissored)
        glEnable(GL_SCISSOR_TEST);
    bind_target(bound_target);
}

static void frame(int n)
{
    for (int i = 0; i < 25; i++)
        take_step();
    show_targets(n);
}
