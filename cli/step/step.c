/* The prompt that steps through a capture's draws. */
#include <editline/readline.h>
#include <inttypes.h>
#include <locale.h>
#include <unistd.h>

#include "cli/core/asking.h"
#include "cli/core/output.h"
#include "cli/core/terminal_picture.h"
#include "cli/step/stepper.h"

static void show_new_warnings(struct stepper *stepper)
{
    AUTO_JSON cJSON *answer = cJSON_CreateObject();
    replay_describe(stepper->replay, answer);
    const cJSON *warnings = json_at(answer, "warnings");
    for (; stepper->warnings_shown < cJSON_GetArraySize(warnings); stepper->warnings_shown++)
        message("warning: %s", printable(cJSON_GetArrayItem(warnings, stepper->warnings_shown)->valuestring));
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

/* A bad line does not stop a script, but makes the command fail in the end. At a terminal it is only reported. */
static int run_prompt(struct stepper *stepper)
{
    bool interactive = isatty(STDIN_FILENO) && !stepper->steps, failed = false;
    struct error error;
    if (interactive)
        setlocale(LC_CTYPE, "");
    if (!stepper_go(stepper, (struct place){draw_count(stepper) ? PLACE_DRAW : PLACE_CALL, 0}, &error))
        return print_failure(false, &error);
    if (interactive)
        printf("Press Enter for the next draw, or type help for all the words.\n");
    for (char *line; !stepper->quit && fflush(stdout) == 0 && (line = read_line(stepper, interactive)); free(line)) {
        if (!stepper_run_line(stepper, line, interactive, &error))
            failed |= print_failure(false, &error) && !interactive;
        show_new_warnings(stepper);
    }
    return failed ? EXIT_UNUSABLE : EXIT_DONE;
}

static int step(const struct arguments *arguments)
{
    struct error error;
    AUTO(question_input_close) struct question_input input = asking_input(arguments);
    struct stepper stepper = {
        .input = &input,
        .request.buffer = {0, -1},
        .shows_pictures = !arguments->json && !option(arguments, "no-picture") && terminal_shows_pictures(),
    };
    stepper.inspector = asking_open_edited(arguments, &input, &error);
    stepper.capture = stepper.inspector ? stepper.inspector->capture : NULL;
    if (stepper.capture && place_check(stepper.capture, (struct place){PLACE_CALL, 0}, &error))
        stepper.replay = inspector_replay(stepper.inspector, &error);
    if (!stepper.replay)
        return print_failure(arguments->json, &error);
    AUTO_JSON cJSON *answer = capture_answer(stepper.capture);
    print_caveats(answer);
    stepper.steps = arguments->json ? cJSON_AddArrayToObject(answer, "steps") : NULL;
    int status = run_prompt(&stepper);
    replay_describe(stepper.replay, answer);
    json_add_count(answer, "starts", replay_starts(stepper.replay));
    if (arguments->json)
        print_json(answer);
    return status;
}

const struct command step_command = {
    .name = "step",
    .summary = "Step through a capture's draws at a prompt, or by commands from a pipe",
    .operands = TAKES_FILE,
    .run = step,
    .options = {{"no-picture", 0, NULL, "do not show pictures in the terminal"}, EDIT_OPTIONS, DRIVER_OPTIONS},
};
