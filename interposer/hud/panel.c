#include "interposer/hud/panel.h"

#include <stdio.h>

#include "interposer/override/hooks.h"
#include "interposer/timing/frames.h"
#include "interposer/track/objects.h"

enum { MARGIN = 2, LETTER_WIDTH = 4, LINE_HEIGHT = 6, GRAPH_HEIGHT = 6, AVERAGED_FRAMES = 20 };
enum { INNER_WIDTH = PANEL_WIDTH - 2 * MARGIN, LINE_LENGTH = INNER_WIDTH / LETTER_WIDTH };

#define RGB(red, green, blue) (0xff000000u | (blue) << 16 | (green) << 8 | (red))
#define BACKGROUND RGB(16, 18, 24)
#define GRAPH_BACKGROUND RGB(34, 38, 48)
#define TEXT RGB(220, 224, 230)
#define ALERT RGB(255, 110, 220)

/* An octal digit for each of five rows of three pixels. */
static const uint16_t glyphs[128] = {
    ['0'] = 075557, ['1'] = 026227, ['2'] = 071747, ['3'] = 071317, ['4'] = 055711, ['5'] = 074717,
    ['6'] = 074757, ['7'] = 071122, ['8'] = 075757, ['9'] = 075717, ['A'] = 025755, ['B'] = 065656,
    ['C'] = 034443, ['D'] = 065556, ['E'] = 074647, ['F'] = 074644, ['G'] = 034553, ['H'] = 055755,
    ['I'] = 072227, ['K'] = 055655, ['L'] = 044447, ['M'] = 057755, ['N'] = 065555, ['O'] = 025552,
    ['P'] = 065644, ['R'] = 065655, ['S'] = 034216, ['T'] = 072222, ['U'] = 055557, ['V'] = 055552,
    ['W'] = 055775, ['X'] = 055255, ['Y'] = 055222, ['.'] = 000002, ['-'] = 000700, ['+'] = 002720,
};

static void fill(struct panel *panel, int left, int top, int width, int height, uint32_t color)
{
    for (int y = top; y < top + height; y++)
        for (int x = left; x < left + width; x++)
            panel->pixels[PANEL_HEIGHT - 1 - y][x] = color;
}

/* Moves `*top` on by a line. */
static void write_line(struct panel *panel, int *top, uint32_t color, const char *text)
{
    for (int i = 0; i < LINE_LENGTH && text[i]; i++)
        for (int bit = 0; bit < 15; bit++)
            if (glyphs[(text[i] >= 'a' ? text[i] - 'a' + 'A' : text[i]) & 0x7f] >> (14 - bit) & 1)
                fill(panel, MARGIN + i * LETTER_WIDTH + bit % 3, *top + bit / 3, 1, 1, color);
    *top += LINE_HEIGHT;
}

/* Negative if unknown. */
static int64_t time_before(int frames_ago, enum measure measure)
{
    const struct frame_row *row = frames_row(frames_current() - frames_ago);
    return !row || row->number == 0 || (measure == MEASURE_GPU && row->open_batches) ? -1 : row->ns[measure];
}

static bool has_upper_bounds(void)
{
    for (int ago = 1; ago <= AVERAGED_FRAMES; ago++)
        if (time_before(ago, MEASURE_GPU) >= 0 && frames_row(frames_current() - ago)->gpu_note == GPU_NOTE_UPPER_BOUND)
            return true;
    return false;
}

