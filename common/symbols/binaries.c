/* Finds the files of one build. Not through libdwfl, which may ask a server and takes some files on trust. */
#include "common/symbols/parts.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/bytes.h"
#include "common/base/clock.h"

#define SYSTEM_DEBUG_FOLDER "/usr/lib/debug"

static bool is_same_build(const struct module_identity *identity, Elf *elf, const struct stat *status)
{
    const void *id;
    ssize_t size = dwelf_elf_gnu_build_id(elf, &id);
    if (identity->build_id_size)
        return size == (ssize_t)identity->build_id_size && memcmp(id, identity->build_id, size) == 0;
    return size <= 0 && (uint64_t)status->st_size == identity->file_size &&
           status->st_mtim.tv_sec * NS_PER_SECOND + status->st_mtim.tv_nsec == identity->modified_ns;
}

/* Frees the path. Returns whether a file is there. */
static bool try_path(const struct module_identity *identity, char *path, binary_list *binaries)
{
    struct stat status;
    int fd = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    free(path);
    if (fd < 0)
        return false;
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    if (elf && elf_kind(elf) == ELF_K_ELF && is_same_build(identity, elf, &status)) {
        *array_add(binaries) = (struct binary){fd, elf};
        return true;
    }
    elf_end(elf);
    close(fd);
    return true;
}

static void try_folder(const struct module_identity *identity, const char *folder, const char *debug_name,
                       binary_list *binaries)
{
    struct bytes by_id = {0};
    for (size_t i = 0; i < identity->build_id_size; i++)
        bytes_printf(&by_id, i ? "%02x" : "%02x/", identity->build_id[i]);
    if (by_id.size)
        try_path(identity, text_format("%s/.build-id/%s.debug", folder, bytes_text(&by_id)), binaries);
    try_path(identity, text_format("%s/%s", folder, debug_name), binaries);
    bytes_finish(&by_id);
}

bool binaries_open(const struct module_identity *identity, const char *const *places, binary_list *binaries)
{
    const char *path = identity->path, *name = basename(path);
    elf_version(EV_CURRENT);
    bool exists = try_path(identity, text_copy(path), binaries);
    for (const char *const *place = places; place && *place; place++) {
        try_path(identity, text_copy(*place), binaries);
        try_path(identity, text_format("%s/%s", *place, name), binaries);
        try_path(identity, text_format("%s/%s", *place, path), binaries);
    }

    GElf_Word checksum;
    const char *link = binaries->count ? dwelf_elf_gnu_debuglink(binaries->items[0].elf, &checksum) : NULL;
    char *debug_name = link ? text_copy(link) : text_format("%s.debug", name);
    for (const char *const *place = places; place && *place; place++)
        try_folder(identity, *place, debug_name, binaries);
    try_folder(identity, SYSTEM_DEBUG_FOLDER, debug_name, binaries);
    int folder = (int)(name - path);
    try_path(identity, text_format("%.*s%s", folder, path, debug_name), binaries);
    try_path(identity, text_format("%.*s.debug/%s", folder, path, debug_name), binaries);
    try_path(identity, text_format(SYSTEM_DEBUG_FOLDER "%.*s%s", folder, path, debug_name), binaries);
    free(debug_name);
    return exists;
}

void binaries_close(binary_list *binaries)
{
    array_for_each(binary, binaries) {
        elf_end(binary->elf);
        close(binary->fd);
    }
    array_finish(binaries);
}
