#include "analysis/launch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/control.h"
#include "analysis/installation.h"
#include "common/base/bytes.h"
#include "common/base/clock.h"
#include "common/base/files.h"
#include "common/base/process.h"
#include "common/base/thread.h"
#include "common/options/settings.h"

#define GRACE_NS NS_PER_SECOND

typedef ARRAY(char *) string_list;

/* A private folder for the pipe, and for what the shims keep beside it. */
struct channel {
    char folder[32];
    char *pipe;
    struct bytes preloads;
    int fd;
};

struct supervisor {
    struct channel channel;
    int signals;
    sigset_t previous_mask;
    bool ended;
    int deaths; /* of its other processes, by a signal */
};

void launch_finish(struct launch *launch)
{
    array_for_each(variable, &launch->variables)
        free(*variable);
    array_finish(&launch->variables);
    array_finish(&launch->libraries);
    array_finish(&launch->reports);
}

const struct report *launch_report(const struct launch *launch, enum report_type type)
{
    const struct report *found = NULL;
    array_for_each(report, &launch->reports)
        if (report->type == type && (!found || report->frames > found->frames))
            found = report;
    return found;
}

uint64_t launch_unreached_frames(const struct launch *launch)
{
    const char *prefix = "GLSPY_FRAMES=", *text = getenv("GLSPY_FRAMES");
    array_for_each(variable, &launch->variables)
        text = strncmp(*variable, prefix, strlen(prefix)) == 0 ? *variable + strlen(prefix) : text;
    uint64_t frames;
    return text && !launch->ended_by_us && parse_count(text, &frames, &(struct error){0}) ? frames : 0;
}

static bool add_preload(struct channel *channel, const char *name, struct error *error)
{
    AUTO_FREE char *path = installed_file(name, error), *link = text_format("%s/%s", channel->folder, name);
    if (!path)
        return false;
    bool needs_link = strpbrk(path, " :"); /* LD_PRELOAD has no way to quote these */
    bytes_printf(&channel->preloads, "%s%s", channel->preloads.size ? ":" : "", needs_link ? link : path);
    return !needs_link || symlink(path, link) == 0 || fail(error, "cannot make %s: %s", link, strerror(errno));
}

static bool channel_open(struct channel *channel, const struct launch *launch, struct error *error)
{
    *channel = (struct channel){.folder = "/tmp/glspy-run-XXXXXX", .fd = -1};
    if (!mkdtemp(channel->folder))
        return fail(error, "cannot make a folder in /tmp: %s; make room there", strerror(errno));
    if (!add_preload(channel, "libglspy.so", error))
        return false;
    array_for_each(library, &launch->libraries)
        if (!add_preload(channel, *library, error))
            return false;
    channel->pipe = text_format("%s/reports", channel->folder);
    if (mkfifo(channel->pipe, 0600) != 0 || (channel->fd = open(channel->pipe, O_RDWR | O_NONBLOCK | O_CLOEXEC)) < 0)
        return fail(error, "cannot make the pipe %s: %s", channel->pipe, strerror(errno));
    return true;
}

static void channel_close(struct channel *channel)
{
    DIR *entries = opendir(channel->folder);
    for (const struct dirent *entry; entries && (entry = readdir(entries));)
        unlinkat(dirfd(entries), entry->d_name, 0);
    if (entries)
        closedir(entries);
    rmdir(channel->folder);
    if (channel->fd >= 0)
        close(channel->fd);
    free(channel->pipe);
    bytes_finish(&channel->preloads);
}

static void add_unless_set(string_list *environment, char *entry)
{
    size_t name_length = strcspn(entry, "=") + 1;
    array_for_each(earlier, environment)
        if (strncmp(*earlier, entry, name_length) == 0)
            return;
    *array_add(environment) = entry;
}

/* The shim goes above other preloaded libraries, but a sanitizer's runtime must stay first of all. */
static char *preload_entry(const char *shim)
{
    const char *others = getenv("LD_PRELOAD") ?: "";
    size_t first_length = strcspn(others, " :");
    int kept_first = memmem(others, first_length, "san.so", strlen("san.so")) ? (int)first_length : 0;
    const char *rest = others + kept_first + strspn(others + kept_first, " :");
    return text_format("LD_PRELOAD=%.*s%s%s%s%s", kept_first, others, kept_first ? ":" : "", shim, *rest ? ":" : "",
                       rest);
}

