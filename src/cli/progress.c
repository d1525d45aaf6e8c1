#include "cli/progress.h"

#include "cli/console.h"
#include "os/clock.h"

#include <inttypes.h>
#include <unistd.h>

Progress progress_start(const char *unit, uint64_t first, uint64_t last, bool quiet)
{
    const double now = clock_seconds();
    return (Progress){
        !quiet && last > first && isatty(STDERR_FILENO), unit, first, last, now, now + 1};
}

typedef struct {
    double size;
    const char *name;
} Unit;

// `units` are in rising order.
static void format_in_units(char text[32], double value, const Unit *units, size_t count)
{
    while (count > 1 && value < units[count - 1].size)
        count--;
    value /= units[count - 1].size;
    snprintf(text, 32, value >= 100 && value < 1e6 ? "%.0f%s" : "%.3g%s", value,
             units[count - 1].name);
}

void progress_update(Progress *progress, uint64_t reached)
{
    static const Unit rates[] = {{1, ""}, {1e3, "k"}, {1e6, "M"}, {1e9, "G"}};
    static const Unit times[] = {
        {1, " s"}, {60, " min"}, {3600, " h"}, {86400, " days"}, {31557600, " years"}};
    static const char full[] = "####################";
    enum {
        WIDTH = sizeof full - 1
    };
    if (!progress->enabled || reached == progress->first ||
        clock_seconds() < progress->next_drawing)
        return;

    const double now = clock_seconds(), done = (double)(reached - progress->first);
    const double fraction = done / (double)(progress->last - progress->first),
                 rate = done / (now - progress->start);
    char rate_text[32], left_text[32], line[160];
    format_in_units(rate_text, rate, rates, COUNT_OF(rates));
    format_in_units(left_text, (double)(progress->last - reached) / rate, times, COUNT_OF(times));
    snprintf(line, sizeof line, "[%-*.*s] %3d%%  %s %" PRIu64 "  %s/s  %s left", WIDTH,
             (int)(fraction * WIDTH), full, (int)(fraction * 100), progress->unit, reached,
             rate_text, left_text);
    console_status(line);
    progress->next_drawing = now + 0.2;
}
