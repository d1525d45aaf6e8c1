// What a page carries, and the player that runs it, against the reference. tests/browser has the
// same C as WebAssembly.
#include "testing.h"

#include "circuits.h"
#include "logic/memories.h"
#include "os/files.h"
#include "page/extraction.h"
#include "page/player/player.h"
#include "synth/compile.h"
#include "synth/open.h"

// As a page has it: everything has been through the bytes.
typedef struct {
    Package package;
    FrameLogic frames;
    Player player;
} Unpacked;

static bool pack_both(const void *context, FILE *stream, Error *error)
{
    const Unpacked *source = context;
    Packer packer = {stream};
    if (!pack_package(&packer, &source->package, error))
        return false;
    pack_frame_logic(&packer, &source->frames);
    return true;
}

static void open_page(Unpacked *page, Package package, bool with_logic)
{
    Unpacked source = {package};
    if (with_logic)
        assert_succeeds(extraction_find_logic(package.circuit, &source.frames, &error));
    Bytes bytes = {0};
    assert_succeeds(bytes_capture(pack_both, &source, &bytes, &error));
    Unpacker unpacker = {(const uint8_t *)bytes.items};
    assert_succeeds(unpack_package(&unpacker, &page->package, &error));
    page->frames = unpack_frame_logic(&unpacker);
    assert_ptr_equal(unpacker.next, bytes.items + bytes.count);
    assert_succeeds(player_create(&page->player, &page->package, &page->frames, &error));
    frame_logic_free(&source.frames);
    ARRAY_FREE(bytes);
}

static void close_page(Unpacked *page)
{
    player_free(&page->player);
    frame_logic_free(&page->frames);
    package_free(&page->package);
}

static Circuit *open_pattern(const char *path)
{
    Loaded loaded = {0};
    assert_succeeds(open_circuit(path, &(LoadOptions){0}, &loaded, &error));
    Circuit *circuit = loaded.circuit;
    loaded.circuit = NULL;
    loaded_free(&loaded);
    return circuit;
}

static const Circuit *cells_of(Unpacked *page)
{
    const Circuit *cells;
    assert_succeeds((cells = player_cells(&page->player, &error)));
    return cells;
}

TEST(cells_and_scenery_come_through_whole)
{
    random_seed(1);
    for (int32_t round = 0; round < 30; round++) {
        const Vec3 size = vec3(1 + random_below(40), 1 + random_below(20), 1 + random_below(20));
        Grid grid = round % 2 ? random_grid(size, NEIGHBORS_18, 1 + random_below(100), 10)
                              : random_wires(size, NEIGHBORS_6, 5, 50);
        Circuit *circuit = grid_to_circuit(&grid);
        circuit->generation = UINT64_C(1) << round;
        for (int32_t i = 0; i < 200; i++) {
            const Vec3 at = vec3(random_below(size.x), random_below(size.y), random_below(size.z));
            if (grid_get(&grid, at) == CELL_EMPTY)
                circuit_set_color(circuit, at, 0x80102030 + (Color)random_below(3));
        }
        Unpacked page;
        open_page(&page, (Package){circuit}, false);
        assert_same_cells(cells_of(&page), &grid);
        assert_int_equal(cells_of(&page)->generation, UINT64_C(1) << round);
        assert_int_equal(cells_of(&page)->neighborhood, grid.neighborhood);
        for (uint64_t i = 0; i < vec3_volume(size); i++)
            assert_int_equal(circuit_color(cells_of(&page), grid_position(&grid, i)),
                             circuit_color(circuit, grid_position(&grid, i)));
        close_page(&page);
        circuit_destroy(circuit);
        grid_free(&grid);
    }
}

// The plain stepper, with all the stimuli in one list that it searches in each generation.
typedef struct {
    const Circuit *circuit;
    SparseGrid sparse;
    uint64_t generation;
    Stimuli stimuli;
    Map firings; // a generation and a probe -> 1, and 2 once the player has reported it
} Reference;

