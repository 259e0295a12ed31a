/* Persistent coherent maps (EXT_buffer_storage) written between draws with no GL call, and read after the GPU writes
 * them. */
#define SCENE_ES 30
#include "scene.h"

static Cell *cells;
static const Cell *readback;

static void *map_for_good(GLenum target, size_t size, GLbitfield access)
{
    GLbitfield flags = access | GL_MAP_PERSISTENT_BIT_EXT | GL_MAP_COHERENT_BIT_EXT;
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    EXT(glBufferStorageEXT)(target, (GLsizeiptr)size, NULL, flags);
    void *memory = glMapBufferRange(target, 0, (GLsizeiptr)size, flags);
    CHECK(memory, "persistent map failed");
    return memory;
}

static void setup(void)
{
    need_extension("GL_EXT_buffer_storage");
    new_program(TINT_VS100, TINT_FS100);
    readback = map_for_good(GL_COPY_WRITE_BUFFER, sizeof(Cell), GL_MAP_READ_BIT);
    cells = map_for_good(GL_ARRAY_BUFFER, 13 * sizeof(Cell), GL_MAP_WRITE_BIT);
    for (int i = 0; i < 12; i++)
        cells[i] = cell(i, 2);
    vertex_pointers(NULL);
}

static void frame(int n)
{
    clear();
    cells[2 * n] = cell(2 * n, 10 + n);
    glDrawArrays(GL_TRIANGLES, 0, 12 * 6);

    /* The last slot is reused for each cell of the top row. */
    Cell last;
    for (int i = 12; i < 16; i++) {
        cells[12] = last = cell(i, 16 * n + i);
        glDrawArrays(GL_TRIANGLES, 12 * 6, 6);
        wait_for_gpu();
    }
    glCopyBufferSubData(GL_ARRAY_BUFFER, GL_COPY_WRITE_BUFFER, 12 * sizeof(Cell), 0, sizeof(Cell));
    wait_for_gpu();
    CHECK(memcmp((const GLubyte *)readback, (const GLubyte *)&last, sizeof last) == 0,
          "frame %d: stale data in the read map", n);
}
