/* From an address in a binary to its function, file and line. Reads only this machine's files. Not for two threads
 * at once. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define VDSO_PATH "[vdso]"
enum { MAX_BUILD_ID_SIZE = 64 };

/* An executable or library as it was when its addresses were recorded. */
struct module_identity {
    char *path;
    uint8_t build_id[MAX_BUILD_ID_SIZE];
    size_t build_id_size;
    uint64_t file_size; /* these two stand in for a build id that it lacks */
    int64_t modified_ns;
};

bool module_is_same_build(const struct module_identity *a, const struct module_identity *b);

struct code_range {
    uint64_t start, end;
};

enum module_state {
    MODULE_HAS_LINES,
    MODULE_HAS_NAMES, /* without debug information: only the functions of its symbol table */
    MODULE_CHANGED,   /* the file there is another build, and is not used */
    MODULE_MISSING,
};

struct source_frame {
    const char *function; /* demangled, or NULL if it is not known */
    const char *file;     /* or NULL */
    int line;             /* or 0 */
    bool inlined;         /* into the next frame */

    /* Of the function, whether inlined or not. */
    const char *declared_in; /* or NULL */
    int declared_at;
    uint64_t key; /* tells it from others of its name in the module */
};

/* The innermost first. There is at least one. */
struct source_frames {
    const struct source_frame *items;
    size_t count;
};

struct image;
struct module_symbols;

/* Never NULL. Looks at the module's own path, in the system's folder of debug files, and in `places`: a list that
 * ends with NULL, or NULL. Each is a binary or debug file, a folder of them, or the root of a copied system. */
struct module_symbols *module_symbols_open(const struct module_identity *identity, const char *const *places);
void module_symbols_close(struct module_symbols *symbols);

enum module_state module_symbols_state(const struct module_symbols *symbols);

/* Whether it names only the functions that it exports. */
bool module_symbols_is_stripped(const struct module_symbols *symbols);

/* The file that has the code, or NULL if only debug files were found. */
const struct image *module_symbols_image(const struct module_symbols *symbols);

/* The machine code of the function around the address, even if that has no name. Empty if it is not known. */
struct code_range module_symbols_extent(const struct module_symbols *symbols, uint64_t address);

/* The name of the variable at the address, with any offset, or NULL. The caller frees it. */
char *module_symbols_variable(struct module_symbols *symbols, uint64_t address);

/* `address` is as in the ELF file: the one in memory less the load bias. For a return address give the byte before,
 * which is in the call. The frames last until the symbols are closed, and asking again is cheap. */
struct source_frames module_symbols_find(struct module_symbols *symbols, uint64_t address);
