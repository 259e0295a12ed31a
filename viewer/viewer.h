/* The browser interface: one page, and the answers that it asks for. docs/viewer.md lists the routes. */
#pragma once

#include "analysis/launch.h"
#include "common/options/options.h"

struct viewer;

struct viewer_settings {
    const char *listen;        /* HOST, HOST:PORT or PORT; NULL for a free port on loopback */
    const char *const *paths;  /* captures and profiles, or folders of them; ends with NULL */
    const char *output_folder; /* for the captures that the page takes */
    double timeout_s;          /* after which a replay counts as hung */
    bool ignore_needs;
    const struct options *options; /* for `source-map`, which the page may not give */
};

/* Opens the socket, but answers nothing until viewer_serve. Returns NULL on failure. */
struct viewer *viewer_create(const struct viewer_settings *settings, struct error *error);

/* Also ends the program that it started, and returns that program's failure or 0. */
int viewer_destroy(struct viewer *viewer);

const char *viewer_url(const struct viewer *viewer);

/* A URL that is safe on a command line, which other users can read: it leads to the page only for this user. */
const char *viewer_browser_url(const struct viewer *viewer);

/* At most once, and before viewer_serve. */
bool viewer_start_program(struct viewer *viewer, struct launch *launch, struct error *error);

/* Returns at a signal such as SIGINT. */
bool viewer_serve(struct viewer *viewer, struct error *error);

/* What `glspy WORKER_WORD` runs: the child process in which the viewer replays. */
#define WORKER_WORD "--viewer-worker"
int worker_main(void);
