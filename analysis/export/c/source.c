#include "analysis/export/c/exporter.h"

#include <ctype.h>
#include <stdarg.h>

#include "common/base/files.h"

enum { LINES_IN_FUNCTION = 1000, BYTES_IN_FILE = 1 << 20, DATA_ALIGNMENT = 16 };

void source_open(struct source *source, const char *folder)
{
    *source = (struct source){0};
    export_folder_open(&source->folder, folder);
    source->data_fd = export_folder_add(&source->folder, "data.bin");
}

static void end_file(struct source *source)
{
    char name[32];
    if (!source->file.size)
        return;
    snprintf(name, sizeof name, "calls_%u.c", ++source->file_count);
    export_folder_write(&source->folder, name, source->file.data, source->file.size);
    source->file.size = 0;
}

static void end_function(struct source *source)
{
    char name[64];
    if (!source->function.size)
        return;
    source->part++;
    snprintf(name, sizeof name, source->part > 1 ? "%s_part_%u" : "%s", source->section, source->part);
    if (!source->file.size)
        bytes_printf(&source->file, "#include \"names.h\"\n");
    bytes_printf(&source->file, "\nvoid %s(void)\n{\n", name);
    bytes_append(&source->file, source->function.data, source->function.size);
    bytes_printf(&source->file, "}\n");
    bytes_printf(&source->prototypes, "void %s(void);\n", name);
    bytes_printf(&source->steps, "    RUN(%s);\n", name);
    source->function.size = source->lines_in_function = 0;
    if (source->file.size > BYTES_IN_FILE)
        end_file(source);
}

void source_close(struct source *source)
{
    end_function(source);
    end_file(source);
    if (!file_write_and_close(source->data_fd, source->unwritten_data.data, source->unwritten_data.size))
        export_folder_fail(&source->folder);
}

void source_finish(struct source *source)
{
    struct bytes *texts[] = {&source->file,         &source->function,    &source->steps, &source->prototypes,
                             &source->declarations, &source->definitions, &source->loads, &source->unwritten_data};
    for (size_t i = 0; i < LENGTH(texts); i++)
        bytes_finish(texts[i]);
    map_finish(&source->names, free);
    map_finish(&source->data_offsets, free);
}

static char *format_list(const char *format, va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        abort();
    return text;
}

void source_line(struct source *source, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *line = format_list(format, arguments);
    va_end(arguments);
    bytes_printf(&source->function, "    %s\n", line);
    source->lines_in_function++;
    free(line);
}

void source_begin_section(struct source *source, const char *name)
{
    end_function(source);
    snprintf(source->section, sizeof source->section, "%s", name);
    source->part = 0;
}

void source_allow_break(struct source *source)
{
    if (source->lines_in_function >= LINES_IN_FUNCTION)
        end_function(source);
}

/* Returns whether the name is new. */
static bool intern(struct source *source, const char **name)
{
    uint64_t key = hash_bytes(*name, strlen(*name));
    char *known = map_get(&source->names, key), *kept = known ?: text_copy(*name);
    map_put(&source->names, key, kept);
    *name = kept;
    return !known;
}

const char *source_variable(struct source *source, const char *type, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    for (char *at = text; *at; at++)
        *at = isascii(*at) && isalnum(*at) ? *at : '_';
    const char *name = text;
    if (intern(source, &name)) {
        bytes_printf(&source->declarations, "extern %s %s;\n", type, name);
        bytes_printf(&source->definitions, "%s %s;\n", type, name);
    }
    free(text);
    return name;
}

void source_need_function(struct source *source, const char *name)
{
    if (!intern(source, &name))
        return;
    char *type = text_format("PFN%sPROC", name);
    for (char *at = type; *at; at++)
        *at = *at >= 'a' && *at <= 'z' ? *at - 'a' + 'A' : *at;
    source_variable(source, type, "loaded_%s", name);
    bytes_printf(&source->declarations, "#define %s loaded_%s\n", name, name);
    bytes_printf(&source->loads, "    loaded_%s = (%s)look_up(\"%s\");\n", name, type, name);
    free(type);
}

void source_need_enum(struct source *source, const char *name, GLenum value)
{
    if (intern(source, &name))
        bytes_printf(&source->declarations, "#ifndef %s\n#define %s 0x%04X\n#endif\n", name, name, value);
}

uint64_t source_data(struct source *source, const void *data, size_t size)
{
    struct stored {
        uint64_t check, offset;
    };
    static const char zeros[DATA_ALIGNMENT];
    struct wide_hash hash = hash_bytes_wide(data, size);
    const struct stored *known = map_get(&source->data_offsets, hash.low);
    if (known && known->check == hash.high)
        return known->offset;
    struct stored stored = {hash.high, source->data_size};
    size_t padding = -size % DATA_ALIGNMENT;
    struct bytes *unwritten = &source->unwritten_data;
    bytes_append(unwritten, data, size);
    bytes_append(unwritten, zeros, padding);
    if (unwritten->size > BYTES_IN_FILE) {
        if (!file_write_all(source->data_fd, unwritten->data, unwritten->size))
            export_folder_fail(&source->folder);
        unwritten->size = 0;
    }
    source->data_size += size + padding;
    free(map_put(&source->data_offsets, hash.low, memory_copy(&stored, sizeof stored)));
    return stored.offset;
}
