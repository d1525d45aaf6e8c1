#include "sim/vcd.h"

#include "base/parse.h"
#include "sim/vcd_names.h"

#include <inttypes.h>

enum {
    MOST_REPEATED_FIRINGS = 1 << 16
};

// A vector is written once for each time, when all its bits are known.
static void set_value(Vcd *vcd, uint32_t port, char value)
{
    const VcdPort *shown = &vcd->variables.ports[port];
    vcd->values[port] = value;
    if (value == '1')
        ARRAY_PUSH(vcd->high, port);
    if (shown->is_scalar) {
        putc_unlocked(value, vcd->stream);
        vcd_write_identifier(vcd->stream, port);
        putc_unlocked('\n', vcd->stream);
    }
    if (shown->vector && !vcd->variables.vectors.items[shown->vector - 1].has_changed) {
        vcd->variables.vectors.items[shown->vector - 1].has_changed = true;
        ARRAY_PUSH(vcd->changed, shown->vector - 1);
    }
}

static void write_vectors(Vcd *vcd)
{
    for (size_t i = 0; i < vcd->changed.count; i++) {
        VcdVector *vector = &vcd->variables.vectors.items[vcd->changed.items[i]];
        const size_t *ports = vcd->variables.bits.items + vector->first;
        putc_unlocked('b', vcd->stream);
        for (size_t place = 0; place < vector->width; place++)
            putc_unlocked(ports[place] == NAME_MISSING ? '0' : vcd->values[ports[place]],
                          vcd->stream);
        putc_unlocked(' ', vcd->stream);
        vcd_write_identifier(vcd->stream, vcd->variables.port_count + vcd->changed.items[i]);
        putc_unlocked('\n', vcd->stream);
        vector->has_changed = false;
    }
    vcd->changed.count = 0;
}

bool vcd_declare(Vcd *vcd, FILE *stream, const Circuit *circuit, VcdCycles *cycles, Error *error)
{
    *vcd = (Vcd){stream, .values = memory_try(circuit->ports.count, 1, error), .cycles = cycles};
    if (!vcd->values || !vcd_variables_create(&vcd->variables, circuit, cycles, error) ||
        !ARRAY_TRY_RESERVE(vcd->high, circuit->ports.count, error))
        return false;
    fputs(vcd->variables.header, stream);
    return true;
}

typedef struct {
    bool is_ours, has_same_header;
    uint64_t first, last; // times; the last is the first that is not before the start, if any is
} Earlier;

static Earlier copy_earlier(const Vcd *vcd, FILE *file, uint64_t start)
{
    Earlier earlier = {.has_same_header = true, .first = UINT64_MAX};
    char *line = NULL;
    size_t capacity = 0;
    Span header = span_of(vcd->variables.header);
    earlier.is_ours = getline(&line, &capacity, file) > 0 && strcmp(line, VCD_FIRST_LINE) == 0;
    for (bool more = earlier.is_ours; more; more = getline(&line, &capacity, file) > 0) {
        if (*line == '#' &&
            parse_digits((Span){line + 1, strcspn(line + 1, "\r\n")}, 10, &earlier.last))
            earlier.first = MIN(earlier.first, earlier.last);
        if (earlier.first == UINT64_MAX)
            earlier.has_same_header &= span_take_prefix(&header, line);
        else if (earlier.last < start)
            fputs(line, vcd->stream);
        else
            break;
    }
    free(line);
    return earlier;
}

// At a checkpoint, a waveform with cycles ends where they were last known. The rest is unknown.
static bool bridge_gap(Vcd *vcd, uint64_t last, uint64_t start)
{
    if (last >= start)
        return true;
    if (!vcd->cycles || start - last > vcd->cycles->sampler.lag + vcd->cycles->sampler.period)
        return false;
    for (uint32_t port = 0; port < vcd->variables.port_count; port++)
        set_value(vcd, port, 'x');
    write_vectors(vcd);
    vcd_cycles_write_unknown(vcd->cycles, vcd->stream);
    return true;
}

bool vcd_keep_earlier(Vcd *vcd, const char *path, uint64_t start, Error *error)
{
    FILE *file = start ? fopen(path, "re") : NULL;
    if (!file)
        return true;
    const Earlier earlier = copy_earlier(vcd, file, start);
    fclose(file);
    if (!earlier.is_ours || earlier.first >= start ||
        (earlier.has_same_header && bridge_gap(vcd, earlier.last, start)))
        return true;
    return fail_input(
        error,
        "%s has a waveform from generation %" PRIu64 ", which this run cannot continue, "
        "since %s; write to another file, or remove it",
        path, earlier.first,
        earlier.has_same_header ? "it ends before the run starts" : "its ports differ");
}

