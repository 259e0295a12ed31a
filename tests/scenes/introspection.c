/* Program, texture and limit queries of OpenGL ES 3.0 and 3.1, with the locations, indices and offsets that they return
 * put to use. */
#define SCENE_ES 31
#include "scene.h"

static GLuint program;

static void setup(void)
{
    program = new_program(QUAD_VS310,
                          FS310 "uniform Look { float unused; vec3 tint; }; uniform float gain; out vec4 colour;\n"
                                "void main() { colour = vec4(tint * uv.xyx, gain); }");
    new_quad();
    new_buffer(GL_UNIFORM_BUFFER, 0, NULL);
    new_texture(GL_TEXTURE_2D);
    noise_image(1);
}

static void fill_block(int n)
{
    const GLchar *const names[] = {"tint", "missing"};
    char name[16];
    GLuint indices[2], block = glGetProgramResourceIndex(program, GL_UNIFORM_BLOCK, "Look");
    GLint offset = 0, size = 0, members[2] = {-1, -1};
    GLfloat tint[3];
    glGetUniformIndices(program, 2, names, indices);
    glGetActiveUniformsiv(program, 1, indices, GL_UNIFORM_OFFSET, &offset);
    glGetActiveUniformBlockiv(program, block, GL_UNIFORM_BLOCK_DATA_SIZE, &size);
    glGetActiveUniformBlockiv(program, block, GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES, members);
    glGetActiveUniformBlockName(program, block, sizeof name, NULL, name);
    EXPECT(indices[1] == GL_INVALID_INDEX && members[0] >= 0 && strcmp(name, "Look") == 0);

    noise_floats(tint, 3, n);
    glBufferData(GL_UNIFORM_BUFFER, size, exact_memory(size), GL_STREAM_DRAW);
    glBufferSubData(GL_UNIFORM_BUFFER, offset, sizeof tint, tint);
    glUniformBlockBinding(program, block, n);
    glBindBufferBase(GL_UNIFORM_BUFFER, n, integer(GL_UNIFORM_BUFFER_BINDING));
}

static void set_gain(int n)
{
    static const GLenum properties[] = {GL_TYPE, GL_LOCATION};
    char name[16];
    GLint count = 0, values[2];
    GLuint index = glGetProgramResourceIndex(program, GL_UNIFORM, "gain");
    glGetProgramInterfaceiv(program, GL_UNIFORM, GL_ACTIVE_RESOURCES, &count);
    glGetProgramResourceName(program, GL_UNIFORM, index, sizeof name, NULL, name);
    glGetProgramResourceiv(program, GL_UNIFORM, index, 2, properties, 2, NULL, values);
    EXPECT(count == 3 && strcmp(name, "gain") == 0 && values[0] == GL_FLOAT);
    EXPECT(glGetFragDataLocation(program, "colour") == 0);

    /* The first location comes from neither of the calls that return one. */
    glUniform1f(values[1], 0.125f * (float)n);
    draw_rect(0, 0, SIZE, 32);
    glUniform1f(glGetProgramResourceLocation(program, GL_UNIFORM, "gain"), 1.0f);
    draw_rect(0, 32, SIZE, 32);
}

static void check_limits(void)
{
    GLint width = 0, samples = 0;
    GLfloat height = 0;
    GLint64 largest_index = 0;
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    glGetTexLevelParameterfv(GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT, &height);
    glGetInternalformativ(GL_RENDERBUFFER, GL_RGBA8, GL_SAMPLES, 1, &samples);
    glGetInteger64v(GL_MAX_ELEMENT_INDEX, &largest_index);
    EXPECT(width == 8 && height == 8.0f && samples >= 4 && largest_index >= (1 << 24) - 1);
    EXPECT(has_extension((const char *)glGetStringi(GL_EXTENSIONS, 0)));
}

static void frame(int n)
{
    fill_block(n);
    set_gain(n);
    check_limits();
}
