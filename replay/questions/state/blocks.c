/* The state view's uniform blocks, storage blocks and atomic counters, decoded from their buffers. */
#include <inttypes.h>

#include "common/format/file.h"
#include "replay/engine/program.h"
#include "replay/questions/state/state_view.h"

/* A variable of a block. In a storage block, the array of structures that holds it is described by its first. */
struct member {
    char *name;
    GLint type, count, outer_count, outer_stride;
    struct member_layout layout;
};

struct row {
    char *name;
    const struct member *member;
    uint64_t offset;
};

struct block {
    GLenum target;
    char *name;
    GLint binding, size;
    int64_t binding_set_by;
    ARRAY(struct member) members;
    ARRAY(struct row) rows;
    bool is_shortened;
};

struct buffer_range state_view_add_range(struct state_view *view, GLenum target, GLuint index)
{
    const struct entity *owner =
        target == GL_TRANSFORM_FEEDBACK_BUFFER ? history_feedback(view->history) : view->context;
    GLenum pname = indexed_buffer_pname(target);
    const struct entry *entry = entity_entry(owner, pname, index);
    struct buffer_range range = {.buffer = entry ? entry->object : NULL};
    if (range.buffer) {
        range.offset = entry->values[0].u;
        range.size = entry->values[1].u ?: UINT64_MAX;
        if (entry->values[1].u)
            put_text(view, "%" PRIu64 " bytes from %" PRIu64, range.size, range.offset);
        struct indexed_buffer bound = indexed_buffer_get(view->gl, target, index);
        range.name = bound.name;
        range.own_offset = bound.offset;
    }
    /* Binding the name of one that another context has deleted would make a new buffer. */
    range.name = view->gl->IsBuffer(range.name) && range.buffer && range.buffer->died == NO_CALL ? range.name : 0;
    uint64_t whole = range.name ? buffer_info_named(view->gl, range.name).size : 0;
    uint64_t rest = whole > range.own_offset ? whole - range.own_offset : 0;
    range.size = MIN(range.size, rest);
    state_view_add_binding(view, "buffer", owner, pname, index);
    return range;
}

/* How many elements to show of an array, which reaches to the buffer's end if it has no size. */
static uint64_t shown_count(struct block *block, GLint declared, uint64_t offset, GLint stride, uint64_t size,
                            uint64_t most)
{
    uint64_t count = declared                      ? (uint64_t)declared
                     : stride > 0 && size > offset ? (size - offset + stride - 1) / stride
                                                   : 0;
    bool is_long = block->target == GL_SHADER_STORAGE_BUFFER && count > most;
    block->is_shortened |= is_long;
    return is_long ? most : count;
}

static void list_rows(struct block *block, const struct member *member, uint64_t size, uint64_t most)
{
    const char *name = member->name, *outer = strstr(name, "[0]");
    size_t length = strlen(name);
    bool is_array = length > 3 && strcmp(name + length - 3, "[0]") == 0;
    length -= is_array ? 3 : 0;
    bool has_outer = outer && outer < name + length && member->outer_stride > 0;
    uint64_t outers =
        has_outer ? shown_count(block, member->outer_count, member->layout.offset, member->outer_stride, size, most)
                  : 1;
    for (uint64_t o = 0; o < outers; o++) {
        uint64_t start = member->layout.offset + o * member->outer_stride;
        uint64_t count =
            is_array ? shown_count(block, member->count, start, member->layout.array_stride, size, most) : 1;
        AUTO_FREE char *stem = has_outer ? text_format("%.*s[%" PRIu64 "]%.*s", (int)(outer - name), name, o,
                                                       (int)(name + length - outer - 3), outer + 3)
                                         : text_format("%.*s", (int)length, name);
        for (uint64_t i = 0; i < count; i++)
            *array_add(&block->rows) =
                (struct row){is_array ? text_format("%s[%" PRIu64 "]", stem, i) : text_copy(stem), member,
                             start + i * member->layout.array_stride};
    }
}

DEFINE_ORDER_BY(compare_rows, struct row, offset)

/* From the row's first byte to behind its last. */
static uint64_t row_extent(const struct row *row)
{
    const struct variable_type *type = variable_type_find(row->member->type) ?: variable_type_find(GL_INT);
    return member_component_offset(&row->member->layout, type, type->columns * type->rows - 1) + sizeof(GLint);
}

