#include "replay/questions/picture/folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/base/output/inputs.h"
#include "replay/image/picture.h"

static int is_picture_of_draw(const struct dirent *entry)
{
    int length = 0;
    (void)sscanf(entry->d_name, "draw-%*[0-9].png%n", &length);
    return length >= (int)strlen("draw-0000.png") && !entry->d_name[length];
}

/* Makes the first free FOLDER/old-N. Returns NULL on failure. */
static char *make_folder_for_older(const char *folder)
{
    for (int number = 1;; number++) {
        char *path = text_format("%s/old-%d", folder, number);
        if (mkdir(path, 0777) == 0) {
            message("%s holds pictures that were edited or are not glspy's; they go to %s", folder, path);
            return path;
        }
        free(path);
        if (errno != EEXIST)
            return NULL;
    }
}

static bool move_into(const char *folder, const char *path)
{
    AUTO_FREE char *moved = text_format("%s/%s", folder, basename(path));
    return rename(path, moved) == 0;
}

bool picture_folder_open(const char *folder, earlier_pictures *earlier, struct error *error)
{
    AUTO_FREE struct dirent **entries = NULL;
    int count = folder_create(folder) ? scandir(folder, &entries, is_picture_of_draw, NULL) : -1;
    bool is_ready =
        count >= 0 || fail(error, "cannot make the folder %s: %s; choose another place", folder, strerror(errno));
    AUTO_FREE char *older = NULL;
    for (int i = 0; i < count; i++) {
        AUTO_FREE char *path = text_format("%s/%s", folder, entries[i]->d_name);
        struct stat status;
        bool is_file = is_ready && stat(path, &status) == 0 && S_ISREG(status.st_mode) && !inputs_contain(path);
        if (is_file && png_file_is_ours(path))
            *array_add(earlier) = (struct earlier_picture){text_copy(path), status.st_ino};
        else if (is_file && !((older = older ?: make_folder_for_older(folder)) && move_into(older, path)))
            is_ready = fail(error, "cannot move %s out of the way: %s; name a new folder", path, strerror(errno));
        free(entries[i]);
    }
    return is_ready;
}

void picture_folder_close(earlier_pictures *earlier, bool is_whole)
{
    array_for_each(picture, earlier) {
        struct stat status;
        if (is_whole && stat(picture->path, &status) == 0 && status.st_ino == picture->inode)
            unlink(picture->path);
        free(picture->path);
    }
    array_finish(earlier);
}
