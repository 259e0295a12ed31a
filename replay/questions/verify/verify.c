#include "replay/questions/verify/verify.h"

#include <math.h>

#include "common/base/clock.h"
#include "common/base/output/output_file.h"
#include "common/json/json.h"
#include "replay/engine/replay.h"
#include "replay/image/difference.h"

enum { MOST_DIFFERENCES_LISTED = 50 };

struct verifier {
    struct asking *verifying; /* NULL if the replay is only timed */
    struct capture_file *capture;
    struct replay *replay;
    uint64_t frame, frames, checked, mismatched, inconclusive;
    cJSON *differences;
    uint64_t tolerance; /* in steps of 1/255, or of 1 for integers */
};

static void attach_difference(struct asking *asking, const struct pixels *got, const struct pixels *expected,
                              uint64_t tolerance)
{
    AUTO(picture_finish) struct picture picture = {0};
    difference_paint(got, expected, tolerance, &picture);
    picture_encode_png(&picture, &asking->attachment);
    asking->media_type = MEDIA_PNG;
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
    if (got->data && !stored && verifier->tolerance > 0) {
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
    struct picture_difference difference = difference_measure(got, &expected, verifier->tolerance);
    cJSON *item = difference.differing ? list_difference(verifier, is_picture) : NULL;
    if (item)
        difference_describe(difference, item);
    if (difference.differing && is_picture && !verifier->verifying->media_type)
        attach_difference(verifier->verifying, got, &expected, verifier->tolerance);
    return true;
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
    const struct record *record = replay_record(verifier->replay);
    enum step_result result;
    if (!replay_restart(verifier->replay, error))
        return false;
    verifier->frame = verifier->capture->first_frame;
    int64_t start = clock_now_ns();
    while ((result = replay_step(verifier->replay, error)) == STEP_DONE) {
        if (record->call.id == CMD_glspyFrameEnd) {
            verifier->frame++;
            verifier->frames++;
        } else if (verifier->verifying && !check(verifier, record, error)) {
            return false;
        }
    }
    replay_finish(verifier->replay);
    *ns += clock_now_ns() - start;
    return result == STEP_AT_END;
}

bool replay_whole(struct capture_file *capture, bool ignore_needs, struct asking *verifying, cJSON *answer,
                  struct error *error)
{
    struct verifier verifier = {verifying, capture, .differences = cJSON_AddArrayToObject(answer, "differences")};
    uint64_t loops = 1;
    int64_t ns = 0;
    bool ran =
        (!verifying || (replay_parse_loops(&verifying->options, &loops, error) &&
                        options_count(&verifying->options, "tolerance", &verifier.tolerance, error) &&
                        chunk_file_check(&capture->records.chunks, error))) &&
        (verifier.replay = replay_create(capture, &(struct replay_options){.ignore_needs = ignore_needs}, error));
    for (uint64_t loop = 0; ran && loop < loops; loop++)
        ran = run_once(&verifier, &ns, error);
    if (ran) {
        replay_describe(verifier.replay, answer);
        json_add_count(answer, "frames", verifier.frames);
        json_add_count(answer, "checked", verifier.checked);
        json_add_count(answer, "mismatched", verifier.mismatched);
        json_add_count(answer, "inconclusive", verifier.inconclusive);
    }
    if (verifying) {
        verifying->check_failed = verifier.mismatched > 0 || capture->partial;
        verifying->checked_nothing = verifier.checked == 0;
    } else if (verifier.frames) {
        cJSON_AddNumberToObject(answer, "ms_per_frame", ns_to_ms(ns) / (double)verifier.frames);
    }
    replay_destroy(verifier.replay);
    return ran;
}

bool replay_parse_loops(const struct options *options, uint64_t *loops, struct error *error)
{
    return options_count(options, "loop", loops, error) &&
           (*loops > 0 || fail(error, "--loop: 0 would replay nothing; give 1 or more"));
}

static bool ask_verify(struct inspector *inspector, struct asking *asking, cJSON *answer, struct error *error)
{
    return replay_whole(inspector->capture, inspector->options.ignore_needs, asking, answer, error);
}

const struct question verify_question = {
    .name = "verify",
    .summary = "Replay a capture, and check it against what the program drew",
    .ask = ask_verify,
    .cost = QUESTION_WHOLE_FRAME,
    .ignores_edits = true,
    .options = {{"tolerance", 0, "N", "verify, but let each channel differ by up to N in 255"},
                {"loop", 0, "N", "repeat the frames N times, with a real swap after each"}},
};
