#include "interposer/shim.h"

#include <stdlib.h>
#include <unistd.h>

#include "common/base/array.h"
#include "common/base/files.h"

struct shim_settings settings = {.overrides.draws.last = UINT64_MAX};
static ARRAY(char *) complaints;

static bool parse_path(const char *text, char **path)
{
    *path = path_absolute(text);
    return true;
}

static bool parse_gpu_method(const char *text, struct error *error)
{
    int index;
    settings.forces_gpu_method = parse_choice(text, "method", gpu_method_names, GPU_METHOD_COUNT, &index, error);
    settings.gpu_method = index;
    return settings.forces_gpu_method;
}

static bool parse_variable(const char *name, const char *text, struct error *error)
{
    if (strcmp(name, "OVERRIDE") == 0)
        return parse_overrides(text, &settings.overrides.active, error);
    if (strcmp(name, "TRIGGER") == 0)
        return parse_trigger(text, &settings.trigger, error);
    if (strcmp(name, "AFTER") == 0)
        return settings.captures = parse_amount(text, "s", &settings.capture_after_s, error);
    if (strcmp(name, "COUNT_AFTER") == 0)
        return parse_amount(text, "s", &settings.count_after_s, error);
    if (strcmp(name, "WHEN_SLOWER_THAN") == 0)
        return settings.captures = parse_limit_ms(text, &settings.slower_than_ms, error);
    if (strcmp(name, "HUD") == 0)
        return parse_switch(text, &settings.hud, error);
    if (strcmp(name, "CAPTURE") == 0)
        return settings.captures = parse_range(text, "frames", &settings.capture_frames, error);
    if (strcmp(name, "OUT") == 0)
        return parse_path(text, &settings.capture_path);
    if (strcmp(name, "LOG") == 0)
        return parse_path(text, &settings.log_path);
    if (strcmp(name, "REPORT") == 0)
        return parse_path(text, &settings.report_path);
    if (strcmp(name, "FRAME_END") == 0)
        return parse_frame_end(text, &settings.frame_end, error);
    if (strcmp(name, "SURFACE") == 0)
        return parse_surface(text, &settings.surface, error);
    if (strcmp(name, "FRAMES") == 0)
        return parse_count(text, &settings.quit_after_frames, error);
    if (strcmp(name, "EXIT") == 0)
        return parse_switch(text, &settings.quit_after_capture, error);
    if (strcmp(name, "REFUSE_BINARIES") == 0)
        return parse_switch(text, &settings.refuse_binaries, error);
    if (strcmp(name, "STACKS") == 0)
        return parse_switch(text, &settings.stacks, error);
    if (strcmp(name, "ALL_OBJECTS") == 0)
        return parse_switch(text, &settings.all_objects, error);
    if (strcmp(name, "QUIET") == 0)
        return parse_switch(text, &settings.quiet, error);
    if (strcmp(name, "GPU_TIMER") == 0)
        return parse_gpu_method(text, error);
    /* runtime_path, trace_open and guest/inherited.c read these. */
    if (strcmp(name, "RUNTIME_DIR") == 0 || strcmp(name, "TRACE") == 0 || strcmp(name, "SANDBOX") == 0)
        return true;
    return fail(error, "no such variable; `glspy help variables` lists them");
}

void settings_load(void)
{
    static const char prefix[] = "GLSPY_";
    for (char **entry = environ; entry && *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        if (strncmp(*entry, prefix, strlen(prefix)) != 0 || !equals || !equals[1 + strspn(equals + 1, " \t\r\n")])
            continue;
        char *name = text_format("%.*s", (int)(equals - *entry), *entry);
        struct error error;
        if (!parse_variable(name + strlen(prefix), equals + 1, &error))
            *array_add(&complaints) = text_format("%s: %s; going on without it", name, error.text);
        free(name);
    }
}

void settings_complain(void)
{
    shim_lock();
    array_for_each(complaint, &complaints) {
        message("%s", *complaint);
        free(*complaint);
    }
    array_finish(&complaints);
    shim_unlock();
}
