#include "analysis/diagnose/measuring/top_functions.h"

#include <poll.h>

#include "analysis/profiling.h"
#include "common/base/clock.h"
#include "profiler/report/functions.h"

#define LONGEST_NS NS_PER_SECOND
#define SHORTEST_NS (NS_PER_SECOND / 4)
enum { SHOWN = 5 };

struct recorder *top_functions_prepare(const struct diagnosis_request *request, struct error *error)
{
    struct recorder_options options = {.command = "", .rate = DEFAULT_SAMPLE_RATE, .starts_paused = true};
    struct recorder *recorder = recorder_create(&options, error);
    if (!request->launch || request->is_replay || profiling_prepare(recorder, request->launch, error))
        return recorder;
    recorder_destroy(recorder);
    return NULL;
}

static void describe(const struct profile *profile, uint32_t drawing_tid, cJSON *list)
{
    struct selection selection;
    struct weights weights;
    selection_init(&selection, profile, NULL, &(struct error){0});
    for (size_t i = 0; i < profile->threads.count; i++)
        selection.threads[i] = profile->threads.items[i].tid == drawing_tid;
    selection_weigh(&selection, &weights);
    add_heaviest(&selection, &weights, SHOWN, list);
    weights_finish(&weights);
    selection_finish(&selection);
}

void add_top_functions(struct recorder *recorder, struct subject *subject, uint32_t tid, cJSON *answer)
{
    struct error error;
    if (!(subject->request->launch ? recorder_resume : recorder_attach)(recorder, subject->control.pid, &error)) {
        json_add_line(answer, "warnings", "the costliest functions cannot be listed: %s", error.text);
        recorder_destroy(recorder);
        return;
    }
    int64_t end_ns = clock_now_ns() + MIN(LONGEST_NS, MAX(SHORTEST_NS, subject->deadline_ns - clock_now_ns()));
    while (clock_now_ns() < end_ns) {
        poll(NULL, 0, recorder_interval_ms(recorder));
        recorder_drain(recorder);
    }
    struct profile *profile = recorder_finish(recorder, true, &error);
    describe(profile, tid, json_at(answer, "top_functions"));
    profile_destroy(profile);
}
