#include "profiler/symbols/symbolize.h"

#include <inttypes.h>

#include "common/base/hash.h"

#define WRAPPER_PREFIX "packed_" /* the shim's glFinish jumps to packed_glFinish */

typedef ARRAY(uint32_t) row_list;

struct symbolizer {
    struct profile *profile;
    struct map functions, sources; /* rows, by key and by path */
    uint32_t module;
};

uint64_t source_hash(const struct text_file *file)
{
    uint64_t hash = 0;
    array_for_each(line, &file->lines)
        hash = hash_pair(hash, hash_text(*line));
    return hash | 1;
}

static uint32_t source_row(struct symbolizer *symbolizer, const char *path)
{
    struct profile *profile = symbolizer->profile;
    uint32_t string = profile_string(profile, path ?: ""), row = 0;
    if (!path || map_get_index(&symbolizer->sources, string, &row))
        return row;
    struct source *source = array_add(&profile->sources);
    struct text_file file = {0};
    source->path = string;
    if (path[0] == '/' && text_file_read(&file, path)) {
        source->hash = source_hash(&file);
        source->was_newer = file.modified_ns > profile->modules.items[symbolizer->module].modified_ns;
    }
    text_file_finish(&file);
    return map_put_index(&symbolizer->sources, string, profile->sources.count - 1);
}

/* A function's inlined and standalone copies may be named with and without its scope. The longer name is kept. */
static uint32_t function_row(struct symbolizer *symbolizer, const struct source_frame *frame, bool is_unnamed)
{
    struct profile *profile = symbolizer->profile;
    uint32_t row, name = profile_string(profile, frame->function), source = source_row(symbolizer, frame->declared_in);
    uint64_t key = hash_pair(hash_pair(hash_pair(symbolizer->module, is_unnamed), frame->key), frame->key ? 0 : name);
    if (!map_get_index(&symbolizer->functions, key, &row)) {
        *array_add(&profile->functions) =
            (struct function){name, symbolizer->module, source, frame->declared_at, frame->key, is_unnamed};
        return map_put_index(&symbolizer->functions, key, profile->functions.count - 1);
    }
    if (strlen(text_of(profile, name)) > strlen(function_name(profile, row)))
        profile->functions.items[row].name = name;
    return row;
}

static void add_site(struct symbolizer *symbolizer, struct location *location, const struct source_frame *frame,
                     bool is_unnamed)
{
    struct profile *profile = symbolizer->profile;
    struct site site = {function_row(symbolizer, frame, is_unnamed), source_row(symbolizer, frame->file), frame->line};
    if (location->site_count++ == 0)
        location->first_site = (uint32_t)profile->sites.count;
    *array_add(&profile->sites) = site;
}

static void name_by_module(struct symbolizer *symbolizer, struct location *location,
                           const struct module_symbols *symbols, struct source_frames frames)
{
    bool is_ours = symbolizer->profile->modules.items[location->module].kind == CODE_GLSPY;
    struct code_range extent = module_symbols_extent(symbols, location->address);
    *location = (struct location){location->module, location->address, .code_start = extent.start,
                                  .code_size = extent.end - extent.start};
    for (size_t i = 0; i < frames.count; i++) {
        struct source_frame frame = frames.items[i];
        char *place = NULL;
        if (is_ours && frame.function && strncmp(frame.function, WRAPPER_PREFIX, strlen(WRAPPER_PREFIX)) == 0)
            frame.function += strlen(WRAPPER_PREFIX);
        if (!frame.function)
            frame.function = place = text_format("%s+0x%" PRIx64, module_name(symbolizer->profile, location->module),
                                                 extent.end ? extent.start : location->address);
        add_site(symbolizer, location, &frame, place != NULL);
        free(place);
    }
}

static enum symbol_level level_of(const struct module_symbols *symbols)
{
    static const enum symbol_level levels[] = {[MODULE_HAS_LINES] = SYMBOLS_LINES,
                                               [MODULE_HAS_NAMES] = SYMBOLS_NAMES,
                                               [MODULE_CHANGED] = SYMBOLS_OTHER_BUILD,
                                               [MODULE_MISSING] = SYMBOLS_NO_FILE};
    enum symbol_level level = levels[module_symbols_state(symbols)];
    return level == SYMBOLS_NAMES && module_symbols_is_stripped(symbols) ? SYMBOLS_EXPORTS : level;
}

