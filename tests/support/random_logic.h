// Small random logic, with a plain evaluator that shares nothing with src/logic but its structs.
#pragma once

#include "logic/logic.h"

// Its ports are i0, i1, ... and o0, o1, ...
Logic random_logic(int32_t inputs, int32_t registers, int32_t gates, int32_t outputs);

// The same, with two macros of four words of three bits among the gates. Each is read once or
// twice, and written up to twice.
Logic random_logic_with_memories(int32_t inputs, int32_t registers, int32_t gates, int32_t outputs);

// Bit i of each number is input, register or output i. The bits of the memories follow the
// registers.
uint64_t plain_first_state(const Logic *logic);
uint64_t plain_cycle(const Logic *logic, uint64_t inputs, uint64_t *state);
