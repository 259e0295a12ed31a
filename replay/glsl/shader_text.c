#include "replay/glsl/shader_text.h"

#include <errno.h>
#include <stdio.h>

#include "common/base/files.h"
#include "common/base/memory.h"
#include "common/gl/program/variables.h"
#include "common/options/settings.h"
#include "common/base/output/inputs.h"
#include "khronos/enums.h"
#include "replay/glsl/glsl.h"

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

GLenum shader_stage_guess(const char *source)
{
    static const struct {
        const char *word;
        GLenum stage;
    } signs[] = {{"local_size_x", GL_COMPUTE_SHADER},
                 {"EmitVertex", GL_GEOMETRY_SHADER},
                 {"gl_TessCoord", GL_TESS_EVALUATION_SHADER},
                 {"gl_out", GL_TESS_CONTROL_SHADER},
                 {"gl_Position", GL_VERTEX_SHADER}};
    struct glsl_shader *shader = glsl_parse(source, glsl_macros_of_extensions(""));
    size_t first = 0;
    while (first < LENGTH(signs) && !glsl_contains(shader, signs[first].word))
        first++;
    glsl_destroy(shader);
    return first < LENGTH(signs) ? signs[first].stage : GL_FRAGMENT_SHADER;
}

/* GLSL's name follows from GL's, piece by piece. */
void glsl_type_text(struct bytes *out, GLenum type)
{
    static const char *const pieces[][2] = {
        {"UNSIGNED_INT_ATOMIC_COUNTER", "atomic_uint"},
        {"SAMPLER_EXTERNAL_2D_Y2Y_EXT", "__samplerExternal2DY2YEXT"},
        {"UNSIGNED_INT_", "u"},
        {"UNSIGNED_INT", "uint"},
        {"INT_", "i"},
        {"INT", "int"},
        {"BOOL_", "b"},
        {"BOOL", "bool"},
        {"FLOAT_", ""},
        {"FLOAT", "float"},
        {"VEC", "vec"},
        {"MAT", "mat"},
        {"SAMPLER", "sampler"},
        {"IMAGE", "image"},
        {"_CUBE_MAP", "Cube"},
        {"_CUBE", "Cube"},
        {"_ARRAY", "Array"},
        {"_SHADOW", "Shadow"},
        {"_MULTISAMPLE", "MS"},
        {"_BUFFER", "Buffer"},
        {"_EXTERNAL", "External"},
        {"_", ""},
    };
    const char *name = gl_enum_name(GROUP_UniformType, type);
    if (!name) {
        bytes_printf(out, "0x%04X", type);
        return;
    }
    for (name += strlen("GL_"); *name;) {
        size_t i = 0;
        while (i < LENGTH(pieces) && strncmp(name, pieces[i][0], strlen(pieces[i][0])) != 0)
            i++;
        i < LENGTH(pieces) ? bytes_printf(out, "%s", pieces[i][1]) : bytes_printf(out, "%c", *name);
        name += i < LENGTH(pieces) ? strlen(pieces[i][0]) : 1;
    }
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
            clean[length++] = text[i] == '\r' ? '\n' : text[i];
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
