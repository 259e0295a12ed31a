/* The commands that read a capture without replaying it: info, calls and draws. */
#include "profiler/file/file.h"
#include "profiler/report/caveats.h"
#include "replay/file/listing.h"

#include <math.h>
#include <stdio.h>

#include "cli/core/output.h"

static void print_surface(const cJSON *surface)
{
    const cJSON *bits = json_at(surface, "color_bits");
    printf("surface %-2.0f %.0fx%.0f, colour %d/%d/%d/%d%s, depth %.0f, stencil %.0f", json_number(surface, "surface"),
           json_number(surface, "width"), json_number(surface, "height"), cJSON_GetArrayItem(bits, 0)->valueint,
           cJSON_GetArrayItem(bits, 1)->valueint, cJSON_GetArrayItem(bits, 2)->valueint,
           cJSON_GetArrayItem(bits, 3)->valueint, json_bool(surface, "srgb") ? " sRGB" : "",
           json_number(surface, "depth_bits"), json_number(surface, "stencil_bits"));
    if (json_number(surface, "samples") > 0)
        printf(", %.0f samples", json_number(surface, "samples"));
    printf("\n");
}

static void print_hitch(const cJSON *info)
{
    enum { FRAMES_AROUND = 5 };
    const cJSON *hitch = json_at(info, "hitch");
    double slow = json_number(info, "first_frame");
    printf("hitch      the first frame over %g ms; around it, in ms:", json_number(hitch, "limit_ms"));
    json_for_each(item, info, "frame_times") {
        double frame = json_number(item, "frame");
        if (fabs(frame - slow) <= FRAMES_AROUND)
            printf(frame == slow ? " [%.1f]" : " %.1f", json_number(item, "frame_ms"));
    }
    printf("\n");
    json_for_each(item, hitch, "slow_calls")
        printf("           %s: %.1f ms in %.0f call%s, the longest %s\n", printable(json_string(item, "kind")),
               json_number(item, "ms"), json_number(item, "count"), plural(json_number(item, "count")),
               printable(json_string(item, "call")));
}

static void print_info(const cJSON *info)
{
    double first = json_number(info, "first_frame"), frames = json_number(info, "frame_count");
    printf("program    %s (process %.0f)\n", printable(json_string(info, "command")), json_number(info, "pid"));
    if (frames > 1)
        printf("frames     %.0f-%.0f\n", first, first + frames - 1);
    else
        printf("frame      %.0f%s\n", first, frames ? "" : ", which did not end");
    if (json_at(info, "hitch"))
        print_hitch(info);
    printf("calls      %.0f\ndraws      %.0f\n", json_number(info, "call_count"), json_number(info, "draw_count"));
    json_for_each(item, info, "contexts")
        printf("context %-2.0f %s, %s\n", json_number(item, "context"), printable(json_string(item, "renderer")),
               printable(json_string(item, "version")));
    json_for_each(item, info, "surfaces")
        print_surface(item);
    printf("file       %.1f KiB, written by glspy %s\n", json_number(info, "bytes") / 1024,
           printable(json_string(info, "written_by")));
    printf("fidelity   %s\n", json_bool(info, "partial")   ? "partial; see the marks"
                              : json_length(info, "marks") ? "exact but for what is marked"
                                                           : "exact");
}

static void print_profile_info(const cJSON *info)
{
    const cJSON *profile = json_at(info, "profile");
    printf("program    %s\n", printable(json_string(info, "command")));
    printf("samples    %.0f in %.2f s, %.0f lost\n", json_number(profile, "samples"), json_number(info, "seconds"),
           json_number(info, "lost_samples"));
    printf("threads    %.0f, with %.0f events\n", json_number(profile, "threads"), json_number(profile, "events"));
    printf("frames     %.0f\n", json_number(info, "frame_count"));
    printf("file       a profile, written by glspy %s; see `glspy report`\n",
           printable(json_string(info, "written_by")));
}

static int profile_info(const struct arguments *arguments)
{
    struct error error;
    struct profile *profile = profile_read(arguments->file, &error);
    int status = print_answer(arguments, profile ? describe_profile(profile) : NULL, print_profile_info, &error);
    profile_destroy(profile);
    return status;
}

static int info(const struct arguments *arguments)
{
    if (profile_is_in(arguments->file))
        return profile_info(arguments);
    struct error error;
    struct capture_file *capture = capture_open(arguments->file, &error);
    int status = print_answer(arguments, capture ? capture_info(capture, &error) : NULL, print_info, &error);
    capture_close(capture);
    return status;
}

