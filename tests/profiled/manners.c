/* What a program may rely on in the functions that --threads stands in front of. Exits with the line that fails. */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "work.h"

#define CHECK(holds) \
    if (!(holds))    \
    exit(__LINE__)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER, robust;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static sem_t semaphore;
static int ends[2], cleanups;

static void clean_up(void *unused)
{
    (void)unused;
    cleanups++;
    pthread_mutex_unlock(&lock);
}

static void *block(void *how)
{
    char byte;
    pthread_mutex_lock(&lock);
    pthread_cleanup_push(clean_up, NULL);
    for (;;) {
        if (*(int *)how == 0)
            pthread_cond_wait(&condition, &lock);
        else if (*(int *)how == 1)
            sem_wait(&semaphore);
        else if (*(int *)how == 2)
            CHECK(read(ends[0], &byte, 1) > 1);
        sleep(*(int *)how == 3 ? 100 : 0);
    }
    pthread_cleanup_pop(0);
    return NULL;
}

static void check_cancellation(void)
{
    for (int how = 0; how < 4; how++) {
        pthread_t thread;
        void *result;
        pthread_create(&thread, NULL, block, &how);
        usleep(20000);
        pthread_cancel(thread);
        CHECK(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED && cleanups == how + 1);
    }
}

static void ignore(int number)
{
    (void)number;
}

static void check_time_outs(void)
{
    struct timespec past = {1, 0}, bad = {1, -1};
    pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
    errno = EDOM;
    pthread_mutex_lock(&lock);
    CHECK(pthread_cond_timedwait(&condition, &lock, &past) == ETIMEDOUT);
    CHECK(pthread_mutex_timedlock(&lock, &past) == ETIMEDOUT && pthread_mutex_unlock(&lock) == 0);
    CHECK(pthread_rwlock_timedwrlock(&rwlock, &bad) == EINVAL && pthread_rwlock_timedwrlock(&rwlock, &past) == 0);
    CHECK(pthread_rwlock_rdlock(&rwlock) == EDEADLK && usleep(100) == 0 && errno == EDOM);
    CHECK(sem_timedwait(&semaphore, &past) == -1 && errno == ETIMEDOUT);
    CHECK(syscall(SYS_futex, &cleanups, 0, -1, NULL) == -1 && errno == EAGAIN && syscall(SYS_getpid) == getpid());
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore}, NULL);
    ualarm(20000, 20000);
    CHECK(read(ends[0], &past, 1) == -1 && errno == EINTR);
    ualarm(0, 0);
}

static void *die_with_lock(void *unused)
{
    pthread_mutex_lock(&robust);
    return unused;
}

static void check_kinds_of_mutex(void)
{
    pthread_mutex_t checking = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP,
                    recursive = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    pthread_mutexattr_t attributes;
    pthread_t thread;
    CHECK(pthread_mutex_lock(&checking) == 0);
    CHECK(pthread_mutex_lock(&checking) == EDEADLK);
    for (int i = 0; i < 5; i++)
        CHECK((i < 2 ? pthread_mutex_lock : pthread_mutex_unlock)(&recursive) == (i < 4 ? 0 : EPERM));
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&robust, &attributes);
    pthread_create(&thread, NULL, die_with_lock, NULL);
    pthread_join(thread, NULL);
    CHECK(pthread_mutex_lock(&robust) == EOWNERDEAD);
}

#ifdef __x86_64__
/* Before glibc 2.3.2 a condition was one pointer, and programs of that time still get such functions. */
int old_signal(void *), old_timedwait(void *, pthread_mutex_t *, const struct timespec *);
__asm__(
    ".symver old_signal, pthread_cond_signal@GLIBC_2.2.5\n.symver old_timedwait, pthread_cond_timedwait@GLIBC_2.2.5");

static void check_old_versions(void)
{
    static long old[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    pthread_mutex_lock(&lock);
    CHECK(old_signal(old) == 0 && old_timedwait(old, &lock, &(struct timespec){1, 0}) == ETIMEDOUT);
    pthread_mutex_unlock(&lock);
    for (int i = 1; i < 8; i++)
        CHECK(old[0] && old[i] == i);
}
#else
static void check_old_versions(void)
{
}
#endif

int main(void)
{
    CHECK(sem_init(&semaphore, 0, 0) == 0 && pipe(ends) == 0);
    check_cancellation();
    check_time_outs();
    check_kinds_of_mutex();
    check_old_versions();
    /* The waits that were cancelled must have left no waiter behind, or these would be recorded. */
    for (int i = 0; i < 1000000; i++)
        CHECK(pthread_mutex_lock(&lock) == 0 && pthread_cond_signal(&condition) == 0 &&
              pthread_mutex_unlock(&lock) == 0);
    return 0;
}
