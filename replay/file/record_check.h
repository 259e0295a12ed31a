/* Checks a record before anything works from it, since a file may be damaged or made up. */
#pragma once

#include "common/gl/image/pixels.h"
#include "replay/file/capture_file.h"

/* Whether the record's pointers lead to as much as its other arguments say. */
bool record_data_is_whole(const struct record *record);

/* Fails, naming the limit, if a whole record asks for more than common/format/limits.h allows. */
bool record_check_limits(const struct capture_file *capture, const struct record *record, struct error *error);

/* The pixels of a glspyTexels record. Returns false if its data does not fit its other arguments. */
bool record_texels(const struct record *record, struct pixels *pixels);

/* Reports a record that no shim writes. Returns false. */
bool record_malformed(const struct capture_file *capture, const struct record *record, struct error *error);
