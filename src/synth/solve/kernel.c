// Runs a program on blocks of bits. It is built once for each instruction set.
#include "engines/vector/bits.h"
#include "synth/solve/program.h"

#define FOR_EACH_PART _Pragma("GCC unroll 16") for (size_t i = 0; i < BLOCK_WORDS / LANES; i++)

void KERNEL_NAME(program_run)(const Operation *operations, size_t count, BitBlock *blocks)
{
    for (const Operation *operation = operations; operation < operations + count; operation++) {
        const Bits *a = (const Bits *)&blocks[operation->a],
                   *b = (const Bits *)&blocks[operation->b];
        Bits *result = (Bits *)&blocks[operation->result];
        if (operation->kind == OPERATION_AND)
            FOR_EACH_PART result[i] = a[i] & b[i];
        else if (operation->kind == OPERATION_AND_NOT)
            FOR_EACH_PART result[i] = a[i] & ~b[i];
        else if (operation->kind == OPERATION_NOR)
            FOR_EACH_PART result[i] = ~(a[i] | b[i]);
        else
            FOR_EACH_PART result[i] = a[i] ^ b[i];
    }
}
