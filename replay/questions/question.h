/* The questions about a capture, and what several of them share. */
#pragma once

#include "common/json/json.h"
#include "common/options/question.h"
#include "replay/image/picture.h"
#include "replay/questions/inspector.h"

extern const struct question outline_question, calls_question, state_question, shader_question, lint_question,
    resources_question, resource_question, mesh_question, picture_question, why_question, pixel_question, time_question,
    stack_question, verify_question, edits_question;

/* clang-format off */
#define PLACE_OPTIONS {"draw", 0, "N", "at this draw"}, {"call", 0, "N", "at any call, such as a clear or a blit"}
/* clang-format on */

/* Attaches it as a PNG of at most `size` pixels a side, and adds `shown_width` and `shown_height`. */
void asking_attach_picture(struct asking *asking, struct picture *picture, uint64_t size, cJSON *answer);

/* Appends a sentence to the answer's `notes`, which say what could not be given, and why. */
#define answer_note(answer, ...) json_add_line(answer, "notes", __VA_ARGS__)
