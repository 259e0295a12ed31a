/* The hooks that code built with -pg or -finstrument-functions calls. */
#include "profiler/runtime/counts/counts.h"

#include <stddef.h>

#define NOT_COUNTED __attribute__((no_instrument_function))

__attribute__((always_inline)) static inline void count(const void *site, const void *from, const void *function)
{
    for (struct trace_arc *arc = count_buckets[count_bucket((uintptr_t)site, (uintptr_t)from)]; arc; arc = arc->next) {
        if (arc->site == (uintptr_t)site && arc->from == (uintptr_t)from) {
            arc->count++;
            return;
        }
    }
    count_first_call((uintptr_t)site, (uintptr_t)from, (uintptr_t)function);
}

EXPORT NOT_COUNTED void __cyg_profile_func_enter(void *function, void *from)
{
    count(__builtin_return_address(0), from, function);
}

EXPORT NOT_COUNTED void __cyg_profile_func_exit(void *function, void *from)
{
    (void)function, (void)from;
}

/* Replace glibc's versions, which would sample with SIGPROF and overwrite a good gmon.out with one without counts. */
EXPORT void __monstartup(unsigned long low, unsigned long high)
{
    (void)low, (void)high;
}

EXPORT void _mcleanup(void)
{
}

#if defined(__x86_64__)

#define TEXT(value) #value
#define VALUE_TEXT(macro) TEXT(macro)

_Static_assert(offsetof(struct trace_arc, from) == 8 && offsetof(struct trace_arc, count) == 16 &&
                   offsetof(struct trace_arc, next) == 24,
               "the assembly below uses these offsets");

/* These are called while the function's arguments are still in their registers, and the stack may be unaligned. Like
 * glibc's versions, they may clobber r10 and r11. `from` is the stack slot of the function's return address. */
/* clang-format off */
__asm__(".macro counter name, from\n"
        ".globl \\name\n .type \\name, @function\n .p2align 6\n"
        "\\name: .cfi_startproc\n"
        "    endbr64\n"
        "    mov (%rsp), %r10; lea (%r10,%r10,4), %r10; add \\from, %r10; and $" VALUE_TEXT(BUCKET_MASK) ", %r10d\n"
        "    mov count_buckets@gottpoff(%rip), %r11; mov %fs:(%r11), %r11; mov (%r11,%r10,8), %r11\n"
        "1:  test %r11, %r11; jz 3f\n"
        "    mov (%rsp), %r10; cmp %r10, (%r11); jne 2f\n"
        "    mov \\from, %r10; cmp %r10, 8(%r11); jne 2f\n"
        "    addq $1, 16(%r11)\n"
        "    ret\n"
        "2:  mov 24(%r11), %r11; jmp 1b\n"
        "3:  mov \\from, %r11\n"
        "    push %rbp; .cfi_adjust_cfa_offset 8; .cfi_rel_offset %rbp, 0\n"
        "    mov %rsp, %rbp; .cfi_def_cfa_register %rbp\n"
        "    .irp r, rdi, rsi, rdx, rcx, r8, r9, rax; push %\\r; .endr\n"
        "    sub $128, %rsp; and $-16, %rsp\n"
        "    .irp i, 0, 1, 2, 3, 4, 5, 6, 7; movaps %xmm\\i, 16*\\i(%rsp); .endr\n"
        "    mov 8(%rbp), %rdi; mov %r11, %rsi; xor %edx, %edx; call count_first_call\n"
        "    .irp i, 0, 1, 2, 3, 4, 5, 6, 7; movaps 16*\\i(%rsp), %xmm\\i; .endr\n"
        "    lea -56(%rbp), %rsp\n"
        "    .irp r, rax, r9, r8, rcx, rdx, rsi, rdi; pop %\\r; .endr\n"
        "    pop %rbp; .cfi_def_cfa %rsp, 8; .cfi_restore %rbp\n"
        "    ret; .cfi_endproc\n"
        ".size \\name, . - \\name\n"
        ".endm\n"
        ".pushsection .text\n"
        "counter mcount, 8(%rbp)\n"
        "counter _mcount, 8(%rbp)\n"
        "counter __fentry__, 8(%rsp)\n"
        ".popsection\n");
/* clang-format on */

#elif defined(__aarch64__)

EXPORT NOT_COUNTED void _mcount(void *from)
{
    count(__builtin_return_address(0), (void *)((uintptr_t)from & UINT64_MAX >> 16), NULL);
}

#endif
