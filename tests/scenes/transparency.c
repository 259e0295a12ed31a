/* What a tool must not disturb: unused names, bindings and state, the debug log, errno, and pending EGL
 * and GL errors. */
#define SCENE_ES 32
#define SCENE_OWN_ERRORS
#include "scene.h"
#include <errno.h>

static const GLenum watched[] = {
    GL_ACTIVE_TEXTURE,
    GL_TEXTURE_BINDING_2D,
    GL_TEXTURE_BINDING_3D,
    GL_TEXTURE_BINDING_2D_ARRAY,
    GL_TEXTURE_BINDING_2D_MULTISAMPLE,
    GL_SAMPLER_BINDING,
    GL_ARRAY_BUFFER_BINDING,
    GL_ELEMENT_ARRAY_BUFFER_BINDING,
    GL_COPY_READ_BUFFER_BINDING,
    GL_COPY_WRITE_BUFFER_BINDING,
    GL_PIXEL_PACK_BUFFER_BINDING,
    GL_PIXEL_UNPACK_BUFFER_BINDING,
    GL_UNIFORM_BUFFER_BINDING,
    GL_SHADER_STORAGE_BUFFER_BINDING,
    GL_TRANSFORM_FEEDBACK_BINDING,
    GL_VERTEX_ARRAY_BINDING,
    GL_READ_FRAMEBUFFER_BINDING,
    GL_DRAW_FRAMEBUFFER_BINDING,
    GL_READ_BUFFER,
    GL_RENDERBUFFER_BINDING,
    GL_CURRENT_PROGRAM,
    GL_PROGRAM_PIPELINE_BINDING,
    GL_PACK_ALIGNMENT,
    GL_PACK_ROW_LENGTH,
    GL_UNPACK_SKIP_ROWS,
    GL_VIEWPORT,
    GL_SCISSOR_BOX,
    GL_SCISSOR_TEST,
    GL_BLEND,
    GL_DEPTH_TEST,
    GL_STENCIL_TEST,
    GL_CULL_FACE,
    GL_RASTERIZER_DISCARD,
    GL_COLOR_WRITEMASK,
    GL_DEBUG_GROUP_STACK_DEPTH,
};
static GLint before_swap[COUNT(watched)][4];
static GLuint framebuffer;

static void GL_APIENTRY gen_programs(GLsizei count, GLuint *names)
{
    for (int i = 0; i < count; i++)
        names[i] = glCreateProgram();
}

static GLboolean GL_APIENTRY is_program_or_shader(GLuint name)
{
    return glIsProgram(name) || glIsShader(name);
}

/* Takes a name of each type, and never frees it. No name that was skipped, or that lies just ahead, is an object. */
static void take_names(void)
{
    static const struct {
        void(GL_APIENTRY *generate)(GLsizei, GLuint *);
        GLboolean(GL_APIENTRY *exists)(GLuint);
    } types[] = {
        {glGenTextures, glIsTexture},
        {glGenBuffers, glIsBuffer},
        {glGenFramebuffers, glIsFramebuffer},
        {glGenRenderbuffers, glIsRenderbuffer},
        {glGenSamplers, glIsSampler},
        {glGenVertexArrays, glIsVertexArray},
        {glGenQueries, glIsQuery},
        {glGenTransformFeedbacks, glIsTransformFeedback},
        {glGenProgramPipelines, glIsProgramPipeline},
        {gen_programs, is_program_or_shader},
    };
    static GLuint last[COUNT(types)];
    for (int i = 0; i < COUNT(types); i++) {
        GLuint name = 0;
        types[i].generate(1, &name);
        for (GLuint other = (last[i] ? last[i] : name) + 1; other < name + 16; other++)
            CHECK(other == name || !types[i].exists(other), "name %u of object type %d is not the program's", other, i);
        last[i] = name;
    }
}

static void setup(void)
{
    GLuint sampler, program = new_program(QUAD_VS100, TEXTURE_FS100);
    glUniform1i(uniform(program, "tex"), 3);
    new_vertex_array();
    new_quad();
    glActiveTexture(GL_TEXTURE3);
    new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, 8, 8, 0, GL_LUMINANCE, GL_UNSIGNED_BYTE, exact_noise(64, 1));
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glBindSampler(3, sampler);
    framebuffer = new_framebuffer();
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4);
    attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 4);
    clear_all();
    new_buffer(GL_COPY_READ_BUFFER, 16, exact_noise(16, 2));
    new_buffer(GL_PIXEL_PACK_BUFFER, 16, exact_noise(16, 3));
    new_buffer(GL_PIXEL_UNPACK_BUFFER, 16, exact_noise(16, 4));
    glPixelStorei(GL_PACK_ROW_LENGTH, 3);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 2);
    take_names();

    /* Drivers add notes on performance and shaders as they please. */
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
    glDebugMessageControl(GL_DONT_CARE, GL_DEBUG_TYPE_PERFORMANCE, GL_DONT_CARE, 0, NULL, GL_FALSE);
    glDebugMessageControl(GL_DONT_CARE, GL_DEBUG_TYPE_OTHER, GL_DONT_CARE, 0, NULL, GL_FALSE);
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
}

static void check_undisturbed(int n)
{
    for (int i = 0; i < COUNT(watched); i++) {
        GLint now[4] = {0};
        glGetIntegerv(watched[i], now);
        CHECK(memcmp(now, before_swap[i], sizeof now) == 0, "frame %d: state 0x%x changed", n, watched[i]);
    }
    GLenum types[4];
    GLuint logged = glGetDebugMessageLog(4, 0, NULL, types, NULL, NULL, NULL, NULL);
    CHECK(logged == 2 && types[0] == GL_DEBUG_TYPE_MARKER && types[1] == GL_DEBUG_TYPE_ERROR,
          "frame %d: %u messages in the log", n, logged);
    EXPECT(glGetError() == GL_INVALID_VALUE);
}

static void frame(int n)
{
    /* The first GL call of a frame is where a capture starts, and the others first touch objects. */
    EXPECT(eglGetError() == EGL_SUCCESS && !eglSwapInterval(EGL_NO_DISPLAY, 1));
    errno = EDOM;
    EXPECT(glIsEnabled(GL_DEBUG_OUTPUT) && errno == EDOM);
    if (n > 0)
        check_undisturbed(n);
    glDisable(GL_RASTERIZER_DISCARD);
    draw_tile(0, 1);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    clear();
    draw_rect(4 * n, 8, 40, 40);
    EXPECT(eglGetError() == EGL_BAD_DISPLAY);

    /* A later call that succeeds clears an error that was never read, even a call that the shim does not hook. */
    EXPECT(!eglSwapInterval(EGL_NO_DISPLAY, 1));
    glFlush();
    EXPECT(eglQueryString(eglGetCurrentDisplay(), EGL_VENDOR) && eglGetError() == EGL_SUCCESS);
    take_names();

    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glEnable(GL_RASTERIZER_DISCARD);
    for (int i = 0; i < COUNT(watched); i++)
        glGetIntegerv(watched[i], before_swap[i]);
    glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_MARKER, 1, GL_DEBUG_SEVERITY_HIGH, -1, "frame end");
    no_error("before the deliberate one");
    glLineWidth(-1.0f);
}
