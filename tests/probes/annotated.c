/* A frame with debug groups, labels, an error, and state of each stage that is set before it or in it.
 * Draws 0 and 1 go to the framebuffer "shadow map", draw 2 fails, draw 3 goes to the window, and a dispatch ends it. */
#define SCENE_ES 32
#define SCENE_OWN_ERRORS
#include "../scenes/scene.h"

#define FRAGMENT_SOURCE                                                                                  \
    FS320 "struct Lamp { vec3 color; bool lit; };\n"                                                     \
          "uniform Lamp lamps[2]; uniform mat2x3 skew; uniform uint count; uniform sampler2D grass;\n"   \
          "layout(std140) uniform Scene { float time; layout(row_major) mat2 turn; ivec2 cells[2]; };\n" \
          "out vec4 color;\n"                                                                            \
          "void main() {\n"                                                                              \
          "\tvec3 light = lamps[count].lit ? lamps[count].color : skew * (turn * uv);\n"                 \
          "\tcolor = texture(grass, uv) + vec4(light, time + float(cells[count].x));\n"                  \
          "}\n"

static GLuint lit, counter, shadow, block, grass, sampler;

static GLuint labelled(GLenum kind, GLuint name, const char *label)
{
    glObjectLabel(kind, name, -1, label);
    return name;
}

static void push(const char *name)
{
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
}

static void setup(void)
{
    static const struct {
        GLfloat time[4], turn[2][4];
        GLint cells[2][4];
    } scene = {{0}, {{1, 2}, {3, 4}}, {{5, -6}, {7, 8}}};
    counter = new_compute(ESSL320 "layout(local_size_x = 1) in;\n"
                                  "layout(std430, binding = 1) buffer Totals { uint runs; vec2 items[]; };\n"
                                  "void main() { runs += uint(items.length()); }");
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1,
                     new_buffer(GL_SHADER_STORAGE_BUFFER, 24, (GLfloat[]){0, 0, 1, 2, 3, 4}));
    lit = labelled(GL_PROGRAM, new_program(QUAD_VS320, FRAGMENT_SOURCE), "lit");
    glUniformMatrix2x3fv(uniform(lit, "skew"), 1, GL_FALSE, (GLfloat[]){1, 2, 3, 4, 5, 6.5f});
    glUniform1i(uniform(lit, "grass"), 3);
    glUniformBlockBinding(lit, 0, 2);
    block = labelled(GL_BUFFER, new_buffer(GL_UNIFORM_BUFFER, sizeof scene, &scene), "scene");
    glBindBufferBase(GL_UNIFORM_BUFFER, 2, block);
    labelled(GL_BUFFER, new_quad(), "quad");

    /* A name that the replay's driver would not give. */
    shadow = 700;
    glBindFramebuffer(GL_FRAMEBUFFER, shadow);
    labelled(GL_FRAMEBUFFER, shadow, "shadow map");
    labelled(GL_TEXTURE, attach_texture(GL_COLOR_ATTACHMENT0), "shade");
    grass = 900;
    glActiveTexture(GL_TEXTURE3);
    glBindTexture(GL_TEXTURE_2D, grass);
    labelled(GL_TEXTURE, grass, "grass\033[31m");
    nearest(GL_TEXTURE_2D);
    noise_image(1);
    glGenSamplers(1, &sampler);
    glDepthFunc(GL_GEQUAL);
}

static void draw_shadows(int n)
{
    push("shadows");
    glBindFramebuffer(GL_FRAMEBUFFER, shadow);
    clear();
    glUseProgram(lit);
    glBufferSubData(GL_UNIFORM_BUFFER, 0, sizeof(GLfloat), &(GLfloat){0.25f * (float)n});
    glUniform3f(uniform(lit, "lamps[1].color"), 0.1f, 0.5f, (float)n);
    glUniform1i(uniform(lit, "lamps[1].lit"), 7);
    glUniform1ui(uniform(lit, "count"), 0);
    draw_rect(0, 0, 32, 32);
    push("trees");
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE);
    glUniform1ui(uniform(lit, "count"), 1);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glPopDebugGroup();
    glPopDebugGroup();
}

static void frame(int n)
{
    draw_shadows(n);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    clear();
    glDisable(GL_BLEND);
    glCullFace(GL_BLEND);
    glDrawArrays(GL_TRIANGLES, 0, -1);
    glBindSampler(3, sampler);
    glStencilFuncSeparate(GL_BACK, GL_LESS, 5, 0x0f);
    draw_rect(0, 0, SIZE, SIZE);
    glBindSampler(3, 0);
    glUseProgram(counter);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}
