#include "analysis/demo.h"

#include <errno.h>

#include "analysis/installation.h"
#include "analysis/questions.h"
#include "analysis/run_summary.h"
#include "common/base/files.h"
#include "common/json/json.h"
#include "replay/questions/picture/dump.h"
#include "common/base/output/output_file.h"
#include "common/base/process.h"

enum { TIMED_FRAMES = 40, CAPTURED_FRAME = 20 };

/* The scene runs quietly, and without the user's GLSPY_OVERRIDE. */
static void prepare_scene(struct launch *launch, char *const *command)
{
    launch->command = command;
    launch_set(launch, "QUIET", "1");
    launch_set(launch, "OVERRIDE", "");
}

static bool run_scene(struct launch *launch, struct error *error)
{
    AUTO_FREE char *scene = installed_file("glspy-demo", error);
    prepare_scene(launch, (char *[]){scene, NULL});
    bool ran = scene && launch_run(launch, error);
    launch->command = NULL;
    return ran && ((launch->ended_by_us && !launch_report(launch, REPORT_FAILED)) ||
                   fail(error, "the demo scene did not run to its end; see `glspy doctor`"));
}

/* Frame times drift from one run to the next, so the overrides are left to the diagnosis, which interleaves them. */
static bool time_scene(cJSON *runs, struct error *error)
{
    AUTO(launch_finish) struct launch launch = {0};
    launch_set(&launch, "FRAMES", "%d", TIMED_FRAMES);
    if (!run_scene(&launch, error))
        return false;
    cJSON *run = run_summary(&launch);
    json_add_text(run, "override", "");
    cJSON_AddItemToArray(runs, run);
    return true;
}

static bool is_capture_of_scene(const char *path)
{
    struct capture_file *capture = capture_open(path, &(struct error){0});
    AUTO_FREE char *program = command_program_name(capture ? capture->command : NULL);
    capture_close(capture);
    return strcmp(program, "glspy-demo") == 0;
}

/* Only an earlier demo's capture is replaced. */
static bool capture_scene(const char *path, struct error *error)
{
    char *older = NULL;
    if (!is_capture_of_scene(path) && !output_older_keep(path, &older, error))
        return false;
    AUTO(launch_finish) struct launch launch = {0};
    launch_set(&launch, "CAPTURE", "%d", CAPTURED_FRAME);
    launch_set(&launch, "OUT", "%s", path);
    launch_set(&launch, "EXIT", "1");
    bool ran = run_scene(&launch, error);
    output_older_settle(path, older);
    return ran;
}

static bool add_pictures(cJSON *answer, struct inspector *inspector, const char *folder, struct error *error)
{
    struct dump_request request = {.buffer = {0, -1}};
    AUTO_FREE char *path = text_format("%s/frame.png", folder);
    char *older = NULL;
    bool done = (png_file_is_ours(path) || output_older_keep(path, &older, error)) &&
                cJSON_AddItemToObject(answer, "pictures", dump_each_draw(inspector, &request, folder, error)) &&
                cJSON_AddItemToObject(
                    answer, "picture",
                    dump_place_to_file(inspector, (struct place){PLACE_LAST_FRAME, 0}, &request, path, error));
    output_older_settle(path, older);
    return done;
}

static cJSON *diagnose_scene(const struct demo *demo, struct error *error)
{
    AUTO_FREE char *scene = installed_file("glspy-demo", error);
    AUTO(launch_finish) struct launch launch = {0};
    struct question_input input = {.launch = &launch, .progress = demo->progress};
    prepare_scene(&launch, (char *[]){scene, demo->plant ? "--plant" : NULL, (char *)demo->plant, NULL});
    const char *words[] = {"seconds", demo->seconds, NULL};
    return scene ? question_ask_with(&diagnose_question, &input, words, error) : NULL;
}

cJSON *demo_run(struct demo *demo, struct error *error)
{
    if (!folder_create(demo->folder)) {
        error_set(error, "cannot make the folder %s: %s; choose another with -o", demo->folder, strerror(errno));
        return NULL;
    }
    AUTO_FREE char *path = text_format("%s/frame.glspy", demo->folder);
    AUTO_JSON cJSON *runs = cJSON_CreateArray();
    if (!time_scene(runs, error) || !capture_scene(path, error))
        return NULL;
    struct question_input input = {.paths = {path}};
    struct asking verifying = {.options.specs = verify_question.options};
    cJSON *answer = question_ask(&verify_question, &input, &verifying, error);
    bool has_pictures = answer && add_pictures(answer, input.inspector, demo->folder, error);
    demo->replay_differs = verifying.check_failed;
    bytes_finish(&verifying.attachment);
    question_input_close(&input);
    if (!has_pictures || !cJSON_AddItemToObject(answer, "diagnosis", diagnose_scene(demo, error)))
        return json_discard(answer);
    cJSON_AddItemToObject(answer, "runs", cJSON_Duplicate(runs, true));
    json_add_text(answer, "capture", path);
    json_add_text(answer, "folder", demo->folder);
    return answer;
}
