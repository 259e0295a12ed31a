/* A run of draws that is long enough for a checkpoint. TWIST names one thing in it that putting the target's pixels
 * back does not undo, and that shows in the picture if a draw runs twice or with a later state:
 *   storage, counter, image  each draw counts itself in a storage buffer, an atomic counter or an image
 *   feedback                 each draw appends to a buffer, which a last draw shows
 *   upload                   a buffer that all draws read changes half way
 *   indexed                  the second attachment has a colour mask of its own until half way
 *   samples                  the target has several samples, which differ along the edges */
#define SCENE_ES 31
#include "../scenes/scene.h"

enum { DRAWS = 10, VALUES = 1024 };

#define FRAGMENT(declarations, count)                                                                 \
    FS310 declarations "\nlayout(binding = 0) uniform Block { vec4 values[256]; };\n"                 \
                       "layout(location = 0) out vec4 first; layout(location = 1) out vec4 second;\n" \
                       "void main() { ivec2 at = ivec2(gl_FragCoord.xy); uint count = " count ";\n"   \
                       "    first = second = vec4(float(count + 1u) / 255.0) + abs(values[at.x * 4]) / 16.0; }"

static GLuint program, values, appended;

static bool is(const char *twist)
{
    const char *chosen = getenv("TWIST");
    return chosen && strcmp(chosen, twist) == 0;
}

static const char *fragment_shader(void)
{
    if (is("storage"))
        return FRAGMENT("layout(std430, binding = 0) buffer Counts { uint counts[]; };", "counts[at.y * 64 + at.x]++");
    if (is("counter"))
        return FRAGMENT("layout(binding = 0, offset = 0) uniform atomic_uint fragments;",
                        "atomicCounterIncrement(fragments) / 4096u");
    if (is("image"))
        return FRAGMENT("layout(binding = 0, r32ui) uniform highp uimage2D counts;",
                        "imageLoad(counts, at).x; imageStore(counts, at, uvec4(count + 1u))");
    return FRAGMENT("", "0u");
}

static void setup(void)
{
    static const GLuint zeros[SIZE * SIZE];
    NEED(integer(GL_MAX_FRAGMENT_SHADER_STORAGE_BLOCKS) > 0 && integer(GL_MAX_FRAGMENT_ATOMIC_COUNTERS) > 0 &&
             integer(GL_MAX_FRAGMENT_IMAGE_UNIFORMS) > 0,
         "storage in fragment shaders");
    program =
        unlinked_program(ESSL310 "in vec2 pos; out vec2 uv; uniform float slant;\n"
                                 "void main() { uv = pos; gl_Position = vec4(pos.x + slant * pos.y, pos.y, 0, 1); }",
                         fragment_shader());
    if (is("feedback"))
        glTransformFeedbackVaryings(program, 1, (const char *[]){"gl_Position"}, GL_INTERLEAVED_ATTRIBS);
    link_and_use(program);
    glUniform1f(uniform(program, "slant"), is("samples") ? 0.3f : 0);
    new_vertex_array();
    new_buffer(GL_ARRAY_BUFFER, 6 * sizeof(GLfloat), (const GLfloat[]){-1, -1, 3, -1, -1, 3});
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);

    values = new_buffer(GL_UNIFORM_BUFFER, VALUES * sizeof(GLfloat), zeros);
    appended = new_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, VALUES * sizeof(GLfloat), zeros);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, new_buffer(GL_SHADER_STORAGE_BUFFER, sizeof zeros, zeros));
    glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, new_buffer(GL_ATOMIC_COUNTER_BUFFER, sizeof *zeros, zeros));
    GLuint image = new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_R32UI, SIZE, SIZE);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIZE, SIZE, GL_RED_INTEGER, GL_UNSIGNED_INT, zeros);
    glBindImageTexture(0, image, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);

    new_framebuffer();
    for (int i = 0; i < 2; i++)
        attach_renderbuffer(GL_COLOR_ATTACHMENT0 + i, GL_RGBA8, is("samples") ? 4 : 0);
    glDrawBuffers(2, (const GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
}

static void frame(int n)
{
    GLfloat shade = 0.1f * (float)n;
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, values);
    glClear(GL_COLOR_BUFFER_BIT);
    if (is("indexed")) {
        need_extension("GL_OES_draw_buffers_indexed");
        EXT(glColorMaskiOES)(1, GL_TRUE, GL_FALSE, GL_FALSE, GL_TRUE);
        glClear(GL_DEPTH_BUFFER_BIT);
    }
    if (is("feedback")) {
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, appended);
        glBeginTransformFeedback(GL_TRIANGLES);
    }
    for (int i = 0; i < DRAWS; i++) {
        if (i == DRAWS / 2 && is("upload"))
            glBufferSubData(GL_UNIFORM_BUFFER, 0, sizeof shade, &shade);
        if (i == DRAWS / 2)
            glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    if (is("feedback")) {
        glEndTransformFeedback();
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);
        glBindBufferBase(GL_UNIFORM_BUFFER, 0, appended);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}
