/* `edit`: the shaders of a running program. */
#include <errno.h>
#include <math.h>
#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "analysis/live_shaders.h"
#include "cli/core/columns.h"
#include "cli/core/output.h"
#include "cli/live/steering.h"
#include "common/base/files.h"
#include "replay/glsl/shader_text.h"
#include "common/base/output/output_file.h"

struct editing {
    const struct arguments *arguments;
    struct control control;
    struct shader_choice choice;
    const char *path, *source; /* the source lies in `list` */
    struct live_programs list;
};

static void print_listing(const cJSON *answer)
{
    struct columns table = {0};
    const cJSON *programs = json_at(answer, "programs");
    bool has_groups =
        programs->child && json_number(programs->child, "group") != json_number(programs->child->prev, "group");
    if (!programs->child)
        printf("the process has not linked a GL program yet\n");
    json_for_each_in(program, programs) {
        columns_add_from(&table, program,
                         has_groups ? "program {program} of group {group}\t{label}" : "program {program}\t{label}");
        if (!json_length(program, "shaders"))
            columns_add(&table, "loaded as a binary; see --refuse-binaries");
        json_for_each(shader, program, "shaders")
            columns_add_from(&table, shader, "{stage}, {lines#line}{edited?, edited}");
        columns_end_row(&table);
    }
    columns_print(&table);
}

static const struct live_program *choose_program(struct editing *editing, struct error *error)
{
    const struct live_program *found = NULL;
    bool is_given = option(editing->arguments, "program");
    if (is_given && !choose_live_program(editing->arguments, &editing->list, &editing->choice, &found, error))
        return NULL;
    if (found)
        editing->choice.group = found->group;
    else
        error_set(error, "%s; `glspy edit --pid %d` lists them",
                  is_given ? "there is no such program" : "add --program to choose a GL program", editing->control.pid);
    return found;
}

static bool choose_shader(struct editing *editing, struct error *error)
{
    const char *stage_name = option(editing->arguments, "stage");
    const struct live_program *program = choose_program(editing, error);
    GLenum stage = editing->path ? shader_stage_of_path(editing->path) : 0;
    if (!program || (stage_name && !shader_stage_parse(stage_name, &stage, error) && !option_blame("stage", error)))
        return false;
    int stages = 0;
    GLenum last_stage = 0;
    for (size_t i = 0; i < LENGTH(pipeline_stages); i++) {
        bool has_it = live_program_source(program, pipeline_stages[i].type);
        last_stage = has_it ? pipeline_stages[i].type : last_stage;
        stages += has_it;
    }
    if (stages == 0)
        return fail(
            error,
            "that GL program was loaded as a binary of unknown source; start the process with --refuse-binaries");
    editing->choice.stage = stage = stage ?: stages == 1 ? last_stage : 0;
    editing->source = live_program_source(program, stage);
    if (!stage)
        return !editing->path || fail(error, "add --stage, or give the file an extension such as .vert or .frag");
    return editing->source || fail(error, "that program has no %s shader", shader_stage_name(stage));
}

/* Refuses to overwrite other text, which may be the user's edits. */
static bool save(const struct editing *editing, struct error *error)
{
    AUTO_FREE struct bytes old = {0};
    if (!output_is_stream(editing->path) && file_read(editing->path, &old) && old.size &&
        strcmp(bytes_text(&old), editing->source) != 0)
        return fail(error, "%s exists and holds other text; remove it, or choose another name", editing->path);
    return output_file_write(editing->path, MEDIA_TEXT, editing->source, strlen(editing->source), 0, error);
}

static void print_saved(const cJSON *answer)
{
    print_from(answer, "saved {path}\n");
}

static void print_outcome(const cJSON *answer)
{
    if (json_optional_bool(answer, "applied"))
        print_from(answer, "applied from frame {frame}\n");
    fflush(stdout);
}

static cJSON *replace(struct editing *editing, struct error *error)
{
    AUTO_FREE char *source = shader_text_read(editing->path, error);
    struct reply reply;
    cJSON *answer = source ? live_shaders_edit(&editing->control, editing->choice, source, &reply, error) : NULL;
    if (answer && reply.type == REPLY_FAILED) {
        print_shader_errors(editing->path, json_at(answer, "log"));
        message("%s", error->text);
    }
    return answer;
}

static bool was_saved(int events, const char *name)
{
    _Alignas(struct inotify_event) char buffer[4096];
    bool saved = false;
    for (ssize_t size = read(events, buffer, sizeof buffer), at = 0; at < size;) {
        const struct inotify_event *event = (const struct inotify_event *)(buffer + at);
        saved |= event->len && strcmp(event->name, name) == 0;
        at += (ssize_t)(sizeof *event + event->len);
    }
    return saved;
}

