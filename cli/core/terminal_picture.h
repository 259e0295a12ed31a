/* Shows a picture in the terminal. */
#pragma once

#include "replay/image/picture.h"

/* Whether standard output is a terminal that can show colour, and the user has not set NO_COLOR. */
bool terminal_shows_pictures(void);

/* Fits the picture into the terminal, leaving `spare_rows` for text. */
void terminal_show_picture(const struct picture *picture, int spare_rows);
