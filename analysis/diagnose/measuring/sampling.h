/* Chooses which experiment runs next, and when to stop. */
#pragma once

#include "analysis/diagnose/experiments.h"
#include "analysis/diagnose/measuring/subject.h"

/* Runs experiments, each between two blocks of the baseline, until the verdict is settled or the time is nearly up.
 * Returns false if not even the baseline could be timed. */
bool sample_experiments(struct subject *subject, struct measurements *measurements);
