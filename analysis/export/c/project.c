#include "analysis/export/c/exporter.h"

#include "common/base/embed.h"
#include "common/base/process.h"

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

/* Empties the text. */
static void save(struct source *source, const char *name, struct bytes *text)
{
    export_folder_write(&source->folder, name, text->data, text->size);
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
    char *program = command_program_name(capture->command);
    add_comment(text, "Program: ", program);
    free(program);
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
    bytes_printf(text, "# Written by glspy export.\n"
                       "# make run   draws the frames and writes the last as a PNG; ./replay --all writes each\n\n"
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
        export_folder_write(&source->folder, runtime_files[i].name, runtime_files[i].text,
                            strlen(runtime_files[i].text));
    bytes_printf(&text,
                 "// Each variable has the number that the program knew the object or uniform by.\n"
                 "#include \"support.h\"\n\n%s\n%s",
                 bytes_text(&source->declarations), bytes_text(&source->prototypes));
    save(source, "names.h", &text);
    write_main(exporter, &text);
    write_makefile(source, &text);
    bytes_finish(&text);
}
