#include "page/player/player.h"

#include "engines/table.h"
#include "os/clock.h"

enum {
    FRAMES_BETWEEN_CLOCKS = 32,
    WORTHWHILE_FRAMES = 16, // that pay for the logic's handing back in the middle of one
    LASTING_FRAMES = 64,    // after which the logic has been worth coming back to
    LONGEST_WAIT = 1024,
};

static uint64_t now(const Player *player)
{
    return player->circuit->generation;
}

const Circuit *player_cells(Player *player, Error *error)
{
    if (player->state == STATE_IN_LOGIC)
        frame_run_store(&player->logic, player->circuit);
    else if (!(player->state & STATE_IN_CIRCUIT) && !engine_read(player->graph, error))
        return NULL;
    player->state |= STATE_IN_CIRCUIT;
    return player->circuit;
}

const Circuit *player_glance(Player *player, Error *error)
{
    if (player->state != STATE_IN_LOGIC || !player->frames->banks.count)
        return player_cells(player, error);
    frame_run_store_registers(&player->logic, player->circuit);
    return player->circuit;
}

static void close_graph(Player *player)
{
    engine_destroy(player->graph);
    player->graph = NULL;
}

static bool open_graph(Player *player, Error *error)
{
    const EngineOptions options = {.probes = player->probes.cells.items,
                                   .probe_count = player->probes.cells.count};
    const WatchList watched = {player->watched.items, player->watched.count};
    player->graph = engine_create(&engine_graph, player->circuit, &options, error);
    return player->graph && engine_watch(player->graph, watched, error);
}

static void delay_logic(Player *player)
{
    player->retry_at = now(player) + player->wait * player->frames->period;
    player->wait = MIN(2 * player->wait, LONGEST_WAIT);
}

static bool leave_logic(Player *player, Error *error)
{
    if (!(player->state & STATE_IN_LOGIC))
        return true;
    if (!player_cells(player, error))
        return false;
    player->state = STATE_IN_CIRCUIT;
    if (now(player) - player->entered_at >= LASTING_FRAMES * player->frames->period)
        player->wait = 1;
    delay_logic(player);
    return true;
}

// The first start of a frame, from `since` on, at which the logic may be tried; or UINT64_MAX.
static uint64_t next_chance(const Player *player, uint64_t since)
{
    const uint64_t period = player->frames->period, earliest = MAX(since, player->retry_at);
    if (!period || player->circuit->revision != player->start->revision)
        return UINT64_MAX;
    return earliest + (player->frames->offset + period - earliest % period) % period;
}

static bool is_worth_logic(const Player *player, uint64_t from, uint64_t target)
{
    const uint64_t period = player->frames->period;
    return from < target &&
           ((target - from) % period == 0 || target - from >= WORTHWHILE_FRAMES * period);
}

static bool try_logic(Player *player, Error *error)
{
    if (!player_cells(player, error))
        return false;
    player->entered_at = now(player);
    if (frame_run_load(&player->logic, player->circuit))
        player->state = STATE_IN_CIRCUIT | STATE_IN_LOGIC;
    else
        delay_logic(player);
    return true;
}

static bool pulse_in_graph(Player *player, uint32_t probe, Error *error)
{
    Cell cell;
    if (!engine_peek(player->graph, probe, &cell, error))
        return false;
    if (cell == CELL_CONDUCTOR)
        return engine_pulse(player->graph, probe, error);
    // An engine cannot make a head of a tail.
    if (cell == CELL_TAIL && !player_cells(player, error))
        return false;
    player->state = cell == CELL_TAIL ? STATE_IN_CIRCUIT : player->state;
    return true;
}

static bool pulse(Player *player, uint32_t probe, Error *error)
{
    const Vec3 at = player->probes.cells.items[probe];
    if (circuit_get(player->circuit, at) == CELL_EMPTY)
        return true;
    if (probe >= player->probes.inputs && !leave_logic(player, error))
        return false;
    if (player->state & STATE_IN_LOGIC)
        player->logic.pulsed[probe] = true;
    if (player->state & STATE_IN_GRAPH && !pulse_in_graph(player, probe, error))
        return false;
    if (player->state & STATE_IN_CIRCUIT)
        circuit_excite(player->circuit, at);
    ARRAY_PUSH(player->firings, (ProbeEvent){now(player), probe});
    return true;
}

static bool edit(Player *player, const Stimulus *stimulus, Error *error)
{
    if (!player_cells(player, error))
        return false;
    close_graph(player);
    player->state = STATE_IN_CIRCUIT;
    return circuit_edit(player->circuit, stimulus->edit, stimulus->box, error);
}

static bool give_due(Player *player, Agenda *agenda, Error *error)
{
    player->due.count = 0;
    agenda_take(agenda, now(player), &player->due);
    for (size_t i = 0; i < player->due.count; i++) {
        const Stimulus *stimulus = &player->due.items[i];
        if (stimulus->is_edit ? !edit(player, stimulus, error)
                              : !pulse(player, player->probes.of_port.items[stimulus->port], error))
            return false;
    }
    return true;
}

bool player_press(Player *player, Stimulus stimulus, Error *error)
{
    agenda_add(&player->presses, stimulus);
    return stimulus.generation > now(player) || give_due(player, &player->presses, error);
}

