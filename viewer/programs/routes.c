/* The routes under api/programs/PID/. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "analysis/live_shaders.h"
#include "analysis/questions.h"
#include "common/base/files.h"
#include "common/base/process.h"
#include "common/json/json.h"
#include "replay/glsl/shader_text.h"
#include "replay/image/picture.h"
#include "viewer/captures/worker.h"
#include "viewer/parts.h"

enum { REPLY_TIMEOUT_S = 12, CAPTURE_TIMEOUT_S = 120, USUAL_PREVIEW_SIZE = 480 };

struct call {
    struct viewer *viewer;
    pid_t pid;
    struct link *link;
    struct control control;
    struct options options;
    struct exchange *exchange;
    struct error *error;
};

static bool open_control(struct call *call, double timeout_s)
{
    return links_open_side(&call->viewer->links, &call->control, call->pid, timeout_s, call->error);
}

static bool answer_frames(struct call *call)
{
    uint64_t since = 0;
    return options_count(&call->options, "since", &since, call->error) &&
           exchange_answer(call->exchange, link_describe(call->link, since), NULL);
}

static bool answer_picture(struct call *call, const struct bytes *payload)
{
    struct reader reader = {.data = payload->data, .size = payload->size};
    const struct preview *head = reader_take(&reader, sizeof *head);
    const void *rgba = head ? reader_take(&reader, (uint64_t)head->width * head->height * 4) : NULL;
    AUTO_FREE struct bytes png = {0};
    if (rgba && head->width && head->height)
        picture_encode_png(
            &(struct picture){.width = (int)head->width, .height = (int)head->height, .rgba = (void *)rgba}, &png);
    return exchange_answer(call->exchange, link_describe(call->link, UINT64_MAX), &png);
}

static bool parse_size(struct call *call, uint64_t size, struct request *request)
{
    if (!options_count(&call->options, "size", &size, call->error))
        return false;
    request->picture_size = (uint32_t)size;
    return size <= MAX_PREVIEW_SIZE || fail(call->error, "size: give at most %d", MAX_PREVIEW_SIZE);
}

static bool order(struct call *call, struct request request)
{
    AUTO_FREE struct bytes payload = {0};
    return link_order(call->link, request, &payload, call->error) && answer_picture(call, &payload);
}

static bool set_overrides(struct call *call)
{
    struct request request = {.type = REQUEST_OVERRIDE, .overrides.draws.last = UINT64_MAX};
    return parse_overrides(options_get(&call->options, "names") ?: "none", &request.overrides.active, call->error) &&
           order(call, request);
}

static bool pause_program(struct call *call)
{
    return order(call, (struct request){.type = REQUEST_PAUSE});
}

static bool resume_program(struct call *call)
{
    return order(call, (struct request){.type = REQUEST_RESUME});
}

static bool step_program(struct call *call)
{
    struct request request = {.type = REQUEST_STEP, .frames = 1};
    return parse_size(call, 0, &request) && order(call, request);
}

static bool set_pace(struct call *call)
{
    uint64_t ms = 0;
    return options_count(&call->options, "ms", &ms, call->error) &&
           (ms <= MAX_PACE_MS || fail(call->error, "ms: give at most %d", MAX_PACE_MS)) &&
           order(call, (struct request){.type = REQUEST_PACE, .pace_ms = (uint32_t)ms});
}

static bool answer_preview(struct call *call)
{
    struct request request = {.type = REQUEST_PREVIEW};
    return parse_size(call, USUAL_PREVIEW_SIZE, &request) && open_control(call, REPLY_TIMEOUT_S) &&
           control_ask(&call->control, request, &(struct reply){0}, call->error) &&
           answer_picture(call, &call->control.payload);
}

/* Makes an empty PROGRAM-N.glspy, so that no older capture is lost. Returns NULL on failure. */
static char *claim_path(const struct call *call)
{
    AUTO_FREE char *command = process_command(call->pid), *program = command_program_name(command);
    for (int number = 1;; number++) {
        AUTO_FREE char *path = text_format("%s/%s-%d.glspy", call->viewer->settings.output_folder, program, number);
        if (file_write_and_close(open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), NULL, 0))
            return text_copy(path);
        if (errno != EEXIST) {
            error_set(call->error, "cannot write %s: %s; give `glspy view` another folder with -o", path,
                      strerror(errno));
            return NULL;
        }
    }
}

