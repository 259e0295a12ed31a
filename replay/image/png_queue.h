/* Writes PNG files on all cores, while one thread goes on making pictures. */
#pragma once

#include "replay/image/picture.h"

struct png_queue;

struct png_queue *png_queue_create(void);

/* Takes the picture over, and waits while all workers are busy. Returns false once any file has failed. */
bool png_queue_add(struct png_queue *queue, struct picture *picture, const char *path);

/* Waits for the last file and frees the queue. Returns false with the first failure, if there was one. */
bool png_queue_close(struct png_queue *queue, struct error *error);
