#include "interposer/immediate/call_log.h"

#include "common/gl/call_data.h"

enum { MAX_DATA_BYTES = 4096 };

/* Its arguments follow, and then the data of the last one. */
struct entry {
    uint32_t id, data_values;
};

bool call_log_add(struct bytes *log, const struct gl_call *call)
{
    const struct gl_command *command = gl_call_command(call);
    int last = command->param_count - 1;
    size_t size = 0;
    for (int i = 0; i <= last; i++) {
        if (command->params[i].rule == DATA_VALUE)
            continue;
        size = i == last && call->args[i].u ? call_data_size(call, i) : SIZE_MAX;
        if (size > MAX_DATA_BYTES)
            return false;
    }
    struct entry entry = {call->id, (size + sizeof(union gl_value) - 1) / sizeof(union gl_value)};
    size_t argument_bytes = command->param_count * sizeof(union gl_value);
    size_t total = sizeof entry + argument_bytes + entry.data_values * sizeof(union gl_value);
    uint8_t *out = bytes_reserve(log, total);
    memcpy(out, &entry, sizeof entry);
    memcpy(out + sizeof entry, call->args, argument_bytes);
    if (size)
        memcpy(out + sizeof entry + argument_bytes, gl_pointer(call->args[last]), size);
    log->size += total;
    return true;
}

bool call_log_next(const struct bytes *log, size_t *position, struct gl_call *call)
{
    if (*position >= log->size)
        return false;
    const struct entry *entry = (const void *)(log->data + *position);
    const union gl_value *values = (const void *)(entry + 1);
    int count = gl_commands[entry->id].param_count;
    call->id = entry->id;
    memcpy(call->args, values, count * sizeof *values);
    if (entry->data_values)
        call->args[count - 1].u = (uintptr_t)(values + count);
    *position += sizeof *entry + (count + entry->data_values) * sizeof *values;
    return true;
}
