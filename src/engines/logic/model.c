#include "engines/logic/model.h"

#include "extract/cells.h"

enum {
    WORK_BETWEEN_CLOCKS = 1 << 16, // signals
};

// The probes that are recorded as inputs come first among the cells.
static Cells order_probes(const Engine *engine, Model *model, uint32_t *cell_of)
{
    const Ports *ports = &engine->circuit->ports;
    Map is_input = {0};
    for (size_t i = 0; i < ports->count; i++)
        if (ports->items[i].direction == PORT_IN)
            map_put(&is_input, vec3_key(ports->items[i].at), true);
    Cells cells = {0};
    for (int32_t wants_inputs = 1; wants_inputs >= 0; wants_inputs--) {
        model->inputs = cells.count;
        for (size_t probe = 0; probe < engine->options.probe_count; probe++) {
            if ((int32_t)map_get(&is_input, vec3_key(engine->options.probes[probe])) !=
                wants_inputs)
                continue;
            cell_of[probe] = (uint32_t)cells.count;
            ARRAY_PUSH(cells, engine->options.probes[probe]);
            model->input_of[probe] = wants_inputs ? (uint32_t)cells.count : 0;
        }
    }
    map_free(&is_input);
    return cells;
}

static int compare_probes(const void *a, const void *b)
{
    return compare_numbers(((const ProbeTap *)a)->probe, ((const ProbeTap *)b)->probe);
}

// The taps hold literals of the frames' logic for now.
static void list_taps(Model *model, const uint32_t *cell_of, size_t probes)
{
    const Frames *frames = model->frames;
    Map probe_of = {0}; // a junction -> its probe, plus one
    for (size_t probe = 0; probe < probes; probe++)
        map_put(&probe_of, frames->symbolic.network.pinned_junctions[cell_of[probe]], probe + 1);
    for (size_t i = 0; i < frames->events.count; i++) {
        const LiveEvent *event = &frames->events.items[i];
        const uint32_t probe = (uint32_t)map_get(&probe_of, event->node);
        if (!probe || event->is_guarded)
            continue;
        ARRAY_PUSH(model->taps, (ProbeTap){(int32_t)(event->phase ? event->phase : frames->period),
                                           probe - 1, event->value});
        const Slot *slot = event->first_slot ? &frames->slots.items[event->first_slot - 1] : NULL;
        if (slot)
            ARRAY_PUSH(model->taps, (ProbeTap){slot->time, probe - 1, slot->value});
    }
    map_free(&probe_of);
    ARRAY_SORT(model->taps, compare_probes);
    for (size_t i = 0; i < model->taps.count; i++)
        model->first_tap[model->taps.items[i].probe + 1]++;
    for (size_t probe = 0; probe < probes; probe++)
        model->first_tap[probe + 1] += model->first_tap[probe];
}

static void compile(Model *model)
{
    Frames *frames = model->frames;
    Literals observed = {0};
    for (size_t i = 0; i < model->taps.count; i++)
        ARRAY_PUSH(observed, model->taps.items[i].tap);
    ARRAY_PUSH(observed, LITERAL_FALSE);
    for (size_t i = 0; i < frames->guards.count; i++)
        *ARRAY_LAST(observed) =
            logic_or(&frames->logic, *ARRAY_LAST(observed), frames->guards.items[i]);
    model->sim = events_create(&frames->logic, model->inputs, &observed);
    for (size_t i = 0; i < model->taps.count; i++)
        model->taps.items[i].tap = model->sim.taps.items[i];
    model->guard = *ARRAY_LAST(model->sim.taps);
    ARRAY_FREE(observed);
    model->whole_frame = logic_run_create(&frames->logic);
    model->loaded_registers = memory_zeroed(frames->slots.count, sizeof(bool));
}

Model *model_create(const Engine *engine, uint64_t period, double deadline, Error *error)
{
    const size_t probes = engine->options.probe_count;
    Model *model = NEW(Model);
    model->input_of = memory_zeroed(probes + 1, sizeof(uint32_t));
    model->first_tap = memory_zeroed(probes + 1, sizeof(uint32_t));
    model->pulsed = memory_zeroed(probes + 1, sizeof(bool));
    uint32_t *cell_of = memory_zeroed(probes + 1, sizeof *cell_of);
    FrameOptions options = {order_probes(engine, model, cell_of), .period = period,
                            .deadline = deadline, FRAME_USEFUL_NODES};
    options.inputs = model->inputs;
    model->frames = frames_extract(engine->circuit, &options, error);
    if (model->frames) {
        list_taps(model, cell_of, probes);
        compile(model);
        model_watch(model, engine->watched);
    }
    ARRAY_FREE(options.cells);
    free(cell_of);
    if (model->frames)
        return model;
    model_destroy(model);
    return NULL;
}

void model_destroy(Model *model)
{
    if (!model)
        return;
    frames_destroy(model->frames);
    events_free(&model->sim);
    logic_run_free(&model->whole_frame);
    free(model->loaded_registers);
    ARRAY_FREE(model->taps);
    ARRAY_FREE(model->reported);
    free(model->first_tap);
    free(model->input_of);
    free(model->pulsed);
    free(model);
}

