// How a waveform names its variables.
#pragma once

#include "base/names.h"

// VCD has no quoting: a space would end a name, and a '$' could begin a keyword. They become '_',
// as for vcd_add_name. A name with neither is returned as it is. NULL if memory is out.
const char *vcd_choose_name(const char *name, const Names *taken, Names *given, Error *error);
// Adds a name to `given`, with a number after it if either list has it already.
const char *vcd_add_name(const char *name, const Names *taken, Names *given, Error *error);

// A scalar has 0 and 0.
void vcd_declare_variable(FILE *stream, size_t identifier, const char *name, int32_t left,
                          int32_t right);

// Letters only: VCD allows more, but '$' and '#' trip up simple readers.
static inline void vcd_write_identifier(FILE *stream, size_t number)
{
    do
        putc_unlocked('a' + (int)(number % 26), stream);
    while (number /= 26);
}
