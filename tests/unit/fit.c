// Logic that is laid out gate by gate, run on the reference stepper.
#include "testing.h"

#include "circuit/ports.h"
#include "random_logic.h"
#include "synth/cells/mapping.h"
#include "synth/fit/fit.h"
#include "synth/fit/plan.h"

// A bit for each generation at which a port is a head.
typedef uint64_t Firings;

// Each row has a bit for each port but the output. Returns whether it is quiet at the end.
static bool run_gate(const Circuit *gate, const uint32_t rows[2], Firings firings[3])
{
    SparseGrid grid = sparse_from_circuit(gate);
    for (uint32_t now = 0; now < 4 * FIT_SPACING; now++, sparse_step(&grid)) {
        for (size_t port = 0; port < gate->ports.count; port++) {
            uint8_t *cell = sparse_cell(&grid, gate->ports.items[port].at);
            firings[port] |= (Firings)(*cell == CELL_HEAD) << now;
            if (now % FIT_SPACING || now / FIT_SPACING >= 2 ||
                !(rows[now / FIT_SPACING] >> port & 1))
                continue;
            assert_true(*cell == CELL_CONDUCTOR || *cell == CELL_EMPTY);
            *cell = *cell == CELL_EMPTY ? CELL_EMPTY : CELL_HEAD;
        }
    }
    bool is_quiet = true;
    for (size_t i = 0; i < grid.wire.count; i++)
        is_quiet &= grid.grid.cells[grid.wire.items[i]] == CELL_CONDUCTOR;
    sparse_free(&grid);
    return is_quiet;
}

// Returns its truth table, with a bit for each value of a + 2 * b.
static uint32_t assert_is_orderly(const Circuit *gate)
{
    const size_t out = gate->ports.count - 1;
    const uint64_t latency = gate->timing.of[TIMING_LATENCY];
    const uint32_t values = 1U << out;
    uint32_t table = 0;
    for (uint32_t pair = 0; pair < values * values; pair++) {
        const uint32_t rows[2] = {pair % values, pair / values};
        Firings firings[3] = {0};
        assert_true(run_gate(gate, rows, firings));
        if (!rows[1])
            table |= (uint32_t)(firings[out] != 0) << rows[0];
        assert_int_equal(firings[out],
                         (Firings)((table >> rows[0] & 1) | (table >> rows[1] & 1) << FIT_SPACING)
                             << latency);
        for (size_t port = 0; port < out; port++)
            assert_int_equal(firings[port], 0);
    }
    return table;
}

static Circuit *draw_gate(FitKind kind)
{
    Circuit *gate;
    assert_succeeds(gate = fit_cell_draw(kind, &error));
    return gate;
}

static Circuit *copy_with_hit(const Circuit *circuit, Vec3 at, int32_t radius)
{
    Circuit *copy;
    assert_succeeds(copy = circuit_copy(circuit, &error));
    for (Cursor cursor = {0}; circuit_next_wire(circuit, &cursor);)
        if (vec3_distance(cursor.at, at) <= radius)
            circuit_set(copy, cursor.at, CELL_EMPTY);
    return copy;
}

TEST(each_gate_computes_its_function_and_fails_safely)
{
    static const uint32_t tables[] = {[FIT_AND_NOT] = 2, [FIT_OR] = 14,   [FIT_XOR] = 6,
                                      [FIT_AND] = 8,     [FIT_DIODE] = 2, [FIT_GUARD] = 2};
    for (FitKind kind = 0; kind < COUNT_OF(tables); kind++) {
        Circuit *gate = draw_gate(kind);
        assert_int_equal(assert_is_orderly(gate), tables[kind]);
        for (Cursor cursor = {0}; kind != FIT_AND && circuit_next_wire(gate, &cursor);) {
            for (int32_t radius = 0; radius < 2; radius++) {
                Circuit *damaged = copy_with_hit(gate, cursor.at, radius);
                const uint32_t table = assert_is_orderly(damaged);
                // The voter counts on this: an AND-NOT never passes on its `b`.
                if (tables[kind] == 2)
                    assert_int_equal(table & 4, 0);
                circuit_destroy(damaged);
            }
        }
        circuit_destroy(gate);
    }
}

