/* Unwinds one stack frame by its DWARF call frame information. The rule for each address is parsed once and cached;
 * libdw's own unwinder would parse it again for every sample. */
#include "common/symbols/parts.h"

#include <dwarf.h>

enum { DEEPEST_EXPRESSION = 16, START_CODE_SIZE = 256 };

struct expression {
    int target; /* the register that it restores */
    size_t first, count;
};

struct frame_rule {
    enum unwind_step step;
    int return_register;
    struct expression frame_address;
    ARRAY(struct expression) saved;
    ARRAY(Dwarf_Op) operations;
};

static struct expression keep(struct frame_rule *rule, int target, const Dwarf_Op *operations, size_t count)
{
    struct expression expression = {target, rule->operations.count, count};
    for (size_t i = 0; i < count; i++)
        *array_add(&rule->operations) = operations[i];
    return expression;
}

static void read_rule(Dwarf_Frame *frame, struct frame_rule *rule)
{
    Dwarf_Op room[3], *operations;
    size_t count;
    bool is_signal;
    rule->return_register = dwarf_frame_info(frame, NULL, NULL, &is_signal);
    if (rule->return_register < 0 || rule->return_register >= REGISTER_COUNT ||
        dwarf_frame_cfa(frame, &operations, &count) != 0 || count == 0)
        return;
    rule->step = is_signal ? STEP_INTERRUPTED : STEP_CALLER;
    rule->frame_address = keep(rule, REGISTER_SP, operations, count);
    for (int number = 0; number < REGISTER_COUNT; number++) {
        if (dwarf_frame_register(frame, number, room, &operations, &count) != 0)
            continue;
        /* Other registers without a rule keep their values: libdw calls rbx undefined, though calls preserve it. */
        if (count == 0 && operations && number == rule->return_register)
            rule->step = STEP_OUTERMOST;
        if (count > 0)
            *array_add(&rule->saved) = keep(rule, number, operations, count);
    }
}

static Dwarf_Frame *find_frame(struct image *image, uint64_t address)
{
    struct frame_rules *rules = &image->rules;
    Dwarf_Frame *frame = NULL;
    if (rules->found.count == 0)
        rules->for_exceptions = dwarf_getcfi_elf(image->elf);
    if (rules->for_exceptions && dwarf_cfi_addrframe(rules->for_exceptions, address, &frame) == 0)
        return frame;
    if (!rules->has_tried_debug)
        rules->debug = dwarf_begin_elf(image->elf, DWARF_C_READ, NULL);
    rules->has_tried_debug = true;
    Dwarf_CFI *for_debuggers = rules->debug ? dwarf_getcfi(rules->debug) : NULL;
    return for_debuggers && dwarf_cfi_addrframe(for_debuggers, address, &frame) == 0 ? frame : NULL;
}

static const struct frame_rule *rule_at(struct image *image, uint64_t address)
{
    struct frame_rule *rule = map_get(&image->rules.found, address);
    if (rule)
        return rule;
    rule = NEW(struct frame_rule);
    /* The dynamic loader's entry point has no unwind rule, but it is the outermost frame. */
    bool is_start = image->header.e_entry && address - image->header.e_entry < START_CODE_SIZE;
    rule->step = is_start ? STEP_OUTERMOST : STEP_NO_RULE;
    Dwarf_Frame *frame = find_frame(image, address);
    if (frame)
        read_rule(frame, rule);
    free(frame);
    map_put(&image->rules.found, address, rule);
    return rule;
}

static void destroy_rule(void *any)
{
    struct frame_rule *rule = any;
    array_finish(&rule->saved);
    array_finish(&rule->operations);
    free(rule);
}

void frame_rules_finish(struct frame_rules *rules)
{
    map_finish(&rules->found, destroy_rule);
    dwarf_cfi_end(rules->for_exceptions);
    dwarf_end(rules->debug);
}

struct machine {
    const struct registers *registers;
    struct stack_reader *stack;
    uint64_t frame_address;
    uint64_t values[DEEPEST_EXPRESSION];
    int depth;
    bool is_value; /* the result is the value itself, rather than its address */
};

