// Whatever wwsim writes, it reads back.
#include "testing.h"

#include "circuit/ports.h"
#include "formats/save.h"

static Span save(const Circuit *circuit, const SaveOptions *options)
{
    char *bytes = NULL;
    size_t size = 0;
    Strings warnings = {0};
    FILE *stream = open_memstream(&bytes, &size);
    assert_succeeds(save_stream(circuit, stream, options, &warnings, &error));
    fclose(stream);
    strings_free(&warnings);
    return (Span){bytes, size};
}

// Frees `circuit`. The name has no extension, so the content alone must tell the format.
static Circuit *convert(Circuit *circuit, const SaveOptions *options)
{
    const Span bytes = save(circuit, options);
    Loaded loaded;
    assert_succeeds(load_memory("file", bytes, &(LoadOptions){0}, &loaded, &error));
    assert_ptr_equal(loaded.format, options->format);
    Circuit *result = loaded.circuit;
    loaded.circuit = NULL;
    loaded_free(&loaded);
    circuit_destroy(circuit);
    free((char *)bytes.at);
    return result;
}

TEST(any_chain_keeps_size_and_cells)
{
    static const Format *const formats[] = {&format_vox, &format_ww, &format_rle, &format_png,
                                            &format_npy};
    random_seed(9);
    for (int32_t i = 0; i < 150; i++) {
        Vec3 size = vec3(1 + random_below(12), 1 + random_below(12), 1 + random_below(12));
        size.on[random_below(AXES)] += i % 3 ? 0 : 250 + random_below(300);
        Grid grid = random_grid(size, NEIGHBORS_26, i % 2 ? 1 : 60, 25);
        Circuit *circuit = grid_to_circuit(&grid);
        circuit->scheme = scheme_from(&named_schemes[i % 3]);
        for (int32_t link = 0; link < 5; link++) {
            const int32_t axis = random_below(AXES);
            const SaveOptions options = {formats[random_below(COUNT_OF(formats))],
                                         random_below(4) == 0,
                                         {axis, 0, size.on[axis], 1 + random_below(3)}};
            circuit = convert(circuit, &options);
            assert_same_cells(circuit, &grid);
        }
        circuit_destroy(circuit);
        grid_free(&grid);
    }
}

TEST(a_vast_sparse_world_keeps_its_corners)
{
    static const Format *const formats[] = {&format_vox, &format_ww, &format_rle};
    const Vec3 size = vec3(2000, 2000, 1000),
               cells[] = {vec3(300, 1, 700), vec3(1999, 0, 2), vec3(0, 1999, 998)};
    Circuit *circuit = circuit_create(size);
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        circuit_set(circuit, cells[i], (Cell)(i + 1));
    for (size_t f = 0; f < COUNT_OF(formats); f++) {
        circuit = convert(circuit, &(SaveOptions){formats[f]});
        assert_true(vec3_equal(circuit->size, size));
        assert_int_equal(census_wire(circuit_census(circuit)), COUNT_OF(cells));
        for (size_t i = 0; i < COUNT_OF(cells); i++)
            assert_int_equal(circuit_get(circuit, cells[i]), i + 1);
    }
    circuit_destroy(circuit);
}

TEST(settings_and_ports_survive)
{
    static const char *const names[] = {"a", "carry in", "say \"hi\" // <&>", "выход"};
    Circuit *circuit = circuit_create(vec3(300, 2, 2));
    circuit->generation = INT64_MAX;
    circuit->neighborhood = NEIGHBORS_18;
    circuit_set_run(circuit, vec3(0, 1, 1), 300, CELL_CONDUCTOR);
    for (int32_t i = 0; i < 4; i++)
        assert_succeeds(ports_place(circuit, names[i], vec3(i / 2 * 299, 1, 1), &error));
    circuit = convert(convert(circuit, &(SaveOptions){&format_vox}), &(SaveOptions){&format_ww});
    assert_int_equal(circuit->generation, INT64_MAX);
    assert_int_equal(circuit->neighborhood, 18);
    assert_int_equal(circuit->ports.count, 4);
    for (int32_t i = 0; i < 4; i++)
        assert_true(vec3_equal(ports_find(circuit, names[i])->at, vec3(i / 2 * 299, 1, 1)));
    circuit_destroy(circuit);
}

