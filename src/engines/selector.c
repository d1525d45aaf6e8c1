#include "engines/selector.h"

#include "base/units.h"

#include <float.h>
#include <math.h>

// Seconds.
#define SHORTEST_SLICE 0.001
#define UNNOTICED 0.01 // a loss that nobody minds
#define WARM_UP 0.4    // the most that is staked on a run that may yet end in a skipped cycle

#define TRIAL_SHARE 0.1        // of the run, that trials may lose; also the noise of a slice
#define SPLIT_SHARE (1 / 32.0) // the same for partitions, whose failures make no progress
#define FORECAST_ERROR 4       // the factor by which a forecast may well be wrong

enum {
    // Longer runs mostly end in a skipped cycle, so a dear set-up would not pay.
    LONGEST_FORECAST = 1000 * 1000
};

void selector_enter(Selector *selector, const EngineClass *class)
{
    selector->candidates[selector->count++] = (Candidate){class};
}

void selector_forecast(Selector *selector, const Workload *workload)
{
    for (size_t i = 0; i < selector->count; i++) {
        Candidate *candidate = &selector->candidates[i];
        const Forecast forecast = candidate->class->forecast(workload);
        if (!candidate->measured) {
            candidate->setup_seconds = forecast.setup;
            candidate->pace = forecast.generation;
        } else if (i != selector->running) {
            candidate->pace *= forecast.generation / candidate->forecast.generation;
        }
        candidate->forecast = forecast;
    }
}

static double whole_run(const Candidate *candidate, uint64_t generations)
{
    return candidate->setup_seconds + candidate->pace * (double)generations;
}

// A GPU may not be there at all, and a memoizing engine may find nothing to reuse, so those have to
// prove themselves in a trial.
static bool is_predictable(const Candidate *candidate)
{
    return !candidate->excluded && !candidate->class->uses_gl && !candidate->class->memoizes &&
           !candidate->forecast.is_guess;
}

static void begin_slice(Selector *selector, size_t running)
{
    selector->running = running;
    selector->slice_seconds = 0;
    selector->slice_generations = 0;
}

// The time so far, with the present slice.
static double time_so_far(const Selector *selector)
{
    return selector->elapsed + selector->slice_seconds;
}

double selector_slice(const Selector *selector)
{
    const double share =
        selector->running == selector->leader ? TRIAL_SHARE : TRIAL_SHARE * TRIAL_SHARE;
    return MIN(MAX(selector->elapsed * share, SHORTEST_SLICE), LONGEST_SLICE);
}

void selector_discard_slice(Selector *selector)
{
    selector->elapsed += selector->slice_seconds;
    begin_slice(selector, selector->running);
}

void selector_record_switch(Selector *selector, size_t candidate, double seconds)
{
    selector->candidates[candidate].setup_seconds = seconds;
    selector->candidates[candidate].unfinished_seconds = 0;
    if (selector->elapsed > 0)
        selector->lost += seconds;
    selector->elapsed += seconds;
    selector_discard_slice(selector);
}

void selector_record(Selector *selector, uint64_t generations, double seconds)
{
    selector->slice_generations += generations;
    selector->slice_seconds += seconds;
}

static void measure_slice(Selector *selector)
{
    Candidate *running = &selector->candidates[selector->running];
    // An engine that leaps far may work for several slices, and show all its progress in the last.
    const double seconds = running->unfinished_seconds + selector->slice_seconds;
    running->unfinished_seconds = selector->slice_generations ? 0 : seconds;
    const double pace = seconds / MAX((double)selector->slice_generations, 1);
    // One slow slice may only mean that the machine was busy, so it costs the leader little.
    running->pace = selector->running == selector->leader ? MIN(pace, 2 * running->pace) : pace;
    running->measured = true;
    selector->elapsed += selector->slice_seconds;
}

// What trials may still lose, if the leader would need `left` seconds more. An engine that
// learns, or whose forecast is a guess, has to be trusted in advance.
static double allowance(const Selector *selector, const Candidate *challenger, double left)
{
    const double earned = TRIAL_SHARE * selector->elapsed - selector->lost;
    if (!challenger->class->memoizes && !challenger->forecast.is_guess)
        return earned + MIN(TRIAL_SHARE * left, 2 * SHORTEST_SLICE);
    const double warm_up =
        MIN(FORECAST_ERROR * (UNNOTICED + 2 * challenger->setup_seconds), WARM_UP);
    // A tenth of a short run would be too little to learn anything in.
    const double least = MIN(left / 4, UNNOTICED) - selector->lost;
    return MAX(earned + MIN(TRIAL_SHARE * left, warm_up), least);
}

// Whether `other` deserves its turn before `challenger`:
// - An untried engine that learns goes before one whose forecast is a guess.
// - A predictable engine that should be many times faster than the leader goes before a slower
//   predictable one, and before a guess.
// - It also goes before one that learns, but only if the circuit follows a clock. In other
//   circuits a few electrons may become a flood that no forecast has seen.
static bool goes_before(const Candidate *other, const Candidate *challenger, double left,
                        uint64_t remaining)
{
    if (other->class->memoizes)
        return challenger->forecast.is_guess && !other->measured && !other->excluded &&
               !other->forecast.unsuited;
    if (!is_predictable(other) || FORECAST_ERROR * whole_run(other, remaining) >= left)
        return false;
    if (is_predictable(challenger))
        return whole_run(other, remaining) < whole_run(challenger, remaining);
    return challenger->forecast.is_guess || other->forecast.starts_at;
}

