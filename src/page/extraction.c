#include "page/extraction.h"

#include "extract/cells.h"
#include "extract/period.h"
#include "os/clock.h"

uint64_t extraction_recorded_period(const Circuit *circuit)
{
    const uint64_t period = frames_recorded_period(circuit);
    return period >= FRAME_LEAST_PERIOD ? period : 0;
}

// With a recorded period it is many times what a built circuit takes, so that a busy machine writes
// the same page. A guessed period may lead nowhere, and gets less.
static double patience_seconds(const Circuit *circuit)
{
    const double usual = 2 + frames_expected_seconds(circuit, census_wire(circuit_census(circuit)));
    return extraction_recorded_period(circuit) ? 20 * usual : usual;
}

static bool find_cell(const Frames *frames, Location location, Vec3 *at)
{
    if (location != NOWHERE)
        *at = location_position(frames->symbolic.circuit, location);
    return location != NOWHERE;
}

static void list_registers(const Frames *frames, FrameLogic *found)
{
    for (size_t i = 0; i < frames->slots.count; i++) {
        const Slot *slot = &frames->slots.items[i];
        const ElectronPlace place = electron_place(
            &frames->symbolic.network, frames->events.items[slot->event].node, -slot->time);
        RegisterElectron cells = {.is_constant = slot->value == LITERAL_TRUE};
        cells.has_head = find_cell(frames, place.head, &cells.head);
        cells.has_tail = find_cell(frames, place.tail, &cells.tail);
        ARRAY_PUSH(found->registers, cells);
    }
}

static int compare_times(const void *a, const void *b)
{
    const ProbeFiring *first = a, *second = b;
    const int order = compare_numbers(first->time, second->time);
    return order ? order : compare_numbers(first->probe, second->probe);
}

static void list_firings(const Frames *frames, size_t probes, FrameLogic *found)
{
    Map probe_of = {0}; // a junction -> its probe, plus one
    for (size_t probe = 0; probe < probes; probe++)
        map_put(&probe_of, frames->symbolic.network.pinned_junctions[probe], probe + 1);
    for (size_t i = 0; i < frames->events.count; i++) {
        const LiveEvent *event = &frames->events.items[i];
        const uint32_t probe = (uint32_t)map_get(&probe_of, event->node);
        const uint32_t time = event->phase ? event->phase : (uint32_t)frames->period;
        if (probe && event->value != LITERAL_FALSE)
            ARRAY_PUSH(found->firings, (ProbeFiring){time, probe - 1, event->value});
    }
    map_free(&probe_of);
    ARRAY_SORT(found->firings, compare_times);
}

// It takes the graph over. A pulse that meets an electron is lost to the logic, while the cells
// make a head of a tail, so such a frame is theirs.
static FrameLogic keep_whole_frames(Frames *frames, size_t probes)
{
    FrameLogic found = {frames->period, frames->symbolic.circuit->generation % frames->period,
                        frames->logic};
    frames->logic = (Logic){0};
    found.logic.reduces = false;
    list_registers(frames, &found);
    list_firings(frames, probes, &found);
    for (size_t i = 0; i < frames->macros.list.count; i++)
        ARRAY_PUSH(found.banks, frames->macros.list.items[i].bank);
    found.fails = logic_or(&found.logic, frames->blocked, logic_any(&found.logic, &frames->guards));
    found.is_unreachable = logic_any(&found.logic, &frames->violations);
    if (frames->violations.count)
        found.probation = (uint32_t)howmany(FRAME_LEAD_IN, frames->period);
    return found;
}

bool extraction_find_logic(const Circuit *circuit, FrameLogic *found, Error *error)
{
    uint64_t period = extraction_recorded_period(circuit);
    if (!period && !frames_guess_period(circuit, &period, error))
        return false;
    if (!period)
        return fail_input(error, "it follows no clock");
    Probes probes = probes_list(circuit);
    const FrameOptions options = {.cells = probes.cells,
                                  .inputs = probes.inputs,
                                  .period = period,
                                  .deadline = clock_seconds() + patience_seconds(circuit),
                                  .most_nodes_a_junction = FRAME_USEFUL_NODES};
    Frames *frames = frames_extract(circuit, &options, error);
    const bool is_found = frames != NULL;
    if (is_found)
        *found = keep_whole_frames(frames, probes.cells.count);
    frames_destroy(frames);
    probes_free(&probes);
    return is_found;
}