static void symbolize_file(struct symbolizer *symbolizer, const row_list *locations, struct places *places)
{
    struct profile *profile = symbolizer->profile;
    struct module *module = &profile->modules.items[symbolizer->module];
    struct module_symbols *symbols = places_open(places, profile, module);
    if (!profile->run.has_symbols || level_of(symbols) > module->level) {
        module->level = level_of(symbols);
        array_for_each(row, locations) {
            struct location *location = &profile->locations.items[*row];
            name_by_module(symbolizer, location, symbols, module_symbols_find(symbols, location->address));
        }
        array_for_each(variable, &profile->variables) {
            char *name =
                variable->module == symbolizer->module ? module_symbols_variable(symbols, variable->offset) : NULL;
            variable->name = name ? profile_string(profile, name) : variable->name;
            free(name);
        }
    }
    module_symbols_close(symbols);
}

static void symbolize_jit_code(struct symbolizer *symbolizer, const row_list *locations)
{
    struct profile *profile = symbolizer->profile;
    struct module *module = &profile->modules.items[symbolizer->module];
    struct jit_map map;
    bool was_reused = false;
    jit_map_init(&map, module->jit_pid);
    module->level = map.symbols.count ? SYMBOLS_NAMES : SYMBOLS_NO_FILE;
    const char *nameless = module->kind == CODE_DRIVER ? "[shaders and other code that the driver made]" : "[JIT code]";
    array_for_each(row, locations) {
        struct location *location = &profile->locations.items[*row];
        const struct jit_symbol *symbol = jit_map_find(&map, location->address, &was_reused);
        add_site(symbolizer, location, &(struct source_frame){.function = symbol ? symbol->name : nameless}, !symbol);
    }
    if (was_reused)
        profile_note(profile, "process %u put JIT code where other code had been; such samples go to the later name",
                     module->jit_pid);
    jit_map_finish(&map);
}

static void name_special_locations(struct symbolizer *symbolizer, const row_list *locations)
{
    array_for_each(row, locations) {
        const char *name = *row == LOCATION_KERNEL ? "[kernel]"
                           : *row == LOCATION_CUT  ? "[callers unknown]"
                                                   : "[unknown]";
        add_site(symbolizer, &symbolizer->profile->locations.items[*row], &(struct source_frame){.function = name},
                 *row != LOCATION_KERNEL);
    }
}

void profile_symbolize(struct profile *profile, struct places *places)
{
    struct places own = {0};
    struct symbolizer symbolizer = {.profile = profile};
    row_list *by_module = NEW_ARRAY(row_list, profile->modules.count);
    bool is_first = !profile->run.has_symbols;
    places = places ?: &own;
    places_add_remembered(places);
    if (is_first)
        profile_classify_modules(profile);
    for (uint32_t i = 0; i < profile->locations.count; i++) {
        *array_add(&by_module[profile->locations.items[i].module]) = i;
        profile->locations.items[i].site_count *= !is_first;
    }
    for (uint32_t i = 0; i < profile->sources.count; i++)
        map_put_index(&symbolizer.sources, profile->sources.items[i].path, i);
    for (; symbolizer.module < profile->modules.count; symbolizer.module++) {
        row_list *locations = &by_module[symbolizer.module];
        bool is_jit = profile->modules.items[symbolizer.module].jit_pid;
        if (symbolizer.module <= MODULE_KERNEL && is_first)
            name_special_locations(&symbolizer, locations);
        else if (is_jit && is_first)
            symbolize_jit_code(&symbolizer, locations);
        else if (symbolizer.module > MODULE_KERNEL && !is_jit && locations->count)
            symbolize_file(&symbolizer, locations, places);
        array_finish(locations);
    }
    profile->run.has_symbols = true;
    free(by_module);
    map_finish(&symbolizer.functions, NULL);
    map_finish(&symbolizer.sources, NULL);
    places_finish(&own);
}
