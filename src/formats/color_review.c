#include "formats/color_review.h"

#include "circuit/color_census.h"

#include <inttypes.h>

enum {
    NEAR = 51, // one step of MagicaVoxel's default colour cube
    MOST_NEAR_MISSES = 8,
    MOST_COLORS_LISTED = 12,
};

static void write_colors(FILE *stream, const ColorList *list, char lead)
{
    for (uint32_t i = 0; i < list->count; i++)
        fprintf(stream, "%c%s", i ? ',' : lead, color_name(list->items[i]).text);
}

// `meant` has the scenery colours that would be wire, by state. Both remedies cover them all.
static void doubt_scenery(Reader *reader, const char *sign, const Scheme *meant)
{
    const Scheme *scheme = &reader->loaded->circuit->scheme;
    char remedies[sizeof reader->error->message] = "";
    FILE *stream = memory_check(fmemopen(remedies, sizeof remedies - 1, "w"));
    ColorList scenery = scheme->of[CELL_EMPTY];
    for (Cell cell = CELL_HEAD; cell < CELL_STATES; cell++) {
        if (!meant->of[cell].count)
            continue;
        fprintf(stream, " --%s", cell_name(cell));
        write_colors(stream, &scheme->of[cell], ' ');
        write_colors(stream, &meant->of[cell], ',');
        for (uint32_t i = 0; i < meant->of[cell].count; i++)
            color_list_add(&scenery, meant->of[cell].items[i], &(Error){0});
    }
    fputs(" if it is wire, or --scenery", stream);
    write_colors(stream, &scenery, ' ');
    fclose(stream);
    reader_doubt(reader, "%s, but is scenery; use%s if not", sign, remedies);
}

// A tail may touch nothing but its head, which is taken for scenery too.
static bool lies_at_wire(const Circuit *circuit, Vec3 at, Cell state)
{
    for (int32_t i = 0; i < AROUND; i++) {
        const Vec3 next = vec3_add(at, vec3_around(i));
        const Cell other =
            scheme_nearest_state(&circuit->scheme, circuit_color(circuit, next), NEAR);
        if (circuit_get(circuit, next) ||
            (state == CELL_TAIL && other == CELL_HEAD && circuit_count_around(circuit, next)))
            return true;
    }
    return false;
}

// Returns whether it found any.
static bool find_near_misses(Reader *reader)
{
    const Circuit *circuit = reader->loaded->circuit;
    Scheme meant = {0};
    char sign[160] = "";
    size_t found = 0;
    for (Cursor cursor = {0}; found < MOST_NEAR_MISSES && circuit_next_voxel(circuit, &cursor);) {
        const Cell state =
            cursor.cell ? CELL_EMPTY : scheme_nearest_state(&circuit->scheme, cursor.color, NEAR);
        if (!state || color_list_holds(&meant.of[state], cursor.color) ||
            !lies_at_wire(circuit, cursor.at, state))
            continue;
        color_list_add(&meant.of[state], cursor.color, &(Error){0});
        if (!found++)
            snprintf(sign, sizeof sign,
                     "#%s at %d,%d,%d lies at the wire and is nearly the %s colour #%s",
                     color_name(cursor.color).text, XYZ(cursor.at), cell_name(state),
                     color_name(circuit->scheme.of[state].items[0]).text);
    }
    if (found)
        doubt_scenery(reader, sign, &meant);
    return found;
}

// What a Map knows of a scenery colour.
enum {
    ONLY_AT_WIRE = 1,
    ALSO_ELSEWHERE,
};