static char *awkward_name(void)
{
    static const char *const parts[] = {
        "wwsim", " ",  "1", "2",    " generation=3", "\"", "//",       "/",
        "=",     ",",  "#", "port", "layer",         "é",  "\xc2\xa0", "\xef\xbb\xbf",
        "$",     "\\", "'", "->",   "x = 1, y = 1",  "!",  "wwsim 1"};
    char *name = memory_format("%s", "");
    for (int32_t left = 1 + random_below(4); left; left--) {
        char *longer = memory_format("%s%s", name, parts[random_below(COUNT_OF(parts))]);
        free(name);
        name = longer;
    }
    return name;
}

TEST(ports_survive_whatever_their_names)
{
    random_seed(16);
    for (int32_t i = 0; i < 3000; i++) {
        Circuit *circuit = circuit_create(vec3(1 + i % 3, 1, 1)), *copy = NULL;
        circuit->generation = 5;
        circuit_set_run(circuit, vec3(0, 0, 0), circuit->size.x, CELL_CONDUCTOR);
        for (int32_t ports = random_below(4); ports; ports--) {
            char *name = awkward_name();
            assert_succeeds(
                ports_place(circuit, name, vec3(random_below(circuit->size.x), 0, 0), &error));
            ports_direct(circuit, name, (PortDirection)random_below(PORT_DIRECTIONS));
            free(name);
        }
        assert_succeeds(copy = circuit_copy(circuit, &error));
        copy = convert(convert(copy, &(SaveOptions){&format_vox}), &(SaveOptions){&format_ww});
        assert_int_equal(copy->generation, 5);
        assert_int_equal(copy->ports.count, circuit->ports.count);
        for (size_t p = 0; p < circuit->ports.count; p++) {
            const Port *port = ports_find(copy, circuit->ports.items[p].name);
            assert_true(port && vec3_equal(port->at, circuit->ports.items[p].at) &&
                        port->direction == circuit->ports.items[p].direction);
        }
        circuit_destroy(copy);
        circuit_destroy(circuit);
    }
}

// Options for a .vox whose colours are palette numbers 1 to 3, in any order, and others besides.
static LoadOptions random_options(void)
{
    LoadOptions options = {.named_scheme = random_below(3) ? NULL : &named_schemes[1]};
    const uint32_t turn = (uint32_t)random_below(3);
    for (Cell cell = CELL_HEAD; cell < CELL_STATES; cell++) {
        ColorList *list = &options.colors.of[cell];
        list->items[list->count++] = 1 + (cell + turn) % 3;
        if (random_below(2))
            list->items[list->count++] = random_below(2) ? 7 + cell : 0xff123450 + cell;
    }
    assert_succeeds(
        symbols_parse(span_of(random_below(2) ? "0123" : "7231"), &options.states, &error));
    return options;
}

TEST(what_is_written_reads_back_the_same_with_the_same_options)
{
    static const Format *const formats[] = {&format_vox, &format_png, &format_npy, &format_ww,
                                            &format_rle};
    random_seed(17);
    for (size_t i = 0; i < 200; i++) {
        Grid grid = random_grid(vec3(9, 5, 2), NEIGHBORS_26, 50, 20);
        Circuit *circuit = grid_to_circuit(&grid);
        circuit_set_color(circuit, vec3(random_below(9), 0, 0), 0xff336699);
        const Span original = save(circuit, &(SaveOptions){&format_vox});
        LoadOptions options = random_options();
        Loaded first, second;
        assert_succeeds(load_memory("file", original, &options, &first, &error));
        const Format *format = formats[i % 2 ? 0 : i / 2 % COUNT_OF(formats)];
        const Span written = save(first.circuit, &(SaveOptions){format});
        // Only a .vox has palette numbers.
        if (format != &format_vox)
            options.colors = first.circuit->scheme;
        assert_succeeds(load_memory("file", written, &options, &second, &error));
        assert_true(circuit_same_cells(first.circuit, second.circuit));
        loaded_free(&first);
        loaded_free(&second);
        free((char *)original.at);
        free((char *)written.at);
        circuit_destroy(circuit);
        grid_free(&grid);
    }
}

