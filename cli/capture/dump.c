/* The `dump` command. */
#include "replay/questions/picture/dump.h"

#include "cli/capture/printing.h"
#include "cli/core/asking.h"
#include "common/options/settings.h"

static void print_legend(const cJSON *overlay)
{
    if (!overlay)
        return;
    print_from(overlay, "{name}{approximate? (approximate)}");
    print_if_present(overlay, " of pass {pass}: {fragments} fragments from {draws#draw}, at most {most} on a pixel");
    printf("\n");
    json_for_each(line, overlay, "legend")
        print_from(line, "  {color}  {meaning:-22s} {pixels:8.0f} pixel%s\n", plural(json_number(line, "pixels")));
}

static void print_dump(const cJSON *answer)
{
    const cJSON *pictures = json_at(answer, "pictures"), *skipped = NULL;
    int written = 0;
    if (!json_at(answer, "folder")) {
        print_picture_line(pictures->child);
        print_if_present(pictures->child, "pixels with NaN: {nan}; with infinity: {infinite}\n");
        print_legend(json_at(pictures->child, "overlay"));
        return;
    }
    json_for_each_in(picture, pictures) {
        written += !json_at(picture, "skipped");
        skipped = skipped ?: json_at(picture, "skipped") ? picture : NULL;
    }
    print_from(answer, "wrote %d picture%s to {folder}\n", written, plural(written));
    if (skipped)
        print_from(skipped, "skipped %d, first draw {draw}: {skipped}\n", cJSON_GetArraySize(pictures) - written);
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
    AUTO(question_input_close) struct question_input input = asking_input(arguments);
    struct inspector *inspector = ready ? asking_open_edited(arguments, &input, &error) : NULL;
    ready = inspector && place_parse(inspector->capture, &where, &place, &error) &&
            (path || fail(&error, "dump needs a place for the picture; add -o %s", all_draws ? "FOLDER" : "FILE.png"));
    cJSON *answer = ready ? dump_pictures(inspector, path, place, all_draws, &request, &error) : NULL;
    return print_answer(arguments, answer, print_dump, &error);
}

const struct command dump_command = {
    .name = "dump",
    .summary = "Write the framebuffer after a draw, or a frame's final picture, as a PNG",
    .operands = TAKES_FILE,
    .run = dump,
    .options =
        {
            {"output", 'o', "PATH", "the PNG file to write; with `--draw all`, a folder"},
            {"draw", 0, "N|all", "the framebuffer just after this draw, or after each draw"},
            {"call", 0, "N", "the framebuffer just after this call, such as a clear or a blit"},
            {"frame", 0, "N", "the final picture of this frame (the default: the last frame)"},
            DUMP_OPTIONS,
            EDIT_OPTIONS,
            DRIVER_OPTIONS,
        },
};
