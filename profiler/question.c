#include "profiler/question.h"

#include "profiler/file/file.h"
#include "profiler/file/gmon.h"
#include "profiler/report/caveats.h"
#include "profiler/threads/schedule.h"

static const struct profile_question *const questions[] = {&report_question, &source_question, &overview_question,
                                                           &threads_question, &timeline_question};

bool study_open(struct study *study, const char *path, const char *program, struct error *error)
{
    *study = (struct study){0};
    if (program && gmon_is_in(program)) /* in gprof's order */
        study->profile = gmon_read(program, path, error);
    else if (gmon_is_in(path) && program)
        study->profile = gmon_read(path, program, error);
    else if (gmon_is_in(path))
        error_set(error, "%s has no names without its program; write glspy report %s ./program", path, path);
    else if ((study->profile = profile_read(path, error)) && program)
        return fail(error, "only a gmon.out needs its program; leave out %s, or give it to `glspy symbolicate`",
                    program);
    return study->profile;
}

void study_close(struct study *study)
{
    schedule_destroy(study->schedule);
    profile_destroy(study->profile);
    *study = (struct study){0};
}

const struct profile_question *profile_question_find(const char *name)
{
    for (size_t i = 0; i < LENGTH(questions); i++)
        if (strcmp(questions[i]->name, name) == 0)
            return questions[i];
    return NULL;
}

cJSON *profile_question_ask(const struct profile_question *question, struct study *study, const struct options *options,
                            struct error *error)
{
    cJSON *answer = profile_answer(study->profile);
    if (question->ask(study, options, answer, error))
        return answer;
    cJSON_Delete(answer);
    return NULL;
}
