/* Stacks that are hard to follow, each for the same time. Usage: stacks FIRST.so SECOND.so */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "work.h"

enum { MS = 120 };

static SEPARATE void recurse(int depth)
{
    if (depth > 0)
        recurse(depth - 1);
    else
        WORK_MS(MS);
    STAY();
}

static SEPARATE void realigned(int size)
{
    _Alignas(128) volatile char fixed[128];
    volatile char varying[size];
    varying[0] = fixed[0] = 1;
    recurse(0);
    fixed[1] = varying[0];
}

static SEPARATE void huge_frame(void)
{
    volatile char buffer[200000];
    buffer[0] = 1;
    WORK_MS(MS);
    buffer[1] = buffer[0];
}

static SEPARATE void in_handler(int number)
{
    (void)number;
    WORK_MS(MS);
}

static SEPARATE void interrupted(void)
{
    signal(SIGUSR1, in_handler);
    raise(SIGUSR1);
    STAY();
}

static SEPARATE int compare(const void *a, const void *b)
{
    WORK_MS(MS);
    return *(const int *)a - *(const int *)b;
}

static SEPARATE void through_libc(void)
{
    int values[] = {2, 1};
    qsort(values, 2, sizeof *values, compare);
}

static SEPARATE void load_and_call(const char *path, const char *name)
{
    void *library = dlopen(path, RTLD_NOW);
    double (*work)(int, double, double) = dlsym(library, name);
    for (double until = seconds_of(CLOCK_THREAD_CPUTIME_ID) + MS / 1e3; seconds_of(CLOCK_THREAD_CPUTIME_ID) < until;)
        work(100000, 0, 0);
    dlclose(library);
}

/* Counts its argument down. */
#ifdef __aarch64__
static const uint32_t countdown[] = {0xf1000400, 0x54ffffe1, 0xd65f03c0};
#else
static const uint8_t countdown[] = {0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3};
#endif

static SEPARATE void call_jit_code(void)
{
    char *code = mmap(NULL, sizeof countdown, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), path[32];
    memcpy(code, countdown, sizeof countdown);
    mprotect(code, sizeof countdown, PROT_READ | PROT_EXEC);
    __builtin___clear_cache(code, code + sizeof countdown);
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    FILE *map = fopen(path, "w");
    fprintf(map, "%lx %zx script: <b>count down</b>; now\r\n", (unsigned long)code, sizeof countdown);
    fclose(map);
    puts(path);
    for (double until = seconds_of(CLOCK_THREAD_CPUTIME_ID) + MS / 1e3; seconds_of(CLOCK_THREAD_CPUTIME_ID) < until;)
        ((void (*)(long))code)(200000);
}

SEPARATE void rust_legacy(void) __asm__("_ZN4demo7physics4step17h0123456789abcdefE");
SEPARATE void rust_legacy(void)
{
    WORK_MS(MS);
}

SEPARATE void rust_v0(void) __asm__("_RNvNtCs1234_4demo5audio3mix");
SEPARATE void rust_v0(void)
{
    WORK_MS(MS);
}

static SEPARATE void in_child(void)
{
    WORK_MS(MS);
}

int main(int count, char **words)
{
    if (fork() == 0) {
        in_child();
        huge_frame(); /* its last samples are read when it has gone */
        return 0;
    }
    wait(NULL);
    recurse(300);
    realigned(count * 100);
    huge_frame();
    interrupted();
    through_libc();
    load_and_call(words[1], "first_plugin");
    load_and_call(words[2], "second_plugin");
    call_jit_code();
    rust_legacy();
    rust_v0();
    return 0;
}
