#include "replay/questions/verify/verify.h"

#include <math.h>

#include "common/base/clock.h"
#include "common/json/json.h"
#include "replay/engine/replay.h"
#include "replay/image/difference.h"

enum { MOST_DIFFERENCES_LISTED = 50 };

struct verifier {
    const struct verify_request *request;
    struct capture_file *capture;
    struct replay *replay;
    uint64_t frame, frames, checked, mismatched, inconclusive;
    cJSON *differences;
    bool wrote_difference;
};

static bool write_difference(struct verifier *verifier, const struct pixels *got, const struct pixels *expected,
                             struct error *error)
{
    struct picture picture;
    difference_paint(got, expected, verifier->request->tolerance, &picture);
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
    struct picture_difference difference = difference_measure(got, &expected, verifier->request->tolerance);
    cJSON *item = difference.differing ? list_difference(verifier, is_picture) : NULL;
    if (item)
        difference_describe(difference, item);
    bool wants_picture =
        difference.differing && is_picture && verifier->request->difference_path && !verifier->wrote_difference;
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
