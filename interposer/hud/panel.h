/* The HUD's picture, painted on the CPU. */
#pragma once

#include <stdint.h>

enum { PANEL_WIDTH = 128, PANEL_HEIGHT = 80 };

/* RGBA, with the bottom row first, as GL takes it. */
struct panel {
    uint32_t pixels[PANEL_HEIGHT][PANEL_WIDTH];
};

/* From the latest frames. Needs the shim's lock. */
void panel_paint(struct panel *panel);
