#include "tests/unit/unit.h"

#include <stdio.h>
#include <unistd.h>

#include "analysis/compare/align.h"
#include "common/base/clock.h"
#include "profiler/file/file.h"
#include "profiler/file/tables.h"
#include "analysis/questions.h"
#include "profiler/symbols/symbolize.h"

/* One thread for a second, in a program whose functions have these names and samples. */
static struct profile *profile_of(const char *const *names, const uint32_t *samples, size_t count)
{
    struct profile *profile = profile_create();
    profile->run =
        (struct run){.cores = 4, .period_ns = NS_PER_SECOND / 10000, .length_ns = NS_PER_SECOND, .has_counts = true};
    *array_add(&profile->processes) = (struct process){.pid = 1};
    *array_add(&profile->threads) = (struct thread){.tid = 1, .name = profile_string(profile, "game")};
    profile_symbolize(profile, NULL);
    uint32_t module = profile_add_module(profile, &(struct module_identity){.path = "/absent/game"});
    for (size_t i = 0; i < count; i++) {
        uint32_t location = profile_location(profile, module, i);
        profile->locations.items[location].first_site = (uint32_t)profile->sites.count;
        profile->locations.items[location].site_count = 1;
        *array_add(&profile->sites) = (struct site){.function = (uint32_t)profile->functions.count};
        *array_add(&profile->functions) =
            (struct function){.name = profile_string(profile, names[i]), .module = module};
        *array_add(&profile->samples) =
            (struct sample){.node = profile_node(profile, 0, location), .weight = samples[i]};
    }
    return profile;
}

static cJSON *ask(const struct question *question, struct open_profile *opened)
{
    struct question_input input = {.profile = *opened};
    cJSON *answer = question_ask_with(question, &input, NULL, &(struct error){0});
    *opened = input.profile;
    return answer;
}

TEST(the_cost_of_counting_stands_apart)
{
    struct open_profile opened = {
        profile_of((const char *[]){"mcount_internal", "Other", "ReadMem"}, (uint32_t[]){4611, 4310, 1079}, 3), NULL};
    cJSON *answer = ask(&report_question, &opened), *second = json_at(answer, "functions")->child->next;
    assert_string_equal(json_string(second, "name"), "ReadMem");
    assert_float_equal(json_number(second, "self_pct"), 20.02, 0.001);
    assert_non_null(strstr(json_string(answer, "overhead"), "46.1%"));
    cJSON_Delete(answer);
    open_profile_close(&opened);
}

TEST(a_thread_is_saturated_only_while_cores_are_idle)
{
    static const struct {
        uint32_t samples, busy_ticks;
        bool is_saturated;
    } cases[] = {{9900, 100, true}, {9900, 390, false}, {5000, 50, false}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct open_profile opened = {profile_of((const char *[]){"work"}, &cases[i].samples, 1), NULL};
        *array_add(&opened.profile->loads) = (struct load){NS_PER_SECOND, cases[i].busy_ticks, 400};
        cJSON *answer = ask(&report_question, &opened);
        assert_int_equal(json_at(answer, "saturated") != NULL, cases[i].is_saturated);
        cJSON_Delete(answer);
        open_profile_close(&opened);
    }
}

static void add_random_events(struct profile *profile, uint64_t *seed)
{
    profile->run.has_waits = true;
    profile->run.has_switches = random_next(seed) % 2;
    for (uint32_t i = 1; i < 4; i++)
        *array_add(&profile->threads) = (struct thread){.tid = i + 1, .creator = random_next(seed) % 5};
    for (int i = 0; i < 300; i++)
        *array_add(&profile->events) =
            (struct event){(int64_t)(random_next(seed) % 100) * 10 * NS_PER_MS,
                           random_next(seed) % 4,
                           0,
                           EVENT_GPU_SUBMIT + random_next(seed) % (EVENT_BLOCK - EVENT_GPU_SUBMIT + 1),
                           random_next(seed) % WAIT_KIND_COUNT,
                           random_next(seed) % 2,
                           random_next(seed) % 3,
                           (int64_t)(random_next(seed) % 20) * 10 * NS_PER_MS};
}

TEST(any_events_survive_the_file_and_give_a_path_without_gaps)
{
    char path[] = "/tmp/glspy-unit-XXXXXX";
    struct error error;
    close(mkstemp(path));
    for (uint64_t round = 0, seed = 7; round < 200; round++) {
        struct profile *written = profile_of((const char *[]){"work"}, (uint32_t[]){10}, 1);
        struct open_profile opened;
        add_random_events(written, &seed);
        assert_true(profile_writer_close(profile_writer_create(path, &error), written, &error));
        assert_true(open_profile_read(&opened, path, NULL, &error));
        for (const struct table *table = tables + TABLE_RUN; table < tables + TABLE_COUNT; table++) {
            struct rows before = table_rows(written, table), after = table_rows(opened.profile, table);
            assert_int_equal(before.count, after.count);
            for (size_t at = 0; at < before.count * table->row_size; at += table->row_size)
                for (size_t i = 0; i < table_column_count(table); i++)
                    assert_int_equal(cell_get(before.items + at, &table->columns[i]),
                                     cell_get(after.items + at, &table->columns[i]));
        }
        cJSON *answer = ask(&threads_question, &opened), *item;
        double ms = 0;
        cJSON_ArrayForEach(item, json_at(answer, "critical_path"))
            ms += json_number(item, "ms");
        assert_float_equal(ms, 1000 * json_number(answer, "to_s"), 1e-3);
        cJSON_Delete(answer);
        cJSON_Delete(ask(&timeline_question, &opened));
        open_profile_close(&opened);
        profile_destroy(written);
    }
    unlink(path);
}

enum { LONGEST = 24 };

static unsigned score_letters(size_t before, size_t after, const void *letters)
{
    return ((const uint8_t *)letters)[before] == ((const uint8_t *)letters)[LONGEST + after];
}

TEST(an_alignment_is_a_longest_common_subsequence)
{
    for (uint64_t round = 0, seed = 3; round < 500; round++) {
        uint8_t letters[2 * LONGEST];
        size_t n = random_next(&seed) % LONGEST, m = random_next(&seed) % LONGEST, best[LONGEST + 1][LONGEST + 1] = {0};
        for (size_t i = 0; i < sizeof letters; i++)
            letters[i] = random_next(&seed) % 4;
        for (size_t i = 0; i < n; i++)
            for (size_t j = 0; j < m; j++)
                best[i + 1][j + 1] =
                    score_letters(i, j, letters) ? best[i][j] + 1 : MAX(best[i][j + 1], best[i + 1][j]);
        alignment pairs = {0};
        size_t i = 0, j = 0, matched = 0;
        assert_true(align(n, m, score_letters, letters, &pairs));
        array_for_each(pair, &pairs) {
            assert_true(pair->before == UNMATCHED || pair->before == i++);
            assert_true(pair->after == UNMATCHED || pair->after == j++);
            matched += pair->before != UNMATCHED && pair->after != UNMATCHED &&
                       score_letters(pair->before, pair->after, letters);
        }
        assert_true(i == n && j == m && matched == best[n][m] && pairs.count == n + m - matched);
        array_finish(&pairs);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cost_of_counting_stands_apart),
        cmocka_unit_test(a_thread_is_saturated_only_while_cores_are_idle),
        cmocka_unit_test(any_events_survive_the_file_and_give_a_path_without_gaps),
        cmocka_unit_test(an_alignment_is_a_longest_common_subsequence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
