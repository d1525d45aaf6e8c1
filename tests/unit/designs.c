// Random networks of gates, built as designs and run on the reference stepper.
#include "circuit/ports.h"
#include "synth/design/planar.h"
#include "synth/open.h"
#include "testing.h"

enum {
    INPUTS = 4,
    OUTPUTS = 3,
    MOST_GATES = 12,
    ROWS = 1 << INPUTS,
};

// Each table has a bit for every value of a + 2 * b + 4 * c. The first kinds need more generations
// between their inputs than the clock of the last one leaves.
static const struct {
    const char *name, *inputs[3], *output;
    uint32_t table;
} kinds[] = {
    {"full-adder", {"a0", "b0", "cin"}, "s0", 0x96},
    {"full-adder", {"a0", "b0", "cin"}, "s1", 0xe8},
    {"xor3d", {"a", "b"}, "out", 0x66},
    {"and", {"a", "b"}, "out", 0x88},
    {"or", {"a", "b"}, "out", 0xee},
    {"xor", {"a", "b"}, "out", 0x66},
    {"and-not", {"a", "b"}, "out", 0x22},
    {"diode", {"in"}, "out", 0xaa},
    {"not", {"in"}, "out", 0x55},
};

// Some of the kinds, from `first` to `last`.
typedef struct {
    int32_t first, last;
} Choice;

static const Choice unclocked = {2, 7}, fast = {3, 8}, all = {0, 8};

// A signal has a bit for each row. The inputs come first, and then the gates.
typedef struct {
    uint32_t signals[INPUTS + MOST_GATES];
    const char *ports[INPUTS + MOST_GATES]; // of the gates
    int32_t count;
    int32_t outputs[OUTPUTS];
    FILE *text;
} Network;

static void write_source(const Network *network, int32_t signal)
{
    fprintf(network->text, signal < INPUTS ? "i%d" : "g%d.%s", signal, network->ports[signal]);
}

static void add_gate(Network *network, Choice choice)
{
    static const char *const turns[] = {"",          "",         "turn x90",         "turn y270",
                                        "turn z180", "mirror x", "turn z90 mirror y"};
    const int32_t gate = network->count++;
    const int32_t kind = choice.first + random_below(choice.last - choice.first + 1);
    network->ports[gate] = kinds[kind].output;
    fprintf(network->text, "part g%d %s %s\n", gate, kinds[kind].name,
            turns[random_below(COUNT_OF(turns))]);
    int32_t sources[3] = {0};
    for (uint32_t i = 0; i < 3 && kinds[kind].inputs[i]; i++) {
        sources[i] = random_below(gate);
        fputs("link ", network->text);
        write_source(network, sources[i]);
        fprintf(network->text, " -> g%d.%s\n", gate, kinds[kind].inputs[i]);
    }
    for (uint32_t row = 0; row < ROWS; row++) {
        uint32_t value = 0;
        for (uint32_t i = 0; i < 3; i++)
            value |= (network->signals[sources[i]] >> row & 1) << i;
        network->signals[gate] |= (kinds[kind].table >> value & 1) << row;
    }
}

static void write_network(Network *network, Choice choice, int32_t obstacles)
{
    fputs("wwsim design 1\n", network->text);
    for (; network->count < INPUTS; network->count++) {
        const int32_t input = network->count;
        fprintf(network->text, "part end%d diode\ninput i%d -> end%d.in\n", input, input, input);
        for (uint32_t row = 0; row < ROWS; row++)
            network->signals[input] |= (row >> input & 1) << row;
    }
    for (int32_t gates = 2 + random_below(MOST_GATES - 1); gates; gates--)
        add_gate(network, choice);
    for (int32_t i = 0; i < OUTPUTS; i++) {
        network->outputs[i] = i ? random_below(network->count) : network->count - 1;
        fprintf(network->text, "output o%d <- ", i);
        write_source(network, network->outputs[i]);
        fputc('\n', network->text);
    }
    for (int32_t i = 0; i < obstacles; i++)
        fprintf(network->text, "part rock%d clock7 at %d,%d,%d\n", i, 12 + random_below(12),
                10 + random_below(10), 6 + 2 * i);
}

