/* The `ctl` command. */
#include "cli/core/output.h"
#include "cli/live/steering.h"

static void print_status(const cJSON *status)
{
    print_from(status, "process {pid} is {paused?paused before}{paused!drawing} frame {frame}; overrides: ");
    print_overrides(status);
    if (json_number(status, "draws_left_alone"))
        printf("; draws left alone because later frames depend on them: %.0f", json_number(status, "draws_left_alone"));
    if (json_number(status, "pace_ms"))
        print_from(status, "; it waits {pace_ms} ms after each frame");
    if (json_number(status, "edited_programs"))
        print_from(status, "; edited programs: {edited_programs}");
    printf("\n");
}

static bool parse_override_request(const struct arguments *arguments, struct request *request, struct error *error)
{
    const char *names = option(arguments, "override"), *draws = option(arguments, "draws");
    *request = (struct request){.type = names ? REQUEST_OVERRIDE : REQUEST_STATUS, .overrides.draws.last = UINT64_MAX};
    if (!names && (draws || option(arguments, "program")))
        return fail(error, "--draws and --program limit an override to some draws; add --override");
    if (names && !parse_overrides(names, &request->overrides.active, error))
        return option_blame("override", error);
    return !draws || parse_range(draws, "draws", &request->overrides.draws, error) || option_blame("draws", error);
}

enum { MOST_REQUESTS = 3 };

/* Returns how many there are, or 0 on failure. */
static int parse_requests(const struct arguments *arguments, struct request requests[MOST_REQUESTS],
                          struct error *error)
{
    bool pause = option(arguments, "pause"), resume = option(arguments, "resume"), step = option(arguments, "step");
    double pace_ms = 0;
    if (!((pause + resume + step <= 1 || fail(error, "--pause, --step and --resume exclude each other; give one")) &&
          parse_override_request(arguments, &requests[0], error) &&
          options_amount(&arguments->options, "slow", "ms", &pace_ms, error) &&
          (pace_ms <= MAX_PACE_MS || fail(error, "--slow: give at most %d ms, or use --step", MAX_PACE_MS))))
        return 0;
    int count = requests[0].type != REQUEST_STATUS;
    if (resume || option(arguments, "slow"))
        requests[count++] = (struct request){.type = REQUEST_PACE, .pace_ms = (uint32_t)pace_ms};
    if (pause || resume || step)
        requests[count++] = (struct request){.type = pause    ? REQUEST_PAUSE
                                                     : resume ? REQUEST_RESUME
                                                              : REQUEST_STEP,
                                             .frames = 1};
    return count ?: 1;
}

static void warn_of_lasting_effects(const struct override_choice *choice)
{
    if (!(choice->active & PICTURE_OVERRIDES))
        return;
    if (override_choice_is_narrowed(choice))
        message("the chosen draws are overridden whatever depends on them, so what the program keeps of them stays "
                "wrong after the override ends");
    else
        message("draws that later frames depend on are left alone, but what the program reads back or saves of an "
                "overridden picture stays wrong after the override ends");
}

static bool limit_to_program(const struct arguments *arguments, struct control *control,
                             struct override_choice *overrides, struct error *error)
{
    AUTO(live_programs_finish) struct live_programs list = {0};
    struct shader_choice choice = {0};
    const struct live_program *found;
    bool chosen =
        live_programs_read(&list, control, error) && choose_live_program(arguments, &list, &choice, &found, error);
    overrides->program = choice.program;
    overrides->group = choice.group;
    return chosen;
}

static int ctl(const struct arguments *arguments)
{
    struct request requests[MOST_REQUESTS];
    AUTO(control_close) struct control control = {.fd = -1};
    struct reply reply;
    struct error error;
    int count = parse_requests(arguments, requests, &error);
    bool done =
        count > 0 && connect_to_pid(arguments, &control, &error) &&
        (!option(arguments, "program") || limit_to_program(arguments, &control, &requests[0].overrides, &error));
    if (done)
        warn_of_lasting_effects(&requests[0].overrides);
    for (int i = 0; done && i < count; i++)
        done = control_ask(&control, requests[i], &reply, &error);
    return print_answer(arguments, done ? control_describe_status(control.pid, &reply) : NULL, print_status, &error);
}

const struct command ctl_command = {
    .name = "ctl",
    .summary = "Switch a running program's overrides, or pause, step and resume it",
    .operands = TAKES_NOTHING,
    .run = ctl,
    .options =
        {
            PID_OPTIONS,
            {"override", 0, "A,B|none", "use these overrides from now on; see `glspy help overrides`"},
            {"draws", 0, "N|N-M", "apply the overrides only to these draws of each frame"},
            {"program", 0, "NAME", "apply the overrides only to the draws of this GL program"},
            {"pause", 0, NULL, "pause the program at the end of its frame"},
            {"step", 0, NULL, "draw one frame, and pause"},
            {"resume", 0, NULL, "end a pause or slow motion"},
            {"slow", 0, "MS", "slow motion: wait this long after each frame"},
        },
};
