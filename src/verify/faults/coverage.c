#include "verify/faults/coverage.h"

#include "verify/faults/alone.h"
#include "verify/faults/collapse.h"
#include "verify/faults/group.h"
#include "verify/script/play.h"

#include <pthread.h>

enum {
    MOST_GROUPS = 12,             // that share a good machine
    MOST_GROUP_BYTES = 256 << 20, // in all of those
    FIRST_ROWS = 8,
};

bool coverage_add_test(Coverage *coverage, const Circuit *circuit, const Test *test, Error *error)
{
    return fault_list_note_ports(&coverage->fault_list, &circuit->ports, error) &&
           ARRAY_TRY_PUSH(coverage->tests, error, (FaultTest){circuit, test});
}

void coverage_free(Coverage *coverage)
{
    fault_list_free(&coverage->fault_list);
    ARRAY_FREE(coverage->tests);
    free(coverage->caught);
}

typedef struct {
    Coverage *coverage;
    const CoverageOptions *options;
    uint32_t *leaders; // NULL unless faults are collapsed

    FaultTest fault_test;
    Indices queue; // the faults that it has still to judge
    bool runs_alone;
    size_t faults_a_task;

    pthread_mutex_t lock; // of what follows
    Indices postponed;
    uint64_t done, total;
    Error error;
} Campaign;

static void add_progress(Campaign *campaign, uint64_t done)
{
    const CoverageOptions *options = campaign->options;
    campaign->done += done;
    if (options->progress)
        options->progress(options->progress_context, campaign->done, campaign->total);
}

static bool judge(const Campaign *campaign, const uint32_t *faults, size_t count,
                  Verdicts *verdicts, Error *error)
{
    const FaultList *fault_list = &campaign->coverage->fault_list;
    if (!campaign->runs_alone)
        return batch_judge(&campaign->fault_test, fault_list, faults, count, verdicts, error);
    bool caught;
    if (!alone_judge(&campaign->fault_test, fault_list, faults[0], campaign->options->sim, &caught,
                     error))
        return false;
    verdicts->caught = caught ? LANES_ALL : LANES_NONE;
    return true;
}

static void run_task(void *context, size_t index)
{
    Campaign *campaign = context;
    const size_t first = index * campaign->faults_a_task;
    const size_t count = MIN(campaign->faults_a_task, campaign->queue.count - first);
    const uint32_t *faults = campaign->queue.items + first;
    pthread_mutex_lock(&campaign->lock);
    Error error = campaign->error;
    pthread_mutex_unlock(&campaign->lock);

    Verdicts verdicts[MOST_GROUPS] = {0};
    const bool judged = !error.kind && judge(campaign, faults, count, verdicts, &error);

    pthread_mutex_lock(&campaign->lock);
    const size_t postponed_before = campaign->postponed.count;
    for (size_t i = 0; i < count && judged; i++) {
        const Verdicts *of_group = &verdicts[i / LANE_COUNT];
        campaign->coverage->caught[faults[i]] = lanes_has(&of_group->caught, i % LANE_COUNT);
        if (lanes_has(&of_group->postponed, i % LANE_COUNT))
            ARRAY_PUSH(campaign->postponed, faults[i]);
    }
    if (judged)
        add_progress(campaign, count - (campaign->postponed.count - postponed_before));
    else
        campaign->error = error;
    pthread_mutex_unlock(&campaign->lock);
}

// Large batches need the fewest good machines, but every thread is to have as much to do.
static size_t choose_batch_size(const Campaign *campaign)
{
    const size_t group_bytes =
        (census_wire(circuit_census(campaign->fault_test.circuit)) + 1) * sizeof(NodeSlots);
    const size_t most = MIN(howmany(MOST_GROUP_BYTES, group_bytes), MOST_GROUPS) * LANE_COUNT;
    const size_t threads = (size_t)pool_threads(campaign->options->pool);
    const size_t batches = roundup(howmany(campaign->queue.count, most), threads);
    return howmany(campaign->queue.count, batches);
}

typedef struct {
    uint64_t key;
    uint32_t fault;
} PlacedFault;

