/* How long it takes to open a capture and to read a draw's picture, without encoding it. As renderdoc_seeking.py. */
#include <stdio.h>

#include "common/base/clock.h"
#include "replay/questions/picture/dump.h"

enum { VISITS = 200 };

static void visit(struct inspector *inspector, uint64_t draw)
{
    struct picture picture;
    struct error error;
    cJSON *item = dump_place(inspector, (struct place){PLACE_DRAW, draw}, &(struct dump_request){.buffer = {0, -1}},
                             &picture, &error);
    if (!item) {
        message("%s", error.text);
        exit(1);
    }
    picture_finish(&picture);
    cJSON_Delete(item);
}

static void time_visits(const char *name, struct inspector *inspector, uint64_t first, uint64_t stride)
{
    int64_t start = clock_now_ns();
    for (uint64_t i = 0; i < VISITS; i++)
        visit(inspector, (first + i * stride) % inspector->capture->index.draw_calls.count);
    printf("%s %.4f\n", name, ns_to_ms(clock_now_ns() - start) / VISITS);
}

int main(int count, char **words)
{
    int64_t start = clock_now_ns();
    struct inspector *inspector = inspector_open(words[count - 1], &(struct replay_options){0}, &(struct error){0});
    if (!inspector)
        return 1;
    uint64_t draws = inspector->capture->index.draw_calls.count;
    visit(inspector, draws - 1);
    printf("open_ms %.3f\n", ns_to_ms(clock_now_ns() - start));
    time_visits("next_ms", inspector, draws / 2, 1);
    time_visits("any_ms", inspector, 0, 7919);
    inspector_close(inspector);
    return 0;
}
