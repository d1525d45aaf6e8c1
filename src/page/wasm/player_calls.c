// The calls of the worker.
#include "circuit/controls.h"
#include "os/clock.h"
#include "page/player/player.h"
#include "page/wasm/calls.h"

static FrameLogic frames;
static Player player;

static const Circuit *cells(void)
{
    const Circuit *circuit = player_cells(&player, &page_error);
    require(circuit);
    return circuit;
}

EXPORT(void, play_open, void)
{
    frames = unpack_frame_logic(&page_rest);
    require(player_create(&player, &page_package, &frames, &page_error));
}

EXPORT(double, play_generation, void)
{
    return (double)player.circuit->generation;
}

EXPORT(double, play_revision, void)
{
    return (double)player.circuit->revision;
}

// 0 if there is no logic.
EXPORT(double, play_frame_period, void)
{
    return (double)frames.period;
}

EXPORT(double, play_frame_offset, void)
{
    return (double)frames.offset;
}

EXPORT(bool, play_is_in_logic, void)
{
    return player.state & STATE_IN_LOGIC;
}

EXPORT(void, play_advance, double target, double seconds)
{
    require(player_advance(&player, (uint64_t)target, clock_seconds() + seconds, &page_error));
}

// With `every`, it goes on until the port is released.
EXPORT(void, play_press, uint32_t port, double generation, double every)
{
    const Stimulus press = {(uint64_t)generation, port, .every = (uint64_t)every,
                            .last = every > 0 ? STIMULUS_ENDLESS : 0};
    require(player_press(&player, press, &page_error));
}

EXPORT(void, play_release, uint32_t port)
{
    agenda_end_trains(&player.presses, port, player.circuit->generation);
}

EXPORT(Circuit *, play_save, void)
{
    Circuit *copy = circuit_copy(cells(), &page_error);
    require(copy);
    return copy;
}

EXPORT(void, play_discard, Circuit *saved)
{
    circuit_destroy(saved);
}

// NULL is the start.
EXPORT(void, play_restore, const Circuit *saved, double forget_from)
{
    require(
        player_restore(&player, saved ? saved : player.start, (uint64_t)forget_from, &page_error));
}

// A generation and a probe for each, since the last call.
EXPORT(void, play_take_firings, void)
{
    static ARRAY(double) pairs;
    pairs.count = 0;
    for (size_t i = 0; i < player.firings.count; i++) {
        ARRAY_PUSH(pairs, (double)player.firings.items[i].generation);
        ARRAY_PUSH(pairs, player.firings.items[i].probe);
    }
    player.firings.count = 0;
    RETURN_ARRAY(pairs);
}

// Readies the cells for the next three calls. A glance may have the wrong number of heads.
EXPORT(void, play_look, bool is_glance)
{
    require(is_glance ? player_glance(&player, &page_error) : cells());
}

EXPORT(double, play_heads, void)
{
    return (double)circuit_census(player.circuit).heads;
}

// A Cell in a byte for each probe.
EXPORT(void, play_probe_cells, void)
{
    static ARRAY(uint8_t) states;
    const Circuit *circuit = player.circuit;
    states.count = 0;
    for (size_t i = 0; i < player.probes.cells.count; i++)
        ARRAY_PUSH(states, (uint8_t)circuit_get(circuit, player.probes.cells.items[i]));
    RETURN_ARRAY(states);
}

// A byte for each.
EXPORT(void, play_lit_pixels, void)
{
    static ARRAY(bool) lit;
    const Circuit *circuit = player.circuit;
    lit.count = 0;
    for (size_t i = 0; i < circuit->debug.panel.pixels.count; i++)
        ARRAY_PUSH(lit, pixel_is_lit(circuit, &circuit->debug.panel.pixels.items[i]));
    RETURN_ARRAY(lit);
}

EXPORT(void, play_electrons, void)
{
    static ARRAY(LayerElectrons) layers;
    const Circuit *circuit = cells();
    layers.count = 0;
    for (uint32_t number = 0; number < circuit->bricks.count; number++) {
        const Brick *brick = &circuit->bricks.items[number];
        for (int32_t layer = 0; layer < BRICK_SIDE; layer++)
            if (brick_heads(brick, layer) | brick_tails(brick, layer))
                ARRAY_PUSH(layers,
                           (LayerElectrons){brick_heads(brick, layer), brick_tails(brick, layer),
                                            number, (uint32_t)layer});
    }
    RETURN_ARRAY(layers);
}

// X, y, z and a Cell for each cell of wire, in 32 bits.
EXPORT(void, play_wire, void)
{
    static ARRAY(int32_t) words;
    const Circuit *circuit = cells();
    words.count = 0;
    for (Cursor cursor = {0}; circuit_next_wire(circuit, &cursor);) {
        for (int axis = 0; axis < AXES; axis++)
            ARRAY_PUSH(words, cursor.at.on[axis]);
        ARRAY_PUSH(words, (int32_t)cursor.cell);
    }
    RETURN_ARRAY(words);
}

// The level of each cell of wire, as a float; or none if the colours do not show activity.
EXPORT(void, play_activity, void)
{
    static ARRAY(float) levels;
    levels.count = 0;
    for (uint32_t node = 0; node < player.exposure.wiring.nodes; node++)
        ARRAY_PUSH(levels, exposure_level(&player.exposure, node));
    RETURN_ARRAY(levels);
}
