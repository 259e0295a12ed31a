/* Programs whose critical path is known by construction. Usage: paths KIND
 *
 * Work is a sleep here, so that the path is the same on any number of busy cores; with SPIN=1 it is CPU time. Each
 * thread prints how long it was on the path by the clock, since a sleep may overrun. */
#define _GNU_SOURCE
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <threads.h>
#include <unistd.h>

#include "work.h"

enum { ROUNDS = 12, MOST_THREADS = 8 };

static pthread_mutex_t shared_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t phase_barrier;
static pthread_t threads[MOST_THREADS];
static int thread_count;
static __thread double critical_s;

static SEPARATE void work(int ms)
{
    if (getenv("SPIN"))
        WORK_MS(ms)
    else
        usleep(ms * 1000);
}

static SEPARATE void critical_work(int ms)
{
    double start = seconds_of(CLOCK_MONOTONIC);
    work(ms);
    critical_s += seconds_of(CLOCK_MONOTONIC) - start;
}

static void report(void)
{
    char name[16];
    pthread_getname_np(pthread_self(), name, sizeof name);
    dprintf(STDOUT_FILENO, "%s %f\n", name, critical_s);
}

struct start {
    const char *name;
    void (*run)(int);
    int argument;
};

static void *run_thread(void *given)
{
    const struct start *start = given;
    pthread_setname_np(pthread_self(), start->name);
    start->run(start->argument);
    report();
    return NULL;
}

static void spawn(const char *name, void (*run)(int), int argument)
{
    static struct start starts[MOST_THREADS];
    starts[thread_count] = (struct start){name, run, argument};
    pthread_create(&threads[thread_count], NULL, run_thread, &starts[thread_count]);
    thread_count++;
}

/* A pipeline: after the first item has been read, the slow middle stage sets the pace, until the last is written. */

static struct queue {
    pthread_mutex_t lock;
    pthread_cond_t filled;
    int count;
} queues[2] = {{PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0},
               {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0}};

static void stage(int number)
{
    for (int item = 0; item < ROUNDS; item++) {
        if (number > 0) {
            struct queue *from = &queues[number - 1];
            pthread_mutex_lock(&from->lock);
            while (from->count <= item)
                pthread_cond_wait(&from->filled, &from->lock);
            pthread_mutex_unlock(&from->lock);
        }
        bool is_outer = (number == 0 && item == 0) || (number == 2 && item == ROUNDS - 1);
        (number == 1 || is_outer ? critical_work : work)(number == 1 ? 50 : is_outer ? 150 : 5);
        if (number < 2) {
            pthread_mutex_lock(&queues[number].lock);
            queues[number].count++;
            pthread_cond_signal(&queues[number].filled);
            pthread_mutex_unlock(&queues[number].lock);
        }
    }
}

/* A convoy: the lock is never free, so the path is whoever holds it. */
static SEPARATE void hold_the_lock(int ms)
{
    for (int round = 0; round < ROUNDS; round++) {
        pthread_mutex_lock(&shared_lock);
        critical_work(ms);
        pthread_mutex_unlock(&shared_lock);
    }
}

/* Uneven work: thread 0 is the last at the barrier in three phases of four, and thread 1 in the other. */
static void meet(int number)
{
    for (int phase = 0; phase < ROUNDS; phase++) {
        bool is_last = number == (phase % 4 == 3);
        (is_last ? critical_work : work)(is_last ? 70 : 5);
        pthread_barrier_wait(&phase_barrier);
    }
}

static void spin_for_ever(int unused)
{
    (void)unused;
    for (;;)
        WORK(1000000);
}

/* A relay: a baton goes through every kind of wait, and each thread works while it has it. */

static sem_t semaphore;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static atomic_uint futex_word;
static int pipe_ends[2], counter;
static mtx_t c11_lock;
static cnd_t c11_condition;
static bool c11_has_baton;

static void take_baton(int leg)
{
    char byte;
    if (leg == 1)
        sem_wait(&semaphore);
    while (leg == 2 && !futex_word)
        syscall(SYS_futex, &futex_word, FUTEX_WAIT_PRIVATE, 0, NULL);
    if (leg == 3 && read(pipe_ends[0], &byte, 1) != 1)
        abort();
    if (leg == 4)
        poll(&(struct pollfd){counter, POLLIN, 0}, 1, -1);
    if (leg == 5)
        pthread_rwlock_rdlock(&rwlock);
    if (leg == 6) {
        mtx_lock(&c11_lock);
        while (!c11_has_baton)
            cnd_wait(&c11_condition, &c11_lock);
        mtx_unlock(&c11_lock);
    }
}