/* Tenths of a millisecond are printed as integers, since the program may have chosen a locale with a comma. */
static void paint_measure(struct panel *panel, int *top, enum measure measure, int64_t full_scale)
{
    static const uint32_t colors[MEASURE_COUNT] = {TEXT, RGB(255, 180, 70), RGB(200, 160, 240), RGB(150, 160, 175),
                                                   RGB(90, 200, 255)};
    int64_t sum = 0, count = 0;
    for (int ago = 1; ago <= AVERAGED_FRAMES; ago++)
        if (time_before(ago, measure) >= 0)
            sum += time_before(ago, measure), count++;
    char text[96];
    long long tenths = count ? (sum / count + NS_PER_MS / 20) / (NS_PER_MS / 10) : 0;
    int length = snprintf(text, sizeof text, count ? "%-5s %3lld.%lld ms" : "%-5s unknown", measure_names[measure],
                          tenths / 10, tenths % 10);
    long long fps_tenths = (long long)(10 * frames_recent_fps() + 0.5);
    if (measure == MEASURE_FRAME && fps_tenths > 0)
        snprintf(text + length, sizeof text - length, fps_tenths < 100 ? "  %lld.%lld fps" : "  %lld fps",
                 (fps_tenths + (fps_tenths < 100 ? 0 : 5)) / 10, fps_tenths % 10);
    if (measure == MEASURE_GPU && has_upper_bounds())
        snprintf(text + length, sizeof text - length, " at most");
    write_line(panel, top, colors[measure], text);
    if (measure == MEASURE_WAIT || measure == MEASURE_IDLE)
        return;
    fill(panel, MARGIN, *top, INNER_WIDTH, GRAPH_HEIGHT, GRAPH_BACKGROUND);
    for (int ago = 1; ago <= INNER_WIDTH; ago++) {
        int64_t ns = time_before(ago, measure);
        int height = ns <= 0 ? 0 : ns >= full_scale ? GRAPH_HEIGHT : (int)(ns * GRAPH_HEIGHT / full_scale) + 1;
        fill(panel, MARGIN + INNER_WIDTH - ago, *top + GRAPH_HEIGHT - height, 1, height, colors[measure]);
    }
    *top += GRAPH_HEIGHT + 1;
}

static void write_counts(struct panel *panel, int *top, const char *first_name, uint64_t first, const char *second_name,
                         uint64_t second)
{
    struct bytes text = {0};
    for (int i = 0; i < 2; i++) {
        uint64_t count = i ? second : first;
        const char *unit = " kMG";
        for (; count >= 10000 && unit[1]; unit++)
            count /= 1000;
        bytes_printf(&text, "%-7s %4llu%c  ", i ? second_name : first_name, (unsigned long long)count, *unit);
    }
    write_line(panel, top, TEXT, bytes_text(&text));
    bytes_finish(&text);
}

static void write_overrides(struct panel *panel, int *top)
{
    struct bytes text = {0};
    for (int i = 0; i < OVERRIDE_COUNT; i++)
        if (override_choice().active >> i & 1)
            bytes_printf(&text, "%s ", override_names[i]);
    if (edited_program_count)
        bytes_printf(&text, "edited ");
    char *rest = bytes_text(&text);
    for (int lines_left = 2; lines_left-- > 0 && *rest;) {
        char *end = memrchr(rest, ' ', strnlen(rest, LINE_LENGTH - 1));
        char *line = text_format("%.*s%s", (int)(end - rest), rest, end[1] && !lines_left ? " +" : "");
        write_line(panel, top, ALERT, line);
        free(line);
        rest = end + 1;
    }
    bytes_finish(&text);
}

void panel_paint(struct panel *panel)
{
    const struct frame_row *latest = frames_row(frames_current() - 1);
    struct counters counts = latest ? latest->counters : (struct counters){0};
    int64_t slowest = 1;
    for (int ago = 1; ago <= INNER_WIDTH; ago++)
        slowest = time_before(ago, MEASURE_FRAME) > slowest ? time_before(ago, MEASURE_FRAME) : slowest;
    int top = MARGIN;
    fill(panel, 0, 0, PANEL_WIDTH, PANEL_HEIGHT, BACKGROUND);
    for (enum measure measure = MEASURE_FRAME; measure < MEASURE_COUNT; measure++)
        paint_measure(panel, &top, measure, slowest);
    write_counts(panel, &top, "draws", counts.draws, "prims", counts.primitives);
    write_counts(panel, &top, "states", counts.state_changes, "upload", counts.upload_bytes);
    write_overrides(panel, &top);
}
