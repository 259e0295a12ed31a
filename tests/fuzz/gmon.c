/* A gmon.out, for the program that seeds.py built. */
#include "analysis/questions.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct question_input input = {.paths = {fuzz_plain_file(data, size), "gmon-program"}};
    cJSON_Delete(question_ask_with(&report_question, &input, NULL, &(struct error){0}));
    question_input_close(&input);
    return 0;
}
