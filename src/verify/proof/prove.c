#include "verify/proof/prove.h"

#include "logic/copy.h"
#include "os/clock.h"
#include "synth/bench.h"
#include "verify/proof/certain.h"
#include "verify/proof/obligation.h"
#include "verify/proof/survey.h"

#define NO_PLACE UINT32_MAX

enum {
    LEAST_RANDOM_ROWS = 32,
    MOST_RANDOM_ROWS = 1024,
    RANDOM_CELLS = 1000 * 1000, // times rows
};

typedef struct {
    Proof *proof;
    const Specification *specification;
    // For each input of the specification and then each output, its place in the circuit's rows.
    Indices places;
    double deadline;
    Error *error;
} Prover;

// Both a[3] and a3 are bit 3 of the bus a.
static size_t find_port(const Circuit *circuit, const char *name)
{
    size_t port = names_find(&circuit->port_names, name);
    if (port != NAME_MISSING)
        return port;
    const size_t length = strlen(name), is_indexed = length && name[length - 1] == ']';
    size_t stem = length - is_indexed;
    while (stem && strchr(DECIMAL_DIGITS, name[stem - 1]))
        stem--;
    const int digits = (int)(length - is_indexed - stem);
    if (!digits || (is_indexed && (!stem || name[stem - 1] != '[')))
        return NAME_MISSING;
    char *other = memory_format(is_indexed ? "%.*s%.*s" : "%.*s[%.*s]", (int)(stem - is_indexed),
                                name, digits, name + stem);
    port = names_find(&circuit->port_names, other);
    free(other);
    return port;
}

static const char *specified_name(const Logic *logic, size_t number)
{
    const size_t inputs = logic->inputs.count;
    return number < inputs ? logic->input_names.items[number]
                           : logic->output_names.items[number - inputs];
}

// The circuit's ports take the specification's directions. `places` gets their numbers for now. An
// input that Verilog never reads, such as an idle clock, need not be there.
static bool direct_ports(Prover *prover)
{
    const Specification *specification = prover->specification;
    const Logic *logic = &specification->logic;
    Circuit *circuit = prover->proof->circuit;
    ARRAY_RESERVE(prover->places, logic->inputs.count + logic->outputs.count + 1);
    bool *is_read = logic_cone(logic, logic->outputs.items, logic->outputs.count), matched = true;
    for (size_t i = 0; i < logic->inputs.count + logic->outputs.count && matched; i++) {
        const PortDirection direction = i < logic->inputs.count ? PORT_IN : PORT_OUT;
        const size_t number = find_port(circuit, specified_name(logic, i));
        Port *port = number == NAME_MISSING ? NULL : &circuit->ports.items[number];
        ARRAY_PUSH(prover->places, port ? (uint32_t)number : NO_PLACE);
        if (port && (!port->direction || port->direction == direction))
            port->direction = direction;
        else if (port || direction == PORT_OUT || specification->circuit ||
                 is_read[literal_node(logic->inputs.items[i])])
            matched = fail_input(prover->error, "%s has the %sput '%s', and the circuit has not",
                                 specification->name, direction_name(direction),
                                 specified_name(logic, i));
    }
    free(is_read);
    return matched;
}

static bool match_ports(Prover *prover)
{
    Proof *proof = prover->proof;
    if (!direct_ports(prover) ||
        !survey_protocol(proof->circuit, &proof->protocol, prover->deadline, prover->error))
        return false;
    const Indices *ports = &proof->protocol.ports;
    Map numbers = {0}; // a port -> its number in the specification, plus one
    bool matched = true;
    for (size_t i = 0; i < prover->places.count && matched; i++) {
        const uint32_t port = prover->places.items[i];
        if (port != NO_PLACE && map_get(&numbers, port))
            matched =
                fail_input(prover->error, "two ports of %s stand for '%s'",
                           prover->specification->name, proof->circuit->ports.items[port].name);
        map_put(&numbers, port, i + 1);
    }
    for (uint32_t place = 0; place < ports->count && matched; place++) {
        const uint64_t number = map_get(&numbers, ports->items[place]);
        const Port *port = &proof->circuit->ports.items[ports->items[place]];
        if (number)
            prover->places.items[number - 1] = place;
        else
            matched = fail_input(prover->error, "the circuit has the %sput '%s', and %s has not",
                                 direction_name(port->direction), port->name,
                                 prover->specification->name);
    }
    map_free(&numbers);
    return matched;
}

