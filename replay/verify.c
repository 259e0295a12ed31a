#include "replay/verify.h"

#include <math.h>

#include "common/base/clock.h"
#include "common/json/json.h"
#include "replay/picture.h"
#include "replay/replay.h"

enum { MOST_DIFFERENCES_LISTED = 50 };

struct verifier {
    const struct verify_request *request;
    struct capture_file *capture;
    struct replay *replay;
    uint64_t frame, frames, checked, mismatched, inconclusive;
    cJSON *differences;
    bool wrote_difference;
};

/* The largest difference of any channel, in the tolerance's units. */
static double pixel_difference(const struct pixels *a, const struct pixels *b, size_t index)
{
    size_t size = pixel_size(a->format, a->type);
    if (memcmp((const char *)a->data + index * size, (const char *)b->data + index * size, size) == 0)
        return 0;
    double x[4], y[4], largest = 0;
    pixels_get(a, index, x);
    pixels_get(b, index, y);
    for (int c = 0; c < 4; c++)
        largest = isnan(x[c] - y[c]) ? INFINITY : fmax(largest, fabs(x[c] - y[c]));
    bool is_integer = gl_format_is_integer(a->format) || a->format == GL_STENCIL_INDEX;
    /* Bits that differ count, even if the values are equal or of a type that we cannot decode. */
    return largest == 0 ? INFINITY : is_integer ? largest : fmax(1, ceil(largest * UINT8_MAX - 1e-6));
}

/* Differing pixels are red, the brighter the more, over the program's picture in dark grey. */
static bool write_difference(struct verifier *verifier, const struct pixels *got, const struct pixels *expected,
                             struct error *error)
{
    struct picture picture;
    picture_from_pixels(&picture, expected, false);
    for (int y = 0; y < got->height; y++) {
        for (int x = 0; x < got->width; x++) {
            uint8_t *pixel = picture.rgba + ((size_t)(got->height - 1 - y) * got->width + x) * 4;
            double difference = pixel_difference(got, expected, (size_t)y * got->width + x);
            bool differs = difference > (double)verifier->request->tolerance;
            uint8_t grey = (pixel[0] + pixel[1] + pixel[2]) / 9;
            pixel[0] = differs ? (uint8_t)fmin(160 + difference, UINT8_MAX) : grey;
            pixel[1] = pixel[2] = differs ? 0 : grey;
        }
    }
    verifier->wrote_difference = picture_write_png(&picture, verifier->request->difference_path, error);
    picture_finish(&picture);
    return verifier->wrote_difference;
}

static cJSON *list_difference(struct verifier *verifier, bool is_picture)
{
    verifier->mismatched++;
    if (verifier->mismatched > MOST_DIFFERENCES_LISTED)
        return NULL;
    cJSON *item = json_add_item(verifier->differences);
    json_add_text(item, "what", is_picture ? "picture" : "read-back");
    json_add_count(item, "frame", verifier->frame);
    if (!is_picture)
        json_add_count(item, "call", replay_calls_done(verifier->replay) - 1);
    return item;
}

static bool compare(struct verifier *verifier, const struct pixels *got, uint64_t hash, bool is_picture,
                    struct error *error)
{
    const struct bytes *stored = NULL;
    verifier->checked++;
    if (got->data && hash_bytes(got->data, pixels_size(got)) == hash)
        return true;
    if (!capture_expected(verifier->capture, hash, &stored, error))
        return false;
    if (got->data && !stored && verifier->request->tolerance > 0) {
        verifier->checked--;
        verifier->inconclusive++; /* a hash cannot say how far off it is */
        return true;
    }
    if (!got->data || !stored || stored->size != pixels_size(got)) {
        list_difference(verifier, is_picture);
        return true;
    }

    struct pixels expected = *got;
    expected.data = stored->data;
    uint64_t count = 0, total = (uint64_t)got->width * got->height;
    double largest = 0;
    for (size_t i = 0; i < total; i++) {
        double difference = pixel_difference(got, &expected, i);
        count += difference > (double)verifier->request->tolerance;
        largest = fmax(largest, difference);
    }
    cJSON *item = count ? list_difference(verifier, is_picture) : NULL;
    if (item) {
        json_add_count(item, "differing", count);
        json_add_count(item, "of", total);
        cJSON_AddNumberToObject(item, "largest", largest);
    }
    bool wants_picture = count && is_picture && verifier->request->difference_path && !verifier->wrote_difference;
    return !wants_picture || write_difference(verifier, got, &expected, error);
}

static bool check(struct verifier *verifier, const struct record *record, struct error *error)
{
    if (record->call.id == CMD_glspyReadBack)
        return compare(verifier, replay_last_read(verifier->replay), record->call.args[0].u, false, error);
    if (record->call.id != CMD_glspyPicture)
        return true;
    struct target_picture picture;
    if (!replay_read_target(verifier->replay, (struct buffer_choice){GL_COLOR, -1}, &picture, error))
        picture.pixels = (struct pixels){0};
    bool compared = compare(verifier, &picture.pixels, record->call.args[3].u, true, error);
    pixels_finish(&picture.pixels);
    return compared;
}

/* Adds the time of the frames alone to `ns`. */
static bool run_once(struct verifier *verifier, int64_t *ns, struct error *error)
{
    const struct record *record;
    enum step_result result;
    if (!replay_restart(verifier->replay, error))
        return false;
    verifier->frame = verifier->capture->first_frame;
    int64_t start = clock_now_ns();
    while ((result = replay_step(verifier->replay, &record, error)) == STEP_DONE) {
        if (record->call.id == CMD_glspyFrameEnd) {
            verifier->frame++;
            verifier->frames++;
        } else if (verifier->request->verify && !check(verifier, record, error)) {
            return false;
        }
    }
    replay_finish(verifier->replay);
    *ns += clock_now_ns() - start;
    return result == STEP_AT_END;
}

cJSON *replay_whole(struct capture_file *capture, const struct verify_request *request, struct error *error)
{
    if (request->verify && !chunk_file_check(&capture->records.chunks, error))
        return NULL;
    struct replay_options options = {.ignore_needs = request->ignore_needs};
    struct verifier verifier = {request, capture, replay_create(capture, &options, error),
                                .differences = cJSON_CreateArray()};
    bool ran = verifier.replay;
    int64_t ns = 0;
    for (uint64_t loop = 0; ran && loop < request->loops; loop++)
        ran = run_once(&verifier, &ns, error);

    cJSON *answer = ran ? capture_answer(capture) : NULL;
    if (answer) {
        replay_describe(verifier.replay, answer);
        json_add_count(answer, "frames", verifier.frames);
        if (verifier.frames && !request->verify)
            cJSON_AddNumberToObject(answer, "ms_per_frame", ns_to_ms(ns) / (double)verifier.frames);
        json_add_count(answer, "checked", verifier.checked);
        json_add_count(answer, "mismatched", verifier.mismatched);
        json_add_count(answer, "inconclusive", verifier.inconclusive);
        if (verifier.wrote_difference)
            json_add_text(answer, "difference_picture", request->difference_path);
    }
    if (!cJSON_AddItemToObject(answer, "differences", verifier.differences))
        cJSON_Delete(verifier.differences);
    replay_destroy(verifier.replay);
    return answer;
}
