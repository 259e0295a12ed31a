/* The list of files. file_questions.c passes questions to their workers. */
#include "viewer/captures/open_files.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include "common/base/clock.h"
#include "common/json/json.h"
#include "profiler/file/file.h"
#include "replay/file/capture_file.h"

#define IDLE_NS (300 * NS_PER_SECOND)

void open_files_finish(struct open_files *list)
{
    array_for_each(item, &list->files) {
        struct open_file *file = *item;
        if (file->has_warmer)
            pthread_join(file->warmer, NULL);
        for (int i = 0; i < WORKERS_PER_FILE; i++)
            worker_stop(&file->workers[i].process);
        cJSON_Delete(file->edits);
        free(file->path);
        free(file);
    }
    array_finish(&list->files);
}

int open_files_add(struct open_files *list, const char *path)
{
    struct open_file *file = NEW(struct open_file);
    *file = (struct open_file){.settings = list->settings,
                               .path = text_copy(path),
                               .is_profile = profile_is_in(path),
                               .edits_lock = PTHREAD_MUTEX_INITIALIZER,
                               .edits = cJSON_CreateArray()};
    for (int i = 0; i < WORKERS_PER_FILE; i++)
        pthread_mutex_init(&file->workers[i].lock, NULL);
    MUTEX_GUARD(&list->lock);
    *array_add(&list->files) = file;
    return (int)list->files.count - 1;
}

bool open_files_add_checked(struct open_files *list, const char *path, struct error *error)
{
    if (!profile_is_in(path)) {
        struct capture_file *capture = capture_open(path, error);
        if (!capture)
            return false;
        capture_close(capture);
    }
    open_files_add(list, path);
    return true;
}

static int is_glspy_file(const struct dirent *entry)
{
    return fnmatch("*.glspy", entry->d_name, FNM_CASEFOLD) == 0;
}

bool open_files_add_folder(struct open_files *list, const char *path, struct error *error)
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_glspy_file, versionsort);
    if (count < 0)
        return fail(error, "cannot list %s: %s", path, strerror(errno));
    for (int i = 0; i < count; free(entries[i++])) {
        AUTO_FREE char *whole = text_format("%s/%s", path, entries[i]->d_name);
        open_files_add(list, strcmp(path, ".") == 0 ? entries[i]->d_name : whole);
    }
    free(entries);
    return true;
}

struct open_file *open_files_find(struct open_files *list, int id)
{
    MUTEX_GUARD(&list->lock);
    return (size_t)id < list->files.count ? list->files.items[id] : NULL;
}

cJSON *open_files_describe(struct open_files *list)
{
    cJSON *files = cJSON_CreateArray();
    const struct open_file *file;
    for (int id = 0; (file = open_files_find(list, id)); id++) {
        struct stat status = {0};
        stat(file->path, &status);
        cJSON *item = json_add_item(files);
        json_add_count(item, "id", id);
        json_add_text(item, "path", file->path);
        json_add_text(item, "kind", file->is_profile ? "profile" : "capture");
        json_add_count(item, "bytes", status.st_size);
        json_add_count(item, "modified", status.st_mtime);
    }
    return files;
}

void open_files_stop_idle_workers(struct open_files *list)
{
    struct open_file *file;
    for (int id = 0; (file = open_files_find(list, id)); id++) {
        for (struct file_worker *worker = file->workers; worker < file->workers + WORKERS_PER_FILE; worker++) {
            if (pthread_mutex_trylock(&worker->lock) != 0)
                continue;
            if (worker->process.pid && clock_now_ns() - worker->used_ns > IDLE_NS)
                worker_stop(&worker->process);
            pthread_mutex_unlock(&worker->lock);
        }
    }
}
