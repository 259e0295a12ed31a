/* dlsym and dlopen take their search scope from the return address. So a hook must reach them by a jump, which only
 * assembly guarantees. */
#pragma once

/* Exports a function of two arguments, which calls `route` with them and jumps to the function that it returns. */
#define EXPORT_BY_TAIL_JUMP(name, route)                         \
    __asm__(".pushsection .text\n.globl " #name "\n.type " #name \
            ", %function\n.p2align 4\n" TAIL_JUMP(#name, #route) ".size " #name ", . - " #name "\n.popsection\n")

#if defined(__x86_64__)
#define TAIL_JUMP(name, route)              \
    name ":\n"                              \
         "    .cfi_startproc\n"             \
         "    endbr64\n"                    \
         "    sub $24, %rsp\n"              \
         "    .cfi_adjust_cfa_offset 24\n"  \
         "    mov %rdi, (%rsp)\n"           \
         "    mov %rsi, 8(%rsp)\n"          \
         "    call " route "\n"             \
         "    mov (%rsp), %rdi\n"           \
         "    mov 8(%rsp), %rsi\n"          \
         "    add $24, %rsp\n"              \
         "    .cfi_adjust_cfa_offset -24\n" \
         "    jmp *%rax\n"                  \
         "    .cfi_endproc\n"
#elif defined(__aarch64__)
#define TAIL_JUMP(name, route)             \
    name ":\n"                             \
         "    hint #34\n" /* bti c */      \
         "    stp x29, x30, [sp, #-32]!\n" \
         "    stp x0, x1, [sp, #16]\n"     \
         "    bl " route "\n"              \
         "    mov x16, x0\n"               \
         "    ldp x0, x1, [sp, #16]\n"     \
         "    ldp x29, x30, [sp], #32\n"   \
         "    br x16\n"
#elif defined(__arm__)
#ifdef __thumb__
#define INSTRUCTION_SET ".thumb\n.thumb_func\n"
#else
#define INSTRUCTION_SET ""
#endif
#define TAIL_JUMP(name, route)                                          \
    ".syntax unified\n" INSTRUCTION_SET name ":\n"                      \
    "    push {r0, r1, r4, lr}\n" /* r4 only keeps the stack aligned */ \
    "    bl " route "\n"                                                \
    "    mov ip, r0\n"                                                  \
    "    pop {r0, r1, r4, lr}\n"                                        \
    "    bx ip\n"
#else
#error "dlsym and dlopen need a tail jump for this processor"
#endif
