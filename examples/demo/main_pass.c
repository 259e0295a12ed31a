#include "main_pass.h"

#include "texture.h"

static const char lit_vertex_source[] = GLSL_VIEW GLSL_MESH_INPUTS
    "uniform mat4 placement;\n"
    "out vec3 world, facing, shadow_position;\n"
    "out vec2 uv;\n"
    "void main() {\n"
    "    world = (placement * vec4(position, 1.0)).xyz;\n"
    "    facing = mat3(placement) * normal;\n"
    "    uv = texture_coordinate;\n"
    "    // Lifted off the surface, so that it does not shadow itself.\n"
    "    shadow_position = (world_to_shadow * vec4(world + facing * 0.04, 1.0)).xyz * 0.5 + 0.5;\n"
    "    gl_Position = world_to_clip * vec4(world, 1.0);\n"
    "}\n";

static const char lit_fragment_source[] = GLSL_VIEW GLSL_SKY_LIGHT
    "uniform sampler2D image;\n"
    "uniform highp sampler2DShadow shadow_map;\n"
    "uniform vec3 tint, glow;\n"
    "uniform float metalness;\n"
    "in vec3 world, facing, shadow_position;\n"
    "in vec2 uv;\n"
    "out vec4 color;\n"
    "vec3 lamp(int i, vec3 normal, vec3 mirrored) {\n"
    "    vec3 offset = lamp_position[i] - world;\n"
    "    float nearness = inversesqrt(dot(offset, offset) + 0.01);\n"
    "    float matte = max(dot(normal, offset) * nearness, 0.0);\n"
    "    float gleam = max(dot(mirrored, offset) * nearness * 5.0 - 4.0, 0.0);\n"
    "    return lamp_color[i] * (matte + gleam * gleam * metalness * 4.0) * nearness * nearness * 1.6;\n"
    "}\n"
    "void main() {\n"
    "    vec3 normal = normalize(facing), ray = normalize(world - eye), mirrored = reflect(ray, normal);\n"
    "    vec3 albedo = texture(image, uv).rgb;\n"
    "    albedo *= albedo * tint;\n"
    "    vec3 sun = vec3(4.2, 2.0, 0.8) * texture(shadow_map, min(shadow_position, 1.0));\n"
    "    vec3 ambient = vec3(0.17, 0.15, 0.24) + vec3(-0.03, 0.0, 0.05) * normal.y\n"
    "                 + vec3(0.1, 0.045, 0.03) * (dot(normal, to_sun) + 0.8);\n"
    "    vec3 light = ambient + sun * max(dot(normal, to_sun), 0.0);\n"
    "    light += lamp(0, normal, mirrored) + lamp(1, normal, mirrored) + lamp(2, normal, mirrored);\n"
    "\n"
    "    float gleam = max(dot(mirrored, to_sun) * 6.0 - 5.0, 0.0), grazing = 1.0 + dot(ray, normal);\n"
    "    vec3 reflected = sky_light(mirrored) + sun * gleam * gleam * gleam;\n"
    "    grazing *= grazing;\n"
    "    light = albedo * (light + reflected * (metalness * 1.6 + grazing * grazing * 0.5)) + glow;\n"
    "\n"
    "    float far = dot(world - eye, world - eye) / 6000.0;\n"
    "    color = vec4(encode(mix(light, sky_light(ray) * 0.55, far * far / (far * far + 0.3))), 1.0);\n"
    "}\n";

