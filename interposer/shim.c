#include "interposer/shim.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/base/thread.h"

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void shim_lock(void)
{
    pthread_mutex_lock(&lock);
}

bool shim_lock_soon(void)
{
    return mutex_lock_within(&lock, 200);
}

void shim_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

void shim_lock_reset(void)
{
    lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}

void report_send(struct report *report)
{
    /* Opened by name each time, since launchers close the descriptors that they inherit. */
    int fd = settings.report_path ? open(settings.report_path, O_WRONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    if (fd < 0)
        return;
    report->pid = getpid();
    file_write_all(fd, report, sizeof *report);
    close(fd);
}

void report_event(enum report_type type, const char *text)
{
    struct report report = {.type = type};
    snprintf(report.text, sizeof report.text, "%s", text);
    report_send(&report);
}
