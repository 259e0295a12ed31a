#include "interposer/timing/log.h"

#include <errno.h>
#include <inttypes.h>

#include "common/guest/descriptor.h"
#include "interposer/output.h"

#define HEADER "frame,frame_ms,cpu_ms,gpu_ms,draws,primitives,state_changes,upload_bytes,captured,overrides\n"

static struct descriptor file;
static bool opened;

static void give_up(const char *path)
{
    message("cannot write the log %s: %s; check GLSPY_LOG or --log. The program goes on", path,
            output_cause_text(errno));
    report_event(REPORT_FAILED, path);
    descriptor_close(&file);
}

static void open_log(void)
{
    struct output output;
    opened = true;
    int fd = output_open(&output, settings.log_path,
                         (struct output_request){.media_type = MEDIA_CSV, .variable = "GLSPY_LOG"});
    if (descriptor_adopt(&file, fd) && descriptor_append(&file, HEADER, strlen(HEADER))) {
        output_keep(&output);
        descriptor_note_path(&file);
        return;
    }
    give_up(output.file.path);
    output_discard(&output);
}

void log_add(const struct frame_row *row)
{
    static struct bytes line;
    if (settings.log_path && !opened)
        open_log();
    if (!file.is_held)
        return;
    line.size = 0;
    bytes_printf(&line, "%" PRIu64, row->number);
    /* Not %f: the program's locale may have a decimal comma. */
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        int64_t ns = row->ns[measure];
        if (ns < 0)
            bytes_printf(&line, ",");
        else
            bytes_printf(&line, ",%" PRId64 ".%04d", ns / NS_PER_MS, (int)(ns % NS_PER_MS / 100));
    }
    const struct counters *counters = &row->counters;
    bytes_printf(&line, ",%" PRIu64 ",", counters->draws);
    if (counters->unsized_draws == 0)
        bytes_printf(&line, "%" PRIu64, counters->primitives);
    bytes_printf(&line, ",%" PRIu64 ",%" PRIu64 ",%d,", counters->state_changes, counters->upload_bytes, row->captured);
    frames_name_changes(row->changes, &line);
    bytes_printf(&line, "\n");
    if (!descriptor_append(&file, line.data, line.size))
        give_up(settings.log_path);
}

void log_reset_in_child(void)
{
    descriptor_close(&file);
    opened = false;
}
