/* What the formats share. */
#pragma once

#include "analysis/export/profile/export_profile.h"
#include "common/base/output/output_file.h"
#include "profiler/question.h"
#include "profiler/report/selection.h"

/* Opens the profile, has `encode` fill the bytes, and writes them. */
cJSON *export_encoded(const char *file, const char *path, const struct options *options,
                      void (*encode)(struct open_profile *opened, const struct selection *selection, struct bytes *out),
                      struct error *error);

/* trace_events.c: the "Trace Event Format". Times are in nanoseconds here. */

enum { TRACE_STEP_NS = 125 };

struct track {
    uint32_t pid;
    uint64_t id;
};

/* Appends "key":"text", with the text quoted for JSON. */
void trace_put_text(struct bytes *out, const char *key, const char *text);

void trace_begin(struct bytes *out);
void trace_end(struct bytes *out);
void trace_name_process(struct bytes *out, uint32_t pid, const char *name);
void trace_name_track(struct bytes *out, struct track track, const char *name);

/* `arguments` is the inside of a JSON object, or NULL. */
void trace_add_slice(struct bytes *out, struct track track, const char *category, const char *name, int64_t start_ns,
                     int64_t end_ns, const char *arguments);
void trace_add_counter(struct bytes *out, uint32_t pid, const char *name, int64_t time_ns, double value);

/* An arrow between the slices that are there at those times. */
void trace_add_flow(struct bytes *out, uint64_t id, struct track from, int64_t from_ns, struct track to, int64_t to_ns);

/* Tracks that are no thread's get ids above those of threads. */
enum track_kind { TRACK_THREAD, TRACK_SAMPLES, TRACK_GL_CALLS, TRACK_FRAMES, TRACK_GPU };

static inline struct track track_of(uint32_t pid, uint32_t tid, enum track_kind kind)
{
    return (struct track){pid, (uint64_t)kind * 10000000 + tid};
}

/* capture_trace.c */

cJSON *export_capture_trace(const char *file, const char *path, struct error *error);
