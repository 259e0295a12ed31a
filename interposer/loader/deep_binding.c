#include "interposer/loader/deep_binding.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "common/base/array.h"
#include "interposer/context.h"
#include "interposer/loader/driver.h"
#include "interposer/loader/lookups.h"
#include "interposer/loader/tail_jump.h"

#if __ELF_NATIVE_CLASS == 64
typedef ElfW(Rela) relocation;
#define SYMBOL_OF ELF64_R_SYM
enum { DATA_RELOCATIONS = DT_RELA, DATA_RELOCATIONS_SIZE = DT_RELASZ };
#else
typedef ElfW(Rel) relocation;
#define SYMBOL_OF ELF32_R_SYM
enum { DATA_RELOCATIONS = DT_REL, DATA_RELOCATIONS_SIZE = DT_RELSZ };
#endif

/* A library's place in the loader's list falls by at most the number that are unloaded. */
struct census {
    unsigned long long count, unloads;
};

struct libraries {
    unsigned long long seen;
    ARRAY(struct dl_phdr_info) loaded_since;
};

struct plug_in {
    const struct dl_phdr_info *library;
    void *handle;
    uintptr_t dynamic[DT_JMPREL + 1]; /* the values of its dynamic section, by tag */
    uintptr_t read_only_start, read_only_end;
    bool was_redirected, was_missed;
};

SHIM_THREAD_LOCAL bool deep_binding_is_due;
static SHIM_THREAD_LOCAL struct census before_loading;

static int count_library(struct dl_phdr_info *library, size_t size, void *argument)
{
    struct census *census = argument;
    (void)size;
    *census = (struct census){census->count + 1, library->dlpi_subs};
    return 0;
}

__attribute__((used)) BEFORE_SANITIZERS void *dlopen_route(const char *name, int flags)
{
    static void *real;
    if (!__atomic_load_n(&real, __ATOMIC_RELAXED))
        __atomic_store_n(&real, real_dlsym(RTLD_NEXT, "dlopen"), __ATOMIC_RELAXED);
    if (name && (flags & RTLD_DEEPBIND) && !deep_binding_is_due && nested_depth == 0) {
        before_loading = (struct census){0};
        dl_iterate_phdr(count_library, &before_loading);
        deep_binding_is_due = true;
    }
    return __atomic_load_n(&real, __ATOMIC_RELAXED);
}
EXPORT_BY_TAIL_JUMP(dlopen, dlopen_route);

static int collect_library(struct dl_phdr_info *library, size_t size, void *argument)
{
    struct libraries *libraries = argument;
    (void)size;
    if (libraries->seen++ + (library->dlpi_subs - before_loading.unloads) < before_loading.count)
        return 0;
    *array_add(&libraries->loaded_since) = (struct dl_phdr_info){.dlpi_addr = library->dlpi_addr,
                                                                 .dlpi_name = text_copy(library->dlpi_name),
                                                                 .dlpi_phdr = library->dlpi_phdr,
                                                                 .dlpi_phnum = library->dlpi_phnum};
    return 0;
}

static uintptr_t page_of(uintptr_t address)
{
    return address & ~(getauxval(AT_PAGESZ) - 1);
}

static void read_headers(struct plug_in *plug_in)
{
    const struct dl_phdr_info *library = plug_in->library;
    for (const ElfW(Phdr) *header = library->dlpi_phdr; header < library->dlpi_phdr + library->dlpi_phnum; header++) {
        uintptr_t start = library->dlpi_addr + header->p_vaddr;
        if (header->p_type == PT_GNU_RELRO) {
            plug_in->read_only_start = page_of(start);
            plug_in->read_only_end = page_of(start + header->p_memsz);
        }
        for (const ElfW(Dyn) *entry = (void *)start; header->p_type == PT_DYNAMIC && entry->d_tag != DT_NULL; entry++)
            if ((size_t)entry->d_tag < LENGTH(plug_in->dynamic))
                plug_in->dynamic[entry->d_tag] = entry->d_un.d_val;
    }
}

/* The loader makes these addresses absolute only in a dynamic section that it can write. */
static const void *table_of(const struct plug_in *plug_in, int tag)
{
    uintptr_t base = plug_in->library->dlpi_addr, address = plug_in->dynamic[tag];
    return (const void *)(address < base ? base + address : address);
}

