#include "cli/capture/printing.h"

void print_call_text(const cJSON *call, bool with_draw)
{
    print_from(call, "{text}");
    if (with_draw && json_at(call, "draw"))
        print_from(call, "  [draw {draw}]");
    print_if_present(call, "  [{uniform}]");
    json_for_each_in(object, json_at(call, "objects"))
        if (json_at(object, "label") && !json_at(call, "uniform"))
            print_from(object, "  {text}");
    print_if_present(call, "  raised {error}");
    printf("\n");
}

void print_call(const cJSON *call)
{
    print_from(call, "{call:6.0f}  ");
    print_call_text(call, true);
}

void print_picture_line(const cJSON *picture)
{
    print_if_present(picture, "{path}: ");
    print_from(picture,
               json_at(picture, "surface") ? "{buffer} of surface {surface}" : "{buffer} of framebuffer {framebuffer}");
    print_from(picture, ", {width}x{height}");
    print_if_present(picture, ", shaded from {range.0:.6g} to {range.1:.6g}");
    print_from(picture, "{approximate? (approximate)}\n");
}

void print_verification(const cJSON *answer)
{
    json_for_each(item, answer, "differences") {
        print_from(item, "frame {frame}: the {what}");
        print_if_present(item, " at call {call}");
        if (json_at(item, "differing"))
            print_from(item, " differs in {differing} of {of} places, by up to {largest}\n");
        else
            printf(" differs; the capture holds too little of it to say how much\n");
    }
    print_if_present(answer, "{difference_picture} shows the differing pixels\n");
    print_from(answer, verification_summary(answer), NULL);
    printf("\n");
    if (json_number(answer, "inconclusive") > 0)
        print_from(answer, "{inconclusive} more are inconclusive: they differ, but the capture holds only their "
                           "hashes, which cannot say by how much\n");
}
