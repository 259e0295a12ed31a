/* The main job, done on the bundled scene. */
#pragma once

#include "analysis/diagnose/diagnose.h"

/* Times the bundled scene with each override, captures a frame into `folder`, verifies it and writes its pictures.
 * Then diagnoses the scene, with a bottleneck planted unless `plant` is NULL. Returns NULL on failure. */
cJSON *demo_run(const char *folder, const char *plant, const struct diagnosis_request *request, struct error *error);