static int compare_places(const void *a, const void *b)
{
    return compare_numbers(((const PlacedFault *)a)->key, ((const PlacedFault *)b)->key);
}

static uint64_t morton_code(Vec3 at)
{
    uint64_t code = 0;
    for (int32_t bit = 0; bit < 64; bit++)
        code |= (uint64_t)(at.on[bit % AXES] >> bit / AXES & 1) << bit;
    return code;
}

// Faults that lie near each other reach the same cells, so they should share a group.
static void sort_by_place(Indices *faults, const Cells *sites)
{
    ARRAY(PlacedFault) placed = {0};
    for (size_t i = 0; i < faults->count; i++)
        ARRAY_PUSH(placed,
                   (PlacedFault){morton_code(sites->items[faults->items[i]]), faults->items[i]});
    ARRAY_SORT(placed, compare_places);
    for (size_t i = 0; i < faults->count; i++)
        faults->items[i] = placed.items[i].fault;
    ARRAY_FREE(placed);
}

// Most faults show in a table's first rows, and are cheap to catch there. The rest are gathered
// into fewer groups before they meet more rows.
static void play_queue(Campaign *campaign)
{
    FaultTest *fault_test = &campaign->fault_test;
    // Rounds that are near the whole table would cost the harmless faults more than they save.
    const size_t most_rows =
        batch_can_judge_first_rows(fault_test->test) ? howmany(fault_test->test->table.rows, 8) : 0;
    size_t rows = MIN(FIRST_ROWS, most_rows);
    while (campaign->queue.count && !campaign->error.kind) {
        fault_test->first_rows = rows <= most_rows ? rows : 0;
        rows = 2 * fault_test->first_rows;
        sort_by_place(&campaign->queue, &campaign->coverage->fault_list.sites);
        campaign->faults_a_task = campaign->runs_alone ? 1 : choose_batch_size(campaign);
        pool_run(campaign->options->pool, howmany(campaign->queue.count, campaign->faults_a_task),
                 run_task, campaign);
        const Indices emptied = {campaign->queue.items, 0, campaign->queue.capacity};
        campaign->queue = campaign->postponed;
        campaign->postponed = emptied;
    }
}

static bool is_candidate(const Campaign *campaign, uint32_t fault)
{
    return !campaign->fault_test.ports_only || campaign->leaders[fault] == fault;
}

static bool play_on_missed(Campaign *campaign, bool alone, Error *error)
{
    const Coverage *coverage = campaign->coverage;
    uint64_t skipped = 0;
    for (uint32_t fault = 0; fault < coverage->fault_list.sites.count; fault++) {
        if (is_candidate(campaign, fault) && !coverage->caught[fault])
            ARRAY_PUSH(campaign->queue, fault);
        skipped += is_candidate(campaign, fault) && coverage->caught[fault];
    }
    campaign->total -= skipped;
    campaign->runs_alone = alone;
    play_queue(campaign);
    *error = campaign->error;
    return !error->kind;
}

static bool reads_cells(const Test *test)
{
    for (size_t i = 0; i < test->steps.count; i++)
        if (step_reads_cells(&test->steps.items[i]))
            return true;
    return test->table.strict;
}

// With collapsed faults, a first pass plays the leaders and looks only at ports. The second is then
// needed only for the tests that look at more.
static bool is_due(const Campaign *campaign, const Test *test, bool ports_only)
{
    const bool has_first_pass = campaign->leaders && !alone_suits(test);
    return ports_only ? has_first_pass : !has_first_pass || reads_cells(test);
}

// A batch plays only the samples of lines that are proved, so what it misses needs a second look.
// That is left to the last pass that plays the test.
static bool needs_second_look(const Campaign *campaign, const Test *test)
{
    return !alone_suits(test) && test_proof_need(test) &&
           !(campaign->fault_test.ports_only && reads_cells(test));
}

// Where the rows can be played, one batch costs less than hundreds of proofs.
static bool look_again(Campaign *campaign, const Test *test, Error *error)
{
    if (test_proof_need(test) == PROOF_NEEDED)
        return play_on_missed(campaign, true, error);
    Test whole = *test;
    whole.table = table_play_in_full(&test->table, 0, test->table.lines.count);
    campaign->fault_test.test = &whole;
    const bool played = play_on_missed(campaign, false, error);
    campaign->fault_test.test = test;
    table_free_lines(&whole.table);
    return played;
}

