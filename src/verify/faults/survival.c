#include "verify/faults/survival.h"

#include <inttypes.h>

static void write_expectation(const Circuit *circuit, const Vectors *vectors, size_t port,
                              FILE *stream)
{
    fputs("expect ", stream);
    text_write_word(stream, circuit->ports.items[port].name);
    bool fires = false;
    for (size_t row = 0; row < vectors->count; row++) {
        if (!vectors_at(vectors, row)[port])
            continue;
        fprintf(stream, fires ? " %" PRIu64 : " fires at %" PRIu64,
                row * timing_period(&circuit->timing) + circuit->timing.of[TIMING_LATENCY]);
        fires = true;
    }
    fputs(fires ? "\n" : " fires 0 times\n", stream);
}

// A table would not see an output fire between its rows, and a strict one would blame a spoilt
// copy for what its registers hold at the end. So this lists every firing.
static void write_test(const Circuit *circuit, const Vectors *vectors, FILE *stream)
{
    fputs("circuit built\ntest it survives\n", stream);
    for (size_t row = 0; row < vectors->count; row++) {
        for (size_t port = 0; port < vectors->inputs; port++) {
            if (!vectors_at(vectors, row)[port])
                continue;
            fputs("pulse ", stream);
            text_write_word(stream, circuit->ports.items[port].name);
            fputc('\n', stream);
        }
        fprintf(stream, "run %" PRIu64 "\n",
                row + 1 < vectors->count ? timing_period(&circuit->timing)
                                         : circuit->timing.of[TIMING_LATENCY]);
    }
    for (size_t i = 0; i < vectors->outputs; i++)
        write_expectation(circuit, vectors, vectors->inputs + i, stream);
}

static bool make_script(const Product *product, Script *script, Error *error)
{
    TextStream stream;
    write_test(product->circuit, &product->check.vectors, text_stream_open(&stream));
    char *text = text_stream_close(&stream);
    const bool made = script_parse("the build's check", span_of(text),
                                   (Substitute){NULL, product->circuit}, script, error);
    free(text);
    return made;
}

static bool covers_port(const FaultList *faults, Vec3 site)
{
    for (int32_t i = 0; i < AROUND && faults->radius; i++)
        if (map_get(&faults->ports, vec3_wrapped_key(vec3_add(site, vec3_around(i)))))
            return true;
    return false;
}

static bool count_fatal(const Fixture *fixture, const CoverageOptions *options, int32_t radius,
                        size_t *faults, size_t *fatal, Vec3 *example, Error *error)
{
    Coverage coverage = {{fixture->circuit, FAULT_CUT, radius}};
    const bool measured =
        coverage_add_test(&coverage, fixture->circuit, fixture->tests.items, error) &&
        coverage_measure(&coverage, options, error);
    const Cells *sites = &coverage.fault_list.sites;
    for (size_t i = 0; i < sites->count && measured; i++) {
        if (covers_port(&coverage.fault_list, sites->items[i]))
            continue;
        ++*faults;
        *fatal += coverage.caught[i];
        if (coverage.caught[i])
            *example = sites->items[i];
    }
    coverage_free(&coverage);
    return measured;
}

bool survival_measure(const Product *product, const CoverageOptions *options, Survival *survival,
                      Error *error)
{
    Script script = {0};
    size_t fatal_cuts = 0;
    Vec3 at;
    survival->rows = product->check.vectors.count;
    bool survives =
        make_script(product, &script, error) &&
        count_fatal(script.fixtures.items, options, 0, &survival->cuts, &fatal_cuts, &at, error);
    if (survives && fatal_cuts)
        survives = fail_system(error,
                               "%zu of the circuit's %zu cuts change an output, such as that at "
                               "%d,%d,%d, so it was not written" BUG_IN_WWSIM,
                               fatal_cuts, survival->cuts, XYZ(at));
    survives = survives && count_fatal(script.fixtures.items, options, 1, &survival->hits,
                                       &survival->fatal_hits, &at, error);
    script_free(&script);
    return survives;
}
