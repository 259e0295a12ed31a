/* Writing HTML so that a program's text stays text. */
#pragma once

#include "common/json/template.h"
#include "replay/image/picture.h"

/* The template is markup with the object's {keys}. It also takes %s and the conversions of a double. All text is
 * escaped. */
void markup_from(struct bytes *page, const cJSON *object, const char *template, ...)
    __attribute__((format(printf, 3, 4)));
#define markup_add(page, ...) markup_from(page, NULL, __VA_ARGS__)

/* An `img` element that holds its own data. */
void markup_add_picture(struct bytes *page, const struct picture *picture, const char *description);
