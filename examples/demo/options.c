#include "options.h"

#include "fail.h"
#include "plant.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MIN_SIDE = 16, MAX_SIDE = 8192 };

static const struct plant *const plants[] = {&plant_cpu,      &plant_draw_calls, &plant_vertex,
                                             &plant_fragment, &plant_texture,    &plant_blend,
                                             &plant_upload,   &plant_sync,       NULL};

static void print_help(void)
{
    puts("Usage: glspy-demo [--frames N] [--size WxH] [--plant KIND] [--missing]\n"
         "Draws a small scene with OpenGL ES 3.0, with no display, for glspy to look at.\n\n"
         "  --frames N    stop after N frames (default: run until killed)\n"
         "  --size WxH    size of the picture (default: 640x360)\n"
         "  --plant KIND  make the frame slow in one known way:");
    for (int i = 0; plants[i]; i++)
        printf("      %-11s %s\n", plants[i]->kind, plants[i]->summary);
    puts("  --missing     lose the golden knot to a common mistake, for `glspy why` to find\n"
         "  --help        show this text");
}

/* Returns 0 unless the text is a decimal number followed by the terminator. */
static long long parse_number(const char *text, char terminator)
{
    char *end;
    errno = 0;
    long long number = strtoll(text, &end, 10);
    return isdigit((unsigned char)text[0]) && *end == terminator && errno == 0 ? number : 0;
}

static long long parse_frames(const char *text)
{
    long long frames = parse_number(text, '\0');
    if (frames < 1)
        fail(STATUS_BAD_USAGE, "--frames takes a whole number above 0, not '%s'", text);
    return frames;
}

static void parse_size(struct options *options, const char *text)
{
    const char *cross = strchr(text, 'x');
    long long width = parse_number(text, 'x');
    long long height = cross ? parse_number(cross + 1, '\0') : 0;
    if (width < MIN_SIDE || width > MAX_SIDE || height < MIN_SIDE || height > MAX_SIDE)
        fail(STATUS_BAD_USAGE, "--size takes WxH with sides from %d to %d, such as 640x360, not '%s'", MIN_SIDE,
             MAX_SIDE, text);
    options->width = (int)width;
    options->height = (int)height;
}

static const struct plant *parse_plant(const char *kind)
{
    char known[128];
    int used = 0;
    for (int i = 0; plants[i]; i++) {
        if (strcmp(kind, plants[i]->kind) == 0)
            return plants[i];
        used += snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "", plants[i]->kind);
    }
    fail(STATUS_BAD_USAGE, "cannot plant '%s'; choose one of %s", kind, known);
}

struct options options_parse(int argc, char **argv)
{
    static const struct option known[] = {
        {"frames", required_argument, NULL, 'f'}, {"size", required_argument, NULL, 's'},
        {"plant", required_argument, NULL, 'p'},  {"missing", no_argument, NULL, 'm'},
        {"help", no_argument, NULL, 'h'},         {0}};
    struct options options = {.width = 640, .height = 360};

    while (optind < argc) {
        const char *word = argv[optind];
        switch (getopt_long(argc, argv, "+:h", known, NULL)) {
        case 'f':
            options.frames = parse_frames(optarg);
            break;
        case 's':
            parse_size(&options, optarg);
            break;
        case 'p':
            options.plant = parse_plant(optarg);
            break;
        case 'm':
            options.loses_knot = true;
            break;
        case 'h':
            print_help();
            exit(0);
        case ':':
            fail(STATUS_BAD_USAGE, "%s needs a value; try --help", word);
        default:
            fail(STATUS_BAD_USAGE, "unknown option '%s'; try --help", word);
        }
    }
    return options;
}
