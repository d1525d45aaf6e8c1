#include "sim/vcd.h"

#include "base/parse.h"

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

bool vcd_declare(Vcd *vcd, FILE *stream, const Circuit *circuit, Error *error)
{
    *vcd = (Vcd){stream, .values = memory_try(circuit->ports.count, 1, error)};
    if (!vcd->values || !vcd_variables_create(&vcd->variables, circuit, error) ||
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

bool vcd_keep_earlier(const Vcd *vcd, const char *path, uint64_t start, Error *error)
{
    FILE *file = start ? fopen(path, "re") : NULL;
    if (!file)
        return true;
    const Earlier earlier = copy_earlier(vcd, file, start);
    fclose(file);
    if (!earlier.is_ours || earlier.first >= start ||
        (earlier.has_same_header && earlier.last >= start))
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
    fputs("$end\n", vcd->stream);
}

// A head lasts one generation, so whatever is high falls at the next.
static void move_to(Vcd *vcd, uint64_t generation)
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

void vcd_reach(Vcd *vcd, uint64_t generation)
{
    move_to(vcd, generation);
    write_vectors(vcd);
}

typedef struct {
    uint64_t generation;
    uint32_t port;
    char value; // '1' or 'x'
} Change;

typedef ARRAY(Change) Changes;

static int compare_changes(const void *a, const void *b)
{
    const Change *first = a, *second = b;
    if (first->generation != second->generation)
        return compare_numbers(first->generation, second->generation);
    return compare_numbers(first->port, second->port);
}

// Adds the firings numbered from `first` up to `end`.
static bool add_changes(Changes *changes, const Trace *trace, uint64_t first, uint64_t end,
                        Change change, Error *error)
{
    for (uint64_t number = first; number < end; number++) {
        change.generation = trace_firing(trace, number);
        if (!ARRAY_TRY_PUSH(*changes, error, change))
            return false;
    }
    return true;
}

static bool gather_changes(Changes *changes, const Trace *trace, uint32_t port, uint64_t since,
                           Error *error)
{
    const Change rise = {.port = port, .value = '1'}, unknown = {.port = port, .value = 'x'};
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
    Changes changes = {0};
    bool gathered = true;
    for (uint32_t port = 0; port < sim_layout(sim)->ports.count && gathered; port++)
        gathered = gather_changes(&changes, sim_trace(sim, port), port, vcd->time + 1 - vcd->offset,
                                  error);
    ARRAY_SORT(changes, compare_changes);
    for (size_t i = 0; i < changes.count && gathered; i++) {
        const Change change = changes.items[i];
        move_to(vcd, change.generation + vcd->offset);
        set_value(vcd, change.port, change.value);
    }
    write_vectors(vcd);
    ARRAY_FREE(changes);
    return gathered;
}

void vcd_free(Vcd *vcd)
{
    vcd_variables_free(&vcd->variables);
    ARRAY_FREE(vcd->high);
    ARRAY_FREE(vcd->changed);
    free(vcd->values);
}
