// From an elaborated design to synchronous logic.
#pragma once

#include "synth/verilog/elaborate.h"
#include "synth/verilog/top.h"

// `signals` are the patterns of wires to keep. Free `top` whatever the result.
bool synthesize(const Elaborated *elaborated, const Strings *signals, TopModule *top, Error *error);
// The same for a module that is gates, flip-flops and latches already. It needs no Yosys.
bool synthesize_ready(const json_t *module, const Strings *signals, TopModule *top, Error *error);
