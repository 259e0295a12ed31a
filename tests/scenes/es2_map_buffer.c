/* Write-only OES_mapbuffer maps, one of them open across each swap, and a range mapped and flushed through
 * EXT_map_buffer_range. */
#define SCENE_ES 20
#include "scene.h"

static GLuint held, brief, ranged;
static Cell *open_map;

static Cell *map_whole(GLuint buffer)
{
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    Cell *cells = EXT(glMapBufferOES)(GL_ARRAY_BUFFER, GL_WRITE_ONLY_OES);
    CHECK(cells, "glMapBufferOES failed");
    return cells;
}

static void unmap_and_draw(int first_cell, int cells)
{
    EXPECT(EXT(glUnmapBufferOES)(GL_ARRAY_BUFFER));
    vertex_pointers(NULL);
    glDrawArrays(GL_TRIANGLES, 6 * first_cell, 6 * cells);
}

static void setup(void)
{
    need_extension("GL_OES_mapbuffer");
    need_extension("GL_EXT_map_buffer_range");
    new_program(TINT_VS100, TINT_FS100);
    held = new_cells(1);
    brief = new_cells(2);
    ranged = new_cells(3);
    open_map = map_whole(held);
}

static void frame(int n)
{
    void *pointer = NULL;
    clear();
    glBindBuffer(GL_ARRAY_BUFFER, held);
    EXT(glGetBufferPointervOES)(GL_ARRAY_BUFFER, GL_BUFFER_MAP_POINTER_OES, &pointer);
    EXPECT(pointer == open_map);
    open_map[0] = cell(0, 10 + n);
    unmap_and_draw(0, 8);

    map_whole(brief)[8 + n % 4] = cell(8 + n % 4, 20 + n);
    unmap_and_draw(8, 4);

    glBindBuffer(GL_ARRAY_BUFFER, ranged);
    Cell *range = EXT(glMapBufferRangeEXT)(GL_ARRAY_BUFFER, 12 * sizeof(Cell), 4 * sizeof(Cell),
                                           GL_MAP_WRITE_BIT_EXT | GL_MAP_FLUSH_EXPLICIT_BIT_EXT);
    CHECK(range, "glMapBufferRangeEXT failed");
    range[n % 4] = cell(12 + n % 4, 30 + n);
    EXT(glFlushMappedBufferRangeEXT)(GL_ARRAY_BUFFER, n % 4 * sizeof(Cell), sizeof(Cell));
    unmap_and_draw(12, 4);

    open_map = map_whole(held);
    open_map[1 + n] = cell(1 + n, 40 + n);
}
