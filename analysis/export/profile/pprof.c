/* The field numbers are those of profile.proto. Its ids are our rows plus one. */
#include "analysis/export/profile/parts.h"

#include <libdeflate.h>

#include "common/base/hash.h"

enum { SAMPLE_TYPE = 1, SAMPLE, MAPPING, LOCATION, FUNCTION, STRING, DURATION = 10, PERIOD_TYPE, PERIOD };
enum { COMPRESSION_LEVEL = 6 };

static void put_number(struct bytes *out, int field, uint64_t value)
{
    bytes_append_varint(out, (uint64_t)field << 3);
    bytes_append_varint(out, value);
}

/* Empties the message. */
static void put_message(struct bytes *out, int field, struct bytes *message)
{
    bytes_append_varint(out, (uint64_t)field << 3 | 2);
    bytes_append_varint(out, message->size);
    bytes_append(out, message->data, message->size);
    message->size = 0;
}

/* A message of numbers in fields 1, 2 and so on. */
#define PUT_NUMBERS(out, field, ...) \
    put_numbers(out, field, (uint64_t[]){__VA_ARGS__}, LENGTH(((uint64_t[]){__VA_ARGS__})))

static void put_numbers(struct bytes *out, int field, const uint64_t *values, size_t count)
{
    AUTO_FREE struct bytes message = {0};
    for (size_t i = 0; i < count; i++)
        put_number(&message, (int)i + 1, values[i]);
    put_message(out, field, &message);
}

static bool is_shown(const struct selection *selection, uint32_t location)
{
    for (const struct site *site = innermost_site(selection->profile, location);
         site <= outermost_site(selection->profile, location); site++)
        if (!selection->hidden[site->function])
            return true;
    return false;
}

struct total {
    uint32_t thread, node;
    uint64_t weight;
};

static void put_sample(struct bytes *out, struct profile *profile, const struct selection *selection,
                       const struct total *total)
{
    enum { LOCATION_ID = 1, VALUE, LABEL };
    AUTO_FREE struct bytes message = {0};
    for (uint32_t node = total->node; node; node = profile->nodes.items[node].parent)
        if (is_shown(selection, profile->nodes.items[node].location))
            put_number(&message, LOCATION_ID, profile->nodes.items[node].location + 1);
    put_number(&message, VALUE, total->weight);
    put_number(&message, VALUE, samples_ns(profile, total->weight));
    if (profile->threads.items[total->thread].name)
        PUT_NUMBERS(&message, LABEL, profile_string(profile, "thread"), profile->threads.items[total->thread].name);
    put_message(out, SAMPLE, &message);
}

static void put_samples(struct bytes *out, struct profile *profile, const struct selection *selection)
{
    AUTO_FREE ARRAY(struct total) totals = {0};
    struct map rows = {0};
    array_for_each(sample, &profile->samples) {
        uint32_t row;
        if (!selection_has(selection, sample) || !selection_counts(selection, sample->node))
            continue;
        if (!map_get_index(&rows, hash_pair(sample->thread, sample->node), &row)) {
            row = map_put_index(&rows, hash_pair(sample->thread, sample->node), totals.count);
            *array_add(&totals) = (struct total){sample->thread, sample->node, 0};
        }
        totals.items[row].weight += sample->weight;
    }
    array_for_each(total, &totals)
        put_sample(out, profile, selection, total);
    map_finish(&rows, NULL);
}

static void put_locations(struct bytes *out, const struct selection *selection)
{
    enum { ID = 1, MAPPING_ID, ADDRESS, LINE };
    const struct profile *profile = selection->profile;
    AUTO_FREE struct bytes message = {0};
    for (uint32_t i = 0; i < profile->locations.count; i++) {
        put_number(&message, ID, i + 1);
        put_number(&message, MAPPING_ID, profile->locations.items[i].module + 1);
        put_number(&message, ADDRESS, profile->locations.items[i].address);
        for (const struct site *site = innermost_site(profile, i); site <= outermost_site(profile, i); site++)
            if (!selection->hidden[site->function])
                PUT_NUMBERS(&message, LINE, site->function + 1, site->line);
        put_message(out, LOCATION, &message);
    }
}

/* pprof takes the first mapping for the program. */
static void put_mappings(struct bytes *out, const struct profile *profile)
{
    for (int wants_user = 1; wants_user >= 0; wants_user--)
        array_for_each(module, &profile->modules)
            if ((module->kind == CODE_USER) == wants_user)
                PUT_NUMBERS(out, MAPPING, module - profile->modules.items + 1, 0, INT64_MAX, 0, module->path,
                            module->build_id, true, true, true, true);
}

/* The command line can hold passwords, and is left out. One without arguments may share its row with a name. */
static bool is_private(const struct profile *profile, uint32_t string)
{
    if (string != profile->run.command || !strchr(text_of(profile, string), ' '))
        return false;
    array_for_each(module, &profile->modules)
        if (module->path == string)
            return false;
    return true;
}

static void encode(struct open_profile *opened, const struct selection *selection, struct bytes *out)
{
    struct profile *profile = opened->profile;
    AUTO_FREE struct bytes plain = {0}, text = {0};
    PUT_NUMBERS(&plain, SAMPLE_TYPE, profile_string(profile, "samples"), profile_string(profile, "count"));
    PUT_NUMBERS(&plain, SAMPLE_TYPE, profile_string(profile, "cpu"), profile_string(profile, "nanoseconds"));
    PUT_NUMBERS(&plain, PERIOD_TYPE, profile_string(profile, "cpu"), profile_string(profile, "nanoseconds"));
    put_number(&plain, PERIOD, profile->run.period_ns);
    put_number(&plain, DURATION, selection->to_ns - selection->from_ns);
    put_samples(&plain, profile, selection);
    put_mappings(&plain, profile);
    put_locations(&plain, selection);
    array_for_each(function, &profile->functions)
        PUT_NUMBERS(&plain, FUNCTION, function - profile->functions.items + 1, function->name, 0,
                    profile->sources.items[function->source].path, function->line);
    array_for_each(string, &profile->strings) {
        AUTO_JSON cJSON *valid = json_text(is_private(profile, string - profile->strings.items) ? "" : *string);
        bytes_append(&text, valid->valuestring, strlen(valid->valuestring));
        put_message(&plain, STRING, &text);
    }
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    size_t room = libdeflate_gzip_compress_bound(compressor, plain.size);
    out->size = libdeflate_gzip_compress(compressor, plain.data, plain.size, bytes_reserve(out, room), room);
    libdeflate_free_compressor(compressor);
}

cJSON *export_pprof(const char *file, const char *path, const struct options *options, struct error *error)
{
    return export_encoded(file, path, options, encode, error);
}
