#include "replay/questions/trial/snapshot.h"

/* The bits of the last byte, which hold alpha in GL_UNSIGNED_INT_2_10_10_10_REV. */
enum { PACKED_ALPHA = 0xc0 };

void snapshot_take(struct snapshot *snapshot, struct trial_set *trials, const struct usage_event *event)
{
    *snapshot = (struct snapshot){0};
    event_for_each_use(use, event) {
        struct target_picture picture;
        int slot = use->aspect == GL_COLOR ? use->slot : use->aspect == GL_DEPTH ? DEPTH_SLOT : STENCIL_SLOT;
        if (use->role == USE_TARGET && (use->access & USE_WRITES) &&
            replay_read_target(trials->replay, (struct buffer_choice){use->aspect, use->slot}, &picture,
                               &(struct error){0}))
            snapshot->buffers[slot] = picture.pixels;
    }
}

void snapshot_finish(struct snapshot *snapshot)
{
    for (size_t i = 0; i < LENGTH(snapshot->buffers); i++)
        pixels_finish(&snapshot->buffers[i]);
}

static void drop_alpha(const struct pixels *layout, size_t size, uint8_t *pixel)
{
    if (layout->type == GL_UNSIGNED_INT_2_10_10_10_REV)
        pixel[3] &= ~PACKED_ALPHA;
    else if (size == 4)
        pixel[3] = 0;
    else
        memset(pixel + size / 4 * 3, 0, size / 4);
}

void pixels_drop_alpha(struct pixels *pixels)
{
    size_t size = pixel_size(pixels->format, pixels->type), end = pixels_size(pixels);
    for (size_t at = 0; at < end; at += size)
        drop_alpha(pixels, size, (uint8_t *)pixels->data + at);
}

void pixels_compare(const struct pixels *one, const struct pixels *other, struct coverage *coverage, uint64_t *rgb)
{
    size_t size = pixel_size(one->format, one->type), width = one->width;
    bool is_color = pixel_channels(one->format) == 4;
    *coverage = (struct coverage){one->width, one->height, .counts = memory_zeroed(width * one->height)};
    *rgb = 0;
    for (size_t y = 0; y < (size_t)one->height; y++) {
        const uint8_t *a = (const uint8_t *)one->data + y * width * size;
        const uint8_t *b = (const uint8_t *)other->data + y * width * size;
        if (memcmp(a, b, width * size) == 0)
            continue;
        for (size_t x = 0; x < width; x++, a += size, b += size) {
            uint8_t copies[2][16];
            if (!(coverage->counts[y * width + x] = memcmp(a, b, size) != 0) || !is_color)
                continue;
            drop_alpha(one, size, memcpy(copies[0], a, size));
            drop_alpha(one, size, memcpy(copies[1], b, size));
            *rgb += memcmp(copies[0], copies[1], size) != 0;
        }
    }
    coverage_sum_up(coverage);
}

struct snapshot_difference snapshots_compare(const struct snapshot *one, const struct snapshot *other)
{
    struct snapshot_difference difference = {0};
    for (int slot = 0; slot <= STENCIL_SLOT; slot++) {
        struct coverage changed;
        uint64_t rgb;
        if (!one->buffers[slot].data || !other->buffers[slot].data)
            continue;
        pixels_compare(&one->buffers[slot], &other->buffers[slot], &changed, &rgb);
        coverage_finish(&changed);
        difference.rgb = MAX(rgb, difference.rgb);
        if (slot >= DEPTH_SLOT) {
            *(slot == DEPTH_SLOT ? &difference.depth : &difference.stencil) = changed.pixels;
        } else if (changed.pixels > difference.color) {
            difference.color = changed.pixels;
            difference.slot = slot;
            difference.position = (struct position){changed.x, changed.height - 1 - changed.y};
        }
    }
    return difference;
}
