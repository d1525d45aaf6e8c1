// The stages of a build, each on tiny logic.
#include "testing.h"

#include "circuit/regions.h"
#include "logic/labels.h"
#include "random_logic.h"
#include "synth/cells/mapping.h"
#include "synth/compile.h"
#include "synth/place/fanout.h"
#include "synth/place/floorplan.h"
#include "synth/verilog/synthesize.h"

// The cells are written with ' for ". The inputs a, b and c are bits 3, 4 and 5, and y is bit 6.
static bool import_cells(const char *cells, TopModule *top, Error *error)
{
    char *text =
        memory_format("{'ports': {'clk': {'direction': 'input', 'bits': [2]},"
                      "           'in': {'direction': 'input', 'bits': [3, 4, 5]},"
                      "           'y': {'direction': 'output', 'bits': [6]}},"
                      " 'netnames': {'cpu.state': {'bits': [6, '1'], 'offset': 4}}, 'cells': {%s}}",
                      cells);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *module = json_loads(text, 0, NULL);
    const bool imported =
        synthesize_ready(module, &(Strings){(char *[]){(char[]){"cpu.*"}}, 1}, top, error);
    json_decref(module);
    free(text);
    return imported;
}

TEST(import_follows_cells_in_any_order_and_keeps_names)
{
    TopModule top;
    assert_succeeds(import_cells(
        "'m': {'type': '$_NMUX_', 'connections': {'A': [7], 'B': [4], 'S': [5], 'Y': [6]}},"
        "'n': {'type': '$_NOT_', 'connections': {'A': [3], 'Y': [7]}}",
        &top, &error));
    for (uint64_t in = 0; in < 8; in++)
        assert_int_equal(plain_cycle(&top.logic, in << 1, &(uint64_t){0}),
                         in & 4 ? !(in & 2) : in & 1);
    const Net *net = top.logic.nets.items;
    assert_string_equal(net->name, "cpu.state");
    assert_true(net->left == 5 && net->right == 4);
    assert_true(net->bits.items[0] == LITERAL_TRUE &&
                net->bits.items[1] == top.logic.outputs.items[0]);
    top_module_free(&top);
}

TEST(import_knows_whether_a_reset_waits_for_the_enable)
{
    for (int32_t waits = 0; waits < 2; waits++) {
        char *cell = memory_format("'f': {'type': '$_SDFF%sE_PP1N_', 'connections': "
                                   "{'C': [2], 'D': [3], 'E': [4], 'R': [5], 'Q': [6]}}",
                                   waits ? "C" : "");
        TopModule top;
        assert_succeeds(import_cells(cell, &top, &error));
        for (uint64_t code = 0; code < 16; code++) {
            const bool data = code & 1, enabled = !(code & 2), reset = code & 4, before = code & 8;
            uint64_t stored = before;
            assert_int_equal(plain_cycle(&top.logic, code % 8, &stored), before);
            assert_int_equal(stored, (reset && (enabled || !waits)) || (enabled ? data : before));
        }
        top_module_free(&top);
        free(cell);
    }
}

TEST(a_falling_edge_sees_what_the_rising_one_stored_and_a_latch_follows_at_once)
{
    TopModule top;
    assert_succeeds(
        import_cells("'f': {'type': '$_DFF_N_', 'connections': {'C': [2], 'D': [7], 'Q': [8]}},"
                     "'r': {'type': '$_DFF_P_', 'connections': {'C': [2], 'D': [3], 'Q': [7]}},"
                     "'l': {'type': '$_DLATCH_P_', 'connections': {'E': [4], 'D': [8], 'Q': [6]}}",
                     &top, &error));
    random_seed(6);
    uint64_t stored_bits = 0;
    bool stored = false, latched = false;
    for (int32_t cycle = 0; cycle < 200; cycle++) {
        const uint64_t in = (uint64_t)random_below(4);
        latched = in & 2 ? stored : latched;
        assert_int_equal(plain_cycle(&top.logic, in, &stored_bits), latched);
        stored = in & 1;
        latched = in & 2 ? stored : latched;
    }
    top_module_free(&top);
}

