/* The folder that gets a picture for each draw. Afterwards every draw-N.png in it is of this capture. */
#pragma once

#include <sys/types.h>

#include "common/base/array.h"
#include "common/base/message.h"

/* The pictures that glspy wrote there before. */
typedef ARRAY(struct earlier_picture {
    char *path;
    ino_t inode;
}) earlier_pictures;

/* Creates the folder. A draw-N.png that was edited, or that glspy did not write, is moved to a folder within it.
 * End with picture_folder_close either way. */
bool picture_folder_open(const char *folder, earlier_pictures *earlier, struct error *error);

/* If all new pictures are written, removes the earlier ones that none of them has replaced. */
void picture_folder_close(earlier_pictures *earlier, bool is_whole);
