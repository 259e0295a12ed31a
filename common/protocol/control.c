#include "common/protocol/control.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/files.h"

bool request_makes_sense(const struct request *request)
{
    const struct block_order *block = &request->block;
    bool counts_frames = request->type == REQUEST_STEP || request->type == REQUEST_CAPTURE;
    bool has_path = request->type == REQUEST_CAPTURE || request->type == REQUEST_HITCH;
    return request->version == CONTROL_VERSION && request->type < REQUEST_COUNT &&
           (!counts_frames || (request->frames > 0 && request->frames <= UINT32_MAX)) &&
           (request->overrides.active | block->overrides) < 1u << OVERRIDE_COUNT &&
           memchr(request->path, '\0', sizeof request->path) && (!has_path || request->path[0] == '/') &&
           request->pace_ms <= MAX_PACE_MS && request->picture_size <= MAX_PREVIEW_SIZE &&
           (request->type != REQUEST_PREVIEW || request->picture_size > 0) && block->probes <= PROBE_ALL &&
           (uint64_t)block->delay_ns <= MAX_BLOCK_DELAY_NS && block->warm_frames <= MAX_BLOCK_FRAMES &&
           (!(block->probes & PROBE_TIME_DRAWS) || block->group_size > 0);
}

union descriptor_room {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
};

bool packet_send(int socket, const void *packet, size_t size, const struct bytes *payload)
{
    union descriptor_room room = {.header = {CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS}};
    struct msghdr message = {.msg_iov = &(struct iovec){(void *)packet, size}, .msg_iovlen = 1};
    if (!payload || !payload->size)
        return sendmsg(socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL) >= 0;
    int fd = memfd_create("glspy-payload", MFD_CLOEXEC);
    if (fd < 0)
        return false;
    memcpy(CMSG_DATA(&room.header), &fd, sizeof fd);
    message.msg_control = &room;
    message.msg_controllen = sizeof room;
    bool sent =
        file_write_all(fd, payload->data, payload->size) && sendmsg(socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL) >= 0;
    close(fd);
    return sent;
}

/* Only a file in memory has seals, and reading any other could block. */
static bool read_payload(int fd, struct bytes *payload)
{
    struct stat status;
    if (fcntl(fd, F_GET_SEALS) < 0 || fstat(fd, &status) != 0 || status.st_size > MAX_PAYLOAD ||
        pread(fd, bytes_reserve(payload, status.st_size), status.st_size, 0) != status.st_size)
        return false;
    payload->size += status.st_size;
    return true;
}

ptrdiff_t packet_receive(int socket, void *packet, size_t size, struct bytes *payload)
{
    /* The kernel closes the descriptors for which there is no room. */
    union descriptor_room room;
    struct msghdr message = {.msg_iov = &(struct iovec){packet, size},
                             .msg_iovlen = 1,
                             .msg_control = &room,
                             .msg_controllen = payload ? CMSG_LEN(sizeof(int)) : 0};
    ptrdiff_t received = recvmsg(socket, &message, MSG_DONTWAIT | MSG_TRUNC | MSG_CMSG_CLOEXEC);
    const struct cmsghdr *header = received >= 0 && payload ? CMSG_FIRSTHDR(&message) : NULL;
    if (!header || header->cmsg_type != SCM_RIGHTS)
        return received;
    int fd;
    memcpy(&fd, CMSG_DATA(header), sizeof fd);
    bool whole = read_payload(fd, payload);
    close(fd);
    return whole ? received : -1;
}
