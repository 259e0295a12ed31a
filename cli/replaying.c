/* The commands that replay a capture once: replay and dump. */
#include <stdio.h>

#include "cli/output.h"
#include "common/format/settings.h"
#include "replay/dump.h"
#include "replay/verify.h"

static void print_replay(const cJSON *answer)
{
    double frames = json_number(answer, "frames");
    printf("replayed %.0f frame%s on %s", frames, plural(frames), printable(json_string(answer, "renderer")));
    if (json_at(answer, "ms_per_frame"))
        printf(", %.2f ms a frame with the driver's first-use compiles", json_number(answer, "ms_per_frame"));
    printf("\n");
}

static int replay(const struct arguments *arguments)
{
    struct error error;
    struct verify_request request = {
        .loops = 1, .difference_path = option(arguments, "diff"), .ignore_needs = option(arguments, "force")};
    request.verify = option(arguments, "verify") || option(arguments, "tolerance") || request.difference_path;
    bool ready = option_count(arguments, "loop", &request.loops, &error) &&
                 option_count(arguments, "tolerance", &request.tolerance, &error) &&
                 (request.loops > 0 || fail(&error, "--loop: 0 would replay nothing; give 1 or more"));
    struct capture_file *capture = ready ? capture_open(arguments->file, &error) : NULL;
    cJSON *answer = capture ? replay_whole(capture, &request, &error) : NULL;
    capture_close(capture);
    bool differs = answer && request.verify && !verdict_is_good(answer);
    return print_answer(arguments, answer, request.verify ? print_verdict : print_replay, &error)
               ?: differs ? EXIT_DIFFERS
                          : EXIT_DONE;
}

static void print_dump(const cJSON *answer)
{
    const cJSON *pictures = json_at(answer, "pictures"), *picture, *skipped = NULL;
    int written = 0;
    if (!json_at(answer, "folder")) {
        print_picture_line(pictures->child);
        return;
    }
    cJSON_ArrayForEach(picture, pictures) {
        written += !json_at(picture, "skipped");
        skipped = skipped ?: json_at(picture, "skipped") ? picture : NULL;
    }
    printf("wrote %d picture%s to %s\n", written, plural(written), printable(json_string(answer, "folder")));
    if (skipped)
        printf("skipped %d, first draw %.0f: %s\n", cJSON_GetArraySize(pictures) - written,
               json_number(skipped, "draw"), json_string(skipped, "skipped"));
}

static cJSON *dump_pictures(struct capture_file *capture, const struct arguments *arguments, struct place place,
                            bool all_draws, const struct dump_request *request, struct error *error)
{
    const char *path = option(arguments, "output");
    struct replay *replay =
        replay_create(capture, &(struct replay_options){.ignore_needs = option(arguments, "force")}, error);
    cJSON *found = !replay     ? NULL
                   : all_draws ? dump_all_draws(replay, capture, request, path, error)
                               : dump_to_file(replay, capture, place, request, path, error);
    cJSON *answer = found ? capture_answer(capture) : NULL;
    if (answer) {
        replay_describe(replay, answer);
        if (all_draws) {
            json_add_text(answer, "folder", path);
            cJSON_AddItemToObject(answer, "pictures", found);
        } else {
            cJSON_AddItemToArray(cJSON_AddArrayToObject(answer, "pictures"), found);
        }
    }
    replay_destroy(replay);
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
    struct capture_file *capture = ready ? capture_open(arguments->file, &error) : NULL;
    ready = capture && place_parse(capture, &where, &place, &error) &&
            (option(arguments, "output") ||
             fail(&error, "dump needs a place for the picture; add -o %s", all_draws ? "FOLDER" : "FILE.png"));
    cJSON *answer = ready ? dump_pictures(capture, arguments, place, all_draws, &request, &error) : NULL;
    capture_close(capture);
    return print_answer(arguments, answer, print_dump, &error);
}

const struct command replay_command = {
    .name = "replay",
    .summary = "Replay a capture, and check it against what the program drew",
    .operands = TAKES_FILE,
    .run = replay,
    .options =
        {
            {"verify", 0, NULL, "check the file, and compare pictures and read-backs with the program's"},
            {"tolerance", 0, "N", "verify, letting each channel differ by N in 255"},
            {"diff", 0, "FILE.png", "verify, and draw where the first differing picture differs"},
            {"loop", 0, "N", "replay N times"},
            FORCE_OPTION,
        },
};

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
            FORCE_OPTION,
        },
};
