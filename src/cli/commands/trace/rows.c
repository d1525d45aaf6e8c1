#include "cli/commands/trace/rows.h"

#include "base/wide.h"
#include "cli/summary.h"
#include "os/clock.h"

#include <inttypes.h>

#define FLUSH_SECONDS 0.1
#define CYCLE_HEADING "cycle"

enum {
    GAP = 2, // between columns
    WORD_DIGITS = 20,
};

static const InnerSignal *signal_of(const RowPrinter *printer, size_t column)
{
    return &printer->sampler->readout->signals.items[column];
}

static size_t row_words(const RowPrinter *printer)
{
    return 1 + printer->sampler->first_word[printer->columns];
}

static uint32_t base_of(const RowPrinter *printer)
{
    return printer->style == ROWS_HEX ? 16 : 10;
}

static size_t digits_of(const RowPrinter *printer, size_t column)
{
    return wide_most_digits(inner_signal_width(signal_of(printer, column)), base_of(printer));
}

static void print_header(const RowPrinter *printer)
{
    printf("%*s", (int)printer->ends[0], CYCLE_HEADING);
    for (size_t i = 0; i < printer->columns; i++) {
        const char *name = signal_of(printer, i)->name;
        printf("%*s%s",
               (int)(printer->ends[i + 1] - printer->ends[i] - text_count_characters(name)), "",
               name);
    }
    putchar('\n');
}

bool rows_begin(RowPrinter *printer, RowStyle style, const Sampler *sampler, size_t columns,
                uint64_t last_cycle, Error *error)
{
    *printer =
        (RowPrinter){style, sampler, columns, memory_try(columns + 1, sizeof(size_t), error)};
    size_t *ends = printer->ends;
    if (!ends)
        return false;
    const size_t cycle_digits = (size_t)snprintf(NULL, 0, "%" PRIu64, last_cycle);
    ends[0] = MAX(cycle_digits, strlen(CYCLE_HEADING));
    for (size_t i = 0; i < columns; i++) {
        const size_t heading = text_count_characters(signal_of(printer, i)->name);
        ends[i + 1] = ends[i] + GAP + MAX(heading, digits_of(printer, i));
    }
    printer->line = memory_try(ends[columns] + WORD_DIGITS, 1, error);
    printer->row = memory_try(row_words(printer), sizeof *printer->row, error);
    if (!printer->line || !printer->row)
        return false;
    if (style == ROWS_DECIMAL || style == ROWS_HEX)
        print_header(printer);
    return style != ROWS_JSON || transposer_create(&printer->transposer, row_words(printer), error);
}

static void print_line(const RowPrinter *printer)
{
    const size_t length = printer->ends[printer->columns];
    memset(printer->line, ' ', length);
    wide_take_digits(printer->row, 1, 10, printer->line + printer->ends[0]);
    for (size_t i = 0; i < printer->columns; i++) {
        char *end = printer->line + printer->ends[i + 1];
        if (printer->style == ROWS_HEX)
            memset(end - digits_of(printer, i), '0', digits_of(printer, i));
        wide_take_digits(printer->row + 1 + printer->sampler->first_word[i],
                         sampler_words(printer->sampler, i), base_of(printer), end);
    }
    printer->line[length] = '\n';
    fwrite(printer->line, 1, length + 1, stdout);
}

bool rows_add(RowPrinter *printer, uint64_t cycle, Error *error)
{
    printer->row[0] = cycle;
    memcpy(printer->row + 1, printer->sampler->row, (row_words(printer) - 1) * sizeof(uint64_t));
    if (printer->style == ROWS_JSON)
        return transposer_add(&printer->transposer, printer->row, error);
    if (printer->style == ROWS_BYTES)
        putchar((int)printer->row[1]);
    else
        print_line(printer);
    return true;
}

void rows_flush(RowPrinter *printer)
{
    const double now = clock_seconds();
    if (now - printer->flushed_at < FLUSH_SECONDS)
        return;
    fflush(stdout);
    printer->flushed_at = now;
}

static void print_listed(void *context, uint64_t number, uint64_t *words, size_t count)
{
    const RowPrinter *printer = context;
    char *end = printer->line + printer->ends[printer->columns] + WORD_DIGITS;
    const char *digits = wide_take_digits(words, count, 10, end);
    if (number)
        fputs(", ", stdout);
    fwrite(digits, 1, (size_t)(end - digits), stdout);
}

static bool print_list(RowPrinter *printer, const char *key, size_t first_word, size_t words,
                       Error *error)
{
    summary_print_json_text(key, stdout);
    fputs(": [", stdout);
    if (!transposer_visit(&printer->transposer, first_word, words, print_listed, printer, error))
        return false;
    putchar(']');
    return true;
}

bool rows_finish(RowPrinter *printer, Error *error)
{
    if (printer->style != ROWS_JSON)
        return true;
    putchar('{');
    if (!print_list(printer, CYCLE_HEADING, 0, 1, error))
        return false;
    fputs(", \"values\": {", stdout);
    for (size_t i = 0; i < printer->columns; i++) {
        fputs(i ? ", " : "", stdout);
        if (!print_list(printer, signal_of(printer, i)->name, 1 + printer->sampler->first_word[i],
                        sampler_words(printer->sampler, i), error))
            return false;
    }
    puts("}}");
    return true;
}

void rows_free(RowPrinter *printer)
{
    free(printer->ends);
    free(printer->line);
    free(printer->row);
    transposer_free(&printer->transposer);
}
