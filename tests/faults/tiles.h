/* A frame of cases, each in a tile of its own: 8x8 pixels, counted from the bottom left.
 *
 * A program defines prepare() and cases(). Each case has one draw that is its subject, and prints the case's name and
 * that draw's number within the frame. With TILES_TARGET set, all goes to a texture, and that to the window. */
#pragma once

#define SCENE_OWN_ERRORS
#include "../scenes/scene.h"

#include <math.h>

enum { TILE = 8, ACROSS = SIZE / TILE };

#if SCENE_ES >= 30
#define VERTEX_START ESSL300 "#define attribute in\n#define varying out\n"
#define FRAGMENT_START ESSL300 "#define varying in\n#define texture2D texture\nout vec4 result;\n"
#else
#define VERTEX_START ""
#define FRAGMENT_START "precision highp float;\n#define result gl_FragColor\n"
#endif

/* The quad is scaled by `shape` and then moved by `shift`, whose z is its depth. */
#define PLACED_VS                                                                                 \
    VERTEX_START "attribute vec2 pos; uniform mat2 shape; uniform vec3 shift; varying vec2 uv;\n" \
                 "void main() { uv = pos * 0.5 + 0.5; gl_Position = vec4(vec3(shape * pos, 0.0) + shift, 1.0); }"

struct target {
    GLuint framebuffer, texture;
};

static void prepare(void);
static void cases(void);

static GLuint flat, cutout, textured, in_use, quad;
static struct target scene;
static int frame_number, tile, draws;
static const char *case_name;

static inline void shape(float x, float y)
{
    glUniformMatrix2fv(uniform(in_use, "shape"), 1, GL_FALSE, (GLfloat[]){x, 0, 0, y});
}

static inline void shift(float x, float y, float z)
{
    glUniform3f(uniform(in_use, "shift"), x, y, z);
}

static inline void paint(float red, float green, float blue, float alpha)
{
    glUniform4f(uniform(in_use, "paint"), red, green, blue, alpha);
}

static inline void use(GLuint program)
{
    glUseProgram(in_use = program);
    shape(1, 1);
    shift(0, 0, 0);
    paint(1, 1, 1, 1);
}

static inline void draw(void)
{
    draws++;
#if SCENE_ES >= 30
    glDrawElementsInstanced(GL_TRIANGLES, 6, GL_UNSIGNED_BYTE, NULL, 1);
#else
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
#endif
}

/* The next draw is the subject. */
static inline void announce(void)
{
    if (frame_number == 0)
        printf("%s %d\n", case_name, draws);
}

static inline void subject(void)
{
    announce();
    draw();
}

static inline void subject_arrays(GLenum mode, GLsizei count)
{
    announce();
    draws++;
    glDrawArrays(mode, 0, count);
}

static inline void blue_at(float depth)
{
    use(flat);
    paint(0, 0, 1, 1);
    shift(0, 0, depth);
    draw();
    use(flat);
}

static inline void enter(struct target target)
{
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
}

static inline void enter_cleared(struct target target)
{
    enter(target);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

static inline void clear_tile(GLbitfield mask)
{
    glScissor(tile % ACROSS * TILE, tile / ACROSS * TILE, TILE, TILE);
    glEnable(GL_SCISSOR_TEST);
    glClear(mask);
    glDisable(GL_SCISSOR_TEST);
}

static inline void reset(void)
{
    enter(scene);
    use(flat);
    glEnable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    glDisable(GL_CULL_FACE);
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_STENCIL_TEST);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_TRUE);
    glDepthFunc(GL_LESS);
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    glClearDepthf(1);
#if SCENE_ES >= 30
    glDisable(GL_RASTERIZER_DISCARD);
#endif
}

static inline void begin(const char *name)
{
    case_name = name;
    EXPECT(++tile < ACROSS * ACROSS);
    reset();
    glViewport(tile % ACROSS * TILE, tile / ACROSS * TILE, TILE, TILE);
}

/* Shows a whole texture in the viewport. */
static inline void show(GLuint texture)
{
    use(textured);
    glBindTexture(GL_TEXTURE_2D, texture);
    draw();
}

static inline struct target new_target(void)
{
    struct target target = {.framebuffer = new_framebuffer()};
    target.texture = attach_texture(GL_COLOR_ATTACHMENT0);
    complete();
    return target;
}

static void setup(void)
{
    flat = new_program(PLACED_VS, FRAGMENT_START "uniform vec4 paint; void main() { result = paint; }");
    cutout = new_program(PLACED_VS, FRAGMENT_START "uniform vec4 paint;\n"
                                                   "void main() { if (paint.a < 0.5) discard; result = paint; }");
    textured = new_program(PLACED_VS, FRAGMENT_START
                           "uniform vec4 paint; uniform sampler2D image; varying vec2 uv;\n"
                           "void main() { result = paint.a > 0.0 ? paint * texture2D(image, uv) : paint; }");
#if SCENE_ES >= 30
    new_vertex_array();
    new_buffer(GL_ELEMENT_ARRAY_BUFFER, 6, (GLubyte[]){0, 1, 2, 2, 1, 3});
#endif
    quad = new_quad();
    if (getenv("TILES_TARGET")) {
        scene = new_target();
        GLuint depth = attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH24_STENCIL8, 0);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, depth);
    }
    glClearColor(0, 0, 0, 1);
    prepare();
    no_error("in set-up");
}

static void frame(int n)
{
    frame_number = n;
    tile = -1;
    draws = 0;
    reset();
    enter_cleared(scene);
    cases();
    while (glGetError())
        continue;
    if (!scene.framebuffer)
        return;
    reset();
    enter_cleared((struct target){0});
    glViewport(0, 0, SIZE, SIZE);
    show(scene.texture);
}
