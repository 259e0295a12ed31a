/* A clean frame of two passes, with the faults that the words of FAULTS name. It also holds what looks like a fault
 * and is none: a large texture drawn at its size, orphaned and unsynchronised updates, and a late read-back. */
#define SCENE_ES 30
#include "../scenes/scene.h"

enum { LARGE = 256, STREAM_SIZE = 64 };

static GLuint painter, textured, fetching, offscreen, color, depth, picture, bare, quad, stream, packs[2], query;
static GLuint multisampled, pyramid, pyramid_target;
static GLint shade, scale;

static bool has(const char *fault)
{
    return has_word(getenv("FAULTS"), fault);
}

static GLuint labelled(GLenum kind, GLuint name, const char *label)
{
    glObjectLabel(kind, name, -1, label);
    return name;
}

static void make_textures(void)
{
    picture = labelled(GL_TEXTURE, new_texture(GL_TEXTURE_2D), "photo");
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, LARGE, LARGE, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 exact_noise((size_t)LARGE * LARGE * 4, 1));
    if (has("with-mipmaps")) {
        glGenerateMipmap(GL_TEXTURE_2D);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    }
    glGenTextures(1, &bare);
    glBindTexture(GL_TEXTURE_2D, bare);
    noise_image(2);
    labelled(GL_TEXTURE, bare, "bare\033[31m");
    pyramid = new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 2, GL_RGBA8, 16, 16);
    pyramid_target = new_framebuffer();
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, pyramid, 1);
}

static void setup(void)
{
    need_extension("GL_KHR_debug");
    painter = new_program(QUAD_VS100, FS100 "uniform float shade; void main() { gl_FragColor = vec4(uv, shade, 1); }");
    shade = uniform(painter, "shade");
    textured = new_program(QUAD_VS100, FS100 "uniform sampler2D tex; uniform float scale;\n"
                                             "void main() { gl_FragColor = texture2D(tex, uv * scale); }");
    scale = uniform(textured, "scale");
    fetching = new_program(TINT_VS100, TINT_FS100);
    make_textures();
    multisampled = new_framebuffer();
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4);
    offscreen = new_framebuffer();
    color = labelled(GL_TEXTURE, attach_texture(GL_COLOR_ATTACHMENT0), "scene");
    depth = labelled(GL_RENDERBUFFER, attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, 0), "z");
    for (int i = 0; i < 2; i++)
        packs[i] = new_buffer(GL_PIXEL_PACK_BUFFER, 4, NULL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    quad = new_quad();
    stream = labelled(GL_BUFFER, new_buffer(GL_ARRAY_BUFFER, STREAM_SIZE, exact_noise(STREAM_SIZE, 3)), "tints");
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, NULL);
    glEnableVertexAttribArray(1);
    glGenQueries(1, &query);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
}

static void draw(void)
{
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void invalidate(GLenum target, GLenum attachment)
{
    glInvalidateFramebuffer(target, 1, &attachment);
}

static void repeat_draws(void)
{
    for (int i = 0; has("same-state") && i < 5; i++) {
        glBindBuffer(GL_ARRAY_BUFFER, 0);
        glBindBuffer(GL_ARRAY_BUFFER, stream);
        glDrawArrays(GL_TRIANGLES, i % 2, 3);
    }
    for (int i = 0; i < (has("same-mesh") ? 9 : 2); i++) {
        glUniform1f(shade, 0.5f + 0.03125f * (float)i);
        draw();
    }
    for (int i = 0; has("redundant") && i < 3; i++) {
        glUseProgram(painter);
        glUniform1f(shade, 0.25f);
    }
}

static void update_stream(void)
{
    static const GLubyte tints[STREAM_SIZE] = {1};
    glUseProgram(fetching);
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof tints, tints);
    draw_rect(0, 0, 8, 8);
    if (!has("sub-data"))
        glBufferData(GL_ARRAY_BUFFER, sizeof tints, NULL, GL_STREAM_DRAW);
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof tints, tints);
    draw_rect(8, 0, 8, 8);
    if (has("fence"))
        wait_for_gpu();
    memset(map_range(GL_ARRAY_BUFFER, 32, 16, GL_MAP_WRITE_BIT | (has("map") ? 0 : GL_MAP_UNSYNCHRONIZED_BIT)), 7, 16);
    glUnmapBuffer(GL_ARRAY_BUFFER);
}

static void draw_offscreen(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, offscreen);
    glViewport(0, 0, SIZE, SIZE);
    if (has("scissored"))
        glScissor(0, 0, 9, 9), glEnable(GL_SCISSOR_TEST);
    glClear(GL_DEPTH_BUFFER_BIT | (has("uncleared") ? 0 : GL_COLOR_BUFFER_BIT));
    glDisable(GL_SCISSOR_TEST);
    glUseProgram(painter);
    repeat_draws();
    update_stream();
    glUseProgram(textured);
    glBindTexture(GL_TEXTURE_2D, picture);
    glUniform1f(scale, has("shrunk") ? 1 : (float)SIZE / LARGE);
    draw_rect(0, 0, SIZE, SIZE);
    if (has("texture-update"))
        paint_row(0, 5);
    if (has("loop"))
        glBindTexture(GL_TEXTURE_2D, color), draw_rect(0, 0, 4, 4);
    if (!has("kept-depth"))
        invalidate(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT);
}

/* From level 0 into level 1, which is no loop while the filter takes no mipmaps. */
static void draw_pyramid(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, pyramid_target);
    invalidate(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0);
    glBindTexture(GL_TEXTURE_2D, pyramid);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, has("level-cycle") ? GL_NEAREST_MIPMAP_NEAREST : GL_LINEAR);
    draw_rect(0, 0, 8, 8);
}

static void draw_multisampled(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, multisampled);
    glClear(GL_COLOR_BUFFER_BIT);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    if (!has("kept-samples"))
        invalidate(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClear(GL_DEPTH_BUFFER_BIT);
}

static void read_back(int n)
{
    GLubyte pixel[4];
    glBindBuffer(GL_PIXEL_PACK_BUFFER, packs[n % 2]);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    if (!has("early-view"))
        glBindBuffer(GL_PIXEL_PACK_BUFFER, packs[(n + 1) % 2]);
    map_range(GL_PIXEL_PACK_BUFFER, 0, 4, GL_MAP_READ_BIT);
    glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    if (has("read-pixels"))
        glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
}

static void frame(int n)
{
    if (has("compile"))
        glDeleteProgram(new_program(QUAD_VS100, RGBA_FS100));
    draw_offscreen();
    draw_pyramid();
    draw_multisampled();
    if (n > 0 && !has("query"))
        query_result(query);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    glBindTexture(GL_TEXTURE_2D, color);
    draw_rect(0, 0, SIZE, SIZE);
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    if (has("query"))
        query_result(query);
    for (int i = 0; has("incomplete") && i < 2; i++)
        glBindTexture(GL_TEXTURE_2D, i ? 0 : bare), draw_rect(i, 0, 4, 4);
    read_back(n);
    if (has("error"))
        glEnable(GL_TEXTURE_2D), glGetError();
    if (has("finish"))
        glFinish();
}