TEST(import_refuses_a_loop_by_name)
{
    TopModule top;
    assert_refused(
        import_cells("'g': {'type': '$_OR_', 'connections': {'A': [3], 'B': [6], 'Y': [6]}}", &top,
                     &error),
        "'cpu.state[4]' is in a combinational loop");
    top_module_free(&top);
}

// In the first cycle. A buffer may come after its readers, so this goes depth first.
static bool gate_value(const Netlist *netlist, uint32_t number, uint64_t inputs)
{
    const Gate *gate = &netlist->gates.items[number];
    const bool a = gate_arity(gate) > 0 && gate_value(netlist, gate->inputs[0], inputs);
    const bool b = gate_arity(gate) > 1 && gate_value(netlist, gate->inputs[1], inputs);
    const bool values[GATE_KINDS] = {[GATE_INPUT] =
                                         number < netlist->inputs.count && inputs >> number & 1,
                                     [GATE_REGISTER] = gate->initial,
                                     [GATE_CLOCK] = true,
                                     [GATE_BUFFER] = a,
                                     [GATE_STORE] = a,
                                     [GATE_AND_NOT] = a && !b,
                                     [GATE_OR] = a || b,
                                     [GATE_XOR] = a != b,
                                     [GATE_AND] = a && b};
    return values[gate->kind];
}

static void assert_same_function(const Netlist *netlist, const Logic *logic)
{
    for (uint64_t inputs = 0; inputs < UINT64_C(1) << logic->inputs.count; inputs++) {
        const uint64_t expected = plain_cycle(logic, inputs, &(uint64_t){plain_first_state(logic)});
        for (size_t i = 0; i < netlist->outputs.count; i++)
            assert_int_equal(gate_value(netlist, netlist->outputs.items[i], inputs),
                             expected >> i & 1);
    }
}

TEST(mapping_takes_a_gate_for_each_node_and_inverts_only_at_the_ends)
{
    random_seed(2);
    for (int32_t i = 0; i < 200; i++) {
        Logic logic = random_logic(4, i % 3, 12, 3);
        Netlist netlist = netlist_map(&logic);
        assert_same_function(&netlist, &logic);
        assert_true(netlist.logic_gates <= logic_gate_count(&logic) + 3 + logic.registers.count);
        netlist_free(&netlist);
        logic_free(&logic);
    }
}

TEST(a_schedule_has_each_gate_once_after_its_inputs_and_each_store_after_its_readers)
{
    random_seed(3);
    for (int32_t i = 0; i < 100; i++) {
        Logic logic = random_logic(3, i % 5, 25, 2);
        Netlist netlist = netlist_map(&logic);
        GateSchedule schedule = schedule_create(&netlist);
        bool done[100] = {0};
        assert_int_equal(schedule.list.count, netlist.gates.count);
        for (size_t k = 0; k < schedule.list.count; k++) {
            const uint32_t number = schedule.list.items[k].gate;
            const Gate *gate = &netlist.gates.items[number];
            assert_false(done[number]);
            done[number] = true;
            for (uint32_t pin = 0; pin < gate_arity(gate); pin++)
                assert_true(done[gate->inputs[pin]]);
            for (uint32_t r = 0;
                 gate->kind == GATE_STORE && r < netlist_fanout(&netlist, gate->partner); r++)
                assert_true(done[netlist_readers(&netlist, gate->partner)[r]]);
        }
        ARRAY_FREE(schedule.list);
        netlist_free(&netlist);
        logic_free(&logic);
    }
}

