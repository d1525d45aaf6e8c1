// The text formats, as their specifications and as people write them.
#include "testing.h"

#define MCELL_RULE                                                                                 \
    "#MCell 4.00\n#GAME Rules table\n#RULE "                                                       \
    "1,0,0,0,0,0,0,0,0,0,0,0,0,2,2,2,2,2,2,2,2,2,0,3,3,3,3,3,3,3,3,3,\n#RULE "                     \
    "0,3,1,1,3,3,3,3,3,3\n"

static const struct {
    const char *text, *cells;
} readable[] = {
    {"wwsim 1\n// é\nsize 4 2 2\nport out 3,0,1\n\nlayer 0\n~@#\nlayer 1\n\n...#\n",
     "~@#.|..../....|...#"},
    {"wwsim 1\n\n\n @\n// not a row\n\n#..\n\n\n", ".@.|...|#.."},
    {"wwsim 1\nlayer 2\n#\n#\nlayer 0 // a remark\n@ // another\n", "@|./.|./#|#"},
    {"#CXRLE Pos=-3,4 Gen=7\n#C é\nx = 4, y = 3, rule = WireWorld\nBAC2$\n3.C!\ntext\n",
     "~@#.|....|...#"},
    {"x=1,y=1,rule=Wireworld\n2C$bo\n", "##|.@"},
    {"#r WireWorld\n1\n1C$A\n", "###########|@.........."},
    {"x = 2, y = 2, z = 3\nA2/$.C!\n", "..|.#/..|../@.|.."},
    {"x = 2, y = 1, rule = WireWorld:T3,0\nAC!\n", "@#"},
    {"x = 2, y = 1, rule = WireWorld:P2,1\nAC!\n", "@#"},
    {"[M2] (golly)\n#R WireWorld\n#G 5\n1 0 2 0 0\n1 1 3 0 3\n2 1 2 0 0\n3 0 0 0 3\n", "~@#|..#"},
    {MCELL_RULE "#BOARD 9x9\n#WRAP 1\n#D é\n#L $2.BA$\n#L 3.C\n", "~@|.#"},
    {"4 3\n~@#\n  #\n", "~@#.|..#.|...."},
    {"tH.\n  .\n", "~@#|..#"},
    {"QE#.\n..#\n", "~@#.|..#."},
    {"##.\n", "##."},
};

TEST(each_dialect_gives_its_cells)
{
    for (size_t i = 0; i < COUNT_OF(readable); i++)
        assert_loads_as("file", span_of(readable[i].text), readable[i].cells);
}

TEST(line_endings_marks_and_names_change_nothing)
{
    static const char *const endings[] = {"\r\n", "\r", "  \n", "\t\r\n"};
    for (size_t i = 0; i < COUNT_OF(readable); i++) {
        for (size_t e = 0; e < COUNT_OF(endings); e++) {
            char *text = memory_format("%s", e % 2 ? "\xef\xbb\xbf" : "");
            // The last line gets no ending at all.
            for (Span rest = span_of(readable[i].text); rest.size;) {
                const Span line = span_take_until(&rest, "\n");
                char *longer = memory_format("%s%.*s%s", text, (int)line.size, line.at,
                                             rest.size ? endings[e] : "");
                free(text);
                text = longer;
            }
            assert_loads_as(e < 2 ? "схема.VOX" : "wrong.rle", span_of(text), readable[i].cells);
            free(text);
        }
    }
}

