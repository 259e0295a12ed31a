/* The exporter's insides, as the files of this folder share them. It writes what replay/engine/execute.c and
 * replay/engine/pseudo.c would do, and follows the state that they would ask the driver for. */
#pragma once

#include <stdio.h>

#include "common/gl/state/pixel_store.h"
#include "replay/file/capture_file.h"
#include "analysis/export/c/folder.h"

struct exported_attachment {
    GLenum point;
    const struct exported_object *object;
    struct gl_call call;
};

/* Each kind uses few of the fields. */
struct exported_object {
    const char *variable;
    struct shape shape;
    ARRAY(struct exported_attachment) attachments;
    struct map locations, blocks; /* variables, by the program's numbers */
    bool has_locations;
    struct exported_object *active_program;
};

struct exported_context {
    const struct context_facts *facts;
    struct gl_dispatch offers; /* only its version and extensions */
    bool exists, destroyed;
    uint32_t draw, read;
    GLenum active_texture;
    struct map textures; /* bound, by unit and target */
    struct pixel_store stores[2];
    struct exported_object *pixel_buffers[2], *array_buffer, *renderbuffer, *program, *pipeline;
    struct exported_object *draw_framebuffer, *read_framebuffer;
};

struct exported_surface {
    struct surface_facts facts;
    bool exists;
};

struct exported_image {
    int width, height;
    struct gl_format format;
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
    struct exported_surface *surfaces;
    struct map names, syncs, images;
    ARRAY(struct exported_object *) objects;
    uint64_t calls, draws, failed_calls, pictures;
    bool has_client_indices;
    uint64_t client_indices, client_indices_size;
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

/* objects.c */

/* Returns NULL for a name that is not known. */
struct exported_object *exported_find(struct exporter *exporter, const struct exported_context *context,
                                      enum gl_object_kind kind, GLuint name);
struct exported_object *exported_add(struct exporter *exporter, enum gl_object_kind kind, GLuint name);
void exported_forget(struct exporter *exporter, enum gl_object_kind kind, GLuint name);
void exported_finish(struct exporter *exporter);

/* The variable for a name, or "0". One that the program chose, or got before the capture, is generated now. */
const char *exported_name(struct exporter *exporter, enum gl_object_kind kind, GLuint name);

void exported_follow(struct exporter *exporter, const struct gl_call *call);

/* Returns false if nothing is attached there. */
bool exported_attached(const struct exported_object *framebuffer, GLenum point, struct gl_image *image);

/* calls.c. Those that return bool give false for a record that makes no sense. */

/* The name under which the current context offers the command. */
const char *export_function(struct exporter *exporter, enum gl_command_id id);

bool export_call(struct exporter *exporter, const struct record *record);

/* Bracket a call whose pixels are in client memory, without padding. */
void export_tight_pixels(struct exporter *exporter, enum pixel_direction direction, const struct gl_call *call,
                         bool begins);

/* contexts.c */

bool export_enter(struct exporter *exporter, uint32_t context);
bool export_egl(struct exporter *exporter, const struct record *record);
void export_make_current(struct exporter *exporter, uint32_t draw, uint32_t read);

/* Makes it on first use. Returns NULL if the capture has none of that number. */
const struct exported_surface *export_surface(struct exporter *exporter, uint32_t id);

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
