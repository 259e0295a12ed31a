#include "profiler/symbols/places.h"

#include <errno.h>
#include <fts.h>
#include <libgen.h>

#include "common/base/files.h"
#include "common/base/text.h"
#include "common/symbols/image.h"
#include "common/base/output/output_file.h"

void places_finish(struct places *places)
{
    array_for_each(path, &places->paths)
        free(*path);
    array_for_each(file, &places->files)
        free(file->path);
    array_finish(&places->paths);
    array_finish(&places->files);
}

void places_add(struct places *places, const char *path)
{
    *array_add(&places->paths) = text_copy(path);
}

char *places_list_path(void)
{
    const char *config = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    return config && config[0] == '/' ? text_format("%s/glspy/symbol-places", config)
           : home                     ? text_format("%s/.config/glspy/symbol-places", home)
                                      : NULL;
}

void places_add_remembered(struct places *places)
{
    char *path = places_list_path();
    struct text_file list = {0};
    if (path)
        text_file_read(&list, path);
    array_for_each(line, &list.lines) {
        const char *place = text_trim(*line);
        if (place[0] == '/')
            places_add(places, place);
    }
    text_file_finish(&list);
    free(path);
}

bool places_remember(const char *path, struct error *error)
{
    char *list_path = places_list_path();
    if (!list_path)
        return fail(error, "HOME is not set, so there is nowhere to remember it");
    struct text_file old = {0};
    struct bytes list = {0};
    bool is_readable = text_file_read(&old, list_path) || errno == ENOENT;
    array_for_each(line, &old.lines)
        if (strcmp(text_trim(*line), path) != 0)
            bytes_printf(&list, "%s\n", *line);
    bytes_printf(&list, "%s\n", path);
    char *folder = text_copy(list_path);
    bool saved = is_readable && folder_create(dirname(folder))
                     ? output_file_write(list_path, MEDIA_TEXT, list.data, list.size, 0, error)
                     : output_file_fail(list_path, MEDIA_TEXT, error);
    free(folder);
    bytes_finish(&list);
    text_file_finish(&old);
    free(list_path);
    return saved;
}

static void consider_file(struct places *places, const char *path)
{
    struct image *image = image_open(path);
    if (image && image_code_range(image).end) {
        struct module_identity *file = array_add(&places->files);
        image_identify(image, file);
        file->path = text_copy(path);
    }
    image_close(image);
}

void places_search(struct places *places)
{
    for (; places->paths_searched < places->paths.count; places->paths_searched++) {
        FTS *walk = fts_open((char *[]){places->paths.items[places->paths_searched], NULL},
                             FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
        for (const FTSENT *entry; walk && (entry = fts_read(walk));)
            if (entry->fts_info == FTS_F || entry->fts_info == FTS_SL)
                consider_file(places, entry->fts_path);
        if (walk)
            fts_close(walk);
    }
}

struct module_symbols *places_open(struct places *places, const struct profile *profile, const struct module *module)
{
    struct module_identity identity = profile_identity(profile, module);
    ARRAY(const char *) matches = {0};
    places_search(places);
    array_for_each(file, &places->files)
        if (module_is_same_build(&identity, file))
            *array_add(&matches) = file->path;
    *array_add(&matches) = NULL;
    struct module_symbols *symbols = module_symbols_open(&identity, matches.items);
    array_finish(&matches);
    return symbols;
}
