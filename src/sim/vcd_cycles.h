// The part of a waveform that shows a circuit as a simulator of its source would: the scope
// `source` has a clock, the ports, and the signals in the scopes of their modules. The values of
// cycle n hold from generation n * period to the next cycle, and the clock rises between the two.
//
// A cycle's values are known only some time after it has started, so this part lags the run.
#pragma once

#include "sim/sampler.h"

// All zeroes is a waveform without this part.
typedef struct {
    Readout readout;
    Sampler sampler;
    bool has_clock;
    size_t first_identifier; // of the columns, which the clock's follows
    uint64_t *shown;         // the row that was last written
    bool is_unknown;         // and so `shown` does not count
    uint64_t falls_at;       // the generation of the clock's next fall, or UINT64_MAX
    uint64_t unknown_until;  // the cycles before this one are too many to write
} VcdCycles;

// `cycles` must stay where it is. Free it whatever the result.
bool vcd_cycles_create(VcdCycles *cycles, const Circuit *circuit, Error *error);
void vcd_cycles_free(VcdCycles *cycles);

bool vcd_cycles_declare(VcdCycles *cycles, size_t first_identifier, FILE *stream, Error *error);
// The values as a run starts.
void vcd_cycles_begin(VcdCycles *cycles, uint64_t start, FILE *stream);
void vcd_cycles_write_unknown(VcdCycles *cycles, FILE *stream);

bool vcd_cycles_collect(VcdCycles *cycles, const Sim *sim, Error *error);
// The first generation whose values the run has yet to show.
uint64_t vcd_cycles_known_until(const VcdCycles *cycles);
// The generation of the next change.
uint64_t vcd_cycles_next(const VcdCycles *cycles);
// Writes that change. A cycle that the run has yet to show is unknown.
void vcd_cycles_write_next(VcdCycles *cycles, FILE *stream);
