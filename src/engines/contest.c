#include "engines/contest.h"

#include "base/units.h"

#include <math.h>

// Seconds.
#define SHORTEST_LAP 0.001
#define LONGEST_LAP 0.05
#define LONG_SETUP 0.05
#define WARM_UP 0.4         // what a memoizing engine may lose before the run has been long
#define LEAST_WARM_UP 0.005 // and in any trial that has begun; twice that once it is close

#define TRIAL_SHARE 0.08   // of the run, that trials may lose
#define WARM_UP_SHARE 0.12 // of a short run, that a memoizing engine may lose
#define WINNING_RATIO 0.9  // of the leader's time; anything closer may be noise
#define CLOSE_RATIO 2      // an engine that is still learning is about to win
#define HOPELESS_RATIO 16  // more than any forecast is wrong by
#define FORECAST_ERROR 4   // an engine that is expected to be this much slower gets no trial

// By how much one lap may lengthen the leader's time a generation. A slow lap may only mean that
// the machine was busy, and in the first the caches are always cold.
#define MOST_SLOWING 2
#define MOST_FIRST_SLOWING 1.25

enum {
    // Longer runs mostly end in a skipped cycle, so a dear set-up would not pay.
    LONGEST_FORECAST = 1000 * 1000
};

void contest_enter(Contest *contest, const EngineClass *class)
{
    contest->contenders[contest->count++] = (Contender){class};
}

void contest_forecast(Contest *contest, const Workload *workload)
{
    for (size_t i = 0; i < contest->count; i++) {
        Contender *contender = &contest->contenders[i];
        const Forecast forecast = contender->class->forecast(workload);
        if (!contender->measured) {
            contender->switch_seconds = forecast.setup;
            contender->generation_seconds = forecast.generation;
        } else if (i != contest->running) {
            contender->generation_seconds *= forecast.generation / contender->forecast.generation;
        }
        contender->forecast = forecast;
    }
}

static double whole_run(const Contender *contender, uint64_t generations)
{
    return contender->switch_seconds + contender->generation_seconds * (double)generations;
}

static void begin_lap(Contest *contest, size_t running)
{
    contest->running = running;
    contest->lap_seconds = 0;
    contest->lap_generations = 0;
}

// A GPU may not be there at all and a memoizing engine may find nothing to reuse, so they have to
// prove themselves in a trial.
static bool is_predictable(const Contender *contender)
{
    return !contender->class->uses_gl && !contender->class->memoizes;
}

static double rank(const Contender *contender, uint64_t generations)
{
    if (contender->excluded)
        return INFINITY;
    if (!is_predictable(contender))
        return contender->class->uses_gl ? INFINITY : 1e300;
    return whole_run(contender, MIN(generations, LONGEST_FORECAST));
}

static void explain_forecast(Contest *contest, uint64_t generations)
{
    FILE *stream = memory_check(fmemopen(contest->reason, sizeof contest->reason, "w"));
    if (contest->running != contest->leader)
        fputs("a trial, since ", stream);
    const char *format = "%s would take about %s";
    for (size_t i = 0; i < contest->count; i++) {
        const Contender *contender = &contest->contenders[i];
        if (contender->excluded || !is_predictable(contender))
            continue;
        fprintf(stream, format, contender->class->name,
                units_duration(whole_run(contender, generations)).text);
        format = " and %s %s";
    }
    fputs(ftell(stream) ? ", if nothing repeats" : "no other can run it", stream);
    fclose(stream);
}

// What all trials together may lose, in a run that has `left` seconds to go.
static double allowance(const Contest *contest, const Contender *challenger, double left)
{
    const bool memoizes = challenger->class->memoizes;
    const double share = memoizes ? WARM_UP_SHARE : TRIAL_SHARE;
    const double advance = memoizes ? WARM_UP : 2 * SHORTEST_LAP;
    return MIN(share * (contest->elapsed + left), advance + TRIAL_SHARE * contest->elapsed);
}

