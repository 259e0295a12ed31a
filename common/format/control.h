/* The messages on a shim's control socket: a SOCK_SEQPACKET socket named PID.sock in the user's runtime folder.
 * A request is served at the next frame's end, and is answered by one reply unless noted. */
#pragma once

#include "common/format/report.h"
#include "common/format/settings.h"

#define CONTROL_SOCKET_SUFFIX ".sock"
#define CONTROL_SOCKET_FORMAT "%d" CONTROL_SOCKET_SUFFIX
enum { CONTROL_VERSION = 1 };

enum request_type {
    REQUEST_STATUS,
    REQUEST_OVERRIDE, /* `overrides` replace those in force */
    REQUEST_PAUSE,
    REQUEST_RESUME,
    REQUEST_STEP,    /* answered once `frames` more have been drawn, and it has paused */
    REQUEST_CAPTURE, /* of the next `frames`, to `path`; answered once the file is whole */
    REQUEST_WATCH,   /* after the status, a REPLY_FRAME follows for each frame that the client has room for */
    REQUEST_COUNT,
};

struct request {
    uint32_t version, type;
    uint64_t frames;
    struct override_choice overrides;
    char path[PATH_MAX];
};

enum reply_type { REPLY_STATUS, REPLY_FRAME, REPLY_FAILED };

struct reply {
    uint32_t version, type;
    uint64_t frame; /* the next to be drawn; for REPLY_FRAME, the one described */
    uint64_t paused;
    struct override_choice overrides;
    int64_t ns[MEASURE_COUNT]; /* of the latest frame whose times are in; negative if unknown */
    uint64_t draws, primitives, state_changes, upload_bytes;
    char text[256]; /* the renderer, or the failure */
};
