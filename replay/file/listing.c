#include "replay/file/listing.h"

#include "common/json/frame_times.h"
#include "common/json/json.h"

static void add_contexts(cJSON *list, const struct capture_file *capture)
{
    array_for_each(context, &capture->contexts) {
        cJSON *item = json_add_item(list);
        json_add_count(item, "context", context - capture->contexts.items + 1);
        json_add_count(item, "share_group", context->group);
        json_add_text(item, "renderer", context->renderer);
        json_add_text(item, "version", context->driver);
    }
}

static void add_surfaces(cJSON *list, const struct capture_file *capture)
{
    array_for_each(surface, &capture->surfaces) {
        const struct surface_format *format = &surface->format;
        cJSON *item = json_add_item(list);
        json_add_count(item, "surface", surface - capture->surfaces.items + 1);
        json_add_count(item, "width", surface->width);
        json_add_count(item, "height", surface->height);
        cJSON_AddItemToObject(
            item, "color_bits",
            cJSON_CreateIntArray((int[]){format->red, format->green, format->blue, format->alpha}, 4));
        json_add_count(item, "depth_bits", format->depth);
        json_add_count(item, "stencil_bits", format->stencil);
        json_add_count(item, "samples", format->samples);
        cJSON_AddBoolToObject(item, "srgb", format->srgb);
    }
}

static void add_frame_times(cJSON *list, const struct capture_file *capture)
{
    array_for_each(time, &capture->frame_times) {
        cJSON *item = json_add_item(list);
        json_add_count(item, "frame", time->frame);
        json_add_frame_times(item, time->ns, time->gpu_note);
        cJSON_AddBoolToObject(item, "slowed", time->slowed);
    }
}

static void add_hitch(cJSON *item, const struct hitch_facts *hitch)
{
    json_add_time(item, "limit_ms", hitch->limit_ns);
    json_add_count(item, "earlier_frames", hitch->earlier_frames);
    cJSON *list = cJSON_AddArrayToObject(item, "slow_calls");
    array_for_each(calls, &hitch->calls) {
        cJSON *cause = json_add_item(list);
        json_add_text(cause, "kind", calls->kind);
        json_add_text(cause, "call", calls->longest);
        json_add_count(cause, "count", calls->count);
        json_add_time(cause, "ms", calls->ns);
    }
}

void capture_describe_contents(const struct capture_file *capture, cJSON *answer)
{
    const struct capture_index *index = &capture->index;
    json_add_text(answer, "command", capture->command);
    json_add_count(answer, "pid", capture->pid);
    json_add_text(answer, "written_by", capture->written_by);
    json_add_count(answer, "bytes", capture->records.chunks.size);
    json_add_count(answer, "first_frame", capture->first_frame);
    json_add_count(answer, "frame_count", index->frames.count);
    json_add_count(answer, "call_count", index->calls);
    json_add_count(answer, "draw_count", index->draw_calls.count);
    add_contexts(cJSON_AddArrayToObject(answer, "contexts"), capture);
    add_surfaces(cJSON_AddArrayToObject(answer, "surfaces"), capture);
    add_frame_times(cJSON_AddArrayToObject(answer, "frame_times"), capture);
    if (capture->hitch.limit_ns)
        add_hitch(cJSON_AddObjectToObject(answer, "hitch"), &capture->hitch);
}
