#include "replay/glsl/shader_text.h"

#include <errno.h>
#include <stdio.h>

#include "common/base/files.h"
#include "common/base/memory.h"
#include "common/gl/program/variables.h"
#include "common/json/json.h"
#include "common/options/settings.h"
#include "common/base/output/inputs.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* In the order of pipeline_stages. */
static const char *const names[] = {"vertex", "tess-control", "tess-evaluation", "geometry", "fragment", "compute"};
static const char *const endings[] = {"vert", "tesc", "tese", "geom", "frag", "comp"};

const char *shader_stage_name(GLenum stage)
{
    for (size_t i = 0; i < LENGTH(names); i++)
        if (pipeline_stages[i].type == stage)
            return names[i];
    return "unknown";
}

bool shader_stage_parse(const char *text, GLenum *stage, struct error *error)
{
    int index;
    if (!parse_choice(text, "stage", endings, LENGTH(endings), &index, error) &&
        !parse_choice(text, "stage", names, LENGTH(names), &index, error))
        return false;
    *stage = pipeline_stages[index].type;
    return true;
}

GLenum shader_stage_of_path(const char *path)
{
    const char *dot = strrchr(path, '.');
    GLenum stage;
    return dot && shader_stage_parse(dot + 1, &stage, &(struct error){0}) ? stage : 0;
}

char *shader_text_clean(const void *data, size_t size, struct error *error)
{
    const char *text = data;
    if (size && memchr(text, '\0', size)) {
        error_set(error, "the shader holds NUL bytes, as UTF-16 does; save it as UTF-8");
        return NULL;
    }
    size_t mark = strlen(BYTE_ORDER_MARK), length = 0;
    char *clean = memory_zeroed(size + 1);
    for (size_t i = size >= mark && memcmp(text, BYTE_ORDER_MARK, mark) == 0 ? mark : 0; i < size; i++)
        if (text[i] != '\r' || i + 1 == size || text[i + 1] != '\n')
            clean[length++] = text[i];
    return clean;
}

char *shader_text_read(const char *path, struct error *error)
{
    struct bytes file = {0};
    inputs_add(path);
    bool read = file_read(path, &file) || fail(error, "cannot read %s: %s; check the path", path, strerror(errno));
    char *text = read ? shader_text_clean(file.data, file.size, error) : NULL;
    bytes_finish(&file);
    return text;
}

/* Drivers write "0:12(5): error", "0(12) : error" or "ERROR: 0:12:". Returns -1 for any other line. */
static long line_named(const char *entry)
{
    char *end;
    entry += strspn(entry, "ABCDEFGHIJKLMNOPQRSTUVWXYZ: ");
    strtol(entry, &end, 10);
    if (end == entry || (*end != ':' && *end != '('))
        return -1;
    long line = strtol(entry = end + 1, &end, 10);
    return end == entry ? -1 : line;
}

static void add_source_line(cJSON *item, const char *source, long named)
{
    long number = 1;
    for (int line = 1; named >= 0 && *source; line++, number++) {
        size_t length = strcspn(source, "\n");
        char *text = text_format("%.*s", (int)length, source);
        const char *sign = text + strspn(text, " \t"), *word = *sign == '#' ? sign + 1 + strspn(sign + 1, " \t") : "";
        if (strncmp(word, "line", strlen("line")) == 0) {
            number = strtol(word + strlen("line"), NULL, 10) - 1;
        } else if (number == named) {
            json_add_count(item, "line", line);
            json_add_text(item, "source", text);
            named = -1;
        }
        free(text);
        source += length + (source[length] == '\n');
    }
}

cJSON *shader_log_lines(const char *log, const char *source)
{
    cJSON *items = cJSON_CreateArray();
    for (size_t length; (length = strcspn(log += strspn(log, "\r\n"), "\r\n")) > 0; log += length) {
        char *entry = text_format("%.*s", (int)length, log);
        cJSON *item = json_add_item(items);
        json_add_text(item, "message", entry);
        add_source_line(item, source, line_named(entry));
        free(entry);
    }
    return items;
}
