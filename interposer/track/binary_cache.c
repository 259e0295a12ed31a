#include "interposer/track/binary_cache.h"

#include <inttypes.h>
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <stdatomic.h>

#include "common/base/files.h"
#include "common/format/file.h"
#include "common/base/output/output_file.h"
#include "common/base/array.h"

/* A file is the link record, then the hash of that. Its name is the hash of the binary. */

#define ENDING ".sources"
enum { HASH_DIGITS = 32, MOST_BYTES = 64 << 20, BYTES_BETWEEN_TRIMS = MOST_BYTES / 16, DISK_BLOCK = 4096 };

struct cached_file {
    char name[HASH_DIGITS + sizeof ENDING];
    time_t last_use;
    int64_t size;
};

/* Returns NULL if the user has no cache. The caller frees it. */
static char *cache_folder(void)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    return cache && cache[0] == '/' ? text_format("%s/glspy", cache)
           : home                   ? text_format("%s/.cache/glspy", home)
                                    : NULL;
}

static char *path_for(const char *folder, const void *binary, size_t size)
{
    struct wide_hash hash = hash_bytes_wide(binary, size);
    return text_format("%s/%016" PRIx64 "%016" PRIx64 ENDING, folder, hash.high, hash.low);
}

static int64_t size_on_disk(int64_t size)
{
    return roundup(size, DISK_BLOCK);
}

static int newest_first(const void *a, const void *b)
{
    return ORDER(((const struct cached_file *)b)->last_use, ((const struct cached_file *)a)->last_use);
}

/* Removes the files that were used longest ago, until there is room for what is stored before the next trim. */
static void trim(const char *folder)
{
    AUTO_FREE ARRAY(struct cached_file) files = {0};
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    struct stat status;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (strspn(entry->d_name, "0123456789abcdef") != HASH_DIGITS ||
            strcmp(entry->d_name + HASH_DIGITS, ENDING) != 0 || fstatat(dirfd(listing), entry->d_name, &status, 0) != 0)
            continue;
        struct cached_file *file = array_add(&files);
        *file = (struct cached_file){.last_use = status.st_mtime, .size = size_on_disk(status.st_size)};
        memcpy(file->name, entry->d_name, sizeof file->name);
    }
    array_sort(&files, newest_first);
    int64_t total = 0;
    array_for_each(file, &files)
        if ((total += file->size) > MOST_BYTES - BYTES_BETWEEN_TRIMS)
            unlinkat(dirfd(listing), file->name, 0);
    closedir(listing);
}

/* A process lists the folder for its first file and then only now and then, since a game may store thousands. */
static void make_room(const char *folder, size_t size)
{
    static _Atomic int64_t room;
    int64_t needed = size_on_disk((int64_t)size);
    if (atomic_fetch_sub(&room, needed) >= needed)
        return;
    room = BYTES_BETWEEN_TRIMS - needed;
    trim(folder);
}

void binary_cache_store(const struct program *program, const void *binary, size_t size)
{
    AUTO_FREE char *folder = cache_folder();
    /* The folder is private, since a program's shader sources may be confidential. */
    if (!folder || !folder_create(folder) || chmod(folder, 0700) != 0)
        return;
    AUTO_FREE char *path = path_for(folder, binary, size);
    AUTO_FREE struct bytes file = {0};
    uint64_t checksum = hash_bytes(program->linked.data, program->linked.size);
    bytes_append(&file, program->linked.data, program->linked.size);
    bytes_append(&file, &checksum, sizeof checksum);
    make_room(folder, file.size);
    output_file_write(path, NULL, file.data, file.size, OUTPUT_PRIVATE, &(struct error){0});
}

bool binary_cache_load(const void *binary, size_t size, struct bytes *record)
{
    AUTO_FREE char *folder = cache_folder(), *path = folder ? path_for(folder, binary, size) : NULL;
    uint64_t checksum;
    bool known = path && file_read(path, record) && record->size > sizeof checksum;
    if (known) {
        record->size -= sizeof checksum;
        memcpy(&checksum, record->data + record->size, sizeof checksum);
        known = checksum == hash_bytes(record->data, record->size);
    }
    if (known)
        utimensat(AT_FDCWD, path, NULL, 0); /* marks it as used, for trim */
    else
        bytes_finish(record);
    return known;
}
