// What the unit tests share.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "formats/load.h"
#include "reference.h"

#define TEST(name) static void name(void **state)

// cmocka does not tell analysers that a failure never returns.
#define fail_test(...)                                                                             \
    do {                                                                                           \
        fail_msg(__VA_ARGS__);                                                                     \
        abort();                                                                                   \
    } while (0)

// Runs `call`, which takes `&error`.
#define assert_succeeds(call)                                                                      \
    do {                                                                                           \
        Error error = {0};                                                                         \
        if (!(call))                                                                               \
            fail_test("%s", error.message);                                                        \
        if (error.kind)                                                                            \
            fail_msg("it succeeded, but left the error '%s'", error.message);                      \
    } while (0)

#define assert_refused(call, fragment)                                                             \
    do {                                                                                           \
        Error error = {0};                                                                         \
        assert_false(call);                                                                        \
        assert_contains(error.message, fragment);                                                  \
    } while (0)

void assert_contains(const char *text, const char *fragment);
// Names the first cell that differs.
void assert_same_cells(const Circuit *circuit, const Grid *expected);

extern const Neighborhood all_neighborhoods[3];

// Each test seeds it, so that a failure repeats.
void random_seed(uint64_t seed);
int32_t random_below(int32_t bound);
// Of all cells, `wire` percent are wire; of those, `electrons` percent are heads and as many tails.
Grid random_grid(Vec3 size, Neighborhood neighborhood, int32_t wire, int32_t electrons);
// In .ww's symbols. '|' ends a row, the top one first, and '/' a layer, the lowest first.
Grid grid_from_text(const char *text);

// Loads `content` with no options, and checks its size and cells against grid_from_text(expected).
void assert_loads_as(const char *name, Span content, const char *expected);
void assert_load_fails(const char *name, Span content, const char *fragment);
