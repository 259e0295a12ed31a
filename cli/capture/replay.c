/* The `replay` command, which times a replay or asks verify_question. */
#include "cli/capture/printing.h"
#include "cli/core/asking.h"
#include "replay/engine/loop/loop.h"
#include "replay/questions/verify/verify.h"

static void print_replay(const cJSON *answer)
{
    print_from(answer, "replayed {frames#frame} on {renderer}");
    if (json_at(answer, "ms_per_frame"))
        print_from(answer, ", {ms_per_frame:.2f} ms a frame %s",
                   json_at(answer, "turns") ? "after the first loop" : "including the driver's shader compiles");
    printf("\n");
}

static cJSON *time_replay(struct capture_file *capture, uint64_t loops, bool ignore_needs, struct error *error)
{
    if (loops > 1)
        return replay_loop(capture, loops, ignore_needs, error);
    cJSON *answer = capture_answer(capture);
    return replay_whole(capture, ignore_needs, NULL, answer, error) ? answer : json_discard(answer);
}

static int replay(const struct arguments *arguments)
{
    if (option(arguments, "verify") || option(arguments, "tolerance") || option(arguments, "diff"))
        return asking_run(arguments);
    struct error error;
    uint64_t loops = 1;
    struct capture_file *capture =
        replay_parse_loops(&arguments->options, &loops, &error) ? capture_open(arguments->file, &error) : NULL;
    cJSON *answer = capture ? time_replay(capture, loops, option(arguments, "force"), &error) : NULL;
    capture_close(capture);
    return print_answer(arguments, answer, print_replay, &error);
}

const struct command replay_command = {
    .name = "replay",
    .question = &verify_question,
    .run = replay,
    .print = print_verification,
    .difference_option = "diff",
    .options = {{"verify", 0, NULL, "check the file, and compare its pictures and read-backs with the program's own"},
                {"diff", 0, "FILE.png", "verify, and write a picture of where the first differing picture differs"},
                DRIVER_OPTIONS},
};