struct printer {
    bool json, draws_only, has_several_contexts;
    uint64_t count;
    double frame, context;
};

static void print_caller(const cJSON *caller)
{
    const char *problem = json_optional_string(caller, "problem");
    if (caller)
        printf("%43sfrom %s%s%s\n", "", printable(json_string(caller, "text")), problem[0] ? "; the binary is " : "",
               problem);
}

static void print_item(cJSON *item, void *user)
{
    struct printer *printer = user;
    double frame = json_number(item, "frame"), context = json_number(item, "context");
    if (printer->json) {
        char *text = cJSON_PrintUnformatted(item);
        fprintf(json_output(), "%s%s", printer->count ? "," : "", text);
        free(text);
    } else if (printer->draws_only) {
        if (printer->count == 0)
            printf("%5s %6s %6s %8s %12s\n", "draw", "call", "frame", "program", "framebuffer");
        printf("%5.0f %6.0f %6.0f %8.0f %12.0f  ", json_number(item, "draw"), json_number(item, "call"), frame,
               json_number(item, "program"), json_number(item, "framebuffer"));
        print_call_text(item, false);
        print_caller(json_at(item, "caller"));
    } else {
        if (printer->count == 0 || frame != printer->frame || context != printer->context)
            printf(printer->has_several_contexts ? "frame %.0f, context %.0f\n" : "frame %.0f\n", frame, context);
        print_call(item);
    }
    printer->count++;
    printer->frame = frame;
    printer->context = context;
    cJSON_Delete(item);
}

static bool check_setup(const struct arguments *arguments, struct error *error)
{
    static const char *const others[] = {"object", "range", "frame", "errors"};
    for (size_t i = 0; option(arguments, "setup") && i < LENGTH(others); i++)
        if (option(arguments, others[i]))
            return fail(error, "--%s is about the program's calls; with --setup, use --name or --search", others[i]);
    return true;
}

/* The list is streamed, so the outline is made first: damage must show before any of the answer does. */
static int stream(const struct arguments *arguments, const struct outline *outline, const struct call_filter *filter,
                  bool draws_only)
{
    struct error error;
    struct capture_file *capture = outline->capture;
    const char *key = draws_only ? "draws" : "calls";
    struct printer printer = {arguments->json, draws_only, capture->contexts.count > 1, 0, 0, 0};
    cJSON *answer = capture_answer(capture);
    print_caveats(answer);
    if (arguments->json)
        fprintf(json_output(), "{\"%s\":[", key);
    bool whole = option(arguments, "setup") ? capture_list_setup(capture, filter, print_item, &printer, &error)
                                            : capture_list_calls(outline, filter, print_item, &printer, &error);
    if (!whole)
        json_add_text(answer, "error", error.text);
    char *rest = cJSON_PrintUnformatted(answer);
    if (arguments->json)
        fprintf(json_output(), "],%s\n", rest + 1);
    else if (whole && printer.count == 0)
        printf("no %s\n", key);
    free(rest);
    cJSON_Delete(answer);
    return whole ? EXIT_DONE : print_failure(false, &error);
}

static int list(const struct arguments *arguments, bool draws_only)
{
    struct error error;
    struct call_filter filter = {0};
    struct inspector *inspector =
        check_setup(arguments, &error) ? inspector_open(arguments->file, &(struct replay_options){0}, &error) : NULL;
    const struct outline *outline = inspector ? outline_get(inspector, &error) : NULL;
    bool ready = outline && call_filter_parse(&filter, outline, &arguments->options, &error);
    if (draws_only)
        call_filter_keep_draws(&filter);
    int status = ready ? stream(arguments, outline, &filter, draws_only) : print_failure(arguments->json, &error);
    call_filter_finish(&filter);
    inspector_close(inspector);
    return status;
}

static int calls(const struct arguments *arguments)
{
    return list(arguments, false);
}

static int draws(const struct arguments *arguments)
{
    return list(arguments, true);
}

const struct command info_command = {
    .name = "info",
    .summary = "Say what a capture holds",
    .operands = TAKES_FILE,
    .run = info,
};
const struct command draws_command = {
    .name = "draws",
    .summary = "List a capture's draws",
    .operands = TAKES_FILE,
    .run = draws,
    .options = {FILTER_OPTIONS},
};
const struct command calls_command = {
    .name = "calls",
    .summary = "List a capture's calls",
    .operands = TAKES_FILE,
    .run = calls,
    .options = {FILTER_OPTIONS,
                {"setup", 0, NULL, "list instead the calls with which glspy recreates what came before"}},
};
