#include "cli/core/output.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/bytes.h"

enum { MOST_MARKS_SHOWN = 8 };

static FILE *reserved_output;

void reserve_output_for_json(void)
{
    reserved_output = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w");
    if (reserved_output)
        dup2(STDERR_FILENO, STDOUT_FILENO);
}

FILE *json_output(void)
{
    return reserved_output ?: stdout;
}

void print_json(const cJSON *value)
{
    char *text = cJSON_PrintUnformatted(value);
    fprintf(json_output(), "%s\n", text);
    free(text);
}

int print_failure(bool json, const struct error *error)
{
    message("%s", printable(error->text));
    if (json) {
        cJSON *answer = cJSON_CreateObject();
        json_add_text(answer, "error", error->text);
        print_json(answer);
        cJSON_Delete(answer);
    }
    return EXIT_UNUSABLE;
}

const char *printable(const char *text)
{
    static struct bytes buffers[4];
    static unsigned next;
    struct bytes *out = &buffers[next++ % 4];
    out->size = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        bool is_c1 = at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0; /* U+009B does what ESC [ does */
        at += is_c1;
        if (is_c1 || *at < ' ' || *at == 0x7f)
            bytes_printf(out, "\\x%02x", *at);
        else
            bytes_append(out, at, 1);
    }
    return bytes_text(out);
}

const char *plural(double count)
{
    return count == 1 ? "" : "s";
}

void print_caveats(const cJSON *answer)
{
    int shown = 0, marks = cJSON_GetArraySize(json_at(answer, "marks"));
    fflush(stdout);
    if (json_optional_bool(answer, "cut_off"))
        message("warning: this file was cut off; only what is whole in it is used");
    if (json_optional_bool(answer, "partial"))
        message("warning: this capture is partial, so its replay may differ from what the program drew");
    json_for_each_in(item, json_at(answer, "marks"))
        if (shown++ < MOST_MARKS_SHOWN)
            message("%s: %s: %s", json_string(item, "fidelity"), printable(json_string(item, "subject")),
                    printable(json_string(item, "reason")));
    if (marks > MOST_MARKS_SHOWN)
        message("and %d more marks; `glspy info --json` has them all", marks - MOST_MARKS_SHOWN);
    json_for_each_in(item, json_at(answer, "warnings"))
        message("warning: %s", printable(item->valuestring));
}

int print_answer(const struct arguments *arguments, cJSON *answer, void (*print_text)(const cJSON *answer),
                 const struct error *error)
{
    if (!answer)
        return print_failure(arguments->json, error);
    print_caveats(answer);
    (arguments->json ? print_json : print_text)(answer);
    cJSON_Delete(answer);
    return EXIT_DONE;
}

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

bool verdict_is_good(const cJSON *answer)
{
    return json_number(answer, "mismatched") == 0 && !json_optional_bool(answer, "partial");
}

void print_verdict(const cJSON *answer)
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
