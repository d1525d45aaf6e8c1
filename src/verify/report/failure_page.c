#include "verify/report/failure_page.h"

#include "os/paths.h"
#include "page/page.h"
#include "verify/replay.h"

// A page computes every generation, so that of a long test starts only so far before the failure.
enum {
    LEAD_IN_GENERATIONS = 100 * 1000,
    LEAD_IN_CYCLES = 1000,
};

// A blocked pulse names only its line, and the time.
static bool find_row(const Finding *finding, const Test *test, Failure *failure)
{
    const Table *table = &test->table;
    if (finding->series) {
        failure->series = *finding->series;
        failure->row = finding->row;
        return true;
    }
    for (size_t i = 0; finding->kind == FOUND_BLOCKED_PULSE && i < table->lines.count; i++) {
        if (table->lines.items[i].number != finding->line)
            continue;
        const uint64_t start = MIN(test->reached.first, failure->reached);
        failure->series = table_series(table, table->lines.items[i].first_row, start);
        failure->row = series_row_at(table, &failure->series, failure->reached);
        return true;
    }
    return false;
}

Failure failure_of(const Finding *finding, const Test *test)
{
    const uint64_t now = sim_generation(finding->sim);
    Failure failure = {.generation = now, .reached = now};
    failure.is_in_table = find_row(finding, test, &failure);
    if (finding->kind == FOUND_WRONG_ROW)
        failure.generation =
            series_entry(&test->table, &failure.series, failure.row) + test->table.windows.last;
    else if (finding->kind == FOUND_WRONG_FIRINGS || finding->kind == FOUND_STRAY_FIRING)
        failure.generation = MIN(finding->actual, now);
    return failure;
}

// A table's page starts as the row enters, after the rows before it.
static uint64_t first_generation(const FailurePage *page)
{
    const Failure *failure = &page->failure;
    const uint64_t period = MIN(timing_period(&page->loaded->timing), UINT32_MAX);
    const uint64_t lead_in = MAX(LEAD_IN_GENERATIONS, LEAD_IN_CYCLES * period);
    if (failure->is_in_table)
        return MIN(series_entry(&page->test_run->test->table, &failure->series, failure->row),
                   failure->generation);
    return (failure->generation - MIN(failure->generation, lead_in)) / period * period;
}

static char *describe(const FailurePage *page)
{
    const Test *test = page->test_run->test;
    if (!page->failure.is_in_table)
        return text_copy(test->name);
    char *row = replay_describe_row(&test->table, page->failure.row);
    char *caption = memory_format("%s, %s", test->name, row);
    free(row);
    return caption;
}

bool failure_page_write(const FailurePage *page, const char *path, Error *error)
{
    const Failure *failure = &page->failure;
    const uint64_t first = first_generation(page);
    const SimOptions *tested = &page->test_run->sims[page->test_run->culprit].options;
    Replay replay = {.caption = describe(page)};
    const PageOptions options = {.title = path_name(page->script),
                                 .caption = replay.caption,
                                 .report = page->report,
                                 .last = MAX(failure->reached, failure->generation),
                                 .failure = failure->generation,
                                 .shot.labels = true};
    const SimOptions replaying = {tested->run, .stimuli = &replay.stimuli};
    const bool is_recorded =
        page_check_size(page->loaded, 0, options.last, error) &&
        replay_record(page->test_run->test, failure->is_in_table ? &failure->series : NULL,
                      options.last, page->loaded, tested, &replay, error);
    Sim *sim = is_recorded ? sim_create_from_copy(page->loaded, &replaying, error) : NULL;
    const bool written = sim && sim_advance(sim, first, error) &&
                         page_write(sim, &options, path, &(PageSummary){0}, error);
    sim_destroy(sim);
    replay_free(&replay);
    return written;
}
