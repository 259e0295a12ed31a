#include "analysis/demo.h"

#include <stdio.h>

#include "analysis/diagnose/diagnose.h"
#include "cli/capture/printing.h"
#include "common/options/settings.h"

static void print_demo(const cJSON *answer)
{
    const cJSON *run = json_at(answer, "runs")->child;
    print_from(answer, "On {renderer}, the scene has %.0f draws a frame.\n", json_number(run, "draws_per_frame"));
    print_from(run,
               "The median of {frames} frames takes {frame_ms.median:.2f} ms, with {cpu_ms.median:.2f} ms of CPU time");
    if (cJSON_IsObject(json_at(run, "gpu_ms")))
        print_from(run, " and {gpu_ms.median:.2f} ms of GPU time (by {gpu_method})");
    json_for_each(note, run, "gpu_notes")
        print_from(note, ".\nIn {frames#frame}, {text}");
    printf(".\n");
    printf("\nCaptured and replayed a frame: ");
    print_verification(answer);
    print_from(answer, "Its picture, and one after each of its %d draws, are in {folder}/\n",
               json_length(answer, "pictures"));
    print_from(answer, "To walk through them: glspy step {capture}\n\n");
    print_diagnosis(json_at(answer, "diagnosis"));
}

static int run_demo(const struct arguments *arguments)
{
    static const char *const plants[] = {"cpu",     "draw-calls", "vertex", "fragment",
                                         "texture", "blend",      "upload", "sync"};
    const char *plant = option(arguments, "plant");
    struct error error;
    int index = 0;
    if (!diagnosis_parse_times(&arguments->options, &(struct diagnosis_request){0}, &error) ||
        (plant && !parse_choice(plant, "bottleneck", plants, LENGTH(plants), &index, &error)))
        return print_failure(arguments->json, &error);
    message("timing the demo scene, capturing a frame of it, and then diagnosing it");
    struct demo demo = {.folder = option(arguments, "output") ?: "glspy-demo-output",
                        .plant = plant ? plants[index] : NULL,
                        .seconds = option(arguments, "seconds"),
                        .progress = show_progress};
    cJSON *answer = demo_run(&demo, &error);
    clear_progress();
    return print_answer(arguments, answer, print_demo, &error) ?: demo.replay_differs ? EXIT_DIFFERS : EXIT_DONE;
}

const struct command demo_command = {
    .name = "demo",
    .summary = "See glspy at work: time, capture, replay and diagnose the bundled scene",
    .operands = TAKES_NOTHING,
    .run = run_demo,
    .options = {{"output", 'o', "FOLDER", "write the capture and its pictures here (the default: glspy-demo-output)"},
                {"plant", 0, "KIND", "give the scene this bottleneck for the diagnosis: cpu, vertex, blend and so on"},
                SECONDS_OPTION},
};
