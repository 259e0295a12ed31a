#include "interposer/capture/crash.h"

#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/base/files.h"
#include "interposer/capture/hitch.h"
#include "interposer/capture/recording.h"

enum {
    /* A handler that displaced one of ours may call it, so each of ours stands for one of the program's. */
    LAYERS = 4,
    /* Some runtimes, such as Java's, take these signals as part of their work. */
    MOST_SURVIVED = 16,
};

static struct watched_signal {
    int number;
    const char *name;
    struct sigaction displaced[LAYERS];
    int layers, survived;
} watched[] = {
    {SIGSEGV, .name = "SIGSEGV"}, {SIGBUS, .name = "SIGBUS"},   {SIGILL, .name = "SIGILL"},
    {SIGFPE, .name = "SIGFPE"},   {SIGABRT, .name = "SIGABRT"}, {SIGTRAP, .name = "SIGTRAP"},
};

static const char *capture_path;

/* Its pointers stay bare addresses, since one of them may be what is wrong. */
static struct record unfinished_call(void)
{
    struct record record = {.call.id = call_in_progress->id, .thread = gettid(), .flags = RECORD_REPLACED};
    record.context = current_context->capture_id;
    memcpy(record.call.args, call_in_progress->args,
           gl_call_command(&record.call)->param_count * sizeof(union gl_value));
    return record;
}

static void salvage(const char *signal_name)
{
    static const char subject[] = "the program";
    char reason[160], *end = stpcpy(stpcpy(reason, "got "), signal_name);
    if (call_in_progress)
        stpcpy(stpcpy(stpcpy(end, " in "), gl_call_command(call_in_progress)->name),
               ", which is the last call here and is not replayed");
    else
        stpcpy(end, " after the last call here");
    struct record mark = {.call = {CMD_glspyMark, .args[0].u = FIDELITY_NOTE}, .flags = RECORD_SYNTHETIC};
    record_set_data(&mark, 1, subject, sizeof subject);
    record_set_data(&mark, 2, reason, strlen(reason) + 1);
    struct record call = call_in_progress ? unfinished_call() : mark;
    record_writer_salvage(recording.writer, &mark, call_in_progress ? &call : NULL);
}

/* In pieces, since a signal stack may have no room for printf. The glspy command says it itself. */
static void name_the_file(void)
{
    const char *const pieces[] = {"glspy: the program crashed; ", capture_path, " holds its calls up to there\n"};
    for (size_t i = 0; i < LENGTH(pieces) && !settings.report_path; i++)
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

/* It is delivered as the handler returns, so a core dump shows the place and the cause as without us. */
static void send_again(int number, siginfo_t *info)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(SIG_BLOCK, &only, NULL);
    signal(number, SIG_DFL);
    if (syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), number, info) != 0)
        raise(number);
}

static void handle(int layer, int number, siginfo_t *info, void *context)
{
    int saved_errno = errno;
    struct watched_signal *signal = watched;
    while (signal->number != number)
        signal++;
    const struct sigaction *theirs = &signal->displaced[layer];
    bool is_fatal = theirs->sa_handler == SIG_DFL;
    if (capture_serial() && (is_fatal || signal->survived++ < MOST_SURVIVED)) {
        /* The thread that holds the lock may be waiting in the driver for this one. */
        bool locked = shim_lock_soon();
        bool has_file = (locked || is_fatal) && running_capture && !hitch_is_recording();
        if (has_file)
            salvage(signal->name);
        if (has_file && is_fatal)
            name_the_file();
        /* Until the end, no other thread may add to the file. */
        if (locked && !is_fatal)
            shim_unlock();
    }
    errno = saved_errno;
    if (is_fatal)
        send_again(number, info);
    else if (theirs->sa_flags & SA_SIGINFO)
        theirs->sa_sigaction(number, info, context);
    else
        theirs->sa_handler(number);
}

#define HANDLER(layer)                                                     \
    static void handle_##layer(int number, siginfo_t *info, void *context) \
    {                                                                      \
        handle(layer, number, info, context);                              \
    }
HANDLER(0)
HANDLER(1)
HANDLER(2)
HANDLER(3)

static void (*const handlers[LAYERS])(int, siginfo_t *, void *) = {handle_0, handle_1, handle_2, handle_3};

/* Returns -1 for one of the program's. */
static int layer_in_force(const struct watched_signal *signal, struct sigaction *action)
{
    sigaction(signal->number, NULL, action);
    for (int layer = 0; layer < LAYERS; layer++)
        if (action->sa_sigaction == handlers[layer])
            return layer;
    return -1;
}

void crash_watch(const char *path)
{
    capture_path = path;
    for (struct watched_signal *signal = watched; signal < watched + LENGTH(watched); signal++) {
        struct sigaction action;
        if (layer_in_force(signal, &action) >= 0 || action.sa_handler == SIG_IGN || signal->layers == LAYERS)
            continue;
        signal->displaced[signal->layers] = action;
        action.sa_flags = action.sa_handler == SIG_DFL ? SA_SIGINFO | SA_ONSTACK : action.sa_flags | SA_SIGINFO;
        action.sa_sigaction = handlers[signal->layers++];
        sigaction(signal->number, &action, NULL);
    }
}

void crash_unwatch(void)
{
    for (struct watched_signal *signal = watched; signal < watched + LENGTH(watched); signal++) {
        int layer = signal->layers ? layer_in_force(signal, &(struct sigaction){0}) : -1;
        signal->survived = 0;
        if (layer < 0)
            continue;
        sigaction(signal->number, &signal->displaced[layer], NULL);
        signal->layers = layer;
    }
}
