/* The records that are not GL calls, as C. docs/format.md says what each means. */
#include "analysis/export/c/exporter.h"

#include <inttypes.h>

#include "replay/file/record_check.h"

static uint64_t store(struct exporter *exporter, const struct record *record, int index)
{
    return source_data(&exporter->source, gl_pointer(record->call.args[index]), record->sizes[index]);
}

static void write_locations(struct exporter *exporter, const struct record *record)
{
    const union gl_value *args = record->call.args;
    const struct entity *program = exported_find(exporter, OBJECT_PROGRAM, args[0].u);
    const char *variable = exported_variable(exporter, program);
    bool is_block = args[1].u == GL_UNIFORM_BLOCK;
    const GLint *locations = gl_pointer(args[4]);
    const char *name = gl_pointer(args[3]);
    if (!program || args[1].u == GL_PROGRAM_INPUT)
        return;
    if (!is_block)
        source_line(&exporter->source, "check_link(%s, \"%s\");", variable, variable);
    for (int64_t i = 0; i < args[2].i; i++, name += strlen(name) + 1) {
        struct bytes quoted = {0};
        literal_string(&quoted, name, false);
        source_line(&exporter->source, "%s = %s(%s, %s);",
                    exported_location(exporter, program, is_block, name, locations[i]),
                    is_block ? "glGetUniformBlockIndex" : "glGetUniformLocation", variable, bytes_text(&quoted));
        bytes_finish(&quoted);
    }
}

static bool write_client_array(struct exporter *exporter, const struct record *record)
{
    struct source *source = &exporter->source;
    const union gl_value *args = record->call.args;
    const struct entity *bound = history_buffer(&exporter->history, GL_ARRAY_BUFFER);
    if (!record_has_data(record, 8))
        return false;
    if (bound)
        source_line(source, "glBindBuffer(GL_ARRAY_BUFFER, 0);");
    /* Only the vertices that the draw reads are kept, so the array may start before them. */
    source_line(source, "glVertexAttrib%sPointer(%u, %d, %s, %s%d, DATA(%" PRId64 "));", args[4].u ? "I" : "",
                (GLuint)args[0].u, (GLint)args[1].i, ENUM_TEXT(source, GROUP_NONE, args[2].u),
                args[4].u   ? ""
                : args[3].u ? "GL_TRUE, "
                            : "GL_FALSE, ",
                (GLint)args[5].i, (int64_t)(store(exporter, record, 8) - args[6].u));
    if (bound)
        source_line(source, "glBindBuffer(GL_ARRAY_BUFFER, %s);", exported_variable(exporter, bound));
    return true;
}

/* Returns false if there is not enough memory. */
static bool store_texels(struct source *source, struct pixels *pixels, uint64_t *offset)
{
    struct pixels floats = {0};
    if (pixels->format == GL_RGBA && pixels->type != GL_UNSIGNED_BYTE && pixels->type != GL_FLOAT) {
        if (!pixels_init(&floats, pixels->width, pixels->height, GL_RGBA, GL_FLOAT))
            return false;
        pixels_convert(pixels, GL_RGBA, GL_FLOAT, floats.data);
        *pixels = floats;
    }
    *offset = source_data(source, pixels->data, pixels_size(pixels));
    pixels_finish(&floats);
    return true;
}

static bool write_texels(struct exporter *exporter, const struct record *record)
{
    struct source *source = &exporter->source;
    const union gl_value *args = record->call.args;
    GLenum target = args[0].u, aspect = args[4].u;
    struct pixels pixels;
    uint64_t offset;
    if (!record_texels(record, &pixels) || !store_texels(source, &pixels, &offset))
        return false;
    char *texels =
        text_format("&(struct texels){%s, %d, %d, %d, %s, DATA(%" PRIu64 ")}", ENUM_TEXT(source, GROUP_NONE, aspect),
                    (int)args[3].i, pixels.width, pixels.height, ENUM_TEXT(source, GROUP_NONE, pixels.type), offset);
    const struct entity *object = exported_find(exporter, gl_object_kind_of(target), args[1].u);
    bool is_sound = target != GL_FRAMEBUFFER_DEFAULT || export_surface(exporter, args[1].u);
    if (target == GL_FRAMEBUFFER_DEFAULT)
        source_line(source, "fill_surface(surface_%u, %s);", (GLuint)args[1].u, texels);
    else if (object && object->shape.levels.count)
        source_line(source, "fill_image(%s, %s, %d, %s);", ENUM_TEXT(source, GROUP_NONE, target),
                    exported_variable(exporter, object), (int)args[2].i, texels);
    free(texels);
    return is_sound;
}

static void end_image(struct exporter *exporter, uint64_t id)
{
    const char *variable = map_remove(&exporter->images, id);
    if (variable)
        source_line(&exporter->source, "destroy_image(%s);", variable);
}