bool model_load(Model *model, const Circuit *circuit)
{
    bool *registers = model->loaded_registers;
    const bool fits =
        frames_read_state(model->frames, circuit, registers) && events_load(&model->sim, registers);
    for (size_t i = 0; i < model->frames->macros.list.count && fits; i++)
        events_load_memory(&model->sim, i, model->frames->macros.list.items[i].rows);
    model->phase = 0;
    model->probation =
        model->frames->violations.count ? howmany(FRAME_LEAD_IN, model->frames->period) : 0;
    memset(model->pulsed, 0, model->inputs);
    return fits;
}

// All of the present frame, and not just what the registers and probes need.
static const LogicRun *evaluate_whole_frame(const Model *model)
{
    const LogicRun *run = &model->whole_frame;
    events_copy_state(&model->sim, run);
    for (size_t i = 0; i < model->inputs; i++)
        logic_run_set(run, i, model->pulsed[i]);
    logic_run_evaluate(run);
    return run;
}

uint64_t model_write_cells(const Model *model, Circuit *circuit)
{
    const Macros *macros = &model->frames->macros;
    for (size_t i = 0; i < macros->list.count; i++)
        memcpy(macros->list.items[i].rows, events_memory(&model->sim, i),
               bank_rows(&macros->list.items[i].bank) * sizeof(uint32_t));
    const uint64_t phase = macros->list.count ? 0 : model->phase;
    frames_write_cells(model->frames, evaluate_whole_frame(model), phase, circuit);
    return model->phase - phase;
}

static int compare_times(const void *a, const void *b)
{
    return ((const ProbeTap *)a)->time - ((const ProbeTap *)b)->time;
}

void model_watch(Model *model, WatchList watched)
{
    model->reported.count = 0;
    for (size_t i = 0; i < watched.count; i++)
        for (uint32_t tap = model->first_tap[watched.items[i]];
             tap < model->first_tap[watched.items[i] + 1]; tap++)
            if (model->taps.items[tap].time > 0)
                ARRAY_PUSH(model->reported, model->taps.items[tap]);
    ARRAY_SORT(model->reported, compare_times);
}

static bool is_head_at(const Model *model, uint32_t probe, int64_t time)
{
    if (time == 0 && model->input_of[probe] && model->pulsed[model->input_of[probe] - 1])
        return true;
    for (uint32_t tap = model->first_tap[probe]; tap < model->first_tap[probe + 1]; tap++)
        if (model->taps.items[tap].time == time)
            return events_tap(&model->sim, model->taps.items[tap].tap);
    return false;
}

Cell model_peek(const Model *model, uint32_t probe)
{
    const int64_t now = (int64_t)model->phase;
    return cell_from_bits(is_head_at(model, probe, now), is_head_at(model, probe, now - 1));
}

bool model_pulse(Model *model, uint32_t probe)
{
    if (model->phase || !model->input_of[probe])
        return false;
    model->pulsed[model->input_of[probe] - 1] = true;
    return true;
}

static bool has_no_violation(const Model *model)
{
    const Literals *violations = &model->frames->violations;
    const LogicRun *run = evaluate_whole_frame(model);
    uint64_t broken = 0;
    for (size_t i = 0; i < violations->count; i++)
        broken |= logic_run_value(run, violations->items[i]);
    return !(broken & 1);
}

static bool begin_frame(Model *model)
{
    for (size_t i = 0; i < model->inputs; i++)
        events_set(&model->sim, i, model->pulsed[i]);
    events_evaluate(&model->sim);
    if (events_tap(&model->sim, model->guard) || (model->probation && !has_no_violation(model)))
        return false;
    model->probation -= model->probation > 0;
    return true;
}

// Runs the whole frames that need no attention, since nothing is pulsed, reported or on probation.
// Returns how many.
static uint64_t run_plain_frames(Model *model, Batch *batch)
{
    if (model->reported.count || model->probation)
        return 0;
    const uint64_t period = model->frames->period;
    const uint64_t frames = events_run(&model->sim,
                                       MIN((batch->generations - batch->done) / period,
                                           WORK_BETWEEN_CLOCKS / model->sim.signals.count),
                                       model->guard);
    batch->done += frames * period;
    return frames;
}

bool model_advance(Model *model, Batch *batch)
{
    const uint64_t period = model->frames->period;
    const ProbeTap *reported = model->reported.items;
    for (size_t work = 0; batch->done < batch->generations; work += model->sim.signals.count) {
        if (work > WORK_BETWEEN_CLOCKS && !batch_continues(batch))
            break;
        work = work > WORK_BETWEEN_CLOCKS ? 0 : work;
        if (!model->phase && !begin_frame(model))
            return false;
        const uint64_t start = model->phase,
                       end = start + MIN(period - start, batch->generations - batch->done);
        for (size_t i = 0; i < model->reported.count && (uint64_t)reported[i].time <= end; i++)
            if ((uint64_t)reported[i].time > start && events_tap(&model->sim, reported[i].tap))
                batch_fire(batch, batch->done + (uint64_t)reported[i].time - start,
                           reported[i].probe);
        batch->done += end - start;
        model->phase = end == period ? 0 : end;
        if (end == period) {
            events_clock(&model->sim);
            for (size_t i = 0; i < model->inputs; i++)
                model->pulsed[i] = false;
            work += run_plain_frames(model, batch) * model->sim.signals.count;
        }
    }
    return true;
}

uint64_t model_fingerprint(const Model *model)
{
    uint64_t hash = events_fingerprint(&model->sim) + model->phase;
    for (size_t i = 0; i < model->inputs; i++)
        hash = hash_mix(hash + model->pulsed[i]);
    return hash;
}
