#include "formats/color_review.h"

#include "circuit/color_census.h"

#include <inttypes.h>

enum {
    NEAR = 51, // one step of MagicaVoxel's default colour cube
    MOST_NEAR_MISSES = 8,
    MOST_COLORS_LISTED = 12,
};

// The state whose colour this scenery nearly has, or CELL_EMPTY. Faint glass resembles nothing.
static Cell resembled_state(const Scheme *scheme, Color color)
{
    if (color_alpha(color) <= NEAR || color_list_holds(&scheme->of[CELL_EMPTY], color))
        return CELL_EMPTY;
    for (Cell cell = CELL_HEAD; cell < CELL_STATES; cell++)
        for (uint32_t i = 0; i < scheme->of[cell].count; i++)
            if (color_difference(color, scheme->of[cell].items[i]) <= NEAR)
                return cell;
    return CELL_EMPTY;
}

static bool touches_wire(const Circuit *circuit, Vec3 at)
{
    for (int32_t i = 0; i < 27; i++)
        if (circuit_get(circuit, vec3_add(at, vec3_around(i))))
            return true;
    return false;
}

static void find_near_misses(Reader *reader)
{
    const Circuit *circuit = reader->loaded->circuit;
    ColorList reported = {0};
    for (Cursor cursor = {0};
         reported.count < MOST_NEAR_MISSES && circuit_next_voxel(circuit, &cursor);) {
        const Cell state =
            cursor.cell ? CELL_EMPTY : resembled_state(&circuit->scheme, cursor.color);
        if (!state || color_list_holds(&reported, cursor.color) ||
            !touches_wire(circuit, cursor.at))
            continue;
        reported.items[reported.count++] = cursor.color;
        const ColorName found = color_name(cursor.color),
                        wanted = color_name(circuit->scheme.of[state].items[0]);
        strings_add(
            &reader->loaded->near_misses,
            "%s: #%s at %d,%d,%d touches wire and is nearly the %s colour #%s, but is scenery; "
            "use --%s %s,%s if it is wire, or --scenery %s if not",
            reader->name, found.text, XYZ(cursor.at), cell_name(state), wanted.text,
            cell_name(state), wanted.text, found.text, found.text);
    }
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

bool color_review(Reader *reader)
{
    const Loaded *loaded = reader->loaded;
    if (!loaded->circuit->paints.count && !loaded->black_as_empty)
        return true;
    const uint64_t wire = census_wire(circuit_census(loaded->circuit));
    if (!wire)
        return true;
    find_near_misses(reader);
    if (loaded->has_settings && !reader->options->named_scheme)
        return true;

    ColorCensus census;
    if (!color_census(loaded->circuit, &census, reader->error))
        return reader_blame(reader, 0, 0);
    uint64_t most = wire;
    const NamedScheme *better = better_scheme(loaded, &census, &most);
    if (better)
        reader_warn(reader,
                    "--colors %s would find %" PRIu64
                    " wire cells, where these colours find %" PRIu64,
                    better->name, most, wire);
    ARRAY_FREE(census);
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
        error_set(error, FAULT_INPUT, "no wire: every cell is empty");
        ARRAY_FREE(census);
        return;
    }

    const Scheme *scheme = &loaded->circuit->scheme;
    *error = (Error){.fault = FAULT_INPUT};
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
