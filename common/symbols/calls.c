/* Recognises the call instruction before a return address, on x86 and 64-bit ARM. */
#include "common/symbols/parts.h"

enum { LONGEST_CALL = 7 };

static enum call_type x86_call_before(const uint8_t *end)
{
    enum { CALL = 0xe8, GROUP_5 = 0xff, CALL_IN_GROUP = 2 };
    for (int length = 2; length <= LONGEST_CALL; length++) {
        int mode = end[1 - length] >> 6, operation = end[1 - length] >> 3 & 7, base = end[1 - length] & 7;
        bool has_index = mode != 3 && base == 4;
        bool has_no_base = mode == 0 && (has_index && length > 2 ? end[2 - length] & 7 : base) == 5;
        int displacement = mode == 1 ? 1 : mode == 2 || has_no_base ? 4 : 0;
        if (end[-length] == GROUP_5 && operation == CALL_IN_GROUP && length == 2 + has_index + displacement)
            return INDIRECT_CALL;
    }
    return end[-5] == CALL ? DIRECT_CALL : NOT_A_CALL;
}

static enum call_type aarch64_call_before(const uint8_t *end)
{
    uint32_t instruction;
    memcpy(&instruction, end - sizeof instruction, sizeof instruction);
    bool is_bl = instruction >> 26 == 0x25, is_blr = (instruction & 0xfefff000) == 0xd63f0000;
    return is_bl ? DIRECT_CALL : is_blr ? INDIRECT_CALL : NOT_A_CALL;
}

enum call_type image_call_before(const struct image *image, uint64_t address)
{
    const uint8_t *code = image_code(image, (struct code_range){address - LONGEST_CALL, address});
    if (!code)
        return NOT_A_CALL;
    return (image_machine(image) == EM_AARCH64 ? aarch64_call_before : x86_call_before)(code + LONGEST_CALL);
}

uint64_t image_call_target(const struct image *image, uint64_t address)
{
    int32_t last;
    if (image_call_before(image, address) != DIRECT_CALL)
        return 0;
    memcpy(&last, image_code(image, (struct code_range){address - sizeof last, address}), sizeof last);
    return image_machine(image) == EM_AARCH64 ? address - sizeof last + ((int32_t)((uint32_t)last << 6) >> 4)
                                              : address + last;
}
