/* The model of the program's GL objects: which name means which object, what images it has, and what is attached to
 * it. The engine, the state history and, through that, the outline and the export to C each fill a table of them. */
#pragma once

#include "common/gl/image/image.h"
#include "replay/file/capture_file.h"

/* In place of a call's number. */
enum { BEFORE_CAPTURE = -1, NO_CALL = -2 };

struct attachment {
    GLenum point;
    struct entity *object; /* held; NULL once detached */
    struct gl_call call;
};

struct label {
    uint64_t call;
    char *text;
};

struct buffer_write {
    uint64_t offset, size;
    int64_t call;
};

struct uniform_element {
    const char *name;
    bool continues; /* the array of the one before it */
};

/* One object over its whole life. A name that is deleted and given out again makes two. Each kind uses few of the
 * fields. */
struct entity {
    enum gl_object_kind kind;
    GLuint name;           /* the program's, or 0 for a default object */
    GLenum default_target; /* which of a context's default textures it is */
    uint32_t owner;        /* the share group, or the context if contexts do not share it */
    bool needs_owner;      /* to be named, because the capture has several */
    int64_t born;          /* the call that made it or first used it, or BEFORE_CAPTURE */
    struct shape shape;
    ARRAY(struct attachment) attachments;
    int references;
    void (*finish)(struct entity *entity);

    /* Only the state history fills in the rest. */
    int64_t died;               /* NO_CALL while it lives */
    struct entity *predecessor; /* the one that had the name before */
    uint32_t generation;        /* counts from 1 those that have had its name; 0 if it is the only one */
    ARRAY(struct label) labels;
    struct map entries;
    uint64_t revision; /* counts the changes of its entries */
    ARRAY(struct buffer_write) writes;
    int64_t exposed_by[2]; /* the last two calls by which the GPU could write to the buffer, or NO_CALL */
    ARRAY(struct uniform_element) uniforms, blocks;
    struct map locations, block_indices; /* from the program's number to the element's, stored plus 1 */
    int64_t linked_by;
};

/* The objects that have a name now, in all contexts. Its user may extend each, as the first member of a struct. */
struct entity_table {
    const struct capture_file *capture;
    size_t entity_size;
    void (*finish)(struct entity *entity); /* frees what the user has added to one */
    struct map by_key;
    struct map images; /* a struct level for each EGLImage, by its number */
    bool has_several_groups;
};

void entity_table_init(struct entity_table *table, const struct capture_file *capture, size_t entity_size,
                       void (*finish)(struct entity *entity));

/* Empties it. It can be filled again. */
void entity_table_clear(struct entity_table *table);

static inline bool kind_is_shared(enum gl_object_kind kind)
{
    return kind < OBJECT_FRAMEBUFFER;
}

static inline bool entity_is_shared(const struct entity *entity)
{
    return entity->name && kind_is_shared(entity->kind);
}

/* Contexts count from 1, and here they must be among the capture's. */
static inline uint32_t name_owner(const struct capture_file *capture, uint32_t context, enum gl_object_kind kind)
{
    return kind_is_shared(kind) ? capture->contexts.items[context - 1].group : context;
}

static inline uint64_t name_key(uint32_t owner, enum gl_object_kind kind, GLuint name)
{
    return (uint64_t)owner << 37 | (uint64_t)kind << 32 | name;
}

/* Where a table has it. This is the same in all tables. */
uint64_t entity_key(const struct entity *entity);

/* Returns NULL for 0, and for a name that the table lacks. */
static inline struct entity *entity_find(const struct entity_table *table, uint32_t context, enum gl_object_kind kind,
                                         GLuint name)
{
    return name ? map_get(&table->by_key, name_key(name_owner(table->capture, context, kind), kind, name)) : NULL;
}

/* Makes one, in place of any that has the name. `name` is not 0. */
struct entity *entity_add(struct entity_table *table, uint32_t context, enum gl_object_kind kind, GLuint name,
                          int64_t born);

/* A context's object 0, made on first use. `target` is a texture's, and 0 for the other kinds. */
struct entity *entity_default(struct entity_table *table, uint32_t context, enum gl_object_kind kind, GLenum target);

/* Takes its name away. */
void entity_remove(struct entity_table *table, struct entity *entity);

/* It lasts while it has a name or is held. Both take NULL. */
struct entity *entity_hold(const struct entity *entity);
void entity_release(const struct entity *entity);

/* An object that was deleted before the capture, and is still held, has a name of our making. */
static inline bool name_is_stand_in(GLuint name)
{
    return name > 0xf0000000u;
}

/* Its label at that call, or else the first that it gets later, or NULL. */
const char *entity_label(const struct entity *entity, uint64_t call);

/* Whether the command defines the images of, or attaches something to, the object that its target has bound. */
bool command_defines_storage(const struct gl_command *command);

/* Follows a call that succeeded, with the program's names in it: one that defines storage, for which `bound` is the
 * object, or one that makes a texture view or makes or ends an EGLImage. `gl` is asked which levels glGenerateMipmap
 * fills; if it is NULL, they start at 0. */
void entity_follow_storage(struct entity_table *table, uint32_t context, struct entity *bound,
                           const struct gl_call *call, const struct gl_dispatch *gl);

/* The image that was last attached there. `name` becomes that of `image`. Deleting an object does not show here. */
bool entity_attached_image(const struct entity *framebuffer, GLenum point, GLuint name, struct gl_image *image);

/* What glspyImageFrom makes its EGLImage from. */
struct image_source {
    struct entity *object;     /* NULL if the table lacks it */
    const struct level *level; /* NULL if that lacks the image */
    int layer;                 /* or face */
};

struct image_source image_source_find(const struct entity_table *table, const struct gl_call *call);
