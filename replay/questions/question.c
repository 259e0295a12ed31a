#include "replay/questions/question.h"

void asking_attach_picture(struct asking *asking, struct picture *picture, uint64_t size, cJSON *answer)
{
    picture_fit(picture, size);
    json_add_count(answer, "shown_width", picture->width);
    json_add_count(answer, "shown_height", picture->height);
    picture_encode_png(picture, &asking->attachment);
    asking->media_type = "image/png";
}
