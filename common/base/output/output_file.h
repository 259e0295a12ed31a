/* Every file that glspy writes is opened here.
 *
 * An output is refused if it is one of the process's inputs (inputs.h), if it is a program, or if its ending names
 * another format. Symbolic links are followed, also dangling ones. Devices, pipes and open descriptors such as
 * /dev/stderr are streams: they are appended to. A regular file keeps its mode and owner, and its old contents are
 * given up only once the new ones are whole. */
#pragma once

#include <stddef.h>

#include "common/base/message.h"
#include "common/base/output/media_types.h"

enum output_flags {
    /* For the shim, whose process may die at any moment: the file bears its name from the start, and an older one
     * waits as OLDER_FILE_FORMAT. Without this flag, the new file is PATH.NUMBER.part until it is committed. */
    OUTPUT_IN_PLACE = 1,
    /* The name is glspy's choice and not the user's, so an older file is kept for good, as NAME.old-N.ENDING. */
    OUTPUT_DEFAULT_NAME = 2,
    /* Only the user may read it. */
    OUTPUT_PRIVATE = 4,
};

/* Takes the path and a process id. */
#define OLDER_FILE_FORMAT "%s.%d.old"

struct output_file {
    char *path;       /* of a regular file, with symbolic links followed */
    char *unfinished; /* where the new contents are until the commit; NULL for a stream */
    char *older;      /* where the old contents wait, or NULL */
    unsigned flags;
};

/* Writes a whole file. */
bool output_file_write(const char *path, const char *media_type, const void *data, size_t size, unsigned flags,
                       struct error *error);

/* Finds out before long work whether the path would be refused. */
bool output_file_check(const char *path, const char *media_type, struct error *error);

/* The functions from here on leave the cause of a failure in errno, which can also be one of these. */
enum { OUTPUT_IS_INPUT = -1, OUTPUT_IS_PROGRAM = -2, OUTPUT_WRONG_ENDING = -3, OUTPUT_REMOVED = -4 };

/* Like strerror, for those causes too. */
const char *output_cause_text(int cause);

/* Turns errno into a whole message about the path. Returns false. */
bool output_file_fail(const char *path, const char *media_type, struct error *error);

/* Returns a descriptor, which the caller closes, or -1. Either way, end with a commit or a discard. */
int output_file_open(struct output_file *file, const char *path, const char *media_type, unsigned flags);

/* Gives another path to an open file that is written in place. Nothing changes on failure. */
bool output_file_move(struct output_file *file, const char *path, const char *media_type, unsigned flags);

/* Gives up the older file. A failure discards the new one. */
bool output_file_commit(struct output_file *file);

/* Removes the new file, and leaves the older one as it was. Leaves errno alone. */
void output_file_discard(struct output_file *file);

/* OUTPUT_DEFAULT_NAME for a file that is written elsewhere, such as in another process. The first function gives an
 * older file its second name, and sets `*older` to that or to NULL. The second takes the name back if the file was
 * not replaced after all, and frees it. */
bool output_older_keep(const char *path, char **older, struct error *error);
void output_older_settle(const char *path, char *older);

bool output_is_stream(const char *path);

/* Whether writing to the path would write to this descriptor's file or pipe. */
bool output_is_descriptor(const char *path, int fd);