TEST(buffers_share_out_a_wide_fanout_and_change_no_value)
{
    Logic logic = logic_create();
    const Literal wide = logic_add_input(&logic, "wide");
    Literal last = logic_add_input(&logic, "other");
    for (int32_t i = 0; i < 60; i++) {
        last = (i % 2 ? logic_xor : logic_and)(&logic, wide, last);
        logic_add_output(&logic, "y", last);
    }
    Netlist netlist = netlist_map(&logic);
    GateSchedule schedule = schedule_create(&netlist);
    floorplan_choose(&netlist, &schedule);
    assert_int_equal(netlist_fanout(&netlist, 0), 60);
    fanout_add_buffers(&netlist);
    for (uint32_t gate = 0; gate < netlist.gates.count; gate++)
        assert_in_range(netlist_fanout(&netlist, gate), 0, 16);
    assert_same_function(&netlist, &logic);
    ARRAY_FREE(schedule.list);
    netlist_free(&netlist);
    logic_free(&logic);
}

static void assert_cells_follow(const Circuit *circuit, const Logic *logic, uint64_t rows)
{
    const uint64_t period = timing_period(&circuit->timing),
                   latency = circuit->timing.of[TIMING_LATENCY];
    SparseGrid sparse = sparse_from_circuit(circuit);
    uint64_t answers[16] = {0}, stored = plain_first_state(logic);
    for (uint64_t now = 0; now <= (rows - 1) * period + latency; now++, sparse_step(&sparse)) {
        if (now % period == 0 && now / period < rows) {
            const uint64_t inputs = (uint64_t)random_below(1 << logic->inputs.count);
            answers[now / period] = plain_cycle(logic, inputs, &stored);
            for (size_t i = 0; i < logic->inputs.count; i++)
                if (inputs >> i & 1)
                    *sparse_cell(&sparse, circuit->ports.items[i].at) = CELL_HEAD;
        }
        const bool is_due = now >= latency && (now - latency) % period == 0;
        for (size_t i = 0; i < logic->outputs.count && now >= latency; i++)
            assert_int_equal(
                *sparse_cell(&sparse, circuit->ports.items[logic->inputs.count + i].at) ==
                    CELL_HEAD,
                is_due && answers[(now - latency) / period] >> i & 1);
    }
    sparse_free(&sparse);
}

TEST(the_cells_of_a_layout_compute_its_logic_on_the_reference_stepper)
{
    random_seed(4);
    for (int32_t i = 0; i < 24; i++) {
        Logic logic = random_logic(3, i % 3, 10, 2);
        Product product = {0};
        assert_succeeds(compile_logic(&logic, &product, &error));
        assert_cells_follow(product.circuit, &logic, logic.registers.count ? 5 : 16);
        product_free(&product);
        logic_free(&logic);
    }
}

// Each output is made a net too, and each node has a label of its own.
static void name_everything(Logic *logic)
{
    for (size_t i = 0; i < logic->outputs.count; i++) {
        Net net = {memory_format("net%zu", i)};
        ARRAY_PUSH(net.bits, logic->outputs.items[i]);
        ARRAY_PUSH(logic->nets, net);
    }
    for (uint32_t i = 1; i < logic->nodes.count; i++)
        labels_offer(logic, 2 * i,
                     labels_add(logic, (Label){memory_format("m"), memory_format("%u", i)}));
}

static void assert_taps_show_first_row(const Circuit *circuit, const Logic *logic, uint64_t inputs)
{
    const uint64_t expected = plain_cycle(logic, inputs, &(uint64_t){plain_first_state(logic)});
    SparseGrid sparse = sparse_from_circuit(circuit);
    for (size_t i = 0; i < logic->inputs.count; i++)
        if (inputs >> i & 1)
            *sparse_cell(&sparse, circuit->ports.items[i].at) = CELL_HEAD;
    for (uint64_t now = 0; now <= circuit->timing.of[TIMING_LATENCY]; now++, sparse_step(&sparse)) {
        for (size_t i = 0; i < logic->nets.count; i++) {
            const Tap tap = circuit->debug.taps.items[i];
            const bool is_head = tap_has_cell(&tap) && *sparse_cell(&sparse, tap.at) == CELL_HEAD;
            if (now == tap.delay)
                assert_int_equal(is_head ^ (tap.kind == TAP_ONE || tap.kind == TAP_NO_HEAD),
                                 expected >> i & 1);
        }
    }
    sparse_free(&sparse);
}