static void relay(int leg)
{
    if (leg == 4)
        pthread_rwlock_wrlock(&rwlock);
    pthread_barrier_wait(&phase_barrier);
    take_baton(leg);
    if (leg == 5) { /* it signals first, and keeps the waiter from its mutex */
        mtx_lock(&c11_lock);
        c11_has_baton = true;
        cnd_signal(&c11_condition);
    }
    critical_work(60 + 20 * leg);
    if (leg == 0)
        sem_post(&semaphore);
    if (leg == 1 && ++futex_word)
        syscall(SYS_futex, &futex_word, FUTEX_WAKE_PRIVATE, 1);
    if ((leg == 2 && write(pipe_ends[1], "", 1) != 1) || (leg == 3 && eventfd_write(counter, 1) != 0))
        abort();
    if (leg == 4)
        pthread_rwlock_unlock(&rwlock);
    if (leg == 5)
        mtx_unlock(&c11_lock);
}

static void start_relay(void)
{
    static const char *const names[] = {"first", "semaphore", "futex", "pipe", "counter", "rwlock", "c11"};
    if (fork() == 0) {
        pthread_setname_np(pthread_self(), "child");
        critical_work(100);
        report();
        _exit(0);
    }
    wait(NULL);
    if (sem_init(&semaphore, 0, 0) != 0 || pipe(pipe_ends) != 0 || (counter = eventfd(0, 0)) < 0)
        abort();
    mtx_init(&c11_lock, mtx_plain);
    cnd_init(&c11_condition);
    pthread_barrier_init(&phase_barrier, NULL, 7);
    for (int leg = 0; leg < 7; leg++)
        spawn(names[leg], relay, leg);
}

/* A server's replies come through a thread that reads events, as in X11. The path is the asker's but for the server's
 * time, which the reader waits out. */

static int sockets[2];

static void serve(void)
{
    for (char byte; read(sockets[1], &byte, 1) == 1 && usleep(10000) == 0;)
        send(sockets[1], &byte, 1, 0);
    _exit(0);
}

static void read_events(int unused)
{
    (void)unused;
    for (char byte; recv(sockets[0], &byte, 1, 0) == 1;)
        sem_post(&semaphore);
}

static void ask_the_server(void)
{
    if (sem_init(&semaphore, 0, 0) != 0 || socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) != 0)
        abort();
    if (fork() == 0) {
        close(sockets[0]);
        serve();
    }
    spawn("events", read_events, 0);
    double waited_s = 0;
    for (int round = 0; round < ROUNDS; round++) {
        critical_work(40);
        waited_s -= seconds_of(CLOCK_MONOTONIC);
        send(sockets[0], "", 1, 0);
        sem_wait(&semaphore);
        waited_s += seconds_of(CLOCK_MONOTONIC);
    }
    dprintf(STDOUT_FILENO, "events %f\n", waited_s);
    thread_count = 0;
}

/* A deadlock, through a mutex and a read lock. */
static SEPARATE void take_both(int reads_first)
{
    reads_first ? pthread_rwlock_rdlock(&rwlock) : pthread_mutex_lock(&shared_lock);
    pthread_barrier_wait(&phase_barrier);
    dprintf(STDOUT_FILENO, "stuck\n");
    reads_first ? pthread_mutex_lock(&shared_lock) : pthread_rwlock_wrlock(&rwlock);
    STAY();
}

int main(int count, char **words)
{
    const char *kind = count > 1 ? words[1] : "";
    if (strcmp(kind, "pipeline") == 0) {
        spawn("reader", stage, 0);
        spawn("decoder", stage, 1);
        spawn("writer", stage, 2);
    } else if (strcmp(kind, "convoy") == 0) {
        spawn("long", hold_the_lock, 36);
        spawn("medium", hold_the_lock, 18);
        spawn("short", hold_the_lock, 6);
    } else if (strcmp(kind, "barrier") == 0) {
        pthread_barrier_init(&phase_barrier, NULL, 3);
        spawn("often", meet, 0);
        spawn("seldom", meet, 1);
        spawn("never", meet, 2);
    } else if (strcmp(kind, "busy") == 0) {
        spawn("busy", spin_for_ever, 0);
        thread_count = 0; /* nobody joins it */
        critical_work(500);
        spawn("helper", critical_work, 250);
    } else if (strcmp(kind, "server") == 0) {
        ask_the_server();
    } else if (strcmp(kind, "relay") == 0) {
        start_relay();
    } else {
        pthread_barrier_init(&phase_barrier, NULL, 2);
        spawn("reader", take_both, true);
        spawn("locker", take_both, false);
    }
    for (int i = 0; i < thread_count; i++)
        pthread_join(threads[i], NULL);
    report();
    return 0;
}
