/* `resource` for a texture or renderbuffer: one of its images. */
#include <inttypes.h>
#include <math.h>

#include "replay/image/view.h"
#include "replay/questions/pixel/values.h"
#include "replay/questions/resources/catalog.h"
#include "replay/questions/resources/floats.h"
#include "replay/questions/resources/table.h"
#include "common/base/output/media_types.h"

enum file_format { FILE_PNG, FILE_EXR, FILE_NPY, FILE_RAW, FILE_BIN, FILE_FORMAT_COUNT };

struct image_request {
    const struct gl_dispatch *gl;
    struct side_context *side;
    struct gl_image image;
    GLenum aspect;
    int sample;
    bool approximate;
};

static bool parse_index(const struct options *options, const char *name, uint64_t count, uint64_t *index,
                        struct error *error)
{
    return options_count(options, name, index, error) &&
           (!options_get(options, name) || *index < count ||
            fail(error, count ? "--%s: there is no %s %" PRIu64 "; choose from 0 to %" PRIu64 : "--%s: it has no %ss",
                 name, name, *index, count - 1));
}

static bool parse_face(const struct options *options, const struct shape *shape, int *face, struct error *error)
{
    const char *text = options_get(options, "face");
    uint64_t number;
    if (text && shape->target != GL_TEXTURE_CUBE_MAP && shape->target != GL_TEXTURE_CUBE_MAP_ARRAY)
        return fail(error, "--face: the texture is not a cube map; leave it out");
    bool is_number = text && parse_count(text, &number, error) && number < CUBE_FACES;
    *face = is_number ? (int)number : 0;
    return is_number || options_choice(options, "face", face_names, CUBE_FACES, face, error);
}

static bool choose_aspect(const struct options *options, struct image_request *request, struct error *error)
{
    const struct gl_format *format = &request->image.format;
    int index = format->depth_bits ? 1 : format->stencil_bits ? 2 : 0;
    if (!options_choice(options, "aspect", buffer_names, ASPECT_COUNT, &index, error))
        return false;
    request->aspect = GL_COLOR + index;
    return gl_format_has_aspect(format, request->aspect) ||
           fail(error, "--aspect: its format has no %s; leave it out", buffer_names[index]);
}

static bool choose_image(const struct replay_object *object, const struct options *options,
                         struct image_request *request, cJSON *answer, struct error *error)
{
    const struct shape *shape = &object->entity.shape;
    bool is_cube_array = shape->target == GL_TEXTURE_CUBE_MAP_ARRAY;
    uint64_t number = shape_lowest_level(shape), layer = 0, sample = 0;
    int face;
    if (!options_count(options, "level", &number, error) || !parse_face(options, shape, &face, error))
        return false;
    const struct level *level = number < INT32_MAX ? shape_level(shape, is_cube_array ? 0 : face, (int)number) : NULL;
    if (!level || !level->width || !level->height || !level->depth)
        return fail(error, "it has no image at level %" PRIu64 "%s%s; see `glspy resources --json`", number,
                    shape->target == GL_TEXTURE_CUBE_MAP ? " of face " : "",
                    shape->target == GL_TEXTURE_CUBE_MAP ? face_names[face] : "");
    if (!parse_index(options, "layer", is_cube_array ? level->depth / CUBE_FACES : level->depth, &layer, error) ||
        !parse_index(options, "sample", shape->implicit_resolve ? 0 : shape->samples, &sample, error))
        return false;
    request->image = gl_image_of(shape, object->name, level, (int)(is_cube_array ? layer * CUBE_FACES + face : layer));
    request->sample = options_get(options, "sample") ? (int)sample : SAMPLE_RESOLVED;
    json_add_count(answer, "level", number);
    json_add_count(answer, "layer", layer);
    if (is_cube_array || shape->target == GL_TEXTURE_CUBE_MAP)
        cJSON_AddStringToObject(answer, "face", face_names[face]);
    if (request->sample != SAMPLE_RESOLVED)
        json_add_count(answer, "sample", sample);
    return choose_aspect(options, request, error);
}

static bool read_aspect(struct image_request *request, GLenum aspect, struct pixels *out, struct error *error)
{
    enum read_quality quality = image_read(request->gl, request->side, &request->image, aspect, request->sample, out);
    request->approximate |= quality == READ_APPROXIMATE;
    return quality != READ_FAILED ||
           fail(error, request->image.lacks_faces
                           ? "this driver reads that format only from a cube with six equal faces; choose another"
                           : "this driver has no way to read that image; replay on one with OpenGL ES 3.2");
}

