#include "cli/step/stepper.h"

#include <inttypes.h>
#include <strings.h>

#include "cli/capture/printing.h"
#include "cli/core/asking.h"
#include "cli/core/terminal_picture.h"
#include "cli/step/step_questions.h"
#include "common/base/output/output_file.h"
#include "common/base/text.h"
#include "common/options/settings.h"
#include "replay/questions/outline/listing.h"

enum { ROWS_FOR_TEXT = 5 };

static const uint64_t *draw_calls(const struct stepper *stepper)
{
    return stepper->capture->index.draw_calls.items;
}

/* With --json the item joins the steps, and otherwise it is printed and freed. */
static void give(struct stepper *stepper, cJSON *item, void (*print)(const cJSON *))
{
    if (!cJSON_AddItemToArray(stepper->steps, item)) {
        print(item);
        cJSON_Delete(item);
    }
}

static void give_call(cJSON *call, void *stepper)
{
    give(stepper, call, print_call);
}

static bool list_calls(struct stepper *stepper, uint64_t first, struct error *error)
{
    const struct outline *outline = outline_get(stepper->inspector, error);
    return outline && capture_list_calls(outline, &(struct call_filter){.calls = {first, stepper->call}}, give_call,
                                         stepper, error);
}

static struct place place_here(const struct stepper *stepper)
{
    return is_at_draw(stepper) ? (struct place){PLACE_DRAW, draws_before(stepper)}
                               : (struct place){PLACE_CALL, stepper->call};
}

static bool show(struct stepper *stepper, struct error *error)
{
    struct picture picture;
    cJSON *item = NULL;
    struct place place = place_here(stepper);
    if (stepper->shows_pictures && overlay_check_place(stepper->inspector, stepper->request.overlay, &place, error) &&
        (item = dump_place(stepper->inspector, place, &stepper->request, &picture, error))) {
        terminal_show_picture(&picture, ROWS_FOR_TEXT);
        picture_finish(&picture);
        give(stepper, item, print_picture_line);
    } else if (stepper->shows_pictures) {
        message("%s", error->text);
    }
    return list_calls(stepper, stepper->call, error);
}

bool stepper_go(struct stepper *stepper, struct place place, struct error *error)
{
    if (!place_check(stepper->capture, place, error))
        return false;
    stepper->call = place.kind == PLACE_DRAW ? draw_calls(stepper)[place.number] : place.number;
    return show(stepper, error);
}

static bool next(struct stepper *stepper, const char *text, struct error *error)
{
    uint64_t steps = 1, first = draws_before(stepper) + is_at_draw(stepper), left = draw_count(stepper) - first;
    if (*text && !parse_count(text, &steps, error))
        return false;
    if (left == 0)
        return fail(error, "there is no later draw");
    return steps == 0 || stepper_go(stepper, (struct place){PLACE_DRAW, first + MIN(steps, left) - 1}, error);
}

static bool previous(struct stepper *stepper, const char *text, struct error *error)
{
    uint64_t steps = 1, before = draws_before(stepper);
    if (*text && !parse_count(text, &steps, error))
        return false;
    if (before == 0)
        return fail(error, "there is no earlier draw");
    return steps == 0 || stepper_go(stepper, (struct place){PLACE_DRAW, steps < before ? before - steps : 0}, error);
}

static bool go_to_draw(struct stepper *stepper, const char *text, struct error *error)
{
    struct place place = {PLACE_DRAW, draw_count(stepper) ? draw_count(stepper) - 1 : 0};
    return (strcasecmp(text, "last") == 0 || parse_count(text, &place.number, error)) &&
           stepper_go(stepper, place, error);
}

static bool go_to_call(struct stepper *stepper, const char *text, struct error *error)
{
    struct place place = {PLACE_CALL, stepper->call};
    return *text ? parse_count(text, &place.number, error) && stepper_go(stepper, place, error)
                 : list_calls(stepper, stepper->call, error);
}

static bool list(struct stepper *stepper, const char *unused, struct error *error)
{
    (void)unused;
    uint64_t before = draws_before(stepper);
    return list_calls(stepper, before ? draw_calls(stepper)[before - 1] + 1 : 0, error);
}

static bool choose_buffer(struct stepper *stepper, const char *text, struct error *error)
{
    stepper->request.buffer = *text ? stepper->request.buffer : (struct buffer_choice){0, -1};
    return (!*text || parse_buffer_choice(text, &stepper->request.buffer, error)) && show(stepper, error);
}

static bool dump(struct stepper *stepper, const char *text, struct error *error)
{
    size_t length = strlen(text);
    bool is_quoted = length > 1 && strchr("\"'", text[0]) && text[length - 1] == text[0];
    struct place place = place_here(stepper);
    if (!overlay_check_place(stepper->inspector, stepper->request.overlay, &place, error))
        return false;
    AUTO_FREE char *path =
        length ? text_format("%.*s", (int)(length - 2 * is_quoted), text + is_quoted)
               : text_format("%s-%04" PRIu64 ".png", place.kind == PLACE_DRAW ? "draw" : "call", place.number);
    char *older = NULL;
    cJSON *item = length || output_older_keep(path, &older, error)
                      ? dump_place_to_file(stepper->inspector, place, &stepper->request, path, error)
                      : NULL;
    output_older_settle(path, older);
    if (!item)
        return false;
    give(stepper, item, print_picture_line);
    return true;
}