static void apply_each_save(struct editing *editing, int events, const char *name, cJSON *edits)
{
    struct pollfd sources[] = {{events, POLLIN, 0}, {editing->control.fd, POLLIN, 0}};
    struct error error;
    catch_interrupt(SIGINT);
    editing->control.timeout_s = INFINITY; /* the program may draw only when it has something new to show */
    for (bool is_due = true; !interrupted && !sources[1].revents && !editing->control.ended;) {
        cJSON *outcome = is_due ? replace(editing, &error) : NULL;
        if (is_due && !outcome && !interrupted)
            message("%s", error.text);
        if (outcome) {
            print_caveats(outcome);
            print_outcome(outcome);
            cJSON_AddItemToArray(edits, outcome);
        }
        is_due =
            !interrupted && poll(sources, LENGTH(sources), -1) > 0 && sources[0].revents && was_saved(events, name);
    }
}

/* Editors often save by renaming a new file, so it is the folder that is watched. */
static cJSON *watch_file(struct editing *editing, struct error *error)
{
    if (access(editing->path, F_OK) != 0 && !save(editing, error))
        return NULL;
    AUTO_FREE char *real = realpath(editing->path, NULL);
    AUTO_FREE char *folder = real ? text_format("%.*s", (int)(basename(real) - real), real) : NULL;
    int events = inotify_init1(IN_CLOEXEC);
    cJSON *answer = NULL;
    if (real && inotify_add_watch(events, folder, IN_CLOSE_WRITE | IN_MOVED_TO) >= 0) {
        message("applying %s at each save; Ctrl-C stops watching, and the last edit stays", printable(editing->path));
        answer = cJSON_CreateObject();
        apply_each_save(editing, events, basename(real), cJSON_AddArrayToObject(answer, "edits"));
    } else {
        error_set(error, "cannot watch %s: %s", editing->path, strerror(errno));
    }
    close(events);
    return answer;
}

static cJSON *act(struct editing *editing, struct error *error)
{
    const struct arguments *arguments = editing->arguments;
    bool reverts = option(arguments, "revert"),
         is_narrowed = option(arguments, "program") || option(arguments, "stage");
    if ((!reverts || is_narrowed) &&
        !(live_programs_read(&editing->list, &editing->control, error) && choose_shader(editing, error)))
        return NULL;
    if (reverts)
        return live_shaders_edit(&editing->control, editing->choice, NULL, &(struct reply){0}, error);
    if (option(arguments, "replace"))
        return (option(arguments, "watch") ? watch_file : replace)(editing, error);
    cJSON *answer = save(editing, error) ? cJSON_CreateObject() : NULL;
    if (answer)
        json_add_text(answer, "path", editing->path);
    return answer;
}

static int edit(const struct arguments *arguments)
{
    const char *saved = option(arguments, "save"), *replacement = option(arguments, "replace");
    int actions = !!saved + !!replacement + !!option(arguments, "revert");
    struct editing editing = {.arguments = arguments, .control.fd = -1, .path = saved ?: replacement};
    struct error error;
    cJSON *answer = NULL;
    if ((actions <= 1 || fail(&error, "--save, --replace and --revert exclude each other; give one")) &&
        (actions || !(option(arguments, "program") || option(arguments, "stage")) ||
         fail(&error, "say what to do with that shader: --save FILE, --replace FILE or --revert")) &&
        (replacement || !option(arguments, "watch") || fail(&error, "--watch needs a file; add --replace FILE")) &&
        connect_to_pid(arguments, &editing.control, &error))
        answer = actions ? act(&editing, &error) : live_shaders_list(&editing.control, &error);
    live_programs_finish(&editing.list);
    control_close(&editing.control);
    bool refused = json_at(answer, "error");
    void (*print)(const cJSON *) = !actions ? print_listing : saved ? print_saved : print_outcome;
    return print_answer(arguments, answer, print, &error) ?: refused ? EXIT_UNUSABLE : EXIT_DONE;
}

const struct command edit_command = {
    .name = "edit",
    .summary = "List a running program's shaders, and save, replace or revert one",
    .operands = TAKES_NOTHING,
    .run = edit,
    .options =
        {
            PID_OPTIONS,
            {"program", 0, "NAME", "the GL program that the shader belongs to: 28, or 28@2 with its share group"},
            {"group", 0, "N", "that program's share group, if several groups have a program of that number"},
            {"stage", 0, "STAGE", "vertex, fragment and so on (the default: from the file's extension)"},
            {"save", 0, "FILE", "write the shader to this file"},
            {"replace", 0, "FILE", "replace the shader with this file"},
            {"watch", 0, NULL, "replace it again each time the file is saved; a missing file is created first"},
            {"revert", 0, NULL, "restore the original shader; without --program, restore all of them"},
        },
};
