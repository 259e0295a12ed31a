/* Limits on what a file may ask of its reader. Each is well above real use; docs/format.md lists them. */
#pragma once

#include <stdint.h>

#define LIMIT_BLOB_BYTES (UINT64_C(4) << 30)
#define LIMIT_PROFILE_CHUNK_BYTES (UINT64_C(1) << 30)
#define LIMIT_CHUNK_BYTES (UINT64_C(16) << 20) /* for a chunk of any other type */

/* For all chunks of one type together. */
#define LIMIT_CALL_BYTES (UINT64_C(64) << 30)
#define LIMIT_PROFILE_BYTES (UINT64_C(16) << 30)
#define LIMIT_FACT_BYTES (UINT64_C(256) << 20)
#define LIMIT_NAME_BYTES (UINT64_C(1) << 20)

#define LIMIT_CONTEXTS 16384
#define LIMIT_SURFACES 65536

/* For one call. */
#define LIMIT_SIDE 65536 /* the width or height of a surface, an image or a read */
#define LIMIT_TEXELS (UINT64_C(1) << 30)
#define LIMIT_BUFFER_BYTES (UINT64_C(4) << 30)
#define LIMIT_VERTICES (UINT64_C(1) << 30) /* summed over all instances */
#define LIMIT_WORK_GROUPS (UINT64_C(1) << 30)
