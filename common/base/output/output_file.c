#include "common/base/output/output_file.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/base/memory.h"
#include "common/base/output/inputs.h"

enum {
    MOST_LINKS = 40,
    LONGEST_STEM = 200, /* leaves room for a suffix within the 255 bytes of a name */
    READER_WAIT_MS = 3000,
    READER_POLL_MS = 10,
};

/* What a path leads to. */
struct destination {
    char *path;
    struct stat status;
    bool exists, is_stream;
};

const char *output_cause_text(int cause)
{
    switch (cause) {
    case OUTPUT_IS_INPUT:
        return "the command reads or runs that file itself";
    case OUTPUT_IS_PROGRAM:
        return "it is a program or a library, which would be lost";
    case OUTPUT_WRONG_ENDING:
        return "its ending names another format than the one that would be written";
    case OUTPUT_REMOVED:
        return "it was removed or moved meanwhile, or its folder was";
    case ENXIO:
        return "nothing reads from it";
    default:
        return strerror(cause);
    }
}

bool output_file_fail(const char *path, const char *media_type, struct error *error)
{
    int cause = errno;
    if (cause == OUTPUT_WRONG_ENDING)
        return fail(error, "cannot write %s: %s; end the name in .%s", path, output_cause_text(cause),
                    media_type_ending(media_type));
    return fail(error, "cannot write %s: %s; %schoose another place", path, output_cause_text(cause),
                cause == ENOSPC || cause == EDQUOT ? "make room, or " : "");
}

