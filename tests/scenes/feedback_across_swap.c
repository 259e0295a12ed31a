/* Two transform feedbacks begun in set-up, one paused and one running at each swap, each ending
 * in frame 3 or 5. */
#define SCENE_ES 30
#include "scene.h"

enum { POINTS = 32, STEP = 3 };
static GLuint recorder, show, feedbacks[2], buffers[2], source;

static void draw_points(GLuint buffer, int first, int count)
{
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    glDrawArrays(GL_POINTS, first, count);
}

#define POINT_BODY "gl_PointSize = 5.0; gl_Position = vec4(c.xy * 1.8 - 0.9, 0.0, 1.0); }"

static void setup(void)
{
    static const GLchar *const output = "c";
    GLfloat points[POINTS * 4];
    show = new_program("attribute vec4 pos; varying vec4 c; void main() { c = pos.yzwx; " POINT_BODY, TINT_FS100);
    recorder = unlinked_program(ESSL300 "in vec4 pos; out vec4 c; void main() { c = pos.wzyx; " POINT_BODY,
                                ESSL300 "in vec4 c; out vec4 colour; void main() { colour = c; }");
    glTransformFeedbackVaryings(recorder, 1, &output, GL_INTERLEAVED_ATTRIBS);
    link_and_use(recorder);
    noise_floats(points, COUNT(points), 1);
    source = new_buffer(GL_ARRAY_BUFFER, sizeof points, points);
    glEnableVertexAttribArray(0);

    /* The running one is the default object. */
    glGenTransformFeedbacks(1, &feedbacks[0]);
    for (int i = 0; i < 2; i++) {
        noise_floats(points, COUNT(points), 2 + i);
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedbacks[i]);
        buffers[i] = new_buffer(GL_ARRAY_BUFFER, sizeof points, points);
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffers[i]);
        glBeginTransformFeedback(GL_POINTS);
        if (i == 0)
            glPauseTransformFeedback();
    }
}

/* Ends the bound feedback, draws all that it recorded, and starts it again. */
static void show_recording(GLuint buffer)
{
    glEndTransformFeedback();
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);
    glUseProgram(show);
    draw_points(buffer, 0, POINTS);
    glUseProgram(recorder);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    glBeginTransformFeedback(GL_POINTS);
}

static void record(int index, int n)
{
    draw_points(source, STEP * n + index * 12, STEP);
    if (n == 3 || n == 5)
        show_recording(buffers[index]);
    glPauseTransformFeedback();
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedbacks[1 - index]);
    glResumeTransformFeedback();
}

static void frame(int n)
{
    EXPECT(integer(GL_TRANSFORM_FEEDBACK_ACTIVE) && !integer(GL_TRANSFORM_FEEDBACK_PAUSED));
    clear();
    record(1, n);
    record(0, n);
}
