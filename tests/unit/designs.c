// Random networks of gates, built as designs and run on the reference stepper.
#include "build/open.h"
#include "circuit/ports.h"
#include "testing.h"

enum {
    INPUTS = 4,
    OUTPUTS = 3,
    MOST_GATES = 12,
    ROWS = 1 << INPUTS,
};

// Each table has a bit for every value of a + 2 * b.
static const struct {
    const char *name, *first_input;
    uint32_t inputs, table;
} kinds[] = {
    {"xor3d", "a", 2, 0x6},   {"and", "a", 2, 0x8},    {"or", "a", 2, 0xe},   {"xor", "a", 2, 0x6},
    {"and-not", "a", 2, 0x2}, {"diode", "in", 1, 0xa}, {"not", "in", 1, 0x5},
};

// A signal has a bit for each row. The inputs come first, and then the gates.
typedef struct {
    uint32_t signals[INPUTS + MOST_GATES];
    int32_t count;
    int32_t outputs[OUTPUTS];
    FILE *text;
} Network;

static void write_source(const Network *network, int32_t signal)
{
    fprintf(network->text, signal < INPUTS ? "i%d" : "g%d.out", signal);
}

static void add_gate(Network *network, bool clocked)
{
    static const char *const turns[] = {"",          "",         "turn x90",         "turn y270",
                                        "turn z180", "mirror x", "turn z90 mirror y"};
    // The first kind is too slow for the clock of the last.
    const int32_t gate = network->count++, kind = clocked + random_below(COUNT_OF(kinds) - 1);
    fprintf(network->text, "part g%d %s %s\n", gate, kinds[kind].name,
            turns[random_below(COUNT_OF(turns))]);
    int32_t sources[2];
    for (uint32_t i = 0; i < 2; i++)
        sources[i] = random_below(gate);
    for (uint32_t i = 0; i < 2 && i < kinds[kind].inputs; i++) {
        fputs("link ", network->text);
        write_source(network, sources[i]);
        fprintf(network->text, " -> g%d.%s\n", gate, i ? "b" : kinds[kind].first_input);
    }
    for (uint32_t row = 0; row < ROWS; row++) {
        const uint32_t a = network->signals[sources[0]] >> row & 1;
        const uint32_t b = network->signals[sources[1]] >> row & 1;
        network->signals[gate] |= (kinds[kind].table >> (a + 2 * b) & 1) << row;
    }
}

static void write_network(Network *network, bool clocked, int32_t obstacles)
{
    fputs("wwsim design 1\n", network->text);
    for (; network->count < INPUTS; network->count++) {
        const int32_t input = network->count;
        fprintf(network->text, "part end%d diode\ninput i%d -> end%d.in\n", input, input, input);
        for (uint32_t row = 0; row < ROWS; row++)
            network->signals[input] |= (row >> input & 1) << row;
    }
    for (int32_t gates = 2 + random_below(MOST_GATES - 1); gates; gates--)
        add_gate(network, clocked);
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

static void check_random_networks(uint64_t first_seed, bool clocked, int32_t obstacles)
{
    for (uint64_t seed = first_seed; seed < first_seed + 20; seed++) {
        random_seed(seed);
        char *text;
        size_t size;
        Network network = {.text = open_memstream(&text, &size)};
        write_network(&network, clocked, obstacles);
        fclose(network.text);
        Loaded loaded;
        assert_succeeds(open_memory("random", (Span){text, size}, &loaded, &error));
        check_network(&network, loaded.circuit);
        loaded_free(&loaded);
        free(text);
    }
}

TEST(networks_of_gates_compute_their_function)
{
    check_random_networks(100, false, 0);
}

TEST(so_do_those_among_obstacles)
{
    check_random_networks(200, false, 4);
}

TEST(so_do_those_with_clocked_parts)
{
    check_random_networks(300, true, 0);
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(networks_of_gates_compute_their_function),
        cmocka_unit_test(so_do_those_among_obstacles),
        cmocka_unit_test(so_do_those_with_clocked_parts),
        cmocka_unit_test(a_link_takes_exactly_its_delay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
