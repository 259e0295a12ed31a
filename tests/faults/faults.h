/* The cases that ES 2.0 can have. tests/e2e/test_why.py holds the reason of each. */
#pragma once

#include "tiles.h"

static struct target unused, side, late, broken;
static GLuint without_mipmaps;

static inline void prepare_faults(void)
{
    unused = new_target();
    side = new_target();
    late = new_target();
    broken.framebuffer = new_framebuffer();
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_DEPTH_COMPONENT16, 0);
    without_mipmaps = new_texture(GL_TEXTURE_2D);
    noise_image(1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

static inline void cull(void)
{
    glEnable(GL_CULL_FACE);
    shape(-1, 1);
}

static inline void scissor_away(void)
{
    glEnable(GL_SCISSOR_TEST);
    glScissor(SIZE - 1, SIZE - 1, 1, 1);
}

static inline void stencil_must_be(GLint value)
{
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, value, 0xff);
}

static inline void no_color(void)
{
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
}

static inline void blend(GLenum source, GLenum destination)
{
    glEnable(GL_BLEND);
    glBlendFunc(source, destination);
}

static inline void before_the_rasteriser(void)
{
    begin("bad-mode");
    subject_arrays(GL_TEXTURE_2D, 4);
    begin("depth-as-colour");
    enter(broken);
    subject();
    begin("two-vertices");
    subject_arrays(GL_TRIANGLES, 2);
    begin("zero-matrix");
    shape(0, 0);
    subject();
    begin("not-a-number");
    shift(NAN, 0, 0);
    subject();
    begin("tiny");
    shape(0.01f, 0.01f);
    subject();
    begin("off-to-the-left");
    shift(-3, 0, 0);
    subject();
    begin("too-far");
    shift(0, 0, 1.5f);
    subject();
    begin("no-viewport");
    glViewport(0, 0, 0, 0);
    subject();
    begin("mirrored");
    cull();
    subject();
}

static inline void at_the_tests(void)
{
    begin("scissored");
    scissor_away();
    subject();
    begin("cut-out");
    use(cutout);
    paint(1, 1, 1, 0);
    subject();
    begin("wrong-stencil");
    stencil_must_be(1);
    subject();
    begin("behind");
    blue_at(-0.5f);
    subject();
    begin("cleared-to-near");
    glClearDepthf(0);
    clear_tile(GL_DEPTH_BUFFER_BIT);
    subject();
}

static inline void at_the_output(void)
{
    begin("masked");
    no_color();
    subject();
    begin("red-masked");
    glColorMask(GL_FALSE, GL_TRUE, GL_TRUE, GL_TRUE);
    paint(1, 0, 0, 1);
    subject();
    begin("transparent");
    blend(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    paint(1, 1, 1, 0);
    subject();
    begin("zero-one");
    blend(GL_ZERO, GL_ONE);
    paint(0, 0, 0, 1);
    subject();
}

static inline void afterwards(void)
{
    begin("covered");
    subject();
    blue_at(-0.5f);
    begin("no-depth-written");
    glDepthMask(GL_FALSE);
    subject();
    glDepthMask(GL_TRUE);
    blue_at(0.5f);
    begin("under-three-layers");
    glDisable(GL_DEPTH_TEST);
    subject();
    blend(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    for (int i = 0; i < 3; i++) {
        paint(i == 0, i == 1, i == 2, i == 1 ? 1 : 0.5f);
        draw();
    }
    begin("cleared-away");
    subject();
    clear_tile(GL_COLOR_BUFFER_BIT);
    begin("unused-target");
    enter_cleared(unused);
    subject();
    begin("unsampled-part");
    enter_cleared(side);
    shape(0.25f, 0.25f); /* between the texels that a tile's 8x8 pixels sample */
    shift(-0.75f, -0.75f, 0);
    subject();
    enter(scene);
    show(side.texture);
    begin("target-covered");
    enter_cleared(side);
    subject();
    enter(scene);
    show(side.texture);
    blue_at(-0.5f);
}

static inline void two_faults(void)
{
    begin("flat+outside");
    shape(1, 0);
    shift(3, 0, 0);
    subject();
    begin("outside+mirrored");
    cull();
    shift(3, 0, 0);
    subject();
    begin("mirrored+scissored");
    cull();
    scissor_away();
    subject();
    begin("scissored+cut-out");
    use(cutout);
    paint(1, 1, 1, 0);
    scissor_away();
    subject();
    begin("cut-out+stencil");
    use(cutout);
    paint(1, 1, 1, 0);
    stencil_must_be(1);
    subject();
    begin("stencil+behind");
    blue_at(-0.5f);
    stencil_must_be(1);
    subject();
    begin("behind+masked");
    blue_at(-0.5f);
    no_color();
    subject();
    begin("masked+zero-one");
    no_color();
    blend(GL_ZERO, GL_ONE);
    subject();
    begin("zero-one+covered");
    blend(GL_ZERO, GL_ONE);
    subject();
    glDisable(GL_BLEND);
    blue_at(-0.5f);
    begin("covered+unused");
    enter(unused);
    subject();
    blue_at(-0.5f);
}

static inline void by_their_colour(void)
{
    begin("plain");
    subject();
    begin("one-column-left");
    subject();
    paint(0, 0, 1, 1);
    shift(0.25f, 0, -0.5f);
    draw();
    begin("black-on-black");
    paint(0, 0, 0, 1);
    subject();
    begin("no-mipmaps");
    announce();
    show(without_mipmaps);
    begin("idle-sampler");
    use(textured);
    paint(1, 0, 1, 0);
    subject();
    begin("through-a-target");
    enter_cleared(side);
    subject();
    enter(scene);
    show(side.texture);
    begin("a-frame-late");
    show(late.texture);
    enter_cleared(late);
    use(flat);
    subject();
}

static inline void by_depth_or_stencil(void)
{
    begin("occluder");
    no_color();
    subject();
    reset();
    blue_at(0.5f);
    begin("depth-first");
    no_color();
    subject();
    reset();
    glDepthFunc(GL_LEQUAL);
    blue_at(0);
    for (int fails = 0; fails < 2; fails++) {
        begin(fails ? "stencil-on-depth-fail" : "stencil-shape");
        glEnable(GL_STENCIL_TEST);
        glStencilFunc(GL_ALWAYS, 1, 0xff);
        glStencilOp(GL_KEEP, GL_REPLACE, GL_REPLACE);
        glDepthFunc(fails ? GL_NEVER : GL_LESS);
        glDepthMask(GL_FALSE);
        no_color();
        subject();
        reset();
        stencil_must_be(1);
        blue_at(0);
    }
}

static inline void plant_faults(void)
{
    before_the_rasteriser();
    at_the_tests();
    at_the_output();
    afterwards();
    two_faults();
    by_their_colour();
    by_depth_or_stencil();
}
