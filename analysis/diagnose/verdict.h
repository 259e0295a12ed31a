/* How sure a judgement is: it is made again from many readings that the noise allows. */
#pragma once

#include "analysis/diagnose/judge.h"

struct verdict {
    struct judgement judgement;
    enum cause likeliest;            /* differs from the judgement's cause if the noise leaves it open */
    double confidence;               /* the share of those readings that give this bound */
    bool is_settled;                 /* more samples would hardly change it */
    enum experiment_id most_doubted; /* whose noise changes it most often */
};

struct verdict verdict_reach(const struct measurements *measurements);
