#include "cli/core/terminal_picture.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/base/memory.h"

bool terminal_shows_pictures(void)
{
    const char *terminal = getenv("TERM"), *no_color = getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) && terminal && strcmp(terminal, "dumb") != 0 && !(no_color && *no_color);
}

/* `layer` is 38 for the foreground and 48 for the background. */
static void print_color(int layer, const uint8_t *rgb, bool true_color)
{
    if (true_color) {
        printf("\033[%d;2;%d;%d;%dm", layer, rgb[0], rgb[1], rgb[2]);
        return;
    }
    /* The 256-colour palette has a cube whose steps are 0, 95, 135, 175, 215 and 255. */
    int index = 0;
    for (int c = 0; c < 3; c++)
        index = index * 6 + (rgb[c] < 48 ? 0 : rgb[c] < 115 ? 1 : (rgb[c] - 35) / 40);
    printf("\033[%d;5;%dm", layer, 16 + index);
}

/* Each cell is a half block, and so two pixels that are about square. */
void terminal_show_picture(const struct picture *picture, int spare_rows)
{
    const char *colors = getenv("COLORTERM") ?: "";
    bool true_color = strcmp(colors, "truecolor") == 0 || strcmp(colors, "24bit") == 0;
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    int columns = size.ws_col ?: 80, rows = (size.ws_row ?: 24) - spare_rows;
    if (rows < 1 || picture->width < 1 || picture->height < 1)
        return;
    double scale = MIN((double)columns / picture->width, 2.0 * rows / picture->height);
    AUTO(picture_finish) struct picture small = {0};
    picture_shrink(picture, (int)(picture->width * scale) ?: 1, 2 * ((int)(picture->height * scale / 2) ?: 1), &small);
    for (int y = 0; y < small.height; y += 2) {
        for (int x = 0; x < small.width; x++) {
            print_color(38, small.rgba + ((size_t)y * small.width + x) * 4, true_color);
            print_color(48, small.rgba + ((size_t)(y + 1) * small.width + x) * 4, true_color);
            fputs("\u2580", stdout);
        }
        fputs("\033[0m\n", stdout);
    }
}
