#include "verify/script/table_timing.h"

#include "circuit/limits.h"
#include "verify/script/table_rows.h"

#include <inttypes.h>
#include <string.h>

// A strict table looks at each firing, even in cycles that were skipped.
#define MOST_STRICT_GENERATIONS UINT64_C(1000000000)

static bool add_latency(const Line *line, const char *word)
{
    Table *table = &line->test->table;
    const char *equals = strrchr(word, '=');
    if (!equals) {
        if (table->has_latency)
            return fail_input(line->error, "a table has one line 'latency N' or 'latency A..B'");
        table->has_latency = true;
        return line_parse_window(line, word, &table->latency);
    }
    OwnLatency own;
    char *name = span_copy((Span){word, (size_t)(equals - word)});
    const bool found = line_find_signal(line, name, &own.signal);
    free(name);
    if (!found || !line_parse_window(line, equals + 1, &own.window))
        return false;
    return ARRAY_TRY_PUSH(table->own_latencies, line->error, own);
}

bool line_latency(const Line *line)
{
    if (line->count < 2)
        return fail_input(line->error,
                          "write 'latency N', 'latency A..B' or 'latency OUTPUT=N...'");
    for (size_t i = 1; i < line->count; i++)
        if (!add_latency(line, line->words[i]))
            return false;
    return true;
}

bool line_every(const Line *line)
{
    Table *table = &line->test->table;
    if (table->every || table->every_spacing || line->count != 2)
        return fail_input(line->error, "a table has at most one line 'every N' or 'every spacing'");
    table->every_spacing = strcmp(line->words[1], "spacing") == 0;
    if (table->every_spacing)
        return true;
    if (!line_parse_generations(line, line->words[1], &table->every))
        return false;
    if (!table->every)
        return fail_input(line->error, "rows must be at least 1 generation apart");
    return true;
}

bool line_strict(const Line *line)
{
    line->test->table.strict = true;
    return line->count == 1 || fail_input(line->error, "'strict' stands alone on its line");
}

static bool take_timing(Table *table, const Timing *timing, Error *error)
{
    const uint64_t latency = timing->of[TIMING_LATENCY], cycle = timing->of[TIMING_CYCLE];
    if (table->every_spacing && table->rows > 1 && !timing->of[TIMING_SPACING] && !cycle)
        return fail_input(error, "the circuit records no spacing; write 'every N'");
    if (table->every_spacing || (cycle && !table->every && !table->has_latency))
        table->every = timing_period(timing);
    if (!table->has_latency) {
        table->has_latency = latency != 0;
        table->latency = (Range){latency, latency};
    }
    return true;
}

// `latest` has, for each cell, its last pin plus one.
static bool add_pin(Table *table, const Circuit *circuit, Pin pin, Map *latest, Error *error)
{
    const uint64_t cell = vec3_key(circuit->ports.items[pin.port].at);
    const uint64_t twin = map_get(latest, cell);
    pin.twin = (uint32_t)table->pins.count;
    if (twin) {
        pin.twin = table->pins.items[twin - 1].twin;
        table->pins.items[twin - 1].twin = (uint32_t)table->pins.count;
    }
    return ARRAY_TRY_PUSH(table->pins, error, pin) &&
           map_try_put(latest, cell, table->pins.count, error);
}

static bool add_pins(Table *table, const Circuit *circuit, Error *error)
{
    Map latest = {0};
    bool added = true;
    for (uint32_t column = 0; column < table->columns.count && added; column++) {
        const Signal *signal = &table->columns.items[column];
        if (column == table->inputs)
            table->input_pins = table->pins.count;
        for (uint32_t i = 0; i < signal->width && added; i++) {
            const uint64_t delay =
                signal->is_inner ? circuit->debug.taps.items[signal->first_tap + i].delay : 0;
            const Pin pin = {signal->ports[i], column, signal->width - 1 - i,
                             .window = {delay, delay}};
            added = pin.port == SIGNAL_NO_PORT || add_pin(table, circuit, pin, &latest, error);
        }
    }
    map_free(&latest);
    if (added && table->pins.count == table->input_pins)
        return fail_input(error, "the table reads no cell, since the build found every bit of its "
                                 "signals to be constant");
    return added;
}

// Which latency a port has. A Map gives 0 for a port that is not an output.
enum {
    OF_THE_TABLE = 1,
    FIRST_OF_ITS_OWN, // and on, through `own_latencies`
};

