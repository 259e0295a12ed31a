/* The state view's texture units and image units. */
#include "common/gl/state/texture_parameters.h"
#include "replay/engine/program.h"
#include "replay/engine/replay.h"
#include "replay/questions/state/state_view.h"
#include "replay/questions/why/incomplete.h"

void put_shape(struct state_view *view, const struct shape *shape, int face, int level)
{
    const struct level *image = shape_level(shape, face, level);
    if (!image) {
        put_text(view, "no image");
        return;
    }
    put_text(view, texture_target_is_layered(shape->target) ? "%dx%dx%d" : "%dx%d", image->width, image->height,
             image->depth);
    put_enum(view, GROUP_InternalFormat, image->format.internal);
    if (shape->samples)
        put_text(view, "%d samples", shape->samples);
}

/* `sampler` is the replay's name for `owner`, or 0 if that is the bound texture. */
static void add_parameter(struct state_view *view, const struct texture_parameter *parameter, GLenum target,
                          const struct entity *owner, GLuint sampler)
{
    const struct gl_dispatch *gl = view->gl;
    GLenum pname = parameter->pname;
    GLfloat values[4] = {0};
    sampler ? gl->GetSamplerParameterfv(sampler, pname, values) : gl->GetTexParameterfv(target, pname, values);
    const struct entry *entry = entity_entry(owner, pname, 0);
    bool is_border = pname == GL_TEXTURE_BORDER_COLOR, is_default = true;
    for (int i = 0; i < (is_border ? 4 : 1); i++)
        is_default &= values[i] == parameter->initial && (!is_border || !entry || !entry->values[i].u);
    /* The four that every texture depends on are always shown, and the others once they have been set. */
    bool is_basic = pname >= GL_TEXTURE_MAG_FILTER && pname <= GL_TEXTURE_WRAP_T;
    if (is_default && !is_basic && (!entry || entry->set_by < 0))
        return;
    for (int i = 0; i < (is_border ? 4 : 1); i++) {
        if (is_border && entry && entry->border_type != TYPE_FLOAT)
            put_integer(view, entry->border_type == TYPE_INT ? (GLint)entry->values[i].u : entry->values[i].i);
        else if (is_border || parameter->is_float || pname == GL_TEXTURE_BASE_LEVEL || pname == GL_TEXTURE_MAX_LEVEL)
            put_float(view, values[i]);
        else if (pname >= GL_TEXTURE_SWIZZLE_R && pname <= GL_TEXTURE_SWIZZLE_A)
            put_enum(view, values[i] <= GL_ONE ? GROUP_BlendingFactor : GROUP_NONE, (GLenum)values[i]);
        else
            put_enum(view, GROUP_NONE, (GLenum)values[i]);
    }
    state_view_add(view, pname_text(pname), is_default, entry_set_by(owner, pname, 0));
}

static void add_sampling(struct state_view *view, GLuint unit, GLenum target)
{
    const struct gl_dispatch *gl = view->gl;
    const struct entity *sampler = entity_bound(view->context, GL_SAMPLER_BINDING, unit);
    GLuint sampler_name = sampler ? gl_integer(gl, GL_SAMPLER_BINDING) : 0;
    if (gl->can.sampler_objects)
        state_view_add_binding(view, "sampler", view->context, GL_SAMPLER_BINDING, unit);
    for (const struct texture_parameter *each = texture_parameters; each < texture_parameters + texture_parameter_count;
         each++) {
        bool is_samplers = sampler && !each->texture_only;
        if (gl_provides(gl, &each->providers) && texture_parameter_applies(each, target))
            add_parameter(view, each, target, is_samplers ? sampler : history_texture(view->history, target, unit),
                          is_samplers ? sampler_name : 0);
    }
}

struct unit_user {
    const char *name;
    GLint unit;
    GLenum target; /* 0 for an image */
};

struct units {
    ARRAY(struct unit_user) users;
    incomplete_list incomplete;
};

static bool put_users(struct state_view *view, const struct units *units, GLint unit, GLenum target)
{
    array_for_each(user, &units->users)
        if (user->unit == unit && user->target == target)
            put_text(view, "%s", user->name);
    return view->parts->child;
}

