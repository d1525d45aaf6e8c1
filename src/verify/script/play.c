#include "verify/script/play.h"

#include "circuit/limits.h"

typedef struct {
    const Test *test;
    const SubjectClass *class;
    void *subject;
    uint64_t *line;
} Player;

static bool pulse(const Player *player, const Signal *signal, uint64_t value)
{
    for (uint32_t i = 0; i < signal->width; i++)
        if (signal_bit(signal, value, i) &&
            !player->class->pulse(player->subject, signal->ports[i]))
            return false;
    return true;
}

static bool play_step(const Player *player, const Step *step)
{
    *player->line = step->line;
    switch (step->kind) {
    case STEP_PULSE:
        return pulse(player, &step->signal, step->number);
    case STEP_RUN:
        return player->class->run(player->subject, step->generation + step->number);
    case STEP_CUT:
        return player->class->edit(player->subject, EDIT_CUT, step->box);
    case STEP_WIRE:
        return player->class->edit(player->subject, EDIT_WIRE, step->box);
    default:
        return player->class->observe(player->subject, step);
    }
}

static bool enter_row(const Player *player, size_t row)
{
    const Table *table = &player->test->table;
    *player->line = table->row_lines.items[row];
    for (size_t i = 0; i < table->inputs; i++)
        if (!pulse(player, &table->columns.items[i], table_row(table, row)[i].number))
            return false;
    return true;
}

static bool play_pipelined(const Player *player)
{
    const Table *table = &player->test->table;
    const uint64_t start = player->test->generations, rows = table->row_lines.count;
    for (size_t row = 0; row < rows; row++) {
        if (!player->class->run(player->subject, start + row * table->every))
            return false;
        if (!enter_row(player, row))
            return false;
    }
    if (!player->class->run(player->subject,
                            start + (rows - 1) * table->every + table->latency.last))
        return false;
    for (size_t row = 0; row < rows; row++) {
        *player->line = table->row_lines.items[row];
        if (!player->class->observe_row(player->subject, row, start + row * table->every))
            return false;
    }
    return true;
}

static bool play_afresh(const Player *player)
{
    const Table *table = &player->test->table;
    const uint64_t start = player->test->generations;
    if (!player->class->mark(player->subject))
        return false;
    for (size_t row = 0; row < table->row_lines.count; row++) {
        if (row && !player->class->rewind(player->subject))
            return false;
        if (!enter_row(player, row))
            return false;
        if (!player->class->run(player->subject, start + table->latency.last))
            return false;
        if (!player->class->observe_row(player->subject, row, start))
            return false;
    }
    return true;
}

bool play_test(const Test *test, const SubjectClass *class, void *subject, uint64_t *line)
{
    const Player player = {test, class, subject, line};
    *line = test->line;
    for (size_t i = 0; i < test->steps.count; i++)
        if (!play_step(&player, &test->steps.items[i]))
            return false;
    if (!test->is_table)
        return true;
    return test->table.every ? play_pipelined(&player) : play_afresh(&player);
}

bool test_visit_reads(const Test *test, ReadVisitor *visit, void *context)
{
    for (size_t i = 0; i < test->steps.count; i++) {
        const Step *step = &test->steps.items[i];
        const bool counts = step->kind == EXPECT_FIRES_AT || step->kind == EXPECT_FIRINGS;
        if (!counts && step->kind != EXPECT_CELL)
            continue;
        if (!visit(context, step->signal.ports[0], counts ? step->since : step->generation))
            return false;
    }
    const Table *table = &test->table;
    for (size_t i = table->inputs; i < table->columns.count; i++)
        for (uint32_t bit = 0; bit < table->columns.items[i].width; bit++)
            if (!visit(context, table->columns.items[i].ports[bit],
                       test->generations + table->latency.first))
                return false;
    return true;
}

uint64_t test_length(const Test *test)
{
    const Table *table = &test->table;
    uint64_t rows;
    if (__builtin_mul_overflow(table->row_lines.count,
                               table->every ? table->every : table->latency.last, &rows))
        return LIMIT_GENERATION;
    return MIN(MIN(rows, LIMIT_GENERATION) + test->generations, LIMIT_GENERATION);
}
