#include "common/guest/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/base/memory.h"
#include "common/base/message.h"

enum { USUAL_LIMIT = 1024 };

/* Under a low limit, takes one of the highest numbers that are free. Returns -1 if none is. */
static int duplicate_high(int fd)
{
    int high = fcntl(fd, F_DUPFD_CLOEXEC, FIRST_OWN_DESCRIPTOR);
    struct rlimit limit;
    if (high >= 0 || getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return high;
    int top = limit.rlim_cur < USUAL_LIMIT ? (int)limit.rlim_cur : USUAL_LIMIT;
    for (int from = top - 1; high < 0 && from > STDERR_FILENO && from > fd; from--)
        high = fcntl(fd, F_DUPFD_CLOEXEC, from);
    return high;
}

bool descriptor_watch(struct descriptor *descriptor, int fd)
{
    struct stat status;
    *descriptor = (struct descriptor){0};
    if (fd >= 0 && fstat(fd, &status) == 0)
        *descriptor = (struct descriptor){.is_held = true,
                                          .fd = fd,
                                          .device = status.st_dev,
                                          .inode = status.st_ino,
                                          .type = status.st_mode & S_IFMT,
                                          .size = status.st_size};
    return descriptor->is_held;
}

bool descriptor_adopt(struct descriptor *descriptor, int fd)
{
    int high = fd >= 0 && fd < FIRST_OWN_DESCRIPTOR ? duplicate_high(fd) : -1;
    if (high >= 0) {
        close(fd);
        fd = high;
    }
    /* In the place of a closed standard stream, it would get whatever the program prints. */
    bool is_standard = fd >= 0 && fd <= STDERR_FILENO;
    if (descriptor_watch(descriptor, is_standard ? -1 : fd))
        return true;
    int cause = is_standard ? EMFILE : errno;
    if (fd >= 0)
        close(fd);
    errno = cause;
    return false;
}

static bool is_same_file(const struct descriptor *descriptor, int fd)
{
    struct descriptor other;
    return descriptor_watch(&other, fd) && other.device == descriptor->device && other.inode == descriptor->inode &&
           other.type == descriptor->type;
}

int descriptor_get(const struct descriptor *descriptor)
{
    if (descriptor->is_held && is_same_file(descriptor, descriptor->fd))
        return descriptor->fd;
    errno = EBADF;
    return -1;
}

void descriptor_note_path(struct descriptor *descriptor)
{
    char link[32], path[PATH_MAX];
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor->fd);
    ssize_t length = readlink(link, path, sizeof path - 1);
    if (length <= 0 || descriptor_get(descriptor) < 0)
        return;
    path[length] = '\0';
    free(descriptor->path);
    descriptor->path = text_copy(path);
}

static int open_again(const struct descriptor *descriptor)
{
    /* A pipe has no name, but one that came from /dev/stdout or /dev/stderr may still be there. */
    for (int standard = STDOUT_FILENO; standard <= STDERR_FILENO; standard++)
        if (is_same_file(descriptor, standard))
            return duplicate_high(standard);
    /* Opening a named pipe must not wait for a reader that has left. */
    int fd = descriptor->path ? open(descriptor->path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC) : -1;
    struct descriptor found;
    bool is_as_left = descriptor_watch(&found, fd) && (!S_ISREG(found.type) || found.size == descriptor->size);
    if (fd < 0 || (is_as_left && is_same_file(descriptor, fd) && fcntl(fd, F_SETFL, O_APPEND) == 0))
        return fd;
    close(fd);
    return -1;
}

static int reopened(struct descriptor *descriptor)
{
    int fd = descriptor_get(descriptor);
    if (fd >= 0 || !descriptor->is_held)
        return fd;
    struct descriptor again;
    descriptor->is_held = descriptor_adopt(&again, open_again(descriptor));
    descriptor->fd = again.fd;
    if (!descriptor->is_held)
        message("the program has closed or sealed off glspy's descriptor for %s, which cannot be opened again",
                descriptor->path ?: "a file");
    return descriptor_get(descriptor);
}

bool descriptor_append(struct descriptor *descriptor, const void *data, size_t size)
{
    int fd = reopened(descriptor);
    descriptor->size += (off_t)size;
    return fd >= 0 && file_write_all(fd, data, size);
}

bool descriptor_truncate(struct descriptor *descriptor, off_t size)
{
    int fd = reopened(descriptor);
    descriptor->size = size;
    return fd >= 0 && ftruncate(fd, size) == 0 && lseek(fd, size, SEEK_SET) >= 0;
}

bool descriptor_close(struct descriptor *descriptor)
{
    int fd = descriptor_get(descriptor);
    free(descriptor->path);
    *descriptor = (struct descriptor){0};
    /* A sandbox may forbid closing, which loses nothing. */
    return fd < 0 || close(fd) == 0 || errno == EPERM;
}
