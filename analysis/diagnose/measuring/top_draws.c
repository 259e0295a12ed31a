#include "analysis/diagnose/measuring/top_draws.h"

#include <math.h>

#include "common/base/clock.h"
#include "common/json/json.h"
#include "replay/questions/outline/listing.h"

enum { SHOWN = 5, REPEATS = 3, GROUPS = MAX_DRAW_GROUPS / 2 };

typedef ARRAY(struct draw_cost) cost_list;

static bool is_same_draw(const struct draw_cost *a, const struct draw_cost *b)
{
    return a->program == b->program && a->framebuffer == b->framebuffer &&
           strncmp(a->call, b->call, sizeof a->call) == 0;
}

/* Noise only adds time, so each draw gets its least, for as long as the frames are alike. */
static void time_draws(struct subject *subject, struct range draws, uint64_t group_size, cost_list *costs)
{
    struct block_order order = {.probes = PROBE_TIME_DRAWS, .frames = 1, .draws = draws, .group_size = group_size};
    struct block block = {0};
    size_t first = costs->count;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        if (subject->deadline_ns - clock_now_ns() < 3 * block.result.ns || !subject_run(subject, order, &block))
            return;
        for (size_t i = 0; i < block.cost_count && repeat == 0; i++)
            *array_add(costs) = block.costs[i];
        for (size_t i = 0; i < block.cost_count && block.cost_count == costs->count - first; i++) {
            struct draw_cost *cost = &costs->items[first + i];
            if (is_same_draw(cost, &block.costs[i]) && block.costs[i].ns < cost->ns)
                cost->ns = block.costs[i].ns;
        }
    }
}

static int costliest_first(const void *a, const void *b)
{
    int64_t first = ((const struct draw_cost *)a)->ns, second = ((const struct draw_cost *)b)->ns;
    return (first < second) - (first > second);
}

static void sort_costs(cost_list *costs)
{
    if (costs->count > 1)
        qsort(costs->items, costs->count, sizeof *costs->items, costliest_first);
}

static struct sampled_textures weigh_textures(const cost_list *costs)
{
    struct sampled_textures sum = {0};
    float total_ns = 0;
    array_for_each(cost, costs)
        total_ns += cost->textures.texels > 0 ? (float)cost->ns : 0;
    array_for_each(cost, costs) {
        const struct sampled_textures *textures = &cost->textures;
        if (!(textures->texels > 0 && cost->ns > 0))
            continue;
        float weight = (float)cost->ns / total_ns;
        sum.texels += weight;
        sum.without_mipmaps += weight * textures->without_mipmaps / textures->texels;
        sum.uncompressed += weight * textures->uncompressed / textures->texels;
        /* The costs are sorted, and cheap draws at their end do not count here. */
        if (sum.texels - weight < 0.9F)
            sum.anisotropy = fmaxf(sum.anisotropy, textures->anisotropy);
    }
    return sum;
}

cJSON *find_top_draws(struct subject *subject, struct facts *facts)
{
    cost_list groups = {0}, costs = {0};
    uint64_t group_size = (uint64_t)facts->draws / GROUPS + 1;
    time_draws(subject, (struct range){0, UINT64_MAX}, group_size, group_size > 1 ? &groups : &costs);
    sort_costs(&groups);
    for (size_t i = 0; i < groups.count && i < SHOWN; i++)
        time_draws(subject, (struct range){groups.items[i].draw, groups.items[i].draw + group_size - 1}, 1, &costs);
    sort_costs(&costs);
    facts->textures = weigh_textures(&costs);

    cJSON *items = cJSON_CreateArray();
    for (size_t i = 0; i < costs.count && i < SHOWN; i++) {
        struct draw_cost *cost = &costs.items[i];
        cJSON *item = json_add_item(items);
        cost->call[sizeof cost->call - 1] = '\0';
        json_add_count(item, "draw", cost->draw);
        json_add_time(item, "ms", (int64_t)fmax(0, (double)cost->ns - facts->round_trip_ns));
        json_add_text(item, "name", cost->call);
        json_add_count(item, "program", cost->program);
        json_add_count(item, "framebuffer", cost->framebuffer);
    }
    array_finish(&groups);
    array_finish(&costs);
    return items;
}

/* Goes through a capture's draws, counting them within each frame as the shim does. */
struct naming {
    cJSON *top_draws;
    double frame, draw, frames_matched[SHOWN];
};

static void take_names(cJSON *draw, void *user)
{
    static const char *const keys[] = {"program", "framebuffer"};
    struct naming *naming = user;
    naming->draw = json_number(draw, "frame") == naming->frame ? naming->draw + 1 : 0;
    naming->frame = json_number(draw, "frame");
    double *matched = naming->frames_matched;
    for (cJSON *top = naming->top_draws->child; top; top = top->next) {
        bool is_same = json_number(top, "draw") == naming->draw;
        for (size_t i = 0; is_same && i < LENGTH(keys); i++) {
            if (!*matched)
                cJSON_AddNumberToObject(top, keys[i], json_number(draw, keys[i]));
            else if (json_optional_number(top, keys[i]) != json_number(draw, keys[i]))
                cJSON_DeleteItemFromObject(top, keys[i]);
        }
        *matched++ += is_same;
    }
    cJSON_Delete(draw);
}

bool top_draws_use_names_of(cJSON *top_draws, struct capture_file *capture, struct error *error)
{
    for (cJSON *top = top_draws->child; top; top = top->next) {
        cJSON_DeleteItemFromObject(top, "program");
        cJSON_DeleteItemFromObject(top, "framebuffer");
    }
    struct outline *outline = outline_create(capture, error);
    if (!outline)
        return false;
    struct call_filter filter = {.calls = {0, UINT64_MAX}};
    call_filter_keep_draws(&filter);
    bool is_whole = capture_list_calls(outline, &filter, take_names, &(struct naming){top_draws, .frame = -1}, error);
    outline_destroy(outline);
    return is_whole;
}
