#include "replay/image/png_queue.h"

#include <sched.h>

#include "common/base/array.h"
#include "common/base/thread.h"

enum { MOST_WORKERS = 16 }; /* each holds a picture three times over */

struct job {
    struct picture picture;
    char *path; /* NULL if there is no job */
};

struct png_queue {
    ARRAY(pthread_t) workers;
    pthread_mutex_t lock;
    pthread_cond_t offered, taken;
    struct job next;
    bool is_closed, has_failed;
    struct error error;
};

/* With the lock held, which it lets go of meanwhile. */
static void write_next(struct png_queue *queue)
{
    struct job job = queue->next;
    struct error error;
    queue->next.path = NULL;
    pthread_cond_signal(&queue->taken);
    pthread_mutex_unlock(&queue->lock);
    bool is_written = picture_write_png(&job.picture, job.path, &error);
    picture_finish(&job.picture);
    free(job.path);
    pthread_mutex_lock(&queue->lock);
    if (!is_written && !queue->has_failed)
        queue->error = error;
    queue->has_failed |= !is_written;
}

static void *work(void *argument)
{
    struct png_queue *queue = argument;
    pthread_mutex_lock(&queue->lock);
    while (queue->next.path || !queue->is_closed) {
        if (queue->next.path)
            write_next(queue);
        else
            pthread_cond_wait(&queue->offered, &queue->lock);
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

struct png_queue *png_queue_create(void)
{
    struct png_queue *queue = NEW(struct png_queue);
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->offered, NULL);
    pthread_cond_init(&queue->taken, NULL);
    cpu_set_t cores = {0};
    sched_getaffinity(0, sizeof cores, &cores);
    pthread_t worker;
    for (int left = MIN(CPU_COUNT(&cores), MOST_WORKERS); left > 0 && thread_start(&worker, "png", work, queue); left--)
        *array_add(&queue->workers) = worker;
    return queue;
}

bool png_queue_add(struct png_queue *queue, struct picture *picture, const char *path)
{
    pthread_mutex_lock(&queue->lock);
    while (queue->next.path)
        pthread_cond_wait(&queue->taken, &queue->lock);
    queue->next = (struct job){*picture, text_copy(path)};
    picture->rgba = NULL;
    if (queue->workers.count == 0)
        write_next(queue);
    pthread_cond_signal(&queue->offered);
    bool has_failed = queue->has_failed;
    pthread_mutex_unlock(&queue->lock);
    return !has_failed;
}

bool png_queue_close(struct png_queue *queue, struct error *error)
{
    pthread_mutex_lock(&queue->lock);
    queue->is_closed = true;
    pthread_cond_broadcast(&queue->offered);
    pthread_mutex_unlock(&queue->lock);
    array_for_each(worker, &queue->workers)
        pthread_join(*worker, NULL);
    bool has_failed = queue->has_failed;
    if (has_failed)
        *error = queue->error;
    array_finish(&queue->workers);
    free(queue);
    return !has_failed;
}
