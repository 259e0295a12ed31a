#include "profiler/file/tables.h"

#include <stddef.h>

/* clang-format off */
#define CELL(type, field) .offset = offsetof(struct type, field), .size = sizeof(((struct type *)0)->field)
#define NUMBER(type, field) {CELL(type, field)}
#define RISING(type, field) {CELL(type, field), .is_delta = true}
#define LENGTH_NS(type, field) {CELL(type, field), .is_time = true}
#define MOMENT(type, field) {CELL(type, field), .is_time = true, .is_delta = true}
#define BELOW(type, field, count) {CELL(type, field), .limit = (count)}
#define FLAG(type, field) BELOW(type, field, 2)
#define ROW(type, field, table) {CELL(type, field), .is_row = true, .limit = TABLE_##table}
#define TEXT(type, field) ROW(type, field, STRINGS)
#define TABLE(member, type, ...) {offsetof(struct profile, member), sizeof(type), {__VA_ARGS__}}

enum { MOST_CORES = 1 << 16 };

const struct table tables[TABLE_COUNT] = {
    [TABLE_STRINGS] = {.offset = offsetof(struct profile, strings), .row_size = sizeof(char *)},
    [TABLE_RUN] = TABLE(run, struct run, TEXT(run, command), TEXT(run, written_by), BELOW(run, method, METHOD_COUNT),
        BELOW(run, cores, MOST_CORES), LENGTH_NS(run, period_ns), LENGTH_NS(run, length_ns), NUMBER(run, lost_samples),
        NUMBER(run, dropped_events), NUMBER(run, uncounted_calls), NUMBER(run, guessed_samples),
        ROW(run, first_thread, THREADS), FLAG(run, sees_kernel), FLAG(run, has_counts), FLAG(run, has_waits),
        FLAG(run, has_switches), FLAG(run, was_stopped), FLAG(run, has_symbols), FLAG(run, was_cut_off),
        FLAG(run, ended_early), NUMBER(run, exit_status)),
    [TABLE_NOTES] = TABLE(notes, struct note, TEXT(note, text)),
    [TABLE_PROCESSES] = TABLE(processes, struct process, RISING(process, pid), TEXT(process, name)),
    [TABLE_THREADS] = TABLE(threads, struct thread, ROW(thread, process, PROCESSES), RISING(thread, tid),
        TEXT(thread, name), MOMENT(thread, start_ns), MOMENT(thread, end_ns), LENGTH_NS(thread, kernel_ns),
        NUMBER(thread, creator)),
    [TABLE_MODULES] = TABLE(modules, struct module, TEXT(module, path), TEXT(module, build_id),
        NUMBER(module, file_size), NUMBER(module, modified_ns), BELOW(module, kind, CODE_KIND_COUNT),
        BELOW(module, level, SYMBOLS_COUNT), NUMBER(module, jit_pid)),
    [TABLE_LOCATIONS] = TABLE(locations, struct location, ROW(location, module, MODULES), RISING(location, address),
        RISING(location, first_site), NUMBER(location, site_count), RISING(location, code_start),
        NUMBER(location, code_size)),
    [TABLE_SITES] = TABLE(sites, struct site, ROW(site, function, FUNCTIONS), ROW(site, source, SOURCES),
        NUMBER(site, line)),
    [TABLE_FUNCTIONS] = TABLE(functions, struct function, TEXT(function, name), ROW(function, module, MODULES),
        ROW(function, source, SOURCES), NUMBER(function, line), NUMBER(function, key), FLAG(function, is_unnamed)),
    [TABLE_SOURCES] = TABLE(sources, struct source, TEXT(source, path), NUMBER(source, hash), FLAG(source, was_newer)),
    [TABLE_NODES] = TABLE(nodes, struct node, RISING(node, parent), ROW(node, location, LOCATIONS)),
    [TABLE_VARIABLES] = TABLE(variables, struct profile_variable, ROW(profile_variable, process, PROCESSES),
        ROW(profile_variable, module, MODULES), TEXT(profile_variable, name), RISING(profile_variable, address), NUMBER(profile_variable, offset)),
    [TABLE_ARCS] = TABLE(arcs, struct arc, ROW(arc, thread, THREADS), ROW(arc, callee, LOCATIONS),
        ROW(arc, site, LOCATIONS), ROW(arc, from, LOCATIONS), NUMBER(arc, count)),
    [TABLE_LOADS] = TABLE(loads, struct load, MOMENT(load, time_ns), NUMBER(load, busy_ticks), NUMBER(load, all_ticks)),
    [TABLE_FRAMES] = TABLE(frames, struct frame, ROW(frame, thread, THREADS), RISING(frame, number),
        MOMENT(frame, end_ns), LENGTH_NS(frame, length_ns), LENGTH_NS(frame, cpu_ns), LENGTH_NS(frame, gpu_ns),
        FLAG(frame, has_split), LENGTH_NS(frame, wait_ns), LENGTH_NS(frame, idle_ns), NUMBER(frame, gpu_note)),
    [TABLE_SAMPLES] = TABLE(samples, struct sample, MOMENT(sample, time_ns), ROW(sample, thread, THREADS),
        ROW(sample, node, NODES), NUMBER(sample, weight)),
    [TABLE_EVENTS] = TABLE(events, struct event, MOMENT(event, time_ns), ROW(event, thread, THREADS),
        ROW(event, node, NODES), NUMBER(event, type), BELOW(event, kind, WAIT_KIND_COUNT), NUMBER(event, object),
        NUMBER(event, detail), LENGTH_NS(event, other)),
};
/* clang-format on */

struct rows table_rows(const struct profile *profile, const struct table *table)
{
    struct rows rows = {(uint8_t *)profile + table->offset, 1, 1};
    if (table != &tables[TABLE_RUN])
        memcpy(&rows, (const uint8_t *)profile + table->offset, sizeof rows);
    return rows;
}

bool table_resize(struct profile *profile, const struct table *table, size_t count)
{
    struct rows rows = table_rows(profile, table);
    if (table == &tables[TABLE_RUN])
        return count == 1;
    if (count > rows.capacity) {
        rows.capacity = count + count / 2;
        uint8_t *items = reallocarray(rows.items, rows.capacity, table->row_size);
        if (!items)
            return false;
        rows.items = items;
    }
    if (count > rows.count)
        memset(rows.items + rows.count * table->row_size, 0, (count - rows.count) * table->row_size);
    rows.count = count;
    memcpy((uint8_t *)profile + table->offset, &rows, sizeof rows);
    return true;
}

size_t table_column_count(const struct table *table)
{
    size_t count = 0;
    while (count < MAX_COLUMNS && table->columns[count].size)
        count++;
    return count;
}
