#include "analysis/diagnose/measuring/subject.h"

#include <poll.h>

#include "common/base/clock.h"

enum { PROGRESS_MS = 100 };

/* For judging, and for ending the program. */
#define CLOSING_NS (NS_PER_SECOND * 3 / 4)

/* Returns false if the wait is over for good. */
static bool wait_briefly(struct subject *subject, int fd, struct error *error)
{
    const struct diagnosis_request *request = subject->request;
    struct launch *launch = request->launch;
    if (!launch)
        poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, PROGRESS_MS);
    else if (!launch_wait(launch, fd, PROGRESS_MS) || launch->interrupted)
        return fail(error, launch->interrupted ? "the diagnosis was interrupted" : "the program ended");
    int64_t now = clock_now_ns();
    if (request->progress && now > subject->start_ns)
        request->progress((double)(now - subject->start_ns) / NS_PER_SECOND, request->limit_s);
    return now < subject->deadline_ns || fail(error, "the %g s were up", request->limit_s);
}

static bool await_reply(struct subject *subject, struct error *error)
{
    do {
        if (control_await(&subject->control, &subject->status, error))
            return true;
    } while (subject->control.timed_out && wait_briefly(subject, subject->control.fd, error));
    if (subject->control.ended)
        error_set(error, "the program ended");
    return false;
}

static bool explain_no_frame(struct error *error)
{
    struct error cause = *error;
    return fail(error,
                "%s before it ended a frame of OpenGL ES; if it loads for long, give --after, and if it never swaps, "
                "--frame-end",
                cause.text);
}

bool subject_init(struct subject *subject, const struct diagnosis_request *request, struct error *error)
{
    struct launch *launch = request->launch;
    int64_t start = clock_now_ns() + (int64_t)(request->after_s * NS_PER_SECOND);
    *subject = (struct subject){.request = request,
                                .control.fd = -1,
                                .start_ns = start,
                                .deadline_ns = start + (int64_t)(request->limit_s * NS_PER_SECOND) - CLOSING_NS};
    if (launch && !launch_start(launch, error))
        return false;
    while (clock_now_ns() < start || (launch && !launch_report(launch, REPORT_DRAWING)))
        if (!wait_briefly(subject, -1, error))
            return launch && !launch_report(launch, REPORT_DRAWING) && explain_no_frame(error);
    pid_t pid = launch ? (pid_t)launch_report(launch, REPORT_DRAWING)->pid : request->pid;
    if (!control_open(&subject->control, pid, request->timeout_s, error) ||
        (!launch && !control_ask(&subject->control, (struct request){.type = REQUEST_STATUS}, &subject->status, error)))
        return false;
    subject->control.timeout_s = 0;
    return true;
}

void subject_finish(struct subject *subject)
{
    struct launch *launch = subject->request->launch;
    /* The socket closes a moment before its process can be asked how it ended. */
    int64_t give_up = clock_now_ns() + CLOSING_NS / 2;
    while (launch && subject->control.ended && clock_now_ns() < give_up && launch_wait(launch, -1, PROGRESS_MS))
        continue;
    control_close(&subject->control);
    if (launch)
        launch_stop(launch, true);
}

void subject_order(struct subject *subject, struct block_order order)
{
    if (subject->is_lost)
        return;
    order.probes |= subject->request->launch ? 0 : PROBE_KEEP_PASSES;
    control_send(&subject->control, (struct request){.type = REQUEST_BLOCK, .block = order}, NULL);
    subject->blocks_ordered++;
}

bool subject_receive(struct subject *subject, struct block *block)
{
    const struct bytes *payload = &subject->control.payload;
    subject->is_lost =
        subject->is_lost || !await_reply(subject, &subject->why_lost) ||
        !(payload->size >= sizeof block->result || fail(&subject->why_lost, "its shim is of another version"));
    if (subject->is_lost)
        return false;
    subject->blocks_ordered--;
    memcpy(&block->result, payload->data, sizeof block->result);
    block->costs = (const struct draw_cost *)(payload->data + sizeof block->result);
    block->cost_count = (payload->size - sizeof block->result) / sizeof *block->costs;
    return true;
}

bool subject_run(struct subject *subject, struct block_order order, struct block *block)
{
    subject_order(subject, order);
    while (subject_receive(subject, block))
        if (subject->blocks_ordered == 0)
            return true;
    return false;
}
