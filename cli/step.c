/* The prompt that steps through a capture's draws. */
#include <editline/readline.h>
#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#include "cli/output.h"
#include "cli/terminal_picture.h"
#include "common/format/settings.h"
#include "replay/dump.h"
#include "replay/listing.h"

#define SPACES " \t\r\n"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
enum { ROWS_FOR_TEXT = 5 };

struct stepper {
    struct inspector *inspector;
    struct capture_file *capture;
    struct replay *replay;
    struct dump_request request;
    uint64_t call;
    bool shows_pictures, quit;
    int warnings_shown;
    cJSON *steps; /* with --json, the answers so far; else NULL */
};

static const uint64_t *draw_calls(const struct stepper *stepper)
{
    return stepper->capture->index.draw_calls.items;
}

static uint64_t draw_count(const struct stepper *stepper)
{
    return stepper->capture->index.draw_calls.count;
}

static uint64_t draws_before(const struct stepper *stepper)
{
    return draws_before_call(stepper->capture, stepper->call);
}

static bool is_at_draw(const struct stepper *stepper)
{
    return call_is_draw(stepper->capture, stepper->call);
}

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

static void show_new_warnings(struct stepper *stepper)
{
    cJSON *answer = cJSON_CreateObject();
    replay_describe(stepper->replay, answer);
    const cJSON *warnings = json_at(answer, "warnings");
    for (; stepper->warnings_shown < cJSON_GetArraySize(warnings); stepper->warnings_shown++)
        message("warning: %s", printable(cJSON_GetArrayItem(warnings, stepper->warnings_shown)->valuestring));
    cJSON_Delete(answer);
}

static bool show(struct stepper *stepper, const char *unused, struct error *error)
{
    (void)unused;
    struct picture picture;
    cJSON *item = NULL;
    if (stepper->shows_pictures &&
        (item = dump_picture(stepper->replay, stepper->capture, (struct place){PLACE_CALL, stepper->call},
                             &stepper->request, &picture, error))) {
        terminal_show_picture(&picture, ROWS_FOR_TEXT);
        picture_finish(&picture);
        give(stepper, item, print_picture_line);
    } else if (stepper->shows_pictures) {
        message("%s", error->text);
    }
    return list_calls(stepper, stepper->call, error);
}

static bool go(struct stepper *stepper, struct place place, struct error *error)
{
    if (!place_check(stepper->capture, place, error))
        return false;
    stepper->call = place.kind == PLACE_DRAW ? draw_calls(stepper)[place.number] : place.number;
    return show(stepper, "", error);
}

static bool next(struct stepper *stepper, const char *text, struct error *error)
{
    uint64_t steps = 1, first = draws_before(stepper) + is_at_draw(stepper), left = draw_count(stepper) - first;
    if (*text && !parse_count(text, &steps, error))
        return false;
    if (left == 0)
        return fail(error, "there is no later draw");
    return steps == 0 || go(stepper, (struct place){PLACE_DRAW, first + (steps < left ? steps : left) - 1}, error);
}

static bool previous(struct stepper *stepper, const char *text, struct error *error)
{
    uint64_t steps = 1, before = draws_before(stepper);
    if (*text && !parse_count(text, &steps, error))
        return false;
    if (before == 0)
        return fail(error, "there is no earlier draw");
    return steps == 0 || go(stepper, (struct place){PLACE_DRAW, steps < before ? before - steps : 0}, error);
}

static bool go_to_draw(struct stepper *stepper, const char *text, struct error *error)
{
    struct place place = {PLACE_DRAW, draw_count(stepper) ? draw_count(stepper) - 1 : 0};
    return (strcasecmp(text, "last") == 0 || parse_count(text, &place.number, error)) && go(stepper, place, error);
}

static bool go_to_call(struct stepper *stepper, const char *text, struct error *error)
{
    struct place place = {PLACE_CALL, stepper->call};
    return *text ? parse_count(text, &place.number, error) && go(stepper, place, error)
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
    return (!*text || parse_buffer_choice(text, &stepper->request.buffer, error)) && show(stepper, "", error);
}

static bool dump(struct stepper *stepper, const char *text, struct error *error)
{
    size_t length = strlen(text);
    bool is_quoted = length > 1 && strchr("\"'", text[0]) && text[length - 1] == text[0];
    struct place place = is_at_draw(stepper) ? (struct place){PLACE_DRAW, draws_before(stepper)}
                                             : (struct place){PLACE_CALL, stepper->call};
    char *path = length ? text_format("%.*s", (int)(length - 2 * is_quoted), text + is_quoted)
                        : text_format("%s-%04" PRIu64 ".png", place.kind == PLACE_DRAW ? "draw" : "call", place.number);
    cJSON *item = dump_to_file(stepper->replay, stepper->capture, place, &stepper->request, path, error);
    free(path);
    if (!item)
        return false;
    give(stepper, item, print_picture_line);
    return true;
}

static bool quit(struct stepper *stepper, const char *unused, struct error *error)
{
    (void)unused, (void)error;
    return stepper->quit = true;
}

static bool help(struct stepper *stepper, const char *unused, struct error *error);

