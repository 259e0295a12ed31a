/* Where the program made a call from: return addresses, by the binary that holds each. glspy names them later. */
#include <execinfo.h>
#include <limits.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "interposer/capture/recording.h"
#include "interposer/loader/modules.h"

enum { MOST_FRAMES = 128 };

static const void *find_build_id(const struct dl_phdr_info *module, size_t *size)
{
    for (const ElfW(Phdr) *segment = module->dlpi_phdr; segment < module->dlpi_phdr + module->dlpi_phnum; segment++) {
        struct reader notes = {.data = (const uint8_t *)(module->dlpi_addr + segment->p_vaddr),
                               .size = segment->p_memsz};
        size_t alignment = segment->p_align == 8 ? 8 : 4;
        while (segment->p_type == PT_NOTE && reader_has_more(&notes)) {
            const ElfW(Nhdr) *note = reader_take(&notes, sizeof *note);
            const char *owner = note ? reader_take(&notes, note->n_namesz) : NULL;
            reader_take(&notes, -notes.at % alignment);
            const void *id = owner ? reader_take(&notes, note->n_descsz) : NULL;
            if (id && note->n_type == NT_GNU_BUILD_ID && note->n_namesz == 4 && memcmp(owner, "GNU", 4) == 0) {
                *size = note->n_descsz;
                return id;
            }
            reader_take(&notes, -notes.at % alignment);
        }
    }
    *size = 0;
    return "";
}

static void describe_module(const struct dl_phdr_info *module, const void *id, size_t id_size)
{
    static const char deleted[] = " (deleted)";
    const char *name = module->dlpi_name[0] ? module->dlpi_name : "/proc/self/exe";
    char path[PATH_MAX] = "";
    struct stat status = {0};
    stat(name, &status);
    if (!realpath(name, path)) {
        memset(path, 0, sizeof path);
        ssize_t end = readlink(name, path, sizeof path - 1) - (ssize_t)strlen(deleted);
        if (end > 0 && strcmp(path + end, deleted) == 0)
            path[end] = '\0';
    }
    emit_glspyModule(&(struct emitter){.stream = CHUNK_FACTS}, path[0] ? path : name, status.st_size,
                     status.st_mtim.tv_sec * NS_PER_SECOND + status.st_mtim.tv_nsec, id_size, id);
}

/* Numbers what has this hash, from 1. */
static uint32_t number_in(struct map *map, uint64_t hash, bool *is_new)
{
    if ((*is_new = !map_get(map, hash)))
        map_put(map, hash, (void *)(map->count + 1));
    return (uintptr_t)map_get(map, hash);
}

static uint32_t module_number(const struct dl_phdr_info *module)
{
    size_t id_size;
    const void *id = find_build_id(module, &id_size);
    uint64_t hash = hash_bytes(module->dlpi_name, strlen(module->dlpi_name)) * 31 + hash_bytes(id, id_size);
    bool is_new;
    uint32_t number = number_in(&recording.modules, hash, &is_new);
    if (is_new)
        describe_module(module, id, id_size);
    return number;
}

static void describe_stack(void *const *addresses, int count)
{
    const void *own = module_at((uintptr_t)describe_stack).dlpi_phdr;
    struct bytes frames = {0};
    for (int i = 0; i < count; i++) {
        struct dl_phdr_info module = module_at((uintptr_t)addresses[i] - 1);
        /* The first is ours, or that of a sanitizer's stand-in for backtrace. */
        if (i == 0 || module.dlpi_phdr == own)
            continue;
        bytes_append_varint(&frames, module.dlpi_phdr ? module_number(&module) : 0);
        bytes_append_varint(&frames, (uintptr_t)addresses[i] - module.dlpi_addr);
    }
    emit_glspyStack(&(struct emitter){.stream = CHUNK_FACTS}, count == MOST_FRAMES, frames.size, bytes_text(&frames));
    bytes_finish(&frames);
}

static int count_unloads(struct dl_phdr_info *module, size_t size, void *unloads)
{
    (void)size;
    *(uint64_t *)unloads = module->dlpi_subs;
    return 1;
}

void stacks_prepare(void)
{
    static bool prepared;
    if (!__atomic_exchange_n(&prepared, true, __ATOMIC_RELAXED))
        backtrace((void *[1]){0}, 1);
}

void stack_record(struct context *context)
{
    void *addresses[MOST_FRAMES];
    int count = backtrace(addresses, MOST_FRAMES);
    if (count <= 0) {
        recording_mark(FIDELITY_NOTE, "call stacks", "could not be taken, since libc could not load libgcc_s.so.1");
        return;
    }
    /* Once a library has gone, its addresses may be another's. */
    uint64_t unloads = 0;
    bool is_new;
    dl_iterate_phdr(count_unloads, &unloads);
    uint32_t stack = number_in(&recording.stacks, hash_bytes(addresses, count * sizeof *addresses) + unloads, &is_new);
    if (is_new)
        describe_stack(addresses, count);
    recording_add(CHUNK_FRAMES, &(struct record){.call = {.id = CMD_glspyCalledFrom, .args[0].u = stack},
                                                 .context = context->capture_id,
                                                 .flags = RECORD_SYNTHETIC | RECORD_REPLACED});
}
