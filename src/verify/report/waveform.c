#include "verify/report/waveform.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

enum {
    WIDTH = 60,
    LEAST_LABEL_WIDTH = 12,
    TICK = 10,
    MOST_LISTED = 12,
};

static void print_row(const Waveform *waveform, const char *label, const char *row)
{
    fprintf(waveform->stream, "  %-*s %s\n", waveform->label_width, label, row);
}

Waveform waveform_begin(FILE *stream, uint64_t focus, uint64_t now, size_t longest_label)
{
    focus = MIN(focus, now);
    const uint64_t first = (focus - MIN(focus, WIDTH / 2)) / TICK * TICK;
    const Waveform waveform = {stream, first, MIN(first + WIDTH - 1, now),
                               (int32_t)MAX(longest_label, LEAST_LABEL_WIDTH)};
    char ruler[2 * WIDTH] = "";
    for (uint64_t tick = 0; tick <= waveform.last - first; tick += TICK) {
        const size_t used = strlen(ruler);
        if (!used || used < tick)
            snprintf(ruler + used, sizeof ruler - used, "%*s%" PRIu64, (int)(tick - used), "",
                     first + tick);
    }
    print_row(&waveform, "generation", ruler);
    return waveform;
}

void waveform_actual(const Waveform *waveform, const char *label, const Trace *trace)
{
    char row[WIDTH + 1] = "";
    for (uint64_t generation = waveform->first; generation <= waveform->last; generation++)
        row[generation - waveform->first] = trace_fired(trace, generation, generation) ? '|' : '_';
    print_row(waveform, label, row);
}

void waveform_expected(const Waveform *waveform, const char *label, const uint64_t *generations,
                       size_t count)
{
    char row[WIDTH + 1] = "";
    memset(row, '_', waveform->last - waveform->first + 1);
    for (size_t i = 0; i < count; i++)
        if (generations[i] >= waveform->first && generations[i] <= waveform->last)
            row[generations[i] - waveform->first] = '|';
    print_row(waveform, label, row);
}

void waveform_list(FILE *stream, const Trace *trace, uint64_t since)
{
    const uint64_t count = trace_count_since(trace, since);
    fputs(count ? "fires at" : "silent", stream);
    for (uint64_t i = 0; i < MIN(count, MOST_LISTED); i++) {
        since = trace_next(trace, since) + 1;
        fprintf(stream, " %" PRIu64, since - 1);
    }
    if (count > MOST_LISTED)
        fprintf(stream, " and %" PRIu64 " more", count - MOST_LISTED);
}