static Vec3 port_at(const Circuit *circuit, char letter, int32_t number)
{
    const Port *port = ports_find(circuit, (char[]){letter, (char)('0' + number), 0});
    assert_non_null(port);
    return port->at;
}

// The rows follow each other as closely as the circuit says that they may, in a scrambled order.
static void check_network(const Network *network, const Circuit *circuit)
{
    const int64_t latency = (int64_t)circuit->timing.of[TIMING_LATENCY];
    const int64_t spacing = (int64_t)circuit->timing.of[TIMING_SPACING];
    const bool has_clock = circuit->timing.of[TIMING_CYCLE];
    assert_in_range(spacing, 3, 42);
    SparseGrid grid = sparse_from_circuit(circuit);
    for (int64_t now = 0; now <= (ROWS - 1) * spacing + latency; now++) {
        const bool enters = now % spacing == 0 && now / spacing < ROWS;
        for (int32_t i = 0; i < INPUTS; i++) {
            uint8_t *cell = sparse_cell(&grid, port_at(circuit, 'i', i));
            assert_int_not_equal(*cell, CELL_HEAD);
            if (enters && network->signals[i] >> (now / spacing * 7 % ROWS) & 1)
                *cell = CELL_HEAD;
        }
        // A clock fires its outputs before the first row too.
        const bool is_due = now >= latency && (now - latency) % spacing == 0;
        for (int32_t i = 0; i < OUTPUTS && (is_due || !has_clock); i++) {
            const uint32_t signal = network->signals[network->outputs[i]];
            const bool fires = is_due && signal >> ((now - latency) / spacing * 7 % ROWS) & 1;
            assert_int_equal(*sparse_cell(&grid, port_at(circuit, 'o', i)) == CELL_HEAD, fires);
        }
        sparse_step(&grid);
    }
    sparse_free(&grid);
}

// Returns how many were refused, as too fast for one of their parts.
static int32_t check_random_networks(uint64_t first_seed, uint64_t count, Choice choice,
                                     int32_t obstacles)
{
    int32_t refused = 0;
    for (uint64_t seed = first_seed; seed < first_seed + count; seed++) {
        random_seed(seed);
        TextStream stream;
        Network network = {.text = text_stream_open(&stream)};
        write_network(&network, choice, obstacles);
        char *text = text_stream_close(&stream);
        Loaded loaded;
        Error error;
        if (open_memory("random", span_of(text), &loaded, &error)) {
            check_network(&network, loaded.circuit);
        } else {
            assert_contains(error.message, "use a slower clock");
            refused++;
        }
        loaded_free(&loaded);
        free(text);
    }
    return refused;
}

TEST(networks_of_gates_compute_their_function)
{
    assert_int_equal(check_random_networks(100, 20, unclocked, 0), 0);
}

TEST(so_do_those_among_obstacles)
{
    assert_int_equal(check_random_networks(200, 20, unclocked, 4), 0);
}

TEST(so_do_those_with_clocked_parts)
{
    assert_int_equal(check_random_networks(300, 20, fast, 0), 0);
}

TEST(those_with_clocked_and_slow_parts_do_so_or_are_refused)
{
    assert_in_range(check_random_networks(400, 80, all, 0), 1, 20);
}

