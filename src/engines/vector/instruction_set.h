// The instruction sets that each kernel.c is built for, and the choice among them.
#pragma once

#include "base/error.h"

typedef enum {
    SET_AVX512,
    SET_AVX2,
    SET_PORTABLE,
    INSTRUCTION_SETS,
} InstructionSet;

// The builds of a kernel, as the initialiser of an array that InstructionSet indexes.
#if defined(__x86_64__)
#define KERNEL_BUILDS(name) &name##_avx512, &name##_avx2, &name##_portable
#else
#define KERNEL_BUILDS(name) NULL, NULL, &name##_portable
#endif

extern const char *const instruction_set_names[INSTRUCTION_SETS];

// The widest that this CPU has, unless `forced` names one.
bool instruction_set_choose(const char *forced, InstructionSet *set, Error *error);
