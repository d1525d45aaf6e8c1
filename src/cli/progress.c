#include "cli/progress.h"

#include "base/units.h"
#include "cli/console.h"
#include "os/clock.h"

#include <inttypes.h>
#include <unistd.h>

// Engines change, and hashlife speeds up, so the rate is that of the last few seconds.
#define RATE_SECONDS 3.0

bool progress_is_shown(bool quiet)
{
    return !quiet && isatty(STDERR_FILENO);
}

Progress progress_start(const char *unit, uint64_t first, uint64_t last, bool quiet)
{
    const Milestone start = {clock_seconds(), first};
    return (Progress){
        last > first && progress_is_shown(quiet), unit, first, last, start, start, start.time + 1};
}

static double recent_rate(Progress *progress, Milestone now)
{
    const double rate =
        (double)(now.reached - progress->older.reached) / (now.time - progress->older.time);
    if (now.time > progress->newer.time + RATE_SECONDS) {
        progress->older = progress->newer;
        progress->newer = now;
    }
    return rate;
}

void progress_update(Progress *progress, uint64_t reached)
{
    static const char full[] = "####################";
    enum {
        WIDTH = sizeof full - 1
    };
    if (!progress->enabled || reached == progress->newer.reached ||
        clock_seconds() < progress->next_drawing)
        return;

    const Milestone now = {clock_seconds(), reached};
    const double fraction =
        (double)(reached - progress->first) / (double)(progress->last - progress->first);
    const double rate = recent_rate(progress, now);
    char line[160];
    snprintf(line, sizeof line, "[%-*.*s] %3d%%  %s %" PRIu64 "  %s/s  %s left", WIDTH,
             (int)(fraction * WIDTH), full, (int)(fraction * 100), progress->unit, reached,
             units_amount(rate).text,
             units_duration((double)(progress->last - reached) / rate).text);
    console_status(line);
    progress->next_drawing = now.time + 0.2;
}

bool progress_observe(void *progress, Sim *sim)
{
    progress_update(progress, sim_generation(sim));
    return true;
}

void progress_report(void *progress, uint64_t done, uint64_t total)
{
    ((Progress *)progress)->last = MAX(total, 1);
    progress_update(progress, done);
}
