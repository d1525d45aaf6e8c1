#include "extract/strict.h"

// Three-valued simulation: a node is 0, 1, or either.
typedef enum {
    MAY_BE_0 = 1,
    MAY_BE_1 = 2,
    EITHER = MAY_BE_0 | MAY_BE_1,
} Ternary;

static Ternary value_of(const Ternary *values, Literal literal)
{
    const Ternary value = values[literal_node(literal)];
    return literal_is_inverted(literal) && value != EITHER ? value ^ EITHER : value;
}

static void evaluate(const Logic *logic, Ternary inputs, const Ternary *registers, Ternary *values)
{
    values[0] = MAY_BE_0;
    for (size_t i = 1; i < logic->nodes.count; i++) {
        const LogicNode *node = &logic->nodes.items[i];
        if (!node_is_gate(node)) {
            values[i] = node->kind == LOGIC_INPUT ? inputs : registers[node->number];
            continue;
        }
        const Ternary a = value_of(values, node->operands[0]),
                      b = value_of(values, node->operands[1]);
        if (node->kind == LOGIC_AND)
            values[i] = ((a | b) & MAY_BE_0) | (a & b & MAY_BE_1);
        else
            values[i] = a == EITHER || b == EITHER ? EITHER : a == b ? MAY_BE_0 : MAY_BE_1;
    }
}

// Whether the outputs are surely silent in the windows of rows that do not exist. Time counts from
// the first row, or else from one period after the last.
static bool windows_are_silent(const Frames *frames, const Protocol *protocol,
                               const Ternary *values, uint64_t frame, bool after_last)
{
    for (size_t i = 0; i < protocol_outputs(protocol); i++) {
        const Range window = protocol->windows.items[i];
        for (uint64_t time = window.first; time <= window.last; time++)
            if ((frame >= time / frames->period) == after_last &&
                value_of(values, frames_head(frames, protocol->inputs + i,
                                             time % frames->period)) != MAY_BE_0)
                return false;
    }
    return true;
}

// Any rows follow the circuit as it is, or else no rows follow any state.
static bool is_silent(const Frames *frames, const Protocol *protocol, bool after_last)
{
    const Logic *logic = &frames->logic;
    Ternary *values = memory_zeroed(logic->nodes.count, sizeof *values);
    Ternary *registers = memory_zeroed(logic->registers.count + 1, sizeof *registers);
    Ternary electrons = after_last ? EITHER : MAY_BE_0;
    for (size_t i = 0; i < logic->registers.count; i++)
        registers[i] = electrons;
    bool silent = true;
    const uint64_t last =
        (after_last ? protocol->strict_for : protocol_latency(protocol)) / frames->period;
    for (uint64_t frame = 0;
         frame + after_last < last && silent && (!after_last || electrons != MAY_BE_0); frame++) {
        evaluate(logic, after_last ? MAY_BE_0 : EITHER, registers, values);
        silent = windows_are_silent(frames, protocol, values, frame, after_last);
        electrons = MAY_BE_0;
        for (size_t i = 0; i < logic->registers.count; i++) {
            registers[i] = value_of(values, logic->registers.items[i].next);
            electrons |= registers[i];
        }
    }
    free(values);
    free(registers);
    return silent && (!after_last || electrons == MAY_BE_0);
}

static bool is_in_window(Range window, uint64_t phase, uint64_t period)
{
    return (phase + period - window.first % period) % period <= window.last - window.first;
}

bool strict_find_strays(Frames *frames, const Protocol *protocol, Literal *stray, Error *error)
{
    const Census census = circuit_census(frames->symbolic.circuit);
    if (census.heads || census.tails || frames->logic.memories.count ||
        !is_silent(frames, protocol, false) || !is_silent(frames, protocol, true))
        return fail_system(error, "a strict table whose rows follow each other is proved only "
                                  "for a circuit that has no clock and plainly comes to rest");
    Logic *logic = &frames->logic;
    *stray = LITERAL_FALSE;
    for (size_t i = 0; i < protocol->ports.count; i++) {
        for (uint64_t phase = 0; phase < frames->period; phase++) {
            Literal explained =
                phase == 0 && i < protocol->inputs ? logic->inputs.items[i] : LITERAL_FALSE;
            if (i >= protocol->inputs)
                explained = is_in_window(protocol->windows.items[i - protocol->inputs], phase,
                                         frames->period);
            *stray =
                logic_or(logic, *stray,
                         logic_and(logic, frames_head(frames, i, phase), literal_not(explained)));
        }
    }
    return true;
}