/* The options apply until the next `show`. The buffer stays as it is unless they name one. */
static bool choose_view(struct stepper *stepper, const char *text, struct error *error)
{
    static const struct command word = {.name = "dump", .operands = TAKES_FILE, .options = {DUMP_OPTIONS}};
    AUTO(prompt_line_finish) struct prompt_line line = {0};
    struct dump_request request;
    if (!prompt_line_parse(&line, &word, text, error) || !dump_request_parse(&line.arguments.options, &request, error))
        return false;
    request.buffer = option(&line.arguments, "buffer") ? request.buffer : stepper->request.buffer;
    stepper->request = request;
    return show(stepper, error);
}

static bool ask(struct stepper *stepper, const struct command *command, const char *text, struct error *error)
{
    cJSON *answer;
    if (!step_question_ask(stepper->input, command, text, stepper->call, &answer, error))
        return false;
    if (answer)
        give(stepper, answer, command->print);
    return true;
}

static bool show_edits(struct stepper *stepper, struct error *error)
{
    struct command command = step_question_command(&edits_question);
    stepper->warnings_shown = 0;
    return ask(stepper, &command, "", error) && show(stepper, error);
}

static bool what_if(struct stepper *stepper, const char *text, struct error *error)
{
    static const struct command word = {.name = "step", .operands = TAKES_FILE, .options = {EDIT_OPTIONS}};
    AUTO(prompt_line_finish) struct prompt_line line = {0};
    return prompt_line_parse(&line, &word, text, error) && asking_open_edited(&line.arguments, stepper->input, error) &&
           show_edits(stepper, error);
}

static bool revert(struct stepper *stepper, const char *text, struct error *error)
{
    uint64_t id;
    if (!*text)
        edits_revert_after(stepper->inspector, 0);
    return (!*text || (parse_count(text, &id, error) && edits_revert(stepper->inspector, id, error))) &&
           show_edits(stepper, error);
}

static bool quit(struct stepper *stepper, const char *unused, struct error *error)
{
    (void)unused, (void)error;
    return stepper->quit = true;
}

static bool help(struct stepper *stepper, const char *unused, struct error *error);

/* An abbreviation means the first of these that starts with it. */
static const struct word {
    const char *name, *operand, *help;
    bool (*run)(struct stepper *stepper, const char *text, struct error *error);
} words[] = {
    {"next", "[N]", "go forward by one draw, or by N; Enter alone also goes forward", next},
    {"previous", "[N]", "go back by one draw, or by N", previous},
    {"goto", "N|last", "go to draw N; the number alone does the same", go_to_draw},
    {"call", "[N]", "show the call, or go to any call, such as a clear", go_to_call},
    {"list", "", "show the calls since the previous draw", list},
    {"show", "[OPTION...]", "show the picture again; options of `dump` apply to it from now on", choose_view},
    {"buffer", "[NAME]", "look at color, colorK, depth or stencil", choose_buffer},
    {"dump", "[FILE]", "write the picture as a PNG", dump},
    {"if", "[OPTION...]", "from now on replay with --skip, --uniform, --set or --use-shader", what_if},
    {"undo", "[N]", "take back edit N, or all edits", revert},
    {"help", "", "show this", help},
    {"quit", "", "leave the prompt, as Ctrl-D does", quit},
};

static bool help(struct stepper *stepper, const char *unused, struct error *error)
{
    (void)stepper, (void)unused, (void)error;
    for (size_t i = 0; i < LENGTH(words); i++)
        printf("  %s %-*s %s\n", words[i].name, 17 - (int)strlen(words[i].name), words[i].operand, words[i].help);
    printf("A word's first letter is enough.\n\n");
    step_questions_print_help();
    return true;
}

bool stepper_run_line(struct stepper *stepper, char *line, bool interactive, struct error *error)
{
    line = text_trim(text_skip_byte_order_mark(line));
    size_t length = strcspn(line, SPACES);
    if (*line == '#' || (length == 0 && !interactive))
        return true;
    if (*line >= '0' && *line <= '9')
        return go_to_draw(stepper, line, error);
    const char *rest = line + length + strspn(line + length, SPACES);
    for (size_t i = 0; i < LENGTH(words); i++)
        if (strncasecmp(words[i].name, line, length) == 0)
            return words[i].run(stepper, rest, error);
    struct command command;
    if (step_question_find(line, length, &command))
        return ask(stepper, &command, rest, error);
    return fail(error, "there is no word '%.*s' at this prompt; type help for the list", (int)length, line);
}
