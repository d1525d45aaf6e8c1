// Logic as a list of operations on blocks of bits.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    BLOCK_INPUTS = 11, // whose values all fit in one block
    BLOCK_WORDS = (1 << BLOCK_INPUTS) / 64,
};

typedef struct {
    _Alignas(64) uint64_t words[BLOCK_WORDS];
} BitBlock;

typedef enum {
    OPERATION_AND,
    OPERATION_AND_NOT,
    OPERATION_NOR,
    OPERATION_XOR,
} OperationKind;

typedef struct {
    OperationKind kind;
    uint32_t result, a, b; // blocks
} Operation;

typedef void ProgramKernel(const Operation *operations, size_t count, BitBlock *blocks);
ProgramKernel program_run_portable, program_run_avx2, program_run_avx512;
