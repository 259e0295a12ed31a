/* Control messages over a real socket: the input as a request to the shim, and as replies to the client.
 * Its first byte says how much of it is the packet; the rest is the payload. */
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "analysis/live_shaders.h"
#include "common/base/memory.h"
#include "common/gl/program/glsl_tokens.h"
#include "tests/fuzz/fuzz.h"

static void send_input(int socket, size_t packet_size, const uint8_t *data, size_t size)
{
    size_t given = MIN(MIN((size_t)data[0], size - 1), packet_size);
    uint8_t *packet = memcpy(memory_zeroed(packet_size), data + 1, given);
    packet_send(socket, packet, data[0] == UINT8_MAX ? given : packet_size,
                &(struct bytes){.data = (uint8_t *)data + 1 + given, .size = size - 1 - given});
    free(packet);
}

static void as_request(const int ends[2], const uint8_t *data, size_t size)
{
    struct request request;
    struct bytes payload = {0};
    send_input(ends[0], sizeof request, data, size);
    if (packet_receive(ends[1], &request, sizeof request, &payload) == sizeof request &&
        request_makes_sense(&request)) {
        if (strlen(request.path) >= sizeof request.path)
            abort();
        glsl_version(bytes_text(&payload));
    }
    bytes_finish(&payload);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int ends[2];
    if (size == 0 || socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) != 0)
        return 0;
    as_request(ends, data, size);
    struct control control = {.pid = getpid(), .fd = ends[1]};
    struct reply reply;
    struct error error;
    send_input(ends[0], sizeof reply, data, size);
    if (control_receive(&control, &reply, &error))
        cJSON_Delete(control_describe_status(control.pid, &reply));
    send_input(ends[0], sizeof reply, data, size);
    cJSON_Delete(live_shaders_list(&control, &error));
    send_input(ends[0], sizeof reply, data, size);
    cJSON_Delete(live_shaders_edit(&control, (struct shader_choice){0}, "void main()\n{\n}\n", &reply, &error));
    control_close(&control);
    close(ends[0]);
    return 0;
}