/* The first that a word is the start of is meant. */
static const struct word {
    const char *name, *operand, *help;
    bool (*run)(struct stepper *stepper, const char *text, struct error *error);
} words[] = {
    {"next", "[N]", "go forward by one draw, or by N; so does an empty line", next},
    {"previous", "[N]", "go back", previous},
    {"goto", "N|last", "go to a draw; so does its number alone", go_to_draw},
    {"call", "[N]", "show the call, or go to any call, such as a clear", go_to_call},
    {"list", "", "show the calls since the previous draw", list},
    {"show", "", "show the picture and the call again", show},
    {"buffer", "[NAME]", "look at color, colorK, depth or stencil", choose_buffer},
    {"dump", "[FILE]", "write the picture as a PNG", dump},
    {"help", "", "show this", help},
    {"quit", "", "leave; so does Ctrl-D", quit},
};

static bool help(struct stepper *stepper, const char *unused, struct error *error)
{
    (void)stepper, (void)unused, (void)error;
    for (size_t i = 0; i < LENGTH(words); i++)
        printf("  %-8s %-7s %s\n", words[i].name, words[i].operand, words[i].help);
    printf("The first letter is enough.\n");
    return true;
}

static bool run_line(struct stepper *stepper, char *line, bool interactive, struct error *error)
{
    line += strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ? strlen(BYTE_ORDER_MARK) : 0;
    line += strspn(line, SPACES);
    for (size_t end = strlen(line); end > 0 && strchr(SPACES, line[end - 1]);)
        line[--end] = '\0';
    size_t length = strcspn(line, SPACES);
    if (*line == '#' || (length == 0 && !interactive))
        return true;
    if (*line >= '0' && *line <= '9')
        return go_to_draw(stepper, line, error);
    for (size_t i = 0; i < LENGTH(words); i++)
        if (strncasecmp(words[i].name, line, length) == 0)
            return words[i].run(stepper, line + length + strspn(line + length, SPACES), error);
    return fail(error, "there is no word '%.*s' here; type help", (int)length, line);
}

/* Returns NULL at the end of input. The caller frees it. */
static char *read_line(const struct stepper *stepper, bool interactive)
{
    char *line = NULL, prompt[64];
    if (!interactive) {
        if (getline(&line, &(size_t){0}, stdin) >= 0)
            return line;
        free(line);
        return NULL;
    }
    if (is_at_draw(stepper))
        snprintf(prompt, sizeof prompt, "draw %" PRIu64 " of 0-%" PRIu64 "> ", draws_before(stepper),
                 draw_count(stepper) - 1);
    else
        snprintf(prompt, sizeof prompt, "call %" PRIu64 "> ", stepper->call);
    if ((line = readline(prompt)) && *line)
        add_history(line);
    if (!line)
        putchar('\n');
    return line;
}

/* A mistake at the prompt is no failure; one in a script is, though the script goes on. */
static int converse(struct stepper *stepper)
{
    bool interactive = isatty(STDIN_FILENO) && !stepper->steps, failed = false;
    struct error error;
    if (interactive)
        setlocale(LC_CTYPE, "");
    if (!go(stepper, (struct place){draw_count(stepper) ? PLACE_DRAW : PLACE_CALL, 0}, &error))
        return print_failure(false, &error);
    if (interactive)
        printf("Enter steps to the next draw; help lists the rest.\n");
    for (char *line; !stepper->quit && fflush(stdout) == 0 && (line = read_line(stepper, interactive)); free(line)) {
        if (!run_line(stepper, line, interactive, &error))
            failed |= print_failure(false, &error) && !interactive;
        show_new_warnings(stepper);
    }
    return failed ? EXIT_UNUSABLE : EXIT_DONE;
}

static int step(const struct arguments *arguments)
{
    struct error error;
    struct stepper stepper = {
        .inspector = inspector_open(arguments->file,
                                    &(struct replay_options){.ignore_needs = option(arguments, "force")}, &error),
        .request.buffer = {0, -1},
        .shows_pictures = !arguments->json && !option(arguments, "no-picture") && terminal_shows_pictures(),
    };
    stepper.capture = stepper.inspector ? stepper.inspector->capture : NULL;
    if (stepper.capture && place_check(stepper.capture, (struct place){PLACE_CALL, 0}, &error))
        stepper.replay = inspector_replay(stepper.inspector, &error);
    int status = stepper.replay ? EXIT_DONE : print_failure(arguments->json, &error);
    if (stepper.replay) {
        cJSON *answer = capture_answer(stepper.capture);
        print_caveats(answer);
        stepper.steps = arguments->json ? cJSON_AddArrayToObject(answer, "steps") : NULL;
        status = converse(&stepper);
        replay_describe(stepper.replay, answer);
        if (arguments->json)
            print_json(answer);
        cJSON_Delete(answer);
    }
    inspector_close(stepper.inspector);
    return status;
}

const struct command step_command = {
    .name = "step",
    .summary = "Step through a capture's draws at a prompt, or by commands from a pipe",
    .operands = TAKES_FILE,
    .run = step,
    .options = {{"no-picture", 0, NULL, "do not draw in the terminal"}, FORCE_OPTION},
};
