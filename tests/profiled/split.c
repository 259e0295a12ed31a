/* Spends 50% in heavy, 30% in inlined and 20% in light. Usage: split ROUNDS [THREADS [crash]] */
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>

#include "work.h"

enum { UNIT = 200000 };

static SEPARATE void heavy(void)
{
    WORK(UNIT * 4); /* the first line of heavy */
    WORK(UNIT * 1); /* the second line of heavy */
}

__attribute__((always_inline)) static inline void inlined(void)
{
    WORK(UNIT * 3);
}

static SEPARATE void light(void)
{
    WORK(UNIT);
}

static SEPARATE void middle(void)
{
    inlined();
    light();
    STAY();
}

static SEPARATE void *run(void *rounds)
{
    for (long round = 0; round < *(long *)rounds; round++) {
        heavy();
        middle();
        light();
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
    run(&rounds);
    for (long i = 0; i < threads; i++)
        pthread_join(started[i], NULL);
    if (count > 3)
        abort();
    puts("done");
    return 0;
}