bool output_is_descriptor(const char *path, int fd)
{
    struct stat named, opened;
    return stat(path, &named) == 0 && fstat(fd, &opened) == 0 && !S_ISCHR(named.st_mode) &&
           named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

/* Standard output or standard error, if the path leads to its file, or else -1. */
static int standard_descriptor(const char *path)
{
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
        if (output_is_descriptor(path, fd))
            return fd;
    return -1;
}

/* With its slash. The caller frees it. */
static char *folder_of(const char *path)
{
    int length = (int)(basename(path) - path);
    return length ? text_format("%.*s", length, path) : text_copy("./");
}

/* Follows the links that the path ends in. Returns NULL at one in /proc, which stands for an open descriptor. */
static char *follow_links(const char *start)
{
    char *path = text_copy(start), target[PATH_MAX];
    ssize_t length;
    for (int links = 0; path && links < MOST_LINKS && (length = readlink(path, target, sizeof target)) > 0; links++) {
        char *folder = folder_of(path);
        struct statfs system;
        bool is_descriptor = statfs(folder, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
        free(path);
        path = is_descriptor ? NULL : text_format("%s%.*s", target[0] == '/' ? "" : folder, (int)length, target);
        free(folder);
    }
    return path;
}

/* The file that the path leads to, which need not exist yet, or NULL for a stream. The caller frees it. */
static char *regular_path(const char *path)
{
    bool is_stream = access(path, F_OK) == 0 && (!file_is_regular(path) || standard_descriptor(path) >= 0);
    return is_stream ? NULL : follow_links(path);
}

bool output_is_stream(const char *path)
{
    AUTO_FREE char *regular = regular_path(path);
    return !regular;
}

static bool is_program(const struct destination *destination)
{
    char start[SELFMAG] = {0};
    int fd = open(destination->path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool is_read = read(fd, start, sizeof start) > 0;
    close(fd);
    return is_read && (memcmp(start, ELFMAG, SELFMAG) == 0 ||
                       (memcmp(start, "#!", 2) == 0 && (destination->status.st_mode & S_IXUSR)));
}

/* Returns 0 if the destination may be written. */
static int refusal(const struct destination *destination, const char *path, const char *media_type)
{
    if (destination->exists ? S_ISDIR(destination->status.st_mode) : !*basename(path))
        return *path ? EISDIR : ENOENT;
    if (destination->exists && inputs_contain(path))
        return OUTPUT_IS_INPUT;
    if (destination->exists && !destination->is_stream && is_program(destination))
        return OUTPUT_IS_PROGRAM;
    if (destination->is_stream && standard_descriptor(path) >= 0)
        return 0;
    if (!media_type_suits(media_type, path))
        return OUTPUT_WRONG_ENDING;
    AUTO_FREE char *folder = folder_of(destination->path);
    return access(destination->exists ? path : folder, W_OK) == 0 ? 0 : errno;
}

/* The caller frees the destination's path either way. */
static bool find_destination(struct destination *destination, const char *path, const char *media_type)
{
    destination->exists = stat(path, &destination->status) == 0;
    int cause = destination->exists || errno == ENOENT ? 0 : errno;
    char *followed = regular_path(path);
    destination->is_stream = !followed;
    destination->path = followed ?: text_copy(path);
    cause = cause ?: refusal(destination, path, media_type);
    errno = cause;
    return cause == 0;
}

bool output_file_check(const char *path, const char *media_type, struct error *error)
{
    struct destination destination;
    bool allowed = find_destination(&destination, path, media_type) || output_file_fail(path, media_type, error);
    free(destination.path);
    return allowed;
}

/* A pipe is waited for until it has a reader, but the shim must not stop its program for ever. */
static int open_stream(const char *path, unsigned flags)
{
    /* A copy shares the position with what else is written there, and it works for a socket too. */
    int fd = standard_descriptor(path), how = O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC;
    if (fd >= 0)
        return fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (!(flags & OUTPUT_IN_PLACE))
        return open(path, how);
    for (int ms = 0; (fd = open(path, how | O_NONBLOCK)) < 0 && errno == ENXIO && ms < READER_WAIT_MS;
         ms += READER_POLL_MS)
        poll(NULL, 0, READER_POLL_MS);
    if (fd >= 0)
        fcntl(fd, F_SETFL, O_APPEND);
    return fd;
}

static bool name_is_taken(const char *path)
{
    return lstat(path, &(struct stat){0}) == 0;
}

/* A free name for a while beside the path. A killed process with the same id may have left its own behind. */
static char *temporary_name(const char *path, bool is_older)
{
    char *stem = text_format("%.*s", (int)(basename(path) - path) + LONGEST_STEM, path), *name = NULL;
    for (int number = is_older ? getpid() : gettid(); !name || name_is_taken(name); number++) {
        free(name);
        name = text_format(is_older ? OLDER_FILE_FORMAT : "%s.%d.part", stem, number);
    }
    free(stem);
    return name;
}

/* The first free NAME.old-N.ENDING. */
static char *lasting_name(const char *path)
{
    char *name = NULL, infix[24];
    for (int number = 1; !name || name_is_taken(name); number++) {
        free(name);
        snprintf(infix, sizeof infix, "old-%d", number);
        name = path_with_infix(path, infix);
    }
    return name;
}

static void say_kept(const char *path, const char *older)
{
    message("the older %s is now %s", basename(path), older);
}

/* Gives a new file the owner and mode of the one that it replaces, as far as we may. */
static void inherit_access(const char *path, const struct stat *older)
{
    struct stat now;
    mode_t mode = older->st_mode & ACCESSPERMS;
    if (stat(path, &now) == 0 && (now.st_uid != older->st_uid || now.st_gid != older->st_gid) &&
        chown(path, older->st_uid, older->st_gid) != 0 && chown(path, -1, older->st_gid) != 0)
        mode &= ~S_IRWXG | (mode & S_IRWXO) << 3; /* another group gets no more than everyone */
    chmod(path, mode);
}

static int create(struct output_file *file, char *path, const struct destination *destination)
{
    bool is_private = file->flags & OUTPUT_PRIVATE;
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_private || destination->exists ? 0600 : 0666);
    if (fd < 0) {
        free(path);
        return -1;
    }
    file->unfinished = path;
    if (destination->exists && !is_private)
        inherit_access(path, &destination->status);
    return fd;
}

static bool move_older_aside(struct output_file *file)
{
    char *older = temporary_name(file->path, true);
    if (rename(file->path, older) == 0)
        file->older = older;
    else
        free(older);
    return file->older;
}

int output_file_open(struct output_file *file, const char *path, const char *media_type, unsigned flags)
{
    struct destination destination;
    bool allowed = find_destination(&destination, path, media_type);
    *file = (struct output_file){.path = destination.path, .flags = flags};
    if (!allowed)
        return -1;
    if (destination.is_stream)
        return open_stream(path, flags);
    if (!(flags & OUTPUT_IN_PLACE))
        return create(file, temporary_name(file->path, false), &destination);
    if (!destination.exists || move_older_aside(file))
        return create(file, text_copy(file->path), &destination);
    /* The file is ours to write but its name is not, as with one that is mounted into a container. */
    bool is_fixed = errno == EACCES || errno == EPERM || errno == EBUSY || errno == EROFS;
    return is_fixed && !(flags & OUTPUT_DEFAULT_NAME) ? open(file->path, O_WRONLY | O_TRUNC | O_CLOEXEC) : -1;
}

static void finish(struct output_file *file)
{
    free(file->path);
    free(file->unfinished);
    free(file->older);
    *file = (struct output_file){0};
}

void output_file_discard(struct output_file *file)
{
    int cause = errno;
    if (file->unfinished)
        unlink(file->unfinished);
    if (file->older)
        rename(file->older, file->path);
    finish(file);
    errno = cause;
}

bool output_file_move(struct output_file *file, const char *path, const char *media_type, unsigned flags)
{
    struct destination destination;
    bool allowed = find_destination(&destination, path, media_type) && !destination.is_stream && file->unfinished;
    struct output_file moved = {.path = destination.path, .flags = flags};
    if (!allowed || (destination.exists && !move_older_aside(&moved)) || rename(file->unfinished, moved.path) != 0) {
        output_file_discard(&moved);
        return false;
    }
    if (destination.exists)
        inherit_access(moved.path, &destination.status);
    moved.unfinished = text_copy(moved.path);
    output_file_discard(file);
    *file = moved;
    return true;
}

bool output_file_commit(struct output_file *file)
{
    bool keeps_older = file->flags & OUTPUT_DEFAULT_NAME;
    if (file->unfinished && !(file->flags & OUTPUT_IN_PLACE) &&
        ((keeps_older && name_is_taken(file->path) && !move_older_aside(file)) ||
         rename(file->unfinished, file->path) != 0)) {
        output_file_discard(file);
        return false;
    }
    if (file->older && keeps_older) {
        char *kept = lasting_name(file->path);
        say_kept(file->path, rename(file->older, kept) == 0 ? kept : file->older);
        free(kept);
    } else if (file->older) {
        unlink(file->older);
    }
    finish(file);
    return true;
}

bool output_file_write(const char *path, const char *media_type, const void *data, size_t size, unsigned flags,
                       struct error *error)
{
    struct output_file file;
    if (file_write_and_close(output_file_open(&file, path, media_type, flags), data, size) && output_file_commit(&file))
        return true;
    output_file_discard(&file);
    return output_file_fail(path, media_type, error);
}

bool output_older_keep(const char *path, char **older, struct error *error)
{
    char *followed = file_is_regular(path) ? regular_path(path) : NULL;
    *older = followed ? lasting_name(followed) : NULL;
    /* With a link, the file stays in its place and passes on its mode. FAT has neither links nor modes. */
    bool kept =
        !followed || link(followed, *older) == 0 || rename(followed, *older) == 0 ||
        fail(error, "cannot keep the older %s as %s: %s; choose another name with -o", path, *older, strerror(errno));
    if (!kept) {
        free(*older);
        *older = NULL;
    }
    free(followed);
    return kept;
}

void output_older_settle(const char *path, char *older)
{
    if (older && file_is_same(path, older))
        unlink(older);
    else if (older && (name_is_taken(path) || rename(older, path) != 0))
        say_kept(path, older);
    free(older);
}
