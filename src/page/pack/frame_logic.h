// The logic of whole frames, which is the part of extract/frames.h that a page carries.
//
// It knows the cells only at the start of a frame, where each electron is a register or a bit
// of a bank. That leaves out the events within a frame, which are most of an extraction's size.
#pragma once

#include "circuit/bank.h"
#include "circuit/edit.h"
#include "logic/logic.h"
#include "page/pack/stream.h"

// The distinct cells of a circuit's ports. Those of the recorded inputs come first.
typedef struct {
    Cells cells;
    size_t inputs;
    Indices of_port;
} Probes;

Probes probes_list(const Circuit *circuit);
void probes_free(Probes *probes);

// The electron that a register stands for. At a junction, a register has only one of its ends.
typedef struct {
    Vec3 head, tail;
    bool has_head, has_tail;
    bool is_constant; // the logic takes it for granted
} RegisterElectron;

// When a probe is a head, from 1 to `period` generations into the frame.
typedef struct {
    uint32_t time, probe;
    Literal fires;
} ProbeFiring;

// Its first inputs are the probes' inputs. All zeroes is no logic.
typedef struct {
    uint64_t period;
    uint64_t offset; // frames start at this generation, and every period after it
    Logic logic;
    ARRAY(RegisterElectron) registers;
    ARRAY(Bank) banks; // by memory, whose first words are not packed, since the cells have them
    ARRAY(ProbeFiring) firings; // in order of time
    Literal fails;              // the logic does not hold for this frame
    // Registers that were read from cells may be a combination that the logic has assumed away. It
    // would show in this literal within so many frames.
    Literal is_unreachable;
    uint32_t probation;
} FrameLogic;

void frame_logic_free(FrameLogic *frames);

// Gates that none of its literals need are left out.
void pack_frame_logic(Packer *packer, const FrameLogic *frames);
FrameLogic unpack_frame_logic(Unpacker *unpacker);
