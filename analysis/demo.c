#include "analysis/demo.h"

#include <errno.h>

#include "analysis/installation.h"
#include "analysis/run_summary.h"
#include "common/base/files.h"
#include "common/json/json.h"
#include "replay/questions/picture/dump.h"
#include "replay/questions/verify/verify.h"
#include "common/base/output/output_file.h"
#include "common/base/process.h"

enum { TIMED_FRAMES = 40, CAPTURED_FRAME = 20 };

/* Finishes the launch, unless it went well. */
static bool run_scene(struct launch *launch, struct error *error)
{
    char *scene = installed_file("glspy-demo", error);
    launch->command = (char *[]){scene, NULL};
    launch_set(launch, "QUIET", "1");
    launch_set(launch, "OVERRIDE", "%s", "");
    bool ran = scene && launch_run(launch, error) &&
               ((launch->ended_by_us && !launch_report(launch, REPORT_FAILED)) ||
                fail(error, "the demo scene did not run to its end; see `glspy doctor`"));
    launch->command = NULL;
    free(scene);
    if (!ran)
        launch_finish(launch);
    return ran;
}

/* Frame times drift from one run to the next, so the overrides are left to the diagnosis, which interleaves them. */
static bool time_scene(cJSON *runs, struct error *error)
{
    struct launch launch = {0};
    launch_set(&launch, "FRAMES", "%d", TIMED_FRAMES);
    if (!run_scene(&launch, error))
        return false;
    cJSON *run = run_summary(&launch);
    json_add_text(run, "override", "");
    cJSON_AddItemToArray(runs, run);
    launch_finish(&launch);
    return true;
}

static bool is_capture_of_scene(const char *path)
{
    struct capture_file *capture = capture_open(path, &(struct error){0});
    char *program = command_program_name(capture ? capture->command : NULL);
    bool is_of_scene = strcmp(program, "glspy-demo") == 0;
    free(program);
    capture_close(capture);
    return is_of_scene;
}

/* Only an earlier demo's capture is replaced. */
static bool capture_scene(const char *path, struct error *error)
{
    char *older = NULL;
    if (!is_capture_of_scene(path) && !output_older_keep(path, &older, error))
        return false;
    struct launch launch = {0};
    launch_set(&launch, "CAPTURE", "%d", CAPTURED_FRAME);
    launch_set(&launch, "OUT", "%s", path);
    launch_set(&launch, "EXIT", "1");
    bool ran = run_scene(&launch, error);
    output_older_settle(path, older);
    launch_finish(&launch);
    return ran;
}

static bool add_pictures(cJSON *answer, struct capture_file *capture, const char *folder, struct error *error)
{
    struct dump_request request = {.buffer = {0, -1}};
    struct replay *replay = replay_create(capture, &(struct replay_options){0}, error);
    char *path = text_format("%s/frame.png", folder), *older = NULL;
    bool done = replay && (png_file_is_ours(path) || output_older_keep(path, &older, error)) &&
                cJSON_AddItemToObject(answer, "pictures", dump_all_draws(replay, capture, &request, folder, error)) &&
                cJSON_AddItemToObject(
                    answer, "picture",
                    dump_to_file(replay, capture, (struct place){PLACE_LAST_FRAME, 0}, &request, path, error));
    output_older_settle(path, older);
    free(path);
    replay_destroy(replay);
    return done;
}

static cJSON *diagnose_scene(const char *plant, struct diagnosis_request request, struct error *error)
{
    char *scene = installed_file("glspy-demo", error);
    struct launch launch = {.command = (char *[]){scene, plant ? "--plant" : NULL, (char *)plant, NULL}};
    launch_set(&launch, "QUIET", "1");
    launch_set(&launch, "OVERRIDE", "%s", "");
    request.launch = &launch;
    cJSON *answer = scene ? diagnose(&request, error) : NULL;
    launch_finish(&launch);
    free(scene);
    return answer;
}

cJSON *demo_run(const char *folder, const char *plant, const struct diagnosis_request *request, struct error *error)
{
    if (!folder_create(folder)) {
        error_set(error, "cannot make the folder %s: %s; choose another with -o", folder, strerror(errno));
        return NULL;
    }
    char *path = text_format("%s/frame.glspy", folder);
    cJSON *runs = cJSON_CreateArray();
    struct capture_file *capture =
        time_scene(runs, error) && capture_scene(path, error) ? capture_open(path, error) : NULL;
    cJSON *answer = capture ? replay_whole(capture, &(struct verify_request){.verify = true, .loops = 1}, error) : NULL;
    if (answer && add_pictures(answer, capture, folder, error) &&
        cJSON_AddItemToObject(answer, "diagnosis", diagnose_scene(plant, *request, error))) {
        cJSON_AddItemToObject(answer, "runs", runs);
        json_add_text(answer, "capture", path);
        json_add_text(answer, "folder", folder);
    } else {
        cJSON_Delete(runs);
        cJSON_Delete(answer);
        answer = NULL;
    }
    capture_close(capture);
    free(path);
    return answer;
}
