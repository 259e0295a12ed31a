#include "common/symbols/parts.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/files.h"

static Elf *open_vdso(struct image *image)
{
    const Elf64_Ehdr *header = (const void *)getauxval(AT_SYSINFO_EHDR);
    if (!header || header->e_ident[EI_CLASS] != ELFCLASS64)
        return NULL;
    size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    image->copy = memory_copy(header, size);
    return elf_memory(image->copy, size);
}

static Elf *open_file(struct image *image, const char *path)
{
    if (!file_is_regular(path) || (image->fd = open(path, O_RDONLY | O_CLOEXEC)) < 0)
        return NULL;
    return elf_begin(image->fd, ELF_C_READ_MMAP, NULL);
}

struct image *image_open(const char *path)
{
    struct image *image = NEW(struct image);
    image->fd = -1;
    elf_version(EV_CURRENT);
    image->elf = strcmp(path, VDSO_PATH) == 0 ? open_vdso(image) : open_file(image, path);
    if (!image->elf || !gelf_getehdr(image->elf, &image->header)) {
        image_close(image);
        return NULL;
    }
    image->bytes = (const uint8_t *)elf_rawfile(image->elf, &image->size);
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(image->elf, i, &segment); i++) {
        if (segment.p_type == PT_LOAD)
            *array_add(&image->segments) = segment;
        if (segment.p_type == PT_GNU_EH_FRAME)
            image->function_table = segment;
    }
    return image;
}

void image_close(struct image *image)
{
    if (!image)
        return;
    frame_rules_finish(&image->rules);
    array_finish(&image->segments);
    elf_end(image->elf);
    if (image->fd >= 0)
        close(image->fd);
    free(image->copy);
    free(image);
}

void image_identify(const struct image *image, struct module_identity *identity)
{
    const void *id;
    ssize_t size = dwelf_elf_gnu_build_id(image->elf, &id);
    identity->build_id_size = size > 0 && size <= MAX_BUILD_ID_SIZE ? size : 0;
    if (identity->build_id_size)
        memcpy(identity->build_id, id, size);
    struct stat status = {0};
    fstat(image->fd, &status);
    identity->file_size = status.st_size;
    identity->modified_ns = status.st_mtim.tv_sec * NS_PER_SECOND + status.st_mtim.tv_nsec;
}

int image_descriptor(const struct image *image)
{
    return image->fd;
}

int image_machine(const struct image *image)
{
    return image->header.e_machine;
}

size_t image_word_size(const struct image *image)
{
    return image->header.e_ident[EI_CLASS] == ELFCLASS64 ? sizeof(uint64_t) : sizeof(uint32_t);
}

bool image_address_of(const struct image *image, uint64_t offset, uint64_t *address)
{
    uint64_t page = (uint64_t)getpagesize();
    array_for_each(segment, &image->segments) {
        if ((segment->p_flags & PF_X) && offset + page > segment->p_offset &&
            offset < segment->p_offset + segment->p_filesz) {
            *address = segment->p_vaddr - segment->p_offset + offset;
            return true;
        }
    }
    return false;
}

bool image_holds(const struct image *image, uint64_t address)
{
    array_for_each(segment, &image->segments)
        if (address - segment->p_vaddr < segment->p_memsz)
            return true;
    return false;
}

struct code_range image_code_range(const struct image *image)
{
    struct code_range range = {0};
    array_for_each(segment, &image->segments)
        if (segment->p_flags & PF_X)
            range =
                (struct code_range){range.end ? range.start : segment->p_vaddr, segment->p_vaddr + segment->p_memsz};
    return range;
}

static const uint8_t *bytes_in(const struct image *image, const GElf_Phdr *segment, struct code_range range)
{
    bool is_in_file = segment->p_offset <= image->size && segment->p_filesz <= image->size - segment->p_offset;
    return is_in_file && range.start >= segment->p_vaddr && range.start < range.end &&
                   range.end - segment->p_vaddr <= segment->p_filesz
               ? image->bytes + segment->p_offset + (range.start - segment->p_vaddr)
               : NULL;
}

const uint8_t *image_code(const struct image *image, struct code_range range)
{
    array_for_each(segment, &image->segments)
        if ((segment->p_flags & PF_X) && bytes_in(image, segment, range))
            return bytes_in(image, segment, range);
    return NULL;
}

/* Searches .eh_frame_hdr, which every linker writes as a sorted table of 32-bit offsets from its own start. */
struct code_range image_function(const struct image *image, uint64_t address)
{
    const GElf_Phdr *table = &image->function_table;
    const uint8_t *bytes =
        bytes_in(image, table, (struct code_range){table->p_vaddr, table->p_vaddr + table->p_filesz});
    struct {
        uint8_t version, pointer_coding, count_coding, table_coding;
        uint32_t pointer, count;
    } header;
    struct {
        int32_t function, description;
    } entry;
    if (!bytes || table->p_filesz < sizeof header)
        return (struct code_range){0};
    memcpy(&header, bytes, sizeof header);
    if (header.count_coding != DW_EH_PE_udata4 || header.table_coding != (DW_EH_PE_datarel | DW_EH_PE_sdata4) ||
        header.count > (table->p_filesz - sizeof header) / sizeof entry)
        return (struct code_range){0};
    struct code_range range = {0, image_code_range(image).end};
    for (size_t low = 0, high = header.count; low < high;) {
        size_t middle = (low + high) / 2;
        memcpy(&entry, bytes + sizeof header + middle * sizeof entry, sizeof entry);
        if (table->p_vaddr + entry.function <= address) {
            range.start = table->p_vaddr + entry.function;
            low = middle + 1;
        } else {
            range.end = table->p_vaddr + entry.function;
            high = middle;
        }
    }
    return range.start && address < range.end ? range : (struct code_range){0};
}
