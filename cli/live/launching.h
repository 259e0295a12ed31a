/* What the commands that start a program share. */
#pragma once

#include "analysis/launch.h"
#include "cli/core/command.h"

/* clang-format off */
#define FRAMES_OPTION {"frames", 0, "N", "end the program after N frames"}
#define FRAME_OPTIONS                                                                           \
    {"override", 0, "A,B", "draw with overrides; see `glspy help overrides`"},                  \
    {"frame-end", 0, "CALL", "what ends a frame: swap (the default), finish, flush or readpixels"}, \
    {"surface", 0, "WxH|N", "the surface whose swap ends a frame (the default: the largest)"},  \
    {"refuse-binaries", 0, NULL, "refuse program binaries of unknown source, so that the program compiles"}
#define SHIM_OPTIONS                                                                                 \
    {"trigger", 0, "SIGNAL|KEY", "capture a frame to a numbered file at each SIGUSR1, say, or F12"}, \
    {"hud", 0, NULL, "draw the dashboard over the program's picture"},                               \
    {"log", 0, "FILE.csv", "write a row for each frame"},                                            \
    FRAME_OPTIONS
/* clang-format on */

/* Gives the path of an output to the shim in GLSPY_`variable`. It is checked now, before the program runs. */
bool pass_path(struct launch *launch, const char *variable, const char *path, const char *media_type,
               struct error *error);

/* Sets the launch up from the program and those of the shim's options that the command has. Finish it either way. */
bool prepare_launch(struct launch *launch, const struct arguments *arguments, struct error *error);

/* Fails if an option is given that only a started program can take. */
bool refuse_launch_options(const struct arguments *arguments, struct error *error);

/* The program's own failure comes first. */
int final_status(const struct launch *launch, int own_status);
