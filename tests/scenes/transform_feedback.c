/* Particles moved from buffer to buffer by two feedback objects, and a program, object and query for separate outputs
 * made in each frame. */
#define SCENE_ES 30
#include "scene.h"

enum { PARTICLES = 32, BYTES = PARTICLES * 4 * sizeof(GLfloat) };
static GLuint mover, show, buffers[2], feedbacks[2];

static GLuint new_mover(GLenum mode)
{
    static const GLchar *const outputs[] = {"place", "speed"};
    char name[16];
    GLsizei size = 0;
    GLenum type = 0;
    GLuint program = unlinked_program(
        ESSL300 "in vec4 pos; out vec2 place, speed;\n"
                "void main() { place = fract(pos.xy + pos.zw * 0.125); speed = pos.wz; gl_Position = pos; }",
        ESSL300 "out vec4 colour; void main() { colour = vec4(1.0); }");
    glTransformFeedbackVaryings(program, 2, outputs, mode);
    link_and_use(program);
    glGetTransformFeedbackVarying(program, 1, sizeof name, NULL, &size, &type, name);
    EXPECT(type == GL_FLOAT_VEC2 && strcmp(name, "speed") == 0);
    return program;
}

static void draw_points(GLuint buffer)
{
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    glDrawArrays(GL_POINTS, 0, PARTICLES);
}

static void feed_back(GLuint from)
{
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    draw_points(from);
    glEndTransformFeedback();
    glDisable(GL_RASTERIZER_DISCARD);
}

static void setup(void)
{
    GLfloat particles[PARTICLES * 4];
    noise_floats(particles, COUNT(particles), 1);
    mover = new_mover(GL_INTERLEAVED_ATTRIBS);
    show = new_program(
        "attribute vec4 pos; varying vec4 c;\n"
        "void main() { c = pos.zwxy; gl_PointSize = 4.0; gl_Position = vec4(pos.xy * 1.8 - 0.9, 0.0, 1.0); }",
        TINT_FS100);
    glEnableVertexAttribArray(0);
    glGenTransformFeedbacks(2, feedbacks);
    for (int i = 0; i < 2; i++) {
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedbacks[i]);
        buffers[i] = new_buffer(GL_ARRAY_BUFFER, BYTES, particles);
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffers[i]);
    }
    glBindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, 0);
}

/* Returns a buffer with all the places, followed by all the speeds. */
static GLuint split(GLuint from)
{
    GLuint feedback, query, program = new_mover(GL_SEPARATE_ATTRIBS), buffer = new_buffer(GL_ARRAY_BUFFER, BYTES, NULL);
    glGenTransformFeedbacks(1, &feedback);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
    for (int i = 0; i < 2; i++)
        glBindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, i, buffer, i * BYTES / 2, BYTES / 2);
    glGenQueries(1, &query);
    glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
    feed_back(from);
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    EXPECT(query_result(query) == PARTICLES && glIsQuery(query) && glIsTransformFeedback(feedback));
    glDeleteQueries(1, &query);
    glDeleteTransformFeedbacks(1, &feedback);
    glDeleteProgram(program);
    return buffer;
}

static void frame(int n)
{
    glUseProgram(mover);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedbacks[1 - n % 2]);
    feed_back(buffers[n % 2]);
    GLuint separate = split(buffers[n % 2]);

    clear();
    glUseProgram(show);
    draw_points(buffers[1 - n % 2]);
    draw_points(separate);
    glDeleteBuffers(1, &separate);
}
