/* `glspy demo`: a tour of the main features on the bundled scene. */
#pragma once

#include "common/base/message.h"
#include "common/json/json.h"

struct demo {
    const char *folder;
    const char *plant, *seconds; /* the bottleneck to plant, and the limit for the diagnosis; either may be NULL */
    void (*progress)(double spent_s, double limit_s);
    bool replay_differs; /* demo_run sets it */
};

/* Times the bundled scene, captures a frame into the folder, verifies it and writes its pictures. Then diagnoses the
 * scene. Returns NULL on failure. */
cJSON *demo_run(struct demo *demo, struct error *error);
