/* Chooses a trail's probes: after the draw, after the first calls of a pass that read its results, at the end of
 * each such pass, and at each picture. */
#include "replay/questions/why/reach.h"
#include "replay/questions/why/trail.h"

enum { MOST_FRAMES = 8, MOST_IMPORTS_A_PASS = 4 };

/* The writes that may hold some of the draw's effect. */
typedef ARRAY(const struct use *) taint_list;

static bool is_tainted(const taint_list *taints, const struct use *use)
{
    array_for_each(taint, taints)
        if (uses_overlap(*taint, use))
            return true;
    return false;
}

static void taint(taint_list *taints, const struct use *use)
{
    struct use whole = *use;
    whole.access |= USE_REPLACES;
    for (size_t i = taints->count; i-- > 0;)
        if (use_replaces(&whole, taints->items[i]))
            array_remove(taints, &taints->items[i]);
    *array_add(taints) = use;
}

static void untaint(taint_list *taints, const struct use *write)
{
    for (size_t i = taints->count; i-- > 0 && write->role != USE_INVALIDATE;)
        if (use_replaces(write, taints->items[i]))
            array_remove(taints, &taints->items[i]);
}

static void add_probe(struct trail *trail, const struct use *use, bool is_picture)
{
    *array_add(&trail->probes) = (struct probe){.use = use, .event = use->event, .is_picture = is_picture};
}

/* Whether a run of draws and clears to the image ends here. Depth and stencil count only if the draw writes no
 * colour, or if a later call samples or copies them. */
static bool ends_draw_run(const struct trail *trail, const struct use *use)
{
    const struct use *next = usage_next(use, use);
    while (next && next->role == USE_TARGET && !(next->access & USE_WRITES))
        next = usage_next(use, next);
    bool goes_on = next && use_is_rendering(next) && next->event->frame == use->event->frame;
    return (!goes_on || (use->access & USE_REPLACES)) &&
           (use->aspect == GL_COLOR || !event_target(trail->draw, GL_COLOR, USE_WRITES) ||
            (next && !use_is_rendering(next) && (next->access & USE_READS)));
}

static void plan_event(struct trail *trail, const struct usage_event *event, taint_list *taints, int *imports)
{
    bool inherits = event == trail->draw, imports_it = false;
    event_for_each_use(use, event) {
        bool reads = (use->access & USE_READS) && is_tainted(taints, use);
        inherits |= reads;
        imports_it |= reads && use->role != USE_TARGET;
    }
    bool is_probed = event == trail->draw || (imports_it && (*imports)++ < MOST_IMPORTS_A_PASS);
    event_for_each_use(use, event) {
        if (!(use->access & USE_WRITES) || !(inherits || is_tainted(taints, use)))
            continue;
        bool is_last = use_is_rendering(use) && ends_draw_run(trail, use);
        if (is_last || (use_is_rendering(use) && is_probed && (use->aspect == GL_COLOR || event == trail->draw)))
            add_probe(trail, use, false);
        *imports = is_last ? 0 : *imports;
        (inherits ? taint : untaint)(taints, use);
    }
    const struct use *picture = event_picture(replay_capture(trail->trials->replay), event);
    const struct probe *last = trail->probes.count ? &trail->probes.items[trail->probes.count - 1] : NULL;
    bool is_repeat =
        last && picture && last->is_picture && last->event == event - 1 && uses_overlap(last->use, picture);
    if (picture && !is_repeat && is_tainted(taints, picture))
        add_probe(trail, picture, true);
}

void trail_plan(struct trail *trail)
{
    const struct usage *usage = trail->trials->usage;
    AUTO_FREE taint_list taints = {0};
    int imports = 0;
    for (const struct usage_event *event = trail->draw; event < usage->events.items + usage->events.count; event++) {
        if ((trail->is_cut = event->frame >= trail->draw->frame + MOST_FRAMES))
            break;
        plan_event(trail, event, &taints, &imports);
        if (!taints.count)
            break;
    }
}
