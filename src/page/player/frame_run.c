#include "page/player/frame_run.h"

static Location locate(const Circuit *circuit, bool exists, Vec3 at)
{
    if (!exists)
        return NOWHERE;
    const size_t brick = (size_t)(circuit_find_brick(circuit, at) - circuit->bricks.items);
    return (Location)(brick * BRICK_SIDE + (size_t)brick_layer(at)) * BRICK_AREA +
           (Location)brick_bit(at);
}

FrameRun frame_run_create(const FrameLogic *frames, const Probes *probes, const Circuit *circuit)
{
    const size_t registers = frames->registers.count;
    Literals observed = {0};
    for (size_t i = 0; i < frames->firings.count; i++)
        ARRAY_PUSH(observed, frames->firings.items[i].fires);
    ARRAY_PUSH(observed, frames->fails);
    const FrameRun run = {
        .frames = frames,
        .probes = probes,
        .locations = memory_zeroed(registers, sizeof(ElectronPlace)),
        .sim = events_create(&frames->logic, probes->inputs, &observed),
        .pulsed = memory_zeroed(probes->inputs, sizeof(bool)),
        .whole_frame = logic_run_create(&frames->logic),
        .loaded_registers = memory_zeroed(registers, sizeof(bool)),
    };
    ARRAY_FREE(observed);
    for (size_t i = 0; i < registers; i++) {
        const RegisterElectron *cells = &frames->registers.items[i];
        run.locations[i] = (ElectronPlace){locate(circuit, cells->has_head, cells->head),
                                           locate(circuit, cells->has_tail, cells->tail)};
    }
    return run;
}

void frame_run_free(FrameRun *run)
{
    free(run->locations);
    events_free(&run->sim);
    free(run->pulsed);
    logic_run_free(&run->whole_frame);
    free(run->loaded_registers);
}

static bool holds(const Circuit *circuit, Location location, Cell cell)
{
    return location == NOWHERE || location_cell(circuit, location) == cell;
}

// Their electrons are taken off the count.
static bool load_banks(FrameRun *run, const Circuit *circuit, Census *unexplained)
{
    bool is_loaded = true;
    for (size_t i = 0; i < run->frames->banks.count && is_loaded; i++) {
        const Bank *bank = &run->frames->banks.items[i];
        uint32_t *rows = memory_zeroed(bank_rows(bank), sizeof *rows);
        is_loaded = bank_read(bank, circuit, rows);
        events_load_memory(&run->sim, i, rows);
        free(rows);
        const Census stored = bank_census(bank, circuit);
        unexplained->heads -= stored.heads;
        unexplained->tails -= stored.tails;
    }
    return is_loaded;
}

bool frame_run_load(FrameRun *run, const Circuit *circuit)
{
    Census unexplained = circuit_census(circuit);
    for (size_t i = 0; i < run->frames->registers.count; i++) {
        const ElectronPlace at = run->locations[i];
        const bool is_set =
            holds(circuit, at.head, CELL_HEAD) && holds(circuit, at.tail, CELL_TAIL);
        if (!is_set && run->frames->registers.items[i].is_constant)
            return false;
        run->loaded_registers[i] = is_set;
        unexplained.heads -= is_set && at.head != NOWHERE;
        unexplained.tails -= is_set && at.tail != NOWHERE;
    }
    memset(run->pulsed, false, run->probes->inputs);
    run->probation = run->frames->probation;
    return load_banks(run, circuit, &unexplained) && !unexplained.heads && !unexplained.tails &&
           events_load(&run->sim, run->loaded_registers);
}

static void erase(Circuit *circuit, Location location)
{
    if (location == NOWHERE)
        return;
    Brick *brick = &circuit->bricks.items[location / (BRICK_SIDE * BRICK_AREA)];
    const uint64_t cell = UINT64_C(1) << location % BRICK_AREA;
    brick->low[location / BRICK_AREA % BRICK_SIDE] |= cell;
    brick->high[location / BRICK_AREA % BRICK_SIDE] |= cell;
}

void frame_run_store_registers(const FrameRun *run, Circuit *circuit)
{
    const ElectronPlace *locations = run->locations;
    const Vec3 *inputs = run->probes->cells.items;
    for (size_t i = 0; i < run->frames->registers.count; i++) {
        erase(circuit, locations[i].head);
        erase(circuit, locations[i].tail);
    }
    for (size_t i = 0; i < run->probes->inputs; i++)
        erase(circuit, locate(circuit, circuit_get(circuit, inputs[i]) != CELL_EMPTY, inputs[i]));

    for (size_t i = 0; i < run->frames->registers.count; i++) {
        const bool is_set = events_register(&run->sim, i);
        if (is_set && locations[i].head != NOWHERE)
            location_add_electron(circuit, locations[i].head, CELL_HEAD);
        if (is_set && locations[i].tail != NOWHERE)
            location_add_electron(circuit, locations[i].tail, CELL_TAIL);
    }
    for (size_t i = 0; i < run->probes->inputs; i++)
        if (run->pulsed[i])
            circuit_excite(circuit, inputs[i]);
}

void frame_run_store(const FrameRun *run, Circuit *circuit)
{
    for (size_t i = 0; i < run->frames->banks.count; i++)
        bank_write(&run->frames->banks.items[i], circuit, events_memory(&run->sim, i));
    frame_run_store_registers(run, circuit);
}

static bool is_unreachable(const FrameRun *run)
{
    const LogicRun *whole = &run->whole_frame;
    events_copy_state(&run->sim, whole);
    for (size_t input = 0; input < run->probes->inputs; input++)
        logic_run_set(whole, input, run->pulsed[input]);
    logic_run_evaluate(whole);
    return logic_run_value(whole, run->frames->is_unreachable) & 1;
}

bool frame_run_step(FrameRun *run, uint64_t generation, ProbeEvents *firings)
{
    EventSim *sim = &run->sim;
    for (size_t input = 0; input < run->probes->inputs; input++)
        events_set(sim, input, run->pulsed[input]);
    events_evaluate(sim);
    if (events_tap(sim, *ARRAY_LAST(sim->taps)) || (run->probation && is_unreachable(run)))
        return false;
    run->probation -= run->probation > 0;
    for (size_t i = 0; i < run->frames->firings.count; i++) {
        const ProbeFiring *firing = &run->frames->firings.items[i];
        if (events_tap(sim, sim->taps.items[i]))
            ARRAY_PUSH(*firings, (ProbeEvent){generation + firing->time, firing->probe});
    }
    events_clock(sim);
    memset(run->pulsed, false, run->probes->inputs);
    return true;
}