TEST(a_diode_soon_stops_what_comes_from_behind)
{
    for (FitKind kind = FIT_DIODE; kind <= FIT_GUARD; kind++) {
        Circuit *gate = draw_gate(kind);
        SparseGrid grid = sparse_from_circuit(gate);
        *sparse_cell(&grid, ARRAY_LAST(gate->ports)->at) = CELL_HEAD;
        // The next row's electron is in the gate for its latency before it reaches the output.
        for (uint64_t now = 0; now < DIODE_RECOVERY - 3; now++, sparse_step(&grid))
            assert_int_equal(*sparse_cell(&grid, gate->ports.items[0].at), CELL_CONDUCTOR);
        for (size_t i = 0; i < grid.wire.count; i++)
            assert_int_equal(grid.grid.cells[grid.wire.items[i]], CELL_CONDUCTOR);
        sparse_free(&grid);
        circuit_destroy(gate);
    }
}

// Random rows, as close as the circuit allows. Its outputs must fire as the logic says, and at no
// other time.
static void assert_follows(const Circuit *circuit, const Logic *logic, uint64_t rows)
{
    const uint64_t period = timing_period(&circuit->timing),
                   latency = circuit->timing.of[TIMING_LATENCY];
    uint64_t *answers = memory_zeroed(rows, sizeof *answers), stored = plain_first_state(logic);
    SparseGrid grid = sparse_from_circuit(circuit);
    for (uint64_t now = 0; now <= (rows - 1) * period + latency; now++, sparse_step(&grid)) {
        const bool enters = now % period == 0 && now / period < rows;
        const uint64_t inputs = enters ? (uint64_t)random_below(1 << logic->inputs.count) : 0;
        if (enters)
            answers[now / period] = plain_cycle(logic, inputs, &stored);
        for (size_t i = 0; i < logic->inputs.count; i++)
            if (inputs >> i & 1)
                *sparse_cell(&grid, ports_find(circuit, logic->input_names.items[i])->at) =
                    CELL_HEAD;
        const bool is_due = now >= latency && (now - latency) % period == 0;
        for (size_t i = 0; i < logic->outputs.count; i++)
            assert_int_equal(
                *sparse_cell(&grid, ports_find(circuit, logic->output_names.items[i])->at) ==
                    CELL_HEAD,
                is_due && answers[(now - latency) / period] >> i & 1);
    }
    sparse_free(&grid);
    free(answers);
}

TEST(random_logic_does_what_it_should)
{
    for (uint64_t seed = 0; seed < 24; seed++) {
        random_seed(seed);
        Logic logic = random_logic(1 + random_below(4), seed % 3 ? random_below(4) : 0,
                                   1 + random_below(12), 1 + random_below(3));
        Product product = {0};
        assert_succeeds(
            fit_logic(&logic, "random", &(Fitting){.places = &(PortPlaces){0}}, &product, &error));
        assert_follows(product.circuit, &logic, 24);
        product_free(&product);
        logic_free(&logic);
    }
}

static bool is_port(const Circuit *circuit, Vec3 at)
{
    for (size_t i = 0; i < circuit->ports.count; i++)
        if (vec3_equal(circuit->ports.items[i].at, at))
            return true;
    return false;
}

TEST(and_still_does_with_a_cell_cut_if_it_is_built_to_survive)
{
    for (uint64_t seed = 0; seed < 6; seed++) {
        random_seed(seed);
        Logic logic = random_logic(2 + random_below(2), (int32_t)seed % 3, 3 + random_below(4), 2);
        Product product = {0};
        assert_succeeds(fit_logic(&logic, "random",
                                  &(Fitting){.places = &(PortPlaces){0}, .survives = true},
                                  &product, &error));
        for (Cursor cursor = {0}; circuit_next_wire(product.circuit, &cursor);) {
            if (is_port(product.circuit, cursor.at) || random_below(24))
                continue;
            Circuit *damaged = copy_with_hit(product.circuit, cursor.at, 0);
            assert_follows(damaged, &logic, 8);
            circuit_destroy(damaged);
        }
        product_free(&product);
        logic_free(&logic);
    }
}