static const char *add_image(struct exporter *exporter, uint64_t id)
{
    const char *variable = source_variable(&exporter->source, "EGLImageKHR", "image_%" PRIu64, id);
    end_image(exporter, id);
    map_put(&exporter->images, id, (void *)variable);
    return variable;
}

static void write_image_from_object(struct exporter *exporter, const struct gl_call *call)
{
    const union gl_value *args = call->args;
    uint32_t owner = export_context_of_group(exporter, args[1].u);
    struct image_source source = image_source_find(&exporter->history.table, call);
    if (!owner || !source.level) {
        source_line(&exporter->source, "complain(\"the source of an EGLImage is missing from the capture\");");
        return;
    }
    source_line(&exporter->source, "%s = create_image(context_%u, 0x%04X, %s, %d, %d);", add_image(exporter, args[0].u),
                owner, (unsigned)args[2].u, exported_variable(exporter, source.object), (int)args[4].i, (int)args[5].i);
}

static void write_image_data(struct exporter *exporter, const struct record *record)
{
    struct source *source = &exporter->source;
    const union gl_value *args = record->call.args;
    bool exists = map_get(&exporter->images, args[0].u), has_pixels = record_has_data(record, 6);
    if (exists && !has_pixels)
        return;
    if (!exists)
        add_image(exporter, args[0].u);
    char pixels[32];
    snprintf(pixels, sizeof pixels, has_pixels ? "DATA(%" PRIu64 ")" : "NULL",
             has_pixels ? store(exporter, record, 6) : 0);
    export_tight_pixels(exporter, PIXELS_UNPACK, &record->call, true);
    source_line(source, "upload_image(&image_%" PRIu64 ", %s, %d, %d, %s, %s, %s);", args[0].u,
                exists ? "GL_NONE" : ENUM_TEXT(source, GROUP_NONE, args[1].u), (int)args[2].i, (int)args[3].i,
                ENUM_TEXT(source, GROUP_NONE, args[4].u), ENUM_TEXT(source, GROUP_NONE, args[5].u), pixels);
    export_tight_pixels(exporter, PIXELS_UNPACK, &record->call, false);
}

static void write_query_result(struct exporter *exporter, const union gl_value *args)
{
    struct source *source = &exporter->source;
    const char *query = exported_name(exporter, OBJECT_QUERY, args[1].u);
    source_line(source, "%s(%s, %s);", export_function(exporter, CMD_glBeginQuery),
                ENUM_TEXT(source, GROUP_NONE, args[0].u), query);
    if (args[2].u)
        source_line(source, "draw_one_sample();");
    source_line(source, "%s(%s);", export_function(exporter, CMD_glEndQuery), ENUM_TEXT(source, GROUP_NONE, args[0].u));
}

static bool write_in_context(struct exporter *exporter, const struct record *record)
{
    const union gl_value *args = record->call.args;
    switch (record->call.id) {
    case CMD_glspyLocations:
        write_locations(exporter, record);
        return true;
    case CMD_glspyClientArray:
        return write_client_array(exporter, record);
    case CMD_glspyClientIndices:
        exporter->client_indices = record_has_data(record, 1) ? store(exporter, record, 1) : 0;
        exporter->client_index_bytes = record_has_data(record, 1) ? record->sizes[1] : 0;
        return true;
    case CMD_glspyMappedWrite:
        if (record_has_data(record, 3))
            source_line(&exporter->source, "write_to_mapping(%s, %" PRIu64 ", %" PRIu64 ", DATA(%" PRIu64 "));",
                        exported_name(exporter, OBJECT_BUFFER, args[0].u), args[1].u, args[2].u,
                        store(exporter, record, 3));
        return record_has_data(record, 3);
    case CMD_glspyTexels:
        return write_texels(exporter, record);
    case CMD_glspyQueryResult:
        write_query_result(exporter, args);
        return true;
    case CMD_glspyImageFrom:
        write_image_from_object(exporter, &record->call);
        return true;
    case CMD_glspyImageData:
        write_image_data(exporter, record);
        return true;
    default:
        return record->call.id == CMD_glspyPicture || record->call.id == CMD_glspyReadBack;
    }
}

bool export_pseudo(struct exporter *exporter, const struct record *record)
{
    switch (record->call.id) {
    case CMD_glspyFrameEnd:
        return true;
    case CMD_glspyImageEnd:
        end_image(exporter, record->call.args[0].u);
        return true;
    case CMD_eglMakeCurrent:
    case CMD_eglSwapBuffers:
    case CMD_eglDestroyContext:
    case CMD_eglDestroySurface:
    case CMD_glspyResize:
        return export_egl(exporter, record);
    default:
        return record->context && write_in_context(exporter, record);
    }
}
