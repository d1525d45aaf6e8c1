#include "engines/vector/instruction_set.h"

#include <string.h>

const char *const instruction_set_names[INSTRUCTION_SETS] = {"avx512", "avx2", "portable"};

static bool is_supported(InstructionSet set)
{
#if defined(__x86_64__)
    if (set == SET_AVX512)
        return __builtin_cpu_supports("avx512f");
    if (set == SET_AVX2)
        return __builtin_cpu_supports("avx2");
#endif
    return set == SET_PORTABLE;
}

bool instruction_set_choose(const char *forced, InstructionSet *set, Error *error)
{
    for (*set = 0; *set < INSTRUCTION_SETS; ++*set)
        if (is_supported(*set) && (!forced || strcmp(forced, instruction_set_names[*set]) == 0))
            return true;
    return fail_system(error, "this CPU has no kernel '%s'; there are avx512, avx2 and portable",
                       forced ? forced : "");
}
