/* The `dump` command. */
#include "replay/questions/picture/dump.h"

#include "cli/capture/printing.h"
#include "cli/core/asking.h"
#include "common/options/settings.h"

static void print_legend(const cJSON *overlay)
{
    if (!overlay)
        return;
    printf("%s%s", json_string(overlay, "name"), json_bool(overlay, "approximate") ? " (approximate)" : "");
    if (json_at(overlay, "pass"))
        printf(" of pass %.0f: %.0f fragments from %.0f draw%s, at most %.0f on a pixel", json_number(overlay, "pass"),
               json_number(overlay, "fragments"), json_number(overlay, "draws"), plural(json_number(overlay, "draws")),
               json_number(overlay, "most"));
    printf("\n");
    json_for_each(line, overlay, "legend")
        printf("  %s  %-22s %8.0f pixel%s\n", json_string(line, "color"), json_string(line, "meaning"),
               json_number(line, "pixels"), plural(json_number(line, "pixels")));
}

static void print_dump(const cJSON *answer)
{
    const cJSON *pictures = json_at(answer, "pictures"), *skipped = NULL;
    int written = 0;
    if (!json_at(answer, "folder")) {
        print_picture_line(pictures->child);
        if (json_at(pictures->child, "nan"))
            printf("pixels with NaN: %.0f; with infinity: %.0f\n", json_number(pictures->child, "nan"),
                   json_number(pictures->child, "infinite"));
        print_legend(json_at(pictures->child, "overlay"));
        return;
    }
    json_for_each_in(picture, pictures) {
        written += !json_at(picture, "skipped");
        skipped = skipped ?: json_at(picture, "skipped") ? picture : NULL;
    }
    printf("wrote %d picture%s to %s\n", written, plural(written), printable(json_string(answer, "folder")));
    if (skipped)
        printf("skipped %d, first draw %.0f: %s\n", cJSON_GetArraySize(pictures) - written,
               json_number(skipped, "draw"), json_string(skipped, "skipped"));
}

static cJSON *dump_pictures(struct inspector *inspector, const char *path, struct place place, bool all_draws,
                            const struct dump_request *request, struct error *error)
{
    cJSON *found = all_draws ? dump_each_draw(inspector, request, path, error)
                             : dump_place_to_file(inspector, place, request, path, error);
    if (!found)
        return NULL;
    cJSON *answer = capture_answer(inspector->capture);
    replay_describe(inspector->replay, answer);
    if (all_draws) {
        json_add_text(answer, "folder", path);
        cJSON_AddItemToObject(answer, "pictures", found);
    } else {
        cJSON_AddItemToArray(cJSON_AddArrayToObject(answer, "pictures"), found);
    }
    return answer;
}

static int dump(const struct arguments *arguments)
{
    struct error error;
    struct place place;
    const char *draw = option(arguments, "draw");
    bool all_draws = draw && parse_choice(draw, "draw", (const char *[]){"all"}, 1, &(int){0}, &error);
    struct options where = arguments->options;
    if (all_draws)
        where.values[options_find(&where, "draw")] = "0";
    struct dump_request request;
    bool ready = dump_request_parse(&where, &request, &error);
    const char *path = option(arguments, "output");
    struct question_input input = asking_input(arguments);
    struct inspector *inspector = ready ? asking_open_edited(arguments, &input, &error) : NULL;
    ready = inspector && place_parse(inspector->capture, &where, &place, &error) &&
            (path || fail(&error, "dump needs a place for the picture; add -o %s", all_draws ? "FOLDER" : "FILE.png"));
    cJSON *answer = ready ? dump_pictures(inspector, path, place, all_draws, &request, &error) : NULL;
    question_input_close(&input);
    return print_answer(arguments, answer, print_dump, &error);
}

const struct command dump_command = {
    .name = "dump",
    .summary = "Write the picture after a draw, or at the end, as a PNG",
    .operands = TAKES_FILE,
    .run = dump,
    .options =
        {
            {"output", 'o', "PATH", "the PNG, or with --draw all the folder"},
            {"draw", 0, "N|all", "the draw's target just after it"},
            {"call", 0, "N", "the same after any call, such as a clear or a blit"},
            {"frame", 0, "N", "the final picture of this frame (the default: of the last)"},
            DUMP_OPTIONS,
            EDIT_OPTIONS,
            FORCE_OPTION,
        },
};
