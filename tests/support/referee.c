#include "referee.h"

#include "os/paths.h"
#include "testing.h"
#include "verify/script/play.h"

uint64_t grid_heads(const Grid *grid)
{
    uint64_t heads = 0;
    for (uint64_t i = 0; i < vec3_volume(grid->size); i++)
        heads += grid->cells[i] == CELL_HEAD;
    return heads;
}

uint64_t grid_period(const Grid *grid, uint64_t wait, uint64_t most)
{
    Grid settled = grid_copy(grid);
    grid_step(&settled, wait);
    Grid later = grid_copy(&settled);
    uint64_t period = 0;
    for (uint64_t elapsed = 1; elapsed <= most && !period; elapsed++) {
        grid_step(&later, 1);
        period = grid_equal(&later, &settled) ? elapsed : 0;
    }
    grid_free(&settled);
    grid_free(&later);
    return period;
}

static Cell port_cell(const Referee *referee, size_t port)
{
    return grid_get(&referee->grid, referee->circuit->ports.items[port].at);
}

static void record(Referee *referee)
{
    assert_true(referee->now < REFEREE_GENERATIONS);
    for (size_t port = 0; port < referee->circuit->ports.count; port++)
        referee->fired.at[port][referee->now] |= port_cell(referee, port) == CELL_HEAD;
}

static bool pulse(void *subject, size_t port)
{
    Referee *referee = subject;
    if (port_cell(referee, port) != CELL_CONDUCTOR)
        return false;
    grid_set(&referee->grid, referee->circuit->ports.items[port].at, CELL_HEAD);
    record(referee);
    return true;
}

static bool run(void *subject, uint64_t until)
{
    Referee *referee = subject;
    while (referee->now < until) {
        grid_step(&referee->grid, 1);
        referee->now++;
        record(referee);
    }
    return true;
}

static bool run_until(void *subject, const Step *step, uint64_t *reached)
{
    Referee *referee = subject;
    for (uint64_t i = 0; i < step->number; i++) {
        run(referee, referee->now + 1);
        *reached = referee->now;
        if (port_cell(referee, step->signal.ports[0]) == CELL_HEAD)
            return true;
    }
    return false;
}

static bool edit(void *subject, Edit kind, Box box)
{
    Referee *referee = subject;
    bool had_wire = false;
    for (uint64_t i = 0; i < vec3_volume(box_size(box)); i++) {
        const Vec3 at = box_cell(box, i);
        const bool is_wire = grid_get(&referee->grid, at) != CELL_EMPTY;
        had_wire |= is_wire;
        if (is_wire == (kind == EDIT_CUT))
            grid_set(&referee->grid, at, is_wire ? CELL_EMPTY : CELL_CONDUCTOR);
    }
    return had_wire || kind == EDIT_WIRE;
}

static bool firings_hold(const Referee *referee, const Step *step)
{
    uint64_t firings[REFEREE_GENERATIONS], count = 0;
    for (uint64_t generation = step->since; generation <= referee->now; generation++)
        if (referee->fired.at[step->signal.ports[0]][generation])
            firings[count++] = generation;
    if (step->since > referee->now)
        return false;
    if (step->kind == EXPECT_FIRINGS)
        return count >= step->firings.first && count <= step->firings.last;
    if (step->kind == EXPECT_FIRES_AT)
        return count == step->generations.count &&
               !memcmp(firings, step->generations.items, count * sizeof *firings);
    for (uint64_t i = 1; i < count; i++)
        if (firings[i] - firings[i - 1] != step->number)
            return false;
    return count >= 2 && referee->now < firings[count - 1] + step->number;
}

static bool state_holds(const Referee *referee, const Step *step)
{
    const Grid *golden = &referee->goldens[path_name(step->path)[0] - '0'];
    for (uint64_t i = 0; i < vec3_volume(golden->size); i++) {
        const bool is_compared = referee->first.cells[i] == referee->undamaged->cells[i] &&
                                 (!step->has_box || box_holds(step->box, grid_position(golden, i)));
        if (is_compared && golden->cells[i] != referee->grid.cells[i])
            return false;
    }
    return true;
}

static bool observe(void *subject, const Step *step)
{
    const Referee *referee = subject;
    switch (step->kind) {
    case EXPECT_CELL:
        return port_cell(referee, step->signal.ports[0]) == step->number;
    case EXPECT_HEADS:
        return grid_heads(&referee->grid) == step->number;
    case EXPECT_PERIOD:
        return grid_period(&referee->grid, step->within, step->number) == step->number;
    case EXPECT_STATE:
        return state_holds(referee, step);
    default:
        return firings_hold(referee, step);
    }
}

static bool observe_row(void *subject, const Series *series, size_t row)
{
    const Referee *referee = subject;
    const Table *table = &referee->test->table;
    const uint64_t entered = series_entry(table, series, row);
    for (size_t i = table->input_pins; i < table->pins.count; i++) {
        const Pin *pin = &table->pins.items[i];
        const Value value = table_value(table, row, pin->column);
        bool fired = false;
        for (uint64_t age = pin->window.first; age <= pin->window.last; age++)
            fired |= referee->fired.at[pin->port][entered + age];
        if (!value.unchecked && fired != (value.number >> pin->bit & 1))
            return false;
    }
    return true;
}

static bool mark(void *subject)
{
    Referee *referee = subject;
    referee->marked = grid_copy(&referee->grid);
    referee->marked_at = referee->now;
    return true;
}

static bool rewind_to_mark(void *subject)
{
    Referee *referee = subject;
    grid_free(&referee->grid);
    referee->grid = grid_copy(&referee->marked);
    referee->now = referee->marked_at;
    memset(&referee->fired, 0, sizeof referee->fired);
    record(referee);
    return true;
}

static bool observe_idle(void *subject)
{
    Referee *referee = subject;
    referee->idle = referee->fired;
    return true;
}

static bool observe_strictly(void *subject, const Series *series)
{
    const Referee *referee = subject;
    const Table *table = &referee->test->table;
    History allowed = referee->idle;
    for (size_t row = series->first_row; row < series->first_row + series->rows; row++) {
        for (size_t i = 0; i < table->pins.count; i++) {
            const Pin *pin = &table->pins.items[i];
            if (i < table->input_pins &&
                !(table_value(table, row, pin->column).number >> pin->bit & 1))
                continue;
            for (uint64_t age = pin->window.first; age <= pin->window.last; age++)
                allowed.at[pin->port][series_entry(table, series, row) + age] = true;
        }
    }
    for (size_t i = 0; i < table->pins.count; i++)
        for (uint64_t at = series->start, port = table->pins.items[i].port; at <= series->end; at++)
            if (referee->fired.at[port][at] && !allowed.at[port][at])
                return false;
    return grid_heads(&referee->marked) || !grid_heads(&referee->grid);
}

bool referee_passes(Referee *referee, const Test *test)
{
    static const SubjectClass class = {
        .pulse = pulse,
        .run = run,
        .run_until = run_until,
        .edit = edit,
        .observe = observe,
        .observe_row = observe_row,
        .mark = mark,
        .rewind = rewind_to_mark,
        .observe_idle = observe_idle,
        .observe_strictly = observe_strictly,
    };
    referee->test = test;
    referee->first = grid_copy(&referee->grid);
    record(referee);
    const bool passes = play_test(test, &class, referee, &(uint64_t){0});
    grid_free(&referee->first);
    grid_free(&referee->marked);
    return passes;
}
