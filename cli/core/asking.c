#include "cli/core/asking.h"

#include "cli/core/output.h"
#include "cli/core/shader_errors.h"
#include "common/base/output/output_file.h"

static const struct option_spec common_options[] = {EDIT_OPTIONS, FORCE_OPTION};

static bool save_attachment(const struct asking *asking, const char *path, cJSON *answer, struct error *error)
{
    if (!asking->media_type)
        return fail(error, "--output: this answer has no file to write; see --help for the formats");
    json_add_text(answer, "path", path);
    return output_file_write(path, asking->media_type, asking->attachment.data, asking->attachment.size, 0, error);
}

/* The log comes first, so that the message is the last line. */
static bool add_edits(struct inspector *inspector, const struct arguments *arguments, struct error *error)
{
    if (edits_add_options(inspector, &arguments->options, error))
        return true;
    asking_print_build_log(inspector);
    return false;
}

void asking_print_build_log(const struct inspector *inspector)
{
    const cJSON *log = edits_build_log(inspector);
    if (log)
        print_shader_errors(json_string(log, "name"), json_at(log, "lines"));
}

static struct inspector *open_unedited(const struct arguments *arguments, struct error *error)
{
    return inspector_open(arguments->file, &(struct replay_options){.ignore_needs = option(arguments, "force")}, error);
}

struct inspector *asking_open(const struct arguments *arguments, struct error *error)
{
    struct inspector *inspector = open_unedited(arguments, error);
    if (!inspector || add_edits(inspector, arguments, error))
        return inspector;
    inspector_close(inspector);
    return NULL;
}

cJSON *asking_answer(const struct arguments *arguments, struct inspector *inspector, struct error *error)
{
    const char *path = option(arguments, "output");
    struct asking asking = {.options = arguments->options};
    uint64_t last_edit = edits_last_id(inspector);
    if (!add_edits(inspector, arguments, error))
        return NULL;
    cJSON *answer = question_ask(arguments->command->question, inspector, &asking, error);
    edits_revert_after(inspector, last_edit);
    if (answer && path && !save_attachment(&asking, path, answer, error)) {
        cJSON_Delete(answer);
        answer = NULL;
    }
    bytes_finish(&asking.attachment);
    return answer;
}

static int ask(const struct arguments *arguments)
{
    struct error error;
    struct inspector *inspector = open_unedited(arguments, &error);
    cJSON *answer = inspector ? asking_answer(arguments, inspector, &error) : NULL;
    inspector_close(inspector);
    return print_answer(arguments, answer, arguments->command->print, &error);
}

struct command asking_command(const struct command *command)
{
    const struct question *question = command->question;
    struct command whole = {.name = question->name,
                            .summary = question->summary,
                            .operands = TAKES_FILE,
                            .run = ask,
                            .question = question,
                            .print = command->print};
    struct option_spec *next = whole.options;
    for (const struct option_spec *spec = question->options; spec->name; spec++)
        *next++ = *spec;
    for (const struct option_spec *spec = command->options; spec->name; spec++)
        *next++ = *spec;
    memcpy(next, common_options, sizeof common_options);
    return whole;
}
