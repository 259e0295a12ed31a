/* other_apis egl|glx compatibility|core|es1 FRAMES [binding-list|offscreen]
 *
 * Draws four quads over a blue picture, each in another of the API's ways, and blends them. The left two have a grey
 * ramp as their texture, and the right two are green. It fails if it meets an error or state that it did not make.
 * The last picture goes to picture.rgba. With 0 frames it runs for ever, and fails if its picture ever changes.
 *
 * `binding-list` makes the compatibility profile's display list bind the texture. `offscreen` makes the core profile
 * draw to a framebuffer that it handles by direct state access, and lets its picture change. */
#include "other_apis.h"

enum { SIDE = 64 };

static const GLfloat corners[] = {0, 0, 1, 0, 0, 1, 1, 1};
static const GLubyte ramp[] = {64, 64, 64, 255, 192, 192, 192, 255};
static GLuint texture, programs[2], lists, framebuffer;
static bool list_binds, is_offscreen;

static GLuint link_program(const char *vertex, const char *fragment, const char *more_fragment)
{
    GLuint program = CALL(glCreateProgram)();
    const char *sources[] = {vertex, more_fragment, fragment};
    for (int i = 0; i < 3; i++) {
        if (!sources[i])
            continue;
        GLuint shader = CALL(glCreateShader)(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        CALL(glShaderSource)(shader, 1, &sources[i], NULL);
        CALL(glCompileShader)(shader);
        CALL(glAttachShader)(program, shader);
    }
    CALL(glLinkProgram)(program);
    return program;
}

static void draw_block(void)
{
    CALL(glBegin)(GL_TRIANGLE_STRIP);
    for (int i = 0; i < 4; i++) {
        CALL(glTexCoord2fv)(corners + 2 * i);
        if (i == 3)
            CALL(glVertexAttrib2f)(0, 1, 1); /* attribute 0 makes a vertex too */
        else
            CALL(glVertex2fv)(corners + 2 * i);
    }
    CALL(glColor3ub)(0, 255, 0); /* for later draws alone, which a repeat of this one must not change */
    CALL(glEnd)();
}

static void prepare_compatibility(void)
{
    programs[0] = link_program(NULL, "vec4 fetch(); void main() { gl_FragColor = fetch(); }",
                               "uniform sampler2D image; vec4 fetch() { return texture2D(image, gl_TexCoord[0].xy); }");
    lists = CALL(glGenLists)(3);
    CALL(glNewList)(lists, GL_COMPILE);
    CALL(glColor3f)(0, 1, 0);
    if (list_binds)
        CALL(glBindTexture)(GL_TEXTURE_2D, texture);
    draw_block();
    swap(); /* nothing that a tool does at a swap may get into the list */
    CALL(glEndList)();
    CALL(glNewList)(lists + 1, GL_COMPILE);
    CALL(glCallList)(lists);
    CALL(glTranslatef)(0, 1, 0);
    CALL(glEndList)();
    CALL(glNewList)(lists + 2, GL_COMPILE); /* it holds no draw */
    CALL(glLoadIdentity)();
    CALL(glEndList)();
}

/* 4 draws of 2, 2, 2 and 1 primitives. */
static void draw_compatibility(void)
{
    CALL(glColor3f)(1, 1, 1);
    CALL(glEnable)(GL_TEXTURE_2D);
    CALL(glTranslatef)(-1, -1, 0);
    draw_block();
    CALL(glDisable)(GL_TEXTURE_2D);
    CALL(glTranslatef)(1, 0, 0);
    CALL(glCallLists)(1, GL_UNSIGNED_INT, &(GLuint){lists + 1});
    static GLuint query; /* this profile lets it choose the names */
    GLuint samples = 0;
    query = query % 8 + 1;
    CALL(glBeginQuery)(GL_SAMPLES_PASSED, query);
    CALL(glRectf)(0, 0, 1, 1);
    CALL(glEndQuery)(GL_SAMPLES_PASSED);
    CALL(glGetQueryObjectuiv)(query, GL_QUERY_RESULT, &samples);
    CHECK(samples <= SIDE * SIDE / 4, "the query counted %u samples", samples);
    CALL(glTranslatef)(-1, 0, 0);
    GLfloat matrix[16];
    CALL(glGetFloatv)(GL_MODELVIEW_MATRIX, matrix);
    CHECK(matrix[12] == -1 && matrix[13] == 0, "the list did not move the matrix once");
    CALL(glUseProgram)(programs[0]);
    CALL(glDrawArrays)(GL_TRIANGLE_STRIP, 0, 4);
    CALL(glUseProgram)(0);
    CALL(glCallList)(lists + 2);
}

static void prepare_core(void)
{
    static const char vertex[] = "#version 150\nuniform vec2 place; out vec2 at;\n"
                                 "void main() { at = vec2(gl_VertexID % 2, gl_VertexID / 2);"
                                 " gl_Position = vec4(at + place, 0, 1); }";
    programs[0] = link_program(vertex,
                               "#version 150\nuniform sampler2D image; in vec2 at; out vec4 color;\n"
                               "void main() { color = texture(image, at); }",
                               NULL);
    programs[1] =
        link_program(vertex, "#version 330 core\nout vec4 color; void main() { color = vec4(0, 1, 0, 1); }", NULL);
    GLuint array;
    CALL(glGenVertexArrays)(1, &array);
    CALL(glBindVertexArray)(array);
    GLuint buffer; /* the results of all queries go here from now on */
    CALL(glCreateBuffers)(1, &buffer);
    CALL(glBindBuffer)(GL_QUERY_BUFFER, buffer);
    if (!is_offscreen)
        return;
    GLuint color;
    CALL(glCreateTextures)(GL_TEXTURE_2D, 1, &color);
    CALL(glTextureStorage2D)(color, 1, GL_RGBA8, SIDE, SIDE);
    CALL(glCreateFramebuffers)(1, &framebuffer);
    CALL(glNamedFramebufferTexture)(framebuffer, GL_COLOR_ATTACHMENT0, color, 0);
    CALL(glBindFramebuffer)(GL_DRAW_FRAMEBUFFER, framebuffer);
}

static void draw_core(void)
{
    if (is_offscreen)
        CALL(glClearNamedFramebufferfv)(framebuffer, GL_COLOR, 0, (const GLfloat[4]){0});
    for (int i = 0; i < 4; i++) {
        CALL(glUseProgram)(programs[i % 2]);
        CALL(glUniform2f)(CALL(glGetUniformLocation)(programs[i % 2], "place"), i % 2 - 1, i < 2 ? -1 : 0);
        if (i < 2)
            CALL(glDrawArrays)(GL_TRIANGLE_STRIP, 0, 4);
        else
            CALL(glMultiDrawArrays)(GL_TRIANGLE_STRIP, &(GLint){0}, &(GLsizei){4}, 1);
    }
    if (is_offscreen)
        CALL(glBlitNamedFramebuffer)
    (framebuffer, 0, 0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

static void draw_es1(void)
{
    for (int i = 0; i < 4; i++) {
        (i % 2 ? CALL(glDisable) : CALL(glEnable))(GL_TEXTURE_2D);
        CALL(glColor4f)(!(i % 2), 1, !(i % 2), 1);
        CALL(glLoadIdentity)();
        CALL(glTranslatef)(i % 2 - 1, i < 2 ? -1 : 0, 0);
        CALL(glDrawArrays)(GL_TRIANGLE_STRIP, 0, 4);
    }
}

struct state {
    GLint values[20][4];
};

static struct state read_state(enum api api)
{
    static const GLenum names[] = {GL_TEXTURE_BINDING_2D, GL_ACTIVE_TEXTURE, GL_VIEWPORT, GL_BLEND, GL_DEPTH_WRITEMASK,
                                   GL_STENCIL_WRITEMASK, GL_COLOR_WRITEMASK, GL_SCISSOR_TEST, GL_PACK_ALIGNMENT,
                                   /* The rest belong to the fixed functions. */
                                   GL_ALPHA_TEST, GL_ALPHA_TEST_FUNC, GL_TEXTURE_2D};
    struct state state = {0};
    size_t count = sizeof names / sizeof *names;
    for (size_t i = 0; i < count && (api != CORE || names[i] != GL_ALPHA_TEST); i++)
        CALL(glGetIntegerv)(names[i], state.values[i]);
    CALL(glGetTexParameteriv)(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, state.values[count]);
    if (api != CORE)
        CALL(glGetTexEnviv)(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, state.values[count + 1]);
    if (api == COMPATIBILITY)
        CALL(glGetIntegerv)(GL_ATTRIB_STACK_DEPTH, state.values[count + 2]);
    return state;
}

static void prepare(enum api api)
{
    CALL(glGenTextures)(1, &texture);
    CALL(glBindTexture)(GL_TEXTURE_2D, texture);
    CALL(glTexImage2D)(GL_TEXTURE_2D, 0, GL_RGBA, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, ramp);
    CALL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    CALL(glEnable)(GL_STENCIL_TEST);
    CALL(glStencilMask)(0xf0);
    CALL(glEnable)(GL_BLEND);
    CALL(glBlendFunc)(GL_ONE, GL_ONE);
    if (api == CORE) {
        prepare_core();
        return;
    }
    CALL(glVertexPointer)(2, GL_FLOAT, 0, corners);
    CALL(glTexCoordPointer)(2, GL_FLOAT, 0, corners);
    CALL(glEnableClientState)(GL_VERTEX_ARRAY);
    CALL(glEnableClientState)(GL_TEXTURE_COORD_ARRAY);
    if (api == COMPATIBILITY)
        prepare_compatibility();
}

int main(int argc, char **argv)
{
    CHECK(argc >= 4, "usage: other_apis egl|glx compatibility|core|es1 FRAMES [binding-list|offscreen]");
    enum api api = strcmp(argv[2], "core") == 0 ? CORE : strcmp(argv[2], "es1") == 0 ? ES1 : COMPATIBILITY;
    long frames = strtol(argv[3], NULL, 10);
    list_binds = argc > 4 && strcmp(argv[4], "binding-list") == 0;
    is_offscreen = argc > 4 && strcmp(argv[4], "offscreen") == 0;
    (strcmp(argv[1], "glx") == 0 ? open_glx : open_egl)(api, SIDE);
    prepare(api);
    struct state before = read_state(api);
    static GLubyte picture[SIDE * SIDE * 4], first[sizeof picture];
    for (long frame = 0; frame < frames || frames == 0; frame++) {
        CALL(glTexSubImage2D)(GL_TEXTURE_2D, 0, 0, 0, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, ramp);
        CALL(glClearColor)(0, 0, 0.125f, 1);
        if (!is_offscreen)
            CALL(glClear)(GL_COLOR_BUFFER_BIT);
        (api == CORE ? draw_core : api == ES1 ? draw_es1 : draw_compatibility)();
        CALL(glReadPixels)(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, picture);
        if (frame == 0)
            memcpy(first, picture, sizeof first);
        CHECK(frames || is_offscreen || memcmp(first, picture, sizeof first) == 0, "the picture changed in frame %ld",
              frame);
        CALL(glEnable)(0); /* an error of its own, which must outlast the swap */
        swap();
        GLenum own = CALL(glGetError)();
        struct state now = read_state(api);
        GLenum other = CALL(glGetError)();
        CHECK(own == GL_INVALID_ENUM && !other, "errors 0x%x and 0x%x in frame %ld", own, other, frame);
        CHECK(memcmp(&before, &now, sizeof now) == 0, "the state changed in frame %ld", frame);
    }
    CHECK(!target.server || !dlopen("libEGL.so.1", RTLD_LAZY | RTLD_NOLOAD), "libEGL has been loaded");
    FILE *file = fopen("picture.rgba", "wb");
    CHECK(file && fwrite(picture, sizeof picture, 1, file) == 1 && fclose(file) == 0, "cannot write picture.rgba");
    if (target.server) { /* what the window shows, HUD and all */
        XImage *image = XGetImage(target.server, target.window, 0, 0, SIDE, SIDE, AllPlanes, ZPixmap);
        file = fopen("window.bgra", "wb");
        CHECK(image && file && fwrite(image->data, sizeof picture, 1, file) == 1 && fclose(file) == 0,
              "no window.bgra");
    }
    return 0;
}