static uint64_t firing_key(uint64_t generation, uint32_t probe)
{
    return generation << 16 | probe;
}

static void reference_give(Reference *reference, const Stimulus *stimulus)
{
    const uint64_t now = reference->generation, first = stimulus->generation;
    if (stimulus->every ? now < first || now > stimulus->last || (now - first) % stimulus->every
                        : now != first)
        return;
    const Vec3 at =
        stimulus->is_edit ? stimulus->box.low : reference->circuit->ports.items[stimulus->port].at;
    uint8_t *cell = sparse_cell(&reference->sparse, at);
    if (!stimulus->is_edit)
        *cell = *cell == CELL_EMPTY ? CELL_EMPTY : CELL_HEAD;
    else
        *cell = stimulus->edit == EDIT_CUT ? CELL_EMPTY : CELL_CONDUCTOR;
}

static void reference_arrive(Reference *reference, const Probes *probes)
{
    for (size_t i = 0; i < reference->stimuli.count; i++)
        reference_give(reference, &reference->stimuli.items[i]);
    for (uint32_t probe = 0; probe < probes->cells.count; probe++)
        if (*sparse_cell(&reference->sparse, probes->cells.items[probe]) == CELL_HEAD)
            map_put(&reference->firings, firing_key(reference->generation, probe), 1);
}

static void reference_free(Reference *reference)
{
    sparse_free(&reference->sparse);
    ARRAY_FREE(reference->stimuli);
    map_free(&reference->firings);
}

// Returns whether the logic had the state at the end.
static bool advance_both(Unpacked *page, Reference *reference, uint64_t target)
{
    Player *player = &page->player;
    reference_arrive(reference, &player->probes);
    while (reference->generation < target) {
        sparse_step(&reference->sparse);
        reference->generation++;
        reference_arrive(reference, &player->probes);
    }
    for (uint32_t probe = 0; probe < player->probes.cells.count; probe++)
        if (circuit_get(cells_of(page), player->probes.cells.items[probe]) == CELL_HEAD)
            ARRAY_PUSH(player->firings, (ProbeEvent){player->circuit->generation, probe});
    while (player->circuit->generation < target)
        assert_succeeds(player_advance(player, target, random_below(2) ? 0 : INFINITY, &error));

    size_t reported = 0;
    for (size_t i = 0; i < player->firings.count; i++) {
        const ProbeEvent *firing = &player->firings.items[i];
        const uint64_t key = firing_key(firing->generation, firing->probe);
        assert_true(i == 0 || firing[-1].generation <= firing->generation);
        assert_int_not_equal(map_get(&reference->firings, key), 0);
        reported += map_get(&reference->firings, key) == 1;
        map_put(&reference->firings, key, 2);
    }
    assert_int_equal(reported, reference->firings.count);
    player->firings.count = 0;
    map_free(&reference->firings);
    const bool is_in_logic = player->state & STATE_IN_LOGIC;
    assert_same_cells(cells_of(page), &reference->sparse.grid);
    return is_in_logic;
}

static uint32_t random_port(const Circuit *circuit, bool must_be_input)
{
    for (;;) {
        const int32_t port = random_below((int32_t)circuit->ports.count);
        if (!must_be_input || circuit->ports.items[port].direction == PORT_IN)
            return (uint32_t)port;
    }
}

static void press_both(Unpacked *page, Reference *reference, Stimulus press)
{
    ARRAY_PUSH(reference->stimuli, press);
    assert_succeeds(player_press(&page->player, press, &error));
}

