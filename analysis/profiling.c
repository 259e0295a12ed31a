#include "analysis/profiling.h"

#include <poll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "analysis/control.h"
#include "analysis/questions.h"
#include "common/base/clock.h"
#include "common/base/process.h"
#include "common/base/thread.h"
#include "profiler/report/caveats.h"
#include "common/base/output/output_file.h"

#define PROGRESS_NS (NS_PER_SECOND / 4)
#define SHUTDOWN_NS (3 * NS_PER_SECOND) /* for a program that has been interrupted to end by itself */

struct profiling {
    const struct profiling_request *request;
    struct recorder *recorder;
    int64_t start_ns, shown_ns;
};

bool profiling_prepare(struct recorder *recorder, struct launch *launch, struct error *error)
{
    struct recorder_needs needs;
    if (!recorder_prepare(recorder, &needs, error))
        return false;
    for (const char *const *library = needs.libraries; *library; library++)
        *array_add(&launch->libraries) = *library;
    launch_set(launch, "TRACE", "%s", needs.trace_path);
    return true;
}

/* Takes the new samples and shows the progress. Returns whether there is time left. */
static bool collect_samples(struct profiling *profiling)
{
    const struct profiling_request *request = profiling->request;
    recorder_drain(profiling->recorder);
    int64_t now = clock_now_ns();
    double spent_s = (double)(now - profiling->start_ns) / NS_PER_SECOND;
    if (request->progress && now - profiling->shown_ns >= PROGRESS_NS) {
        profiling->shown_ns = now;
        request->progress(spent_s, recorder_sample_count(profiling->recorder),
                          recorder_profile(profiling->recorder)->run.lost_samples);
    }
    return request->duration_s == 0 || spent_s < request->duration_s;
}

static struct profile *finish(struct profiling *profiling, bool was_stopped, struct error *error)
{
    struct recorder *recorder = profiling->recorder;
    profiling->recorder = NULL;
    return recorder_finish(recorder, was_stopped, error);
}

static struct profile *follow_program(struct profiling *profiling, struct error *error)
{
    struct launch *launch = profiling->request->launch;
    struct recorder *recorder = profiling->recorder;
    launch->ends_with_program = true;
    if (!profiling_prepare(recorder, launch, error) || !launch_start(launch, error))
        return NULL;
    recorder_note_started(recorder, launch->pid);
    profiling->start_ns = profiling->shown_ns = clock_now_ns();
    bool runs;
    while ((runs = launch_wait(launch, -1, recorder_interval_ms(recorder))) && !launch->interrupted &&
           collect_samples(profiling))
        continue;
    if (launch->signal && !launch->interrupted)
        profile_note(recorder_profile(recorder),
                     "the program was ended by signal %d (%s); the profile covers the time until then", launch->signal,
                     strsignal(launch->signal));
    if (!runs && launch->has_children && !launch->ended_by_us && !launch->interrupted)
        profile_note(recorder_profile(recorder),
                     "the program left processes running, which were profiled only until it ended");
    if (!runs && !launch->interrupted && !launch->ended_by_us) {
        struct run *run = &recorder_profile(recorder)->run;
        run->ended_early = launch->signal || launch_unreached_frames(launch);
        run->exit_status = launch->status;
    }
    struct profile *profile = finish(profiling, runs || launch->signal || launch->interrupted, error);
    int64_t give_up = clock_now_ns() + SHUTDOWN_NS;
    while (runs && launch->interrupted && clock_now_ns() < give_up)
        runs = launch_wait(launch, -1, 100);
    /* Ctrl-C is one of the ways to end a profile. */
    if (launch->interrupted && (launch->signal == SIGINT || launch->signal == SIGTERM))
        launch->status = launch->signal = 0;
    launch_stop(launch, runs);
    return profile;
}

/* A program under the shim reports its frames over its control socket. */
static void take_frames(struct recorder *recorder, struct control *control)
{
    struct reply reply;
    while (control->fd >= 0 && control_receive(control, &reply, &(struct error){0}))
        if (reply.type == REPLY_FRAME)
            recorder_add_frame(recorder, control->pid, (pid_t)reply.tid,
                               frame_with_times(reply.frame, reply.end_ns, reply.ns, reply.gpu_note));
    if (control->ended)
        control_close(control);
}

static bool is_running(pid_t pid)
{
    struct process_status status;
    AUTO_FREE id_list threads = {0};
    if (pid == ALL_PROCESSES || (process_status_read(pid, &status) && status.state != 'Z'))
        return true;
    threads_list(pid, &threads); /* its main thread may have ended alone */
    return threads.count > 1;
}

static struct profile *watch_processes(struct profiling *profiling, struct error *error)
{
    pid_t pid = profiling->request->pid;
    struct recorder *recorder = profiling->recorder;
    struct control control;
    sigset_t stops = SIGNAL_SET(SIGINT, SIGTERM, SIGHUP), before;
    if (!recorder_attach(recorder, pid, error))
        return NULL;
    profiling->start_ns = profiling->shown_ns = clock_now_ns();
    sigprocmask(SIG_BLOCK, &stops, &before);
    int signals = signalfd(-1, &stops, SFD_NONBLOCK | SFD_CLOEXEC);
    if (control_open(&control, MAX(pid, 0), 0, &(struct error){0}))
        control_send(&control, (struct request){.type = REQUEST_WATCH}, NULL);
    else
        control_close(&control);
    struct signalfd_siginfo info;
    do {
        poll(&(struct pollfd){signals, POLLIN, 0}, 1,
             MIN(recorder_interval_ms(recorder), control.fd >= 0 ? 10 : INT_MAX));
        take_frames(recorder, &control);
    } while (read(signals, &info, sizeof info) < 0 && collect_samples(profiling) && is_running(pid));
    control_close(&control);
    struct profile *profile = finish(profiling, is_running(pid), error);
    while (read(signals, &info, sizeof info) > 0)
        continue;
    close(signals);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return profile;
}

static cJSON *summarise(const char *path, struct error *error)
{
    AUTO(question_input_close) struct question_input input = {.paths = {path}};
    return question_ask_with(&report_question, &input, (const char *[]){"top", "5", NULL}, error);
}

cJSON *profile_program(const struct profiling_request *request, struct error *error)
{
    struct profiling profiling = {request, .recorder = recorder_create(&request->options, error)};
    struct profile *profile =
        !profiling.recorder ? NULL : (request->launch ? follow_program : watch_processes)(&profiling, error);
    cJSON *answer = !profile                                   ? NULL
                    : !output_is_stream(request->options.path) ? summarise(request->options.path, error)
                                                               : profile_answer(profile);
    if (answer)
        json_add_text(answer, "path", request->options.path);
    recorder_destroy(profiling.recorder);
    profile_destroy(profile);
    return answer;
}