static bool must_wait(const Selector *selector, const Candidate *challenger, uint64_t remaining)
{
    const double left = selector->candidates[selector->leader].pace * (double)remaining;
    for (size_t i = 0; i < selector->count; i++)
        if (goes_before(&selector->candidates[i], challenger, left, remaining))
            return true;
    return false;
}

// What a trial is hoped to save, in seconds; 0 if the engine deserves none now.
static double promise(const Selector *selector, const Candidate *challenger, uint64_t remaining)
{
    const Candidate *leader = &selector->candidates[selector->leader];
    if (challenger == leader || challenger->excluded || must_wait(selector, challenger, remaining))
        return 0;
    const Forecast *forecast = &challenger->forecast;
    const bool is_due = selector->elapsed >= challenger->next_trial;
    const bool is_gamble = challenger->class->memoizes || (forecast->is_guess && is_due);
    // These gain so much when they do work that an earlier loss is not held against them.
    const bool starts_afresh = is_gamble || (forecast->starts_at && is_due);
    const double pace = starts_afresh ? forecast->generation : challenger->pace;
    const double left = leader->pace * (double)remaining;
    // An engine that follows a clock has no cells until it is asked, and is as slow to come back
    // to.
    const bool is_clocked = leader->forecast.starts_at && !leader->forecast.is_guess;
    const double stake =
        challenger->setup_seconds + (is_clocked ? leader->setup_seconds : 0) + SHORTEST_SLICE;
    const double saving = left - 2 * stake - pace * (double)remaining;

    const bool wins_by_far = saving > left / 2;
    if (wins_by_far && !is_gamble && stake < selector->elapsed + UNNOTICED)
        return saving;
    const bool is_plausible = is_gamble ? wins_by_far : pace < FORECAST_ERROR * leader->pace;
    const bool is_affordable =
        4 * stake < left && 2 * stake < allowance(selector, challenger, left);
    return is_due && is_plausible && is_affordable ? MAX(saving, SHORTEST_SLICE) : 0;
}

static size_t choose_challenger(const Selector *selector, uint64_t remaining)
{
    size_t best = selector->leader;
    for (size_t i = 0; i < selector->count; i++)
        if (promise(selector, &selector->candidates[i], remaining) >
            promise(selector, &selector->candidates[best], remaining))
            best = i;
    return best;
}

static void explain_lead(Selector *selector, const Candidate *loser)
{
    const Candidate *leader = &selector->candidates[selector->leader];
    snprintf(selector->reason, sizeof selector->reason,
             "it %s %s generations a second, and %s %s %s",
             leader->measured ? "makes" : "should make", units_amount(1 / leader->pace).text,
             loser->class->name, loser->measured ? "makes" : "should make",
             units_amount(1 / loser->pace).text);
}

static void judge_trial(Selector *selector, uint64_t remaining)
{
    Candidate *challenger = &selector->candidates[selector->running];
    Candidate *leader = &selector->candidates[selector->leader];
    const double behind =
        selector->slice_seconds - leader->pace * (double)selector->slice_generations;
    selector->lost = MAX(selector->lost + behind, 0);

    const bool wins = challenger->pace < (1 - TRIAL_SHARE) * leader->pace;
    const bool too_late_to_switch =
        challenger->pace > leader->pace &&
        challenger->pace * (double)remaining < whole_run(leader, remaining);
    const bool may_yet_learn =
        challenger->class->memoizes &&
        allowance(selector, challenger, leader->pace * (double)remaining) > 0;
    // A dear set-up is not thrown away for one slow slice.
    selector->trial_seconds += selector->slice_seconds;
    const bool is_too_brief = selector->trial_seconds < TRIAL_SHARE * challenger->setup_seconds;
    if (!wins && (too_late_to_switch || may_yet_learn || is_too_brief)) {
        begin_slice(selector, selector->running);
        return;
    }
    Candidate *loser = wins ? leader : challenger;
    // What a guess was made from may change at any time.
    loser->next_trial = (loser->forecast.is_guess ? 2 : 4) * selector->elapsed;
    if (wins)
        selector->leader = selector->running;
    explain_lead(selector, loser);
    begin_slice(selector, selector->leader);
}

void selector_review(Selector *selector, uint64_t remaining)
{
    if (selector->slice_seconds < selector_slice(selector))
        return;
    measure_slice(selector);
    if (selector->running != selector->leader) {
        judge_trial(selector, remaining);
        return;
    }
    const Candidate *leader = &selector->candidates[selector->leader];
    begin_slice(selector, choose_challenger(selector, remaining));
    selector->trial_seconds = 0;
    if (selector->running != selector->leader)
        snprintf(selector->reason, sizeof selector->reason,
                 "a trial, since %s would take %s more at its pace so far", leader->class->name,
                 units_duration(leader->pace * (double)remaining).text);
}