// `other` is the specification's logic, if that is a circuit.
static Solution compare(const Prover *prover, const Extracted *own, const Extracted *other)
{
    const Logic *specified = &prover->specification->logic;
    const uint32_t *places = prover->places.items;
    const size_t inputs = prover->proof->protocol.inputs;
    Obligation obligation = obligation_create(inputs);
    Literals given = {0};
    for (size_t i = 0; i < specified->inputs.count; i++)
        ARRAY_PUSH(given, places[i] == NO_PLACE ? LITERAL_FALSE
                                                : obligation.logic.inputs.items[places[i]]);

    Literals actual = obligation_add_circuit(&obligation, own, obligation.logic.inputs.items);
    Literals expected = other ? obligation_add_circuit(&obligation, other, given.items)
                              : logic_instantiate(&obligation.logic, specified, given.items);
    for (size_t i = 0; i < expected.count; i++)
        obligation_forbid(&obligation, logic_xor(&obligation.logic, expected.items[i],
                                                 actual.items[places[given.count + i] - inputs]));
    const Solution solution = obligation_solve(&obligation, prover->deadline, &(size_t){0});
    ARRAY_FREE(given);
    ARRAY_FREE(actual);
    ARRAY_FREE(expected);
    obligation_free(&obligation);
    return solution;
}

typedef struct {
    size_t row, port; // the first that could not be pulsed, or the number of rows
} Blockage;

// Runs the rows on an engine, and sets their outputs.
static bool play_rows(const Circuit *circuit, const Protocol *protocol, const Vectors *rows,
                      Blockage *blockage, Error *error)
{
    *blockage = (Blockage){rows->count, NAME_MISSING};
    Bench bench;
    bool played = bench_open(&bench, circuit, error);
    for (size_t row = 0; row < rows->count && played; row++) {
        played = sim_advance(bench.sim, circuit->generation + row * protocol->period, error);
        for (size_t i = 0; i < rows->inputs && played; i++) {
            const uint32_t port = protocol->ports.items[i];
            Cell cell = CELL_CONDUCTOR;
            played = !vectors_at(rows, row)[i] ||
                     (sim_cell(bench.sim, circuit->ports.items[port].at, &cell, error) &&
                      bench_pulse(&bench, port, error));
            if (cell != CELL_CONDUCTOR && row < blockage->row)
                *blockage = (Blockage){row, port};
        }
    }
    played = played &&
             sim_advance(bench.sim, sim_generation(bench.sim) + protocol_latency(protocol), error);
    for (size_t i = 0; i < rows->outputs && played; i++) {
        const Trace *trace = sim_trace(bench.sim, protocol->ports.items[rows->inputs + i]);
        for (size_t row = 0; row < rows->count; row++) {
            const uint64_t entered = circuit->generation + row * protocol->period;
            vectors_at(rows, row)[rows->inputs + i] =
                trace_fired(trace, entered + protocol->windows.items[i].first,
                            entered + protocol->windows.items[i].last);
        }
    }
    bench_close(&bench);
    return played;
}

// `*valid` is how many rows the specification could take.
static bool answer_as_specified(const Prover *prover, size_t *valid)
{
    const Specification *specification = prover->specification;
    const Vectors *expected = &prover->proof->expected;
    const uint32_t *places = prover->places.items;
    Vectors rows =
        vectors_blank(specification->logic.inputs.count, expected->outputs, expected->count);
    for (size_t row = 0; row < rows.count; row++)
        for (size_t i = 0; i < rows.inputs; i++)
            vectors_at(&rows, row)[i] =
                places[i] != NO_PLACE && vectors_at(expected, row)[places[i]];
    Blockage blockage = {rows.count};
    bool answered = true;
    if (specification->circuit)
        answered = play_rows(specification->circuit, &specification->protocol, &rows, &blockage,
                             prover->error);
    else
        vectors_answer(&rows, &specification->logic);
    for (size_t row = 0; row < rows.count; row++)
        for (size_t i = rows.inputs; i < rows.inputs + rows.outputs; i++)
            vectors_at(expected, row)[places[i]] = vectors_at(&rows, row)[i];
    *valid = blockage.row;
    vectors_free(&rows);
    return answered;
}

// A counterexample counts only if the cells bear it out.
static bool replay(const Prover *prover, const Vectors *witness)
{
    Proof *proof = prover->proof;
    const size_t outputs = protocol_outputs(&proof->protocol);
    Vectors *const both[] = {&proof->expected, &proof->actual};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        vectors_free(both[i]);
        *both[i] = vectors_blank(witness->inputs, outputs, witness->count);
        for (size_t row = 0; row < witness->count; row++)
            memcpy(vectors_at(both[i], row), vectors_at(witness, row), witness->inputs);
    }
    Blockage blockage;
    size_t valid, row = 0;
    if (!play_rows(proof->circuit, &proof->protocol, &proof->actual, &blockage, prover->error) ||
        !answer_as_specified(prover, &valid))
        return false;
    while (row < MIN(valid, blockage.row) &&
           memcmp(vectors_at(&proof->actual, row), vectors_at(&proof->expected, row),
                  witness->inputs + outputs) == 0)
        row++;
    proof->verdict = row < valid ? VERDICT_DIFFERS : VERDICT_UNDECIDED;
    proof->wrong_row = row;
    proof->blocked_port = row == blockage.row ? blockage.port : NAME_MISSING;
    if (valid < witness->count)
        error_set(&proof->reason, ERROR_SYSTEM, "%s cannot take inputs as closely as it records",
                  prover->specification->name);
    else
        error_set(&proof->reason, ERROR_SYSTEM,
                  "the cells do not bear out a difference in the logic that was read from them");
    return true;
}