static void flip(struct pixels *pixels)
{
    size_t row_size = pixels_size(pixels) / pixels->height;
    AUTO_FREE uint8_t *rows = memory_copy(pixels->data, pixels_size(pixels));
    for (int y = 0; y < pixels->height; y++)
        memcpy((uint8_t *)pixels->data + y * row_size, rows + (pixels->height - 1 - y) * row_size, row_size);
}

static void describe_values(const struct texels *texels, cJSON *answer)
{
    int channels = (int)strlen(texels_channels(texels));
    double low[4] = {NAN, NAN, NAN, NAN}, high[4] = {NAN, NAN, NAN, NAN}, values[4] = {0};
    uint64_t nans = 0, infinities = 0;
    for (size_t i = 0; i < (size_t)texels->pixels.width * texels->pixels.height; i++) {
        bool is_nan = false, is_infinite = false;
        texels_get(texels, i, values);
        for (int c = 0; c < channels; c++) {
            is_nan |= isnan(values[c]) != 0;
            is_infinite |= isinf(values[c]) != 0;
            low[c] = isfinite(values[c]) && !(low[c] <= values[c]) ? values[c] : low[c];
            high[c] = isfinite(values[c]) && !(high[c] >= values[c]) ? values[c] : high[c];
        }
        nans += is_nan;
        infinities += is_infinite;
    }
    cJSON_AddStringToObject(answer, "channels", texels_channels(texels));
    cJSON_AddItemToObject(answer, "min", json_numbers(low, channels));
    cJSON_AddItemToObject(answer, "max", json_numbers(high, channels));
    json_add_count(answer, "nan", nans);
    json_add_count(answer, "infinite", infinities);
}

static bool describe_texel(const struct texels *texels, const struct options *options, cJSON *answer,
                           struct error *error)
{
    const struct pixels *pixels = &texels->pixels;
    struct position position;
    double values[4];
    if (!options_get(options, "x") && !options_get(options, "y"))
        return true;
    if (!position_parse(options, &position, error) || !position_check(position, pixels->width, pixels->height, error))
        return false;
    texels_get(texels, (pixels->height - 1 - position.y) * pixels->width + position.x, values);
    cJSON_AddItemToObject(position_describe(position, cJSON_AddObjectToObject(answer, "at")), "value",
                          json_numbers(values, (int)strlen(texels_channels(texels))));
    return true;
}

static bool write_png(const struct texels *texels, struct asking *asking, cJSON *answer, struct error *error)
{
    const struct options *options = &asking->options;
    struct view view;
    uint64_t size = UINT32_MAX;
    if (!view_parse(options, &view, error) || !options_count(options, "size", &size, error))
        return false;
    if (size == 0)
        return true;
    /* Opaque, such a texture would be all black. */
    if (texels->format.format == GL_ALPHA && !view.has_channel && !options_get(options, "alpha")) {
        view.has_channel = true;
        view.channel = 3;
    }
    AUTO(picture_finish) struct picture picture = {0};
    cJSON *shown = cJSON_CreateObject();
    view_render(&view, &texels->pixels, options_get(options, "alpha"), &picture, shown);
    cJSON_AddItemToObject(answer, "channel", cJSON_DetachItemFromObject(shown, "channel"));
    cJSON_AddItemToObject(answer, "range", cJSON_DetachItemFromObject(shown, "range"));
    cJSON_Delete(shown);
    asking_attach_picture(asking, &picture, size, answer);
    return true;
}

/* In the format and type that would upload it. */
static bool read_raw(struct image_request *request, const struct texels *texels, struct pixels *raw,
                     struct error *error)
{
    const struct gl_image *image = &request->image;
    const struct gl_format *format = &image->format;
    if (image_read_bits(request->gl, image, raw))
        return true;
    if (!pixels_init(raw, image->width, image->height, format->format, format->type))
        return fail(error, "its format has no known layout in bytes; use --format npy");
    if (!format->depth_bits) {
        pixels_convert(&texels->pixels, raw->format, raw->type, raw->data);
        return true;
    }
    AUTO(pixels_finish) struct pixels depth = {0}, stencil = {0};
    bool read = read_aspect(request, GL_DEPTH, &depth, error) &&
                (!format->stencil_bits || read_aspect(request, GL_STENCIL, &stencil, error));
    if (read)
        pixels_convert_depth(&depth, format->depth_bits, &stencil, raw->type, raw->data);
    return read;
}

