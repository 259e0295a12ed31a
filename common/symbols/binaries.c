/* Finds a build's binary and debug files. libdwfl is not used: it may ask a server, and does not check all files. */
#include "common/symbols/parts.h"

#include <elfutils/libdwelf.h>
#include <unistd.h>

#include "common/base/bytes.h"

#define SYSTEM_DEBUG_FOLDER "/usr/lib/debug"

bool module_is_same_build(const struct module_identity *a, const struct module_identity *b)
{
    if (a->build_id_size || b->build_id_size)
        return a->build_id_size == b->build_id_size && memcmp(a->build_id, b->build_id, a->build_id_size) == 0;
    return a->file_size == b->file_size && a->modified_ns == b->modified_ns;
}

/* Adds the file at `path` if it belongs to this build. Frees `path`. */
static void try_path(const struct module_identity *identity, char *path, binary_list *binaries)
{
    struct image *image = image_open(path);
    struct module_identity found;
    free(path);
    if (!image)
        return;
    image_identify(image, &found);
    if (module_is_same_build(identity, &found))
        *array_add(binaries) = image;
    else
        image_close(image);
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
    try_path(identity, text_copy(path), binaries);
    for (const char *const *place = places; place && *place; place++) {
        try_path(identity, text_copy(*place), binaries);
        try_path(identity, text_format("%s/%s", *place, name), binaries);
        try_path(identity, text_format("%s/%s", *place, path), binaries);
    }

    GElf_Word checksum;
    const char *link = binaries->count ? dwelf_elf_gnu_debuglink(binaries->items[0]->elf, &checksum) : NULL;
    char *debug_name = link ? text_copy(link) : text_format("%s.debug", name);
    for (const char *const *place = places; place && *place; place++)
        try_folder(identity, *place, debug_name, binaries);
    try_folder(identity, SYSTEM_DEBUG_FOLDER, debug_name, binaries);
    int folder = (int)(name - path);
    try_path(identity, text_format("%.*s%s", folder, path, debug_name), binaries);
    try_path(identity, text_format("%.*s.debug/%s", folder, path, debug_name), binaries);
    try_path(identity, text_format(SYSTEM_DEBUG_FOLDER "%.*s%s", folder, path, debug_name), binaries);
    free(debug_name);
    return access(path, F_OK) == 0;
}

void binaries_close(binary_list *binaries)
{
    array_for_each(binary, binaries)
        image_close(*binary);
    array_finish(binaries);
}
