// The options that say how to drive a circuit that does not record it.
#pragma once

#include "circuit/circuit.h"
#include "circuit/duration.h"

typedef struct {
    Duration latency, cycle;
    Strings inputs, outputs;
} ProtocolArguments;

extern const Option protocol_options[];

bool protocol_arguments_apply(const ProtocolArguments *arguments, Circuit *circuit, Error *error);
