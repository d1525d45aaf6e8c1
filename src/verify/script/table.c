#include "verify/script/table.h"

#include "base/random.h"

#include <inttypes.h>

void table_free(Table *table)
{
    ARRAY_FREE(table->own_latencies);
    ARRAY_FREE(table->columns);
    ARRAY_FREE(table->pins);
    table_free_lines(table);
    ARRAY_FREE(table->terms);
}

void table_free_lines(Table *table)
{
    ARRAY_FREE(table->lines);
    ARRAY_FREE(table->entries);
}

Table table_first_lines(const Table *table, size_t count)
{
    Table copy = *table;
    memset(&copy.lines, 0, sizeof copy.lines);
    memset(&copy.entries, 0, sizeof copy.entries);
    copy.rows = table->lines.items[count].first_row;
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(copy.lines,
                   (RowLine){table->lines.items[i].number, table->lines.items[i].first_row});
    for (size_t i = 0; i < count * table->columns.count; i++)
        ARRAY_PUSH(copy.entries, table->entries.items[i]);
    return copy;
}

Table table_play_in_full(const Table *table, size_t first, size_t end)
{
    Table copy = table_first_lines(table, 0);
    for (size_t i = 0; i < table->lines.count; i++) {
        const RowLine *line = &table->lines.items[i];
        const bool expands = line->needs_proof && i >= first && i < end;
        const size_t rows =
            (i + 1 < table->lines.count ? line[1].first_row : table->rows) - line->first_row;
        ARRAY_PUSH(copy.lines, (RowLine){line->number, copy.rows, line->needs_proof && i >= end,
                                         line->all_rows});
        copy.rows += expands ? line->all_rows : rows;
        for (size_t column = 0; column < table->columns.count; column++) {
            ARRAY_PUSH(copy.entries, table->entries.items[i * table->columns.count + column]);
            if (expands && ARRAY_LAST(copy.entries)->kind == ENTRY_RANDOM)
                ARRAY_LAST(copy.entries)->kind = ENTRY_ANY;
        }
    }
    return copy;
}

size_t table_find_line(const Table *table, size_t row)
{
    size_t low = 0, high = table->lines.count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (table->lines.items[middle].first_row <= row)
            low = middle;
        else
            high = middle;
    }
    return low;
}

uint64_t table_line(const Table *table, size_t row)
{
    return table->lines.items[table_find_line(table, row)].number;
}

typedef struct {
    const Table *table;
    const Entry *entries;
    size_t number, number_in_line;
} Row;

static uint64_t cut_to_width(const Row *row, size_t column, uint64_t value)
{
    return value & UINT64_MAX >> (BUS_MOST_PORTS - row->table->columns.items[column].width);
}

static uint64_t input_of(const void *context, size_t column)
{
    const Row *row = context;
    const Entry entry = row->entries[column];
    if (entry.kind == ENTRY_ANY)
        return cut_to_width(row, column, row->number_in_line >> entry.number);
    if (entry.kind == ENTRY_RANDOM)
        return cut_to_width(row, column, random_next(&(Random){row->number << 32 | column}));
    return entry.number;
}

Value table_value(const Table *table, size_t row, size_t column)
{
    const size_t line = table_find_line(table, row);
    const Row found = {table, table->entries.items + line * table->columns.count, row,
                       row - table->lines.items[line].first_row};
    if (column < table->inputs)
        return (Value){input_of(&found, column)};
    const Entry entry = found.entries[column];
    if (entry.kind != ENTRY_FORMULA)
        return (Value){entry.number, entry.kind == ENTRY_ANY};
    Evaluation evaluation = {input_of, &found};
    const uint64_t value = formula_evaluate(table->terms.items, entry.number, &evaluation);
    return (Value){cut_to_width(&found, column, value), evaluation.unchecked,
                   evaluation.divides_by_zero};
}

static bool fail_for_division(const Table *table, size_t row, size_t column, Error *error)
{
    error_set(error, ERROR_INPUT, "the expression for '%s' divides by zero in the row",
              table->columns.items[column].name);
    for (size_t i = 0; i < table->inputs; i++)
        error_append(error, " %s=%" PRIu64, table->columns.items[i].name,
                     table_value(table, row, i).number);
    error_append(error, "; write 'b ? a / b : x' to leave such rows unchecked");
    return false;
}

bool table_check_divisions(const Table *table, size_t first_row, Error *error)
{
    for (size_t row = first_row; row < table->rows; row++)
        for (size_t column = table->inputs; column < table->columns.count; column++)
            if (table_value(table, row, column).divides_by_zero)
                return fail_for_division(table, row, column, error);
    return true;
}

Series table_series(const Table *table, size_t row, uint64_t start)
{
    const uint64_t watched = table->windows.last * (table->strict ? TABLE_STRICT_LATENCIES : 1);
    if (!table->every)
        return (Series){row, 1, start, start + watched};
    return (Series){0, table->rows, start, start + (table->rows - 1) * table->every + watched};
}

size_t series_row_at(const Table *table, const Series *series, uint64_t generation)
{
    const uint64_t earlier = table->every ? (generation - series->start) / table->every : 0;
    return series->first_row + MIN(earlier, series->rows - 1);
}

static bool pin_explains(const Table *table, const Series *series, const Pin *pin,
                         uint64_t generation)
{
    if (generation < series->start + pin->window.first)
        return false;
    const size_t row = series_row_at(table, series, generation - pin->window.first);
    if (generation > series_entry(table, series, row) + pin->window.last)
        return false;
    return pin->column >= table->inputs ||
           table_value(table, row, pin->column).number >> pin->bit & 1;
}

bool series_explains(const Table *table, const Series *series, size_t pin, uint64_t generation)
{
    size_t twin = pin;
    do {
        if (pin_explains(table, series, &table->pins.items[twin], generation))
            return true;
        twin = table->pins.items[twin].twin;
    } while (twin != pin);
    return false;
}