static bool sort_scenery(const Circuit *circuit, Map *colors, bool *any_at_wire, Error *error)
{
    size_t at_wire = 0;
    for (Cursor cursor = {0}; circuit_next_voxel(circuit, &cursor);) {
        if (cursor.cell || color_alpha(cursor.color) < UINT8_MAX)
            continue;
        const uint64_t known = map_get(colors, cursor.color);
        if (known == ALSO_ELSEWHERE)
            continue;
        const bool stays = circuit_count_around(circuit, cursor.at) &&
                           !color_list_holds(&circuit->scheme.of[CELL_EMPTY], cursor.color);
        at_wire = at_wire + stays - (known == ONLY_AT_WIRE);
        if (!map_try_put(colors, cursor.color, stays ? ONLY_AT_WIRE : ALSO_ELSEWHERE, error))
            return false;
    }
    *any_at_wire = at_wire;
    return true;
}

// A speck is a lone voxel, of a scenery colour that is found nowhere but at the wire.
static bool is_speck(const Circuit *circuit, const Map *colors, Vec3 at)
{
    const Color color = circuit_color(circuit, at);
    if (map_get(colors, color) != ONLY_AT_WIRE)
        return false;
    int32_t alike = 0;
    for (int32_t i = 0; i < AROUND; i++)
        alike += circuit_color(circuit, vec3_add(at, vec3_around(i))) == color;
    return alike == 1;
}

// Says which half of an electron each colour is, if the speck at `at` and its neighbour make one.
static bool pair_up(const Circuit *circuit, const Map *colors, Vec3 at, Vec3 other, Scheme *meant)
{
    const Color color = circuit_color(circuit, at), partner = circuit_color(circuit, other);
    const Cell cell = circuit_get(circuit, other);
    if (cell == CELL_HEAD || cell == CELL_TAIL) {
        meant->of[cell == CELL_HEAD ? CELL_TAIL : CELL_HEAD] = (ColorList){{color}, 1};
        return true;
    }
    if (partner == color || !is_speck(circuit, colors, other))
        return false;
    const Color head = circuit->scheme.of[CELL_HEAD].items[0],
                tail = circuit->scheme.of[CELL_TAIL].items[0];
    const bool is_head = color_difference(color, head) + color_difference(partner, tail) <=
                         color_difference(color, tail) + color_difference(partner, head);
    meant->of[CELL_HEAD] = (ColorList){{is_head ? color : partner}, 1};
    meant->of[CELL_TAIL] = (ColorList){{is_head ? partner : color}, 1};
    return true;
}

// An electron that was painted in quite other colours is known by its shape.
static bool find_painted_electron(Reader *reader)
{
    const Circuit *circuit = reader->loaded->circuit;
    Map colors = {0};
    bool searches = false;
    const bool sorted = sort_scenery(circuit, &colors, &searches, reader->error);
    for (Cursor cursor = {0}; searches && circuit_next_voxel(circuit, &cursor);) {
        if (cursor.cell || !is_speck(circuit, &colors, cursor.at))
            continue;
        Scheme meant = {0};
        for (int32_t i = 0; i < AROUND && searches; i++)
            searches =
                !pair_up(circuit, &colors, cursor.at, vec3_add(cursor.at, vec3_around(i)), &meant);
        if (searches)
            continue;
        char sign[80];
        snprintf(sign, sizeof sign, "#%s at %d,%d,%d lies in the wire like half an electron",
                 color_name(cursor.color).text, XYZ(cursor.at));
        doubt_scenery(reader, sign, &meant);
    }
    map_free(&colors);
    return sorted;
}

// The named scheme that finds the most wire, if that is more than `*wire`, which it then replaces.
// One that finds no conductor has only met an electron's colour by chance.
static const NamedScheme *better_scheme(const Loaded *loaded, const ColorCensus *census,
                                        uint64_t *wire)
{
    const NamedScheme *best = NULL;
    for (size_t s = 0; s < COUNT_OF(named_schemes); s++) {
        const Scheme scheme = scheme_from(&named_schemes[s]);
        uint64_t found[CELL_STATES] = {0};
        found[scheme_state(&scheme, COLOR_BLACK)] = loaded->black_as_empty;
        for (size_t i = 0; i < census->count; i++) {
            const Color color = census->items[i].color;
            if (!color_list_holds(&loaded->circuit->scheme.of[CELL_EMPTY], color))
                found[scheme_state(&scheme, color)] += census->items[i].voxels;
        }
        const uint64_t total = found[CELL_CONDUCTOR] + found[CELL_HEAD] + found[CELL_TAIL];
        if (found[CELL_CONDUCTOR] && total > *wire) {
            *wire = total;
            best = &named_schemes[s];
        }
    }
    return best;
}

