/* Each way to lose a draw, with ESSL 3.00, a vertex array and instanced, indexed draws; and those that need ES 3. */
#define SCENE_ES 30
#include "faults.h"

static struct target shadow, multisampled, pair, numbers;
static GLuint feeder, fed[2], two_outputs, counter, number_shower;

static struct target new_texture_target(GLenum attachment, GLenum format)
{
    struct target target = {new_framebuffer(), new_texture(GL_TEXTURE_2D)};
    glTexStorage2D(GL_TEXTURE_2D, 1, format, SIZE, SIZE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, target.texture, 0);
    complete();
    return target;
}

static void prepare(void)
{
    prepare_faults();
    shadow = new_texture_target(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16);
    numbers = new_texture_target(GL_COLOR_ATTACHMENT0, GL_RGBA8UI);
    multisampled.framebuffer = new_framebuffer();
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4);
    pair = new_target();
    pair.texture = attach_texture(GL_COLOR_ATTACHMENT1);
    two_outputs = new_program(PLACED_VS, ESSL300 "uniform vec4 paint; layout(location = 0) out vec4 results[2];\n"
                                                 "void main() { results[0] = vec4(0, 0, 0, 1); results[1] = paint; }");
    counter = new_program(PLACED_VS, ESSL300 "uniform vec4 paint; out uvec4 n; void main() { n = uvec4(paint); }");
    number_shower = new_program(PLACED_VS, FS300 "uniform vec4 paint; uniform highp usampler2D image; out vec4 c;\n"
                                                 "void main() { c = paint * vec4(texture(image, uv)); }");
    feeder = unlinked_program(ESSL300 "in vec2 pos; out vec2 moved; void main() { moved = pos * 0.5; }",
                              ESSL300 "void main() {}");
    glTransformFeedbackVaryings(feeder, 1, (const char *[]){"moved"}, GL_INTERLEAVED_ATTRIBS);
    link_and_use(feeder);
    for (int i = 0; i < COUNT(fed); i++)
        fed[i] = new_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, 8 * sizeof(GLfloat), (GLfloat[8]){0});
}

static void feed(GLuint buffer)
{
    glUseProgram(feeder);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    subject_arrays(GL_POINTS, 4);
    glEndTransformFeedback();
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);
}

static void draw_from(GLuint buffer)
{
    reset();
    for (int i = 0; i < 2; i++) {
        glBindBuffer(GL_ARRAY_BUFFER, i ? quad : buffer);
        glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
        if (i == 0)
            draw();
    }
}

static void with_feedback(void)
{
    begin("rasterizer-off");
    glEnable(GL_RASTERIZER_DISCARD);
    subject();
    begin("feedback");
    glBindBuffer(GL_ARRAY_BUFFER, fed[0]);
    glBufferSubData(GL_ARRAY_BUFFER, 0, 8 * sizeof(GLfloat), (GLfloat[8]){0});
    feed(fed[0]);
    draw_from(fed[0]);
    begin("feedback-as-before");
    feed(fed[0]);
    draw_from(fed[0]);
    begin("feedback-unused");
    feed(fed[1]);
}

static void with_other_targets(void)
{
    for (int writes = 0; writes < 2; writes++) {
        begin(writes ? "shadow-caster" : "shadow-unwritten");
        enter_cleared(shadow);
        glDepthMask(writes);
        subject();
        reset();
        show(shadow.texture);
    }
    for (int count = 1; count <= 2; count++) {
        begin(count == 2 ? "second-output" : "no-draw-buffer");
        enter_cleared(pair);
        glDrawBuffers(
            2, (GLenum[]){count == 2 ? GL_COLOR_ATTACHMENT0 : GL_NONE, count == 2 ? GL_COLOR_ATTACHMENT1 : GL_NONE});
        use(two_outputs);
        subject();
        reset();
        show(pair.texture);
        enter(pair);
        glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    }
    begin("integers");
    enter(numbers);
    glClearBufferuiv(GL_COLOR, 0, (GLuint[4]){0});
    use(counter);
    subject();
    reset();
    use(number_shower);
    glBindTexture(GL_TEXTURE_2D, numbers.texture);
    draw();
    for (int covers = 0; covers < 2; covers++) {
        begin(covers ? "resolved" : "no-coverage");
        enter_cleared(multisampled);
        paint(1, 1, 1, (float)covers);
        glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
        subject();
        glDisable(GL_SAMPLE_ALPHA_TO_COVERAGE);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, side.framebuffer);
        glBlitFramebuffer(0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        reset();
        show(side.texture);
    }
}

static void cases(void)
{
    plant_faults();
    with_feedback();
    with_other_targets();
    begin("no-instances");
    announce();
    draws++;
    glDrawElementsInstanced(GL_TRIANGLES, 6, GL_UNSIGNED_BYTE, NULL, 0);
    begin("masked-clear");
    blue_at(-0.5f);
    glDepthMask(GL_FALSE);
    clear_tile(GL_DEPTH_BUFFER_BIT);
    glDepthMask(GL_TRUE);
    subject();
}
