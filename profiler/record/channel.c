#include "profiler/record/parts.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/base/hash.h"
#include "common/guest/sandbox.h"

struct creation {
    uint32_t creator;
    int64_t time_ns;
};

bool channel_create(struct recorder *recorder, struct error *error)
{
    struct channel *channel = &recorder->channel;
    channel->fd = memfd_create("glspy-trace", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    void *memory = channel->fd >= 0 && ftruncate(channel->fd, TRACE_SIZE) == 0 &&
                           fcntl(channel->fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) == 0
                       ? mmap(NULL, TRACE_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, channel->fd, 0)
                       : MAP_FAILED;
    if (memory == MAP_FAILED)
        return fail(error,
                    "cannot create the %d MiB sparse file that the profiler shares with the program: %s; raise "
                    "`ulimit -%c`",
                    (int)(TRACE_SIZE >> 20), strerror(errno), errno == EFBIG ? 'f' : 'v');
    snprintf(channel->path, sizeof channel->path, "/proc/%d/fd/%d", getpid(), channel->fd);
    channel->header = memory;
    channel->header->version = TRACE_VERSION;
    channel->header->wants_waits = recorder->options.waits;
    channel->header->wants_gl_calls = recorder->options.gl_calls;
    channel->header->period_ns = recorder->profile->run.period_ns;
    channel->header->paused = recorder->options.starts_paused;
    channel->header->timer_rests = recorder->profile->run.method == METHOD_PERF;
    return true;
}

void channel_finish(struct channel *channel)
{
    if (channel->header) {
        channel->header->paused = true;
        munmap(channel->header, TRACE_SIZE);
    }
    if (channel->fd >= 0)
        close(channel->fd);
    array_finish(&channel->arc_indices);
    map_finish(&channel->creations, free);
}

static uint64_t ring_offset(uint32_t slot)
{
    return TRACE_RINGS_OFFSET + (uint64_t)slot * TRACE_RING_SIZE;
}

static uint32_t slots_used(const struct channel *channel)
{
    return channel->header ? MIN(channel->header->slots_used, TRACE_SLOTS) : 0;
}

/* Copies the next event's header, since the program could overwrite it. Returns the event's data, or NULL. */
static const uint8_t *next_event(struct channel *channel, uint32_t index, struct trace_event *event)
{
    struct trace_slot *slot = &channel->header->slots[index];
    for (uint64_t tail = slot->tail & -UINT64_C(8), head; tail < (head = slot->head);
         slot->tail = tail += event->size) {
        size_t room = MIN(TRACE_RING_SIZE - tail % TRACE_RING_SIZE, head - tail);
        const uint8_t *at = (const uint8_t *)channel->header + ring_offset(index) + tail % TRACE_RING_SIZE;
        *event = (struct trace_event){0};
        memcpy(event, at, MIN(room, sizeof *event));
        size_t least =
            event->type == EVENT_PADDING ? 8 : sizeof *event + (event->has_stack ? sizeof(struct registers) : 0);
        if (event->size < least || event->size > room || event->size % 8 || event->kind >= WAIT_KIND_COUNT ||
            head - tail > TRACE_RING_SIZE) {
            channel->header->dropped_events++;
            slot->tail = head;
            return NULL;
        }
        if (event->type != EVENT_PADDING)
            return at + sizeof *event;
    }
    return NULL;
}

static bool peek_event(struct recorder *recorder, struct feed *feed, int64_t *time_ns)
{
    struct trace_event event;
    return next_event(&recorder->channel, feed->index, &event) && (*time_ns = event.time_ns, true);
}

static void take_name(struct recorder *recorder, struct task *task, const struct trace_event *event)
{
    task_rename(recorder, task, (const char *)(uint64_t[]){event->object, event->detail}, TRACE_NAME_SIZE);
}

static void take_start(struct recorder *recorder, struct task *task, const struct trace_event *event)
{
    struct thread *thread = &recorder->profile->threads.items[task->thread];
    struct creation *creation = map_remove(&recorder->channel.creations, hash_pair(task->space->pid, event->object));
    const struct task *parent = event->other ? map_get(&recorder->tasks, event->other) : NULL;
    if (creation && !thread->creator) {
        thread->creator = creation->creator + 1;
        thread->start_ns = creation->time_ns - recorder->start_ns;
    } else if (parent && !thread->creator) {
        thread->creator = parent->thread + 1;
    }
    free(creation);
}

static void take_thread_event(struct recorder *recorder, struct task *task, struct trace_event *event, uint32_t node)
{
    if (event->type == EVENT_CREATE) {
        struct creation creation = {task->thread, event->time_ns};
        free(map_put(&recorder->channel.creations, hash_pair(task->space->pid, event->object),
                     memory_copy(&creation, sizeof creation)));
    } else if (event->type == EVENT_START) {
        take_start(recorder, task, event);
    } else if (event->type == EVENT_END || event->type == EVENT_EXIT) {
        take_name(recorder, task, event);
        event->object = event->detail = 0;
    } else if (event->type == EVENT_WAIT && event->kind <= WAIT_FUTEX) {
        space_note_variable(recorder, task->space, event->object);
        if (event->kind == WAIT_CONDITION)
            space_note_variable(recorder, task->space, event->detail);
    }
    recorder_add_event(recorder, task, event, node);
}

static void take_text(struct recorder *recorder, struct task *task, struct trace_event *event, const uint8_t *data)
{
    char *text = text_format("%.*s", (int)(event->size - sizeof *event), data);
    if (event->type == EVENT_MAPS && recorder->profile->run.method == METHOD_TIMER) {
        task->space->mappings.count = 0;
        space_add_maps(recorder, task->space, text);
    } else if (event->type == EVENT_GL_CALL) {
        event->object = profile_string(recorder->profile, text);
        recorder_add_event(recorder, task, event, 0);
    }
    free(text);
}

static void take_event(struct recorder *recorder, struct feed *feed)
{
    struct trace_slot *slot = &recorder->channel.header->slots[feed->index];
    struct trace_event event;
    const uint8_t *data = next_event(&recorder->channel, feed->index, &event);
    if (!data)
        return;
    __builtin_prefetch(data - sizeof event + event.size);
    struct task *task = task_of(recorder, (pid_t)slot->pid, (pid_t)slot->tid, event.time_ns);
    size_t size = event.size - sizeof event;
    uint32_t node = 0;
    bool is_guessed = false;
    if (event.has_stack) {
        struct stack_copy copy = {.memory = data + sizeof copy.registers,
                                  .size = size - sizeof copy.registers,
                                  .is_sample = event.type == EVENT_SAMPLE};
        memcpy(&copy.registers, data, sizeof copy.registers);
        node = unwind(recorder, task->space, &copy, &is_guessed);
    }
    if (event.type == EVENT_SAMPLE) {
        take_name(recorder, task, &event);
        recorder_add_sample(recorder, task, event.time_ns, node, (uint32_t)event.other, is_guessed);
    } else if (event.type == EVENT_FRAME && size >= sizeof(struct trace_frame)) {
        const struct trace_frame *frame = (const void *)data;
        recorder_add_frame(recorder, task->space->pid, (pid_t)frame->tid,
                           frame_with_times(event.object, event.time_ns, frame->ns, frame->gpu_note));
    } else if (event.type == EVENT_MAPS || event.type == EVENT_GL_CALL) {
        take_text(recorder, task, &event, data);
    } else {
        take_thread_event(recorder, task, &event, node);
    }
    slot->tail += event.size;
}

static const struct trace_arc *arc_at(const struct channel *channel, uint32_t place)
{
    return (const struct trace_arc *)((const uint8_t *)channel->header + TRACE_HEADER_SIZE) + place;
}

static bool has_new_arcs(const struct channel *channel)
{
    return channel->arcs_taken < MIN(channel->header->arcs_used, TRACE_ARCS);
}

static bool peek_arc(struct recorder *recorder, struct feed *feed, int64_t *time_ns)
{
    (void)feed;
    return has_new_arcs(&recorder->channel) &&
           (*time_ns = arc_at(&recorder->channel, recorder->channel.arcs_taken)->time_ns);
}

/* Resolves a call arc's addresses now, while their mappings are current. Its count is read at the end of the run. */
static void take_arc(struct recorder *recorder, struct feed *feed)
{
    (void)feed;
    struct channel *channel = &recorder->channel;
    const struct trace_arc *arc = arc_at(channel, channel->arcs_taken++);
    if (!arc->time_ns)
        return;
    struct task *task = task_of(recorder, (pid_t)arc->pid, (pid_t)arc->tid, arc->time_ns);
    uint32_t site = space_location(recorder, task->space, (arc->site & ~TRACE_ARC_RETIRED) - 1);
    struct arc row = {task->thread, arc->function ? space_location(recorder, task->space, arc->function) : site, site,
                      space_location(recorder, task->space, arc->from - 1), 0};
    *array_add(&recorder->profile->arcs) = row;
    *array_add(&channel->arc_indices) = channel->arcs_taken - 1;
}

void channel_add_feeds(struct recorder *recorder, feed_list *feeds)
{
    for (uint32_t i = 0; i < slots_used(&recorder->channel); i++)
        *array_add(feeds) = (struct feed){.peek = peek_event, .take = take_event, .index = i};
    if (recorder->channel.header)
        *array_add(feeds) = (struct feed){.peek = peek_arc, .take = take_arc};
}

static void note_open_wait(struct recorder *recorder, struct trace_slot *slot)
{
    int64_t since = atomic_exchange(&slot->io_since_ns, 0);
    if (since)
        recorder_add_event(recorder, task_of(recorder, (pid_t)slot->pid, (pid_t)slot->tid, since),
                           &(struct trace_event){.type = EVENT_WAIT, .kind = WAIT_IO, .time_ns = since}, 0);
}

void channel_sweep(struct recorder *recorder)
{
    struct channel *channel = &recorder->channel;
    for (uint32_t i = 0; i < slots_used(channel); i++) {
        struct trace_slot *slot = &channel->header->slots[i];
        if (!slot->pid || tgkill((pid_t)slot->pid, (pid_t)slot->tid, 0) == 0 || errno != ESRCH ||
            slot->tail != slot->head)
            continue;
        note_open_wait(recorder, slot);
        fallocate(channel->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)ring_offset(i), TRACE_RING_SIZE);
        slot->head = slot->tail = slot->pid = 0;
        slot->tid = 0;
    }
}

