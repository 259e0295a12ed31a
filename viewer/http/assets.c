#include "viewer/http/assets.h"

#include <string.h>

#include "common/base/embed.h"
#include "common/base/memory.h"

#ifdef WITHOUT_PAGE

const char *const page_is_missing =
    "this glspy was built without Node.js, so it has no page; install nodejs and npm, and build it again";

const struct asset *asset_find(const char *path)
{
    static struct asset notice;
    notice = (struct asset){"", "text/plain; charset=utf-8", page_is_missing, strchr(page_is_missing, '\0')};
    return *path ? NULL : &notice;
}

#else

const char *const page_is_missing = NULL;

/* The build puts the bundle's folder on the assembler's search path. */
EMBED(page_html, "viewer/web/index.html");
EMBED(page_icon, "viewer/web/icon.svg");
EMBED(page_script, "web/main.js");
EMBED(page_style, "web/main.css");
EMBED(page_editor, "web/editor.js");

const struct asset *asset_find(const char *path)
{
    static const struct asset assets[] = {
        {"", "text/html; charset=utf-8", page_html, page_html_end},
        {"icon.svg", "image/svg+xml", page_icon, page_icon_end},
        {"main.js", "text/javascript; charset=utf-8", page_script, page_script_end},
        {"main.css", "text/css; charset=utf-8", page_style, page_style_end},
        {"editor.js", "text/javascript; charset=utf-8", page_editor, page_editor_end},
    };
    for (size_t i = 0; i < LENGTH(assets); i++)
        if (strcmp(path, assets[i].path) == 0)
            return &assets[i];
    return NULL;
}

#endif
