/* Writing HTML so that a program's text stays text. */
#pragma once

#include "replay/image/picture.h"

/* The format is markup. It takes %s, which is escaped, and the conversions of a double. */
void markup_add(struct bytes *page, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* An `img` element that holds its own data. */
void markup_add_picture(struct bytes *page, const struct picture *picture, const char *description);
