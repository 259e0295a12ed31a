/* Spends 50% in heavy, 30% in inlined and 20% in light. Usage: split ROUNDS [THREADS [crash|deep]] */
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>

#include "work.h"

static SEPARATE void heavy(uint64_t unit)
{
    WORK(unit * 4); /* the first line of heavy */
    WORK(unit * 1); /* the second line of heavy */
}

__attribute__((always_inline)) static inline void inlined(uint64_t unit)
{
    WORK(unit * 3);
}

static SEPARATE void light(uint64_t unit)
{
    WORK(unit);
}

static SEPARATE void middle(uint64_t unit)
{
    inlined(unit);
    light(unit);
    STAY();
}

/* Rounds differ in length, so that they cannot fall in step with the samples. */
static SEPARATE void *run(void *rounds)
{
    for (long round = 0; round < *(long *)rounds; round++) {
        uint64_t unit = 100000 + round * 7919 % 1009 * 200;
        heavy(unit);
        middle(unit);
        light(unit);
    }
    return NULL;
}

int main(int count, char **words)
{
    long rounds = strtol(words[1], NULL, 10), threads = count > 2 ? strtol(words[2], NULL, 10) : 0;
    pthread_t started[64];
    sigset_t all;
    /* As libraries do for their threads. */
    sigfillset(&all);
    pthread_sigmask(threads ? SIG_BLOCK : SIG_UNBLOCK, &all, NULL);
    for (long i = 0; i < threads; i++) {
        char name[32];
        snprintf(name, sizeof name, "worker-%ld", i);
        pthread_create(&started[i], NULL, run, &rounds);
        pthread_setname_np(started[i], name);
    }
    volatile char depth[count > 3 && strcmp(words[3], "deep") == 0 ? 60000 : 1];
    depth[0] = 0;
    run(&rounds);
    for (long i = 0; i < threads; i++)
        pthread_join(started[i], NULL);
    if (count > 3 && strcmp(words[3], "crash") == 0)
        abort();
    puts("done");
    return depth[0];
}