// A cut in such wire could spoil the register, and hide that from the voter.
TEST(a_voter_shares_no_wire_with_the_feedback_of_a_copy)
{
    Logic logic = logic_create();
    const Literal input = logic_add_input(&logic, "i0"), stored = logic_add_register(&logic, false);
    logic_set_next(&logic, stored, logic_or(&logic, stored, input));
    logic_add_output(&logic, "o0", stored);
    Netlist netlist = netlist_map(&logic);
    GatePlan plan = plan_create(&netlist, true);
    const PlannedGate *gates = plan.gates.items;
    for (size_t wire = 0; wire < 2; wire++) {
        const Feed voted = gates[plan.outputs.items[0].feeds[wire].number].inputs[0];
        uint32_t readers = 0;
        for (size_t i = 0; i < 2 * plan.gates.count; i++)
            if (memcmp(&gates[i / 2].inputs[i % 2], &voted, sizeof voted) == 0)
                readers |= 1U << gates[i / 2].kind;
        assert_int_equal(readers, 1U << FIT_XOR | 1U << FIT_GUARD);
    }
    plan_free(&plan);
    netlist_free(&netlist);
    logic_free(&logic);
}

// A square tube, bent into a ring around a solid core.
static bool is_in_ring(Vec3 at)
{
    return box_holds((Box){vec3(1, 1, 1), vec3(38, 38, 6)}, at) &&
           !box_holds((Box){vec3(10, 10, 0), vec3(29, 29, 7)}, at);
}

TEST(all_wire_stays_inside_a_hull_that_is_not_convex)
{
    Circuit *hull = circuit_create(vec3(40, 40, 8));
    for (uint64_t i = 0; i < vec3_volume(hull->size); i++)
        if (!is_in_ring(box_cell(box_of_size(hull->size), i)))
            circuit_set_color(hull, box_cell(box_of_size(hull->size), i), UINT32_C(0xff707070));
    PortPlace places[] = {{(char[]){"i0"}, vec3(1, 1, 1)}, {(char[]){"o0"}, vec3(38, 38, 6)}};
    for (uint64_t seed = 0; seed < 4; seed++) {
        random_seed(seed);
        Logic logic = random_logic(2, (int32_t)seed % 2, 4, 1);
        Product product = {0};
        const Fitting fitting = {hull, "ring", NULL, &(PortPlaces){places, 2}, seed >= 2};
        assert_succeeds(fit_logic(&logic, "random", &fitting, &product, &error));
        assert_follows(product.circuit, &logic, 12);
        assert_int_equal(circuit_census(product.circuit).scenery, circuit_census(hull).scenery);
        for (Cursor cursor = {0}; circuit_next_wire(product.circuit, &cursor);)
            assert_true(is_in_ring(cursor.at));
        for (size_t i = 0; i < COUNT_OF(places); i++)
            assert_true(vec3_equal(ports_find(product.circuit, places[i].name)->at, places[i].at));
        product_free(&product);
        logic_free(&logic);
    }
    circuit_destroy(hull);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_gate_computes_its_function_and_fails_safely),
        cmocka_unit_test(a_diode_soon_stops_what_comes_from_behind),
        cmocka_unit_test(random_logic_does_what_it_should),
        cmocka_unit_test(and_still_does_with_a_cell_cut_if_it_is_built_to_survive),
        cmocka_unit_test(a_voter_shares_no_wire_with_the_feedback_of_a_copy),
        cmocka_unit_test(all_wire_stays_inside_a_hull_that_is_not_convex),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
