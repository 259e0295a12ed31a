#include "interposer/guest/kernel.h"

#include <sys/syscall.h>

#if defined(__aarch64__)
#define SYS_access SYS_faccessat
#define SYS_chmod SYS_fchmodat
#define SYS_chown SYS_fchownat
#define SYS_mkdir SYS_mkdirat
#define SYS_poll SYS_ppoll
#define SYS_readlink SYS_readlinkat
#define SYS_rename SYS_renameat
#define SYS_unlink SYS_unlinkat
#elif defined(__arm__)
#undef SYS_chown
#undef SYS_clock_gettime
#undef SYS_fcntl
#undef SYS_fstat
#undef SYS_ftruncate
#undef SYS_geteuid
#undef SYS_lseek
#undef SYS_mmap
#undef SYS_statfs
#define SYS_chown SYS_chown32
#define SYS_clock_gettime SYS_clock_gettime64
#define SYS_fcntl SYS_fcntl64
#define SYS_fstat SYS_fstat64
#define SYS_ftruncate SYS_ftruncate64
#define SYS_geteuid SYS_geteuid32
#define SYS_lseek SYS__llseek
#define SYS_mmap SYS_mmap2
#define SYS_newfstatat SYS_statx
#define SYS_statfs SYS_statfs64
#endif

/* Newer than some kernel headers. clone3 has the same number everywhere. */
#ifndef SYS_clone3
#define SYS_clone3 435
#endif

long system_call_number(enum system_call call)
{
#define NUMBER_CALL(name, loss) SYS_##name,
    static const short numbers[] = {SYSTEM_CALLS(NUMBER_CALL)};
    return numbers[call];
}

long kernel_call(long number, const long arguments[SYSTEM_CALL_ARGUMENTS])
{
#if defined(__x86_64__)
    __asm__ volatile("mov 24(%4), %%r10\n"
                     "mov 32(%4), %%r8\n"
                     "mov 40(%4), %%r9\n"
                     "syscall"
                     : "+a"(number)
                     : "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]), "r"(arguments)
                     : "rcx", "r8", "r9", "r10", "r11", "memory");
    return number;
#elif defined(__aarch64__)
    register long result __asm__("x0");
    __asm__ volatile("mov x8, %1\n"
                     "ldp x0, x1, [%2]\n"
                     "ldp x2, x3, [%2, #16]\n"
                     "ldp x4, x5, [%2, #32]\n"
                     "svc #0"
                     : "=&r"(result)
                     : "r"(number), "r"(arguments)
                     : "x1", "x2", "x3", "x4", "x5", "x8", "memory");
    return result;
#elif defined(__arm__)
    /* The number goes in r7, which may be the frame pointer and so cannot be named as changed. */
    register long result __asm__("r0") = number;
    register const long *from __asm__("r1") = arguments;
    __asm__ volatile("mov ip, r7\n"
                     "mov r7, r0\n"
                     "ldm r1, {r0, r1, r2, r3, r4, r5}\n"
                     "svc #0\n"
                     "mov r7, ip"
                     : "+r"(result), "+r"(from)
                     :
                     : "r2", "r3", "r4", "r5", "ip", "memory");
    return result;
#else
#error "kernel_call needs the system call instruction of this processor"
#endif
}
