#pragma once

#include <cjson/cJSON.h>

/* For a diagnosis_request. It draws only on a terminal, and clear_progress takes it away. */
void show_progress(double spent_s, double limit_s, void *unused);
void clear_progress(void);

void print_diagnosis(const cJSON *answer);
