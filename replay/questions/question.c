#include "replay/questions/question.h"

#include "common/json/json.h"
#include "replay/model/outline/outline.h"

static const struct question *const questions[] = {
    &outline_question,  &state_question, &shader_question,  &lint_question, &resources_question,
    &resource_question, &mesh_question,  &picture_question, &why_question,  &pixel_question,
    &time_question,     &calls_question, &stack_question,
};

const struct question *question_find(const char *name)
{
    for (size_t i = 0; i < LENGTH(questions); i++)
        if (strcmp(questions[i]->name, name) == 0)
            return questions[i];
    return NULL;
}

void asking_attach_picture(struct asking *asking, struct picture *picture, uint64_t size, cJSON *answer)
{
    picture_fit(picture, size);
    json_add_count(answer, "shown_width", picture->width);
    json_add_count(answer, "shown_height", picture->height);
    picture_encode_png(picture, &asking->attachment);
    asking->media_type = "image/png";
}

cJSON *question_ask(const struct question *question, struct inspector *inspector, struct asking *asking,
                    struct error *error)
{
    cJSON *answer = capture_answer(inspector->capture);
    if (!question->ask(inspector, asking, answer, error)) {
        cJSON_Delete(answer);
        return NULL;
    }
    if (inspector->replay)
        replay_describe(inspector->replay, answer);
    return answer;
}
