// Finds out by experiment what a circuit does not record: its latency, and how far apart its rows
// must be.
#pragma once

#include "extract/protocol.h"
#include "sim/miter.h"

// The ports are those that have a direction. The circuit is run on to where its cycle lets a row
// enter. Free `protocol` whatever the result.
bool survey_protocol(Circuit *circuit, Protocol *protocol, double deadline, Error *error);

// The experiment itself, for a caller that tries several choices of ports.
typedef struct {
    Pool *pool;
    Miter miter;
    uint64_t horizon; // by which any answer has come
    uint64_t cycle;   // of all that was seen to go on for ever
    double deadline;
    Error *error;
} Survey;

// Close `survey` whatever the result.
bool survey_open(Survey *survey, const Circuit *circuit, uint64_t cycle, double deadline,
                 Error *error);
void survey_close(Survey *survey);
// Lists the inputs, and then the outputs.
void survey_list_ports(const Circuit *circuit, Protocol *protocol);
// Sets the windows, which stay empty for an output that never answers. `cost` receives how unlikely
// the answers make this choice of directions.
bool survey_measure(const Survey *survey, Protocol *protocol, uint32_t *cost);
