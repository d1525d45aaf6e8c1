// Reads the columns of a readout from a run, one row for each clock cycle.
//
// The bits of one cycle show at different generations, which may be several cycles apart. So each
// tap has a queue of the cycles in which it was a head, and a row is complete once the run has
// passed its slowest tap. The queues hold only what has not been read, however long the run is.
#pragma once

#include "circuit/readout.h"
#include "sim/sim.h"

typedef struct {
    ARRAY(uint64_t) cycles;
    size_t next;
    uint64_t stray; // the first generation at which it fired between its readings, or UINT64_MAX
} TapQueue;

// All zeroes is a sampler that has not begun.
typedef struct {
    const Readout *readout;
    uint64_t period, lag;
    uint64_t cycle;   // of the next row
    uint64_t reached; // the generation up to which the firings have been collected
    TapQueue *queues; // by tap

    uint64_t *row;      // the values that were last read, as in wide.h
    size_t *first_word; // of each column in the row, and one past the last
} Sampler;

// Starts with the first cycle that has not begun before the circuit's generation. The readout must
// outlive it. Free `sampler` whatever the result.
bool sampler_create(Sampler *sampler, const Readout *readout, const Circuit *circuit, Error *error);
void sampler_free(Sampler *sampler);

// The Sim has the readout as its `tapped`, and has not passed the start of the next cycle.
bool sampler_watch(const Sampler *sampler, Sim *sim, Error *error);
// Takes in the Sim's traces, which may then be cleared.
bool sampler_collect(Sampler *sampler, const Sim *sim, Error *error);
// Reads the next row, which must be complete.
void sampler_read_row(Sampler *sampler);
// Passes over the rows before a later cycle.
void sampler_skip_to(Sampler *sampler, uint64_t cycle);

// The first cycle whose row is not complete at a generation.
static inline uint64_t sampler_end_at(const Sampler *sampler, uint64_t generation)
{
    return generation < sampler->lag ? 0 : (generation - sampler->lag) / sampler->period + 1;
}

static inline bool sampler_has_row(const Sampler *sampler)
{
    return sampler->cycle < sampler_end_at(sampler, sampler->reached);
}

static inline size_t sampler_words(const Sampler *sampler, size_t column)
{
    return sampler->first_word[column + 1] - sampler->first_word[column];
}

static inline uint64_t *sampler_value(const Sampler *sampler, size_t column)
{
    return sampler->row + sampler->first_word[column];
}
