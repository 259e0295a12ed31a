/* Reads ELF symbol tables. */
#include "common/symbols/parts.h"

static void read_table(const struct image *image, GElf_Word table, unsigned type, span_list *spans)
{
    GElf_Shdr header;
    GElf_Sym symbol;
    /* On 32-bit ARM the lowest bit of a function's address only says that it is Thumb code. */
    uint64_t mask = type == STT_FUNC && image_machine(image) == EM_ARM ? ~UINT64_C(1) : UINT64_MAX;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
        Elf_Data *data = gelf_getshdr(section, &header) && header.sh_type == table ? elf_getdata(section, NULL) : NULL;
        for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
            const char *name = elf_strptr(image->elf, header.sh_link, symbol.st_name);
            uint64_t start = symbol.st_value & mask;
            if (GELF_ST_TYPE(symbol.st_info) == type && symbol.st_shndx != SHN_UNDEF && symbol.st_size && name)
                *array_add(spans) = (struct span){.start = start, .end = start + symbol.st_size, .name = name};
        }
    }
}

/* Where a symbol has aliases, the name with the fewest leading underscores is the public one. */
static void prefer_public_names(span_list *spans)
{
    for (size_t i = 1; i < spans->count; i++) {
        struct span *before = &spans->items[i - 1], *span = &spans->items[i];
        size_t earlier = strspn(before->name, "_"), later = strspn(span->name, "_");
        if (before->start == span->start && before->end == span->end &&
            (earlier < later || (earlier == later && strlen(before->name) < strlen(span->name))))
            span->name = before->name;
    }
}

bool tables_read(const binary_list *binaries, unsigned type, span_list *spans)
{
    array_for_each(binary, binaries)
        if (!spans->count)
            read_table(*binary, SHT_SYMTAB, type, spans);
    bool is_whole = spans->count > 0;
    array_for_each(binary, binaries)
        if (!spans->count)
            read_table(*binary, SHT_DYNSYM, type, spans);
    spans_sort(spans);
    prefer_public_names(spans);
    return is_whole;
}

bool tables_is_plt(const struct image *image, uint64_t address)
{
    GElf_Shdr header;
    size_t names = 0;
    elf_getshdrstrndx(image->elf, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));)
        if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_EXECINSTR) &&
            address - header.sh_addr < header.sh_size)
            return strstr(elf_strptr(image->elf, names, header.sh_name) ?: "", "plt");
    return false;
}
