#include "common/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/base/thread.h"

bool file_write_all(int fd, const void *data, size_t size)
{
    sigset_t fatal = SIGNAL_SET(SIGPIPE, SIGXFSZ), previous;
    pthread_sigmask(SIG_BLOCK, &fatal, &previous);

    const char *at = data;
    while (size > 0) {
        ssize_t written = write(fd, at, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0)
            break;
        at += written;
        size -= written;
    }
    int cause = errno;
    if (size > 0 && (cause == EPIPE || cause == EFBIG))
        sigtimedwait(&fatal, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    errno = cause;
    return size == 0;
}

bool file_is_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_read(const char *path, struct bytes *out)
{
    enum { STEP = 1 << 16 };
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    ssize_t count;
    while ((count = TEMP_FAILURE_RETRY(read(fd, bytes_reserve(out, STEP), STEP))) > 0)
        out->size += count;
    int cause = errno;
    close(fd);
    errno = cause;
    return count == 0;
}

bool file_write_and_close(int fd, const void *data, size_t size)
{
    bool done = fd >= 0 && file_write_all(fd, data, size);
    return fd >= 0 && close(fd) == 0 && done;
}

bool file_is_same(const char *path, const char *other)
{
    struct stat first, second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool folder_create(const char *path)
{
    char *copy = text_copy(path);
    for (char *slash = copy; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(copy, 0777);
        *slash = '/';
    }
    free(copy);
    struct stat status;
    if (mkdir(path, 0777) == 0)
        return true;
    if (errno != EEXIST || stat(path, &status) != 0)
        return false;
    errno = ENOTDIR;
    return S_ISDIR(status.st_mode);
}

char *path_with_infix(const char *path, const char *infix)
{
    const char *name = basename(path), *dot = strrchr(name, '.');
    if (!dot || dot == name)
        return text_format("%s.%s", path, infix);
    return text_format("%.*s.%s%s", (int)(dot - path), path, infix, dot);
}

char *path_absolute(const char *path)
{
    AUTO_FREE char *folder = path[0] == '/' ? NULL : getcwd(NULL, 0);
    return folder ? text_format("%s/%s", folder, path) : text_copy(path);
}

/* A socket's whole path must fit in 108 bytes. */
enum { MAX_RUNTIME_FOLDER = 90 };

char *runtime_path(const char *name)
{
    /* Not XDG_RUNTIME_DIR: a game started from the desktop and a tool started over SSH must agree. */
    char usual[32];
    snprintf(usual, sizeof usual, "/tmp/glspy-%u", geteuid());
    const char *chosen = secure_getenv("GLSPY_RUNTIME_DIR"), *folder = chosen && *chosen ? chosen : usual;
    if (*folder != '/' || strlen(folder) > MAX_RUNTIME_FOLDER) {
        errno = *folder == '/' ? ENAMETOOLONG : EINVAL;
        return NULL;
    }
    mkdir(folder, 0700);
    struct stat status;
    if (lstat(folder, &status) != 0)
        return NULL;
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & 077)) {
        errno = EPERM;
        return NULL;
    }
    return text_format("%s/%s", folder, name);
}
