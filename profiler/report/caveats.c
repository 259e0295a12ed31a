#include "profiler/report/caveats.h"

#include <inttypes.h>

#include "common/base/clock.h"

/* A smaller share of the samples is not worth a warning. */
#define LEAST_SHARE 0.005

static void warn_of_stacks(const struct profile *profile, cJSON *answer)
{
    bool *is_cut = NEW_ARRAY(bool, profile->nodes.count);
    double all = 0, cut = 0, guessed = (double)profile->run.guessed_samples;
    for (size_t i = 1; i < profile->nodes.count; i++)
        is_cut[i] = is_cut[profile->nodes.items[i].parent] || profile->nodes.items[i].location == LOCATION_CUT;
    array_for_each(sample, &profile->samples) {
        all += sample->weight;
        cut += is_cut[sample->node] ? sample->weight : 0;
    }
    free(is_cut);
    json_add_share(answer, "cut_stacks_pct", cut, all);
    if (cut > LEAST_SHARE * all)
        json_add_line(answer, "warnings",
                      "%.1f%% of the stacks could not be followed to their start, so their outer "
                      "callers' totals are too low",
                      100 * cut / all);
    if (guessed > LEAST_SHARE * all && all > 0)
        json_add_line(answer, "warnings",
                      "%.1f%% of the stacks pass through JIT code or are very deep; their callers "
                      "are approximate",
                      100 * guessed / all);
}

static void warn_of_losses(const struct run *run, cJSON *answer)
{
    json_add_count(answer, "lost_samples", run->lost_samples);
    json_add_count(answer, "dropped_events", run->dropped_events);
    if (run->lost_samples)
        json_add_line(answer, "warnings",
                      "%" PRIu64 " samples%s were lost, since glspy fell behind; a lower --rate helps",
                      run->lost_samples, run->has_switches ? " or context switches" : "");
    if (run->dropped_events)
        json_add_line(answer, "warnings",
                      "%" PRIu64 " events were dropped, since glspy fell behind or there were too "
                      "many threads; frames and waits are approximate",
                      run->dropped_events);
    if (run->uncounted_calls)
        json_add_line(answer, "warnings", "%" PRIu64 " calls could not be counted, so the counts are too low",
                      run->uncounted_calls);
}

cJSON *profile_answer(const struct profile *profile)
{
    static const char *const methods[METHOD_COUNT] = {"perf", "timer", "gmon"};
    const struct run *run = &profile->run;
    cJSON *answer = cJSON_CreateObject();
    json_add_text(answer, "command", text_of(profile, run->command));
    json_add_text(answer, "method", methods[run->method]);
    cJSON_AddNumberToObject(answer, "seconds", (double)run->length_ns / NS_PER_SECOND);
    json_add_time(answer, "period_ms", run->period_ns);
    json_add_count(answer, "cores", run->cores);
    json_add_count(answer, "frame_count", profile->frames.count);
    cJSON_AddBoolToObject(answer, "has_counts", run->has_counts);
    cJSON_AddBoolToObject(answer, "has_waits", run->has_waits);
    cJSON_AddBoolToObject(answer, "cut_off", run->was_cut_off);
    cJSON_AddArrayToObject(answer, "warnings");
    array_for_each(note, &profile->notes)
        json_add_line(answer, "warnings", "%s", text_of(profile, note->text));
    if (run->method == METHOD_GMON)
        json_add_line(answer, "warnings",
                      "a gmon.out has no stacks and no time in shared libraries; totals are "
                      "approximate, taking all calls of a function to cost the same");
    warn_of_losses(run, answer);
    warn_of_stacks(profile, answer);
    return answer;
}

void profile_describe_contents(const struct profile *profile, cJSON *answer)
{
    cJSON *sizes = cJSON_AddObjectToObject(answer, "profile");
    uint64_t samples = 0;
    array_for_each(sample, &profile->samples)
        samples += sample->weight;
    json_add_text(answer, "written_by", text_of(profile, profile->run.written_by));
    json_add_count(sizes, "samples", samples);
    json_add_count(sizes, "threads", profile->threads.count);
    json_add_count(sizes, "events", profile->events.count);
}

void describe_module(const struct profile *profile, uint32_t row, cJSON *item)
{
    static const char *const levels[SYMBOLS_COUNT] = {"no-file", "other-build", "exports", "names", "lines"};
    const struct module *module = &profile->modules.items[row];
    json_add_text(item, "module", module_name(profile, row));
    json_add_text(item, "path", text_of(profile, module->path));
    json_add_text(item, "build_id", text_of(profile, module->build_id));
    json_add_text(item, "kind", code_kind_names[module->kind]);
    json_add_text(item, "symbols", levels[module->level]);
}

static const char *advice_for(const struct module *module)
{
    if (module->jit_pid)
        return "have its compiler write /tmp/perf-PID.map, as node --perf-basic-prof does, and profile again";
    if (module->level <= SYMBOLS_OTHER_BUILD)
        return "its file was gone or rebuilt; give that build to `glspy symbolicate FILE --symbols PATH`";
    if (module->kind == CODE_USER)
        return "give its unstripped build or debug file to `glspy symbolicate FILE --symbols PATH`";
    return "install its debug package (Debian's find-dbgsym-packages names it), then run `glspy symbolicate FILE`";
}

void add_missing_symbols(const struct profile *profile, cJSON *answer)
{
    double *unnamed = NEW_ARRAY(double, profile->modules.count), all = 0;
    bool *has_unnamed = NEW_ARRAY(bool, profile->modules.count);
    for (uint32_t i = 0; i < profile->locations.count; i++)
        has_unnamed[profile->locations.items[i].module] |=
            profile->functions.items[outermost_site(profile, i)->function].is_unnamed;
    array_for_each(sample, &profile->samples) {
        uint32_t location = profile->nodes.items[sample->node].location;
        all += sample->weight;
        if (profile->functions.items[outermost_site(profile, location)->function].is_unnamed)
            unnamed[profile->locations.items[location].module] += sample->weight;
    }
    cJSON *list = cJSON_AddArrayToObject(answer, "missing_symbols");
    for (uint32_t i = MODULE_KERNEL + 1; i < profile->modules.count; i++) {
        const struct module *module = &profile->modules.items[i];
        bool can_have_more = module->jit_pid
                                 ? module->kind == CODE_USER
                                 : module->level < SYMBOLS_NAMES && strcmp(module_name(profile, i), VDSO_PATH) != 0;
        if (!has_unnamed[i] || !can_have_more || (module->kind != CODE_USER && unnamed[i] <= LEAST_SHARE * all))
            continue;
        cJSON *item = cJSON_CreateObject();
        describe_module(profile, i, item);
        json_add_share(item, "pct", unnamed[i], all);
        json_add_text(item, "advice", advice_for(module));
        json_add_sorted(list, item, "pct");
    }
    free(unnamed);
    free(has_unnamed);
}