// Fills `owners`, by port.
static bool assign_latencies(const Table *table, Map *owners, Error *error)
{
    for (size_t i = table->input_pins; i < table->pins.count; i++)
        if (!map_try_put(owners, table->pins.items[i].port, OF_THE_TABLE, error))
            return false;
    for (size_t i = 0; i < table->own_latencies.count; i++) {
        const Signal *signal = &table->own_latencies.items[i].signal;
        for (uint32_t bit = 0; bit < signal->width; bit++) {
            const uint64_t owner = map_get(owners, signal->ports[bit]);
            if (owner != OF_THE_TABLE)
                return fail_input(error, "'%s' %s", signal->name,
                                  owner ? "is given two latencies"
                                        : "is given a latency, but is not an output of the table");
            map_put(owners, signal->ports[bit], FIRST_OF_ITS_OWN + i);
        }
    }
    return true;
}

static bool set_window(Test *test, Pin *pin, uint64_t owner, Error *error)
{
    Table *table = &test->table;
    if (owner == OF_THE_TABLE && !table->has_latency && table->own_latencies.count)
        return fail_input(error, "the output '%s' has no latency",
                          table->columns.items[pin->column].name);
    if (owner == OF_THE_TABLE && !table->has_latency)
        return fail_input(error,
                          "the table '%s' needs a line 'latency N': how many generations after its "
                          "inputs a row is read",
                          test->name);
    const Range window = owner == OF_THE_TABLE
                             ? table->latency
                             : table->own_latencies.items[owner - FIRST_OF_ITS_OWN].window;
    if (table->every && table->rows > 1 && window.last - window.first >= table->every)
        return fail_input(error,
                          "the rows' windows overlap: latency %" PRIu64 "..%" PRIu64
                          " is longer than every %" PRIu64,
                          window.first, window.last, table->every);
    pin->window = window;
    return true;
}

static bool set_windows(Test *test, Error *error)
{
    Table *table = &test->table;
    table->windows = (Range){UINT64_MAX, 0};
    Map owners = {0};
    bool set = assign_latencies(table, &owners, error);
    for (size_t i = table->input_pins; i < table->pins.count && set; i++) {
        Pin *pin = &table->pins.items[i];
        // An inner signal has the windows of its taps.
        set = table->columns.items[pin->column].is_inner ||
              set_window(test, pin, map_get(&owners, pin->port), error);
        table->windows.first = MIN(table->windows.first, pin->window.first);
        table->windows.last = MAX(table->windows.last, pin->window.last);
    }
    map_free(&owners);
    return set;
}

static bool check_length(const Test *test, Error *error)
{
    const Table *table = &test->table;
    const uint64_t end = test->reached.last + table->windows.last;
    if (end > LIMIT_GENERATION || table->every > (LIMIT_GENERATION - end) / table->rows)
        return fail_input(error, "the table runs past the limit of %" PRIu64 " generations",
                          LIMIT_GENERATION);
    if (!table->strict)
        return true;
    if (table->windows.last > MOST_STRICT_GENERATIONS ||
        table_series(table, 0, 0).end >
            MIN(MOST_STRICT_GENERATIONS, LIMIT_GENERATION - test->reached.last))
        return fail_input(error, "a strict table may run for at most %" PRIu64 " generations",
                          MOST_STRICT_GENERATIONS);
    return true;
}

bool table_check_phase(const Test *test, const Timing *timing, uint64_t start, Error *error)
{
    const Table *table = &test->table;
    const uint64_t cycle = timing->of[TIMING_CYCLE];
    bool keeps_time = table->inputs;
    for (size_t i = 0; i < table->columns.count; i++)
        keeps_time |= table->columns.items[i].is_inner;
    if (!cycle || !keeps_time)
        return true;
    const uint64_t late = (test->saved_generation + start) % cycle;
    if (late)
        return fail_input(error,
                          "the rows would enter %" PRIu64
                          " generation%s into the circuit's cycle of %" PRIu64
                          ", where it takes no input; add 'run %" PRIu64 "' before the header",
                          late, text_plural(late), cycle, cycle - late);
    if (table->rows > 1 && table->every % cycle)
        return fail_input(error,
                          "rows every %" PRIu64 " would miss the circuit's cycle of %" PRIu64
                          "; write 'every %" PRIu64 "', or leave that line out",
                          table->every, cycle, roundup(table->every, cycle));
    return true;
}

bool table_finish(Test *test, const Circuit *circuit, Error *error)
{
    Table *table = &test->table;
    if (!table_checks_something(table))
        return fail_input(error,
                          "the table '%s' checks nothing: it needs a header such as 'a b -> out', "
                          "and a row with an output that is not 'x'",
                          test->name);
    return take_timing(table, &circuit->timing, error) && add_pins(table, circuit, error) &&
           set_windows(test, error) && check_length(test, error);
}
