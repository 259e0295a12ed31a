/* What the files of the export to C share. It writes the plans of replay/model/call_plan.h as C, and takes from a state
 * history what the executor would ask the driver for. */
#pragma once

#include <stdio.h>

#include "replay/model/call_plan.h"
#include "replay/model/state_history/state_history.h"
#include "analysis/export/c/folder.h"

struct exported_context {
    const struct context_facts *facts;
    struct gl_dispatch offers; /* only its version and extensions */
    bool exists, destroyed;
    uint32_t draw, read;
};

struct source {
    struct export_folder folder;
    struct bytes file, function;
    char section[32];
    unsigned file_count, part, lines_in_function;
    struct bytes steps, prototypes;                /* a line for each function */
    struct bytes declarations, definitions, loads; /* of variables and extension functions */
    struct map names, data_offsets;
    int data_fd;
    struct bytes unwritten_data;
    uint64_t data_size;
};

struct exporter {
    struct capture_file *capture;
    struct source source;
    struct exported_context *contexts, *current;
    struct state_history history; /* it has followed the record that is being written */
    bool *made_surfaces;

    /* The variable of each object that the exported program has made, by its entity's address; and those of fences
     * and EGLImages, by their captured numbers. */
    struct map variables, syncs, images;
    uint64_t calls, draws, failed_calls, pictures;
    uint64_t client_indices, client_index_bytes; /* where they lie in data.bin */
};

/* source.c: the generated files. A failure to write is kept in `folder`. */

void source_open(struct source *source, const char *folder);
void source_close(struct source *source);
void source_finish(struct source *source);

void source_line(struct source *source, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Later lines go to functions of this name. */
void source_begin_section(struct source *source, const char *name);

/* Ends the function if it is long: compilers are slow with those. */
void source_allow_break(struct source *source);

/* Declares a global on first use. The name lasts as long as the source. */
const char *source_variable(struct source *source, const char *type, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* These make an extension's function or enum usable whatever the library and headers have. */
void source_need_function(struct source *source, const char *name);
void source_need_enum(struct source *source, const char *name, GLenum value);

/* Where the data lies in data.bin. */
uint64_t source_data(struct source *source, const void *data, size_t size);

/* literals.c: values as C, without loss. */

const char *literal_enum(struct source *source, enum gl_group group, GLenum value, char room[16]);
#define ENUM_TEXT(source, group, value) literal_enum(source, group, value, (char[16]){0})

void literal_value(struct source *source, struct bytes *out, const struct record *record, const struct gl_param *param,
                   union gl_value value);
void literal_data(struct source *source, struct bytes *out, const struct record *record, int index);

/* Safe in a comment that starts with two slashes, too, unless it is split into lines. */
void literal_string(struct bytes *out, const char *text, bool split_lines);

/* calls.c. Those that return bool give false for a record that makes no sense. */

/* The object that has the name in the current context, if the exported program has made it, or NULL. */
const struct entity *exported_find(const struct exporter *exporter, enum gl_object_kind kind, GLuint name);

/* Its variable, or "0". */
const char *exported_variable(const struct exporter *exporter, const struct entity *object);

/* The same for a name. Its object is generated now if that has not happened yet. */
const char *exported_name(struct exporter *exporter, enum gl_object_kind kind, GLuint name);

/* The variable for a uniform's location or a block's index. */
const char *exported_location(struct exporter *exporter, const struct entity *program, bool is_block, const char *name,
                              GLint location);

/* The name under which the current context offers the command. */
const char *export_function(struct exporter *exporter, enum gl_command_id id);

bool export_call(struct exporter *exporter, const struct record *record);
void export_wait(struct exporter *exporter, const struct record *record);
void export_annotation(struct exporter *exporter, const struct record *record);

/* Bracket a call whose pixels are in client memory, without padding. */
void export_tight_pixels(struct exporter *exporter, enum pixel_direction direction, const struct gl_call *call,
                         bool begins);

/* contexts.c */

bool export_enter(struct exporter *exporter, uint32_t context);
bool export_egl(struct exporter *exporter, const struct record *record);
void export_make_current(struct exporter *exporter, uint32_t draw, uint32_t read);

/* Makes it on first use. Returns NULL if the capture has none of that number. */
const struct surface_facts *export_surface(struct exporter *exporter, uint32_t id);

/* The number of a live context that shares with this one, which may be itself, or 0. */
uint32_t export_context_of_group(const struct exporter *exporter, uint32_t id);

/* pseudo.c */

bool export_pseudo(struct exporter *exporter, const struct record *record);

/* picture.c */

/* Shows what the record is a picture of, or else what it drew to. Returns false on damage. */
bool export_picture(struct exporter *exporter, const struct record *record, uint64_t frame, bool is_last,
                    struct error *error);

/* project.c: the files around the calls. */

void project_write(struct exporter *exporter);
