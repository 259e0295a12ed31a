/* What a draw's vertex stage, or its last stage before the rasteriser, puts out. */
#pragma once

#include "replay/engine/elements.h"
#include "replay/questions/mesh/recorder.h"

/* Vertices with consecutive numbers, run for some instances. Each instance's lie together, from `slot` on. */
struct vertex_run {
    size_t part;
    int64_t first;
    uint64_t count, instances, slot;
};

struct stage_outputs {
    struct output_layout layout;
    uint32_t *words;
    uint64_t slots;
    bool cut_short; /* there was too much to keep */

    /* Of the vertex stage. */
    ARRAY(struct vertex_run) runs;

    /* Of a later stage, whose slots are the corners of its primitives, in order. Otherwise 0. */
    int corners;
};

/* The replay stands just before the draw, and stays there; but it is invalidated if the draw is conditional or counted,
 * records feedback, or has shaders that may write to memory. On failure `error` has the bare reason.
 * Finish the outputs either way. */
bool outputs_record(struct replay *replay, const struct record *draw, const struct draw_elements *elements,
                    struct recorder_request request, struct stage_outputs *outputs, struct error *error);
void outputs_finish(struct stage_outputs *outputs);

/* Chooses the runs that cover the elements, within `most_slots`. */
void runs_plan(struct stage_outputs *outputs, const struct draw_elements *elements, uint64_t most_slots);

/* The words of a vertex that the vertex stage put out, or NULL. */
const uint32_t *outputs_find(const struct stage_outputs *outputs, struct row_place place);

/* Decodes one output of a vertex into `values`, and returns that. */
const double *output_values(const uint32_t *words, const struct output_column *column, double *values);
