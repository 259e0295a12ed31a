#include "profiler/profile.h"

#include <stdarg.h>
#include <stdio.h>

#include "common/base/bytes.h"
#include "common/base/hash.h"
#include "profiler/file/tables.h"

const char *const code_kind_names[CODE_KIND_COUNT] = {"user", "system", "driver", "glspy"};

struct profile *profile_create(void)
{
    struct profile *profile = NEW(struct profile);
    profile_string(profile, "");
    *array_add(&profile->modules) = (struct module){.kind = CODE_SYSTEM};
    *array_add(&profile->modules) = (struct module){.path = profile_string(profile, "[kernel]"), .kind = CODE_SYSTEM};
    profile_location(profile, MODULE_NONE, LOCATION_UNKNOWN);
    profile_location(profile, MODULE_KERNEL, LOCATION_KERNEL);
    profile_location(profile, MODULE_NONE, LOCATION_CUT);
    *array_add(&profile->functions) = (struct function){.name = profile_string(profile, "[no visible caller]")};
    *array_add(&profile->sources) = (struct source){0};
    *array_add(&profile->nodes) = (struct node){0};
    return profile;
}

void profile_destroy(struct profile *profile)
{
    if (!profile)
        return;
    array_for_each(text, &profile->strings)
        free(*text);
    array_finish(&profile->strings);
    for (const struct table *table = tables + FIRST_ARRAY_TABLE; table < tables + TABLE_COUNT; table++)
        free(table_rows(profile, table).items);
    map_finish(&profile->rows.strings, NULL);
    map_finish(&profile->rows.locations, NULL);
    map_finish(&profile->rows.nodes, NULL);
    free(profile);
}

uint32_t profile_string(struct profile *profile, const char *text)
{
    uint64_t key = hash_text(text);
    uint32_t row;
    if (map_get_index(&profile->rows.strings, key, &row))
        return row;
    *array_add(&profile->strings) = text_copy(text);
    return map_put_index(&profile->rows.strings, key, profile->strings.count - 1);
}

uint32_t profile_location(struct profile *profile, uint32_t module, uint64_t address)
{
    uint64_t key = hash_pair(module, address);
    uint32_t row;
    if (map_get_index(&profile->rows.locations, key, &row))
        return row;
    *array_add(&profile->locations) = (struct location){.module = module, .address = address};
    return map_put_index(&profile->rows.locations, key, profile->locations.count - 1);
}

uint32_t profile_node(struct profile *profile, uint32_t parent, uint32_t location)
{
    uint64_t key = hash_pair(parent, location);
    uint32_t row;
    if (map_get_index(&profile->rows.nodes, key, &row))
        return row;
    *array_add(&profile->nodes) = (struct node){parent, location};
    return map_put_index(&profile->rows.nodes, key, profile->nodes.count - 1);
}

void profile_note(struct profile *profile, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    uint32_t string = profile_string(profile, text);
    array_for_each(note, &profile->notes)
        if (note->text == string)
            return;
    array_add(&profile->notes)->text = string;
}

char *build_id_text(const struct module_identity *identity)
{
    struct bytes text = {0};
    for (size_t i = 0; i < identity->build_id_size; i++)
        bytes_printf(&text, "%02x", identity->build_id[i]);
    return bytes_text(&text);
}

uint32_t profile_add_module(struct profile *profile, const struct module_identity *identity)
{
    char *build_id = build_id_text(identity);
    struct module module = {.path = profile_string(profile, identity->path),
                            .build_id = profile_string(profile, build_id),
                            .file_size = identity->file_size,
                            .modified_ns = identity->modified_ns};
    free(build_id);
    *array_add(&profile->modules) = module;
    return (uint32_t)profile->modules.count - 1;
}

struct module_identity profile_identity(const struct profile *profile, const struct module *module)
{
    struct module_identity identity = {.path = profile->strings.items[module->path],
                                       .file_size = module->file_size,
                                       .modified_ns = module->modified_ns};
    for (const char *at = text_of(profile, module->build_id);
         at[0] && at[1] && identity.build_id_size < MAX_BUILD_ID_SIZE; at += 2)
        identity.build_id[identity.build_id_size++] = (uint8_t)strtoul((char[]){at[0], at[1], 0}, NULL, 16);
    return identity;
}
