#include "shadow_pass.h"

enum { MAP_SIDE = 512 };

static const char vertex_source[] =
    GLSL_VIEW GLSL_MESH_INPUTS "uniform mat4 placement;\n"
                               "void main() {\n"
                               "    gl_Position = world_to_shadow * (placement * vec4(position, 1.0));\n"
                               "}\n";

static const char fragment_source[] = GLSL_HEADER "void main() {}\n";

void shadow_pass_init(struct shadow_pass *pass)
{
    pass->map = target_create("shadow map", GL_DEPTH_COMPONENT16, MAP_SIDE, MAP_SIDE);
    pass->program = program_create("shadow", vertex_source, fragment_source);
    pass->placement = glGetUniformLocation(pass->program, "placement");
}

void shadow_pass_draw(const struct shadow_pass *pass, const struct scene *scene)
{
    target_bind(&pass->map);
    glClear(GL_DEPTH_BUFFER_BIT);
    glUseProgram(pass->program);
    for (int i = 0; i < OBJECT_COUNT; i++) {
        const struct object *object = &scene->objects[i];
        if (object->casts_shadow) {
            glUniformMatrix4fv(pass->placement, 1, GL_FALSE, object->placement.m);
            mesh_draw(&object->mesh);
        }
    }
}