static bool run_pass(Campaign *campaign, bool ports_only, Error *error)
{
    const Coverage *coverage = campaign->coverage;
    campaign->fault_test.ports_only = ports_only;
    uint64_t candidates = 0;
    for (uint32_t fault = 0; fault < coverage->fault_list.sites.count; fault++)
        candidates += is_candidate(campaign, fault);
    for (size_t i = 0; i < coverage->tests.count; i++) {
        const Test *test = coverage->tests.items[i].test;
        campaign->total += candidates * is_due(campaign, test, ports_only) *
                           (1U + needs_second_look(campaign, test));
    }

    for (size_t i = 0; i < 2 * coverage->tests.count; i++) {
        const FaultTest *next = &coverage->tests.items[i % coverage->tests.count];
        campaign->fault_test.circuit = next->circuit;
        campaign->fault_test.test = next->test;
        if (!is_due(campaign, next->test, ports_only))
            continue;
        const bool played = i < coverage->tests.count
                                ? play_on_missed(campaign, alone_suits(next->test), error)
                                : !needs_second_look(campaign, next->test) ||
                                      look_again(campaign, next->test, error);
        if (!played)
            return false;
    }
    return true;
}

static bool find_leaders(Campaign *campaign, Error *error)
{
    const Coverage *coverage = campaign->coverage;
    ARRAY(Box) edited = {0};
    for (size_t i = 0; i < coverage->tests.count; i++) {
        const Test *test = coverage->tests.items[i].test;
        for (size_t step = 0; step < test->steps.count; step++)
            if (test->steps.items[step].kind == STEP_CUT ||
                test->steps.items[step].kind == STEP_WIRE)
                ARRAY_PUSH(edited, test->steps.items[step].box);
    }
    campaign->leaders = memory_try(coverage->fault_list.sites.count + 1, sizeof(uint32_t), error);
    const bool found = campaign->leaders && collapse_cuts(&coverage->fault_list, edited.items,
                                                          edited.count, campaign->leaders, error);
    ARRAY_FREE(edited);
    return found;
}

static bool run_passes(Campaign *campaign, Error *error)
{
    Coverage *coverage = campaign->coverage;
    const size_t faults = coverage->fault_list.sites.count;
    if (!instruction_set_choose(campaign->options->sim.run.engine_options.instruction_set,
                                &campaign->fault_test.instruction_set, error))
        return false;
    if (!ARRAY_TRY_RESERVE(campaign->queue, faults, error) ||
        !ARRAY_TRY_RESERVE(campaign->postponed, faults, error))
        return false;
    if (coverage->fault_list.kind == FAULT_CUT) {
        if (!find_leaders(campaign, error) || !run_pass(campaign, true, error))
            return false;
        for (size_t fault = 0; fault < faults; fault++)
            coverage->caught[fault] = coverage->caught[campaign->leaders[fault]];
    }
    return run_pass(campaign, false, error);
}

static int compare_lengths(const void *a, const void *b)
{
    return compare_numbers(test_length(((const FaultTest *)a)->test),
                           test_length(((const FaultTest *)b)->test));
}

bool coverage_measure(Coverage *coverage, const CoverageOptions *options, Error *error)
{
    if (!fault_list_find_sites(&coverage->fault_list, error))
        return false;
    coverage->caught = memory_try(coverage->fault_list.sites.count + 1, sizeof(bool), error);
    if (!coverage->caught)
        return false;
    ARRAY_SORT(coverage->tests, compare_lengths);
    Campaign campaign = {coverage, options, .lock = PTHREAD_MUTEX_INITIALIZER};
    const bool measured = run_passes(&campaign, error);
    free(campaign.leaders);
    ARRAY_FREE(campaign.queue);
    ARRAY_FREE(campaign.postponed);
    for (size_t fault = 0; fault < coverage->fault_list.sites.count; fault++)
        coverage->caught_count += coverage->caught[fault];
    return measured;
}
