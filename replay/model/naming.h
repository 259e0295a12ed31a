/* How people name objects, and how objects are shown to them.
 *
 * `program:28` gives a kind and a name. `@2` after it adds the share group, or the context for the kinds that contexts
 * do not share, such as framebuffers. If a name was deleted and given out again, `#1` is the first object that had it
 * and `#all` is every one. `texture:0@2.1` is a default texture of context 2, with the index of its target. */
#pragma once

#include "common/options/settings.h"
#include "replay/file/call_text.h"
#include "replay/model/entity.h"

struct entity_selector {
    enum gl_object_kind kind; /* OBJECT_NONE for a number alone */
    struct range names, generations;
    bool has_owner, has_generations;
    uint32_t owner;
    int default_index; /* -1 unless given */
};

/* `vertex array 3`, `Vertex-Array:3` and `vertexarray3` are the same. After a kind, N-M and `all` are names too. */
bool entity_selector_parse(const char *text, struct entity_selector *selector);
bool entity_selector_matches(const struct entity_selector *selector, const struct entity *entity);

/* Appends what follows the name, such as "@2#1". */
void entity_selector_suffix(struct bytes *out, const struct entity_selector *selector);

typedef ARRAY(const struct entity *) entity_list;

/* Fails if two of the objects that `text` has selected have the same kind and name and differ in their owner, or with
 * `by_generation` in any way. The message lists them. It sorts the list. */
bool entities_check_distinct(entity_list *selected, bool by_generation, const char *text, struct error *error);

/* Sets the error that `text` fits all of these, and returns false. */
bool entities_refuse(const struct entity *const *entities, size_t count, const char *text, struct error *error);

/* The shortest text that selects it alone, such as `texture:3` or `program:28@2#1`. */
#define entity_id(entity) entity_id_in(&(struct short_text){0}, entity)
const char *entity_id_in(struct short_text *room, const struct entity *entity);

/* `texture 3 "grass"` or `texture 3@2`, with the label's control characters escaped. `label` may be NULL. */
#define entity_text(entity, label) entity_text_in(&(struct short_text){0}, entity, label)
const char *entity_text_in(struct short_text *room, const struct entity *entity, const char *label);

/* Adds `id`, `type`, `name`, `text`, and `label` if it has one. One that was deleted before the capture has `deleted`,
 * and a name that the program never knew. */
void entity_describe(cJSON *item, const struct entity *entity, const char *label);

/* Adds `draw` if the call is one, and `call`. */
void json_add_call(cJSON *item, const struct capture_file *capture, uint64_t call);

/* The words for buffers in options and answers: one for each aspect, and then "color0" to "color15". */
extern const char *const buffer_names[ASPECT_COUNT + MAX_COLOR_ATTACHMENTS];

/* The word for an attachment point: "color0", "depth" or "stencil". */
const char *attachment_name(GLenum point);

/* The word for an aspect in a sentence. */
static inline const char *aspect_noun(GLenum aspect)
{
    return aspect == GL_COLOR ? "colour" : buffer_names[aspect - GL_COLOR];
}
