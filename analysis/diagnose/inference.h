/* The experiments on a program that we attached to. They must not change what it draws, so they change repeats of its
 * draws (interposer/experiment/repeat.h), and what they would save in the program itself is inferred. */
#pragma once

#include "analysis/diagnose/experiments.h"

/* The experiment as it runs on such a program. */
struct experiment attached_experiment(enum experiment_id id);

/* Turns a set of experiments whose results are wanted into the set that must run. Each has a bit. */
unsigned attached_experiments_needed(unsigned wanted, const struct readings *readings, const struct facts *facts);

/* Replaces what was measured with repeats by what the experiments would measure on the program's own draws.
 * `round_trips` is the share of the frame that its waits would take with nothing drawn. */
void readings_infer(struct readings *readings, double round_trips);

/* The CPU time that the program's other threads would use with nothing drawn, as a share of the frame. */
double infer_other_threads(const struct measurements *measurements);

/* An inferred ratio depends on several measurements, so its 99% interval comes from drawing them all many times. */
bool ratio_is_inferred(const struct estimates *estimates, enum experiment_id id);
struct interval inferred_ratio(const struct estimates *estimates, enum experiment_id id);
