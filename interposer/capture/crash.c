#include "interposer/capture/crash.h"

#include <signal.h>
#include <unistd.h>

#include "common/base/files.h"
#include "interposer/capture/hitch.h"
#include "interposer/capture/recording.h"
#include "interposer/signals.h"

/* Some runtimes, such as Java's, take these signals as part of their work. */
enum { MOST_SURVIVED = 16 };

static struct crash_signal {
    int number;
    const char *event;
    int survived;
} crash_signals[] = {
    {SIGSEGV, .event = "got SIGSEGV"}, {SIGBUS, .event = "got SIGBUS"},   {SIGILL, .event = "got SIGILL"},
    {SIGFPE, .event = "got SIGFPE"},   {SIGABRT, .event = "got SIGABRT"}, {SIGTRAP, .event = "got SIGTRAP"},
};

static const char *capture_path;
static uint64_t salvaged_at; /* the number of frames that had ended at the last salvage, plus 1; or 0 */

/* Its pointers stay bare addresses, since one of them may be what is wrong. */
static struct record unfinished_call(void)
{
    struct record record = {.call.id = call_in_progress->id, .thread = gettid(), .flags = RECORD_REPLACED};
    record.context = current_context->capture_id;
    memcpy(record.call.args, call_in_progress->args,
           gl_call_command(&record.call)->param_count * sizeof(union gl_value));
    return record;
}

/* `event` is what the program did, such as "got SIGSEGV". */
static void salvage(const char *event)
{
    static const char subject[] = "the program";
    char reason[160], *end = stpcpy(reason, event);
    if (call_in_progress)
        stpcpy(stpcpy(stpcpy(end, " in "), gl_call_command(call_in_progress)->name),
               ", which is the last call here and is not replayed");
    else
        stpcpy(end, " after the last call here");
    struct record mark = {.call = {CMD_glspyMark, .args[0].u = FIDELITY_NOTE}, .flags = RECORD_SYNTHETIC};
    record_set_data(&mark, 1, subject, sizeof subject);
    record_set_data(&mark, 2, reason, strlen(reason) + 1);
    struct record call = call_in_progress ? unfinished_call() : mark;
    salvaged_at = recording.frames_ended + 1;
    record_writer_salvage(recording.writer, &mark, call_in_progress ? &call : NULL);
}

/* In pieces, since a signal stack may have no room for printf. The glspy command says it itself. */
static void name_the_file(void)
{
    const char *const pieces[] = {"glspy: the program crashed; ", capture_path, " holds its calls up to there\n"};
    for (size_t i = 0; i < LENGTH(pieces) && !settings.report_path && standard_error_is_for_messages(); i++)
        file_write_all(STDERR_FILENO, pieces[i], strlen(pieces[i]));
}

void crash_record_unfinished_call(void)
{
    if (!call_in_progress)
        return;
    struct record call = unfinished_call();
    recording_add(CHUNK_FRAMES, &call);
    recording_mark(FIDELITY_NOTE, gl_call_command(&call.call)->name,
                   "is the last call here; the program ended inside it, and it is not replayed");
}

void crash_salvage(const char *event)
{
    if (!running_capture || hitch_is_recording())
        return;
    /* A crash handler that calls _exit must not hide the crash. */
    if (salvaged_at != recording.frames_ended + 1)
        salvage(event);
    report_event(REPORT_CUT_OFF, "");
}

static void on_crash_signal(int number, bool is_fatal)
{
    struct crash_signal *signal = crash_signals;
    while (signal->number != number)
        signal++;
    if (!capture_serial() || (!is_fatal && signal->survived++ >= MOST_SURVIVED))
        return;
    /* The thread that holds the lock may be waiting in the driver for this one. */
    bool locked = shim_lock_soon();
    bool has_file = (locked || is_fatal) && running_capture && !hitch_is_recording();
    if (has_file)
        salvage(signal->event);
    if (has_file && is_fatal)
        name_the_file();
    /* Until the end, no other thread may add to the file. */
    if (locked && !is_fatal)
        shim_unlock();
}

static const struct signal_watcher watcher = {.on_signal = on_crash_signal};

void crash_watch(const char *path)
{
    capture_path = path;
    salvaged_at = 0;
    for (size_t i = 0; i < LENGTH(crash_signals); i++)
        signal_watch(crash_signals[i].number, &watcher);
}

void crash_unwatch(void)
{
    for (size_t i = 0; i < LENGTH(crash_signals); i++) {
        signal_unwatch(crash_signals[i].number, &watcher);
        crash_signals[i].survived = 0;
    }
}
