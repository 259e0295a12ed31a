#include "cli/capture/printing.h"

void print_call_text(const cJSON *call, bool with_draw)
{
    printf("%s", printable(json_string(call, "text")));
    if (with_draw && json_at(call, "draw"))
        printf("  [draw %.0f]", json_number(call, "draw"));
    if (json_at(call, "uniform"))
        printf("  [%s]", printable(json_string(call, "uniform")));
    json_for_each_in(object, json_at(call, "objects"))
        if (json_at(object, "label") && !json_at(call, "uniform"))
            printf("  %s", printable(json_string(object, "text")));
    if (json_at(call, "error"))
        printf("  raised %s", json_string(call, "error"));
    printf("\n");
}

void print_call(const cJSON *call)
{
    printf("%6.0f  ", json_number(call, "call"));
    print_call_text(call, true);
}

void print_picture_line(const cJSON *picture)
{
    const cJSON *range = json_at(picture, "range");
    const char *owner = json_at(picture, "surface") ? "surface" : "framebuffer";
    if (json_at(picture, "path"))
        printf("%s: ", printable(json_string(picture, "path")));
    printf("%s of %s %.0f, %.0fx%.0f", json_string(picture, "buffer"), owner, json_number(picture, owner),
           json_number(picture, "width"), json_number(picture, "height"));
    if (range)
        printf(", shaded from %.6g to %.6g", cJSON_GetArrayItem(range, 0)->valuedouble,
               cJSON_GetArrayItem(range, 1)->valuedouble);
    printf("%s\n", json_bool(picture, "approximate") ? " (approximate)" : "");
}

void print_verification(const cJSON *answer)
{
    double checked = json_number(answer, "checked"), mismatched = json_number(answer, "mismatched");
    json_for_each(item, answer, "differences") {
        printf("frame %.0f: the %s", json_number(item, "frame"), json_string(item, "what"));
        if (json_at(item, "call"))
            printf(" at call %.0f", json_number(item, "call"));
        if (json_at(item, "differing"))
            printf(" differs in %.0f of %.0f places, by up to %.0f\n", json_number(item, "differing"),
                   json_number(item, "of"), json_number(item, "largest"));
        else
            printf(" differs; the capture holds too little of it to say how much\n");
    }
    if (json_at(answer, "difference_picture"))
        printf("%s shows where\n", printable(json_string(answer, "difference_picture")));
    if (checked == 0)
        printf("inconclusive: there was no picture or read-back to compare\n");
    else if (mismatched > 0)
        printf("%.0f of %.0f pictures and read-backs differ from the program's own\n", mismatched, checked);
    else
        printf("%.0f of %.0f pictures and read-backs match the program's own\n", checked, checked);
    if (json_number(answer, "inconclusive") > 0)
        printf("%.0f more are inconclusive: they differ, and a hash cannot say by how much\n",
               json_number(answer, "inconclusive"));
}
