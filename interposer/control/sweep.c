#include "interposer/control/sweep.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/base/memory.h"
#include "common/protocol/control.h"

#define DIGITS "0123456789"

/* A datagram socket is turned away by a listener of another kind without waking it, and sends nothing. */
static bool is_abandoned(const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (snprintf(address.sun_path, sizeof address.sun_path, "%s", path) >= (int)sizeof address.sun_path)
        return false;
    int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    bool refuses = fd >= 0 && connect(fd, (struct sockaddr *)&address, sizeof address) != 0 && errno == ECONNREFUSED;
    if (fd >= 0)
        close(fd);
    return refuses;
}

/* Returns what follows a dash and some of those characters, or NULL. */
static const char *after_field(const char *text, const char *characters)
{
    size_t length = text && *text == '-' ? strspn(text + 1, characters) : 0;
    return length ? text + 1 + length : NULL;
}

/* `rest` is what follows the process's id in the name. interposer/output.c names a claim PID-START-HASH.claim. */
static bool is_leftover(const char *path, const char *rest)
{
    struct stat status;
    const char *suffix = after_field(after_field(rest, DIGITS), DIGITS "abcdef");
    if (suffix && strcmp(suffix, ".claim") == 0)
        return lstat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0;
    return strcmp(rest, CONTROL_SOCKET_SUFFIX) == 0 && lstat(path, &status) == 0 && S_ISSOCK(status.st_mode) &&
           is_abandoned(path);
}

void sweep_runtime_folder(void)
{
    char *folder = runtime_path("");
    DIR *entries = folder ? opendir(folder) : NULL;
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        size_t digits = strspn(entry->d_name, DIGITS);
        if (digits == 0 || digits > 7 || entry->d_name[0] == '0' ||
            kill((pid_t)strtol(entry->d_name, NULL, 10), 0) == 0 || errno != ESRCH)
            continue;
        char *path = text_format("%s%s", folder, entry->d_name);
        if (is_leftover(path, entry->d_name + digits))
            unlink(path);
        free(path);
    }
    if (entries)
        closedir(entries);
    free(folder);
}

void socket_remove(const char *path)
{
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISSOCK(status.st_mode))
        unlink(path);
}
