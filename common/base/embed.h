/* A file as part of the binary. */
#pragma once

/* Its bytes run from `symbol` to `symbol`_end, where a NUL follows. */
// NOLINTBEGIN(bugprone-macro-parentheses): `symbol` is a declaration
#define EMBED(symbol, path)                                                                                      \
    __asm__(".pushsection .rodata\n" #symbol ":\n.incbin \"" path "\"\n" #symbol "_end:\n.byte 0\n.popsection"); \
    extern const char symbol[] __attribute__((visibility("hidden"))),                                            \
        symbol##_end[] __attribute__((visibility("hidden")))
// NOLINTEND(bugprone-macro-parentheses)
