#include "cli/commands/timing/report.h"

#include "cli/console.h"
#include "cli/summary.h"

#include <inttypes.h>

enum {
    // Paths that are further apart than this mostly belong to different sets of inputs.
    FEW_GENERATIONS = 8,
    MOST_JOINS_LISTED = 20,
};

static const char *name_of(const TimingReport *report, size_t port)
{
    return report->circuit->ports.items[port].name;
}

static bool is_leak(const TimingReport *report, const Response *response, size_t port)
{
    return report->circuit->ports.items[port].direction == PORT_IN || port == response->input;
}

static bool is_skewed(const Join *join)
{
    return join_skew(join) > 0 && join_skew(join) <= FEW_GENERATIONS;
}

static void print_arrival(const TimingReport *report, const Response *response, size_t port)
{
    const Arrival arrival = response->arrivals[port];
    const uint64_t latency = report->circuit->timing.of[TIMING_LATENCY];
    const char *verb = arrival.suppressed ? "stops" : "reaches";
    if (is_leak(report, response, port))
        verb = port == response->input ? "echoes back to" : "leaks into";
    console_print(stdout, "%s %s %s after %u", name_of(report, response->input), verb,
                  name_of(report, port), arrival.after);
    if (latency && arrival.after != latency &&
        report->circuit->ports.items[port].direction == PORT_OUT)
        printf(", but the recorded latency is %" PRIu64, latency);
    putchar('\n');
}

static void print_response(const TimingReport *report, const Response *response)
{
    bool comes_out = false;
    for (size_t port = 0; port < report->circuit->ports.count; port++) {
        if (response->arrivals[port].after == NEVER)
            continue;
        print_arrival(report, response, port);
        comes_out |= !is_leak(report, response, port);
    }
    if (!comes_out)
        console_print(stdout, "%s alone reaches no output%s\n", name_of(report, response->input),
                      response->lasts ? " in the time that it was followed; see --steps" : "");
}

static void print_join(const TimingReport *report, const Join *join)
{
    const size_t late = join->after[1] > join->after[0];
    console_print(stdout, "at %d,%d,%d, %s comes %u generation%s after %s (%u against %u)\n",
                  XYZ(join->at), name_of(report, join->inputs[late]), join_skew(join),
                  text_plural(join_skew(join)), name_of(report, join->inputs[!late]),
                  join->after[late], join->after[!late]);
}

void timing_report_print(const TimingReport *report)
{
    for (size_t i = 0; i < report->responses.count; i++)
        print_response(report, &report->responses.items[i]);
    size_t in_step = 0, skewed = 0;
    for (size_t i = 0; i < report->joins.count; i++) {
        const Join *join = &report->joins.items[i];
        in_step += !join_skew(join);
        if (is_skewed(join) && skewed++ < MOST_JOINS_LISTED)
            print_join(report, join);
    }
    printf("%zu join%s: %zu in step, %zu up to %d generations apart%s, %zu further\n",
           report->joins.count, text_plural(report->joins.count), in_step, skewed, FEW_GENERATIONS,
           skewed > MOST_JOINS_LISTED ? " (--json lists all)" : "",
           report->joins.count - in_step - skewed);
}

static json_t *arrivals_json(const TimingReport *report, bool leaks)
{
    json_t *inputs = json_object();
    for (size_t i = 0; i < report->responses.count; i++) {
        const Response *response = &report->responses.items[i];
        json_t *ports = json_object();
        for (size_t port = 0; port < report->circuit->ports.count; port++)
            if (response->arrivals[port].after != NEVER && is_leak(report, response, port) == leaks)
                json_object_set_new(ports, name_of(report, port),
                                    json_integer(response->arrivals[port].after));
        json_object_set_new(inputs, name_of(report, response->input), ports);
    }
    return inputs;
}

void timing_report_print_json(const TimingReport *report)
{
    json_t *joins = json_array();
    for (size_t i = 0; i < report->joins.count; i++) {
        const Join *join = &report->joins.items[i];
        json_array_append_new(
            joins, json_pack("{so s{sI sI} sI}", "at", summary_json_position(join->at), "after",
                             name_of(report, join->inputs[0]), (json_int_t)join->after[0],
                             name_of(report, join->inputs[1]), (json_int_t)join->after[1], "skew",
                             (json_int_t)join_skew(join)));
    }
    summary_print_json(
        memory_check(json_pack("{so so so}", "arrivals", arrivals_json(report, false), "leaks",
                               arrivals_json(report, true), "joins", joins)),
        stdout);
}
