#include "renderer.h"

#include "debug.h"

#include <stddef.h>

void renderer_init(struct renderer *renderer, int width, int height, const struct plant *plant)
{
    debug_init();
    glGenBuffers(1, &renderer->view_buffer);
    glBindBufferBase(GL_UNIFORM_BUFFER, BINDING_VIEW, renderer->view_buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof(struct view), NULL, GL_DYNAMIC_DRAW);
    debug_label(GL_BUFFER_KHR, renderer->view_buffer, "view");
    glEnable(GL_CULL_FACE);
    glDepthFunc(GL_LEQUAL); /* the sky lies on the far plane */

    scene_init(&renderer->scene);
    shadow_pass_init(&renderer->shadow);
    main_pass_init(&renderer->main, width, height);
    post_pass_init(&renderer->post, width, height);
    renderer->plant = plant;
    if (plant)
        plant->init(&renderer->main.target);
}

void renderer_draw(struct renderer *renderer, long long frame)
{
    const struct target *picture = &renderer->main.target;
    struct view view = view_at_frame(frame, (float)picture->width / picture->height);

    scene_animate(&renderer->scene, &view);
    glBufferSubData(GL_UNIFORM_BUFFER, 0, sizeof view, &view);
    glEnable(GL_DEPTH_TEST);

    debug_group_push("shadow pass");
    shadow_pass_draw(&renderer->shadow, &renderer->scene);
    debug_group_pop();

    debug_group_push("main pass");
    main_pass_draw(&renderer->main, &renderer->scene, renderer->shadow.map.texture);
    if (renderer->plant) {
        debug_group_push(renderer->plant->effect);
        renderer->plant->draw(&view, picture);
        debug_group_pop();
    }
    debug_group_pop();

    debug_group_push("post-process pass");
    glDisable(GL_DEPTH_TEST);
    post_pass_draw(&renderer->post, picture->texture);
    debug_group_pop();
}
