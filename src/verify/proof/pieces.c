#include "verify/proof/pieces.h"

#include "circuit/edit.h"
#include "circuit/ports.h"
#include "circuit/topology.h"
#include "verify/proof/directions.h"

enum {
    MOST_PIECES = 64,
    MOST_ENDS = 256,
};

// An end that sits right on a junction is a corner of some gate.
static bool is_loose_end(const Wiring *wiring, uint32_t node)
{
    return wiring_degree(wiring, node) == 1 &&
           wiring_degree(wiring, wiring_neighbors(wiring, node)[0]) <= 2;
}

// As one reads: from the top, and then from the left.
static int compare_cells(const void *first, const void *second)
{
    const Vec3 *a = first, *b = second;
    return a->y != b->y ? b->y - a->y : a->x != b->x ? a->x - b->x : a->z - b->z;
}

static bool list_ends(const Circuit *circuit, Wiring *wiring, Cells *ends, Error *error)
{
    if (!wiring_create(wiring, circuit, error) || !wiring_connect(wiring, error))
        return false;
    for (uint32_t node = 0; node < wiring->nodes && ends->count <= MOST_ENDS; node++)
        if (is_loose_end(wiring, node))
            ARRAY_PUSH(*ends, wiring_position(wiring, node));
    ARRAY_SORT(*ends, compare_cells);
    if (!ends->count || ends->count > MOST_ENDS)
        return fail_input(
            error,
            "the wire has %s loose ends to take as ports; name them with --input and --output-port",
            ends->count ? "too many" : "no");
    return true;
}

static Circuit *copy_piece(const Circuit *circuit, const Topology *topology, uint32_t piece)
{
    Circuit *copy = circuit_create(circuit->size);
    copy->neighborhood = circuit->neighborhood;
    copy->generation = circuit->generation;
    copy->timing = circuit->timing;
    uint32_t node = 0;
    for (Cursor cursor = {0}; circuit_next_wire(circuit, &cursor); node++)
        if (topology->piece_of[node] == piece)
            circuit_set(copy, cursor.at, cursor.cell);
    return copy;
}

static char *choose_name(PortDirection direction, size_t number, size_t count, const char *suffix)
{
    if (direction == PORT_IN && count <= 'w' - 'a')
        return memory_format("%c%s", 'a' + (int)number, suffix);
    if (count == 1)
        return memory_format("out%s", suffix);
    return memory_format("%s%zu%s", direction_name(direction), number + 1, suffix);
}

// Gives `named` the ports of `surveyed`, under names that suit their directions.
static bool name_ports(const Circuit *surveyed, const char *suffix, Circuit *named, Error *error)
{
    size_t counts[PORT_DIRECTIONS] = {0};
    for (size_t i = 0; i < surveyed->ports.count; i++)
        counts[surveyed->ports.items[i].direction]++;
    bool added = true;
    for (PortDirection direction = PORT_IN; direction <= PORT_OUT; direction++) {
        for (size_t i = 0, number = 0; i < surveyed->ports.count && added; i++) {
            if (surveyed->ports.items[i].direction != direction)
                continue;
            char *name = choose_name(direction, number++, counts[direction], suffix);
            added = circuit_append_port(named, (Port){name, surveyed->ports.items[i].at, direction},
                                        error);
            free(name);
        }
    }
    return added;
}

static bool survey_piece(Circuit *piece, const Cells *ends, const char *suffix, double deadline,
                         Error *error)
{
    Circuit *copy = circuit_check(piece, error) ? circuit_copy(piece, error) : NULL;
    Indices ports = {0};
    bool sound = copy != NULL;
    for (size_t i = 0; i < ends->count && sound; i++) {
        if (circuit_get(piece, ends->items[i]) == CELL_EMPTY)
            continue;
        char name[24];
        snprintf(name, sizeof name, "%zu", i);
        ARRAY_PUSH(ports, (uint32_t)copy->ports.count);
        sound = ports_place(copy, name, ends->items[i], error);
    }
    sound = sound && directions_guess(copy, &ports, true, deadline, error) &&
            name_ports(copy, suffix, piece, error);
    if (sound)
        circuit_restore_electrons(piece, copy);
    circuit_destroy(copy);
    ARRAY_FREE(ports);
    return sound;
}

bool pieces_propose(const Circuit *circuit, Pieces *pieces, double deadline, Error *error)
{
    Wiring wiring = {0};
    Topology topology = {0};
    Cells ends = {0};
    Map taken = {0};
    bool sound =
        list_ends(circuit, &wiring, &ends, error) && topology_survey(&topology, circuit, 0, error);
    for (size_t i = 0; i < ends.count && sound; i++) {
        const uint32_t piece = topology.piece_of[wiring_node(&wiring, ends.items[i])];
        if (map_get(&taken, piece))
            continue;
        map_put(&taken, piece, true);
        // NOLINTNEXTLINE(bugprone-sizeof-expression): it holds pointers
        ARRAY_PUSH(*pieces, copy_piece(circuit, &topology, piece));
        if (pieces->count > MOST_PIECES)
            sound = fail_input(
                error,
                "the wire is in over %d pieces; name its ports with --input and --output-port",
                MOST_PIECES);
    }
    for (size_t i = 0; i < pieces->count && sound; i++) {
        char suffix[24] = "";
        if (pieces->count > 1)
            snprintf(suffix, sizeof suffix, "_%zu", i + 1);
        sound = survey_piece(pieces->items[i], &ends, suffix, deadline, error);
    }
    wiring_free(&wiring);
    topology_free(&topology);
    ARRAY_FREE(ends);
    map_free(&taken);
    return sound;
}

void pieces_free(Pieces *pieces)
{
    for (size_t i = 0; i < pieces->count; i++)
        circuit_destroy(pieces->items[i]);
    ARRAY_FREE(*pieces);
}
