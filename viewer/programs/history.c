#include "viewer/programs/history.h"

#include <stdio.h>

#include "analysis/control.h"
#include "common/json/json.h"
#include "common/stats/samples.h"

/* The first frames after a change are slow, as when shaders are compiled for it, so they are left out. */
enum { BINS = 40, MARK_SPAN = 60, MARK_WARM_UP = 3, MARK_LEAST = 5 };

static uint64_t oldest(uint64_t count, uint64_t room)
{
    return count > room ? count - room : 0;
}

/* Copies the times, in nanoseconds, of the frames from `first` up to but without `end`. Returns how many there are. */
static size_t copy_times(const struct history *history, enum measure measure, uint64_t first, uint64_t end,
                         double times[HISTORY_FRAMES])
{
    size_t count = 0;
    for (uint64_t i = oldest(history->sample_count, HISTORY_FRAMES); i < history->sample_count; i++) {
        const struct reply *sample = &history->samples[i % HISTORY_FRAMES];
        if (sample->frame >= first && sample->frame < end && !sample->slowed && sample->ns[measure] >= 0)
            times[count++] = (double)sample->ns[measure];
    }
    return count;
}

static int64_t median_between(const struct history *history, uint64_t first, uint64_t end)
{
    double times[HISTORY_FRAMES];
    size_t count = copy_times(history, MEASURE_FRAME, first, end, times);
    return count >= MARK_LEAST ? (int64_t)median_of(times, count) : -1;
}

/* Times arrive late, so the marks around a frame are worked out again as it comes in. */
static void update_marks(struct history *history, uint64_t frame)
{
    uint64_t settled = 0;
    for (uint64_t i = oldest(history->mark_count, HISTORY_MARKS); i < history->mark_count; i++) {
        struct mark *mark = &history->marks[i % HISTORY_MARKS];
        uint64_t first = oldest(mark->frame, MARK_SPAN), end = mark->frame + MARK_WARM_UP + MARK_SPAN;
        uint64_t next = i + 1 < history->mark_count ? history->marks[(i + 1) % HISTORY_MARKS].frame : end;
        if (frame < end) {
            mark->before_ns = median_between(history, MAX(first, settled), mark->frame);
            mark->after_ns = median_between(history, mark->frame + MARK_WARM_UP, MIN(next, end));
        }
        settled = mark->frame + MARK_WARM_UP;
    }
}

void history_add_frame(struct history *history, const struct reply *reply)
{
    history->samples[history->sample_count++ % HISTORY_FRAMES] = *reply;
    update_marks(history, reply->frame);
}

void history_add_mark(struct history *history, uint64_t frame, const char *text)
{
    struct mark *mark = &history->marks[history->mark_count++ % HISTORY_MARKS];
    *mark = (struct mark){.frame = frame, .before_ns = -1, .after_ns = -1};
    snprintf(mark->text, sizeof mark->text, "%s", text);
}

static void add_sample(cJSON *frames, const struct reply *sample)
{
    cJSON *item = control_describe_frame(sample);
    cJSON_AddBoolToObject(item, "slowed", sample->slowed != 0);
    cJSON_AddItemToArray(frames, item);
}

/* The last bin also takes all that is slower, so that one hitch does not squeeze the rest into the first. */
static void add_histogram(cJSON *item, double *times, size_t count)
{
    int counts[BINS] = {0};
    int64_t width = (int64_t)percentile_of(times, count, 99) * 5 / 4 / BINS + 1;
    for (size_t i = 0; i < count; i++)
        counts[MIN((int64_t)times[i] / width, BINS - 1)]++;
    json_add_time(item, "bin_ms", width);
    cJSON_AddItemToObject(item, "counts", cJSON_CreateIntArray(counts, BINS));
}

static uint64_t count_upper_bounds(const struct history *history, uint64_t first)
{
    uint64_t count = 0;
    for (uint64_t i = oldest(history->sample_count, HISTORY_FRAMES); i < history->sample_count; i++) {
        const struct reply *sample = &history->samples[i % HISTORY_FRAMES];
        count += sample->frame >= first && !sample->slowed && sample->gpu_note == GPU_NOTE_UPPER_BOUND;
    }
    return count;
}

static void add_figures(const struct history *history, cJSON *answer)
{
    static const char *const keys[] = {"median", "p95", "p99", "worst"};
    static const double percents[LENGTH(keys)] = {50, 95, 99, 100};
    uint64_t first =
        history->mark_count ? history->marks[(history->mark_count - 1) % HISTORY_MARKS].frame + MARK_WARM_UP : 0;
    json_add_count(answer, "gpu_upper_bounds", count_upper_bounds(history, first));
    cJSON *all = cJSON_AddObjectToObject(answer, "times");
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        double times[HISTORY_FRAMES];
        size_t count = copy_times(history, measure, first, UINT64_MAX, times);
        if (count == 0)
            continue;
        cJSON *item = cJSON_AddObjectToObject(all, measure_keys[measure]);
        json_add_count(item, "frames", count);
        for (size_t i = 0; i < LENGTH(keys); i++)
            json_add_time(item, keys[i], (int64_t)percentile_of(times, count, percents[i]));
        if (measure == MEASURE_FRAME)
            add_histogram(cJSON_AddObjectToObject(answer, "histogram"), times, count);
    }
}

void history_describe(const struct history *history, uint64_t since, cJSON *answer)
{
    cJSON *frames = cJSON_AddArrayToObject(answer, "frames"), *marks = cJSON_AddArrayToObject(answer, "marks");
    for (uint64_t i = oldest(history->sample_count, HISTORY_FRAMES); i < history->sample_count; i++)
        if (history->samples[i % HISTORY_FRAMES].frame >= since)
            add_sample(frames, &history->samples[i % HISTORY_FRAMES]);
    for (uint64_t i = oldest(history->mark_count, HISTORY_MARKS); i < history->mark_count; i++) {
        const struct mark *mark = &history->marks[i % HISTORY_MARKS];
        cJSON *item = json_add_item(marks);
        json_add_count(item, "frame", mark->frame);
        json_add_text(item, "text", mark->text);
        json_add_time(item, "before_ms", mark->before_ns);
        json_add_time(item, "after_ms", mark->after_ns);
    }
    add_figures(history, answer);
}
