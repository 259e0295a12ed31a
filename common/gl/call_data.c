#include "common/gl/call_data.h"

#include "common/gl/draw.h"
#include "common/gl/image/formats.h"
#include "common/gl/state/pixel_store.h"

static size_t product(int64_t count, size_t size)
{
    size_t total;
    return count < 0 || size == 0 || __builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total;
}

size_t call_element_size(const struct gl_param *param)
{
    return param->rule == DATA_INDEX_LISTS ? sizeof(uint64_t) : gl_type_size(param->type);
}

/* How many values a query writes. Where that may be none, the answer is 0. */
static int answer_length(const struct gl_call *call)
{
    switch (gl_call_get(call, ROLE_PNAME, gl_call_get(call, ROLE_TARGET, 0))) {
    case GL_COMPRESSED_TEXTURE_FORMATS:
    case GL_SHADER_BINARY_FORMATS:
    case GL_PROGRAM_BINARY_FORMATS:
    case GL_WINDOW_RECTANGLE_EXT:
        return 0;
    case GL_DEPTH_RANGE:
    case GL_MAX_VIEWPORT_DIMS:
    case GL_ALIASED_LINE_WIDTH_RANGE:
    case GL_ALIASED_POINT_SIZE_RANGE:
        return 2;
    case GL_VIEWPORT:
    case GL_SCISSOR_BOX:
    case GL_COLOR_CLEAR_VALUE:
    case GL_COLOR_WRITEMASK:
    case GL_BLEND_COLOR:
        return 4;
    default:
        return gl_call_get(call, ROLE_COUNT, 1) > 0;
    }
}

/* How many values a parameter of a texture, a light, the material or the texture environment has. */
static int parameter_length(GLenum pname)
{
    switch (pname) {
    case GL_TEXTURE_BORDER_COLOR:
    case GL_TEXTURE_SWIZZLE_RGBA:
    case GL_TEXTURE_ENV_COLOR:
    case GL_AMBIENT:
    case GL_DIFFUSE:
    case GL_AMBIENT_AND_DIFFUSE:
    case GL_SPECULAR:
    case GL_EMISSION:
    case GL_POSITION:
        return 4;
    case GL_SPOT_DIRECTION:
    case GL_COLOR_INDEXES:
        return 3;
    default:
        return 1;
    }
}

size_t call_data_size(const struct gl_call *call, int index)
{
    const struct gl_param *param = &gl_call_command(call)->params[index];
    size_t element = call_element_size(param);
    switch (param->rule) {
    case DATA_ARRAY:
        return product(param->related < 0 ? 1 : call->args[param->related].i, param->factor * element);
    case DATA_UNPACK:
    case DATA_PACK:
        return pixel_call_size(call);
    case DATA_COMPRESSED:
        return product(gl_call_get(call, ROLE_IMAGE_SIZE, -1), 1);
    case DATA_TEXEL:
        return product(1, pixel_size(gl_call_get(call, ROLE_FORMAT, 0), gl_call_get(call, ROLE_TYPE, 0)));
    case DATA_CLEAR_VALUE:
        return (call->args[0].u == GL_COLOR ? 4 : 1) * element;
    case DATA_PARAMETER:
        return parameter_length(gl_call_get(call, ROLE_PNAME, 0)) * element;
    case DATA_INDICES:
        return product(gl_call_get(call, ROLE_COUNT, -1), index_size(gl_call_get(call, ROLE_TYPE, 0)));
    case DATA_INDEX_LISTS:
        return product(gl_call_get(call, ROLE_DRAW_COUNT, -1), element);
    case DATA_ANSWER:
        return answer_length(call) * element;
    default:
        return SIZE_MAX;
    }
}

size_t call_array_length(const struct gl_call *call, int index)
{
    size_t size = call_data_size(call, index);
    if (size == SIZE_MAX || !gl_pointer(call->args[index]))
        return 0;
    return size / call_element_size(&gl_call_command(call)->params[index]);
}
