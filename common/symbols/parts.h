/* Declarations that are private to common/symbols/. */
#pragma once

#include <elfutils/libdw.h>

#include "common/base/array.h"
#include "common/base/map.h"
#include "common/symbols/image.h"

/* spans.c: address ranges, which may overlap. */

struct span {
    uint64_t start, end;
    uint64_t reach; /* the highest `end` of this span and all before it */
    const char *name;
    Dwarf_Die die;
};

typedef ARRAY(struct span) span_list;

void spans_sort(span_list *spans);

/* Of the spans that contain the address, returns the one that starts last, or NULL. */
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
    char *copy; /* the vDSO's contents, or NULL for a file */
    ARRAY(GElf_Phdr) segments;
    GElf_Phdr function_table;
    struct frame_rules rules;
};

/* binaries.c */

typedef ARRAY(struct image *) binary_list;

/* Opens every file that belongs to this build. Returns whether there is any file at the module's own path. */
bool binaries_open(const struct module_identity *identity, const char *const *places, binary_list *binaries);
void binaries_close(binary_list *binaries);

/* tables.c */

/* Reads the symbols of one type, such as STT_FUNC. Returns false if only the exported ones were found. */
bool tables_read(const binary_list *binaries, unsigned type, span_list *spans);

/* Whether the address is in a procedure linkage table. */
bool tables_is_plt(const struct image *image, uint64_t address);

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
