#include "extract/extract.h"

#include "extract/single_row.h"
#include "extract/strict.h"
#include "extract/unroll.h"
#include "logic/sweep.h"

enum {
    MOST_FRAMES_AHEAD = 100 * 1000,
    MOST_RETIMED_NODES = 100 * 1000 * 1000, // times registers
};

// It has the ports, and its outputs are all false.
static Extracted begin_logic(const Circuit *circuit, const Protocol *protocol)
{
    Extracted extracted = {logic_create()};
    extracted.logic.reduces = true;
    for (size_t i = 0; i < protocol->ports.count; i++) {
        const char *name = circuit->ports.items[protocol->ports.items[i]].name;
        if (i < protocol->inputs)
            logic_add_input(&extracted.logic, name);
        else
            logic_add_output(&extracted.logic, name, LITERAL_FALSE);
    }
    for (size_t i = 0; i < EXTRA_OUTPUTS; i++)
        logic_add_output(&extracted.logic, "", LITERAL_FALSE);
    return extracted;
}

static Extracted unroll_rows(const Frames *frames, const Protocol *protocol, Literal misbehaves,
                             const Leads *leads)
{
    Extracted extracted = begin_logic(frames->symbolic.circuit, protocol);
    Logic *logic = &extracted.logic;
    Literal *outputs = logic->outputs.items, *extras = outputs + protocol_outputs(protocol);
    Unroller unroller = {&frames->logic, &extracted, leads};
    for (size_t i = 0; i < protocol_outputs(protocol); i++) {
        const Range window = protocol->windows.items[i];
        for (uint64_t time = window.first; time <= window.last; time++) {
            const Literal head = frames_head(frames, protocol->inputs + i, time % frames->period);
            outputs[i] =
                logic_or(logic, outputs[i], unroll(&unroller, head, time / frames->period));
        }
    }
    extras[OUTPUT_MISBEHAVES] = unroll(&unroller, misbehaves, 0);
    for (size_t i = 0; i < frames->guards.count; i++)
        extras[OUTPUT_UNSURE] =
            logic_or(logic, extras[OUTPUT_UNSURE], unroll(&unroller, frames->guards.items[i], 0));
    unroll_finish(&unroller);
    logic_sweep(logic);
    return extracted;
}

// Retiming usually saves registers, but it can also hide that two of them are related.
static void try_retiming(const Frames *frames, const Protocol *protocol, Literal misbehaves,
                         Extracted *extracted)
{
    const uint64_t ahead = protocol_latency(protocol) / protocol->period;
    if (!extracted->logic.registers.count || ahead < (extracted->logic.memories.count ? 1 : 2) ||
        frames->logic.nodes.count * frames->logic.registers.count > MOST_RETIMED_NODES)
        return;
    Leads leads = unroll_find_leads(&frames->logic);
    Extracted retimed = unroll_rows(frames, protocol, misbehaves, &leads);
    leads_free(&leads);
    const bool is_better = retimed.logic.nodes.count < extracted->logic.nodes.count;
    extracted_free(is_better ? extracted : &retimed);
    if (is_better)
        *extracted = retimed;
}

static bool extract_frames(const Circuit *circuit, const Protocol *protocol,
                           const FrameOptions *options, Extracted *extracted, Error *error)
{
    if (protocol_latency(protocol) / protocol->period > MOST_FRAMES_AHEAD)
        return fail_system(error, "over the limit of %d rows would be in it at once",
                           MOST_FRAMES_AHEAD);
    Frames *frames = frames_extract(circuit, options, error);
    Literal stray = LITERAL_FALSE;
    const bool found =
        frames && (!protocol->strict_for || strict_find_strays(frames, protocol, &stray, error));
    if (found) {
        const Literal misbehaves = logic_or(&frames->logic, frames->blocked, stray);
        *extracted = unroll_rows(frames, protocol, misbehaves, NULL);
        try_retiming(frames, protocol, misbehaves, extracted);
    }
    frames_destroy(frames);
    return found;
}

bool extract_logic(const Circuit *circuit, const Protocol *protocol, ExtractOptions options,
                   Extracted *extracted, Error *error)
{
    *extracted = (Extracted){0};
    FrameOptions frames = {
        .inputs = protocol->inputs, protocol->period, options.needs_no_guards, options.deadline};
    for (size_t i = 0; i < protocol->ports.count; i++)
        ARRAY_PUSH(frames.cells, circuit->ports.items[protocol->ports.items[i]].at);
    bool found;
    if (protocol->period) {
        found = extract_frames(circuit, protocol, &frames, extracted, error);
    } else {
        *extracted = begin_logic(circuit, protocol);
        Logic *logic = &extracted->logic;
        found = single_row_extract(circuit, protocol, &frames.cells, options.deadline, logic,
                                   logic->outputs.items, error);
        logic_sweep(logic);
    }
    ARRAY_FREE(frames.cells);
    return found;
}

void extracted_free(Extracted *extracted)
{
    logic_free(&extracted->logic);
    ARRAY_FREE(extracted->later);
}
