#include "tests/unit/unit.h"

#include <stdlib.h>
#include <unistd.h>

#include "common/format/record_reader.h"
#include "common/format/record_writer.h"
#include "common/options/settings.h"

enum { RECORDS = 20000, POOL = 1 << 14 };

static char pool[POOL];

static void random_value(struct record *record, int slot, const struct gl_param *param, uint64_t *seed)
{
    uint64_t bits = random_next(seed) >> (uint32_t)random_next(seed) % 64;
    char code = wire_code(param);
    size_t size = 1 + bits % (bits % 16 ? 64 : POOL);
    if (code == 'p' && bits % 3)
        record_set_data(record, slot, pool + POOL - size, size);
    else if (code != 'v')
        record_slot(record, slot)->i = code == 'f'                                     ? (uint32_t)bits
                                       : param->type == TYPE_INT                       ? (int64_t)(GLint)bits
                                       : code == 'u' && gl_type_size(param->type) == 4 ? (uint32_t)bits
                                                                                       : (int64_t)bits;
}

static struct record random_record(uint64_t *seed)
{
    struct record record = {.call.id = (uint32_t)random_next(seed) % CMD_COUNT,
                            .context = (uint32_t)random_next(seed) % 3,
                            .flags = (uint32_t)random_next(seed) % 4,
                            .error = (uint32_t)random_next(seed) % 2 * GL_INVALID_ENUM};
    const struct gl_command *command = gl_call_command(&record.call);
    for (int i = 0; i < command->param_count; i++)
        random_value(&record, i, &command->params[i], seed);
    random_value(&record, RECORD_RESULT, &command->result, seed);
    return record;
}

static void assert_same_slot(struct record *a, struct record *b, int slot)
{
    if (!record_has_data(a, slot)) {
        assert_int_equal(record_slot(a, slot)->u, record_slot(b, slot)->u);
        return;
    }
    assert_int_equal(a->sizes[slot], b->sizes[slot]);
    assert_memory_equal(gl_pointer(*record_slot(a, slot)), gl_pointer(*record_slot(b, slot)), a->sizes[slot]);
}

TEST(random_calls_of_every_command_come_back)
{
    char path[] = "/tmp/glspy-unit-XXXXXX";
    uint64_t seed = 1;
    for (int i = 0; i < POOL - 1; i++)
        pool[i] = (char)random_next(&seed);
    struct record_writer *writer = record_writer_create(mkstemp(path));
    seed = 2;
    for (int i = 0; i < RECORDS; i++) {
        struct record record = random_record(&seed);
        record_writer_add(writer, CHUNK_FRAMES, &record);
        if (i % 100 == 0)
            record_writer_flush(writer);
    }
    assert_int_equal(record_writer_close(writer), 0);

    struct record_file file;
    struct record_cursor cursor;
    struct record got;
    struct error error;
    assert_true(record_file_open(&file, path, &error));
    unlink(path);
    record_cursor_init(&cursor, &file, CHUNK_FRAMES);
    seed = 2;
    for (int i = 0; i < RECORDS; i++) {
        struct record wanted = random_record(&seed);
        assert_true(record_cursor_next(&cursor, &got, &error));
        assert_true(got.call.id == wanted.call.id && got.context == wanted.context && got.flags == wanted.flags &&
                    got.error == wanted.error && got.has_data == wanted.has_data);
        for (int slot = 0; slot < gl_call_command(&got.call)->param_count; slot++)
            assert_same_slot(&wanted, &got, slot);
        assert_same_slot(&wanted, &got, RECORD_RESULT);
    }
    assert_false(record_cursor_next(&cursor, &got, &error) || cursor.failed || file.chunks.cut_off);
    record_cursor_finish(&cursor);
    record_file_close(&file);
}

TEST(settings_are_read_as_people_type_them)
{
    struct range range;
    struct error error;
    unsigned overrides = 0;
    assert_true(parse_range(" 3 - 7\r", "frames", &range, &error) && range.first == 3 && range.last == 7);
    assert_true(parse_range("ALL ", "frames", &range, &error) && range.first == 0 && range.last == UINT64_MAX);
    static const char *const bad[] = {"", "3-", "-3", "3,4", "1e3", "99999999999999999999", "3 4"};
    for (size_t i = 0; i < LENGTH(bad); i++)
        assert_false(parse_range(bad[i], "frames", &range, &error));
    assert_false(parse_overrides("No-Draws, bogus ,tex2x2,", &overrides, &error));
    assert_int_equal(overrides, 1u << OVERRIDE_NO_DRAWS | 1u << OVERRIDE_TEX2X2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_calls_of_every_command_come_back),
        cmocka_unit_test(settings_are_read_as_people_type_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