static bool capture_frame(struct call *call)
{
    struct request request = {.type = REQUEST_CAPTURE, .frames = 1};
    AUTO_FREE char *path = open_control(call, CAPTURE_TIMEOUT_S) ? claim_path(call) : NULL;
    if (!path)
        return false;
    AUTO_FREE char *absolute = path_absolute(path);
    snprintf(request.path, sizeof request.path, "%s", absolute);
    cJSON *answer = control_ask(&call->control, request, &(struct reply){0}, call->error) ? cJSON_CreateObject() : NULL;
    if (answer)
        json_add_count(answer, "id",
                       open_files_add(&call->viewer->open_files, strncmp(path, "./", 2) ? path : path + 2));
    else
        unlink(path);
    return exchange_answer(call->exchange, answer, NULL);
}

static bool diagnose_program(struct call *call)
{
    return worker_ask_once(&(struct worker_job){.question = &diagnose_question, .pid = call->pid}, call->exchange);
}

static bool list_shaders(struct call *call)
{
    return open_control(call, REPLY_TIMEOUT_S) &&
           exchange_answer(call->exchange, live_shaders_list(&call->control, call->error), NULL);
}

static bool edit_shader(struct call *call)
{
    const char *text = options_get(&call->options, "source");
    uint64_t group = 0, program = 0;
    GLenum stage;
    if (!options_count(&call->options, "group", &group, call->error) ||
        !options_count(&call->options, "program", &program, call->error) ||
        !shader_stage_parse(options_get(&call->options, "stage") ?: "", &stage, call->error) ||
        !open_control(call, REPLY_TIMEOUT_S))
        return false;
    AUTO_FREE char *source = text ? shader_text_clean(text, strlen(text), call->error) : NULL;
    struct reply reply;
    struct shader_choice choice = {(uint32_t)group, (uint32_t)program, stage};
    cJSON *answer = source || !text ? live_shaders_edit(&call->control, choice, source, &reply, call->error) : NULL;
    if (answer && reply.type != REPLY_FAILED) {
        AUTO_FREE char *mark = text_format("program %u %s", choice.program, text ? "edited" : "reverted");
        link_mark(call->link, reply.frame, mark);
    }
    return exchange_answer(call->exchange, answer, NULL);
}

/* clang-format off */
#define TAKES(key) {.name = (key), .value = "TEXT"}
/* clang-format on */

static const struct action {
    const char *name;
    bool (*run)(struct call *call);
    bool needs_post;
    struct option_spec options[5];
} actions[] = {
    {"frames", answer_frames, false, {TAKES("since")}},
    {"preview", answer_preview, false, {TAKES("size")}},
    {"shaders", list_shaders, false, {{0}}},
    {"overrides", set_overrides, true, {TAKES("names")}},
    {"pause", pause_program, true, {{0}}},
    {"resume", resume_program, true, {{0}}},
    {"step", step_program, true, {TAKES("size")}},
    {"pace", set_pace, true, {TAKES("ms")}},
    {"capture", capture_frame, true, {{0}}},
    {"diagnose", diagnose_program, true, {TAKES("seconds")}},
    {"edit", edit_shader, true, {TAKES("group"), TAKES("program"), TAKES("stage"), TAKES("source")}},
};

bool program_routes_answer(struct viewer *viewer, pid_t pid, const char *name, struct exchange *exchange)
{
    const struct action *action = actions;
    while (action < actions + LENGTH(actions) && strcmp(action->name, name) != 0)
        action++;
    if (action == actions + LENGTH(actions) || pid == 0)
        return exchange_refuse(exchange, HTTP_NOT_FOUND, "there is no such route");
    if (action->needs_post && !exchange->is_post)
        return exchange_refuse(exchange, HTTP_WRONG_METHOD, "%s changes the program; use POST", name);
    struct call call = {
        .viewer = viewer, .pid = pid, .control.fd = -1, .exchange = exchange, .error = &exchange->error};
    bool answered = exchange_options(exchange, action->options, &call.options) &&
                    (call.link = links_get(&viewer->links, pid, call.error)) && action->run(&call);
    links_close_side(&viewer->links, &call.control);
    return answered;
}