static bool may_memoize(const Contest *contest)
{
    for (size_t i = 0; i < contest->count; i++)
        if (contest->contenders[i].class->memoizes && !contest->contenders[i].forecast.unsuited)
            return true;
    return false;
}

// A forecast knows only the first state, so it is a poor reason for a long set-up. If another
// engine is ready much sooner, it runs until that set-up would no longer double the run. One that
// is far slower is worth starting only if a memoizing engine may take over from it.
static size_t choose_stopgap(const Contest *contest, size_t best)
{
    const Contender *favorite = &contest->contenders[best];
    const double slowest =
        may_memoize(contest) ? INFINITY : HOPELESS_RATIO * favorite->generation_seconds;
    for (size_t i = 0; i < contest->count && favorite->switch_seconds > LONG_SETUP; i++) {
        const Contender *other = &contest->contenders[i];
        if (is_predictable(other) && !other->excluded && other->generation_seconds < slowest &&
            4 * other->switch_seconds < favorite->switch_seconds)
            best = i;
    }
    return best;
}

double contest_lap_length(const Contest *contest)
{
    const double share = contest->running == contest->leader ? 1 / 8.0 : 1 / 64.0;
    return MIN(MAX(contest->elapsed * share, SHORTEST_LAP), LONGEST_LAP);
}

void contest_record_switch(Contest *contest, size_t contender, double seconds)
{
    contest->contenders[contender].switch_seconds = seconds;
    contest->contenders[contender].unfinished_seconds = 0;
    if (contest->elapsed > 0)
        contest->lost += seconds;
    contest->elapsed += seconds;
}

void contest_record(Contest *contest, uint64_t generations, double seconds)
{
    contest->lap_generations += generations;
    contest->lap_seconds += seconds;
}

static void measure_lap(Contest *contest)
{
    Contender *running = &contest->contenders[contest->running];
    // An engine that takes long strides may work for several laps, and show it all in the last.
    const double seconds = running->unfinished_seconds + contest->lap_seconds;
    running->unfinished_seconds = contest->lap_generations ? 0 : seconds;
    double pace = seconds / MAX((double)contest->lap_generations, 1);
    if (contest->running == contest->leader)
        pace = MIN(pace, (running->measured ? MOST_SLOWING : MOST_FIRST_SLOWING) *
                             running->generation_seconds);
    running->generation_seconds = pace;
    running->measured = true;
    contest->elapsed += contest->lap_seconds;
}

static void explain_lead(Contest *contest, const Contender *loser)
{
    const Contender *leader = &contest->contenders[contest->leader];
    snprintf(contest->reason, sizeof contest->reason, "it %s %s generations a second, and %s %s %s",
             leader->measured ? "makes" : "should make",
             units_amount(1 / leader->generation_seconds).text, loser->class->name,
             loser->measured ? "makes" : "should make",
             units_amount(1 / loser->generation_seconds).text);
}

static void judge_trial(Contest *contest, uint64_t remaining)
{
    Contender *challenger = &contest->contenders[contest->running];
    Contender *leader = &contest->contenders[contest->leader];
    const double left = leader->generation_seconds * (double)remaining;
    const double behind =
        contest->lap_seconds - leader->generation_seconds * (double)contest->lap_generations;
    contest->lost = MAX(contest->lost + behind, 0);

    const bool faster = challenger->generation_seconds < WINNING_RATIO * leader->generation_seconds;
    const bool too_late =
        challenger->generation_seconds * (double)remaining < whole_run(leader, remaining) &&
        challenger->generation_seconds > leader->generation_seconds;
    const bool close = challenger->generation_seconds < CLOSE_RATIO * leader->generation_seconds;
    const bool may_yet_learn =
        challenger->class->memoizes &&
        contest->lost < MAX(allowance(contest, challenger, left), (close ? 2 : 1) * LEAST_WARM_UP);
    if (!faster && (too_late || may_yet_learn)) {
        begin_lap(contest, contest->running);
        return;
    }
    Contender *loser = faster ? leader : challenger;
    loser->next_trial = 4 * contest->elapsed;
    if (faster)
        contest->leader = contest->running;
    explain_lead(contest, loser);
    begin_lap(contest, contest->leader);
}

