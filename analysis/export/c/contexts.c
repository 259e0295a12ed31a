/* Contexts, and the pbuffers that stand for surfaces. All of the program's threads become one. */
#include "analysis/export/c/exporter.h"

static uint32_t number_of(const struct exporter *exporter, const struct exported_context *context)
{
    return context - exporter->contexts + 1;
}

static void write_format(struct bytes *out, const struct surface_format *format)
{
    // NOLINTBEGIN(clang-analyzer-core.NullDereference): it takes the address of an array's item for NULL
    bytes_printf(out, "&(struct format){.red = %d, .green = %d, .blue = %d, .alpha = %d, .depth = %d, .stencil = %d",
                 format->red, format->green, format->blue, format->alpha, format->depth, format->stencil);
    // NOLINTEND(clang-analyzer-core.NullDereference)
    if (format->samples)
        bytes_printf(out, ", .samples = %d", format->samples);
    bytes_printf(out, "%s%s}", format->is_float ? ", .is_float = true" : "", format->srgb ? ", .srgb = true" : "");
}

const struct surface_facts *export_surface(struct exporter *exporter, uint32_t id)
{
    if (id == 0 || id > exporter->capture->surfaces.count)
        return NULL;
    const struct surface_facts *facts = &exporter->history.surfaces.items[id - 1];
    if (!exporter->made_surfaces[id - 1]) {
        struct bytes format = {0};
        write_format(&format, &facts->format);
        source_line(&exporter->source, "%s = create_surface(%d, %d,\n        %s);",
                    source_variable(&exporter->source, "EGLSurface", "surface_%u", id), facts->width, facts->height,
                    bytes_text(&format));
        bytes_finish(&format);
    }
    exporter->made_surfaces[id - 1] = true;
    return facts;
}

static void destroy_surface(struct exporter *exporter, uint32_t id)
{
    if (id == 0 || id > exporter->capture->surfaces.count || !exporter->made_surfaces[id - 1])
        return;
    source_line(&exporter->source, "eglDestroySurface(display, surface_%u);", id);
    exporter->made_surfaces[id - 1] = false;
}

void export_make_current(struct exporter *exporter, uint32_t draw, uint32_t read)
{
    char names[2][32];
    const uint32_t ids[] = {draw, read};
    for (int i = 0; i < 2; i++)
        snprintf(names[i], sizeof names[i], export_surface(exporter, ids[i]) ? "surface_%u" : "EGL_NO_SURFACE", ids[i]);
    source_line(&exporter->source, "make_current(context_%u, %s, %s);", number_of(exporter, exporter->current),
                names[0], names[1]);
}

static struct exported_context *live_context_in(const struct exporter *exporter, uint32_t group,
                                                const struct exported_context *but)
{
    for (size_t i = 0; i < exporter->capture->contexts.count; i++) {
        struct exported_context *each = &exporter->contexts[i];
        if (each != but && each->exists && each->facts->group == group)
            return each;
    }
    return NULL;
}

uint32_t export_context_of_group(const struct exporter *exporter, uint32_t id)
{
    const struct exported_context *found =
        id == 0 || id > exporter->capture->contexts.count
            ? NULL
            : live_context_in(exporter, exporter->contexts[id - 1].facts->group, NULL);
    return found ? number_of(exporter, found) : 0;
}

static void destroy_context(struct exporter *exporter, struct exported_context *context)
{
    source_line(&exporter->source, "destroy_context(context_%u);", number_of(exporter, context));
    context->exists = false;
    if (exporter->current == context)
        exporter->current = NULL;
}

static void create_context(struct exporter *exporter, struct exported_context *context)
{
    const struct context_facts *facts = context->facts;
    struct exported_context *share = live_context_in(exporter, facts->group, context);
    struct bytes arguments = {0};
    bytes_printf(&arguments, "%d, %s, ", facts->version.number / 10, facts->robust ? "ROBUST" : "NOT_ROBUST");
    bytes_printf(&arguments, share ? "context_%u,\n        " : "EGL_NO_CONTEXT,\n        ",
                 share ? number_of(exporter, share) : 0);
    write_format(&arguments, context_first_format(exporter->capture, facts));
    source_line(&exporter->source, "%s = create_context(%s);",
                source_variable(&exporter->source, "EGLContext", "context_%u", number_of(exporter, context)),
                bytes_text(&arguments));
    bytes_finish(&arguments);
    context->exists = true;
    if (share && share->destroyed)
        destroy_context(exporter, share);
}

bool export_enter(struct exporter *exporter, uint32_t id)
{
    if (id > exporter->capture->contexts.count)
        return false;
    struct exported_context *context = id ? &exporter->contexts[id - 1] : exporter->current;
    if (context == exporter->current)
        return true;
    if (!context->exists)
        create_context(exporter, context);
    exporter->current = context;
    export_make_current(exporter, context->draw, context->read);
    return true;
}

static void retire_context(struct exporter *exporter, struct exported_context *context)
{
    context->destroyed = true;
    if (!context_is_shared_later(exporter->capture, context->facts) ||
        live_context_in(exporter, context->facts->group, context))
        destroy_context(exporter, context);
}

bool export_egl(struct exporter *exporter, const struct record *record)
{
    const union gl_value *args = record->call.args;
    struct exported_context *context = exporter->current;
    size_t surfaces = exporter->capture->surfaces.count;
    if (record->call.id == CMD_eglDestroySurface) {
        destroy_surface(exporter, args[0].u);
        return true;
    }
    if (!record->context)
        return false;
    if (record->call.id == CMD_eglDestroyContext) {
        retire_context(exporter, context);
        return true;
    }
    if (record->call.id == CMD_eglSwapBuffers) {
        source_line(&exporter->source, "swap_buffers();");
        return true;
    }
    if (args[0].u > surfaces || (record->call.id == CMD_glspyResize ? !args[0].u : args[1].u > surfaces))
        return false;
    if (record->call.id == CMD_glspyResize) {
        destroy_surface(exporter, args[0].u);
    } else {
        context->draw = args[0].u;
        context->read = args[1].u;
    }
    export_make_current(exporter, context->draw, context->read);
    return true;
}