static void put_texture(struct state_view *view, const struct replay_object *texture, GLenum target)
{
    const struct shape *shape = &texture->entity.shape;
    size_t levels = shape->levels.count / (target == GL_TEXTURE_CUBE_MAP ? CUBE_FACES : 1);
    if (!texture->name && shape->levels.count)
        put_text(view, "the default texture");
    if ((texture->name || shape->levels.count) && target != GL_TEXTURE_BUFFER)
        put_shape(view, shape, 0, shape_lowest_level(shape));
    if (levels > 1)
        put_text(view, "%zu levels", levels);
}

static void add_texture_unit(struct state_view *view, const struct units *units, GLint unit,
                             const struct binding_point *point)
{
    const struct gl_dispatch *gl = view->gl;
    bool is_used = put_users(view, units, unit, point->target);
    if (!is_used && !entity_bound(view->context, point->binding, unit))
        return;
    state_view_enter(view, STATE_TEXTURES, SHORT_TEXT("unit %d, %s", unit, pname_text(point->target)));
    if (!is_used)
        put_text(view, "no sampler of the program");
    state_view_add_fact(view, "feeds", !is_used);
    gl->ActiveTexture(GL_TEXTURE0 + unit);
    const struct replay_object *texture = replay_bound_texture(view->replay, point->target);
    if (texture)
        put_texture(view, texture, point->target);
    state_view_add_binding(view, "texture", view->context, point->binding, unit);
    array_for_each(found, &units->incomplete) {
        if (found->unit == unit && found->target == point->target) {
            put_text(view, "%s", found->cause);
            state_view_add_fact(view, "incomplete", false);
            break;
        }
    }
    /* At a call that is not a draw, a bound texture is probably being set up, so its parameters matter too. */
    if (is_used || !record_is_draw(&view->walk.record))
        add_sampling(view, unit, point->target);
}

static void add_image_unit(struct state_view *view, const struct units *units, GLint unit)
{
    const struct entry *entry = entity_entry(view->context, GL_IMAGE_BINDING_NAME, unit);
    bool is_used = put_users(view, units, unit, 0);
    if (!is_used && !(entry && entry->object))
        return;
    state_view_enter(view, STATE_TEXTURES, SHORT_TEXT("image unit %d", unit));
    if (!is_used)
        put_text(view, "no image of the program");
    state_view_add_fact(view, "feeds", !is_used);
    if (entry && entry->object) {
        put_text(view, "level %d", (int)entry->values[0].i);
        put_text(view, entry->values[1].u ? "all layers" : "layer %d", (int)entry->values[2].i);
        put_enum(view, GROUP_NONE, entry->values[3].u);
        put_enum(view, GROUP_InternalFormat, gl_integer_at(view->gl, GL_IMAGE_BINDING_FORMAT, unit));
    }
    state_view_add_binding(view, "texture", view->context, GL_IMAGE_BINDING_NAME, unit);
}

static void list_users(const struct replay *replay, const struct replay_object *program, struct units *units)
{
    array_for_each(resource, &program_describe(replay, program)->resources)
        if (resource->kind == RESOURCE_SAMPLER || resource->kind == RESOURCE_IMAGE)
            *array_add(&units->users) = (struct unit_user){
                resource->variable->name, program_resource_binding(replay, program, resource), resource->target};
}

void state_view_add_textures(struct state_view *view)
{
    const struct gl_dispatch *gl = view->gl;
    struct units units = {0};
    for (int i = 0; i < view->program_count; i++)
        if (!view->programs[i].is_repeat)
            list_users(view->replay, view->programs[i].object, &units);
    incomplete_textures_find(view->replay, &units.incomplete);
    GLenum active = gl_integer(gl, GL_ACTIVE_TEXTURE);
    for (GLint unit = 0, count = gl_integer(gl, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS); unit < count; unit++)
        for (int i = 0; i < TEXTURE_TARGET_COUNT; i++)
            add_texture_unit(view, &units, unit, &texture_targets[i]);
    gl->ActiveTexture(active);
    for (GLint unit = 0, count = gl->can.image_units ? gl_integer(gl, GL_MAX_IMAGE_UNITS) : 0; unit < count; unit++)
        add_image_unit(view, &units, unit);
    array_finish(&units.users);
    array_finish(&units.incomplete);
}