// What a trial is hoped to save, in seconds; 0 if the engine deserves none now.
static double promise(const Contest *contest, const Contender *challenger, uint64_t remaining)
{
    const Contender *leader = &contest->contenders[contest->leader];
    if (challenger == leader || challenger->excluded)
        return 0;
    const double left = leader->generation_seconds * (double)remaining;
    const double stake = challenger->switch_seconds + SHORTEST_LAP;
    const bool memoizes = challenger->class->memoizes;
    const double pace = memoizes ? challenger->forecast.generation : challenger->generation_seconds;
    const double saving = left - 2 * stake - pace * (double)remaining;

    // One that is expected to win by far need not wait, unless the run might yet end in a cycle.
    if (!memoizes && saving > left / 2 && stake < contest->elapsed + 10 * SHORTEST_LAP)
        return saving;
    const bool plausible =
        memoizes ? saving > left / 2 : pace < FORECAST_ERROR * leader->generation_seconds;
    if (!plausible || contest->elapsed < challenger->next_trial || left < 4 * stake ||
        contest->lost + 2 * stake > allowance(contest, challenger, left))
        return 0;
    return MAX(saving, SHORTEST_LAP);
}

static void choose_challenger(Contest *contest, uint64_t remaining)
{
    size_t best = contest->leader;
    double most = 0;
    for (size_t i = 0; i < contest->count; i++) {
        const double hope = promise(contest, &contest->contenders[i], remaining);
        if (hope > most) {
            most = hope;
            best = i;
        }
    }
    const Contender *leader = &contest->contenders[contest->leader];
    if (best != contest->leader)
        snprintf(contest->reason, sizeof contest->reason,
                 "a trial, since %s would take %s more at its pace so far", leader->class->name,
                 units_duration(leader->generation_seconds * (double)remaining).text);
    begin_lap(contest, best);
}

// A memoizing engine would get its trial after the leader's first lap. Where the leader takes
// longer to set up than that lap, the trial may as well come first, and be judged against the
// forecast. In a very long run that would save nothing to speak of, and delay the search for
// cycles.
static size_t choose_first(const Contest *contest, uint64_t generations)
{
    if (contest->contenders[contest->leader].switch_seconds < 2 * SHORTEST_LAP ||
        generations > LONGEST_FORECAST)
        return contest->leader;
    for (size_t i = 0; i < contest->count; i++) {
        const Contender *other = &contest->contenders[i];
        if (other->class->memoizes && !other->forecast.unsuited &&
            promise(contest, other, generations) > 0)
            return i;
    }
    return contest->leader;
}

bool contest_open(Contest *contest, uint64_t generations)
{
    size_t best = 0;
    for (size_t i = 1; i < contest->count; i++)
        if (rank(&contest->contenders[i], generations) <
            rank(&contest->contenders[best], generations))
            best = i;
    best = choose_stopgap(contest, best);
    contest->leader = best;
    begin_lap(contest, choose_first(contest, generations));
    explain_forecast(contest, generations);
    return !isinf(rank(&contest->contenders[best], generations));
}

void contest_review(Contest *contest, uint64_t remaining)
{
    if (contest->lap_seconds < contest_lap_length(contest))
        return;
    measure_lap(contest);
    if (contest->running == contest->leader)
        choose_challenger(contest, remaining);
    else
        judge_trial(contest, remaining);
}

bool contest_exclude(Contest *contest, uint64_t remaining)
{
    Contender *running = &contest->contenders[contest->running];
    running->excluded = true;
    if (contest->running == contest->leader)
        return contest_open(contest, remaining);
    begin_lap(contest, contest->leader);
    snprintf(contest->reason, sizeof contest->reason, "%s cannot run it", running->class->name);
    return true;
}
