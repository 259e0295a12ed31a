#include "interposer/guest/filter.h"

#include <linux/audit.h>
#include <linux/seccomp.h>
#include <string.h>

#if defined(__x86_64__)
#define ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined(__aarch64__)
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#else
#define ARCHITECTURE AUDIT_ARCH_ARM
#endif

static enum call_verdict verdict_of(uint32_t result)
{
    uint32_t action = result & SECCOMP_RET_ACTION_FULL;
    if (action == SECCOMP_RET_ALLOW || action == SECCOMP_RET_LOG)
        return CALL_ALLOWED;
    return action == SECCOMP_RET_ERRNO ? CALL_FAILS : CALL_IS_FATAL;
}

static uint32_t calculate(unsigned operation, uint32_t left, uint32_t right)
{
    switch (operation) {
    case BPF_ADD:
        return left + right;
    case BPF_SUB:
        return left - right;
    case BPF_MUL:
        return left * right;
    case BPF_DIV:
        return left / right;
    case BPF_AND:
        return left & right;
    case BPF_OR:
        return left | right;
    case BPF_XOR:
        return left ^ right;
    case BPF_LSH:
        return left << (right & 31);
    case BPF_RSH:
        return left >> (right & 31);
    default:
        return -left;
    }
}

static bool holds(unsigned condition, uint32_t left, uint32_t right)
{
    return condition == BPF_JEQ   ? left == right
           : condition == BPF_JGT ? left > right
           : condition == BPF_JGE ? left >= right
                                  : (left & right) != 0;
}

enum call_verdict filter_judge(const struct sock_filter *program, size_t length, long number,
                               const long arguments[SYSTEM_CALL_ARGUMENTS])
{
    struct seccomp_data data = {.nr = (int)number, .arch = ARCHITECTURE, .instruction_pointer = (uintptr_t)strlen};
    for (int i = 0; i < SYSTEM_CALL_ARGUMENTS; i++)
        data.args[i] = (unsigned long)arguments[i];
    uint32_t accumulator = 0, index = 0, scratch[BPF_MEMWORDS] = {0};
    for (uint64_t at = 0; at < length; at++) {
        struct sock_filter step = program[at];
        uint32_t operand = BPF_SRC(step.code) == BPF_X ? index : step.k, *word = &scratch[step.k % BPF_MEMWORDS];
        uint32_t *loaded = BPF_CLASS(step.code) == BPF_LD ? &accumulator : &index;
        unsigned operation = BPF_OP(step.code), mode = BPF_MODE(step.code);
        switch (BPF_CLASS(step.code)) {
        case BPF_LD:
        case BPF_LDX:
            if (mode != BPF_ABS)
                *loaded = mode == BPF_MEM ? *word : mode == BPF_LEN ? (uint32_t)sizeof data : step.k;
            else if (step.k <= sizeof data - sizeof *loaded)
                memcpy(loaded, (const char *)&data + step.k, sizeof *loaded);
            else
                return CALL_IS_FATAL;
            break;
        case BPF_ST:
            *word = accumulator;
            break;
        case BPF_STX:
            *word = index;
            break;
        case BPF_ALU:
            if (operation == BPF_DIV && operand == 0)
                return CALL_IS_FATAL;
            accumulator = calculate(operation, accumulator, operand);
            break;
        case BPF_JMP:
            at += operation == BPF_JA ? step.k : holds(operation, accumulator, operand) ? step.jt : step.jf;
            break;
        case BPF_RET:
            return verdict_of(BPF_RVAL(step.code) == BPF_A ? accumulator : step.k);
        default:
            if (BPF_MISCOP(step.code) == BPF_TAX)
                index = accumulator;
            else
                accumulator = index;
        }
    }
    return CALL_IS_FATAL;
}