static void add_row(struct state_view *view, const struct row *row, const struct buffer_range *range,
                    const uint8_t *data)
{
    const struct member *member = row->member;
    const struct variable_type *type = variable_type_find(member->type) ?: variable_type_find(GL_INT);
    union uniform_value value = {0};
    for (int i = 0; i < type->columns * type->rows; i++)
        memcpy(&value.u[i], data + row->offset + member_component_offset(&member->layout, type, i), sizeof(GLint));
    int64_t set_by = buffer_written_by(range->buffer, range->offset + row->offset, row_extent(row));
    int64_t exposed_by = buffer_exposed_before(range->buffer, (int64_t)view->walk.call);
    struct state_value *added = state_view_add_variable(view, row->name, member->type, &value, set_by);
    added->offset = (int64_t)row->offset;
    added->perhaps_by = exposed_by >= set_by ? exposed_by : -1;
}

static const char *why_unreadable(struct state_view *view, const struct buffer_range *range, uint8_t *data)
{
    if (!range->name)
        return "the buffer has been deleted";
    struct buffer_info info = buffer_info_named(view->gl, range->name);
    if (info.mapping && !(info.access & GL_MAP_PERSISTENT_BIT_EXT))
        return "the buffer is mapped";
    return data && buffer_read(view->gl, range->name, range->own_offset, range->size, data)
               ? NULL
               : "this driver cannot read the buffer";
}

static void add_contents(struct state_view *view, struct block *block, struct buffer_range range)
{
    if (block->target != GL_SHADER_STORAGE_BUFFER)
        range.size = MIN(range.size, (uint64_t)block->size);
    uint8_t *data = malloc(range.size + 1);
    const char *obstacle = why_unreadable(view, &range, data);
    if (obstacle) {
        put_text(view, "unknown: %s", obstacle);
        state_view_add_fact(view, "contents", false);
    } else if (range.size < (uint64_t)block->size) {
        put_text(view, "the block needs %d bytes, and only %" PRIu64 " are bound", block->size, range.size);
        state_view_add_fact(view, "problem", false);
    }
    array_for_each(member, &block->members)
        list_rows(block, member, range.size, view->most_elements);
    array_sort(&block->rows, compare_rows);
    array_for_each(row, &block->rows)
        if (!obstacle && row->offset + row_extent(row) <= range.size)
            add_row(view, row, &range, data);
    /* With the hash, --diff also notices a change in the elements that are left out. */
    if (!obstacle && block->is_shortened) {
        put_text(view, "--elements shows more of the %" PRIu64 " bytes, whose hash is %016" PRIx64, range.size,
                 hash_bytes(data, range.size));
        state_view_add_fact(view, "the rest", false);
    }
    free(data);
}

/* Finishes the block. */
static void add_block(struct state_view *view, const struct stage_program *program, struct block *block)
{
    const char *kind = block->target == GL_UNIFORM_BUFFER          ? "uniform block"
                       : block->target == GL_SHADER_STORAGE_BUFFER ? "storage block"
                                                                   : "atomic counters";
    AUTO_FREE char *group = text_format(view->has_several_programs ? "%s %s of the %s program" : "%s %s", kind,
                                        block->name, shader_stage_name(program->stage));
    state_view_enter(view, STATE_BLOCKS, group);
    put_integer(view, block->binding);
    state_view_add(view, "binding", block->binding == 0, block->binding_set_by);
    struct buffer_range range = state_view_add_range(view, block->target, block->binding);
    if (range.buffer)
        add_contents(view, block, range);
    array_for_each(member, &block->members)
        free(member->name);
    array_for_each(row, &block->rows)
        free(row->name);
    array_finish(&block->members);
    array_finish(&block->rows);
    free(block->name);
}

static struct member uniform_member(const struct gl_dispatch *gl, GLuint program, GLuint index)
{
    struct member member = {.layout = member_layout_get(gl, program, index)};
    GLint room = gl_program_integer(gl, program, GL_ACTIVE_UNIFORM_MAX_LENGTH) + 1;
    gl->GetActiveUniform(program, index, room, NULL, &member.count, (GLenum *)&member.type,
                         member.name = memory_zeroed(room));
    return member;
}

