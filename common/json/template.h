/* Text with an answer's values in it: "draw {draw} takes {gpu_ms:.3f} ms".
 *
 *   {key}        a string, or a number without decimals
 *   {key:SPEC}   the same by a printf conversion, such as 5.1f or -6s
 *   {key#draw}   "1 draw" or "2 draws"
 *   {key?text}   the text if the boolean is true; {key!text} if it is false
 *   {a.key}      a key of the object at `a`, and {a.0} an item of the array
 *
 * A key that is absent is reported as json_number reports it. */
#pragma once

#include "common/base/bytes.h"
#include "common/json/json.h"

/* Appends a string so that it stays text where it is shown: in a terminal, or in HTML. */
typedef void text_escaper(struct bytes *out, const char *text);

/* Returns a printf format, which the caller frees. The template's own conversions stay, and a value's % is doubled. */
char *template_fill(const char *template, const cJSON *object, text_escaper *escape);

/* Whether the template's first key is there, and neither null nor "". */
bool template_applies(const char *template, const cJSON *object);