TEST(a_link_takes_exactly_its_delay)
{
    for (int32_t delay = 2; delay < 400; delay += 1 + delay / 8) {
        char *text = memory_format("wwsim design 1\npart a diode\npart b diode\n"
                                   "link a.out -> b.in delay %d\n",
                                   delay);
        Loaded loaded;
        assert_succeeds(open_memory("pair", span_of(text), &loaded, &error));
        SparseGrid grid = sparse_from_circuit(loaded.circuit);
        *sparse_cell(&grid, ports_find(loaded.circuit, "a.out")->at) = CELL_HEAD;
        for (int32_t now = 0; now < delay + 10; now++, sparse_step(&grid))
            assert_int_equal(*sparse_cell(&grid, ports_find(loaded.circuit, "b.in")->at) ==
                                 CELL_HEAD,
                             now == delay);
        sparse_free(&grid);
        loaded_free(&loaded);
        free(text);
    }
}

static void add_edge(Indices *ends, uint32_t a, uint32_t b)
{
    ARRAY_PUSH(*ends, a);
    ARRAY_PUSH(*ends, b);
}

// Each new vertex goes into a triangle, and is joined to its corners. That leaves no room for
// another edge.
static Indices triangulate(uint32_t vertices)
{
    Indices ends = {0}, corners = {0};
    for (uint32_t i = 0; i < 6; i++)
        ARRAY_PUSH(corners, i % 3);
    for (uint32_t i = 0; i < 3; i++)
        add_edge(&ends, i, (i + 1) % 3);
    for (uint32_t vertex = 3; vertex < vertices; vertex++) {
        const size_t first = 3 * (size_t)random_below((int32_t)corners.count / 3);
        const uint32_t old[3] = {corners.items[first], corners.items[first + 1],
                                 corners.items[first + 2]};
        corners.items[first] = vertex;
        for (size_t i = 0; i < 3; i++)
            add_edge(&ends, vertex, old[i]);
        for (size_t i = 1; i < 3; i++) {
            add_edge(&corners, old[0], old[i]);
            ARRAY_PUSH(corners, vertex);
        }
    }
    ARRAY_FREE(corners);
    return ends;
}

static bool has_edge(const Indices *ends, uint32_t a, uint32_t b)
{
    for (size_t i = 0; i < ends->count; i++)
        if (ends->items[i] == a && ends->items[i ^ 1] == b)
            return true;
    return false;
}

static void shuffle_edges(const Indices *ends)
{
    for (size_t i = 2; i < ends->count; i += 2) {
        uint32_t *other = ends->items + 2 * (size_t)random_below((int32_t)i / 2 + 1);
        const uint32_t edge[2] = {other[0], other[1]};
        memmove(other, ends->items + i, sizeof edge);
        memcpy(ends->items + i, edge, sizeof edge);
    }
}

TEST(a_triangulation_and_its_parts_are_planar_and_one_more_edge_is_too_many)
{
    random_seed(1);
    for (int32_t round = 0; round < 2000; round++) {
        const uint32_t vertices = 5 + (uint32_t)random_below(20);
        Indices ends = triangulate(vertices);
        shuffle_edges(&ends);
        assert_true(graph_is_planar(vertices, &ends));
        assert_true(graph_is_planar(
            vertices, &(Indices){ends.items, 2 * (size_t)random_below((int32_t)ends.count / 2)}));
        uint32_t a = 0, b = 0;
        while (a == b || has_edge(&ends, a, b)) {
            a = (uint32_t)random_below((int32_t)vertices);
            b = (uint32_t)random_below((int32_t)vertices);
        }
        add_edge(&ends, ends.items[0], ends.items[1]);
        assert_true(graph_is_planar(vertices, &ends));
        add_edge(&ends, a, b);
        shuffle_edges(&ends);
        assert_false(graph_is_planar(vertices, &ends));
        ARRAY_FREE(ends);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(networks_of_gates_compute_their_function),
        cmocka_unit_test(so_do_those_among_obstacles),
        cmocka_unit_test(so_do_those_with_clocked_parts),
        cmocka_unit_test(those_with_clocked_and_slow_parts_do_so_or_are_refused),
        cmocka_unit_test(a_link_takes_exactly_its_delay),
        cmocka_unit_test(a_triangulation_and_its_parts_are_planar_and_one_more_edge_is_too_many),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
