#include "interposer/timing/log.h"

#include <errno.h>
#include <inttypes.h>

#include "common/guest/descriptor.h"
#include "interposer/output.h"

/* New columns go at the end, since scripts may count them. */
#define HEADER                                                                                     \
    "frame,frame_ms,cpu_ms,gpu_ms,draws,primitives,state_changes,upload_bytes,captured,overrides," \
    "wait_ms,idle_ms,gpu_note\n"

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

/* It avoids %f, since the program's locale may have a decimal comma. */
static void add_time(struct bytes *line, int64_t ns)
{
    if (ns < 0)
        bytes_printf(line, ",");
    else
        bytes_printf(line, ",%" PRId64 ".%04d", ns / NS_PER_MS, (int)(ns % NS_PER_MS / 100));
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
    add_time(&line, row->ns[MEASURE_FRAME]);
    add_time(&line, row->ns[MEASURE_CPU]);
    add_time(&line, row->ns[MEASURE_GPU]);
    const struct counters *counters = &row->counters;
    bytes_printf(&line, ",%" PRIu64 ",", counters->draws);
    if (counters->unsized_draws == 0)
        bytes_printf(&line, "%" PRIu64, counters->primitives);
    bytes_printf(&line, ",%" PRIu64 ",%" PRIu64 ",%d,", counters->state_changes, counters->upload_bytes, row->captured);
    frames_name_changes(row->changes, &line);
    add_time(&line, row->ns[MEASURE_WAIT]);
    add_time(&line, row->ns[MEASURE_IDLE]);
    bytes_printf(&line, ",%s\n", gpu_notes[row->gpu_note].name);
    if (!descriptor_append(&file, line.data, line.size))
        give_up(settings.log_path);
}

void log_reset_in_child(void)
{
    descriptor_close(&file);
    opened = false;
}