// If a border lacked a mark, two cells that touch could have different regions and not both be
// marked.
static void assert_borders_are_marked(const Circuit *circuit)
{
    Map marked = {0};
    for (size_t i = 0; i < circuit->debug.marks.count; i++)
        map_put(&marked, vec3_key(circuit->debug.marks.items[i].at), 1);
    RegionMap map;
    assert_succeeds(region_map_create(&map, circuit, &error));
    for (Cursor cursor = {0}; circuit_next_wire(circuit, &cursor);) {
        const Region *own = region_map_at(&map, cursor.at);
        assert_non_null(own);
        for (int32_t i = 0; i < AROUND && !map_get(&marked, vec3_key(cursor.at)); i++) {
            const Vec3 at = vec3_add(cursor.at, vec3_around(i));
            if (circuit_get(circuit, at) != CELL_EMPTY)
                assert_ptr_equal(region_map_at(&map, at), own);
        }
    }
    region_map_free(&map);
    map_free(&marked);
}

TEST(a_layout_has_a_tap_for_each_net_and_a_region_for_each_cell)
{
    random_seed(5);
    for (int32_t i = 0; i < 24; i++) {
        Logic logic = random_logic(3, i % 3, 14, 4);
        name_everything(&logic);
        Product product = {0};
        assert_succeeds(compile_logic(&logic, &product, &error));
        assert_taps_show_first_row(product.circuit, &logic, (uint64_t)i / 3);
        assert_borders_are_marked(product.circuit);
        for (size_t k = 0; k < logic.inputs.count; k++)
            assert_int_equal(
                strtoul(regions_find(product.circuit, product.circuit->ports.items[k].at)->signal,
                        NULL, 10),
                literal_node(logic.inputs.items[k]));
        product_free(&product);
        logic_free(&logic);
    }
}

TEST(the_check_passes_a_layout_and_fails_it_once_it_is_cut)
{
    Logic logic = logic_create();
    const Literal a = logic_add_input(&logic, "a"), b = logic_add_input(&logic, "b");
    logic_add_output(&logic, "y", logic_xor(&logic, a, b));
    Product product = {0};
    assert_succeeds(compile_logic(&logic, &product, &error) &&
                    check_run(&product.check, product.circuit, &error));
    circuit_set(product.circuit, vec3_add(product.circuit->ports.items[0].at, vec3(1, 0, 0)),
                CELL_EMPTY);
    assert_refused(check_run(&product.check, product.circuit, &error),
                   "y should fire at generation");
    product_free(&product);
    logic_free(&logic);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(import_follows_cells_in_any_order_and_keeps_names),
        cmocka_unit_test(import_knows_whether_a_reset_waits_for_the_enable),
        cmocka_unit_test(
            a_falling_edge_sees_what_the_rising_one_stored_and_a_latch_follows_at_once),
        cmocka_unit_test(import_refuses_a_loop_by_name),
        cmocka_unit_test(mapping_takes_a_gate_for_each_node_and_inverts_only_at_the_ends),
        cmocka_unit_test(
            a_schedule_has_each_gate_once_after_its_inputs_and_each_store_after_its_readers),
        cmocka_unit_test(buffers_share_out_a_wide_fanout_and_change_no_value),
        cmocka_unit_test(the_cells_of_a_layout_compute_its_logic_on_the_reference_stepper),
        cmocka_unit_test(a_layout_has_a_tap_for_each_net_and_a_region_for_each_cell),
        cmocka_unit_test(the_check_passes_a_layout_and_fails_it_once_it_is_cut),
    };
    return cmocka_run_group_tests_name("synth", tests, NULL, NULL) != 0;
}
