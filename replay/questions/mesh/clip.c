#include "replay/questions/mesh/clip.h"

#include "replay/questions/mesh/outputs.h"

enum { MOST_CORNERS = 1 << 24 };

static void add_instance(struct bytes *positions, const struct draw_elements *elements,
                         const struct stage_outputs *outputs, const element_list *corners, struct row_place place,
                         struct clip_mesh *mesh)
{
    for (size_t first = 0; first < corners->count; first += mesh->corners) {
        size_t start = positions->size;
        bool is_whole = true;
        for (int i = 0; i < mesh->corners && is_whole; i++) {
            place.vertex = element_vertex(elements, &elements->parts.items[place.part], corners->items[first + i]);
            const uint32_t *words = outputs_find(outputs, place);
            if ((is_whole = words))
                bytes_append(positions, words, sizeof *mesh->positions);
        }
        positions->size = is_whole ? positions->size : start;
        mesh->primitives += is_whole;
        mesh->cut_short |= !is_whole;
    }
}

static void assemble(const struct draw_elements *elements, const struct stage_outputs *outputs, struct clip_mesh *mesh)
{
    struct bytes positions = {0};
    AUTO_FREE element_list corners = {0};
    uint64_t done = 0;
    array_for_each(part, &elements->parts) {
        struct row_place place = {.part = part - elements->parts.items};
        if (part->count <= MOST_CORNERS)
            elements_assemble(elements, part, &corners);
        for (; place.instance < part->instances && part->count && (done += part->count) <= MOST_CORNERS;
             place.instance++)
            add_instance(&positions, elements, outputs, &corners, place, mesh);
    }
    mesh->cut_short |= done > MOST_CORNERS;
    mesh->positions = (float(*)[4])positions.data;
}

bool clip_mesh_get(struct replay *replay, const struct record *draw, struct clip_mesh *mesh, struct error *error)
{
    AUTO(elements_finish) struct draw_elements elements = {0};
    AUTO(outputs_finish) struct stage_outputs outputs = {0};
    struct error cause;
    bool done = elements_read(replay, draw, &elements, error) &&
                (outputs_record(replay, draw, &elements, (struct recorder_request){true, true}, &outputs, &cause) ||
                 fail(error, "the vertices' positions are not known: %s", cause.text));
    *mesh = (struct clip_mesh){.corners = outputs.corners ?: mode_corners(elements.mode),
                               .cut_short = outputs.cut_short || elements.lacks_indices};
    if (done && outputs.corners) {
        mesh->primitives = outputs.slots / outputs.corners;
        mesh->positions = (float(*)[4])outputs.words;
        outputs.words = NULL;
    } else if (done) {
        assemble(&elements, &outputs, mesh);
    }
    return done;
}

void clip_mesh_finish(struct clip_mesh *mesh)
{
    free(mesh->positions);
    *mesh = (struct clip_mesh){0};
}