// Black is the conductor of one scheme, and also the commonest scenery. So a reading that has whole
// electrons is believed, whatever another would find.
static bool review_scheme(Reader *reader, Census own)
{
    const Loaded *loaded = reader->loaded;
    const LoadOptions *options = reader->options;
    if (loaded->has_settings || options->named_scheme || options->colors.of[CELL_CONDUCTOR].count ||
        (own.heads && own.tails && own.conductors))
        return true;
    ColorCensus census;
    if (!color_census(loaded->circuit, &census, reader->error))
        return false;
    uint64_t most = census_wire(own);
    const NamedScheme *better = better_scheme(loaded, &census, &most);
    if (better)
        reader_doubt(reader,
                     "--colors %s would find %" PRIu64
                     " wire cells, where these colours find %" PRIu64,
                     better->name, most, census_wire(own));
    ARRAY_FREE(census);
    return true;
}

bool color_review(Reader *reader)
{
    const Loaded *loaded = reader->loaded;
    if (!loaded->circuit->paints.count && !loaded->black_as_empty)
        return true;
    const Census census = circuit_census(loaded->circuit);
    if (!census_wire(census))
        return true;
    if (!review_scheme(reader, census) ||
        !(find_near_misses(reader) || find_painted_electron(reader)))
        return reader_blame(reader, 0, 0);
    return true;
}

static void list_colors(FILE *stream, const Loaded *loaded, const ColorCensus *census)
{
    for (size_t i = 0; i < MIN(census->count, MOST_COLORS_LISTED); i++) {
        const ColorCount *entry = &census->items[i];
        const uint32_t number = palette_number(&loaded->circuit->palette, entry->color);
        fprintf(stream, "\n  #%-8s %10" PRIu64 " voxel%s", color_name(entry->color).text,
                entry->voxels, text_plural(entry->voxels));
        if (number)
            fprintf(stream, "  (palette number %u)", number);
    }
    if (census->count > MOST_COLORS_LISTED)
        fprintf(stream, "\n  and %zu more", census->count - MOST_COLORS_LISTED);
}

void color_review_explain_no_wire(const Loaded *loaded, Error *error)
{
    ColorCensus census;
    if (!color_census(loaded->circuit, &census, error))
        return;
    uint64_t wire = 0;
    const NamedScheme *better = better_scheme(loaded, &census, &wire);
    if (!census.count && !better) {
        error_set(error, ERROR_INPUT, "no wire: every cell is empty");
        ARRAY_FREE(census);
        return;
    }

    const Scheme *scheme = &loaded->circuit->scheme;
    *error = (Error){.kind = ERROR_INPUT};
    FILE *stream = memory_check(fmemopen(error->message, sizeof error->message, "w"));
    fprintf(stream,
            "no wire: nothing is #%s (conductor), #%s (head) or #%s (tail). Its colours are:",
            color_name(scheme->of[CELL_CONDUCTOR].items[0]).text,
            color_name(scheme->of[CELL_HEAD].items[0]).text,
            color_name(scheme->of[CELL_TAIL].items[0]).text);
    list_colors(stream, loaded, &census);
    fputs("\nSay which are wire with --conductor COLORS --head COLORS --tail COLORS", stream);
    if (better)
        fprintf(stream, ", or with --colors %s, which finds %" PRIu64 " wire cells", better->name,
                wire);
    fclose(stream);
    ARRAY_FREE(census);
}
