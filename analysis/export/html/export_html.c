#include "analysis/export/html/export_html.h"

#include <inttypes.h>

#include "analysis/diagnose/diagnose.h"
#include "analysis/export/html/report.h"
#include "analysis/questions.h"
#include "common/base/output/output_file.h"
#include "common/base/process.h"
#include "replay/questions/place.h"

#define MOST_DRAWS "20000"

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

static bool parse_options(struct html_report *report, const struct options *options, struct error *error)
{
    return choose_frame(report, options, error) && options_count(options, "size", &report->picture_size, error) &&
           (report->picture_size || !options_get(options, "size") ||
            fail(error, "--size: 0 leaves no picture; give 1 or more")) &&
           diagnosis_parse_times(options, &(struct diagnosis_request){0}, error);
}

static void ask_part(struct part *part, const struct question *question, struct question_input *input,
                     const char *option, const char *value)
{
    part->answer = question_ask_with(question, input, (const char *[]){option, value, NULL}, &part->error);
}

static bool gather(struct html_report *report, struct question_input *input, const struct options *options,
                   struct error *error)
{
    struct capture_file *capture = report->inspector->capture;
    if (!parse_options(report, options, error) ||
        !(report->info = question_ask_with(&info_question, input, NULL, error)) ||
        !(report->verification = question_ask_with(&verify_question, input, NULL, error)))
        return false;
    AUTO_FREE char *program =
        command_program_name(capture->command); /* the page is for others, who must not see arguments */
    cJSON_ReplaceItemInObject(report->info, "command", json_text(program));
    if (options_get(options, "no-diagnose"))
        error_set(&report->diagnosis.error, "--no-diagnose left it out");
    else
        ask_part(&report->diagnosis, &diagnose_question, input, "seconds", options_get(options, "seconds"));

    AUTO_FREE char *frame = text_format("%" PRIu64, report->frame);
    ask_part(&report->time, &time_question, input, "frame", frame);
    ask_part(&report->lint, &lint_question, input, NULL, NULL);
    ask_part(&report->lost_draws, &why_question, input, NULL, NULL);
    const char *words[] = {"frame", frame, "draws", "", "count", MOST_DRAWS, NULL};
    report->draws = question_ask_with(&calls_question, input, words, error);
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
    if (!part->answer)
        json_add_line(answer, "warnings", "the page has no %s: %s", name, part->error.text);
}

static cJSON *describe(const struct html_report *report, const struct options *options)
{
    cJSON *answer = capture_answer(report->inspector->capture);
    json_add_count(answer, "frame", report->frame);
    json_add_count(answer, "draws", cJSON_GetArraySize(json_at(report->draws, "calls")));
    json_add_count(answer, "bytes", report->page.size);
    cJSON_AddItemToObject(answer, "warnings", cJSON_Duplicate(json_at(report->verification, "warnings"), true));
    if (json_number(report->verification, "mismatched") > 0)
        json_add_line(answer, "warnings", "the replay differs from what the program drew; see `glspy replay --verify`");
    if (!options_get(options, "no-diagnose"))
        warn_if_missing(answer, "verdict", &report->diagnosis);
    warn_if_missing(answer, "times of draws", &report->time);
    warn_if_missing(answer, "findings", &report->lint);
    warn_if_missing(answer, "list of lost draws", &report->lost_draws);
    return answer;
}

cJSON *export_html(const char *file, const char *path, const struct options *options, struct error *error)
{
    AUTO(question_input_close)
    struct question_input input = {.paths = {file}, .ignore_needs = options_get(options, "force")};
    struct html_report report = {.inspector = question_input_capture(&input, error)};
    cJSON *answer = report.inspector && gather(&report, &input, options, error) && write_page(&report, path, error)
                        ? describe(&report, options)
                        : NULL;
    cJSON *answers[] = {
        report.info,        report.verification,     report.draws, report.diagnosis.answer, report.time.answer,
        report.lint.answer, report.lost_draws.answer};
    for (size_t i = 0; i < LENGTH(answers); i++)
        cJSON_Delete(answers[i]);
    bytes_finish(&report.page);
    return answer;
}
