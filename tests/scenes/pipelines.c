/* Separable programs mixed in pipelines that are bound across the swap or made within the frame, through core and EXT
 * calls. */
#define SCENE_ES 31
#include "scene.h"

#define PAINT_FS(colour) FS310 "uniform float t; out vec4 colour; void main() { colour = vec4(" colour ", 1.0); }"

static GLuint vertex, fragments[2], kept[2];

static GLuint new_stage(const char *suffix, GLenum stage, const char *source)
{
    return linked(AS(suffix, glCreateShaderProgramv)(stage, 1, &source));
}

static GLuint new_pipeline(const char *suffix, GLuint fragment)
{
    char log[64] = "";
    GLuint pipeline;
    GLint valid = 0;
    AS(suffix, glGenProgramPipelines)(1, &pipeline);
    AS(suffix, glBindProgramPipeline)(pipeline);
    AS(suffix, glUseProgramStages)(pipeline, GL_VERTEX_SHADER_BIT, vertex);
    AS(suffix, glUseProgramStages)(pipeline, GL_FRAGMENT_SHADER_BIT, fragment);
    AS(suffix, glActiveShaderProgram)(pipeline, fragment);
    AS(suffix, glValidateProgramPipeline)(pipeline);
    AS(suffix, glGetProgramPipelineiv)(pipeline, GL_VALIDATE_STATUS, &valid);
    AS(suffix, glGetProgramPipelineInfoLog)(pipeline, sizeof log, NULL, log);
    CHECK(valid && AS(suffix, glIsProgramPipeline)(pipeline), "invalid pipeline: %s", log);
    return pipeline;
}

static GLuint link_separable(const char *suffix, const char *source)
{
    GLuint program = glCreateProgram();
    AS(suffix, glProgramParameteri)(program, GL_PROGRAM_SEPARABLE, GL_TRUE);
    add_stage(program, GL_FRAGMENT_SHADER, source);
    glLinkProgram(program);
    return linked(program);
}

static void setup(void)
{
    need_extension("GL_EXT_separate_shader_objects");
    new_quad();
    vertex = new_stage("", GL_VERTEX_SHADER,
                       ESSL310 "layout(location = 0) in vec2 pos; out vec2 uv; uniform float size;\n"
                               "void main() { uv = pos * 0.5 + 0.5; gl_Position = vec4(pos * size, 0.0, 1.0); }");
    glProgramUniform1f(vertex, uniform(vertex, "size"), 0.875f);
    fragments[0] = new_stage("", GL_FRAGMENT_SHADER, PAINT_FS("uv, t"));
    fragments[1] = link_separable("", PAINT_FS("t, uv"));
    for (int i = 1; i >= 0; i--) {
        kept[i] = new_pipeline("", fragments[i]);
        glUniform1f(uniform(fragments[i], "t"), 0.75f);
    }

    /* It lives on in its pipeline. */
    glDeleteProgram(fragments[1]);
}

static void frame(int n)
{
    clear();
    glUniform1f(uniform(fragments[0], "t"), 0.125f * (float)n);
    draw_tile(0, 3);
    glBindProgramPipeline(kept[1]);
    draw_tile(1, 3);
    for (int i = 0; i < 4; i++) {
        const char *suffix = i % 2 ? "EXT" : "", *source = PAINT_FS("uv.y, t, uv.x");
        GLuint fragment = i < 2 ? new_stage(suffix, GL_FRAGMENT_SHADER, source) : link_separable(suffix, source);
        GLuint pipeline = new_pipeline(suffix, fragment);
        glUniform1f(uniform(fragment, "t"), 0.125f * (float)(n + i));
        draw_tile(3 + i, 3);
        AS(suffix, glDeleteProgramPipelines)(1, &pipeline);
        glDeleteProgram(fragment);
    }
    glBindProgramPipeline(kept[0]);
}