// A run is wild if some pulses miss the clock, or the inputs. It destroys the circuit, and returns
// how many rounds have ended in the logic.
static int32_t drive(Circuit *circuit, int32_t rounds, bool is_wild)
{
    Unpacked page;
    open_page(&page, (Package){circuit}, true);
    Reference reference = {circuit, sparse_from_circuit(circuit)};
    const uint64_t period = timing_period(&circuit->timing);
    int32_t rounds_in_logic = 0;
    for (int32_t round = 0; round < rounds; round++) {
        for (int32_t presses = random_below(3); presses && page.player.probes.inputs; presses--) {
            const bool strays = is_wild && random_below(4) == 0;
            Stimulus press = {roundup(reference.generation, period) +
                                  period * (uint64_t)random_below(2),
                              random_port(circuit, !strays || random_below(2))};
            press.generation += strays ? (uint64_t)random_below(3) : 0;
            press.every = random_below(3) ? 0 : period;
            press.last = press.generation + 3 * press.every;
            press_both(&page, &reference, press);
        }
        const uint64_t whole =
            roundup(reference.generation, period) + period * (uint64_t)random_below(6);
        rounds_in_logic += advance_both(&page, &reference,
                                        whole + (round % 4 == 3 ? (uint64_t)random_below(9) : 0));
    }
    reference_free(&reference);
    close_page(&page);
    circuit_destroy(circuit);
    return rounds_in_logic;
}

static const char *const clocked[] = {"patterns/adder4.vox",    "patterns/counter.vox",
                                      "patterns/flip-flop.wwd", "patterns/memory.ww",
                                      "patterns/rover.vox",     "patterns/xor.ww"};

TEST(the_logic_gives_the_cells_and_firings_of_the_reference)
{
    random_seed(2);
    for (size_t i = 0; i < COUNT_OF(clocked); i++)
        assert_in_range(drive(open_pattern(clocked[i]), 24, false), 6, 24);
}

TEST(pulses_off_the_clock_go_to_the_cells_and_the_logic_comes_back)
{
    random_seed(3);
    int32_t rounds_in_logic = 0;
    for (size_t i = 0; i < 3 * COUNT_OF(clocked); i++)
        rounds_in_logic += drive(open_pattern(clocked[i % COUNT_OF(clocked)]), 24, true);
    assert_true(rounds_in_logic > 30);
}

// In each cycle it reads a word, and then writes two of its bits.
static Circuit *build_ram(void)
{
    bool words[4 * BANK_WIDTH];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = random_below(2);
    Logic logic = logic_create();
    memories_add(&logic, &(LogicMemory){.width = BANK_WIDTH,
                                        .depth = 4,
                                        .address_bits = 2,
                                        .initial = words,
                                        .is_macro = true});
    MemoryWrite write = {0};
    ARRAY_PUSH(write.address, logic_add_input(&logic, "low"));
    ARRAY_PUSH(write.address, logic_add_input(&logic, "high"));
    const Literal data = logic_add_input(&logic, "data");
    const Literal word = memories_read(&logic, 0, write.address.items);
    for (uint32_t bit = 0; bit < BANK_WIDTH; bit++) {
        ARRAY_PUSH(write.data, bit % 31 ? LITERAL_FALSE : data);
        ARRAY_PUSH(write.enables, bit % 31 == 0);
    }
    memories_write(&logic, 0, write);
    logic_add_output(&logic, "top", word_bit(word, 31));
    Product product = {0};
    assert_succeeds(compile_logic(&logic, &product, &error));
    Circuit *circuit = product.circuit;
    product.circuit = NULL;
    product_free(&product);
    logic_free(&logic);
    return circuit;
}

TEST(a_bank_is_a_memory_of_the_logic)
{
    random_seed(5);
    Circuit *circuit = build_ram();
    FrameLogic frames = {0};
    assert_succeeds(extraction_find_logic(circuit, &frames, &error));
    assert_int_equal(frames.banks.count, 1);
    frame_logic_free(&frames);
    assert_in_range(drive(circuit, 7, false), 4, 7);
}

