#include "interposer/shim.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/array.h"
#include "common/base/files.h"
#include "common/base/thread.h"
#include "common/guest/descriptor.h"

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static int lock_depth;
static struct descriptor report_pipe, first_standard_error;

void shim_lock(void)
{
    pthread_mutex_lock(&lock);
    lock_depth++;
}

bool shim_lock_soon(void)
{
    bool locked = mutex_lock_within(&lock, 200);
    if (locked)
        lock_depth++;
    return locked;
}

void shim_unlock(void)
{
    lock_depth--;
    pthread_mutex_unlock(&lock);
}

void shim_unlock_fully(void)
{
    for (int depth = lock_depth; depth > 0; depth--)
        shim_unlock();
}

void shim_lock_reset(void)
{
    lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    lock_depth = 0;
}

/* By name, since launchers close the descriptors that they inherit. */
static int open_report_pipe(void)
{
    return settings.report_path ? open(settings.report_path, O_WRONLY | O_NONBLOCK | O_CLOEXEC) : -1;
}

void report_keep_pipe_open(void)
{
    if (settings.report_path && descriptor_get(&report_pipe) < 0)
        descriptor_adopt(&report_pipe, open_report_pipe());
}

void report_send(struct report *report)
{
    int held = descriptor_get(&report_pipe), fd = held >= 0 ? held : open_report_pipe();
    if (fd < 0)
        return;
    report->pid = getpid();
    file_write_all(fd, report, sizeof *report);
    if (fd != held)
        close(fd);
}

void report_event(enum report_type type, const char *text)
{
    struct report report = {.type = type};
    snprintf(report.text, sizeof report.text, "%s", text);
    report_send(&report);
}

/* Once a program has closed descriptor 2, the next file that it opens gets that number. So another file than the first
 * is trusted only if it takes standard output too, as a daemon's log does. */
bool standard_error_is_for_messages(void)
{
    struct stat error, output;
    return descriptor_get(&first_standard_error) >= 0 ||
           (fstat(STDERR_FILENO, &error) == 0 && fstat(STDOUT_FILENO, &output) == 0 && !S_ISSOCK(error.st_mode) &&
            output.st_dev == error.st_dev && output.st_ino == error.st_ino);
}

static void deliver_message(const char *line, size_t length)
{
    if (standard_error_is_for_messages() && file_write_all(STDERR_FILENO, line, length))
        return;
    struct report report = {.type = REPORT_MESSAGE};
    memcpy(report.text, line, MIN(length, sizeof report.text - 1));
    report_send(&report);
}

void messages_start(void)
{
    descriptor_watch(&first_standard_error, STDERR_FILENO);
    message_sink = deliver_message;
}
