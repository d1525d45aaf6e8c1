// The options that say how to drive a circuit that does not record it.
#pragma once

#include "base/option.h"
#include "circuit/circuit.h"

typedef struct {
    OptionalCount latency, cycle;
    Strings inputs, outputs;
} ProtocolArguments;

extern const Option protocol_options[];

bool protocol_arguments_apply(const ProtocolArguments *arguments, Circuit *circuit, Error *error);
