/* The page's files, which are part of the binary. */
#pragma once

#include <stddef.h>

struct asset {
    const char *path, *media_type;
    const char *start, *end;
};

/* "" is the page itself. Returns NULL if there is none. */
const struct asset *asset_find(const char *path);

/* In a build without the page, the message that says so. Otherwise NULL. */
extern const char *const page_is_missing;
