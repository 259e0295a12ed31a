/* Files and folders. Failures leave their cause in errno. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "common/base/bytes.h"

/* A closed pipe or a file size limit is an error here, not a signal. */
bool file_write_all(int fd, const void *data, size_t size);

/* Also fails, with errno as it is, for a descriptor of -1. */
bool file_write_and_close(int fd, const void *data, size_t size);

bool file_is_regular(const char *path);
bool file_is_same(const char *path, const char *other);

/* Appends the whole file to `out`. */
bool file_read(const char *path, struct bytes *out);

/* Creates the folder and those above it. */
bool folder_create(const char *path);

/* "a/b.glspy" and "7" give "a/b.7.glspy". The caller frees it. */
char *path_with_infix(const char *path, const char *infix);

/* The caller frees it. */
char *path_absolute(const char *path);

/* A path in a folder that only this user can enter and that lasts until the machine restarts.
 * Returns NULL if there is no such folder. The caller frees it. */
char *runtime_path(const char *name);