static void overwrite(struct plug_in *plug_in, void **slot, void *function)
{
    void *page = (void *)page_of((uintptr_t)slot);
    bool is_read_only = (uintptr_t)slot >= plug_in->read_only_start && (uintptr_t)slot < plug_in->read_only_end;
    if (is_read_only && mprotect(page, sizeof *slot, PROT_READ | PROT_WRITE) != 0) {
        plug_in->was_missed = true;
        return;
    }
    __atomic_store_n(slot, function, __ATOMIC_RELAXED);
    if (is_read_only)
        mprotect(page, sizeof *slot, PROT_READ);
}

/* Our function for a name that the plug-in takes from the driver or, as `found`, from the loader. Otherwise NULL. */
static void *wrapper_for(struct plug_in *plug_in, const char *name, void **found)
{
    struct window_hook hook;
    bool is_loaders = strcmp(name, "dlsym") == 0 || strcmp(name, "dlopen") == 0;
    if ((!is_loaders && !find_hook(name, &hook)) || !(*found = real_dlsym(plug_in->handle, name)))
        return NULL;
    if (is_loaders)
        return real_dlsym(RTLD_DEFAULT, name);
    if (!driver_exports(name, *found))
        return NULL;
    driver_bind(hook.real, *found);
    plug_in->was_redirected = true;
    return hook.wrapper;
}

/* A slot for calls may not be bound yet. Any other holds the function's address, unless the plug-in has changed it. */
static void redirect_table(struct plug_in *plug_in, int tag, int size_tag)
{
    const relocation *first = table_of(plug_in, tag);
    const ElfW(Sym) *symbols = table_of(plug_in, DT_SYMTAB);
    const char *names = table_of(plug_in, DT_STRTAB);
    for (const relocation *each = first; each < first + plug_in->dynamic[size_tag] / sizeof *each; each++) {
        const ElfW(Sym) *symbol = &symbols[SYMBOL_OF(each->r_info)];
        void **slot = (void **)(plug_in->library->dlpi_addr + each->r_offset), *found = NULL;
        void *wrapper = symbol->st_name && symbol->st_shndx == SHN_UNDEF
                            ? wrapper_for(plug_in, names + symbol->st_name, &found)
                            : NULL;
        if (wrapper && *slot != wrapper && (tag == DT_JMPREL || *slot == found))
            overwrite(plug_in, slot, wrapper);
    }
}

/* Whether a context is current that the shim never saw made so, as by the plug-in's constructors. */
static bool has_unseen_context(void *handle)
{
    void *(*get_context)(void) =
        real_dlsym(handle, "eglGetCurrentContext") ?: real_dlsym(handle, "glXGetCurrentContext");
    return current_context == &no_context && get_context && get_context();
}

static void redirect(const struct dl_phdr_info *library)
{
    struct plug_in plug_in = {.library = library, .handle = dlopen(library->dlpi_name, RTLD_LAZY | RTLD_NOLOAD)};
    if (!plug_in.handle)
        return;
    read_headers(&plug_in);
    redirect_table(&plug_in, DT_JMPREL, DT_PLTRELSZ);
    redirect_table(&plug_in, DATA_RELOCATIONS, DATA_RELOCATIONS_SIZE);
    if (plug_in.was_missed || (plug_in.was_redirected && has_unseen_context(plug_in.handle)))
        message(
            "%s was loaded with RTLD_DEEPBIND and %s, so its drawing is neither timed nor captured; load it without "
            "that flag",
            library->dlpi_name,
            plug_in.was_missed ? "may not be changed to call glspy" : "made its context before glspy could reach it");
    dlclose(plug_in.handle);
}

void deep_binding_redirect(void)
{
    int saved_errno = errno;
    struct libraries libraries = {0};
    deep_binding_is_due = false;
    dl_iterate_phdr(collect_library, &libraries);
    array_for_each(library, &libraries.loaded_since) {
        redirect(library);
        free((char *)library->dlpi_name);
    }
    if (libraries.loaded_since.count)
        dlerror();
    array_finish(&libraries.loaded_since);
    errno = saved_errno;
}
