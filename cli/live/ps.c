/* The `ps` command. */
#include "cli/core/output.h"
#include "cli/live/steering.h"

enum { LISTING_TIMEOUT_S = 1 };

static void print_programs(const cJSON *answer)
{
    if (json_length(answer, "programs") == 0) {
        printf("none of your programs is drawing under the shim; start one with `glspy run`\n");
        return;
    }
    printf("%8s %-12s %9s %9s %7s %7s %7s %7s  %s\n", "pid", "state", "frame", "frame ms", "cpu", "wait", "idle", "fps",
           "command");
    json_for_each(program, answer, "programs") {
        const char *state = json_optional_bool(program, "paused")       ? "paused"
                            : cJSON_IsNull(json_at(program, "drawing")) ? "unknown"
                            : json_bool(program, "drawing")             ? "drawing"
                                                                        : "not drawing";
        print_from(program, "{pid:8.0f} %-12s ", state);
        if (cJSON_IsNumber(json_at(program, "frame_ms")))
            print_from(program, "{frame:9.0f} {frame_ms:9.2f}");
        else
            printf("%9s %9s", "", "");
        print_from(program, cJSON_IsNumber(json_at(program, "cpu_ms")) ? " {cpu_ms:7.2f} {wait_ms:7.2f} {idle_ms:7.2f}"
                                                                       : "                        ");
        double fps = json_optional_bool(program, "drawing") ? json_number(program, "fps") : 0;
        printf(fps > 0 ? " %7.1f" : "        ", fps);
        print_from(program, "  {command:.60s}\n");
    }
}

static int ps(const struct arguments *arguments)
{
    return print_answer(arguments, control_list(LISTING_TIMEOUT_S, NULL), print_programs, NULL);
}

const struct command ps_command = {
    .name = "ps",
    .summary = "List your programs that run under the shim",
    .operands = TAKES_NOTHING,
    .run = ps,
};
