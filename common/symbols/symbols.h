/* Maps an address in a binary to its function, file and line, using only files on this machine. Not thread-safe. */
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
    uint64_t file_size; /* the size and time identify a file that has no build id */
    int64_t modified_ns;
};

bool module_is_same_build(const struct module_identity *a, const struct module_identity *b);

struct code_range {
    uint64_t start, end;
};

enum module_state {
    MODULE_HAS_LINES,
    MODULE_HAS_NAMES, /* there is no debug information, only a symbol table */
    MODULE_CHANGED,   /* the file at its path is now another build, and is not used */
    MODULE_MISSING,
};

struct source_frame {
    const char *function; /* demangled, or NULL if it is not known */
    const char *file;     /* or NULL */
    int line;             /* or 0 */
    bool inlined;         /* into the next frame */

    /* Where the function is declared, whether or not it was inlined. */
    const char *declared_in; /* or NULL */
    int declared_at;
    uint64_t key; /* distinguishes functions of the same name in one module */
};

/* The frames at one address, with the innermost inlined function first. There is at least one. */
struct source_frames {
    const struct source_frame *items;
    size_t count;
};

struct image;
struct module_symbols;

/* Looks at the module's own path, in /usr/lib/debug, and in `places`, an optional NULL-terminated list. A place is
 * a binary, a debug file, a folder of them, or the root of a copied system. Never returns NULL. */
struct module_symbols *module_symbols_open(const struct module_identity *identity, const char *const *places);
void module_symbols_close(struct module_symbols *symbols);

enum module_state module_symbols_state(const struct module_symbols *symbols);

/* Whether only its exported functions have names. */
bool module_symbols_is_stripped(const struct module_symbols *symbols);

/* The file that has the code, or NULL if only debug files were found. */
const struct image *module_symbols_image(const struct module_symbols *symbols);

/* The machine code of the function around the address, even if that has no name. Empty if it is not known. */
struct code_range module_symbols_extent(const struct module_symbols *symbols, uint64_t address);

/* The name of the variable at the address, with any offset, or NULL. The caller frees it. */
char *module_symbols_variable(struct module_symbols *symbols, uint64_t address);

/* `address` is the address in memory minus the load bias. For a return address, pass the byte before it, which is
 * inside the call instruction. The frames are cached, and stay valid until the symbols are closed. */
struct source_frames module_symbols_find(struct module_symbols *symbols, uint64_t address);
