#include "analysis/export/html/export_html.h"

#include <inttypes.h>
#include <stdio.h>

#include "analysis/diagnose/diagnose.h"
#include "analysis/export/html/report.h"
#include "replay/file/listing.h"
#include "replay/model/outline/outline.h"
#include "replay/questions/place.h"
#include "replay/questions/question.h"
#include "replay/questions/verify/verify.h"
#include "common/base/output/output_file.h"
#include "common/base/process.h"

#define MOST_DRAWS "20000"
enum { NUMBER_ROOM = 24 };

/* `words` are pairs of an option's name and its value, with a NULL behind them. */
static cJSON *ask(struct html_report *report, const struct question *question, const char *const *words,
                  struct error *error)
{
    struct asking asking = {.options.specs = question->options};
    for (; *words; words += 2)
        asking.options.values[options_find(&asking.options, words[0])] = words[1];
    cJSON *answer = question_ask(question, report->inspector, &asking, error);
    bytes_finish(&asking.attachment);
    return answer;
}

static bool choose_frame(struct html_report *report, const struct options *options, struct error *error)
{
    struct capture_file *capture = report->inspector->capture;
    report->frame = capture->first_frame;
    if (options_get(options, "frame"))
        return options_count(options, "frame", &report->frame, error) &&
               place_check(capture, (struct place){PLACE_FRAME, report->frame}, error);
    array_for_each(frame, &capture->index.frames)
        if (frame->draws)
            report->frame = frame->number;
    return true;
}

static bool parse_options(struct html_report *report, const struct options *options, struct diagnosis_request *request,
                          struct error *error)
{
    return choose_frame(report, options, error) && options_count(options, "size", &report->picture_size, error) &&
           (report->picture_size || !options_get(options, "size") ||
            fail(error, "--size: 0 leaves no picture; give 1 or more")) &&
           diagnosis_parse_limit(options, request, error);
}

static bool gather(struct html_report *report, const char *file, const struct options *options, struct error *error)
{
    struct capture_file *capture = report->inspector->capture;
    struct diagnosis_request request = {0};
    struct verify_request whole = {.verify = true, .loops = 1, .ignore_needs = options_get(options, "force")};
    if (!parse_options(report, options, &request, error) || !(report->info = capture_info(capture, error)) ||
        !(report->verification = replay_whole(capture, &whole, error)))
        return false;
    char *program = command_program_name(capture->command); /* the page is for others, who must not see arguments */
    cJSON_ReplaceItemInObject(report->info, "command", json_text(program));
    free(program);
    if (options_get(options, "no-diagnose"))
        error_set(&report->diagnosis.error, "--no-diagnose left it out");
    else
        report->diagnosis.answer = diagnose_capture(file, whole.ignore_needs, request, &report->diagnosis.error);

    char frame[NUMBER_ROOM];
    snprintf(frame, sizeof frame, "%" PRIu64, report->frame);
    report->time.answer = ask(report, &time_question, (const char *[]){"frame", frame, NULL}, &report->time.error);
    report->lint.answer = ask(report, &lint_question, (const char *[]){NULL}, &report->lint.error);
    report->lost_draws.answer = ask(report, &why_question, (const char *[]){NULL}, &report->lost_draws.error);
    report->draws =
        ask(report, &calls_question, (const char *[]){"frame", frame, "draws", "", "count", MOST_DRAWS, NULL}, error);
    return report->draws;
}

static bool write_page(struct html_report *report, const char *path, struct error *error)
{
    report_add_head(report);
    report_add_final_picture(report);
    report_add_verdict(report);
    report_add_times(report);
    report_add_findings(report);
    return report_add_draws(report, error) &&
           output_file_write(path, MEDIA_HTML, report->page.data, report->page.size, 0, error);
}

static void warn_if_missing(cJSON *answer, const char *name, const struct part *part)
{
    if (part->answer)
        return;
    char *text = text_format("the page has no %s: %s", name, part->error.text);
    cJSON_AddItemToArray(json_at(answer, "warnings"), json_text(text));
    free(text);
}

static cJSON *describe(const struct html_report *report, const struct options *options)
{
    cJSON *answer = capture_answer(report->inspector->capture);
    json_add_count(answer, "frame", report->frame);
    json_add_count(answer, "draws", cJSON_GetArraySize(json_at(report->draws, "calls")));
    json_add_count(answer, "bytes", report->page.size);
    cJSON_AddItemToObject(answer, "warnings", cJSON_Duplicate(json_at(report->verification, "warnings"), true));
    if (json_number(report->verification, "mismatched") > 0)
        cJSON_AddItemToArray(json_at(answer, "warnings"),
                             json_text("the replay differs from what the program drew; see `glspy replay --verify`"));
    if (!options_get(options, "no-diagnose"))
        warn_if_missing(answer, "verdict", &report->diagnosis);
    warn_if_missing(answer, "times of draws", &report->time);
    warn_if_missing(answer, "findings", &report->lint);
    warn_if_missing(answer, "list of lost draws", &report->lost_draws);
    return answer;
}

cJSON *export_html(const char *file, const char *path, const struct options *options, struct error *error)
{
    struct html_report report = {
        .inspector =
            inspector_open(file, &(struct replay_options){.ignore_needs = options_get(options, "force")}, error)};
    cJSON *answer = report.inspector && gather(&report, file, options, error) && write_page(&report, path, error)
                        ? describe(&report, options)
                        : NULL;
    cJSON *answers[] = {
        report.info,        report.verification,     report.draws, report.diagnosis.answer, report.time.answer,
        report.lint.answer, report.lost_draws.answer};
    for (size_t i = 0; i < LENGTH(answers); i++)
        cJSON_Delete(answers[i]);
    bytes_finish(&report.page);
    inspector_close(report.inspector);
    return answer;
}