// Lower is better, and infinity cannot lead.
static double rank(const Candidate *candidate, uint64_t generations)
{
    if (is_predictable(candidate))
        return whole_run(candidate, MIN(generations, LONGEST_FORECAST));
    return candidate->excluded || candidate->class->uses_gl ? INFINITY : DBL_MAX;
}

static const Candidate *find_learner(const Selector *selector)
{
    for (size_t i = 0; i < selector->count; i++)
        if (selector->candidates[i].class->memoizes && !selector->candidates[i].forecast.unsuited)
            return &selector->candidates[i];
    return NULL;
}

// A forecast knows only the first state, so it is a poor reason for a long set-up. An engine that
// is ready much sooner leads until the favourite has earned a trial. A far slower one is worth that
// only if an engine that learns may take over from it.
static size_t choose_leader(const Selector *selector, uint64_t generations)
{
    const Candidate *candidates = selector->candidates;
    size_t best = 0;
    for (size_t i = 1; i < selector->count; i++)
        if (rank(&candidates[i], generations) < rank(&candidates[best], generations))
            best = i;

    const Candidate *favorite = &candidates[best];
    const double slowest =
        find_learner(selector) ? INFINITY : FORECAST_ERROR * FORECAST_ERROR * favorite->pace;
    for (size_t i = 0; i < selector->count && favorite->setup_seconds > LONGEST_SLICE; i++)
        if (is_predictable(&candidates[i]) && candidates[i].pace < slowest &&
            FORECAST_ERROR * candidates[i].setup_seconds < favorite->setup_seconds)
            best = i;
    return best;
}

static void explain_forecast(Selector *selector, uint64_t generations)
{
    FILE *stream = memory_check(fmemopen(selector->reason, sizeof selector->reason, "w"));
    if (selector->running != selector->leader)
        fputs("a trial, since ", stream);
    const char *format = "%s would take about %s";
    for (size_t i = 0; i < selector->count; i++) {
        const Candidate *candidate = &selector->candidates[i];
        if (!is_predictable(candidate))
            continue;
        fprintf(stream, format, candidate->class->name,
                units_duration(whole_run(candidate, generations)).text);
        format = " and %s %s";
    }
    fputs(ftell(stream) ? ", if nothing repeats" : "no other can run it", stream);
    fclose(stream);
}

// An engine that learns would get its trial after the leader's first slice. If the leader is slow
// to set up, that trial comes first, and is judged against the forecast. In a very long run this
// would save little, and delay the search for cycles.
bool selector_open(Selector *selector, uint64_t generations)
{
    selector->leader = choose_leader(selector, generations);
    const Candidate *leader = &selector->candidates[selector->leader];
    const Candidate *learner = find_learner(selector);
    const bool trial_first = learner && leader->setup_seconds >= 2 * SHORTEST_SLICE &&
                             generations <= LONGEST_FORECAST &&
                             promise(selector, learner, generations) > 0;
    begin_slice(selector, (size_t)((trial_first ? learner : leader) - selector->candidates));
    explain_forecast(selector, generations);
    return !isinf(rank(leader, generations));
}

bool selector_exclude(Selector *selector, uint64_t remaining)
{
    Candidate *running = &selector->candidates[selector->running];
    running->excluded = true;
    if (selector->running == selector->leader)
        return selector_open(selector, remaining);
    begin_slice(selector, selector->leader);
    snprintf(selector->reason, sizeof selector->reason, "%s cannot run it", running->class->name);
    return true;
}

// The time left is overrated early in a run, while an engine that learns is untried or cold. So an
// attempt stakes only a share of a share of it.
static double partition_stake(double left)
{
    return SPLIT_SHARE * SPLIT_SHARE * left;
}

// A dear split waits until it is small beside the time so far, unless the run is vast.
bool selector_affords_split(const Selector *selector, double left, double seconds)
{
    return selector->partitions.cost > 0 || seconds < SHORTEST_SLICE ||
           seconds < SPLIT_SHARE * MAX(time_so_far(selector), partition_stake(left));
}

double selector_partition_slice(const Selector *selector, double left)
{
    if (selector->partitions.cost > 0)
        return left > 2 * selector->partitions.cost ? MIN(left, 2 * WARM_UP) : 0;
    const double doubled = ldexp(4 * UNNOTICED, (int)selector->partitions.failures);
    const double slice = MIN(MIN(doubled, WARM_UP), partition_stake(left));
    const bool is_due =
        time_so_far(selector) >= MAX(selector->partitions.next_trial, SHORTEST_SLICE);
    return is_due && slice >= SHORTEST_SLICE ? slice : 0;
}

void selector_record_partitions(Selector *selector, double seconds, bool succeeded)
{
    selector->partitions.cost = succeeded ? seconds : 0;
    selector->partitions.failures += !succeeded;
    selector->partitions.wasted += succeeded ? 0 : seconds;
    selector->partitions.next_trial = 4 * time_so_far(selector);
}
