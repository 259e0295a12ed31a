#include "analysis/doctor.h"

#include "cli/core/output.h"

static void print_findings(const cJSON *answer)
{
    json_for_each(finding, answer, "findings")
        print_from(finding, "{status:-8s} {topic:-20s} {text}\n");
}

static int doctor(const struct arguments *arguments)
{
    cJSON *answer = doctor_examine();
    bool ok = json_bool(answer, "ok");
    print_answer(arguments, answer, print_findings, NULL);
    return ok ? EXIT_DONE : EXIT_UNUSABLE;
}

const struct command doctor_command = {
    .name = "doctor",
    .summary = "Check which of glspy's features work on this machine and its driver",
    .operands = TAKES_NOTHING,
    .run = doctor,
    .options = {{"device", 0, "N", "check this device, not the first GPU"}},
};
