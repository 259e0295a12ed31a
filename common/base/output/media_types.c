#include "common/base/output/media_types.h"

#include <string.h>

#include "common/base/memory.h"

static const struct {
    const char *ending, *media_type;
} written[] = {
    {"csv", MEDIA_CSV},   {"exr", MEDIA_EXR},  {"glspy", MEDIA_GLSPY}, {"gz", MEDIA_GZIP},
    {"html", MEDIA_HTML}, {"htm", MEDIA_HTML}, {"json", MEDIA_JSON},   {"npy", MEDIA_NPY},
    {"obj", MEDIA_OBJ},   {"png", MEDIA_PNG},  {"raw", MEDIA_RAW},
};

static const char *const never_written[] = {
    "avif", "bmp", "bz2", "dds",  "fbx", "gif",  "glb", "gltf", "hdr", "jpeg", "jpg", "jxl", "ktx", "ktx2",
    "mp4",  "npz", "ods", "pdf",  "pfm", "pgm",  "ply", "ppm",  "psd", "qoi",  "rdc", "spv", "stl", "svg",
    "tar",  "tga", "tif", "tiff", "tsv", "webp", "xls", "xlsx", "xml", "xz",   "zip", "zst",
};

bool media_type_suits(const char *media_type, const char *path)
{
    const char *dot = media_type ? strrchr(basename(path), '.') : NULL;
    for (size_t i = 0; dot && i < LENGTH(written); i++)
        if (strcasecmp(dot + 1, written[i].ending) == 0)
            return strcmp(media_type, written[i].media_type) == 0;
    for (size_t i = 0; dot && i < LENGTH(never_written); i++)
        if (strcasecmp(dot + 1, never_written[i]) == 0)
            return false;
    return true;
}

const char *media_type_ending(const char *media_type)
{
    for (size_t i = 0; i < LENGTH(written); i++)
        if (strcmp(media_type, written[i].media_type) == 0)
            return written[i].ending;
    return "txt";
}
