/* What the commands that start a program share. */
#pragma once

#include "analysis/launch.h"
#include "cli/core/command.h"

/* clang-format off */
#define FRAMES_OPTION {"frames", 0, "N", "end the program after N frames"}
#define FRAME_OPTIONS \
    {"override", 0, "A,B", "change how the program draws; `glspy help overrides` lists the overrides"}, \
    {"frame-end", 0, "CALL", "the call that ends a frame: swap (the default), finish, flush or readpixels"}, \
    {"surface", 0, "WxH|N", "the surface whose swap ends a frame, by size or by number (the default: the largest)"}, \
    {"refuse-binaries", 0, NULL, "reject program binaries whose source glspy has not seen, so that they are compiled"}
#define SHIM_OPTIONS \
    {"trigger", 0, "SIGNAL|KEY", "capture a frame to a numbered file at each signal or key press: SIGUSR1, F12"}, \
    {"hud", 0, NULL, "draw frame times and counters over the program's picture"}, \
    {"log", 0, "FILE.csv", "write each frame's times and counters as a row of this file"}, \
    FRAME_OPTIONS
#define CAPTURE_OPTIONS \
    {"exit", 0, NULL, "end the program once the capture is written"}, \
    {"stacks", 0, NULL, "store each draw's call stack in the capture"}, \
    {"all-objects", 0, NULL, "also capture the objects that the captured frames never use"}
/* clang-format on */

/* All of the options above. The shim gets each in a variable of the same name: --frame-end in GLSPY_FRAME_END. */
extern const struct option_spec shim_options[];
char *option_in_capitals(const char *option_name); /* FRAME_END; the caller frees it */

/* Gives the path of an output to the shim in GLSPY_`variable`. It is checked now, before the program runs. */
bool pass_path(struct launch *launch, const char *variable, const char *path, const char *media_type,
               struct error *error);

/* Sets up a zeroed launch from the program and the shim's options. Without a program, it refuses those options. */
bool prepare_launch(struct launch *launch, const struct arguments *arguments, struct error *error);

/* For a command that starts no program: fails if this option, or any of the shim's, is given. */
bool refuse_launch_option(const struct arguments *arguments, const char *name, struct error *error);
bool refuse_launch_options(const struct arguments *arguments, struct error *error);
bool refuse_launch_options_but(const struct arguments *arguments, const char *allowed, struct error *error);

/* The command's exit status: the program's own if it failed, and otherwise ours. */
int final_status(const struct launch *launch, int own_status);
