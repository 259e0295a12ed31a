/* The messages on a shim's control socket: a SOCK_SEQPACKET socket named PID.sock in the user's runtime folder.
 * A request is served at the next frame's end, and is answered by one reply unless noted. A client's next request
 * waits in the socket until then. */
#pragma once

#include "common/base/bytes.h"
#include "common/options/settings.h"
#include "common/protocol/experiment.h"
#include "common/protocol/report.h"

#define CONTROL_SOCKET_SUFFIX ".sock"
#define CONTROL_SOCKET_FORMAT "%d" CONTROL_SOCKET_SUFFIX
enum { CONTROL_VERSION = 1, MAX_PACE_MS = 10000, MAX_PREVIEW_SIZE = 2048, MAX_PAYLOAD = 256 << 20 };

enum request_type {
    REQUEST_STATUS,
    REQUEST_OVERRIDE, /* `overrides` replace those in force */
    REQUEST_PAUSE,
    REQUEST_RESUME,
    REQUEST_STEP,     /* answered once `frames` more have been drawn, and it has paused; as REQUEST_PREVIEW if sized */
    REQUEST_CAPTURE,  /* of the next `frames`, to `path`; answered once the file is whole */
    REQUEST_WATCH,    /* after the status, a REPLY_FRAME follows for each frame that the client has room for */
    REQUEST_HITCH,    /* captures the first frame that takes over `slower_than_ns`, unless the client leaves */
    REQUEST_PACE,     /* waits `pace_ms` after each frame */
    REQUEST_PREVIEW,  /* the reply's payload is a struct preview of the next frame, within `picture_size` */
    REQUEST_PROGRAMS, /* the reply's payload has, for each program: varints for its share group and name, its label,
                         and its link record as linked and as edited, each after a varint size */
    REQUEST_EDIT,     /* the payload replaces `shader`; without one it is reverted. The reply's payload is text: the
                         driver's log if it failed, or else a warning on each line */
    REQUEST_BLOCK,    /* see experiment.h */
    REQUEST_QUIT,     /* ends the program as GLSPY_FRAMES does */
    REQUEST_COUNT,
};

/* For reverting, a `program` or `stage` of 0 means all. */
struct shader_choice {
    uint32_t group, program, stage;
};

struct request {
    uint32_t version, type;
    uint64_t frames;
    struct override_choice overrides;
    int64_t slower_than_ns;
    struct block_order block;
    struct shader_choice shader;
    uint32_t while_connected; /* a pause, a pace or overrides end when this client leaves */
    uint32_t pace_ms, picture_size;
    char path[PATH_MAX];
};

/* Whether all its fields are within their bounds. */
bool request_makes_sense(const struct request *request);

enum reply_type { REPLY_STATUS, REPLY_FRAME, REPLY_FAILED };

struct reply {
    uint32_t version, type;
    uint64_t frame; /* the next to be drawn; for REPLY_FRAME, the one described */
    uint32_t paused, pace_ms;
    uint32_t edited_programs;
    uint32_t draws_left_alone; /* by the overrides in the latest frame, since later frames depend on them */
    uint32_t slowed;           /* that frame was captured or part of an experiment */
    uint32_t gpu_note;         /* of that frame; enum gpu_note */
    uint32_t flips_pages;      /* the program does so itself, so no-vsync has no effect */
    struct override_choice overrides;
    int64_t ns[MEASURE_COUNT]; /* of the latest frame whose times are in; negative if unknown */
    double fps;                /* of the last two seconds or so; 0 if it is paused or has drawn too little */
    int64_t end_ns, tid;       /* of that frame, by CLOCK_MONOTONIC, and of the thread that ended it */
    uint64_t draws, primitives, state_changes, upload_bytes;
    char text[256]; /* the renderer, or the failure */
};

/* What a process shows of itself without being asked, in a file in memory that it holds open under this name. */
#define POSTED_STATUS_NAME "glspy-status"

struct posted_status {
    struct reply reply;    /* as for REQUEST_STATUS */
    uint64_t is_sandboxed; /* so that it cannot serve its socket */
};

/* RGBA follows, with the top row first. */
struct preview {
    uint32_t width, height;
};

/* A payload travels as a file in memory, so that neither side ever waits for the other. It may be NULL. */
bool packet_send(int socket, const void *packet, size_t size, const struct bytes *payload);

/* Returns the size that the packet had, as recv does, or -1; it never waits. Appends its payload, unless `payload` is
 * NULL. */
ptrdiff_t packet_receive(int socket, void *packet, size_t size, struct bytes *payload);
