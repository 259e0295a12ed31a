/* Contexts, and the pbuffers that stand for surfaces. All of the program's threads become one. */
#include "analysis/export/c/exporter.h"

static uint32_t number_of(const struct exporter *exporter, const struct exported_context *context)
{
    return context - exporter->contexts + 1;
}

static void write_format(struct bytes *out, const struct surface_format *format)
{
    bytes_printf(out, "&(struct format){.red = %d, .green = %d, .blue = %d, .alpha = %d, .depth = %d, .stencil = %d",
                 format->red, format->green, format->blue, format->alpha, format->depth, format->stencil);
    if (format->samples)
        bytes_printf(out, ", .samples = %d", format->samples);
    bytes_printf(out, "%s%s}", format->is_float ? ", .is_float = true" : "", format->srgb ? ", .srgb = true" : "");
}

const struct exported_surface *export_surface(struct exporter *exporter, uint32_t id)
{
    if (id == 0 || id > exporter->capture->surfaces.count)
        return NULL;
    struct exported_surface *surface = &exporter->surfaces[id - 1];
    if (!surface->exists) {
        struct bytes format = {0};
        write_format(&format, &surface->facts.format);
        source_line(&exporter->source, "%s = create_surface(%d, %d,\n        %s);",
                    source_variable(&exporter->source, "EGLSurface", "surface_%u", id), surface->facts.width,
                    surface->facts.height, bytes_text(&format));
        bytes_finish(&format);
    }
    surface->exists = true;
    return surface;
}

static void destroy_surface(struct exporter *exporter, uint32_t id)
{
    if (id == 0 || id > exporter->capture->surfaces.count || !exporter->surfaces[id - 1].exists)
        return;
    source_line(&exporter->source, "eglDestroySurface(display, surface_%u);", id);
    exporter->surfaces[id - 1].exists = false;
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
    static const struct surface_format plain = {.red = 8, .green = 8, .blue = 8, .alpha = 8};
    const struct context_facts *facts = context->facts;
    struct exported_context *share = live_context_in(exporter, facts->group, context);
    bool has_surface = facts->surface > 0 && facts->surface <= exporter->capture->surfaces.count;
    struct bytes arguments = {0};
    bytes_printf(&arguments, "%d, %s, ", facts->version.number / 10, facts->robust ? "ROBUST" : "NOT_ROBUST");
    bytes_printf(&arguments, share ? "context_%u,\n        " : "EGL_NO_CONTEXT,\n        ",
                 share ? number_of(exporter, share) : 0);
    write_format(&arguments, has_surface ? &exporter->surfaces[facts->surface - 1].facts.format : &plain);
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

/* The shared objects must last until a context that the program already had is first used. */
static void retire_context(struct exporter *exporter, struct exported_context *context)
{
    bool has_heir = false;
    for (size_t later = number_of(exporter, context); later < exporter->capture->contexts.count; later++)
        has_heir |= exporter->contexts[later].facts->group == context->facts->group;
    context->destroyed = true;
    if (!has_heir || live_context_in(exporter, context->facts->group, context))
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
        exporter->surfaces[args[0].u - 1].facts.width = args[1].i;
        exporter->surfaces[args[0].u - 1].facts.height = args[2].i;
    } else {
        context->draw = args[0].u;
        context->read = args[1].u;
    }
    export_make_current(exporter, context->draw, context->read);
    return true;
}
