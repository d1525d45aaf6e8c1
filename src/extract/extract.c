#include "extract/extract.h"

#include "extract/single_row.h"
#include "extract/strict.h"
#include "extract/unroll.h"
#include "logic/sweep.h"

enum {
    MOST_FRAMES_AHEAD = 100 * 1000
};

static void unroll_outputs(const Frames *frames, const Protocol *protocol, Literal misbehaves,
                           Extracted *extracted, Literal *outputs)
{
    Logic *logic = &extracted->logic;
    Unroller unroller = {&frames->logic, extracted};
    for (size_t i = 0; i < protocol_outputs(protocol); i++) {
        const Range window = protocol->windows.items[i];
        for (uint64_t time = window.first; time <= window.last; time++) {
            const Literal head = frames_head(frames, protocol->inputs + i, time % frames->period);
            outputs[i] =
                logic_or(logic, outputs[i], unroll(&unroller, head, time / frames->period));
        }
    }
    Literal *extras = outputs + protocol_outputs(protocol);
    extras[OUTPUT_MISBEHAVES] = unroll(&unroller, misbehaves, 0);
    for (size_t i = 0; i < frames->guards.count; i++)
        extras[OUTPUT_UNSURE] =
            logic_or(logic, extras[OUTPUT_UNSURE], unroll(&unroller, frames->guards.items[i], 0));
    unroll_finish(&unroller);
}

static bool extract_frames(const Circuit *circuit, const Protocol *protocol,
                           const FrameOptions *options, Extracted *extracted, Literal *outputs,
                           Error *error)
{
    if (protocol_latency(protocol) / protocol->period > MOST_FRAMES_AHEAD)
        return fail_system(error, "over the limit of %d rows would be in it at once",
                           MOST_FRAMES_AHEAD);
    Frames *frames = frames_extract(circuit, options, error);
    Literal stray = LITERAL_FALSE;
    const bool found =
        frames && (!protocol->strict_for || strict_find_strays(frames, protocol, &stray, error));
    if (found)
        unroll_outputs(frames, protocol, logic_or(&frames->logic, frames->blocked, stray),
                       extracted, outputs);
    frames_destroy(frames);
    return found;
}

bool extract_logic(const Circuit *circuit, const Protocol *protocol, ExtractOptions options,
                   Extracted *extracted, Error *error)
{
    *extracted = (Extracted){logic_create()};
    Logic *logic = &extracted->logic;
    logic->reduces = true;
    FrameOptions frames = {
        .inputs = protocol->inputs, protocol->period, options.needs_no_guards, options.deadline};
    for (size_t i = 0; i < protocol->ports.count; i++) {
        const Port *port = &circuit->ports.items[protocol->ports.items[i]];
        ARRAY_PUSH(frames.cells, port->at);
        if (i < protocol->inputs)
            logic_add_input(logic, port->name);
        else
            logic_add_output(logic, port->name, LITERAL_FALSE);
    }
    for (size_t i = 0; i < EXTRA_OUTPUTS; i++)
        logic_add_output(logic, "", LITERAL_FALSE);

    Literal *outputs = logic->outputs.items;
    const bool found = protocol->period
                           ? extract_frames(circuit, protocol, &frames, extracted, outputs, error)
                           : single_row_extract(circuit, protocol, &frames.cells, options.deadline,
                                                logic, outputs, error);
    ARRAY_FREE(frames.cells);
    if (found)
        logic_sweep(logic);
    return found;
}

void extracted_free(Extracted *extracted)
{
    logic_free(&extracted->logic);
    ARRAY_FREE(extracted->later);
}