static const char sky_fragment_source[] = GLSL_VIEW GLSL_SKY_LIGHT
    "uniform sampler2D image;\n"
    "in vec2 uv;\n"
    "out vec4 color;\n"
    "void main() {\n"
    "    vec3 ray = ray_through(uv), light = sky_light(ray);\n"
    "    float from_sun = 1.0 - dot(ray, to_sun);\n"
    "    light += vec3(1.0, 0.5, 0.18) * (0.0012 / (from_sun + 0.001) + 9.0 * step(from_sun, 0.0003));\n"
    "\n"
    "    vec2 overhead = ray.xz / (abs(ray.y) + 0.12) * 0.22 + seconds * 0.003;\n"
    "    float cloud = smoothstep(0.47, 0.7, textureLod(image, overhead, 0.0).r);\n"
    "    light = mix(light, light * 0.6 + vec3(0.6, 0.22, 0.15) / (0.7 + from_sun * 4.0), cloud);\n"
    "\n"
    "    vec2 peaks = textureLod(image, ray.xz * 0.7, 0.0).gb * vec2(0.17, 0.09) - vec2(0.01, 0.01);\n"
    "    vec2 covered = clamp((peaks - ray.y) * 500.0, 0.0, 1.0);\n"
    "    vec3 haze = sky_light(vec3(ray.x, 0.0, ray.z)) * 0.55;\n"
    "    light = mix(light, mix(haze, vec3(0.16, 0.08, 0.14), 0.3 + ray.y * 4.0), covered.x);\n"
    "    light = mix(light, mix(haze, vec3(0.07, 0.04, 0.09), min(0.3 + ray.y * 22.0, 0.85)), covered.y);\n"
    "    color = vec4(encode(light), 1.0);\n"
    "}\n";

void main_pass_init(struct main_pass *pass, int width, int height)
{
    pass->target = target_create("scene", GL_RGBA8, width, height);
    target_add_depth(&pass->target, "scene depth");
    pass->loses_knot = false;
    pass->clouds = texture_clouds();
    pass->sky_program = program_create("sky", cover_vertex_source, sky_fragment_source);
    pass->lit_program = program_create("lit", lit_vertex_source, lit_fragment_source);
    pass->placement = glGetUniformLocation(pass->lit_program, "placement");
    pass->tint = glGetUniformLocation(pass->lit_program, "tint");
    pass->glow = glGetUniformLocation(pass->lit_program, "glow");
    pass->metalness = glGetUniformLocation(pass->lit_program, "metalness");
}

static void draw_object(const struct main_pass *pass, const struct object *object)
{
    const struct material *material = &object->material;
    glBindTexture(GL_TEXTURE_2D, material->texture);
    glUniformMatrix4fv(pass->placement, 1, GL_FALSE, object->placement.m);
    glUniform3f(pass->tint, material->tint.x, material->tint.y, material->tint.z);
    glUniform3f(pass->glow, material->glow.x, material->glow.y, material->glow.z);
    glUniform1f(pass->metalness, material->metalness);
    mesh_draw(&object->mesh);
}

/* As if it were glass, which writes no depth; but glass must come after all that lies behind it. */
static void draw_knot_too_early(const struct main_pass *pass, const struct scene *scene)
{
    glDepthMask(GL_FALSE);
    draw_object(pass, scene->knot);
    glDepthMask(GL_TRUE);
}

void main_pass_draw(const struct main_pass *pass, const struct scene *scene, GLuint shadow_map)
{
    target_bind(&pass->target);
    glClearColor(0.05f, 0.06f, 0.1f, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glActiveTexture(GL_TEXTURE0 + UNIT_SHADOW_MAP);
    glBindTexture(GL_TEXTURE_2D, shadow_map);
    glActiveTexture(GL_TEXTURE0 + UNIT_IMAGE);

    glUseProgram(pass->lit_program);
    if (pass->loses_knot)
        draw_knot_too_early(pass, scene);
    for (int i = 0; i < OBJECT_COUNT; i++)
        if (!pass->loses_knot || &scene->objects[i] != scene->knot)
            draw_object(pass, &scene->objects[i]);

    /* Last, so that the depth test spares the pixels that are covered. */
    glUseProgram(pass->sky_program);
    glBindTexture(GL_TEXTURE_2D, pass->clouds);
    draw_cover();
}