static bool run_logic(Player *player, uint64_t stop, Error *error)
{
    const uint64_t period = player->frames->period;
    for (int32_t i = 0; i < FRAMES_BETWEEN_CLOCKS && stop - now(player) >= period; i++) {
        if (!frame_run_step(&player->logic, now(player), &player->firings))
            return leave_logic(player, error);
        player->circuit->generation += period;
        player->state = STATE_IN_LOGIC;
    }
    return true;
}

static bool run_graph(Player *player, uint64_t stop, double deadline, Error *error)
{
    if (!(player->state & STATE_IN_GRAPH) &&
        !(player->graph ? engine_write(player->graph, error) : open_graph(player, error)))
        return false;
    Batch *batch = &player->batch;
    batch->generations = stop - now(player);
    batch->deadline = deadline;
    if (!engine_advance(player->graph, batch, error))
        return false;
    for (size_t i = 0; i < batch->firings.count; i++)
        ARRAY_PUSH(player->firings, (ProbeEvent){now(player) + batch->firings.items[i].after,
                                                 batch->firings.items[i].probe});
    player->circuit->generation += batch->done;
    player->state = STATE_IN_GRAPH;
    return true;
}

// Runs to the next stimulus at the latest. The logic is tried before that is given, since a
// pulse is an input to it and not a part of its state.
static bool run(Player *player, uint64_t target, double deadline, Error *error)
{
    const uint64_t scripted = agenda_next(&player->script, now(player)),
                   pressed = agenda_next(&player->presses, now(player));
    const uint64_t stop = MIN(target, MIN(scripted, pressed));
    if (player->state & STATE_IN_LOGIC && stop - now(player) >= player->frames->period)
        return run_logic(player, stop, error);
    if (!leave_logic(player, error))
        return false;
    const uint64_t chance = next_chance(player, now(player) + 1);
    if (chance > stop || !is_worth_logic(player, chance, target))
        return run_graph(player, stop, deadline, error);
    return run_graph(player, chance, deadline, error) &&
           (now(player) < chance || try_logic(player, error));
}

static bool expose(Player *player, Error *error)
{
    return !player->exposure.length ||
           (player_cells(player, error) && exposure_add(&player->exposure, player->circuit, error));
}

// An exposure needs each of the last generations, and none before them.
static uint64_t next_exposed(Player *player, uint64_t target)
{
    const uint32_t length = player->exposure.length;
    if (!length)
        return target;
    if (target - now(player) <= length)
        return now(player) + 1;
    exposure_free(&player->exposure);
    return target - length;
}

bool player_advance(Player *player, uint64_t target, double deadline, Error *error)
{
    while (now(player) < target && player->firings.count < BATCH_ENOUGH_FIRINGS) {
        const uint64_t before = now(player);
        if (!run(player, next_exposed(player, target), deadline, error))
            return false;
        if (now(player) == before)
            continue;
        if (!give_due(player, &player->script, error) ||
            !give_due(player, &player->presses, error) || !expose(player, error))
            return false;
        if (clock_seconds() >= deadline)
            break;
    }
    return true;
}

static bool restore_cells(Player *player, const Circuit *state, Error *error)
{
    player->state = STATE_IN_CIRCUIT;
    if (player->circuit && player->circuit->revision == state->revision) {
        circuit_restore_electrons(player->circuit, state);
        return true;
    }
    close_graph(player);
    circuit_destroy(player->circuit);
    player->circuit = circuit_copy(state, error);
    return player->circuit != NULL;
}

bool player_restore(Player *player, const Circuit *state, uint64_t forget_from, Error *error)
{
    if (!restore_cells(player, state, error))
        return false;
    player->firings.count = 0;
    for (uint32_t probe = 0; probe < player->probes.cells.count; probe++)
        if (circuit_get(state, player->probes.cells.items[probe]) == CELL_HEAD)
            ARRAY_PUSH(player->firings, (ProbeEvent){now(player), probe});
    player->retry_at = 0;
    player->wait = 1;
    if (next_chance(player, now(player)) == now(player) && !try_logic(player, error))
        return false;

    // The state has had the script's stimuli of its generation, but perhaps not all the presses.
    agenda_rewind(&player->script);
    agenda_take(&player->script, now(player), &player->due);
    agenda_cut(&player->presses, forget_from);
    exposure_free(&player->exposure);
    return give_due(player, &player->presses, error) && expose(player, error);
}

bool player_create(Player *player, const Package *package, const FrameLogic *frames, Error *error)
{
    *player = (Player){.start = package->circuit,
                       .probes = probes_list(package->circuit),
                       .frames = frames,
                       .exposure.length = package->exposure};
    for (uint32_t probe = 0; probe < player->probes.cells.count; probe++)
        ARRAY_PUSH(player->watched, probe);
    for (size_t i = 0; i < package->stimuli.count; i++)
        agenda_add(&player->script, package->stimuli.items[i]);
    if (frames->period)
        player->logic = frame_run_create(frames, &player->probes, player->start);
    return player_restore(player, player->start, 0, error);
}

void player_free(Player *player)
{
    close_graph(player);
    circuit_destroy(player->circuit);
    probes_free(&player->probes);
    agenda_free(&player->script);
    agenda_free(&player->presses);
    ARRAY_FREE(player->due);
    ARRAY_FREE(player->watched);
    ARRAY_FREE(player->batch.firings);
    frame_run_free(&player->logic);
    exposure_free(&player->exposure);
    ARRAY_FREE(player->firings);
}
