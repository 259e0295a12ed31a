#include "profiler/code/code.h"

#include <capstone/capstone.h>
#include <elf.h>
#include <stdio.h>

#include "common/symbols/image.h"

enum { LARGEST_FUNCTION = 1 << 20 };

typedef ARRAY(struct code_range) range_list;

static void close_symbols(void *symbols)
{
    module_symbols_close(symbols);
}

void code_finder_finish(struct code_finder *finder)
{
    map_finish(&finder->symbols, close_symbols);
    places_finish(&finder->places);
}

static struct module_symbols *find_symbols(struct code_finder *finder, const struct profile *profile, uint32_t module)
{
    if (!finder->has_remembered)
        places_add_remembered(&finder->places);
    finder->has_remembered = true;
    if (!map_get(&finder->symbols, module))
        map_put(&finder->symbols, module, places_open(&finder->places, profile, &profile->modules.items[module]));
    return map_get(&finder->symbols, module);
}

/* Returns the innermost of the location's sites that is in the function, or NULL. */
static const struct site *site_in_function(const struct profile *profile, uint32_t location, uint32_t function)
{
    for (const struct site *site = innermost_site(profile, location); site <= outermost_site(profile, location); site++)
        if (site->function == function)
            return site;
    return NULL;
}

DEFINE_ORDER_BY(by_start, struct code_range, start)

static range_list find_ranges(const struct profile *profile, uint32_t function)
{
    range_list ranges = {0};
    for (uint32_t i = 0; i < profile->locations.count; i++) {
        const struct location *location = &profile->locations.items[i];
        if (location->code_size && location->code_size <= LARGEST_FUNCTION && site_in_function(profile, i, function))
            *array_add(&ranges) = (struct code_range){location->code_start, location->code_start + location->code_size};
    }
    array_sort(&ranges, by_start);
    return ranges;
}

static void note_line(const struct code *code, struct module_symbols *symbols, struct instruction *instruction)
{
    const struct function *function = &code->profile->functions.items[code->function];
    struct source_frames frames = module_symbols_find(symbols, instruction->address);
    instruction->is_own = frames.count == 1 && (function->is_unnamed || !function->source);
    for (size_t i = frames.count; i-- > 0;) {
        if (frames.items[i].key == function->key) {
            instruction->is_own = true;
            instruction->line = frames.items[i].line;
        }
    }
}

static void add_instruction(struct code *code, csh disassembler, const cs_insn *read, struct instruction *instruction)
{
    const char *last_operand = strrchr(read->op_str, ' ') ?: read->op_str;
    snprintf(instruction->mnemonic, sizeof instruction->mnemonic, "%s", read->mnemonic);
    snprintf(instruction->operands, sizeof instruction->operands, "%s", read->op_str);
    instruction->is_call = cs_insn_group(disassembler, read, CS_GRP_CALL) ||
                           (code->is_arm && (read->id == ARM64_INS_BL || read->id == ARM64_INS_BLR));
    if (instruction->is_call || cs_insn_group(disassembler, read, CS_GRP_JUMP))
        instruction->target =
            strchr(read->op_str, '[') ? 0 : strtoull(last_operand + strspn(last_operand, " #"), NULL, 0);
}

static void disassemble(struct code *code, csh disassembler, struct module_symbols *symbols, struct code_range range)
{
    const uint8_t *bytes = image_code(module_symbols_image(symbols), range);
    cs_insn *read = cs_malloc(disassembler);
    size_t left = bytes ? range.end - range.start : 0;
    for (uint64_t address = range.start; left > 0;) {
        struct instruction *instruction = array_add(&code->instructions);
        *instruction =
            (struct instruction){.address = address, .is_entry = address == range.start, .mnemonic = "(unknown)"};
        note_line(code, symbols, instruction);
        if (cs_disasm_iter(disassembler, &bytes, &left, &address, read)) {
            add_instruction(code, disassembler, read, instruction);
            continue;
        }
        size_t skipped = code->is_arm ? MIN(left, sizeof(uint32_t)) : 1;
        bytes += skipped;
        left -= skipped;
        address += skipped;
        code->unreadable_bytes += skipped;
    }
    cs_free(read, 1);
}

static void add_samples(struct code *code, const struct weights *weights)
{
    const struct profile *profile = code->profile;
    for (uint32_t leaf = 1; leaf < profile->nodes.count; leaf++) {
        uint32_t node = weights->of_node[leaf] ? leaf : 0;
        while (node && !site_in_function(profile, profile->nodes.items[node].location, code->function))
            node = profile->nodes.items[node].parent;
        const struct location *location = &profile->locations.items[profile->nodes.items[node].location];
        size_t after =
            node && location->code_size ? array_count_up_to(&code->instructions, address, location->address) : 0;
        struct instruction *instruction = after ? &code->instructions.items[after - 1] : NULL;
        if (instruction && instruction->address >= location->code_start) {
            *(node == leaf ? &instruction->self : &instruction->in_callees) += weights->of_node[leaf];
            instruction->is_own = true;
        }
    }
}

static bool open_disassembler(struct code *code, const struct image *image, csh *disassembler)
{
    int machine = image_machine(image);
    code->is_arm = machine == EM_AARCH64;
    cs_mode mode = code->is_arm ? CS_MODE_ARM : machine == EM_386 ? CS_MODE_32 : CS_MODE_64;
    return (code->is_arm || machine == EM_386 || machine == EM_X86_64) &&
           cs_open(code->is_arm ? CS_ARCH_ARM64 : CS_ARCH_X86, mode, disassembler) == CS_ERR_OK &&
           cs_option(*disassembler, CS_OPT_DETAIL, CS_OPT_ON) == CS_ERR_OK;
}

bool code_init(struct code *code, struct code_finder *finder, const struct profile *profile,
               const struct weights *weights, uint32_t function, struct error *error)
{
    *code = (struct code){.profile = profile, .function = function};
    uint32_t module = profile->functions.items[function].module;
    const char *path = text_of(profile, profile->modules.items[module].path);
    if (module <= MODULE_KERNEL || profile->modules.items[module].jit_pid)
        return fail(error, "%s is not in a binary file, so there is no assembly", function_name(profile, function));
    struct module_symbols *symbols = find_symbols(finder, profile, module);
    csh disassembler;
    if (!module_symbols_image(symbols))
        return fail(error, "assembly needs the binary, and %s is %s; give that build with --symbols", path,
                    module_symbols_state(symbols) == MODULE_CHANGED ? "another build now" : "missing");
    if (!open_disassembler(code, module_symbols_image(symbols), &disassembler))
        return fail(error, "%s is for a processor other than x86 and 64-bit ARM, so there is no assembly", path);
    range_list ranges = find_ranges(profile, function);
    uint64_t reached = 0;
    array_for_each(range, &ranges) {
        if (range->start >= reached)
            disassemble(code, disassembler, symbols, *range);
        reached = MAX(reached, range->end);
    }
    array_finish(&ranges);
    cs_close(&disassembler);
    add_samples(code, weights);
    return code->instructions.count ||
           fail(error, "the address range of %s is unknown, so there is no assembly", function_name(profile, function));
}

void code_finish(struct code *code)
{
    array_finish(&code->instructions);
}