TEST(mistakes_are_named_and_placed)
{
    static const char *const cases[][3] = {
        {"a.ww", "wwsim 1\n##x\n", "a.ww:2:3: unexpected 'x'"},
        {"a.ww", "wwsim 1\n#\xc2\xa0#\n", "U+00A0"},
        {"a.ww", "wwsim 1\nsize 2 1 1\n###\n", "a.ww:3:3: this cell is beyond the size"},
        {"a.ww", "wwsim 1\nsize 2 1 1\nlayer 1\n#\n", "a.ww:4:1: this cell is beyond"},
        {"a.ww", "wwsim 1\nlayer 0\n#\nlayer 0\n#\n", "a.ww:4:1: layer 0 is repeated"},
        {"a.ww", "wwsim 1\nneighbourhood 6\n#\n", "did you mean 'neighborhood'"},
        {"a.ww", "wwsim 1\nport p 0,0,0\n..#\n", "nearest wire cell is 2,0,0"},
        {"a.ww", "wwsim 1\nport p 0,0,0\nport p 1,0,0\n##\n", "a.ww:3:1: port 'p' is given twice"},
        {"a.ww", "wwsim 4\n#\n", "version 4"},
        {"a.ww", "wwsim 1\nsize 2000000 1 1\n", "limit of 1048576"},
        {"a.ww", "\xff\xfew", "UTF-16"},
        {"a.rle", "x = 3, y = 1, rule = B3/S23\n3o!", "'B3/S23'"},
        {"a.rle", "x = 3, y = 1, rule = Wireworld++\n3C!", "'Wireworld++'"},
        {"a.rle", "x = 3, y = 1, rule = WireWorld:T3,5\nA.C!", "torus"},
        {"a.rle", "x = 3, y = 1, rule = WireWorld:K9*,9\nA!", "neither a plane"},
        {"a.rle", "x = 3, y = 1\nAD!", "a.rle:2:2: unexpected 'D'"},
        {"a.rle", "x = 3, y = 1\nA2", "truncated"},
        {"a.rle", "x = 3, y = 1\n99999999999999999999999C!", "limit"},
        {"a.mc", "[M2]\n.*$**$\n", "two-state"},
        {"a.mc", "[M2]\n#R Generations\n", "'Generations'"},
        {"a.mc", "[M2]\n1 0 0 0 4\n", "a.mc:2: state 4"},
        {"a.mc", "[M2]\n1 0 0 0 3\n3 1 0 0 0\n", "a.mc:3: 1 is not an earlier node of level 2"},
        {"a.mcl", "#MCell 4.00\n#GAME Life\n#RULE 23/3\n#L 3A\n", "'23/3' of the game 'Life'"},
        {"a.mcl", MCELL_RULE "#BOARD 3x9\n#WRAP 1\n#L 3C\n", "torus"},
        {"a.txt", "....\n. ..\n", "ambiguous"},
        {"a.txt", "tH..##\n", "a.txt:1:5: '#' is ambiguous"},
        {"a.txt", "@~##EQ\n", "ambiguous"},
        {"a.wi", "@~#\t#\n", "tab"},
        {"a.doc", "Dear reader", "not a circuit"},
        {"a.vox", "Dear reader", "not a MagicaVoxel file"},
        {"a.vox", "", "empty"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_load_fails(cases[i][0], span_of(cases[i][1]), cases[i][2]);
}

TEST(nothing_is_dropped_in_silence)
{
    static const char *const cases[][2] = {
        {"5 1\n~@#x#\n", "'x'"},
        {"x = 3, y = 9\n3C$3C", "truncated"},
        {"[M2]\n1 0 0 0 3\n1 3 0 0 0\n", "not part of the last one"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Loaded loaded;
        assert_succeeds(
            load_memory("a.txt", span_of(cases[i][0]), &(LoadOptions){0}, &loaded, &error));
        assert_int_equal(loaded.doubts.count, 1);
        assert_contains(loaded.doubts.items[0], cases[i][1]);
        loaded_free(&loaded);
    }
}

TEST(generations_are_read)
{
    static const char *const texts[] = {"wwsim 1\ngeneration 77\n#", "#CXRLE Pos=0,0 Gen=77\nC!",
                                        "[M2]\n#G 77\n1 3 0 0 0", MCELL_RULE "#GEN 77\n#L C"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Loaded loaded;
        assert_succeeds(load_memory("file", span_of(texts[i]), &(LoadOptions){0}, &loaded, &error));
        assert_int_equal(loaded.circuit->generation, 77);
        loaded_free(&loaded);
    }
}

// Writes the square of a grid whose top left cell is x,y from the grid's, with y down. Returns its
// number, or for one cell its state.
static uint32_t write_macrocell_node(FILE *stream, const Grid *grid, int32_t level, int32_t x,
                                     int32_t y, uint32_t *count)
{
    if (level == 0)
        return grid_get(grid, vec3(x, grid->size.y - 1 - y, 0));
    const int32_t half = 1 << (level - 1);
    uint32_t children[4], any = 0;
    for (int32_t i = 0; i < 4; i++) {
        children[i] = write_macrocell_node(stream, grid, level - 1, x + i % 2 * half,
                                           y + i / 2 * half, count);
        any |= children[i];
    }
    if (!any)
        return 0;
    fprintf(stream, "%d %u %u %u %u\n", level, children[0], children[1], children[2], children[3]);
    return ++*count;
}

TEST(a_macrocell_gives_its_cells_wherever_they_lie_in_the_tree)
{
    random_seed(1);
    for (int32_t round = 0; round < 600; round++) {
        const int32_t level = 1 + round % 6, side = 1 << level;
        Grid grid = random_grid(vec3(1 + random_below(side), 1 + random_below(side), 1),
                                NEIGHBORS_26, round % 5 ? 50 : round % 3, 20);
        grid.cells[0] = grid.cells[vec3_volume(grid.size) - 1] = CELL_CONDUCTOR;
        const int32_t left = random_below(side - grid.size.x + 1);
        const int32_t top = random_below(side - grid.size.y + 1);
        char *text;
        size_t size;
        FILE *stream = open_memstream(&text, &size);
        fputs("[M2]\n", stream);
        write_macrocell_node(stream, &grid, level, -left, -top, &(uint32_t){0});
        fclose(stream);

        Loaded loaded;
        assert_succeeds(
            load_memory("a.mc", (Span){text, size}, &(LoadOptions){0}, &loaded, &error));
        assert_same_cells(loaded.circuit, &grid);
        loaded_free(&loaded);
        grid_free(&grid);
        free(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_dialect_gives_its_cells),
        cmocka_unit_test(line_endings_marks_and_names_change_nothing),
        cmocka_unit_test(mistakes_are_named_and_placed),
        cmocka_unit_test(nothing_is_dropped_in_silence),
        cmocka_unit_test(generations_are_read),
        cmocka_unit_test(a_macrocell_gives_its_cells_wherever_they_lie_in_the_tree),
    };
    return cmocka_run_group_tests_name("text formats", tests, NULL, NULL) != 0;
}