static int spawn(const struct launch *launch, struct channel *channel, const sigset_t *mask, pid_t *pid)
{
    AUTO_FREE char *preload = preload_entry(bytes_text(&channel->preloads));
    AUTO_FREE char *report = text_format("GLSPY_REPORT=%s", channel->pipe);
    AUTO_FREE string_list environment = {0};
    *array_add(&environment) = preload;
    *array_add(&environment) = report;
    array_for_each(variable, &launch->variables)
        *array_add(&environment) = *variable;
    for (char **entry = environ; *entry; entry++)
        add_unless_set(&environment, *entry);
    *array_add(&environment) = NULL;

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    fflush(stdout);
    int cause = posix_spawnp(pid, launch->command[0], NULL, &attributes, launch->command, environment.items);
    posix_spawnattr_destroy(&attributes);
    return cause;
}

/* We are their subreaper, so all that we started descend from us. */
static void signal_descendants(int number)
{
    AUTO_FREE id_list processes = {0};
    processes_list(&processes);
    array_for_each(pid, &processes)
        if (process_descends_from(*pid, getpid()))
            kill(*pid, number);
}

static void end_descendants(void)
{
    int64_t start = clock_now_ns();
    signal_descendants(SIGTERM);
    for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        if (ended > 0)
            continue;
        if (clock_now_ns() - start > GRACE_NS)
            signal_descendants(SIGKILL);
        poll(NULL, 0, 5);
    }
}

/* `parent` is NULL for an orphan. A closed pipe is how `a | head` ends `a`, so that is not reported, nor is a
 * death after a request to end. */
static void report_death(struct launch *launch, pid_t child, const char *parent, int signal)
{
    enum { MOST_TOLD = 10 };
    if (signal == SIGPIPE || launch->interrupted || launch->ended_by_us || ++launch->supervisor->deaths > MOST_TOLD)
        return;
    AUTO_FREE char *relation =
        parent ? text_format("a child of %s", parent) : text_format("started by %s", launch->command[0]);
    AUTO_FREE char *subject = child ? text_format("process %d, %s,", child, relation) : text_copy(relation);
    message("%s was killed by signal %d (%s)%s", subject, signal, strsignal(signal),
            launch->supervisor->deaths == MOST_TOLD ? "; further ones are not named" : "");
}

/* The shim limits how long its exit handlers run. */
static void await_quitting_process(const struct launch *launch)
{
    const struct report *quit = launch_report(launch, REPORT_QUIT);
    int64_t deadline_ns = clock_now_ns() + (EXIT_HANDLERS_MS + LAST_FLUSH_MS) * NS_PER_MS + GRACE_NS;
    struct process_status status;
    while (quit && process_descends_from((pid_t)quit->pid, getpid()) &&
           process_status_read((pid_t)quit->pid, &status) && status.state != 'Z' && clock_now_ns() < deadline_ns)
        poll(NULL, 0, 2);
}

static void take_reports(struct launch *launch, int fd)
{
    struct report report;
    while (read(fd, &report, sizeof report) == sizeof report) {
        report.text[sizeof report.text - 1] = '\0';
        if (report.type == REPORT_MESSAGE)
            file_write_all(STDERR_FILENO, report.text, strlen(report.text));
        else if (report.type == REPORT_CHILD_KILLED)
            report_death(launch, (pid_t)report.child, report.text, (int)report.signal);
        else
            *array_add(&launch->reports) = report;
        launch->ended_by_us |= report.type == REPORT_QUIT;
    }
}

/* Returns whether the program itself has ended. */
static bool reap(struct launch *launch, pid_t program, bool *has_children)
{
    bool ended = false;
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        if (pid != program && WIFSIGNALED(status))
            report_death(launch, pid, NULL, WTERMSIG(status));
        if (pid != program)
            continue;
        ended = true;
        launch->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        launch->status = launch->signal ? 128 + launch->signal : WEXITSTATUS(status);
    }
    *has_children = pid == 0;
    return ended;
}