TEST(random_wire_follows_a_script_of_pulses_cuts_and_repairs)
{
    random_seed(4);
    for (int32_t round = 0; round < 12; round++) {
        Grid grid = random_wires(vec3(20, 17, 9), all_neighborhoods[round % 3], 6, 20);
        Circuit *circuit = grid_to_circuit(&grid);
        for (const char *name = "abc"; *name; name++)
            assert_succeeds(
                circuit_append_port(circuit, (Port){name, random_wire_cell(&grid)}, &error));
        Reference reference = {circuit, sparse_from_circuit(circuit)};
        const Box gap =
            box_of_cell(round % 2 ? circuit->ports.items[0].at : random_wire_cell(&grid));
        ARRAY_PUSH(reference.stimuli,
                   (Stimulus){20, .is_edit = true, .edit = EDIT_CUT, .box = gap});
        ARRAY_PUSH(reference.stimuli,
                   (Stimulus){50, .is_edit = true, .edit = EDIT_WIRE, .box = gap});
        ARRAY_PUSH(reference.stimuli, (Stimulus){3, 0, .every = 7, .last = 70});
        for (int32_t i = 0; i < 20; i++)
            ARRAY_PUSH(reference.stimuli,
                       (Stimulus){1 + (uint64_t)random_below(90), random_port(circuit, false)});
        Unpacked page;
        open_page(&page, (Package){circuit, reference.stimuli}, false);
        while (reference.generation < 100)
            advance_both(&page, &reference, reference.generation + (uint64_t)random_below(15));
        reference_free(&reference);
        close_page(&page);
        circuit_destroy(circuit);
        grid_free(&grid);
    }
}

// A key is held from the first cycle, and a wire is cut in the tenth. Time goes back to the sixth.
TEST(going_back_repeats_the_earlier_presses_and_forgets_the_later_ones)
{
    Circuit *circuit = open_pattern("patterns/counter.vox");
    const uint64_t period = timing_period(&circuit->timing);
    const uint32_t input = random_port(circuit, true);
    const Stimulus cut = {10 * period, .is_edit = true,
                          .box = box_of_cell(ARRAY_LAST(circuit->ports)->at)};
    for (int32_t from_checkpoint = 0; from_checkpoint < 2; from_checkpoint++) {
        Reference reference = {circuit, sparse_from_circuit(circuit)};
        ARRAY_PUSH(reference.stimuli, cut);
        Unpacked page;
        open_page(&page, (Package){circuit, reference.stimuli}, true);
        Player *player = &page.player;
        const Stimulus held = {period, input, .every = period, .last = STIMULUS_ENDLESS};
        assert_succeeds(player_press(player, held, &error));
        assert_succeeds(player_advance(player, 3 * period, INFINITY, &error));
        Circuit *saved;
        assert_succeeds((saved = circuit_copy(cells_of(&page), &error)));
        assert_succeeds(player_advance(player, 12 * period, INFINITY, &error));
        assert_succeeds(player_press(player, (Stimulus){13 * period, input}, &error));

        ARRAY_PUSH(reference.stimuli,
                   (Stimulus){period, input, .every = period, .last = 6 * period});
        assert_succeeds(player_restore(player, from_checkpoint ? saved : player->start,
                                       6 * period + 1, &error));
        while (reference.generation < player->circuit->generation) {
            reference_arrive(&reference, &player->probes);
            sparse_step(&reference.sparse);
            reference.generation++;
        }
        map_free(&reference.firings);
        advance_both(&page, &reference, 9 * period);
        advance_both(&page, &reference, 20 * period);
        circuit_destroy(saved);
        reference_free(&reference);
        close_page(&page);
    }
    circuit_destroy(circuit);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_and_scenery_come_through_whole),
        cmocka_unit_test(the_logic_gives_the_cells_and_firings_of_the_reference),
        cmocka_unit_test(pulses_off_the_clock_go_to_the_cells_and_the_logic_comes_back),
        cmocka_unit_test(a_bank_is_a_memory_of_the_logic),
        cmocka_unit_test(random_wire_follows_a_script_of_pulses_cuts_and_repairs),
        cmocka_unit_test(going_back_repeats_the_earlier_presses_and_forgets_the_later_ones),
    };
    return cmocka_run_group_tests_name("page", tests, NULL, NULL) != 0;
}
