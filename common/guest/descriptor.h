/* A descriptor that we keep open inside another program. The program owns the descriptor table: at any time it may
 * close ours, or put a file of its own in its place. So ours lie far above the numbers that it gets from open(), and
 * each is checked before it is used. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Just under the usual limit. Higher numbers would only make the kernel's table larger. */
enum { FIRST_OWN_DESCRIPTOR = 960 };

/* Zeroed memory holds nothing. */
struct descriptor {
    bool is_held;
    int fd;
    dev_t device;
    ino_t inode;
    mode_t type;
    off_t size; /* as we have left it. A new file may get the inode number of one that was closed and removed */
    char *path; /* by which the file can be opened again, or NULL */
};

/* Takes over `fd`, which may be -1, and moves it out of the program's way. On failure it is closed and errno is set. */
bool descriptor_adopt(struct descriptor *descriptor, int fd);

/* Notes which file `fd` is, and leaves it where it is. */
bool descriptor_watch(struct descriptor *descriptor, int fd);

/* Returns its number, or -1 if that no longer stands for our file. Safe in a signal handler. */
int descriptor_get(const struct descriptor *descriptor);

/* Notes the name that the file has now. */
void descriptor_note_path(struct descriptor *descriptor);

/* These two open the same file again by that name if the program has closed it, and say so if that cannot be done. */
bool descriptor_append(struct descriptor *descriptor, const void *data, size_t size);
bool descriptor_truncate(struct descriptor *descriptor, off_t size);

/* Closes it only if it is still ours. Returns false, with errno set, if that shows that a write has failed. */
bool descriptor_close(struct descriptor *descriptor);
