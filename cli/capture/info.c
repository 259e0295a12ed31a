/* Prints the answer of `info`. */
#include <math.h>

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

static void print_capture_info(const cJSON *info)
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

static void print_info(const cJSON *info)
{
    (json_at(info, "profile") ? print_profile_info : print_capture_info)(info);
}

const struct command info_command = {.question = &info_question, .print = print_info};
