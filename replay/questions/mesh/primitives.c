/* Primitive assembly. */
#include "common/gl/draw.h"
#include "replay/engine/elements.h"

int mode_corners(GLenum mode)
{
    if (mode == GL_POINTS || mode == GL_PATCHES)
        return 1;
    return mode <= GL_LINE_STRIP || mode == GL_LINES_ADJACENCY || mode == GL_LINE_STRIP_ADJACENCY ? 2 : 3;
}

/* Within a run of `count` elements that has no restart. */
static uint32_t corner_element(GLenum mode, uint32_t count, uint32_t primitive, uint32_t corner)
{
    uint32_t wound = primitive % 2 && corner < 2 ? 1 - corner : corner;
    switch (mode) {
    case GL_LINE_STRIP:
    case GL_LINE_LOOP:
        return (primitive + corner) % count;
    case GL_TRIANGLE_STRIP:
        return primitive + wound;
    case GL_TRIANGLE_FAN:
        return corner ? primitive + corner : 0;
    case GL_LINES_ADJACENCY:
        return 4 * primitive + 1 + corner;
    case GL_LINE_STRIP_ADJACENCY:
        return primitive + 1 + corner;
    case GL_TRIANGLES_ADJACENCY:
        return 6 * primitive + 2 * corner;
    case GL_TRIANGLE_STRIP_ADJACENCY:
        return 2 * (primitive + wound);
    default:
        return primitive * mode_corners(mode) + corner;
    }
}

static uint32_t run_length(const struct draw_elements *elements, const struct draw_part *part, uint64_t start)
{
    uint64_t end = elements->restarts ? start : part->count;
    while (end < part->count && element_vertex(elements, part, end) != VERTEX_RESTART)
        end++;
    return end - start;
}

void elements_assemble(const struct draw_elements *elements, const struct draw_part *part, element_list *corners)
{
    GLenum mode = elements->mode;
    corners->count = 0;
    for (uint64_t start = 0, count; start < part->count; start += count + 1) {
        count = run_length(elements, part, start);
        uint32_t primitives =
            primitive_count(mode, (GLsizei)count, elements->patch_vertices) * (elements->patch_vertices ?: 1);
        for (uint32_t i = 0; i < primitives; i++)
            for (int corner = 0; corner < mode_corners(mode); corner++)
                *array_add(corners) = start + corner_element(mode, count, i, corner);
    }
}

uint64_t elements_count_primitives(const struct draw_elements *elements)
{
    uint64_t primitives = 0;
    array_for_each(part, &elements->parts) {
        for (uint64_t start = 0, count; start < part->count; start += count + 1) {
            count = run_length(elements, part, start);
            primitives += primitive_count(elements->mode, (GLsizei)count, elements->patch_vertices) * part->instances;
        }
    }
    return primitives;
}
