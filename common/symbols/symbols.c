#include "common/symbols/parts.h"

#include <inttypes.h>
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

#include "common/base/hash.h"

#define GLIBC_ALIAS "__GI_" /* the prefix of glibc's internal names for its functions */

struct module_symbols {
    enum module_state state;
    bool is_stripped;
    binary_list binaries;
    span_list functions, variables;
    struct line_finder lines;
    struct map found; /* a struct source_frames for each address */
};

struct module_symbols *module_symbols_open(const struct module_identity *identity, const char *const *places)
{
    struct module_symbols *symbols = NEW(struct module_symbols);
    bool exists = binaries_open(identity, places, &symbols->binaries), has_lines = false;
    array_for_each(binary, &symbols->binaries)
        has_lines = has_lines || line_finder_init(&symbols->lines, (*binary)->elf);
    symbols->is_stripped = !tables_read(&symbols->binaries, STT_FUNC, &symbols->functions) && !has_lines;
    symbols->state = has_lines                 ? MODULE_HAS_LINES
                     : symbols->binaries.count ? MODULE_HAS_NAMES
                     : exists                  ? MODULE_CHANGED
                                               : MODULE_MISSING;
    return symbols;
}

static void destroy_frames(void *any)
{
    struct source_frames *frames = any;
    for (size_t i = 0; i < frames->count; i++) {
        free((char *)frames->items[i].function);
        free((char *)frames->items[i].file);
        free((char *)frames->items[i].declared_in);
    }
    free((void *)frames->items);
    free(frames);
}

void module_symbols_close(struct module_symbols *symbols)
{
    if (!symbols)
        return;
    map_finish(&symbols->found, destroy_frames);
    line_finder_finish(&symbols->lines);
    array_finish(&symbols->functions);
    array_finish(&symbols->variables);
    binaries_close(&symbols->binaries);
    free(symbols);
}

enum module_state module_symbols_state(const struct module_symbols *symbols)
{
    return symbols->state;
}

bool module_symbols_is_stripped(const struct module_symbols *symbols)
{
    return symbols->is_stripped;
}

const struct image *module_symbols_image(const struct module_symbols *symbols)
{
    array_for_each(binary, &symbols->binaries) {
        uint64_t start = image_code_range(*binary).start;
        if (image_code(*binary, (struct code_range){start, image_code_range(*binary).end}))
            return *binary;
    }
    return NULL;
}

struct code_range module_symbols_extent(const struct module_symbols *symbols, uint64_t address)
{
    const struct span *symbol = spans_find(&symbols->functions, address);
    const struct image *image = module_symbols_image(symbols);
    if (symbol)
        return (struct code_range){symbol->start, symbol->end};
    return image ? image_function(image, address) : (struct code_range){0};
}

static bool is_mangled(const char *name)
{
    return strncmp(name, "_Z", 2) == 0 || strncmp(name, "_R", 2) == 0;
}

static char *demangle(const char *name)
{
    return (is_mangled(name) ? cplus_demangle(name, DMGL_PARAMS | DMGL_ANSI | DMGL_AUTO) : NULL) ?: text_copy(name);
}

char *module_symbols_variable(struct module_symbols *symbols, uint64_t address)
{
    if (!symbols->variables.count)
        tables_read(&symbols->binaries, STT_OBJECT, &symbols->variables);
    const struct span *variable = spans_find(&symbols->variables, address);
    char *name = variable ? demangle(variable->name) : NULL;
    if (!name || address == variable->start)
        return name;
    char *with_offset = text_format("%s+%" PRIu64, name, address - variable->start);
    free(name);
    return with_offset;
}

static char *whole_path(const char *folder, const char *file)
{
    if (!file)
        return NULL;
    return file[0] != '/' && folder && folder[0] == '/' ? text_format("%s/%s", folder, file) : text_copy(file);
}

/* `symbol` is the ELF symbol at the address if this is the outermost frame, and otherwise NULL. */
static struct source_frame make_readable(const struct raw_frame *raw, const struct span *symbol, bool inlined)
{
    struct source_frame frame = {.file = whole_path(raw->folder, raw->file),
                                 .line = raw->line,
                                 .inlined = inlined,
                                 .declared_in = whole_path(raw->folder, raw->declared_in),
                                 .declared_at = raw->declared_at};
    /* For a function with internal linkage, only the symbol has its scope and parameters. */
    bool prefers_symbol = symbol && (!raw->name || (!is_mangled(raw->name) && is_mangled(symbol->name)));
    const char *name = prefers_symbol ? symbol->name : raw->name;
    if (name && strncmp(name, GLIBC_ALIAS, strlen(GLIBC_ALIAS)) == 0)
        name += strlen(GLIBC_ALIAS);
    char *readable = name ? demangle(name) : NULL, *clone = readable && raw->name ? strstr(readable, " [clone ") : NULL;
    if (clone)
        *clone = '\0';
    frame.function = readable;
    frame.key = !raw->name ? (symbol ? symbol->start : 0)
                           : hash_pair(hash_pair(hash_text(raw->name), raw->declared_at),
                                       hash_text(basename(raw->declared_in ?: "")));
    return frame;
}

struct source_frames module_symbols_find(struct module_symbols *symbols, uint64_t address)
{
    struct source_frames *frames = map_get(&symbols->found, address);
    if (frames)
        return *frames;
    raw_frame_list raw = {0};
    line_finder_find(&symbols->lines, address, &raw);
    if (!raw.count)
        (void)array_add(&raw);
    const struct span *symbol = spans_find(&symbols->functions, address);
    if (!symbol && !raw.items->name && symbols->binaries.count && tables_is_plt(symbols->binaries.items[0], address))
        raw.items->name = "[jumps to libraries]";

    struct source_frame *items = memory_zeroed(raw.count * sizeof *items);
    for (size_t i = 0; i < raw.count; i++) {
        bool inlined = i + 1 < raw.count;
        items[i] = make_readable(&raw.items[raw.count - 1 - i], inlined ? NULL : symbol, inlined);
    }
    frames = memory_copy(&(struct source_frames){items, raw.count}, sizeof *frames);
    map_put(&symbols->found, address, frames);
    array_finish(&raw);
    return *frames;
}
