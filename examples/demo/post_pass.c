#include "post_pass.h"

#include "program.h"

enum { BLOOM_SHRINK = 4 };

/* Undoes encode(), up to a brightness of about 16. */
#define GLSL_DECODE "vec3 decode(vec3 stored) { return stored * stored / max(1.0 - stored * stored, 0.06); }\n"

static const char bright_source[] = GLSL_HEADER GLSL_DECODE
    "uniform sampler2D image;\n"
    "in vec2 uv;\n"
    "out vec4 color;\n"
    "void main() {\n"
    "    vec2 texel = 1.0 / vec2(textureSize(image, 0));\n"
    "    vec3 light = decode(texture(image, uv - texel).rgb) + decode(texture(image, uv + texel).rgb);\n"
    "    color = vec4(max(light * 0.5 - 0.9, 0.0) * 0.2, 1.0);\n"
    "}\n";

static const char blur_source[] =
    GLSL_HEADER "uniform sampler2D image;\n"
                "uniform vec2 blur_step;\n"
                "in vec2 uv;\n"
                "out vec4 color;\n"
                "vec3 pair(float reach) {\n"
                "    return texture(image, uv - blur_step * reach).rgb + texture(image, uv + blur_step * reach).rgb;\n"
                "}\n"
                "void main() {\n"
                "    color = vec4(texture(image, uv).rgb * 0.16 + pair(1.45) * 0.25 + pair(3.4) * 0.125 + pair(5.35) * "
                "0.045, 1.0);\n"
                "}\n";

static const char compose_source[] = GLSL_HEADER GLSL_DECODE
    "uniform sampler2D image, bloom;\n"
    "in vec2 uv;\n"
    "out vec4 color;\n"
    "// Hides stair steps by averaging along whichever edge runs through the pixel.\n"
    "vec3 smoothed() {\n"
    "    vec2 texel = 1.0 / vec2(textureSize(image, 0)), corner = texel * 0.5, other = vec2(corner.x, -corner.y);\n"
    "    float rising = texture(image, uv + corner).g - texture(image, uv - corner).g;\n"
    "    float falling = texture(image, uv + other).g - texture(image, uv - other).g;\n"
    "    vec2 edge = vec2(falling - rising, falling + rising);\n"
    "    vec2 along = clamp(edge / (min(abs(edge.x), abs(edge.y)) + 0.02) * 0.45, -1.0, 1.0) * texel;\n"
    "    return (texture(image, uv + along).rgb + texture(image, uv - along).rgb) * 0.5;\n"
    "}\n"
    "void main() {\n"
    "    vec3 light = decode(smoothed()) + texture(bloom, uv).rgb * 3.0;\n"
    "    light *= 1.15 - 1.3 * dot(uv - 0.5, uv - 0.5); // vignette\n"
    "    vec3 toned = light * (light + 0.06) / (light * (light + 0.45) + 0.14);\n"
    "    color = vec4(sqrt(toned), 1.0);\n"
    "}\n";

void post_pass_init(struct post_pass *pass, int width, int height)
{
    pass->screen = (struct target){.width = width, .height = height};
    pass->bloom = target_create("bloom", GL_RGBA8, width / BLOOM_SHRINK, height / BLOOM_SHRINK);
    pass->half_blurred = target_create("bloom, blurred across", GL_RGBA8, pass->bloom.width, pass->bloom.height);
    pass->bright_program = program_create("bright parts", cover_vertex_source, bright_source);
    pass->blur_program = program_create("blur", cover_vertex_source, blur_source);
    pass->compose_program = program_create("tone map", cover_vertex_source, compose_source);
    pass->blur_step = glGetUniformLocation(pass->blur_program, "blur_step");
}

static void filter(GLuint source, const struct target *destination)
{
    target_bind(destination);
    glBindTexture(GL_TEXTURE_2D, source);
    draw_cover();
}

void post_pass_draw(const struct post_pass *pass, GLuint scene_texture)
{
    glUseProgram(pass->bright_program);
    filter(scene_texture, &pass->bloom);

    glUseProgram(pass->blur_program);
    glUniform2f(pass->blur_step, 1.0f / pass->bloom.width, 0);
    filter(pass->bloom.texture, &pass->half_blurred);
    glUniform2f(pass->blur_step, 0, 1.0f / pass->bloom.height);
    filter(pass->half_blurred.texture, &pass->bloom);

    glUseProgram(pass->compose_program);
    glActiveTexture(GL_TEXTURE0 + UNIT_BLOOM);
    glBindTexture(GL_TEXTURE_2D, pass->bloom.texture);
    glActiveTexture(GL_TEXTURE0 + UNIT_IMAGE);
    filter(scene_texture, &pass->screen);
}
