/* Says what to try. It proposes a change only if the experiment that stands for it saved time. */
#pragma once

#include "analysis/diagnose/judge.h"
#include "common/base/bytes.h"

/* The figures of an experiment's row in the answer. The explanation and the advice take theirs from here too. */
struct saving {
    double pct, low_pct, high_pct;
    bool has_run, is_beyond_noise;
    bool is_partial; /* the experiment missed some draws, so it rules nothing out */
};

void advice_write(struct bytes *text, const struct judgement *judgement, const struct saving savings[EXPERIMENT_COUNT],
                  const struct facts *facts);
