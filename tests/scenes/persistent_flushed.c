/* Immutable buffers: a persistent map published by flushes, a coherent one that holds uniforms, and storage that cannot
 * be mapped or changed. */
#define SCENE_ES 31
#include "scene.h"

static Cell *cells;
static GLfloat *gain;
static GLuint flushed, sealed;

static GLuint new_storage(GLenum target, size_t size, const void *data, GLbitfield flags)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    EXT(glBufferStorageEXT)(target, (GLsizeiptr)size, data, flags);
    return buffer;
}

static void draw_from(GLuint buffer, int first, int count)
{
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    vertex_pointers(NULL);
    glDrawArrays(GL_TRIANGLES, 6 * first, 6 * count);
}

static void setup(void)
{
    const GLbitfield persistent = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT_EXT,
                     coherent = persistent | GL_MAP_COHERENT_BIT_EXT;
    Cell initial[16];
    need_extension("GL_EXT_buffer_storage");
    new_program(
        ESSL310
        "in vec2 pos; in vec4 tint; out vec2 uv; void main() { uv = tint.rg; gl_Position = vec4(pos, 0.0, 1.0); }",
        FS310 "layout(std140, binding = 1) uniform Gain { vec4 gain; }; out vec4 colour;\n"
              "void main() { colour = vec4(uv, 1.0, 1.0) * gain; }");
    glBindBufferBase(GL_UNIFORM_BUFFER, 1, new_storage(GL_UNIFORM_BUFFER, 16, NULL, coherent));
    gain = map_range(GL_UNIFORM_BUFFER, 0, 16, coherent);
    noise_floats(gain, 4, 9);
    fill_cells(initial, 0, 16, 1);
    sealed = new_storage(GL_ARRAY_BUFFER, sizeof initial, initial, 0);
    flushed = new_storage(GL_ARRAY_BUFFER, sizeof initial, initial, persistent);
    cells = map_range(GL_ARRAY_BUFFER, 2 * sizeof(Cell), FRAMES * sizeof(Cell), persistent | GL_MAP_FLUSH_EXPLICIT_BIT);
}

static void frame(int n)
{
    clear();
    cells[n] = cell(2 + n, 10 + n);
    glBindBuffer(GL_ARRAY_BUFFER, flushed);
    glFlushMappedBufferRange(GL_ARRAY_BUFFER, n * sizeof(Cell), sizeof(Cell));
    glMemoryBarrier(GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT_EXT);
    draw_from(flushed, 0, 8);
    wait_for_gpu();
    noise_floats(gain, 3, n);
    draw_from(sealed, 8, 4);

    /* A coherent map whose whole life lies within the frame. */
    const GLbitfield coherent = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT_EXT | GL_MAP_COHERENT_BIT_EXT;
    GLuint brief = new_storage(GL_ARRAY_BUFFER, 4 * sizeof(Cell), NULL, coherent);
    fill_cells(map_range(GL_ARRAY_BUFFER, 0, 4 * sizeof(Cell), coherent), 12, 4, n);
    draw_from(brief, 0, 4);
    wait_for_gpu();
    glDeleteBuffers(1, &brief);
}
