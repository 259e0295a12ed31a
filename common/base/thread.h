/* Threads and locks, for code that lives inside another program. */
#pragma once

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <time.h>

#define SIGNAL_SET(...) signal_set_of((const int[]){__VA_ARGS__, 0})

static inline sigset_t signal_set_of(const int *numbers)
{
    sigset_t set;
    for (sigemptyset(&set); *numbers; numbers++)
        sigaddset(&set, *numbers);
    return set;
}

/* Starts a thread that takes no signals, so that they still reach the threads of the program around us. */
static inline bool thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument)
{
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    bool started = pthread_create(thread, NULL, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (started)
        pthread_setname_np(*thread, name);
    return started;
}

/* The time that is `ms` from now, as the functions of pthreads take a deadline. */
static inline struct timespec time_in_ms(int ms)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    long ns = deadline.tv_nsec + ms % 1000 * 1000000L;
    return (struct timespec){.tv_sec = deadline.tv_sec + ms / 1000 + ns / 1000000000, .tv_nsec = ns % 1000000000};
}

static inline bool mutex_lock_within(pthread_mutex_t *mutex, int ms)
{
    struct timespec deadline = time_in_ms(ms);
    return pthread_mutex_timedlock(mutex, &deadline) == 0;
}
