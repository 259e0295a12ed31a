#include "analysis/export/profile/parts.h"

#include <inttypes.h>

void trace_begin(struct bytes *out)
{
    bytes_printf(out, "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[");
}

void trace_end(struct bytes *out)
{
    bytes_printf(out, "\n]}\n");
}

void trace_put_text(struct bytes *out, const char *key, const char *text)
{
    AUTO_JSON cJSON *string = json_text(text);
    AUTO_FREE char *quoted = cJSON_PrintUnformatted(string);
    bytes_printf(out, "\"%s\":%s", key, quoted);
}

/* An eighth of a microsecond is exact in decimal and in binary, so that a slice's start and length add up to the start
 * of the next in any reader. */
static int64_t on_grid(int64_t ns)
{
    return MAX(0, ns) / TRACE_STEP_NS * TRACE_STEP_NS;
}

static void put_microseconds(struct bytes *out, const char *key, int64_t ns)
{
    ns = on_grid(ns);
    bytes_printf(out, ",\"%s\":%" PRId64 ".%03d", key, ns / 1000, (int)(ns % 1000));
}

static void begin_event(struct bytes *out, char phase, struct track track, const char *name, int64_t time_ns)
{
    bytes_printf(out, "%s\n{\"ph\":\"%c\",\"pid\":%u,\"tid\":%" PRIu64 ",", out->data[out->size - 1] == '[' ? "" : ",",
                 phase, track.pid, track.id);
    trace_put_text(out, "name", name);
    put_microseconds(out, "ts", time_ns);
}

static void add_name(struct bytes *out, struct track track, const char *kind, const char *name)
{
    begin_event(out, 'M', track, kind, 0);
    bytes_printf(out, ",\"args\":{");
    trace_put_text(out, "name", name);
    bytes_printf(out, "}}");
}

void trace_name_process(struct bytes *out, uint32_t pid, const char *name)
{
    add_name(out, (struct track){pid, pid}, "process_name", name);
}

void trace_name_track(struct bytes *out, struct track track, const char *name)
{
    add_name(out, track, "thread_name", name);
}

void trace_add_slice(struct bytes *out, struct track track, const char *category, const char *name, int64_t start_ns,
                     int64_t end_ns, const char *arguments)
{
    begin_event(out, 'X', track, name, start_ns);
    /* A step short: where one slice ends and another of its name begins at once, speedscope mixes them up. */
    put_microseconds(out, "dur", on_grid(end_ns) - on_grid(start_ns) - TRACE_STEP_NS);
    bytes_printf(out, arguments ? ",\"cat\":\"%s\",\"args\":{%s}}" : ",\"cat\":\"%s\"}", category, arguments);
}

void trace_add_counter(struct bytes *out, uint32_t pid, const char *name, int64_t time_ns, double value)
{
    begin_event(out, 'C', (struct track){pid, pid}, name, time_ns);
    bytes_printf(out, ",\"args\":{\"ms\":%.4f}}", value);
}

void trace_add_flow(struct bytes *out, uint64_t id, struct track from, int64_t from_ns, struct track to, int64_t to_ns)
{
    begin_event(out, 's', from, "wake-up", from_ns);
    bytes_printf(out, ",\"cat\":\"wake-up\",\"id\":%" PRIu64 "}", id);
    begin_event(out, 'f', to, "wake-up", to_ns);
    bytes_printf(out, ",\"cat\":\"wake-up\",\"id\":%" PRIu64 ",\"bp\":\"e\"}", id);
}
