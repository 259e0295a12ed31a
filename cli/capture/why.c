/* Prints the answer of `why`. */
#include "cli/core/columns.h"
#include "cli/core/output.h"

static const char *caveat(const cJSON *finding)
{
    return json_bool(finding, "conclusive") ? "" : " (inconclusive)";
}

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
        printf("  %s of %s after %s %.0f", json_string(stop, "buffer"), printable(json_string(stop, "object")),
               place_kind(stop), json_number(stop, place_kind(stop)));
        if (json_at(stop, "pixels"))
            printf(", %.0f pixel%s", json_number(stop, "pixels"), plural(json_number(stop, "pixels")));
        printf("\n");
    }
}

static void print_one(const cJSON *answer)
{
    const cJSON *fix = json_at(answer, "fix"), *pixel = json_at(answer, "pixel");
    printf("draw %.0f: %s%s\n", json_number(answer, "draw"), json_string(answer, "reason"), caveat(answer));
    print_paragraph(json_string(answer, "explanation"));
    print_route(json_at(answer, "route"));
    printf("\n");
    json_for_each(call, answer, "calls") {
        printf("  call %-6.0f %s", json_number(call, "call"), printable(json_string(call, "text")));
        if (json_at(call, "draw"))
            printf("  [draw %.0f]", json_number(call, "draw"));
        printf("\n");
    }
    if (fix || pixel)
        printf("\n");
    if (cJSON_IsNumber(json_at(fix, "call")))
        printf("Fix at call %.0f: %s.\n", json_number(fix, "call"), printable(json_string(fix, "advice")));
    else if (fix)
        printf("Fix: %s.\n", printable(json_string(fix, "advice")));
    if (pixel)
        printf("See it with: pixel %.0f %.0f --%s %.0f\n", json_number(pixel, "x"), json_number(pixel, "y"),
               place_kind(pixel), json_number(pixel, place_kind(pixel)));
}

static void print_survey(const cJSON *answer)
{
    const cJSON *draws = json_at(answer, "draws");
    struct columns columns = {0};
    int count = cJSON_GetArraySize(draws);
    json_for_each_in(draw, draws) {
        columns_add(&columns, "draw %.0f", json_number(draw, "draw"));
        columns_add(&columns, "%s%s", json_string(draw, "reason"), caveat(draw));
        columns_add(&columns, "%s", json_string(draw, "explanation"));
        columns_end_row(&columns);
    }
    columns_print(&columns);
    printf("%d of %.0f draw%s found to add nothing to the picture.\n%s\n", count, json_number(answer, "draw_count"),
           plural(json_number(answer, "draw_count")), json_string(answer, "explanation"));
}

static void print_why(const cJSON *answer)
{
    (json_at(answer, "reason") ? print_one : print_survey)(answer);
}

const struct command why_command = {.question = &why_question, .print = print_why};
