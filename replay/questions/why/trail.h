/* Follows a draw's effect by experiment: the capture is replayed as it is and with the draw altered, and the two are
 * compared wherever the graph says that the effect may have got to. */
#pragma once

#include "replay/questions/pixel/values.h"
#include "replay/questions/trial/trial.h"

/* How the draw is run. All zero runs it unchanged. */
struct alteration {
    bool leaves_out;
    enum paint paint;
    bool nudges_depth;    /* toward passing, so that only a later draw of the same depth is affected */
    bool inverts_stencil; /* wherever it writes any */
    bool writes_depth;
};

/* A read-back of one image, just after an event. */
struct probe {
    const struct use *use;
    const struct usage_event *event;
    bool is_picture; /* it is presented, so its alpha does not count */
    bool is_read;
    uint64_t hash;
    struct pixels pixels; /* from the unaltered run; no data if memory was short */

    /* In the last altered run. `count` is 0 without the pixels, and `rgb` leaves out changes of alpha alone. */
    bool differs;
    uint64_t count, rgb;
    struct position position;
};

struct trail {
    struct trial_set *trials;
    const struct usage_event *draw;
    ARRAY(struct probe) probes; /* in the order of their events */
    bool is_cut;                /* the effect may last beyond the frames that are followed */
};

/* Chooses the probes, and reads them in the capture as it is. Finish the trail even if this fails. */
bool trail_begin(struct trail *trail, struct trial_set *trials, const struct usage_event *draw, struct error *error);
void trail_finish(struct trail *trail);

/* plan.c: the first of those two steps. */
void trail_plan(struct trail *trail);

/* Compares an altered run, up to the first picture that differs; `*shown` is that probe, or NULL. */
bool trail_compare(struct trail *trail, struct alteration alteration, const struct probe **shown, struct error *error);

/* Given two probes of one image, of which only the first differs, finds the write that covers the difference: after
 * it, the pixel at `from->position` is the same in both runs. */
bool trail_find_cover(struct trail *trail, struct alteration alteration, const struct probe *from,
                      const struct probe *to, const struct use **cover, struct error *error);