void vcd_begin(Vcd *vcd, const Sim *sim, uint64_t start)
{
    vcd->time = start;
    fprintf(vcd->stream, "#%" PRIu64 "\n$dumpvars\n", start);
    for (uint32_t port = 0; port < vcd->variables.port_count; port++)
        set_value(vcd, port, trace_fired(sim_trace(sim, port), start, start) ? '1' : '0');
    write_vectors(vcd);
    if (vcd->cycles)
        vcd_cycles_begin(vcd->cycles, start, vcd->stream);
    fputs("$end\n", vcd->stream);
}

// A head lasts one generation, so whatever is high falls at the next.
static void move_ports_to(Vcd *vcd, uint64_t generation)
{
    while (vcd->time < generation) {
        write_vectors(vcd);
        vcd->time = vcd->high.count ? vcd->time + 1 : generation;
        fprintf(vcd->stream, "#%" PRIu64 "\n", vcd->time);
        for (size_t i = 0; i < vcd->high.count; i++)
            set_value(vcd, vcd->high.items[i], '0');
        vcd->high.count = 0;
    }
}

static void write_cycles_before(Vcd *vcd, uint64_t end)
{
    while (vcd->cycles && vcd_cycles_next(vcd->cycles) < end) {
        move_ports_to(vcd, vcd_cycles_next(vcd->cycles));
        vcd_cycles_write_next(vcd->cycles, vcd->stream);
    }
}

static void move_to(Vcd *vcd, uint64_t generation)
{
    write_cycles_before(vcd, generation + 1);
    move_ports_to(vcd, generation);
}

static void write_changes_before(Vcd *vcd, uint64_t end)
{
    VcdChanges *changes = &vcd->held_back;
    size_t left = 0;
    for (size_t i = 0; i < changes->count; i++) {
        const VcdChange change = changes->items[i];
        if (change.generation >= end) {
            changes->items[left++] = change;
            continue;
        }
        move_to(vcd, change.generation + vcd->offset);
        set_value(vcd, change.port, change.value);
    }
    changes->count = left;
}

void vcd_reach(Vcd *vcd, uint64_t generation)
{
    write_changes_before(vcd, UINT64_MAX);
    move_to(vcd, generation);
    write_vectors(vcd);
}

void vcd_pause(Vcd *vcd, uint64_t generation)
{
    if (!vcd->cycles)
        vcd_reach(vcd, generation);
}

static int compare_changes(const void *a, const void *b)
{
    const VcdChange *first = a, *second = b;
    if (first->generation != second->generation)
        return compare_numbers(first->generation, second->generation);
    return compare_numbers(first->port, second->port);
}

// Adds the firings numbered from `first` up to `end`.
static bool add_changes(VcdChanges *changes, const Trace *trace, uint64_t first, uint64_t end,
                        VcdChange change, Error *error)
{
    for (uint64_t number = first; number < end; number++) {
        change.generation = trace_firing(trace, number);
        if (!ARRAY_TRY_PUSH(*changes, error, change))
            return false;
    }
    return true;
}

static bool gather_changes(VcdChanges *changes, const Trace *trace, uint32_t port, uint64_t since,
                           Error *error)
{
    const VcdChange rise = {.port = port, .value = '1'}, unknown = {.port = port, .value = 'x'};
    uint64_t next = trace_count_before(trace, since);
    for (size_t i = 0; i < trace->repeats.count; i++) {
        const Repeat *repeat = &trace->repeats.items[i];
        const uint64_t shown =
            MIN(roundup(MOST_REPEATED_FIRINGS, repeat->count), 2 * MOST_REPEATED_FIRINGS);
        if (repeat->count * repeat->cycles <= shown || repeat->first < next)
            continue;
        if (!add_changes(changes, trace, next, repeat->first, rise, error) ||
            !add_changes(changes, trace, repeat->first, repeat->first + 1, unknown, error))
            return false;
        next = repeat_end(repeat) - shown;
    }
    return add_changes(changes, trace, next, trace_total(trace), rise, error);
}

bool vcd_continue(Vcd *vcd, const Sim *sim, Error *error)
{
    for (uint32_t port = 0; port < sim_layout(sim)->ports.count; port++)
        if (!gather_changes(&vcd->held_back, sim_trace(sim, port), port,
                            vcd->time + 1 - vcd->offset, error))
            return false;
    ARRAY_SORT(vcd->held_back, compare_changes);
    if (vcd->cycles && !vcd_cycles_collect(vcd->cycles, sim, error))
        return false;
    // A cycle may be known before it has ended, and the ports are not.
    const uint64_t end = vcd->cycles
                             ? MIN(vcd_cycles_known_until(vcd->cycles), sim_generation(sim) + 1)
                             : UINT64_MAX;
    write_changes_before(vcd, end);
    write_cycles_before(vcd, end);
    write_vectors(vcd);
    return true;
}

void vcd_free(Vcd *vcd)
{
    vcd_variables_free(&vcd->variables);
    ARRAY_FREE(vcd->high);
    ARRAY_FREE(vcd->changed);
    ARRAY_FREE(vcd->held_back);
    free(vcd->values);
}
