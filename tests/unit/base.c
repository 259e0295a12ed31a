#include "tests/unit/unit.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/base/map.h"
#include "common/base/memory.h"
#include "common/json/template.h"
#include "common/stats/histogram.h"

TEST(a_missing_key_is_fatal_in_tests)
{
    cJSON *answer = cJSON_Parse("{\"null\": null, \"text\": \"1\", \"number\": 1}");
    for (const char *const *key = (const char *[]){"absent", "null", "text", "number", NULL}; *key; key++) {
        int status;
        if (fork() == 0) {
            close(STDERR_FILENO);
            signal(SIGABRT, SIG_DFL);
            setrlimit(RLIMIT_CORE, &(struct rlimit){0});
            setenv("STRICT_JSON_KEYS", "1", true);
            _exit((int)json_number(answer, *key));
        }
        wait(&status);
        assert_true(strcmp(*key, "number") == 0 ? WEXITSTATUS(status) == 1 : WTERMSIG(status) == SIGABRT);
    }
    cJSON_Delete(answer);
}

static void append_quoted(struct bytes *out, const char *text)
{
    bytes_printf(out, "<%s>", text);
}

TEST(a_template_takes_values_and_keeps_text_as_text)
{
    cJSON *object =
        cJSON_Parse("{\"n\": 1, \"ms\": 2.25, \"on\": true, \"text\": \"%n{n}\", \"in\": {\"list\": [5, 6]}}");
    char *text =
        template_fill("%d {n#draw} {in.list.1#call} {ms:5.2f}{on?!}{on!?} {text} {text:.2s}", object, append_quoted);
    assert_string_equal(text, "%d 1 draw 6 calls  2.25! <%%n{n}> <%%");
    assert_true(template_applies("{in.list.0} {absent}", object));
    assert_false(template_applies("{in.list.2}", object));
    free(text);
    cJSON_Delete(object);
}

TEST(a_map_agrees_with_an_array)
{
    enum { KEYS = 300 };
    void *model[KEYS] = {0};
    struct map map = {0};
    uint64_t seed = 1;
    for (uintptr_t step = 1; step < 50000; step++) {
        uint64_t key = (uint32_t)random_next(&seed) % KEYS;
        void *value = (uint32_t)random_next(&seed) % 2 ? (void *)step : NULL;
        assert_ptr_equal(value ? map_put(&map, key << 40, value) : map_remove(&map, key << 40), model[key]);
        model[key] = value;
    }
    size_t count = 0;
    for (uint64_t key = 0; key < KEYS; key++) {
        assert_ptr_equal(map_get(&map, key << 40), model[key]);
        count += model[key] != NULL;
    }
    assert_int_equal(map.count, count);
    map_finish(&map, NULL);
}

TEST(varints_come_back_and_a_reader_stops_at_the_end)
{
    struct bytes bytes = {0};
    for (int shift = 0; shift < 64; shift++)
        bytes_append_varint(&bytes, UINT64_MAX >> shift);
    struct reader reader = {.data = bytes.data, .size = bytes.size};
    for (int shift = 0; shift < 64; shift++)
        assert_int_equal(reader_varint(&reader), UINT64_MAX >> shift);
    assert_false(reader.failed);
    assert_string_equal(reader_string(&reader), "");
    assert_true(reader.failed);
    bytes_finish(&bytes);
}

TEST(percentiles_are_within_their_promise)
{
    static struct histogram histogram;
    for (int64_t ms = 1; ms <= 1000; ms++)
        histogram_add(&histogram, ms * 1000000);
    assert_in_range(histogram_percentile(&histogram, 50), 499000000, 501000000);
    assert_in_range(histogram_percentile(&histogram, 99), 988020000, 991980000);
    assert_in_range(histogram_tail_mean(&histogram, 1), 993500000, 997500000);
}

TEST(an_infix_goes_before_the_extension)
{
    static const char *const cases[][2] = {{"a/b.glspy", "a/b.7.glspy"}, {"a.d/b", "a.d/b.7"}, {".log", ".log.7"}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        char *path = path_with_infix(cases[i][0], "7");
        assert_string_equal(path, cases[i][1]);
        free(path);
    }
}

TEST(a_sorted_array_keeps_every_item)
{
    enum { ITEMS = 50, STRIDE = 17 };
    cJSON *array = cJSON_CreateArray();
    for (int i = 0; i < ITEMS; i++) {
        cJSON *item = cJSON_CreateObject();
        json_add_count(item, "pct", i * STRIDE % ITEMS);
        json_add_sorted(array, item, "pct");
    }
    assert_int_equal(cJSON_GetArraySize(array), ITEMS);
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal(json_number(cJSON_GetArrayItem(array, i), "pct"), ITEMS - 1 - i);
    cJSON_Delete(array);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_key_is_fatal_in_tests),
        cmocka_unit_test(a_template_takes_values_and_keeps_text_as_text),
        cmocka_unit_test(a_map_agrees_with_an_array),
        cmocka_unit_test(varints_come_back_and_a_reader_stops_at_the_end),
        cmocka_unit_test(percentiles_are_within_their_promise),
        cmocka_unit_test(an_infix_goes_before_the_extension),
        cmocka_unit_test(a_sorted_array_keeps_every_item),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
