#include "analysis/export/c/folder.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <unistd.h>
#include <fnmatch.h>

#include "common/base/files.h"
#include "common/format/file.h"

/* Each line has a checksum, a space and the file's name. */
#define LIST_NAME ".glspy-checksums"

/* What a killed export left behind does not count. */
static bool holds_files(const char *path)
{
    DIR *listing = opendir(path);
    bool found = false;
    for (const struct dirent *entry; listing && !found && (entry = readdir(listing));)
        found = strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
                fnmatch("*.[0-9]*.part", entry->d_name, 0) != 0;
    if (listing)
        closedir(listing);
    return found;
}

void export_folder_fail(struct export_folder *folder)
{
    if (!folder->has_failed)
        output_file_fail(folder->path, NULL, &folder->error);
    folder->has_failed = true;
}

void export_folder_open(struct export_folder *folder, const char *path)
{
    *folder = (struct export_folder){.path = path};
    char *list = text_format("%s/" LIST_NAME, path);
    if (!folder_create(path)) {
        export_folder_fail(folder);
    } else if (!text_file_read(&folder->earlier, list) && holds_files(path)) {
        error_set(&folder->error, "%s holds other files, which the export might replace; name a new folder", path);
        folder->has_failed = true;
    }
    free(list);
}

/* The line that the list would have for the file at `path`. The caller frees it. */
static char *list_line(const char *path, const char *name)
{
    struct bytes contents = {0};
    if (path && file_is_regular(path))
        file_read(path, &contents);
    char *line = text_format("%016" PRIx64 " %s", hash_bytes(contents.data, contents.size), name);
    bytes_finish(&contents);
    return line;
}

static bool is_as_exported(const struct export_folder *folder, const char *path, const char *name)
{
    char *line = list_line(path, name);
    bool is_listed = false;
    array_for_each(listed, &folder->earlier.lines)
        is_listed |= strcmp(*listed, line) == 0;
    free(line);
    return is_listed;
}

int export_folder_add(struct export_folder *folder, const char *name)
{
    if (folder->has_failed)
        return -1;
    char *path = text_format("%s/%s", folder->path, name);
    int fd = -1;
    if (access(path, F_OK) == 0 && strcmp(name, LIST_NAME) != 0 && !is_as_exported(folder, path, name)) {
        error_set(&folder->error, "%s has been edited since the last export; move it away, or name a new folder", path);
    } else {
        struct new_file *added = array_add(&folder->files);
        added->name = text_copy(name);
        if ((fd = output_file_open(&added->file, path, NULL, 0)) < 0)
            output_file_fail(path, NULL, &folder->error);
    }
    free(path);
    folder->has_failed = fd < 0;
    return fd;
}

void export_folder_write(struct export_folder *folder, const char *name, const void *data, size_t size)
{
    if (!file_write_and_close(export_folder_add(folder, name), data, size))
        export_folder_fail(folder);
}

static void write_list(struct export_folder *folder)
{
    struct bytes list = {0};
    array_for_each(added, &folder->files) {
        char *line = list_line(added->file.unfinished, added->name);
        bytes_printf(&list, "%s\n", line);
        free(line);
    }
    export_folder_write(folder, LIST_NAME, list.data, list.size);
    bytes_finish(&list);
}

/* A shorter capture needs fewer files. Those that were edited stay. */
static void remove_leftovers(const struct export_folder *folder)
{
    array_for_each(line, &folder->earlier.lines) {
        const char *name = strchr(*line, ' ') ? strchr(*line, ' ') + 1 : "";
        bool is_left_over = *name && !strchr(name, '/');
        array_for_each(added, &folder->files)
            is_left_over &= strcmp(added->name, name) != 0;
        char *path = text_format("%s/%s", folder->path, name);
        if (is_left_over && is_as_exported(folder, path, name))
            unlink(path);
        free(path);
    }
}

bool export_folder_close(struct export_folder *folder, bool is_whole, struct error *error)
{
    if (is_whole)
        write_list(folder);
    array_for_each(added, &folder->files)
        if (is_whole && !folder->has_failed && !output_file_commit(&added->file))
            export_folder_fail(folder);
    if (folder->has_failed)
        *error = folder->error;
    else if (is_whole)
        remove_leftovers(folder);
    array_for_each(added, &folder->files) {
        output_file_discard(&added->file);
        free(added->name);
    }
    array_finish(&folder->files);
    text_file_finish(&folder->earlier);
    return is_whole && !folder->has_failed;
}