static void note_sandbox(struct profile *profile, const struct trace_header *header)
{
    struct bytes names = {0};
    for (enum system_call call = 0; call < SYSTEM_CALL_COUNT; call++)
        if (header->refused_calls[call])
            bytes_printf(&names, "%s%s", names.size ? ", " : "", system_call_name(call));
    if (names.size)
        profile_note(profile,
                     "a process's sandbox forbids %s, so samples, waits or names of its threads may be missing",
                     bytes_text(&names));
    bytes_finish(&names);
}

void channel_settle(struct recorder *recorder)
{
    struct channel *channel = &recorder->channel;
    struct profile *profile = recorder->profile;
    if (!channel->header)
        return;
    for (uint32_t i = 0; i < slots_used(channel); i++)
        note_open_wait(recorder, &channel->header->slots[i]);
    /* An arc that a killed thread left half written has blocked those after it, so take all that remain. */
    for (uint32_t left = MIN(channel->header->arcs_used, TRACE_ARCS) - channel->arcs_taken; left > 0; left--)
        take_arc(recorder, NULL);
    for (size_t i = 0; i < profile->arcs.count; i++)
        profile->arcs.items[i].count = arc_at(channel, channel->arc_indices.items[i])->count;
    note_sandbox(profile, channel->header);
    profile->run.has_counts = profile->arcs.count > 0;
    profile->run.lost_samples += channel->header->dropped_samples;
    profile->run.dropped_events = channel->header->dropped_events;
    profile->run.uncounted_calls = channel->header->uncounted_calls;
}
