#include "verify/script/play.h"

#include "circuit/limits.h"

typedef struct {
    const Test *test;
    const SubjectClass *class;
    void *subject;
    uint64_t *line;
    uint64_t generation;
} Player;

static bool pulse(const Player *player, const Signal *signal, uint64_t value)
{
    for (uint32_t i = 0; i < signal->width; i++)
        if (signal_bit(signal, value, i) &&
            !player->class->pulse(player->subject, signal->ports[i]))
            return false;
    return true;
}

static bool run(Player *player, uint64_t until)
{
    player->generation = until;
    return player->class->run(player->subject, until);
}

static bool play_step(Player *player, const Step *step)
{
    *player->line = step->line;
    switch (step->kind) {
    case STEP_PULSE:
        return pulse(player, &step->signal, step->number);
    case STEP_RUN:
        return run(player, player->generation + step->number);
    case STEP_RUN_UNTIL:
        return player->class->run_until(player->subject, step, &player->generation);
    case STEP_CUT:
        return player->class->edit(player->subject, EDIT_CUT, step->box);
    case STEP_WIRE:
        return player->class->edit(player->subject, EDIT_WIRE, step->box);
    default:
        return player->class->observe(player->subject, step);
    }
}

static bool enter_row(Player *player, const Series *series, size_t row)
{
    const Table *table = &player->test->table;
    *player->line = table_line(table, row);
    if (!run(player, series_entry(table, series, row)))
        return false;
    const size_t line = table_find_line(table, row);
    if (table->lines.items[line].needs_proof && table->lines.items[line].first_row == row &&
        player->class->prove_line && !player->class->prove_line(player->subject, line))
        return false;
    for (size_t i = 0; i < table->inputs; i++)
        if (!pulse(player, &table->columns.items[i], table_value(table, row, i).number))
            return false;
    return true;
}

// Rows are observed while later ones enter, so that a subject may stop at the first wrong one.
static bool play_series(Player *player, const Series *series)
{
    const Table *table = &player->test->table;
    const size_t end = series->first_row + series->rows;
    size_t entered = series->first_row;
    for (size_t row = series->first_row; row < end; row++) {
        const uint64_t due =
            MIN(series_entry(table, series, row) + table->windows.last + PLAY_ROW_LAG, series->end);
        for (; entered < end && player->generation <= due; entered++)
            if (!enter_row(player, series, entered))
                return false;
        *player->line = table_line(table, row);
        if (player->generation < due && !run(player, due))
            return false;
        if (!player->class->observe_row(player->subject, series, row))
            return false;
    }
    if (!table->strict)
        return true;
    return run(player, series->end) && player->class->observe_strictly(player->subject, series);
}

static bool rewind_to(Player *player, uint64_t start)
{
    player->generation = start;
    return player->class->rewind(player->subject);
}

static bool play_idle(Player *player, const Series *series)
{
    if (!run(player, series->end) || !player->class->observe_idle(player->subject))
        return false;
    return rewind_to(player, series->start);
}

static bool play_table(Player *player)
{
    const Table *table = &player->test->table;
    const uint64_t start = player->generation;
    Series series = table_series(table, 0, start);
    *player->line = player->test->line;
    if (player->class->begin_rows && !player->class->begin_rows(player->subject, start))
        return false;
    if ((table->strict || !table->every) && !player->class->mark(player->subject))
        return false;
    if (table->strict && !play_idle(player, &series))
        return false;
    for (size_t row = 0; row < table->rows; row += series.rows) {
        series = table_series(table, row, start);
        if (row && !rewind_to(player, start))
            return false;
        if (!play_series(player, &series))
            return false;
    }
    return true;
}

bool play_test(const Test *test, const SubjectClass *class, void *subject, uint64_t *line)
{
    Player player = {test, class, subject, line};
    *line = test->line;
    for (size_t i = 0; i < test->steps.count; i++)
        if (!play_step(&player, &test->steps.items[i]))
            return false;
    return !test->is_table || play_table(&player);
}

bool test_visit_reads(const Test *test, ReadVisitor *visit, void *context)
{
    for (size_t i = 0; i < test->steps.count; i++) {
        const Step *step = &test->steps.items[i];
        const bool reads_now = step->kind == EXPECT_CELL || step->kind == STEP_RUN_UNTIL;
        if (!reads_now && !step_reads_firings(step))
            continue;
        const uint64_t first_read = step->kind == EXPECT_VALUE ? step->start : step->since;
        for (uint32_t place = 0; place < step->signal.width; place++)
            if (step->signal.ports[place] != SIGNAL_NO_PORT &&
                !visit(context, step->signal.ports[place], reads_now ? step->earliest : first_read))
                return false;
    }
    const Table *table = &test->table;
    const uint64_t since = test->reached.first + (table->strict ? 0 : table->windows.first);
    for (size_t i = table->strict ? 0 : table->input_pins; i < table->pins.count; i++)
        if (!visit(context, table->pins.items[i].port, since))
            return false;
    return true;
}

ProofNeed test_proof_need(const Test *test)
{
    ProofNeed need = PROOF_NOT_NEEDED;
    for (size_t i = 0; i < test->steps.count; i++)
        if (test->steps.items[i].kind == EXPECT_EQUIVALENT)
            need = PROOF_NEEDED;
    for (size_t i = 0; i < test->table.lines.count; i++)
        if (test->table.lines.items[i].needs_proof)
            need = MAX(need, test->table.lines.items[i].all_rows ? PROOF_SAVES_ROWS : PROOF_NEEDED);
    return need;
}

uint64_t test_length(const Test *test)
{
    const Table *table = &test->table;
    uint64_t length = 0;
    if (test->is_table && __builtin_mul_overflow(table->every ? 1 : table->rows,
                                                 table_series(table, 0, 0).end, &length))
        return LIMIT_GENERATION;
    return MIN(MIN(length, LIMIT_GENERATION) + test->reached.last, LIMIT_GENERATION);
}
