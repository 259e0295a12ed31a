/* What a context can do, by name. Code asks `gl->can.sampler_objects` and never compares version numbers, because the
 * same number means different things in OpenGL ES and in desktop OpenGL. */
#pragma once

#include "khronos/commands.h"

enum gl_api { GL_API_NONE, GL_API_ES, GL_API_DESKTOP };

struct gl_version {
    enum gl_api api;
    int number; /* ten times the major version, plus the minor */
};

/* Each row gives a feature, the first ES version that has it, the first desktop version, and any extensions that
 * bring it to an earlier one. */
#define GL_FEATURES(X)                                                                                           \
    X(attachment_queries, 30, 30) /* the sizes, type and encoding of a framebuffer's attachments */              \
    X(buffer_map_queries, 30, 30) /* the range and access of a mapping */                                        \
    X(buffer_storage, 0, 44, EXT_ID_EXT_buffer_storage, EXT_ID_ARB_buffer_storage)                               \
    X(compute_shaders, 31, 43)                                                                                   \
    X(context_flags, 32, 30)                                                                                     \
    X(depth_filter_rule, 30, 0) /* a sized depth texture is incomplete if it is filtered without a comparison */ \
    X(glsl_es_100, 20, 41, EXT_ID_ARB_ES2_compatibility)                                                         \
    X(glsl_es_300, 30, 43) /* and with it texelFetch, gl_FragDepth and integer render targets */                 \
    X(half_float_filtering, 30, 30, EXT_ID_OES_texture_half_float_linear)                                        \
    X(image_units, 31, 42, EXT_ID_ARB_shader_image_load_store)                                                   \
    X(integer_attributes, 30, 30)                                                                                \
    X(multisample_renderbuffers, 30, 30)                                                                         \
    X(multisample_textures, 31, 32)                                                                              \
    X(npot_textures, 30, 20, EXT_ID_OES_texture_npot) /* with mipmaps and every wrap mode */                     \
    X(occlusion_queries, 30, 33, EXT_ID_EXT_occlusion_query_boolean, EXT_ID_ARB_occlusion_query2)                \
    X(pixel_buffers, 30, 21, EXT_ID_NV_pixel_buffer_object)                                                      \
    X(pixel_subimages, 30, 12) /* glPixelStorei's row length, image height and skips */                          \
    X(primitive_restart, 30, 43)                                                                                 \
    X(program_interface_queries, 31, 43, EXT_ID_ARB_program_interface_query)                                     \
    X(query_buffers, 0, 44, EXT_ID_ARB_query_buffer_object)                                                      \
    X(rasterizer_discard, 30, 30)                                                                                \
    X(rgba8_renderbuffers, 30, 30, EXT_ID_OES_rgb8_rgba8)                                                        \
    X(sample_count_queries, 0, 15) /* GL_SAMPLES_PASSED */                                                       \
    X(sampler_objects, 30, 33, EXT_ID_ARB_sampler_objects)                                                       \
    X(separate_programs, 31, 41)                                                                                 \
    X(shaders, 20, 20)                                                                                           \
    X(sized_texture_formats, 30, 30)                                                                             \
    X(stencil_texturing, 31, 43)                                                                                 \
    X(storage_buffers, 31, 43, EXT_ID_ARB_shader_storage_buffer_object) /* and atomic counters */                \
    X(surfaceless, 0, 10, EXT_ID_OES_surfaceless_context)                                                        \
    X(texture_base_level, 30, 12)                                                                                \
    X(texture_max_level, 30, 12, EXT_ID_APPLE_texture_max_level)                                                 \
    X(texture_swizzle, 30, 33)                                                                                   \
    X(timer_queries, 0, 33, EXT_ID_EXT_disjoint_timer_query, EXT_ID_ARB_timer_query)                             \
    X(transform_feedback, 30, 40, EXT_ID_ARB_transform_feedback2) /* with its objects, and pausing */            \
    X(uniform_buffers, 30, 31, EXT_ID_ARB_uniform_buffer_object)                                                 \
    X(vertex_attrib_binding, 31, 43)                                                                             \
    X(viewport_arrays, 0, 41, EXT_ID_OES_viewport_array, EXT_ID_ARB_viewport_array)

struct gl_features {
#define X(name, ...) bool name;
    GL_FEATURES(X)
#undef X
    /* A desktop core profile has neither of these. */
    bool fixed_function; /* also in ES 1.x */
    bool immediate_mode; /* and display lists */
};

/* Reads a GL_VERSION string. Its API is GL_API_NONE if it is NULL or is not one. */
struct gl_version gl_version_parse(const char *text);

/* Whether `version` is at least `number` of this API. A `number` of 0 means "in no version", and gives false. */
static inline bool gl_version_reaches(struct gl_version version, enum gl_api api, int number)
{
    return version.api == api && number && version.number >= number;
}

static inline bool gl_version_is_es1(struct gl_version version)
{
    return version.api == GL_API_ES && version.number < 20;
}

static inline const char *gl_api_name(enum gl_api api)
{
    return api == GL_API_ES ? "OpenGL ES" : "desktop OpenGL";
}

/* `ids` ends with EXT_ID_COUNT. */
bool gl_has_any_extension(const bool extensions[EXT_ID_COUNT], const uint16_t *ids);

struct gl_features gl_features_of(struct gl_version version, const bool extensions[EXT_ID_COUNT]);
