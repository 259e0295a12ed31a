/* The top of the page: its style, what was captured, and how far the rest can be trusted. */
#include "analysis/export/html/report.h"
#include "analysis/questions.h"

static const char start[] =
    "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
    "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:; style-src "
    "'unsafe-inline'\">\n"
    "<meta name=viewport content=\"width=device-width\">\n<style>\n"
    ":root { color-scheme: light dark; --faint: #5b6470; --line: #d8dce2; --accent: #1f62c4; --warning: #9a4a00 }\n"
    "@media (prefers-color-scheme: dark) {\n"
    "  :root { --faint: #9aa4b1; --line: #363c45; --accent: #78aefc; --warning: #f0b060 }\n}\n"
    "body { font: 14px/1.45 system-ui, sans-serif; max-width: 1180px; margin: 24px auto; padding: 0 20px }\n"
    "h1 { font-size: 20px; margin: 0 }\n"
    "h1, p, li, td, figcaption { overflow-wrap: anywhere }\n"
    "h2 { font-size: 17px; margin: 32px 0 8px; padding-bottom: 4px; border-bottom: 1px solid var(--line) }\n"
    "h3 { font-size: 14px; margin: 18px 0 4px }\n"
    "p { max-width: 860px; margin: 6px 0 }\n"
    "a[href] { color: var(--accent); text-decoration: none }\n"
    "nav { display: flex; gap: 18px; margin: 8px 0 16px }\n"
    "table { border-collapse: collapse; margin: 8px 0; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: 2px 18px 2px 0; text-align: left; vertical-align: top; white-space: nowrap }\n"
    "th:last-child, td:last-child { white-space: normal }\n"
    "th, small, .faint { color: var(--faint); font-weight: normal }\n"
    ".number { text-align: right }\n"
    ".warning { color: var(--warning) }\n"
    ".bar { display: inline-block; width: 140px; height: 8px; background: var(--line); white-space: nowrap }\n"
    ".bar i { display: block; height: 100%; background: var(--accent) }\n"
    "summary { cursor: pointer; color: var(--accent) }\n"
    "img { max-width: 100%; height: auto; cursor: zoom-in; outline: 1px solid var(--line) }\n"
    "img:focus { position: fixed; inset: 4vh 4vw; width: 92vw; height: 92vh; object-fit: contain; z-index: 1;\n"
    "  background: Canvas; box-shadow: 0 0 0 4vw #000a; image-rendering: pixelated; pointer-events: none }\n"
    ".draws { display: grid; grid-template-columns: repeat(auto-fill, minmax(210px, 1fr)); gap: 16px }\n"
    "figure { margin: 0; scroll-margin: 40px }\n"
    "figure:target { outline: 2px solid var(--accent); outline-offset: 5px }\n"
    ".thumbnail { height: 158px; display: flex; align-items: center; justify-content: center; text-align: center;\n"
    "  background: #8881; margin-bottom: 4px }\n"
    ".thumbnail img:not(:focus) { width: 100%; height: 100%; object-fit: contain; outline: none }\n"
    "</style>\n";

static void add_verification(struct bytes *page, const cJSON *answer)
{
    AUTO_JSON cJSON *caveats = answer_caveats(answer, "", INT_MAX);
    bool matches = json_number(answer, "checked") > 0 && json_number(answer, "mismatched") == 0;
    markup_add(page, matches ? "<p>" : "<p class=warning>");
    markup_from(page, answer, verification_summary(answer), NULL);
    json_for_each_in(caveat, caveats)
        markup_add(page, "\n<p class=warning>%s", caveat->valuestring);
}

void report_add_head(struct html_report *report)
{
    struct bytes *page = &report->page;
    const cJSON *info = report->info;
    double frame = (double)report->frame;
    bytes_append(page, start, sizeof start - 1);
    markup_from(page, info, "<title>{command}, frame %.0f - glspy</title>\n<h1>{command}, frame %.0f</h1>\n", frame,
                frame);
    markup_add(page, "<nav><a href=#verdict>Verdict</a><a href=#times>Times</a><a href=#findings>Findings</a>"
                     "<a href=#draws>Draws</a></nav>\n");
    markup_from(page, info,
                "<table>\n<tr><th>Frames<td>{frame_count}, from {first_frame}\n"
                "<tr><th>Calls<td>{call_count}\n<tr><th>Draws<td>{draw_count}\n");
    markup_add(page, "<tr><th>Captured on<td>%s\n<tr><th>Replayed on<td>%s\n</table>\n",
               json_optional_string(cJSON_GetArrayItem(json_at(info, "contexts"), 0), "renderer"),
               json_string(report->verification, "renderer"));
    add_verification(page, report->verification);
}
