#include "interposer/loader/modules.h"

struct search {
    uintptr_t address;
    struct dl_phdr_info found;
};

bool module_holds(const struct dl_phdr_info *module, uintptr_t address)
{
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && address - module->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return true;
    }
    return false;
}

static int find_module(struct dl_phdr_info *module, size_t size, void *user)
{
    struct search *search = user;
    (void)size;
    if (!module_holds(module, search->address))
        return 0;
    search->found = *module;
    return 1;
}

struct dl_phdr_info module_at(uintptr_t address)
{
    struct search search = {.address = address};
    dl_iterate_phdr(find_module, &search);
    return search.found;
}
