/* The whole run at a glance, for choosing a span and threads in the viewer. */
#include "common/base/clock.h"
#include "profiler/question.h"
#include "profiler/report/parts.h"

enum { DEFAULT_COLUMNS = 600, MOST_COLUMNS = 8192 };

static size_t column_at(const struct profile *profile, int64_t time_ns, size_t columns)
{
    double place = (double)time_ns / (double)(profile->run.length_ns + 1) * (double)columns;
    return (size_t)MIN(MAX(place, 0), (double)columns - 1);
}

/* Adds the number of busy cores in each column. */
static void add_load(const struct selection *selection, size_t columns, cJSON *answer)
{
    const struct profile *profile = selection->profile;
    double *cores = NEW_ARRAY(double, columns), width_ns = (double)(profile->run.length_ns + 1) / (double)columns;
    array_for_each(sample, &profile->samples)
        if (selection->threads[sample->thread])
            cores[column_at(profile, sample->time_ns, columns)] +=
                (double)samples_ns(profile, sample->weight) / width_ns;
    cJSON_AddItemToObject(answer, "load", cJSON_CreateDoubleArray(cores, (int)columns));
    free(cores);
}

/* Adds the slowest frame that ends in each column. */
static void add_frames(const struct selection *selection, size_t columns, cJSON *answer)
{
    const struct frame **slowest = NEW_ARRAY(const struct frame *, columns);
    array_for_each(frame, &selection->frames) {
        const struct frame **kept = &slowest[column_at(selection->profile, (*frame)->end_ns, columns)];
        *kept = !*kept || (*frame)->length_ns > (*kept)->length_ns ? *frame : *kept;
    }
    cJSON *list = cJSON_AddArrayToObject(answer, "frames");
    for (size_t i = 0; i < columns; i++) {
        if (!slowest[i])
            continue;
        cJSON *item = json_add_item(list);
        json_add_count(item, "frame", slowest[i]->number);
        cJSON_AddNumberToObject(item, "end_s", (double)slowest[i]->end_ns / NS_PER_SECOND);
        json_add_time(item, "frame_ms", slowest[i]->length_ns);
    }
    free(slowest);
}

static bool ask_overview(struct open_profile *opened, const struct options *options, cJSON *answer, struct error *error)
{
    struct selection chosen = {0}, all = {0};
    uint64_t columns = DEFAULT_COLUMNS;
    bool done = options_count(options, "columns", &columns, error) &&
                selection_init(&chosen, opened->profile, options, error) &&
                selection_init(&all, opened->profile, NULL, error);
    if (done) {
        /* A column must hold a few samples, or it would only show where they happened to fall. */
        int64_t fitting = opened->profile->run.length_ns / opened->profile->run.period_ns / 8;
        columns = MAX(1, MIN(columns, MOST_COLUMNS));
        add_load(&chosen, MAX(1, MIN(columns, (uint64_t)fitting)), answer);
        add_frames(&chosen, columns, answer);
        add_usage(&all, answer);
    }
    selection_finish(&chosen);
    selection_finish(&all);
    return done;
}

const struct question overview_question = {
    .name = "overview",
    .ask_profile = ask_overview,
    .cost = QUESTION_NO_REPLAY,
    .options = {{.name = "columns", .value = "N"}, {.name = "thread", .value = "NAME|TID..."}},
};