static bool push(struct machine *machine, uint64_t value)
{
    if (machine->depth == DEEPEST_EXPRESSION)
        return false;
    machine->values[machine->depth++] = value;
    return true;
}

static bool push_register(struct machine *machine, uint64_t number, uint64_t offset)
{
    return number < REGISTER_COUNT && push(machine, machine->registers->values[number] + offset);
}

static bool combine(uint8_t atom, uint64_t *left, uint64_t right)
{
    switch (atom) {
    case DW_OP_plus:
        return *left += right, true;
    case DW_OP_minus:
        return *left -= right, true;
    case DW_OP_mul:
        return *left *= right, true;
    case DW_OP_and:
        return *left &= right, true;
    case DW_OP_shl:
        return *left <<= right % 64, true;
    case DW_OP_ge:
        return *left = (int64_t)*left >= (int64_t)right, true;
    default:
        return false;
    }
}

/* Runs one DWARF operation. Only those that compilers, linkers and libc use in unwind rules are supported. */
static bool operate(struct machine *machine, const Dwarf_Op *operation)
{
    uint8_t atom = operation->atom;
    uint64_t *top = machine->depth ? &machine->values[machine->depth - 1] : NULL;
    if (atom == DW_OP_call_frame_cfa)
        return push(machine, machine->frame_address);
    if (atom == DW_OP_plus_uconst)
        return top && combine(DW_OP_plus, top, operation->number);
    if (atom == DW_OP_bregx || atom == DW_OP_regx) {
        machine->is_value |= atom == DW_OP_regx;
        return push_register(machine, operation->number, atom == DW_OP_bregx ? operation->number2 : 0);
    }
    if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
        return push_register(machine, atom - DW_OP_breg0, operation->number);
    if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
        return push(machine, atom - DW_OP_lit0);
    if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
        return push(machine, operation->number);
    if (atom == DW_OP_stack_value)
        return machine->is_value = true;
    if (atom == DW_OP_deref)
        return top && machine->stack->read(machine->stack, *top, top);
    if (!top || (atom != DW_OP_drop && (machine->depth < 2 || !combine(atom, top - 1, *top))))
        return false;
    machine->depth--;
    return true;
}

static bool evaluate(struct machine *machine, const struct frame_rule *rule, const struct expression *expression,
                     uint64_t *result)
{
    machine->depth = 0;
    machine->is_value = expression == &rule->frame_address;
    for (size_t i = 0; i < expression->count; i++)
        if (!operate(machine, &rule->operations.items[expression->first + i]))
            return false;
    if (machine->depth == 0)
        return false;
    uint64_t top = machine->values[machine->depth - 1];
    return machine->is_value ? (*result = top, true) : machine->stack->read(machine->stack, top, result);
}

enum unwind_step image_step(struct image *image, uint64_t address, struct registers *registers,
                            struct stack_reader *stack)
{
    const struct frame_rule *rule = rule_at(image, address);
    if (rule->step != STEP_CALLER && rule->step != STEP_INTERRUPTED)
        return rule->step;
    struct machine machine;
    machine.registers = registers;
    machine.stack = stack;
    machine.frame_address = 0;
    struct registers caller = *registers;
    if (!evaluate(&machine, rule, &rule->frame_address, &machine.frame_address))
        return STEP_UNREADABLE;
    caller.values[REGISTER_SP] = machine.frame_address;
    /* A read may fail in an epilogue: a popped register's slot is below the stack pointer, but its value is right. */
    stack->return_slot = 0;
    array_for_each(saved, &rule->saved) {
        bool is_read = evaluate(&machine, rule, saved, &caller.values[saved->target]);
        if (saved->target != rule->return_register)
            continue;
        if (!is_read)
            return STEP_UNREADABLE;
        stack->return_slot = machine.is_value ? 0 : machine.values[machine.depth - 1];
    }
    /* Clear the top bits, which may hold an ARM pointer authentication code. */
    caller.values[REGISTER_PC] = caller.values[rule->return_register] & (UINT64_MAX >> 16);
    *registers = caller;
    return caller.values[REGISTER_PC] ? rule->step : STEP_OUTERMOST;
}
