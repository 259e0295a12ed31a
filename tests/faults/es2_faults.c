/* Each way to lose a draw, with ESSL 1.00 and glDrawArrays. */
#define SCENE_ES 20
#include "faults.h"

static void prepare(void)
{
    prepare_faults();
}

static void cases(void)
{
    plant_faults();
}
