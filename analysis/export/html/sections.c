/* The verdict, the times and the findings. */
#include <math.h>

#include "analysis/export/html/report.h"

enum { MOST_FRAMES_UNFOLDED = 12, MOST_CALLS_SHOWN = 20, COSTLIEST_DRAWS = 10 };

/* Returns the answer, or NULL after saying why there is none. */
static const cJSON *answer_or_reason(struct bytes *page, const struct part *part)
{
    if (!part->answer)
        markup_add(page, "<p class=warning>Not available: %s.\n", part->error.text);
    return part->answer;
}

static void add_bar(struct bytes *page, double from_pct, double to_pct)
{
    double from = fmin(fmax(from_pct, 0), 100), to = fmin(fmax(to_pct, from), 100);
    markup_add(page, "<td><span class=bar><i style=\"margin-left:%.1f%%;width:%.1f%%\"></i></span>", from, to - from);
}

/* Rounds so that the result never prints as -0. */
static double whole(double value)
{
    return (double)lround(value);
}

static void add_experiment(struct bytes *page, const cJSON *item)
{
    double low = json_number(item, "low_pct"), high = json_number(item, "high_pct");
    markup_from(page, item, "<tr{saves! class=faint}><td>{name}<td class=number>%.0f%%<td class=number>%.0f to %.0f%%",
                whole(json_number(item, "saving_pct")), whole(low), whole(high));
    add_bar(page, low, high);
    markup_from(page, item, "<td>{summary}");
    if (json_number(item, "unreached_draws") > 0)
        markup_from(page, item, "; it did not reach {unreached_draws} of the draws, so it rules nothing out");
    markup_add(page, "\n");
}

void report_add_verdict(struct html_report *report)
{
    struct bytes *page = &report->page;
    markup_add(page, "<h2 id=verdict>Verdict</h2>\n");
    const cJSON *answer = answer_or_reason(page, &report->diagnosis);
    if (!answer)
        return;
    markup_from(page, answer, "<p><b>{bound}</b>");
    if (strcmp(json_string(answer, "bound"), "inconclusive") != 0)
        markup_add(page, json_number(answer, "confidence") > 0.99 ? ", over 99%% sure" : ", %.0f%% sure",
                   100 * json_number(answer, "confidence"));
    markup_from(page, answer, ". {explanation}\n<p>{advice}\n");
    json_for_each(item, answer, "warnings")
        markup_add(page, "<p class=faint>Note: %s.\n", item->valuestring);
    markup_add(page, "<table><tr><th>Experiment<th class=number>Saves<th class=number>99%% interval<th><th>\n");
    json_for_each(item, answer, "experiments")
        add_experiment(page, item);
    markup_from(page, answer,
                "</table>\n<p class=faint>A replayed frame takes {frame_ms:.2f} ms. Grey rows show no clear saving.\n");
}

static void add_frame_times(struct bytes *page, const cJSON *info)
{
    const cJSON *times = json_at(info, "frame_times");
    int count = cJSON_GetArraySize(times);
    markup_add(page, "<h3>In the program</h3>\n");
    if (json_at(info, "hitch"))
        markup_from(page, info, "<p>Frame {first_frame} was the first to take over {hitch.limit_ms:g} ms.\n");
    json_for_each_in(item, json_at(json_at(info, "hitch"), "slow_calls"))
        markup_from(page, item, "<p>{kind}: {ms:.1f} ms, the longest in {call}.\n");
    markup_add(page,
               "<details%s><summary>Frames timed: %.0f</summary><table>\n<tr><th class=number>Frame"
               "<th class=number>Frame ms<th class=number>CPU ms<th class=number>Wait ms"
               "<th class=number>Idle ms<th class=number>GPU ms<th><th>\n",
               count > MOST_FRAMES_UNFOLDED ? "" : " open", (double)count);
    json_for_each_in(item, times) {
        markup_from(page, item, "<tr><td class=number>{frame}");
        for (int i = 0; i < MEASURE_COUNT; i++)
            markup_add(page, cJSON_IsNumber(json_at(item, measure_keys[i])) ? "<td class=number>%.2f" : "<td>",
                       json_optional_number(item, measure_keys[i]));
        markup_from(page, item, json_at(item, "gpu_note") ? "<td class=faint>{gpu_note.text}" : "<td>");
        markup_from(page, item, "<td class=faint>{slowed?slowed by glspy}\n");
    }
    markup_add(page, "</table></details>\n");
}

