/* Prints the answer of `why`. */
#include "cli/core/columns.h"
#include "cli/core/output.h"

static const char *place_kind(const cJSON *item)
{
    return json_at(item, "draw") ? "draw" : json_at(item, "call") ? "call" : "frame";
}

static void print_route(const cJSON *route)
{
    if (cJSON_GetArraySize(route) < 2)
        return;
    printf("\nIts effect is seen in:\n");
    json_for_each_in(stop, route) {
        print_from(stop, "  {buffer} of {object} after %s %.0f", place_kind(stop), json_number(stop, place_kind(stop)));
        print_if_present(stop, ", {pixels#pixel}");
        printf("\n");
    }
}

static void print_one(const cJSON *answer)
{
    const cJSON *fix = json_at(answer, "fix"), *pixel = json_at(answer, "pixel");
    print_from(answer, "draw {draw}: {reason}{conclusive! (inconclusive)}\n");
    print_paragraph(json_string(answer, "explanation"));
    print_route(json_at(answer, "route"));
    printf("\n");
    json_for_each(call, answer, "calls")
        print_from(call, json_at(call, "draw") ? "  call {call:-6.0f} {text}  [draw {draw}]\n"
                                               : "  call {call:-6.0f} {text}\n");
    if (fix || pixel)
        printf("\n");
    if (cJSON_IsNumber(json_at(fix, "call")))
        print_from(fix, "Fix at call {call}: {advice}.\n");
    else if (fix)
        print_from(fix, "Fix: {advice}.\n");
    if (pixel)
        print_from(pixel, "See it with: pixel {x} {y} --%s %.0f\n", place_kind(pixel),
                   json_number(pixel, place_kind(pixel)));
}

static void print_survey(const cJSON *answer)
{
    struct columns columns = {0};
    json_for_each(draw, answer, "draws")
        columns_add_from(&columns, draw, "draw {draw}\t{reason}{conclusive! (inconclusive)}\t{explanation}\n");
    columns_print(&columns);
    print_from(answer, "%d of {draw_count#draw} found to add nothing to the picture.\n{explanation}\n",
               json_length(answer, "draws"));
}

static void print_why(const cJSON *answer)
{
    (json_at(answer, "reason") ? print_one : print_survey)(answer);
}

const struct command why_command = {.question = &why_question, .print = print_why};
