/* What the routes work on. */
#pragma once

#include "viewer/captures/open_files.h"
#include "viewer/http/listener.h"
#include "viewer/programs/links.h"
#include "viewer/programs/started.h"
#include "viewer/viewer.h"

struct viewer {
    struct viewer_settings settings;
    struct listener listener;
    struct open_files open_files;
    struct links links;
    struct started started;
    bool opens_capture; /* exactly one file was named */
};

/* `path` is what follows "api/". Called on a thread for each connection. */
bool routes_answer(void *viewer, const char *path, struct exchange *exchange);

bool program_routes_answer(struct viewer *viewer, pid_t pid, const char *action, struct exchange *exchange);
