/* The HUD's picture, painted on the CPU. */
#pragma once

#include <stdint.h>

enum { PANEL_WIDTH = 128, PANEL_HEIGHT = 80 };

/* RGBA, with the top row first. */
struct panel {
    uint32_t pixels[PANEL_HEIGHT][PANEL_WIDTH];
};

/* From the latest frames. Needs the shim's lock. */
void panel_paint(struct panel *panel);
