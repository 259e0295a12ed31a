/* A gmon.out, for the program that seeds.py built. */
#include "profiler/question.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct study study;
    struct error error;
    if (study_open(&study, fuzz_plain_file(data, size), "gmon-program", &error))
        cJSON_Delete(profile_question_ask(&report_question, &study, &(struct options){.specs = report_question.options},
                                          &error));
    study_close(&study);
    return 0;
}
