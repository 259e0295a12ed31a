/* Finds the functions that take more time in the slowest frames than in typical ones. */
#include "profiler/report/parts.h"

#include <math.h>

#include "common/base/clock.h"
#include "common/stats/samples.h"

enum { LEAST_FRAMES = 10, SLOW_ONE_IN = 20, NUMBERS_SHOWN = 20 };
#define CLEARLY_SLOW 1.5 /* times the median */
#define DEVIATIONS 3.0

enum group { GROUP_SLOW, GROUP_USUAL, GROUP_NEITHER };

struct ranked_frame {
    int64_t end_ns, length_ns;
    const struct frame *frame;
    enum group group;
};

typedef ARRAY(struct ranked_frame) frame_list;

struct side {
    double frames, ns, drawing_samples;
    struct weights weights;
    struct cost *costs;
};

DEFINE_ORDER_BY(by_time, struct ranked_frame, end_ns)

static int slowest_first(const void *a, const void *b)
{
    return ORDER(((const struct ranked_frame *)b)->length_ns, ((const struct ranked_frame *)a)->length_ns);
}

/* "Slow" is the slowest 5% of frames, or just the clearly slow among them if any are. "Usual" is the middle half. */
static void group_frames(frame_list *frames, struct side sides[2], cJSON *numbers)
{
    array_sort(frames, slowest_first);
    int64_t median_ns = frames->items[frames->count - 1 - percentile_index(frames->count, 50)].length_ns;
    double clearly = CLEARLY_SLOW * (double)median_ns;
    double least = (double)frames->items[0].length_ns >= clearly ? clearly : 0;
    for (size_t i = 0; i < frames->count; i++) {
        struct ranked_frame *frame = &frames->items[i];
        bool is_slow = i < MAX(1, frames->count / SLOW_ONE_IN) && (double)frame->length_ns >= least;
        frame->group = is_slow                                               ? GROUP_SLOW
                       : i >= frames->count / 4 && i < frames->count * 3 / 4 ? GROUP_USUAL
                                                                             : GROUP_NEITHER;
        if (frame->group != GROUP_NEITHER) {
            sides[frame->group].frames++;
            sides[frame->group].ns += (double)frame->length_ns;
        }
        if (is_slow && i < NUMBERS_SHOWN)
            cJSON_AddItemToArray(numbers, cJSON_CreateNumber((double)frame->frame->number));
    }
    array_sort(frames, by_time);
}

static void weigh_sides(const struct selection *selection, const frame_list *frames, struct side sides[2])
{
    const struct profile *profile = selection->profile;
    weights_init(&sides[GROUP_SLOW].weights, profile);
    weights_init(&sides[GROUP_USUAL].weights, profile);
    array_for_each(sample, &profile->samples) {
        size_t index = array_count_up_to(frames, end_ns, sample->time_ns);
        const struct ranked_frame *frame = &frames->items[index];
        if (index == frames->count || frame->group == GROUP_NEITHER || sample->time_ns < frame_start_ns(frame->frame))
            continue;
        sides[frame->group].drawing_samples += sample->thread == frame->frame->thread ? sample->weight : 0;
        if (selection_has(selection, sample))
            weights_add(&sides[frame->group].weights, selection, sample);
    }
    for (struct side *side = sides; side < sides + 2; side++) {
        side->costs = function_costs(selection, &side->weights);
        weights_finish(&side->weights);
    }
}

static double per_frame_ms(const struct profile *profile, const struct side *side, double samples)
{
    return samples / side->frames * ns_to_ms(profile->run.period_ns);
}

/* Models samples as a Poisson process. Timer samples come in groups, whose mean size is `group_size`. */
static bool is_beyond_chance(const struct side sides[2], double slow, double usual, double group_size)
{
    double share = sides[GROUP_SLOW].frames / (sides[GROUP_SLOW].frames + sides[GROUP_USUAL].frames);
    double all = (slow + usual) / group_size;
    return slow / group_size >= DEVIATIONS &&
           slow / group_size - all * share > DEVIATIONS * sqrt(all * share * (1 - share));
}

