/* Has the exported program read a frame's picture, and compare it with the captured one. */
#include "analysis/export/c/exporter.h"

#include <inttypes.h>

/* A type that every driver can read the format in. Clears `is_captured_type` if the shim read it in another. */
static GLenum read_type(const struct gl_format *format, bool *is_captured_type)
{
    GLenum type = format->type;
    if (gl_format_is_integer(format->format))
        return type == GL_BYTE || type == GL_SHORT || type == GL_INT ? GL_INT : GL_UNSIGNED_INT;
    if (type == GL_FLOAT || type == GL_HALF_FLOAT || type == GL_HALF_FLOAT_OES)
        return GL_FLOAT;
    *is_captured_type &= gl_format_fits_bytes(format) || type == 0;
    return type == GL_UNSIGNED_INT_10F_11F_11F_REV ? GL_FLOAT : GL_UNSIGNED_BYTE;
}

bool export_picture(struct exporter *exporter, const struct record *record, uint64_t frame, bool is_last,
                    struct error *error)
{
    struct source *source = &exporter->source;
    struct exported_context *context = exporter->current;
    const union gl_value *args = record->call.args;
    bool is_picture = record->call.id == CMD_glspyPicture, is_comparable = is_picture;
    if (!context || !exporter->history.current)
        return true;
    const struct entity *framebuffer = is_picture ? exported_find(exporter, OBJECT_FRAMEBUFFER, args[1].u)
                                                  : history_bound(&exporter->history, GL_DRAW_FRAMEBUFFER_BINDING, 0);
    uint32_t id = framebuffer ? 0 : is_picture ? args[0].u : context->draw;
    GLenum point = !framebuffer ? GL_BACK : is_picture ? args[2].u : GL_COLOR_ATTACHMENT0;
    const struct surface_facts *surface = export_surface(exporter, id);
    struct gl_image image;
    if (!(framebuffer && entity_bound(framebuffer, point, 0) && entity_attached_image(framebuffer, point, 0, &image)) &&
        !(surface && surface_image(&surface->format, surface->width, surface->height, GL_COLOR, &image)))
        return true;

    GLenum type = read_type(&image.format, &is_comparable);
    const struct bytes *captured = NULL;
    char expected[32] = "NULL";
    if (is_comparable && !capture_expected(exporter->capture, args[3].u, &captured, error))
        return false;
    if (captured && captured->size == (size_t)image.width * image.height * (type == GL_UNSIGNED_BYTE ? 4 : 16))
        snprintf(expected, sizeof expected, "DATA(%" PRIu64 ")", source_data(source, captured->data, captured->size));

    bool reads_elsewhere = surface && id != context->read;
    if (reads_elsewhere)
        export_make_current(exporter, context->draw, id);
    source_line(source,
                "show_picture(&(struct picture){.frame = %" PRIu64 ", .is_last = %s, .framebuffer = %s, .buffer = %s,\n"
                "        .width = %d, .height = %d, .internal_format = %s, .type = %s, .captured = %s});",
                frame, is_last ? "true" : "false", exported_variable(exporter, framebuffer),
                ENUM_TEXT(source, GROUP_NONE, point), image.width, image.height,
                ENUM_TEXT(source, GROUP_NONE, image.format.internal), ENUM_TEXT(source, GROUP_NONE, type), expected);
    if (reads_elsewhere)
        export_make_current(exporter, context->draw, context->read);
    exporter->pictures++;
    return true;
}
