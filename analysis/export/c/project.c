#include "analysis/export/c/exporter.h"

#include <dirent.h>
#include <errno.h>

#include "common/base/embed.h"
#include "common/base/files.h"

#define FIRST_LINE "# Written by glspy export.\n"

#define RUNTIME(name) "analysis/export/c/runtime/" name ".in"

EMBED(runtime_support_h, RUNTIME("support.h"));
EMBED(runtime_contexts_c, RUNTIME("contexts.c"));
EMBED(runtime_pictures_c, RUNTIME("pictures.c"));
EMBED(runtime_support_c, RUNTIME("support.c"));
EMBED(runtime_texels_c, RUNTIME("texels.c"));

static const struct runtime_file {
    const char *name, *text;
} runtime_files[] = {
    {"support.h", runtime_support_h}, {"contexts.c", runtime_contexts_c}, {"pictures.c", runtime_pictures_c},
    {"support.c", runtime_support_c}, {"texels.c", runtime_texels_c},
};

static bool is_earlier_export(const char *folder)
{
    struct bytes text = {0};
    char *path = text_format("%s/Makefile", folder);
    bool is_ours = file_read(path, &text) && strncmp(bytes_text(&text), FIRST_LINE, strlen(FIRST_LINE)) == 0;
    bytes_finish(&text);
    free(path);
    return is_ours;
}

bool project_check_folder(const char *folder, struct error *error)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return (errno == ENOENT && folder[0]) ||
               fail(error, "cannot write to %s: %s; choose another place", folder, strerror(errno));
    bool is_empty = true;
    for (const struct dirent *entry; is_empty && (entry = readdir(listing));)
        is_empty = strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0;
    closedir(listing);
    return is_empty || is_earlier_export(folder) ||
           fail(error, "%s holds other files, which the export might replace; name a new folder", folder);
}

void project_begin(struct source *source)
{
    static const char text[] = FIRST_LINE "$(error This export is not whole)\n";
    source_write_file(source, "Makefile", text, strlen(text));
}

/* Empties the text. */
static void save(struct source *source, const char *name, struct bytes *text)
{
    source_write_file(source, name, text->data, text->size);
    text->size = 0;
}

static void add_comment(struct bytes *out, const char *lead, const char *text)
{
    bytes_printf(out, "// %s", lead);
    literal_string(out, text ?: "", false);
    bytes_printf(out, "\n");
}

static void write_main(struct exporter *exporter, struct bytes *text)
{
    const struct capture_file *capture = exporter->capture;
    struct source *source = &exporter->source;
    bytes_printf(text,
                 "// The GL calls of a captured program. `make run` draws them and writes the last frame as a PNG.\n");
    add_comment(text, "Program: ", capture->command);
    add_comment(text, "Renderer: ", capture->contexts.items[0].renderer);
    add_comment(text, "Driver: ", capture->contexts.items[0].driver);
    array_for_each(mark, &capture->marks) {
        char *note = text_format("%s: %s", mark->subject, mark->reason);
        add_comment(text, mark->fidelity == FIDELITY_NOTE ? "Note: " : "Not exact: ", note);
        free(note);
    }
    bytes_printf(text, "#include \"names.h\"\n\n%s\nint main(int argc, char **argv)\n{\n    start(argc, argv);\n%s\n%s",
                 bytes_text(&source->definitions), bytes_text(&source->loads), bytes_text(&source->steps));
    bytes_printf(text, "    return finish();\n}\n");
    save(source, "main.c", text);
}

static void write_makefile(struct source *source, struct bytes *text)
{
    bytes_printf(text,
                 FIRST_LINE "# make run   draws the frames and writes the last as a PNG; ./replay --all writes each\n\n"
                            "CFLAGS ?= -g -Wall\nLDLIBS = -lEGL -lGLESv2\nOBJECTS = main.o");
    for (size_t i = 1; i < LENGTH(runtime_files); i++)
        bytes_printf(text, " %.*s.o", (int)strlen(runtime_files[i].name) - 2, runtime_files[i].name);
    for (unsigned i = 1; i <= source->file_count; i++)
        bytes_printf(text, " calls_%u.o", i);
    bytes_printf(text, "\n\nreplay: $(OBJECTS)\n\t$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(OBJECTS) $(LDLIBS)\n\n"
                       "$(OBJECTS): names.h support.h\n\nrun: replay\n\t./replay\n\n"
                       "clean:\n\trm -f replay $(OBJECTS) frame-*.png captured-*.png\n\n.PHONY: run clean\n");
    save(source, "Makefile", text);
}

void project_write(struct exporter *exporter)
{
    struct source *source = &exporter->source;
    struct bytes text = {0};
    for (size_t i = 0; i < LENGTH(runtime_files); i++)
        source_write_file(source, runtime_files[i].name, runtime_files[i].text, strlen(runtime_files[i].text));
    bytes_printf(&text,
                 "// Each variable has the number that the program knew the object or uniform by.\n"
                 "#include \"support.h\"\n\n%s\n%s",
                 bytes_text(&source->declarations), bytes_text(&source->prototypes));
    save(source, "names.h", &text);
    write_main(exporter, &text);
    if (!source->cause)
        write_makefile(source, &text);
    bytes_finish(&text);
}
