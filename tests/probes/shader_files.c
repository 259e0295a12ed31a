/* Draws tile N of 4x4 with the shaders N.vert, N.geom (if there is one) and N.frag of the current folder. A uniform
 * `scale` is 0.5 in the vertex shader, 0.75 in the geometry shader and 0.25 in the fragment shader.
 *
 * PIPELINES  each shader is a program of its own, which is deleted while its pipeline holds it
 * INTEGERS   the outputs `a` and `b` go to two RGBA8UI images; each frame prints the first pixel of both
 * STEERED    it draws a frame for each line of input, as steered.c does */
#define SCENE_ES 20
#include "../scenes/scene.h"

enum { MOST_TILES = 16, STAGES = 3 };

static GLuint programs[MOST_TILES], pipelines[MOST_TILES], last_program, storage;
static int tiles;

static const char *read_shader(int tile, const char *ending)
{
    static char text[1 << 14];
    snprintf(text, sizeof text, "%d.%s", tile, ending);
    FILE *file = fopen(text, "rb");
    if (!file)
        return NULL;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

static void build(int tile)
{
    static const char *const endings[STAGES] = {"vert", "geom", "frag"};
    static const GLenum types[STAGES] = {GL_VERTEX_SHADER, GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER};
    static const GLbitfield bits[STAGES] = {GL_VERTEX_SHADER_BIT, GL_GEOMETRY_SHADER_BIT, GL_FRAGMENT_SHADER_BIT};
    static const GLfloat scales[STAGES] = {0.5f, 0.75f, 0.25f};
    if (getenv("PIPELINES"))
        glGenProgramPipelines(1, &pipelines[tile]);
    else
        programs[tile] = glCreateProgram();
    for (int stage = 0; stage < STAGES; stage++) {
        const char *source = read_shader(tile, endings[stage]);
        if (source && programs[tile]) {
            glAttachShader(programs[tile], compile(glCreateShader(types[stage]), source));
        } else if (source) {
            last_program = linked(glCreateShaderProgramv(types[stage], 1, &source));
            glProgramUniform1f(last_program, glGetUniformLocation(last_program, "scale"), scales[stage]);
            glUseProgramStages(pipelines[tile], bits[stage], last_program);
            glDeleteProgram(last_program);
        }
    }
    if (!programs[tile])
        return;
    for (int i = 0; i < 2 && getenv("INTEGERS"); i++)
        ((PFNGLBINDFRAGDATALOCATIONEXTPROC)eglGetProcAddress("glBindFragDataLocationEXT"))(programs[tile], i,
                                                                                           i ? "b" : "a");
    glBindAttribLocation(programs[tile], 0, "pos");
    glLinkProgram(programs[tile]);
    last_program = linked(programs[tile]);
}

static void setup(void)
{
    for (; tiles < MOST_TILES && read_shader(tiles, "frag"); tiles++)
        build(tiles);
    new_quad();
    if (strcmp((const char *)glGetString(GL_VERSION), "OpenGL ES 3.1") > 0)
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, storage = new_buffer(GL_SHADER_STORAGE_BUFFER, 16, NULL));
    if (!getenv("INTEGERS"))
        return;
    new_framebuffer();
    for (int i = 0; i < 2; i++) {
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + i, GL_TEXTURE_2D, new_texture(GL_TEXTURE_2D), 0);
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8UI, SIZE, SIZE);
    }
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
}

static void draw(void)
{
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    if (storage)
        glBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, 16, (GLfloat[4]){0});
    for (int tile = 0; tile < tiles; tile++) {
        (programs[tile] ? glUseProgram : glBindProgramPipeline)(programs[tile] ?: pipelines[tile]);
        draw_tile(tile, 4);
        if (storage)
            glMemoryBarrier(GL_ALL_BARRIER_BITS);
    }
    for (int i = 0; i < 2 && getenv("INTEGERS"); i++) {
        GLuint pixel[4];
        glReadBuffer(GL_COLOR_ATTACHMENT0 + i);
        glReadPixels(0, 0, 1, 1, GL_RGBA_INTEGER, GL_UNSIGNED_INT, pixel);
        printf("%u,%u,%u,%u\n", pixel[0], pixel[1], pixel[2], pixel[3]);
    }
    no_error("in a frame");
}

static void frame(int unused)
{
    char line[16];
    (void)unused;
    if (!getenv("STEERED")) {
        draw();
        return;
    }
    printf("%u\n", last_program);
    for (int n = 0; fflush(stdout) == 0 && fgets(line, sizeof line, stdin); n++) {
        draw();
        dump("steered.rgba");
        eglSwapBuffers(display, surface);
        printf("%d\n", n);
    }
    exit(0);
}