/* A launcher may return while the program that it started goes on. Wait for that, unless some process has drawn. */
static bool launcher_has_left(const struct launch *launch)
{
    const struct report *summary = launch_report(launch, REPORT_SUMMARY);
    return !launch->ends_with_program && launch->status == 0 && !launch_report(launch, REPORT_SAVED) &&
           (!summary || summary->frames == 0);
}

bool launch_wait(struct launch *launch, int other_fd, int timeout_ms)
{
    struct supervisor *watch = launch->supervisor;
    struct pollfd sources[] = {{watch->channel.fd, POLLIN, 0}, {watch->signals, POLLIN, 0}, {other_fd, POLLIN, 0}};
    poll(sources, LENGTH(sources), timeout_ms);
    for (struct signalfd_siginfo info; read(watch->signals, &info, sizeof info) == sizeof info;) {
        launch->interrupted |= info.ssi_signo != SIGCHLD;
        /* What the terminal sends reaches the program by itself. */
        if (info.ssi_signo != SIGCHLD && info.ssi_code != SI_KERNEL && watch->ended)
            signal_descendants((int)info.ssi_signo);
        else if (info.ssi_signo != SIGCHLD && info.ssi_code != SI_KERNEL)
            kill(launch->pid, (int)info.ssi_signo);
    }
    watch->ended |= reap(launch, launch->pid, &launch->has_children);
    take_reports(launch, watch->channel.fd);
    return !launch->ended_by_us &&
           (!watch->ended || (launch->has_children && !launch->interrupted && launcher_has_left(launch)));
}

/* SIGTERM would lose what a program has buffered, so one that draws is asked to quit at the end of a frame. */
static void ask_to_quit(struct launch *launch)
{
    for (size_t i = launch->reports.count; i-- > 0 && !launch->ended_by_us;) {
        const struct report *report = &launch->reports.items[i];
        pid_t pid = (pid_t)report->pid;
        if (report->type != REPORT_DRAWING || !process_descends_from(pid, getpid()))
            continue;
        struct control control;
        struct error ignored;
        bool quits = control_open(&control, pid, (double)GRACE_NS / NS_PER_SECOND, &ignored) &&
                     control_ask(&control, (struct request){.type = REQUEST_QUIT}, &(struct reply){0}, &ignored);
        control_close(&control);
        for (int64_t end_ns = clock_now_ns() + GRACE_NS; quits && !launch->ended_by_us && clock_now_ns() < end_ns;) {
            poll(&(struct pollfd){launch->supervisor->channel.fd, POLLIN, 0}, 1, 10);
            take_reports(launch, launch->supervisor->channel.fd);
        }
    }
}

void launch_stop(struct launch *launch, bool end_program)
{
    struct supervisor *watch = launch->supervisor;
    if (!watch)
        return;
    if (end_program && !launch->interrupted)
        ask_to_quit(launch);
    if (launch->ended_by_us) {
        launch->status = launch->signal = 0;
        await_quitting_process(launch);
        take_reports(launch, watch->channel.fd);
    }
    if (launch->ended_by_us || end_program)
        end_descendants();
    close(watch->signals);
    sigprocmask(SIG_SETMASK, &watch->previous_mask, NULL);
    channel_close(&watch->channel);
    free(watch);
    launch->supervisor = NULL;
}

bool launch_start(struct launch *launch, struct error *error)
{
    struct supervisor *watch = launch->supervisor = NEW(struct supervisor);
    sigset_t watched = SIGNAL_SET(SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT);
    sigprocmask(SIG_BLOCK, &watched, &watch->previous_mask);
    watch->signals = signalfd(-1, &watched, SFD_NONBLOCK | SFD_CLOEXEC);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    bool started = channel_open(&watch->channel, launch, error);
    int cause = started ? spawn(launch, &watch->channel, &watch->previous_mask, &launch->pid) : 0;
    if (cause)
        started = fail(error, "cannot start %s: %s; check the command after --", launch->command[0], strerror(cause));
    if (!started)
        launch_stop(launch, false);
    return started;
}

bool launch_run(struct launch *launch, struct error *error)
{
    if (!launch_start(launch, error))
        return false;
    while (launch_wait(launch, -1, -1))
        continue;
    launch_stop(launch, false);
    return true;
}
