#include "profiler/symbols/symbolicate.h"

#include <errno.h>
#include <sys/stat.h>

#include "profiler/file/file.h"
#include "profiler/report/caveats.h"
#include "profiler/symbols/symbolize.h"
#include "common/base/output/inputs.h"

static bool fits_any_module(const struct profile *profile, const struct module_identity *file)
{
    array_for_each(module, &profile->modules) {
        struct module_identity identity = profile_identity(profile, module);
        if (identity.file_size + identity.build_id_size && module_is_same_build(&identity, file))
            return true;
    }
    return false;
}

/* Finds the module that a file's name suggests: game, game.debug and game-unstripped all suggest game. */
static const struct module *module_named_like(const struct profile *profile, const char *path)
{
    const struct module *best = NULL;
    const char *name = basename(path);
    size_t longest = 0;
    for (uint32_t i = MODULE_KERNEL + 1; i < profile->modules.count; i++) {
        size_t length = strlen(module_name(profile, i));
        if (length > longest && strncmp(name, module_name(profile, i), length) == 0 && strchr(".-_", name[length])) {
            best = &profile->modules.items[i];
            longest = length;
        }
    }
    return best;
}

static bool refuse(const struct profile *profile, const struct module_identity *file, struct error *error)
{
    const struct module *module = module_named_like(profile, file->path);
    const char *name = module ? basename(text_of(profile, module->path)) : NULL;
    char *id = build_id_text(file);
    if (module && !module->build_id)
        error_set(error,
                  "%s was linked without a build id, so nothing shows that %s belongs to it; link with "
                  "-Wl,--build-id and profile again",
                  name, file->path);
    else if (module)
        error_set(error, "%s has build id %s, but the %s that was profiled has %s; give the symbols of that very build",
                  file->path, id[0] ? id : "(none)", name, text_of(profile, module->build_id));
    else
        error_set(error,
                  "%s has build id %s, which no module in the profile has; `glspy report` lists those that lack "
                  "symbols",
                  file->path, id[0] ? id : "(none)");
    free(id);
    return false;
}

/* Fails unless the place has a file for this profile. If it also has one of another build, that is only a warning. */
static bool add_place(struct places *places, const struct profile *profile, const char *path, cJSON *answer,
                      struct error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return fail(error, "cannot open %s: %s; check the path", path, strerror(errno));
    size_t first = places->files.count, fitting = 0;
    const struct module_identity *misfit = NULL;
    places_add(places, path);
    places_search(places);
    for (size_t i = first; i < places->files.count; i++) {
        const struct module_identity *file = &places->files.items[i];
        bool fits = fits_any_module(profile, file);
        fitting += fits;
        if (!fits && !misfit && (!S_ISDIR(status.st_mode) || module_named_like(profile, file->path)))
            misfit = file;
    }
    if (misfit && !refuse(profile, misfit, error) && fitting)
        json_add_line(answer, "warnings", "refused: %s", error->text);
    if (fitting || misfit)
        return fitting;
    return fail(error,
                S_ISDIR(status.st_mode) ? "no file in %s has the build id of a module in the profile; `glspy report` "
                                          "lists those that lack symbols"
                                        : "%s is no executable, library or debug file; give one, or a folder",
                path);
}

static void remember(const struct options *options, cJSON *answer)
{
    const char *path;
    struct error error;
    cJSON_AddArrayToObject(answer, "remembered");
    for (int i = 0; !options_get(options, "once") && (path = options_nth(options, "symbols", i)); i++) {
        char *absolute = realpath(path, NULL);
        if (absolute && places_remember(absolute, &error))
            json_add_line(answer, "remembered", "%s", absolute);
        else if (absolute)
            json_add_line(answer, "warnings", "%s is not remembered: %s", absolute, error.text);
        free(absolute);
    }
    char *list = places_list_path();
    json_add_text(answer, "remembered_in", list);
    free(list);
}

static void improve(struct profile *profile, struct places *places, cJSON *answer)
{
    struct module *before = memory_copy(profile->modules.items, profile->modules.count * sizeof *before);
    cJSON *improved = cJSON_AddArrayToObject(answer, "improved");
    profile_symbolize(profile, places);
    for (uint32_t i = 0; i < profile->modules.count; i++)
        if (profile->modules.items[i].level > before[i].level)
            describe_module(profile, i, json_add_item(improved));
    free(before);
}

cJSON *symbolicate(const char *path, const struct options *options, struct error *error)
{
    struct profile *profile = profile_read(path, error);
    struct places places = {0};
    const char *place, *output = options_get(options, "output") ?: path;
    cJSON *answer = profile ? profile_answer(profile) : NULL;
    bool done = profile;
    for (int i = 0; done && (place = options_nth(options, "symbols", i)); i++)
        done = add_place(&places, profile, place, answer, error);
    inputs_remove(path); /* the profile is rewritten in place, unless -o names another file */
    struct profile_writer *writer = done ? profile_writer_create(output, error) : NULL;
    if (writer)
        improve(profile, &places, answer);
    if (writer && profile_writer_close(writer, profile, error)) {
        json_add_text(answer, "path", output);
        add_missing_symbols(profile, answer);
        remember(options, answer);
    } else {
        cJSON_Delete(answer);
        answer = NULL;
    }
    places_finish(&places);
    profile_destroy(profile);
    return answer;
}
