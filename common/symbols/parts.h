/* What the files of this folder share. */
#pragma once

#include <elfutils/libdw.h>

#include "common/base/array.h"
#include "common/base/map.h"
#include "common/symbols/image.h"

/* spans.c: address ranges, which may overlap. */

struct span {
    uint64_t start, end;
    uint64_t reach; /* the highest end up to this one */
    const char *name;
    Dwarf_Die die;
};

typedef ARRAY(struct span) span_list;

void spans_sort(span_list *spans);

/* The one that starts last among those that hold the address, or NULL. */
struct span *spans_find(const span_list *spans, uint64_t address);

/* frame_rules.c */

struct frame_rules {
    Dwarf_CFI *for_exceptions;
    Dwarf *debug;
    bool has_tried_debug;
    struct map found; /* by address */
};

void frame_rules_finish(struct frame_rules *rules);

/* image.c */

struct image {
    int fd;
    Elf *elf;
    GElf_Ehdr header;
    const uint8_t *bytes;
    size_t size;
    char *copy; /* of the kernel's */
    ARRAY(GElf_Phdr) segments;
    GElf_Phdr function_table;
    struct frame_rules rules;
};

/* binaries.c */

typedef ARRAY(struct image *) binary_list;

/* Opens each file that is this very build. Returns whether its own path holds a file at all. */
bool binaries_open(const struct module_identity *identity, const char *const *places, binary_list *binaries);
void binaries_close(binary_list *binaries);

/* tables.c */

/* The symbols of one type, such as STT_FUNC. Returns false if there are only those that a library exports. */
bool tables_read(const binary_list *binaries, unsigned type, span_list *spans);

/* Whether the address is in the linker's jumps to other libraries. */
bool tables_is_stub(const struct image *image, uint64_t address);

/* lines.c */

struct line_finder {
    Dwarf *dwarf;
    span_list units;
    struct map functions; /* a span_list for each unit that has been looked at */
};

struct raw_frame {
    const char *name, *folder, *file, *declared_in;
    int line, declared_at;
};

typedef ARRAY(struct raw_frame) raw_frame_list;

/* Returns false if the file has no debug information. */
bool line_finder_init(struct line_finder *finder, Elf *elf);
void line_finder_finish(struct line_finder *finder);

/* Adds the frames at the address, the outermost first, with their names still mangled. */
void line_finder_find(struct line_finder *finder, uint64_t address, raw_frame_list *frames);
