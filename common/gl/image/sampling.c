#include "common/gl/image/sampling.h"

#include "common/base/bytes.h"
#include "common/gl/image/scratch.h"
#include "common/gl/program/shaders.h"

void level_isolate(struct state_undo *undo, const struct gl_image *image, GLenum aspect)
{
    const struct gl_dispatch *gl = undo->gl;
    GLenum target = image->target;
    bool has_levels = image->target != GL_TEXTURE_EXTERNAL_OES && !texture_target_is_multisample(image->target);
    STATE_CHANGE(undo, BindTexture, target, image->name);
    if (!texture_target_is_multisample(image->target)) {
        /* ES 2.0 has no base level: there, drawing at the level's size selects it. */
        bool by_size = !gl->can.texture_base_level && image->level > 0;
        STATE_CHANGE(undo, TexParameteri, target, GL_TEXTURE_MIN_FILTER,
                     by_size ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST);
        STATE_CHANGE(undo, TexParameteri, target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        STATE_CHANGE(undo, TexParameteri, target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        STATE_CHANGE(undo, TexParameteri, target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
    if (gl->can.texture_base_level && has_levels) {
        STATE_CHANGE(undo, TexParameteri, target, GL_TEXTURE_BASE_LEVEL, image->level);
        STATE_CHANGE(undo, TexParameteri, target, GL_TEXTURE_MAX_LEVEL, image->level);
        STATE_CHANGE(undo, TexParameteri, target, GL_TEXTURE_COMPARE_MODE, GL_NONE);
    }
    for (int channel = 0; gl->can.texture_swizzle && image->target != GL_TEXTURE_EXTERNAL_OES && channel < 4; channel++)
        STATE_CHANGE(undo, TexParameteri, target, GL_TEXTURE_SWIZZLE_R + channel, GL_RED + channel);
    if (gl->can.stencil_texturing && aspect != GL_COLOR)
        STATE_CHANGE(undo, TexParameteri, target, GL_DEPTH_STENCIL_TEXTURE_MODE,
                     aspect == GL_DEPTH ? GL_DEPTH_COMPONENT : GL_STENCIL_INDEX);
    if (gl->has.EXT_texture_sRGB_decode && has_levels && image->format.srgb)
        STATE_CHANGE(undo, TexParameteri, target, GL_TEXTURE_SRGB_DECODE_EXT, GL_DECODE_EXT);
}

/* What the shader writes. */
enum output {
    OUTPUT_BYTES,       /* the colour, to RGBA8 */
    OUTPUT_BITS,        /* the bits of each channel, to RGBA32UI */
    OUTPUT_DEPTH_BYTES, /* 24 bits of depth spread over RGBA8, for ES 2.0 */
};

/* `pick` holds the layer, the sample and a 3D texture's depth. */
#define INPUTS "uniform vec3 pick; %s vec2 place;\n"
#define CUBE_DIRECTION                                                                         \
    "vec3 direction() {\n"                                                                     \
    "    vec2 p = place * 2.0 - 1.0;\n"                                                        \
    "    float face = mod(pick.x + 0.5, 6.0), s = mod(face, 2.0) < 1.0 ? 1.0 : -1.0;\n"        \
    "    return face < 2.0 ? vec3(s, -p.y, -s * p.x) : face < 4.0 ? vec3(p.x, s, s * p.y)\n"   \
    "                                                             : vec3(s * p.x, -p.y, s);\n" \
    "}\n"

struct fetch {
    GLenum target;
    int version;
    const char *extension, *sampler, *expression;
};

static const struct fetch fetches[] = {
    {GL_TEXTURE_2D, 300, NULL, "sampler2D", "texelFetch(image, ivec2(gl_FragCoord.xy), 0)"},
    {GL_TEXTURE_3D, 300, NULL, "sampler3D", "texelFetch(image, ivec3(gl_FragCoord.xy, pick.x), 0)"},
    {GL_TEXTURE_2D_ARRAY, 300, NULL, "sampler2DArray", "texelFetch(image, ivec3(gl_FragCoord.xy, pick.x), 0)"},
    {GL_TEXTURE_CUBE_MAP, 300, NULL, "samplerCube", "texture(image, direction())"},
    {GL_TEXTURE_CUBE_MAP_ARRAY, 310, "texture_cube_map_array", "samplerCubeArray",
     "texture(image, vec4(direction(), floor((pick.x + 0.5) / 6.0)))"},
    {GL_TEXTURE_2D_MULTISAMPLE, 310, NULL, "sampler2DMS", "texelFetch(image, ivec2(gl_FragCoord.xy), int(pick.y))"},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, 310, "texture_storage_multisample_2d_array", "sampler2DMSArray",
     "texelFetch(image, ivec3(gl_FragCoord.xy, pick.x), int(pick.y))"},
    {GL_TEXTURE_2D, 100, NULL, "sampler2D", "texture2D(image, place)"},
    {GL_TEXTURE_3D, 100, "texture_3D", "sampler3D", "texture3D(image, vec3(place, (pick.x + 0.5) / pick.z))"},
    {GL_TEXTURE_CUBE_MAP, 100, NULL, "samplerCube", "textureCube(image, direction())"},
    {GL_TEXTURE_EXTERNAL_OES, 100, "EGL_image_external", "samplerExternalOES", "texture2D(image, place)"},
};

static const struct fetch *fetch_for(const struct gl_dispatch *gl, GLenum target)
{
    for (size_t i = 0; i < LENGTH(fetches); i++)
        if (fetches[i].target == target && (gl->can.glsl_es_300 || fetches[i].version == 100))
            return &fetches[i];
    return NULL;
}

/* GL_FLOAT, GL_INT or GL_UNSIGNED_INT. */
static GLenum sampled_type(const struct gl_format *format, GLenum aspect)
{
    if (aspect != GL_STENCIL && !gl_format_is_integer(format->format))
        return GL_FLOAT;
    return format->type == GL_BYTE || format->type == GL_SHORT || format->type == GL_INT ? GL_INT : GL_UNSIGNED_INT;
}

static void write_shader(struct bytes *source, const struct gl_dispatch *gl, const struct fetch *fetch, GLenum type,
                         enum output output)
{
    bool old = fetch->version == 100;
    bytes_printf(source, "#version %d%s\n", fetch->version == 310 ? gl->version.number * 10 : fetch->version,
                 old ? "" : " es");
    if (fetch->extension)
        bytes_printf(source, "#extension GL_OES_%s : enable\n#extension GL_EXT_%s : enable\n", fetch->extension,
                     fetch->extension);
    bytes_printf(source, GLSL_BEST_PRECISION INPUTS CUBE_DIRECTION, old ? "varying" : "in");
    bytes_printf(source, "uniform BEST %s%s image;\n",
                 type == GL_FLOAT ? ""
                 : type == GL_INT ? "i"
                                  : "u",
                 fetch->sampler);
    if (output == OUTPUT_DEPTH_BYTES)
        bytes_printf(source,
                     "void main() {\n"
                     "    float d = %s.r * 16777216.0;\n"
                     "    d = floor(d - d / 16777216.0 + (d < 8388608.0 ? 0.5 : 0.0));\n"
                     "    gl_FragColor = mod(floor(d / vec4(65536.0, 1.0, 256.0, 65536.0)), 256.0) / 255.0;\n"
                     "}",
                     fetch->expression);
    else if (old)
        bytes_printf(source, "void main() { gl_FragColor = %s; }", fetch->expression);
    else if (output == OUTPUT_BYTES)
        bytes_printf(source, "out vec4 texel; void main() { texel = %s; }", fetch->expression);
    else
        bytes_printf(source, "out uvec4 texel; void main() { texel = %s(%s); }",
                     type == GL_FLOAT ? "floatBitsToUint" : "uvec4", fetch->expression);
}

static struct state_undo bind_output(const struct gl_dispatch *gl, const struct gl_image *image, enum output output)
{
    struct state_undo undo = {.gl = gl};
    scratch_target_bind(&undo, output == OUTPUT_BITS ? GL_RGBA32UI : GL_RGBA, image->width, image->height, NULL);
    gl->Viewport(0, 0, image->width, image->height);
    gl->Disable(GL_DITHER);
    return undo;
}

static bool draw_texels(struct side_context *side, const struct gl_image *image, const struct fetch *fetch,
                        GLenum aspect, int sample, enum output output)
{
    const struct gl_dispatch *gl = side->gl;
    AUTO_FREE struct bytes source = {0};
    write_shader(&source, gl, fetch, sampled_type(&image->format, aspect), output);
    GLuint program = side_context_use_program(side, bytes_text(&source));
    if (!program)
        return false;
    gl->Uniform3f(gl->GetUniformLocation(program, "pick"), image->layer, sample, image->depth);
    struct state_undo undo = {.gl = gl};
    level_isolate(&undo, image, aspect);
    cover_draw(gl);
    state_undo(&undo);
    return gl_succeeded(gl);
}

/* Some ES 2.0 GPUs, such as the Mali-400, have only 16-bit floats in fragment shaders. */
static bool has_highp(const struct gl_dispatch *gl)
{
    GLint range[2], bits = 0;
    gl->GetShaderPrecisionFormat(GL_FRAGMENT_SHADER, GL_HIGH_FLOAT, range, &bits);
    return bits > 0;
}

static enum read_quality sample_texture(struct side_context *side, const struct gl_image *image, GLenum aspect,
                                        int sample, struct pixels *out)
{
    const struct gl_dispatch *gl = side->gl;
    const struct gl_format *format = &image->format;
    const struct fetch *fetch = fetch_for(gl, image->target);
    if (!fetch || image->lacks_faces || (!gl->can.texture_base_level && image->lacks_levels))
        return READ_FAILED;
    if (aspect == GL_DEPTH && !has_highp(gl))
        return READ_FAILED;
    enum { MOST_MEDIUMP_TEXELS = 1024 };
    bool hits_every_texel =
        (image->width <= MOST_MEDIUMP_TEXELS && image->height <= MOST_MEDIUMP_TEXELS) || has_highp(gl);
    bool bytes_suffice = gl_format_fits_bytes(format) && !format->srgb;
    enum output output = fetch->version == 100 && aspect == GL_DEPTH ? OUTPUT_DEPTH_BYTES
                         : fetch->version == 100 || bytes_suffice    ? OUTPUT_BYTES
                                                                     : OUTPUT_BITS;
    struct state_undo undo = bind_output(gl, image, output);
    bool done = draw_texels(side, image, fetch, aspect, sample, output) &&
                pixels_read(gl, image->width, image->height, output == OUTPUT_BITS ? GL_RGBA_INTEGER : GL_RGBA,
                            output == OUTPUT_BITS ? GL_UNSIGNED_INT : GL_UNSIGNED_BYTE, out);
    state_undo(&undo);
    if (!done)
        return READ_FAILED;
    if (output == OUTPUT_BYTES)
        return bytes_suffice && hits_every_texel ? READ_EXACT : READ_APPROXIMATE;
    if (output == OUTPUT_DEPTH_BYTES) {
        pixels_reinterpret(out, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT);
        return READ_APPROXIMATE;
    }

    GLenum type = sampled_type(format, aspect);
    if (aspect == GL_STENCIL)
        pixels_reinterpret(out, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE);
    else
        pixels_reinterpret(out,
                           aspect == GL_DEPTH ? GL_DEPTH_COMPONENT
                           : type == GL_FLOAT ? GL_RGBA
                                              : GL_RGBA_INTEGER,
                           type);
    if (format->srgb)
        pixels_encode_srgb(out);
    bool is_wide_fixed_depth = aspect == GL_DEPTH && format->depth_bits > 16 && !gl_format_is_float_depth(format);
    return is_wide_fixed_depth ? READ_APPROXIMATE : READ_EXACT;
}

/* Moves each guess one level towards the depth that was sampled. Returns whether all were right already. */
static bool correct_guesses(uint32_t *guesses, const float *of_guesses, const float *sampled, size_t count)
{
    const uint32_t one_level = 1 << 8;
    bool all_right = true;
    for (size_t i = 0; i < count; i++) {
        all_right &= of_guesses[i] == sampled[i];
        if (of_guesses[i] < sampled[i] && guesses[i] <= UINT32_MAX - one_level)
            guesses[i] += one_level;
        else if (of_guesses[i] > sampled[i] && guesses[i] >= one_level)
            guesses[i] -= one_level;
    }
    return all_right;
}

/* A float only just holds 24 bits, and drivers round them to it in their own ways. So upload a guess at the levels
 * and sample that, until it gives the same floats. On success the depth becomes those levels. */
static bool find_depth_levels(struct side_context *side, struct pixels *depth)
{
    enum { MOST_ROUNDS = 4 };
    const struct gl_dispatch *gl = side->gl;
    struct gl_image probe = {.target = GL_TEXTURE_2D,
                             .width = depth->width,
                             .height = depth->height,
                             .format = gl_format_describe(GL_DEPTH24_STENCIL8, 0, 0)};
    struct pixels guesses, sampled;
    if (!pixels_init(&guesses, depth->width, depth->height, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT))
        return false;
    pixels_convert_depth(depth, 24, NULL, GL_UNSIGNED_INT_24_8, guesses.data);
    gl->GenTextures(1, &probe.name);
    bool found = false;
    for (int round = 0; round < MOST_ROUNDS && !found; round++) {
        gl->BindTexture(GL_TEXTURE_2D, probe.name);
        gl->TexImage2D(GL_TEXTURE_2D, 0, probe.format.internal, probe.width, probe.height, 0, probe.format.format,
                       probe.format.type, guesses.data);
        if (sample_texture(side, &probe, GL_DEPTH, 0, &sampled) == READ_FAILED)
            break;
        found = correct_guesses(guesses.data, sampled.data, depth->data, (size_t)depth->width * depth->height);
        pixels_finish(&sampled);
    }
    gl->DeleteTextures(1, &probe.name);
    pixels_finish(found ? depth : &guesses);
    if (!found)
        return false;
    /* Widened as GL does it, so that the last level is the far plane. */
    uint32_t *levels = guesses.data;
    for (size_t i = 0; i < (size_t)guesses.width * guesses.height; i++)
        levels[i] = (levels[i] & ~0xffu) | levels[i] >> 24;
    *depth = guesses;
    return true;
}

/* Each of eight draws passes where one bit is set, and adds that bit's value to the colour. */
static enum read_quality test_stencil(struct side_context *side, const struct gl_image *image, struct pixels *out)
{
    const struct gl_dispatch *gl = side->gl;
    struct state_undo undo = bind_output(gl, image, OUTPUT_BYTES);
    GLuint program = side_context_use_program(side, "uniform mediump float value;\n"
                                                    "void main() { gl_FragColor = vec4(value); }");
    bool done = program && gl_image_attach(gl, GL_FRAMEBUFFER, image);
    if (done) {
        gl->Clear(GL_COLOR_BUFFER_BIT);
        gl->Enable(GL_STENCIL_TEST);
        gl->Enable(GL_BLEND);
        gl->BlendFunc(GL_ONE, GL_ONE);
        for (int bit = 1; bit <= UINT8_MAX; bit *= 2) {
            gl->StencilFunc(GL_EQUAL, bit, bit);
            gl->Uniform1f(gl->GetUniformLocation(program, "value"), (float)bit / UINT8_MAX);
            cover_draw(gl);
        }
        gl->Disable(GL_BLEND);
        gl->Disable(GL_STENCIL_TEST);
        done = pixels_read(gl, image->width, image->height, GL_RGBA, GL_UNSIGNED_BYTE, out);
    }
    state_undo(&undo);
    if (done)
        pixels_reinterpret(out, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE);
    return done ? READ_EXACT : READ_FAILED;
}

enum read_quality image_sample(const struct gl_dispatch *gl, struct side_context *side, const struct gl_image *image,
                               GLenum aspect, int sample, struct pixels *out)
{
    if (!side_context_enter(side, gl))
        return READ_FAILED;
    enum read_quality quality = aspect == GL_STENCIL && image->samples == 0
                                    ? test_stencil(side, image, out)
                                    : sample_texture(side, image, aspect, sample, out);
    if (quality == READ_APPROXIMATE && aspect == GL_DEPTH && image->format.depth_bits == 24 && out->type == GL_FLOAT &&
        find_depth_levels(side, out))
        quality = READ_EXACT;
    gl_succeeded(gl);
    side_context_leave(side);
    return quality;
}