static void add_uniform_block(struct state_view *view, const struct stage_program *program,
                              const struct variable *variable)
{
    const struct gl_dispatch *gl = view->gl;
    const struct entry *entry = program_entry(program->entity, GL_UNIFORM_BLOCK, variable->name);
    struct block block = {.target = GL_UNIFORM_BUFFER,
                          .name = text_copy(variable->name),
                          .binding_set_by = entry ? entry->set_by : program->entity->linked_by};
    GLuint name = program->object->name;
    GLint count = 0;
    gl->GetActiveUniformBlockiv(name, variable->location, GL_UNIFORM_BLOCK_BINDING, &block.binding);
    gl->GetActiveUniformBlockiv(name, variable->location, GL_UNIFORM_BLOCK_DATA_SIZE, &block.size);
    gl->GetActiveUniformBlockiv(name, variable->location, GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS, &count);
    AUTO_FREE GLint *indices = NEW_ARRAY(GLint, count);
    gl->GetActiveUniformBlockiv(name, variable->location, GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES, indices);
    for (GLint i = 0; i < count; i++)
        *array_add(&block.members) = uniform_member(gl, name, indices[i]);
    add_block(view, program, &block);
}

static GLint property(const struct gl_dispatch *gl, GLuint program, GLenum interface, GLuint index, GLenum pname)
{
    GLint value = 0;
    gl->GetProgramResourceiv(program, interface, index, 1, &pname, 1, NULL, &value);
    return value;
}

static char *resource_name(const struct gl_dispatch *gl, GLuint program, GLenum interface, GLuint index)
{
    GLint room = property(gl, program, interface, index, GL_NAME_LENGTH) + 1;
    char *name = memory_zeroed(room);
    gl->GetProgramResourceName(program, interface, index, room, NULL, name);
    return name;
}

static struct member storage_member(const struct gl_dispatch *gl, GLuint program, GLuint index)
{
    static const GLenum pnames[] = {GL_TYPE,   GL_ARRAY_SIZE,   GL_TOP_LEVEL_ARRAY_SIZE, GL_TOP_LEVEL_ARRAY_STRIDE,
                                    GL_OFFSET, GL_ARRAY_STRIDE, GL_MATRIX_STRIDE,        GL_IS_ROW_MAJOR};
    GLint v[LENGTH(pnames)] = {0};
    gl->GetProgramResourceiv(program, GL_BUFFER_VARIABLE, index, LENGTH(pnames), pnames, LENGTH(v), NULL, v);
    return (struct member){
        resource_name(gl, program, GL_BUFFER_VARIABLE, index), v[0], v[1], v[2], v[3], {v[4], v[5], v[6], v[7]}};
}

static void add_writable_blocks(struct state_view *view, const struct stage_program *program, GLenum interface)
{
    const struct gl_dispatch *gl = view->gl;
    bool is_storage = interface == GL_SHADER_STORAGE_BLOCK;
    GLuint name = program->object->name;
    GLint blocks = 0;
    gl->GetProgramInterfaceiv(name, interface, GL_ACTIVE_RESOURCES, &blocks);
    for (GLint index = 0; index < blocks; index++) {
        struct block block = {.target = is_storage ? GL_SHADER_STORAGE_BUFFER : GL_ATOMIC_COUNTER_BUFFER,
                              .binding = property(gl, name, interface, index, GL_BUFFER_BINDING),
                              .size = property(gl, name, interface, index, GL_BUFFER_DATA_SIZE),
                              .binding_set_by = program->entity->linked_by};
        block.name = is_storage ? resource_name(gl, name, interface, index) : text_format("at %d", block.binding);
        GLint count = property(gl, name, interface, index, GL_NUM_ACTIVE_VARIABLES);
        AUTO_FREE GLint *indices = NEW_ARRAY(GLint, count);
        gl->GetProgramResourceiv(name, interface, index, 1, &(GLenum){GL_ACTIVE_VARIABLES}, count, NULL, indices);
        for (GLint i = 0; i < count; i++)
            *array_add(&block.members) = (is_storage ? storage_member : uniform_member)(gl, name, indices[i]);
        add_block(view, program, &block);
    }
}

void state_view_add_blocks(struct state_view *view, const struct stage_program *program)
{
    array_for_each(block, &program_describe(view->replay, program->object)->variables.blocks)
        add_uniform_block(view, program, block);
    if (view->gl->can.storage_buffers) {
        add_writable_blocks(view, program, GL_SHADER_STORAGE_BLOCK);
        add_writable_blocks(view, program, GL_ATOMIC_COUNTER_BUFFER);
    }
}