TEST(scenery_and_second_wire_colours_survive)
{
    static const Color colors[] = {0xffffff00, 0xff00ff00, COLOR_BLACK,
                                   0x05123456, 0x80ffff00, 0xff0000ff};
    Circuit *circuit = circuit_create(vec3(7, 1, 1));
    assert_succeeds(color_list_add(&circuit->scheme.of[CELL_CONDUCTOR], 0xff00ff00, &error));
    for (int32_t x = 0; x < 6; x++)
        circuit_set_color(circuit, vec3(x, 0, 0), colors[x]);
    circuit = convert(convert(circuit, &(SaveOptions){&format_vox}), &(SaveOptions){&format_png});
    for (int32_t x = 0; x < 6; x++)
        assert_int_equal(circuit_color(circuit, vec3(x, 0, 0)), colors[x]);
    assert_int_equal(circuit_census(circuit).conductors, 2);
    assert_int_equal(circuit_census(circuit).scenery, 3);
    circuit_destroy(circuit);
}

TEST(a_crowded_palette_changes_no_wire)
{
    random_seed(10);
    Grid grid = random_grid(vec3(60, 60, 4), NEIGHBORS_26, 30, 20);
    Circuit *circuit = grid_to_circuit(&grid);
    // Thousands of shades, all close to the wire's own colours.
    for (uint64_t i = 0; i < vec3_volume(grid.size); i++)
        if (!grid.cells[i])
            circuit_set_color(circuit, grid_position(&grid, i),
                              named_schemes[0].of[1 + i % 3] ^
                                  ((Color)random_below(1 << 24) & 0x1f1f1f) ^ 0x20);
    const uint64_t scenery = circuit_census(circuit).scenery;
    circuit = convert(circuit, &(SaveOptions){&format_vox});
    assert_same_cells(circuit, &grid);
    assert_int_equal(circuit_census(circuit).scenery, scenery);
    circuit_destroy(circuit);
    grid_free(&grid);
}

TEST(every_truncation_of_a_binary_file_is_refused)
{
    const SaveOptions cases[] = {
        {&format_vox}, {&format_npy}, {&format_png}, {&format_ww, .gzip = true}};
    Grid grid = grid_from_text("~@#|..#/...|###");
    Circuit *circuit = grid_to_circuit(&grid);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Span bytes = save(circuit, &cases[i]);
        for (size_t size = 8; size < bytes.size; size++)
            assert_load_fails("cut", (Span){bytes.at, size}, "truncated");
        free((char *)bytes.at);
    }
    circuit_destroy(circuit);
    grid_free(&grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_chain_keeps_size_and_cells),
        cmocka_unit_test(a_vast_sparse_world_keeps_its_corners),
        cmocka_unit_test(settings_and_ports_survive),
        cmocka_unit_test(ports_survive_whatever_their_names),
        cmocka_unit_test(what_is_written_reads_back_the_same_with_the_same_options),
        cmocka_unit_test(scenery_and_second_wire_colours_survive),
        cmocka_unit_test(a_crowded_palette_changes_no_wire),
        cmocka_unit_test(every_truncation_of_a_binary_file_is_refused),
    };
    return cmocka_run_group_tests_name("conversions", tests, NULL, NULL) != 0;
}
