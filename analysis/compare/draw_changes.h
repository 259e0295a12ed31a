/* What differs between the matched draws of two captures. */
#pragma once

#include "analysis/compare/align.h"
#include "analysis/compare/compare.h"
#include "analysis/compare/draw_facts.h"

/* Adds `matched`, and `added`, `removed`, `changed`, `shaders` and `renamed`, each with its `_count`.
 * Returns whether any draw was added, removed or changed. */
bool add_draw_changes(const struct comparison *comparison, const struct capture_facts facts[2], const alignment *pairs);

/* Adds `draw`, `call`, `text` and `labels`. */
void describe_draw(const struct capture_facts *facts, size_t draw, cJSON *item);