static void start_costs(struct bytes *page, const char *title)
{
    markup_add(page, "<table><tr><th class=number>ms<th class=number>Spread<th class=number>Share<th><th>%s\n", title);
}

static void add_cost(struct bytes *page, const cJSON *item)
{
    markup_from(page, item,
                "<tr><td class=number>{gpu_ms:.3f}<td class=number>{spread_ms:.3f}<td class=number>{pct:.1f}%%");
    add_bar(page, 0, json_number(item, "pct"));
}

static double gpu_ms_of(const cJSON *item)
{
    return json_number(item, "gpu_ms");
}

static void add_costliest_draws(struct bytes *page, const cJSON *draws)
{
    AUTO_FREE json_rows rows = {0};
    json_rows_add(&rows, draws, gpu_ms_of);
    json_rows_sort(&rows);
    if (!rows.count)
        return;
    start_costs(page, "Costliest draws");
    for (size_t i = 0; i < rows.count && i < COSTLIEST_DRAWS; i++) {
        add_cost(page, rows.items[i].item);
        markup_from(page, rows.items[i].item, "<td><a href=#draw{draw}>draw {draw}</a> {name}\n");
    }
    markup_add(page, "</table>\n");
}

static void add_costs_by(struct bytes *page, const char *title, const cJSON *groups)
{
    start_costs(page, title);
    json_for_each_in(item, groups) {
        add_cost(page, item);
        markup_from(page, item, json_at(item, "pass") ? "<td>pass {pass}, {name}\n" : "<td>{name}\n");
    }
    markup_add(page, "</table>\n");
}

void report_add_times(struct html_report *report)
{
    struct bytes *page = &report->page;
    markup_add(page, "<h2 id=times>Times</h2>\n");
    add_frame_times(page, report->info);
    markup_add(page, "<h3>In the replay</h3>\n");
    const cJSON *answer = answer_or_reason(page, &report->time), *total = json_at(answer, "total");
    if (answer && !total->child)
        markup_add(page, "<p>Nothing in this frame gives the GPU work.\n");
    if (!answer || !total->child)
        return;
    markup_from(page, answer,
                "<p>{total.gpu_ms:.3f} ms (spread {total.spread_ms:.3f}), "
                "{steady!approximate, since not }steady after {runs#run}. Method: {method_description}.\n");
    add_costliest_draws(page, json_at(answer, "draws"));
    add_costs_by(page, "By pass", json_at(answer, "passes"));
    add_costs_by(page, "By program", json_at(answer, "programs"));
}

static void add_finding(struct bytes *page, const cJSON *finding)
{
    const cJSON *call = json_at(finding, "calls")->child;
    markup_from(page, finding,
                "<h3>{rule} <small>{severity}, {count}&times;</small></h3>\n<p>{message}.\n<p>Fix: {fix}.\n"
                "<p class=faint>Calls");
    for (int shown = 0; call && shown < MOST_CALLS_SHOWN; shown++, call = call->next)
        markup_add(page, "%s %.0f", shown ? "," : "", call->valuedouble);
    markup_add(page, "%s\n", call ? " and more" : "");
}

void report_add_findings(struct html_report *report)
{
    struct bytes *page = &report->page;
    markup_add(page, "<h2 id=findings>Findings</h2>\n");
    const cJSON *lint = answer_or_reason(page, &report->lint);
    if (lint && !json_at(lint, "findings")->child)
        markup_add(page, "<p>No mistakes or waste were found.\n");
    json_for_each_in(item, lint ? json_array(lint, "findings") : NULL)
        add_finding(page, item);

    markup_add(page, "<h3>Draws that add nothing to the picture</h3>\n");
    const cJSON *lost = answer_or_reason(page, &report->lost_draws);
    if (!lost)
        return;
    markup_from(page, lost, "<p>%.0f of {draw_count} were found. <span class=faint>{explanation}</span>\n<table>\n",
                (double)json_length(lost, "draws"));
    const cJSON *shown = json_at(report->draws, "calls");
    double first = shown->child ? json_number(shown->child, "draw") : 0, end = first + cJSON_GetArraySize(shown);
    json_for_each(item, lost, "draws") {
        double draw = json_number(item, "draw");
        markup_add(page, draw >= first && draw < end ? "<tr><td><a href=#draw%.0f>" : "<tr><td><a>", draw);
        markup_from(page, item, "draw {draw}</a><td>{reason}{conclusive! (inconclusive)}<td>{explanation}\n");
    }
    markup_add(page, "</table>\n");
}
