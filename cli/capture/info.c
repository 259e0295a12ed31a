/* Prints the answer of `info`. */
#include <math.h>

#include "cli/core/output.h"

static void print_surface(const cJSON *surface)
{
    print_from(surface, "surface {surface:-2.0f} {width}x{height}, "
                        "colour {color_bits.0}/{color_bits.1}/{color_bits.2}/{color_bits.3}{srgb? sRGB}, "
                        "depth {depth_bits}, stencil {stencil_bits}");
    if (json_number(surface, "samples") > 0)
        print_from(surface, ", {samples} samples");
    printf("\n");
}

static void print_hitch(const cJSON *info)
{
    enum { FRAMES_AROUND = 5 };
    const cJSON *hitch = json_at(info, "hitch");
    double slow = json_number(info, "first_frame");
    print_from(hitch, "hitch      the first frame over {limit_ms:g} ms; around it, in ms:");
    json_for_each(item, info, "frame_times") {
        double frame = json_number(item, "frame");
        if (fabs(frame - slow) <= FRAMES_AROUND)
            printf(frame == slow ? " [%.1f]" : " %.1f", json_number(item, "frame_ms"));
    }
    printf("\n");
    json_for_each(item, hitch, "slow_calls")
        print_from(item, "           {kind}: {ms:.1f} ms in {count#call}, the longest {call}\n");
}

static void print_capture_info(const cJSON *info)
{
    double first = json_number(info, "first_frame"), frames = json_number(info, "frame_count");
    print_from(info, "program    {command} (process {pid})\n");
    if (frames > 1)
        printf("frames     %.0f-%.0f\n", first, first + frames - 1);
    else
        printf("frame      %.0f%s\n", first, frames ? "" : ", which did not end");
    if (json_at(info, "hitch"))
        print_hitch(info);
    print_from(info, "calls      {call_count}\ndraws      {draw_count}\n");
    json_for_each(item, info, "contexts")
        print_from(item, "context {context:-2.0f} {renderer}, {version}\n");
    json_for_each(item, info, "surfaces")
        print_surface(item);
    print_from(info, "file       %.1f KiB, written by glspy {written_by}\n", json_number(info, "bytes") / 1024);
    printf("fidelity   %s\n", json_bool(info, "partial")   ? "partial; the marks above say what is missing"
                              : json_length(info, "marks") ? "exact, except for what the marks above name"
                                                           : "exact");
}

static void print_profile_info(const cJSON *info)
{
    print_from(info, "program    {command}\n"
                     "samples    {profile.samples} in {seconds:.2f} s, {lost_samples} lost\n"
                     "threads    {profile.threads}, with {profile.events} events\n"
                     "frames     {frame_count}\n"
                     "file       a profile, written by glspy {written_by}; see `glspy report`\n");
}

static void print_info(const cJSON *info)
{
    (json_at(info, "profile") ? print_profile_info : print_capture_info)(info);
}

const struct command info_command = {.question = &info_question, .print = print_info};
