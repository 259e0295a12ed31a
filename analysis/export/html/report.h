/* The answers that a page is made from, and its sections. */
#pragma once

#include "analysis/export/html/markup.h"
#include "common/json/json.h"
#include "replay/questions/inspector.h"

/* An answer, or why there is none. */
struct part {
    cJSON *answer;
    struct error error;
};

struct html_report {
    struct inspector *inspector;
    uint64_t frame, picture_size;
    cJSON *info, *verification, *draws; /* `draws` is a page of calls, from `frame` */
    struct part diagnosis, time, lint, lost_draws;
    struct bytes page;
};

void report_add_head(struct html_report *report);
void report_add_verdict(struct html_report *report);
void report_add_times(struct html_report *report);
void report_add_findings(struct html_report *report);
void report_add_final_picture(struct html_report *report);

/* Returns false if the replay fails. */
bool report_add_draws(struct html_report *report, struct error *error);
