/* The processes and threads being recorded. */
#include "profiler/record/parts.h"

#include <stdio.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/files.h"

static struct space *add_space(struct recorder *recorder, pid_t pid)
{
    struct space *space = *array_add(&recorder->all_spaces) = NEW(struct space);
    *space = (struct space){.pid = pid, .process = (uint32_t)recorder->profile->processes.count};
    *array_add(&recorder->profile->processes) = (struct process){.pid = pid};
    map_put(&recorder->spaces, pid, space);
    return space;
}

struct space *space_of(struct recorder *recorder, pid_t pid)
{
    return map_get(&recorder->spaces, pid) ?: add_space(recorder, pid);
}

static struct thread *thread_of(const struct recorder *recorder, const struct task *task)
{
    return &recorder->profile->threads.items[task->thread];
}

static struct task *add_task(struct recorder *recorder, struct space *space, pid_t tid, int64_t time_ns)
{
    struct task *task = NEW(struct task);
    *task = (struct task){.tid = tid, .thread = (uint32_t)recorder->profile->threads.count, .space = space};
    *array_add(&recorder->profile->threads) =
        (struct thread){.process = space->process, .tid = tid, .start_ns = MAX(0, time_ns - recorder->start_ns)};
    free(map_put(&recorder->tasks, tid, task));
    return task;
}

void task_rename(struct recorder *recorder, struct task *task, const char *name, size_t size)
{
    char text[TRACE_NAME_SIZE + 1];
    snprintf(text, sizeof text, "%.*s", (int)size, name);
    struct process *process = &recorder->profile->processes.items[task->space->process];
    thread_of(recorder, task)->name = profile_string(recorder->profile, text);
    if (task->tid == task->space->pid || !process->name)
        process->name = thread_of(recorder, task)->name;
}

struct task *task_of(struct recorder *recorder, pid_t pid, pid_t tid, int64_t time_ns)
{
    struct task *task = map_get(&recorder->tasks, tid);
    struct process_status status;
    if (!task || task->space->pid != pid) {
        task = add_task(recorder, space_of(recorder, pid), tid, time_ns);
        if (thread_status_read(pid, tid, &status))
            task_rename(recorder, task, status.name, sizeof status.name);
    }
    task->is_active = true;
    return task;
}

void task_fork(struct recorder *recorder, struct task *parent, pid_t pid, pid_t tid, int64_t time_ns)
{
    struct space *space = parent->space;
    uint32_t creator = parent->thread, name = thread_of(recorder, parent)->name;
    if (pid != space->pid) {
        space = add_space(recorder, pid);
        array_for_each(mapping, &parent->space->mappings)
            *array_add(&space->mappings) = *mapping;
        recorder->profile->processes.items[space->process].name = name;
    }
    struct thread *thread = thread_of(recorder, add_task(recorder, space, tid, time_ns));
    thread->name = name;
    thread->creator = creator + 1;
}

void tasks_adopt(struct recorder *recorder, pid_t pid, const id_list *threads)
{
    struct process_status status;
    space_read_maps(recorder, space_of(recorder, pid));
    array_for_each(tid, threads) {
        struct task *task = task_of(recorder, pid, *tid, recorder->start_ns);
        if (thread_status_read(pid, *tid, &status))
            task->kernel_ticks = status.kernel_ticks;
    }
}

/* Reads the machine's CPU load from the first line of /proc/stat; see proc(5). */
static void poll_load(struct recorder *recorder)
{
    enum { IDLE = 3, IO_WAIT, FIELDS = 8 };
    struct bytes text = {0};
    uint64_t busy = 0, all = 0;
    char *at = file_read("/proc/stat", &text) ? strchr(bytes_text(&text), ' ') : NULL;
    for (int field = 0; at && field < FIELDS; field++) {
        uint64_t ticks = strtoull(at, &at, 10);
        all += ticks;
        busy += field == IDLE || field == IO_WAIT ? 0 : ticks;
    }
    bytes_finish(&text);
    if (recorder->all_ticks && all > recorder->all_ticks && busy >= recorder->busy_ticks)
        *array_add(&recorder->profile->loads) =
            (struct load){clock_now_ns() - recorder->start_ns, busy - recorder->busy_ticks, all - recorder->all_ticks};
    recorder->busy_ticks = busy;
    recorder->all_ticks = all;
}

void tasks_poll(struct recorder *recorder, bool all)
{
    const struct run *run = &recorder->profile->run;
    poll_load(recorder);
    if (run->method == METHOD_PERF && run->sees_kernel)
        return;
    map_for_each(entry, &recorder->tasks) {
        struct task *task = entry->value;
        struct process_status status;
        if ((all || task->is_active) && !thread_of(recorder, task)->end_ns &&
            thread_status_read(task->space->pid, task->tid, &status)) {
            task_rename(recorder, task, status.name, sizeof status.name);
            if (!run->sees_kernel && !recorder->pace.uses_timer)
                thread_of(recorder, task)->kernel_ns +=
                    (int64_t)(status.kernel_ticks - task->kernel_ticks) * (NS_PER_SECOND / sysconf(_SC_CLK_TCK));
            task->kernel_ticks = status.kernel_ticks;
        }
        task->is_active = false;
    }
}

void tasks_finish(struct recorder *recorder)
{
    array_for_each(space, &recorder->all_spaces) {
        array_finish(&(*space)->mappings);
        map_finish(&(*space)->variables, NULL);
        free(*space);
    }
    array_finish(&recorder->all_spaces);
    map_finish(&recorder->spaces, NULL);
    map_finish(&recorder->tasks, free);
}
