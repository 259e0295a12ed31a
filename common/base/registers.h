/* The registers that unwinding needs, by their DWARF numbers. */
#pragma once

#include <stdint.h>

#if defined(__x86_64__)
enum { REGISTER_FP = 6, REGISTER_SP = 7, REGISTER_PC = 16, REGISTER_COUNT };
#elif defined(__aarch64__)
enum { REGISTER_FP = 29, REGISTER_LINK = 30, REGISTER_SP = 31, REGISTER_PC = 32, REGISTER_COUNT };
#else
enum { REGISTER_FP, REGISTER_SP, REGISTER_PC, REGISTER_COUNT }; /* nothing is unwound */
#endif

struct registers {
    uint64_t values[REGISTER_COUNT];
};

/* Those that a call preserves, as they are in the calling function. */
__attribute__((always_inline)) static inline void registers_take(struct registers *registers)
{
#if defined(__x86_64__)
    __asm__ volatile("mov %%rbx, 24(%0); mov %%rbp, 48(%0); mov %%rsp, 56(%0); mov %%r12, 96(%0); mov %%r13, 104(%0);"
                     "mov %%r14, 112(%0); mov %%r15, 120(%0); lea (%%rip), %%rax; mov %%rax, 128(%0)"
                     :
                     : "D"(registers)
                     : "rax", "memory");
#elif defined(__aarch64__)
    __asm__ volatile("stp x19, x20, [%0, 152]; stp x21, x22, [%0, 168]; stp x23, x24, [%0, 184];"
                     "stp x25, x26, [%0, 200]; stp x27, x28, [%0, 216]; stp x29, x30, [%0, 232];"
                     "mov x16, sp; adr x17, .; stp x16, x17, [%0, 248]"
                     :
                     : "r"(registers)
                     : "x16", "x17", "memory");
#else
    *registers = (struct registers){0};
#endif
}
