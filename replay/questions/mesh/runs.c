/* Where each vertex lies among those that the vertex stage was run for. */
#include "replay/questions/mesh/outputs.h"

/* Unused vertices between two in use are run too, up to this many: it is cheaper than another draw. */
enum { SMALL_GAP = 64 };

static void add_run(struct stage_outputs *outputs, struct vertex_run run, int64_t last, uint64_t most_slots)
{
    /* GL leaves a vertex undefined whose number does not fit. */
    run.first = MAX(run.first, 0);
    last = last < INT32_MAX ? last : INT32_MAX - 1;
    if (last < run.first)
        return;
    run.count = last - run.first + 1;
    run.slot = outputs->slots;
    uint64_t room = (most_slots - outputs->slots) / run.count;
    outputs->cut_short |= run.instances > room;
    run.instances = MIN(run.instances, room);
    outputs->slots += run.count * run.instances;
    if (run.instances)
        *array_add(&outputs->runs) = run;
}

static int compare_vertices(const void *one, const void *other)
{
    return ORDER(*(const int64_t *)one, *(const int64_t *)other);
}

static void add_sparse_runs(struct stage_outputs *outputs, const struct draw_elements *elements, struct vertex_run run,
                            uint64_t most_slots)
{
    const struct draw_part *part = &elements->parts.items[run.part];
    int64_t *vertices = memory_resize(NULL, part->count * sizeof *vertices), last = run.first;
    for (uint64_t i = 0; i < part->count; i++)
        vertices[i] = element_vertex(elements, part, i);
    qsort(vertices, part->count, sizeof *vertices, compare_vertices);
    for (uint64_t i = 0; i < part->count; i++) {
        if (vertices[i] > last + SMALL_GAP) {
            add_run(outputs, run, last, most_slots);
            run.first = vertices[i];
        }
        last = MAX(vertices[i], last);
    }
    add_run(outputs, run, last, most_slots);
    free(vertices);
}

void runs_plan(struct stage_outputs *outputs, const struct draw_elements *elements, uint64_t most_slots)
{
    array_for_each(part, &elements->parts) {
        struct vertex_run run = {
            .part = part - elements->parts.items, .first = part->lowest, .instances = part->instances};
        if (part->highest < part->lowest)
            continue;
        if ((uint64_t)(part->highest - part->lowest) < 2 * part->count)
            add_run(outputs, run, part->highest, most_slots);
        else
            add_sparse_runs(outputs, elements, run, most_slots);
    }
}

const uint32_t *outputs_find(const struct stage_outputs *outputs, struct row_place place)
{
    size_t count = array_count_while(&outputs->runs, each,
                                     each->part != place.part ? each->part < place.part : each->first <= place.vertex);
    const struct vertex_run *run = count && outputs->words ? &outputs->runs.items[count - 1] : NULL;
    if (!run || run->part != place.part || place.vertex >= run->first + (int64_t)run->count ||
        place.instance >= run->instances)
        return NULL;
    return outputs->words +
           (run->slot + place.instance * run->count + (place.vertex - run->first)) * outputs->layout.words;
}
