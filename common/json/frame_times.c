#include "common/json/frame_times.h"

cJSON *json_gpu_note(enum gpu_note note)
{
    cJSON *item = cJSON_CreateObject();
    json_add_text(item, "name", gpu_notes[note].name);
    json_add_text(item, "text", gpu_notes[note].text);
    return item;
}

void json_add_frame_times(cJSON *item, const int64_t ns[MEASURE_COUNT], uint32_t gpu_note)
{
    for (int i = 0; i < MEASURE_COUNT; i++)
        json_add_time(item, measure_keys[i], ns[i]);
    if (gpu_note != GPU_NOTE_NONE && gpu_note < GPU_NOTE_COUNT)
        cJSON_AddItemToObject(item, "gpu_note", json_gpu_note(gpu_note));
}
