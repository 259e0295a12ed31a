#include "analysis/compare/compare.h"

#include "common/format/chunk_reader.h"

enum { USUAL_TOP = 100, USUAL_NOISE_PCT = 15 };

const char *const side_names[2] = {"before", "after"};

void comparison_add_side(const struct comparison *comparison, int side, cJSON *about)
{
    const char *path = comparison->paths[side];
    json_add_text(about, "path", path);
    if (json_bool(about, "cut_off"))
        json_add_line(comparison->answer, "warnings", "%s was cut off; only what is whole in it is used", path);
    if (json_optional_bool(about, "partial"))
        json_add_line(comparison->answer, "warnings",
                      "%s is partial, so its replay may differ from what the program drew", path);
    json_for_each_in(item, json_at(about, "marks"))
        json_add_line(comparison->answer, "warnings", "%s: %s: %s: %s", path, json_string(item, "fidelity"),
                      json_string(item, "subject"), json_string(item, "reason"));
    json_for_each(item, about, "warnings")
        json_add_line(comparison->answer, "warnings", "in %s, %s", path, item->valuestring);
    cJSON_AddItemToObject(comparison->answer, side_names[side], about);
}

static bool find_kind(const char *path, bool *is_run, struct error *error)
{
    struct chunk_file file;
    bool opened = chunk_file_open(&file, path, error);
    *is_run = opened && chunk_file_has(&file, CHUNK_PROFILE);
    chunk_file_close(&file);
    return opened;
}

cJSON *compare_files(const char *before, const char *after, const struct options *options, struct bytes *picture,
                     struct error *error)
{
    struct comparison comparison = {
        {before, after}, USUAL_TOP, USUAL_NOISE_PCT, options_get(options, "tree"), options_get(options, "force"),
        picture,         NULL};
    bool is_run[2];
    if (!options_count(options, "top", &comparison.most, error) ||
        !options_amount(options, "noise", "%", &comparison.noise, error) ||
        !find_kind(before, &is_run[BEFORE], error) || !find_kind(after, &is_run[AFTER], error))
        return NULL;
    if (is_run[BEFORE] != is_run[AFTER]) {
        error_set(error, "%s is a profile and %s a capture, so they have nothing in common; give two of one kind",
                  is_run[BEFORE] ? before : after, is_run[BEFORE] ? after : before);
        return NULL;
    }
    comparison.noise /= 100;
    comparison.answer = cJSON_CreateObject();
    json_add_text(comparison.answer, "kind", is_run[BEFORE] ? "runs" : "captures");
    cJSON_AddArrayToObject(comparison.answer, "warnings");
    if ((is_run[BEFORE] ? compare_runs : compare_captures)(&comparison, error))
        return comparison.answer;
    cJSON_Delete(comparison.answer);
    return NULL;
}