// Tries the wrong row alone, and then with more and more of those before it.
static bool replay_shortest(const Prover *prover, const Vectors *witness)
{
    if (!replay(prover, witness))
        return false;
    if (prover->proof->verdict != VERDICT_DIFFERS || witness->count == 1)
        return true;
    const size_t end = prover->proof->wrong_row + 1, counts[] = {1, MIN(2, end), MIN(8, end), end};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const Vectors part = {witness->inputs, witness->outputs, counts[i],
                              vectors_at(witness, end - counts[i])};
        if (!replay(prover, &part))
            return false;
        if (prover->proof->verdict == VERDICT_DIFFERS)
            return true;
    }
    return replay(prover, witness);
}

static void revisit_addresses(const Proof *proof, const Vectors *rows)
{
    Strings names = {0};
    for (size_t i = 0; i < rows->inputs; i++)
        strings_add(&names, "%s", proof->circuit->ports.items[proof->protocol.ports.items[i]].name);
    vectors_revisit(rows, &names);
    strings_free(&names);
}

static bool try_random_rows(const Prover *prover, size_t count)
{
    const Proof *proof = prover->proof;
    Vectors rows = {proof->protocol.inputs};
    if (!vectors_create(&rows, count, true, prover->error))
        return false;
    if (proof->circuit->debug.banks.count)
        revisit_addresses(proof, &rows);
    const bool tried = replay_shortest(prover, &rows);
    vectors_free(&rows);
    return tried;
}

static bool decide(const Prover *prover)
{
    Proof *proof = prover->proof;
    const Specification *specification = prover->specification;
    Extracted own, other = {0};
    Solution solution = {0};
    if (extract_certainly(proof->circuit, &proof->protocol, prover->deadline, &own,
                          &solution.reason) &&
        (!specification->circuit ||
         extract_certainly(specification->circuit, &specification->protocol, prover->deadline,
                           &other, &solution.reason)))
        solution = compare(prover, &own, specification->circuit ? &other : NULL);
    proof->verdict = solution.verdict;
    proof->reason = solution.reason;
    const bool sound =
        solution.verdict != VERDICT_DIFFERS || replay_shortest(prover, &solution.witness);
    vectors_free(&solution.witness);
    extracted_free(&own);
    extracted_free(&other);
    return sound;
}

// Most broken circuits show it at once, and theirs is the logic that is hardest to read. So random
// rows come first, or as many of them as are quick. If only a few would be, they are not worth the
// time.
static bool try_all_ways(const Prover *prover)
{
    Proof *proof = prover->proof;
    const size_t cells = census_wire(circuit_census(proof->circuit));
    const size_t rows = MIN(MAX(RANDOM_CELLS / (cells + 1), LEAST_RANDOM_ROWS), MOST_RANDOM_ROWS),
                 quick_rows = bench_affordable_rows(proof->circuit, rows, BENCH_LITTLE_WORK),
                 slow_rows = bench_affordable_rows(proof->circuit, rows, BENCH_MUCH_WORK);
    if (quick_rows > BENCH_FEW_ROWS && !try_random_rows(prover, quick_rows))
        return false;
    if (proof->verdict != VERDICT_DIFFERS && !decide(prover))
        return false;
    if (proof->verdict || quick_rows == slow_rows)
        return true;
    const Error reason = proof->reason;
    const bool tried = try_random_rows(prover, slow_rows);
    proof->reason = reason;
    return tried;
}

bool prove(const Circuit *circuit, const Specification *specification, double seconds, Proof *proof,
           Error *error)
{
    *proof = (Proof){.circuit = circuit_copy(circuit, error)};
    Prover prover = {proof, specification, .deadline = clock_seconds() + seconds, error};
    const bool compared = proof->circuit && match_ports(&prover) && try_all_ways(&prover);
    ARRAY_FREE(prover.places);
    return compared;
}

void proof_free(Proof *proof)
{
    circuit_destroy(proof->circuit);
    protocol_free(&proof->protocol);
    vectors_free(&proof->expected);
    vectors_free(&proof->actual);
}
