#include "common/symbols/parts.h"

#include <gelf.h>
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

struct module_symbols {
    enum module_state state;
    binary_list binaries;
    span_list functions;
    struct line_finder lines;
    struct map found; /* a struct source_frames for each address */
};

static void read_table(Elf *elf, GElf_Word type, span_list *functions)
{
    GElf_Ehdr file;
    GElf_Shdr header;
    GElf_Sym symbol;
    /* On 32-bit ARM the lowest bit of a function's address only says that it is Thumb code. */
    uint64_t mask = gelf_getehdr(elf, &file) && file.e_machine == EM_ARM ? ~UINT64_C(1) : UINT64_MAX;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        Elf_Data *data = gelf_getshdr(section, &header) && header.sh_type == type ? elf_getdata(section, NULL) : NULL;
        for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
            const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
            uint64_t start = symbol.st_value & mask;
            if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF && symbol.st_size && name)
                *array_add(functions) = (struct span){.start = start, .end = start + symbol.st_size, .name = name};
        }
    }
}

struct module_symbols *module_symbols_open(const struct module_identity *identity, const char *const *places)
{
    static const GElf_Word tables[] = {SHT_SYMTAB, SHT_DYNSYM};
    struct module_symbols *symbols = NEW(struct module_symbols);
    bool exists = binaries_open(identity, places, &symbols->binaries), has_lines = false;
    array_for_each(binary, &symbols->binaries)
        has_lines = has_lines || line_finder_init(&symbols->lines, binary->elf);
    for (size_t i = 0; i < LENGTH(tables); i++)
        array_for_each(binary, &symbols->binaries)
            if (!symbols->functions.count)
                read_table(binary->elf, tables[i], &symbols->functions);
    spans_sort(&symbols->functions);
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
    binaries_close(&symbols->binaries);
    free(symbols);
}

enum module_state module_symbols_state(const struct module_symbols *symbols)
{
    return symbols->state;
}

static bool is_mangled(const char *name)
{
    return strncmp(name, "_Z", 2) == 0 || strncmp(name, "_R", 2) == 0;
}

static struct source_frame make_readable(const struct raw_frame *raw, bool inlined)
{
    struct source_frame frame = {.line = raw->line, .inlined = inlined};
    if (raw->name && is_mangled(raw->name))
        frame.function = cplus_demangle(raw->name, DMGL_PARAMS | DMGL_ANSI | DMGL_AUTO);
    if (raw->name && !frame.function)
        frame.function = text_copy(raw->name);
    if (raw->file && raw->file[0] != '/' && raw->folder && raw->folder[0] == '/')
        frame.file = text_format("%s/%s", raw->folder, raw->file);
    else if (raw->file)
        frame.file = text_copy(raw->file);
    return frame;
}

struct source_frames module_symbols_find(struct module_symbols *symbols, uint64_t address)
{
    struct source_frames *frames = map_get(&symbols->found, address);
    if (frames)
        return *frames;
    raw_frame_list raw = {0};
    line_finder_find(&symbols->lines, address, &raw);
    struct raw_frame *outermost = raw.count ? raw.items : array_add(&raw);
    /* For a function with internal linkage, only the symbol has its scope and parameters. */
    const struct span *symbol = spans_find(&symbols->functions, address);
    if (symbol && (!outermost->name || (!is_mangled(outermost->name) && is_mangled(symbol->name))))
        outermost->name = symbol->name;

    struct source_frame *items = memory_zeroed(raw.count * sizeof *items);
    for (size_t i = 0; i < raw.count; i++)
        items[i] = make_readable(&raw.items[raw.count - 1 - i], i + 1 < raw.count);
    frames = memory_copy(&(struct source_frames){items, raw.count}, sizeof *frames);
    map_put(&symbols->found, address, frames);
    array_finish(&raw);
    return *frames;
}