static bool write_raw(struct image_request *request, const struct texels *texels, struct bytes *out, cJSON *answer,
                      struct error *error)
{
    const struct gl_image *image = &request->image;
    cJSON *layout = cJSON_AddObjectToObject(answer, "raw");
    if (image->format.block_bytes) {
        size_t size = compressed_size(&image->format, image->width, image->height, 1);
        json_add_enum(layout, "format", GROUP_InternalFormat, image->format.internal);
        if (!image_read_blocks(request->gl, image, bytes_reserve(out, size)))
            return fail(error, "this driver cannot give back those compressed blocks; use --format npy for its texels");
        out->size += size;
        return true;
    }
    AUTO(pixels_finish) struct pixels raw = {0};
    bool read = read_raw(request, texels, &raw, error);
    if (read) {
        json_add_enum(layout, "format", GROUP_PixelFormat, raw.format);
        json_add_enum(layout, "type", GROUP_PixelType, raw.type);
        bytes_append(out, raw.data, pixels_size(&raw));
    }
    return read;
}

static bool parse_file_format(const struct options *options, int *format, struct error *error)
{
    static const char *const names[FILE_FORMAT_COUNT] = {"png", "exr", "npy", "raw", "bin"};
    static const char *const for_png[] = {"channel", "range", "nan", "size"};
    *format = options_get(options, "output") ? -1 : FILE_PNG;
    if (!format_parse(options, names, FILE_FORMAT_COUNT, format, error))
        return false;
    if (*format < 0)
        return fail(error, "--output: end the name in .png, .exr, .npy or .raw, or give --format");
    for (size_t i = 0; *format != FILE_PNG && i < LENGTH(for_png); i++)
        if (options_get(options, for_png[i]))
            return fail(error, "--%s is for a PNG, and %s keeps all values; leave it out", for_png[i], names[*format]);
    return *format < FILE_RAW || !options_get(options, "flip") ||
           fail(error, "--flip: raw bytes always start with row 0; leave it out");
}

static bool write_file(struct image_request *request, const struct texels *texels, int format, struct asking *asking,
                       cJSON *answer, struct error *error)
{
    if (format == FILE_PNG)
        return write_png(texels, asking, answer, error);
    asking->media_type = format == FILE_EXR ? MEDIA_EXR : format == FILE_NPY ? MEDIA_NPY : MEDIA_RAW;
    if (format == FILE_NPY) {
        texels_write_npy(texels, &asking->attachment);
        return true;
    }
    return format == FILE_EXR ? texels_write_exr(texels, &asking->attachment, error)
                              : write_raw(request, texels, &asking->attachment, answer, error);
}

bool resource_read_image(struct catalog *catalog, const struct resource *resource, struct asking *asking, cJSON *answer,
                         struct error *error)
{
    const struct options *options = &asking->options;
    const char *text = entity_text(&resource->object->entity, resource->label);
    if (!resource->object->entity.shape.levels.count && resource->owner)
        return fail(error, "%s shows a buffer and has no image; ask for %s", text,
                    entity_id(&resource->owner->object->entity));
    if (!resource->object->entity.shape.levels.count)
        return fail(error, "%s has no image at that point; choose a later call", text);
    struct image_request request = {.gl = replay_gl(catalog->replay),
                                    .side = replay_side_context(catalog->replay, resource->context),
                                    /* The side context may have a default texture of its own. */
                                    .approximate = !resource->entity->name};
    struct texels texels = {0};
    int format;
    if (!parse_file_format(options, &format, error) ||
        !choose_image(resource->object, options, &request, answer, error) || !catalog_enter(catalog, resource, error) ||
        !read_aspect(&request, request.aspect, &texels.pixels, error))
        return false;
    texels.format = request.image.format;
    texels.aspect = request.aspect;
    if (options_get(options, "flip"))
        flip(&texels.pixels);
    cJSON_AddStringToObject(answer, "aspect", buffer_names[request.aspect - GL_COLOR]);
    json_add_count(answer, "width", request.image.width);
    json_add_count(answer, "height", request.image.height);
    describe_values(&texels, answer);
    bool done =
        describe_texel(&texels, options, answer, error) && write_file(&request, &texels, format, asking, answer, error);
    if (request.approximate)
        cJSON_ReplaceItemInObject(answer, "approximate", cJSON_CreateTrue());
    pixels_finish(&texels.pixels);
    gl_succeeded(request.gl);
    return done;
}
