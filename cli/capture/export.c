/* `export`: a file in a form for other people and tools. */
#include "analysis/export/c/export_c.h"
#include "analysis/export/html/export_html.h"
#include "analysis/export/profile/export_profile.h"
#include "cli/core/output.h"
#include "profiler/report/selection.h"
#include "common/base/output/output_file.h"

enum { COMMON_OPTIONS = 2 }; /* --format and --output come first */

static const struct option_spec c_options[] = {{0}}, html_options[] = {HTML_OPTIONS, DRIVER_OPTIONS, {0}},
                                profile_options[] = {SELECTION_OPTIONS, {0}};

static const struct export_format {
    const char *name;
    const char *media_type; /* NULL for a folder */
    const char *path;       /* an example, for messages */
    const char *usage;      /* what to do with it */

    /* Writes `file` to `path`. Returns NULL on failure, or else an object, which may have `marks` and `warnings`. */
    cJSON *(*write)(const char *file, const char *path, const struct options *options, struct error *error);
    const struct option_spec *options;
} formats[] = {
    {"c", NULL, "FOLDER", "`make run` in it draws the frames with EGL and GLES alone", export_c, c_options},
    {"html", MEDIA_HTML, "FILE.html", "it opens in any browser", export_html, html_options},
    {"perfetto", MEDIA_JSON, "FILE.json", "ui.perfetto.dev and speedscope open it", export_perfetto, profile_options},
    {"pprof", MEDIA_GZIP, "FILE.pb.gz", "`go tool pprof` reads it", export_pprof, profile_options},
    {"folded", MEDIA_TEXT, "FILE.txt", "flamegraph.pl and speedscope read it", export_folded, profile_options},
};

static bool choose_format(const struct arguments *arguments, int *index, struct error *error)
{
    const char *names[LENGTH(formats)], *path = option(arguments, "output");
    for (size_t i = 0; i < LENGTH(formats); i++)
        names[i] = formats[i].name;
    if (!option(arguments, "format"))
        return fail(error, "export needs a format; add --format %s", arguments->command->options[0].value);
    if (!options_choice(&arguments->options, "format", names, LENGTH(names), index, error))
        return false;
    const struct export_format *format = &formats[*index];
    for (const struct option_spec *spec = arguments->command->options + COMMON_OPTIONS; spec->name; spec++)
        if (option(arguments, spec->name) && options_find(&(struct options){.specs = format->options}, spec->name) < 0)
            return fail(error, "--%s does not apply to --format %s; leave it out", spec->name, format->name);
    return (path || fail(error, "export needs a place to write to; add -o %s", format->path)) &&
           (!format->media_type || output_file_check(path, format->media_type, error));
}

static void print_export(const cJSON *answer)
{
    print_from(answer, "wrote {path}; {usage}\n");
}

static int export(const struct arguments *arguments)
{
    struct error error;
    const char *path = option(arguments, "output");
    int index = 0;
    const struct export_format *format = choose_format(arguments, &index, &error) ? &formats[index] : NULL;
    cJSON *answer = format ? format->write(arguments->file, path, &arguments->options, &error) : NULL;
    if (answer) {
        json_add_text(answer, "format", format->name);
        json_add_text(answer, "path", path);
        json_add_text(answer, "usage", format->usage);
    }
    return print_answer(arguments, answer, print_export, &error);
}

const struct command export_command = {
    .name = "export",
    .summary = "Export a capture as C or a web page, or a profile for other tools",
    .operands = TAKES_FILE,
    .run = export,
    .options =
        {
            {"format", 0, "c|html|perfetto|pprof|folded",
             "a C program or a web page from a capture, or a format for other profile viewers"},
            {"output", 'o', "PATH", "the file to write; for --format c, a folder"},
            HTML_OPTIONS,
            DRIVER_OPTIONS,
            FILTERING_OPTIONS,
        },
};
