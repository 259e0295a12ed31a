/* Range maps for reading and writing, invalidating, unsynchronized and explicitly flushed, and two that stay open
 * across each swap. */
#define SCENE_ES 30
#include "scene.h"

static GLuint direct, held, flushed;
static Cell *held_map, *flushed_map;

static Cell *map_cells(GLuint buffer, int first, int count, GLbitfield access)
{
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    return map_range(GL_ARRAY_BUFFER, first * sizeof(Cell), count * sizeof(Cell), access);
}

static void unmap_and_draw(int first, int count)
{
    EXPECT(glUnmapBuffer(GL_ARRAY_BUFFER));
    vertex_pointers(NULL);
    glDrawArrays(GL_TRIANGLES, 6 * first, 6 * count);
}

/* Each map has one cell written before the swap; the flushed one has it flushed too. */
static void open_maps(int n)
{
    held_map = map_cells(held, 9, 3, GL_MAP_READ_BIT | GL_MAP_WRITE_BIT);
    held_map[0] = cell(9, 50 + n);
    flushed_map = map_cells(flushed, 13, 3, GL_MAP_WRITE_BIT | GL_MAP_FLUSH_EXPLICIT_BIT);
    flushed_map[0] = cell(13, 60 + n);
    glFlushMappedBufferRange(GL_ARRAY_BUFFER, 0, sizeof(Cell));
    flushed_map[1] = cell(14, 70 + n);
}

static void close_maps(int n)
{
    void *pointer = NULL;
    GLint64 offset = 0;
    glFlushMappedBufferRange(GL_ARRAY_BUFFER, sizeof(Cell), sizeof(Cell));
    unmap_and_draw(12, 4);

    glBindBuffer(GL_ARRAY_BUFFER, held);
    glGetBufferPointerv(GL_ARRAY_BUFFER, GL_BUFFER_MAP_POINTER, &pointer);
    glGetBufferParameteri64v(GL_ARRAY_BUFFER, GL_BUFFER_MAP_OFFSET, &offset);
    EXPECT(pointer == held_map && offset == 9 * sizeof(Cell));
    held_map[1] = cell(10, held_map[0].v[0].tint[0] + n);
    unmap_and_draw(8, 4);
}

static void setup(void)
{
    new_program(TINT_VS100, TINT_FS100);
    direct = new_cells(1);
    held = new_cells(2);
    flushed = new_cells(3);
    open_maps(9);
}

static void frame(int n)
{
    clear();
    close_maps(n);

    /* What a write-only map leaves unwritten keeps its contents. */
    map_cells(direct, 0, 4, GL_MAP_WRITE_BIT)[n % 4] = cell(n % 4, 10 + n);
    unmap_and_draw(0, 4);
    *map_cells(direct, 4, 1, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT) = cell(4, 20 + n);
    unmap_and_draw(4, 1);
    glFinish();
    *map_cells(direct, 5, 1, GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT) = cell(5, 30 + n);
    unmap_and_draw(5, 1);
    Cell expected = cell(4, 20 + n);
    EXPECT(memcmp(map_cells(direct, 4, 1, GL_MAP_READ_BIT)->v[5].tint, expected.v[5].tint, 4) == 0);
    unmap_and_draw(6, 2);
    open_maps(n);
}