static void add_functions(const struct profile *profile, const struct side sides[2], size_t most, cJSON *list)
{
    const struct side *slow = &sides[GROUP_SLOW], *usual = &sides[GROUP_USUAL];
    double *extra = NEW_ARRAY(double, profile->functions.count), weight = 0;
    array_for_each(sample, &profile->samples)
        weight += sample->weight;
    for (size_t i = 0; i < profile->functions.count; i++) {
        double in_slow = (double)slow->costs[i].self, in_usual = (double)usual->costs[i].self;
        if (in_slow > 0 && is_beyond_chance(sides, in_slow, in_usual, weight / (double)profile->samples.count))
            extra[i] = per_frame_ms(profile, slow, in_slow) - per_frame_ms(profile, usual, in_usual);
    }
    ranking rows = rank_rows(extra, profile->functions.count);
    for (size_t i = 0; i < rows.count && i < most; i++) {
        uint32_t row = rows.items[i];
        cJSON *item = json_add_item(list);
        describe_function(profile, row, item);
        cJSON_AddNumberToObject(item, "extra_ms", extra[row]);
        cJSON_AddNumberToObject(item, "slow_ms", per_frame_ms(profile, slow, (double)slow->costs[row].self));
        cJSON_AddNumberToObject(item, "usual_ms", per_frame_ms(profile, usual, (double)usual->costs[row].self));
    }
    array_finish(&rows);
    free(extra);
}

static void explain(const struct profile *profile, const struct side sides[2], cJSON *result)
{
    const struct side *slow = &sides[GROUP_SLOW], *usual = &sides[GROUP_USUAL];
    double slow_ms = slow->ns / slow->frames / NS_PER_MS, usual_ms = usual->ns / usual->frames / NS_PER_MS;
    double running_ms =
        per_frame_ms(profile, slow, slow->drawing_samples) - per_frame_ms(profile, usual, usual->drawing_samples);
    running_ms = fmax(0, fmin(running_ms, slow_ms - usual_ms));
    json_add_count(result, "slow_frames", (uint64_t)slow->frames);
    cJSON_AddNumberToObject(result, "slow_ms", slow_ms);
    cJSON_AddNumberToObject(result, "usual_ms", usual_ms);
    cJSON_AddNumberToObject(result, "extra_running_ms", running_ms);
    char *text = text_format(
        "%.0f slow frame%s %.2f ms, against the usual %.2f. The drawing thread runs for about %.2f ms of the "
        "difference%s.%s",
        slow->frames, slow->frames == 1 ? " takes" : "s take", slow_ms, usual_ms, running_ms,
        running_ms < (slow_ms - usual_ms) / 2 ? ", and otherwise waits; `glspy profile --threads` shows for what" : "",
        json_at(result, "functions")->child ? ""
                                            : " No function differs by more than chance, so this is inconclusive.");
    json_add_text(result, "explanation", text);
    free(text);
}

bool add_slowest_frames(const struct selection *selection, size_t most, cJSON *answer, struct error *error)
{
    frame_list frames = {0};
    array_for_each(frame, &selection->frames)
        if ((*frame)->number > 0) /* frame 0 includes the program's start-up */
            *array_add(&frames) = (struct ranked_frame){(*frame)->end_ns, (*frame)->length_ns, *frame, GROUP_NEITHER};
    bool has_enough = frames.count >= LEAST_FRAMES ||
                      fail(error,
                           "--slowest needs %d frames after the first, and has %zu; frames come from OpenGL ES "
                           "programs that run under glspy",
                           LEAST_FRAMES, frames.count);
    if (has_enough) {
        struct side sides[2] = {0};
        cJSON *result = cJSON_AddObjectToObject(answer, "slowest");
        group_frames(&frames, sides, cJSON_AddArrayToObject(result, "frames"));
        weigh_sides(selection, &frames, sides);
        add_functions(selection->profile, sides, most, cJSON_AddArrayToObject(result, "functions"));
        explain(selection->profile, sides, result);
        free(sides[GROUP_SLOW].costs);
        free(sides[GROUP_USUAL].costs);
    }
    array_finish(&frames);
    return has_enough;
}
