/* Reports how busy each thread and the whole machine were. */
#include "profiler/report/parts.h"

#define SATURATED 0.85 /* of a core */
#define LEAST_IDLE 0.5 /* cores */
#define KERNEL_SHARE 0.05

void describe_thread(const struct profile *profile, uint32_t thread, cJSON *item)
{
    json_add_text(item, "thread", thread_name(profile, thread));
    json_add_count(item, "tid", profile->threads.items[thread].tid);
    json_add_count(item, "pid", thread_pid(profile, thread));
    json_add_text(item, "process",
                  text_of(profile, profile->processes.items[profile->threads.items[thread].process].name));
}

/* Returns the busy share of the machine's CPU time, or a negative number if it is unknown. */
static double machine_load(const struct selection *selection)
{
    double busy = 0, all = 0;
    int64_t start_ns = 0;
    array_for_each(load, &selection->profile->loads) {
        if (load->time_ns > selection->from_ns && start_ns < selection->to_ns) {
            busy += load->busy_ticks;
            all += load->all_ticks;
        }
        start_ns = load->time_ns;
    }
    return all > 0 ? MIN(1, busy / all) : -1;
}

/* Returns how long the thread existed within the selected time range. */
static double life_ns(const struct selection *selection, const struct thread *thread)
{
    int64_t end_ns = thread->end_ns ? MIN(thread->end_ns, selection->to_ns) : selection->to_ns;
    return (double)MAX(0, end_ns - MAX(thread->start_ns, selection->from_ns));
}

/* Time in the kernel that was not sampled is taken to be spread evenly over a thread's life. */
static double *thread_times(const struct selection *selection, cJSON *answer)
{
    const struct profile *profile = selection->profile;
    const struct selection whole = {.to_ns = profile->run.length_ns};
    double *ns = NEW_ARRAY(double, profile->threads.count), sampled = 0, unsampled = 0;
    array_for_each(sample, &profile->samples)
        if (selection_has(selection, sample))
            ns[sample->thread] += (double)samples_ns(profile, sample->weight);
    for (size_t i = 0; i < profile->threads.count; i++) {
        const struct thread *thread = &profile->threads.items[i];
        double life = selection->threads[i] ? life_ns(selection, thread) : 0;
        double in_kernel = life > 0 ? (double)thread->kernel_ns * life / life_ns(&whole, thread) : 0;
        sampled += ns[i];
        unsampled += in_kernel;
        ns[i] += in_kernel;
    }
    if (unsampled > KERNEL_SHARE * (sampled + unsampled))
        json_add_line(answer, "warnings",
                      "about %.0f%% of the CPU time was in the kernel, which was not sampled; "
                      "to sample it, set kernel.perf_event_paranoid=1 or use --timer",
                      100 * unsampled / (sampled + unsampled));
    return ns;
}

static void note_saturation(const struct selection *selection, uint32_t thread, double ns, double idle_cores,
                            cJSON *answer)
{
    double life = life_ns(selection, &selection->profile->threads.items[thread]);
    if (selection->profile->run.cores < 2 || idle_cores < LEAST_IDLE || ns < SATURATED * life ||
        life < (double)(selection->to_ns - selection->from_ns) / 2)
        return;
    char *text = text_format(
        "thread %s is saturated, at %.0f%% of a core, while %.1f of %u cores stand idle; more threads, "
        "or less work on this one, would make the program faster",
        thread_name(selection->profile, thread), MIN(100, 100 * ns / life), idle_cores, selection->profile->run.cores);
    json_add_text(answer, "saturated", text);
    free(text);
}

void add_usage(const struct selection *selection, cJSON *answer)
{
    const struct profile *profile = selection->profile;
    double *ns = thread_times(selection, answer), span = (double)(selection->to_ns - selection->from_ns), sum = 0;
    double load = machine_load(selection), idle_cores = load < 0 ? 0 : (1 - load) * profile->run.cores;
    ranking rows = rank_rows(ns, profile->threads.count);
    cJSON *threads = cJSON_AddArrayToObject(answer, "threads");
    array_for_each(row, &rows) {
        cJSON *item = json_add_item(threads);
        describe_thread(profile, *row, item);
        json_add_time(item, "cpu_ms", (int64_t)ns[*row]);
        json_add_share(item, "cpu_pct", ns[*row], span);
        sum += ns[*row];
    }
    if (load >= 0) {
        cJSON *machine = cJSON_AddObjectToObject(answer, "machine");
        json_add_share(machine, "busy_pct", load, 1);
        json_add_share(machine, "profiled_pct", sum, span * profile->run.cores);
    }
    if (rows.count)
        note_saturation(selection, rows.items[0], ns[rows.items[0]], idle_cores, answer);
    array_finish(&rows);
    free(ns);
}
