// The choices that are made from measured times: auto's engine, and compute's work shape. The times
// here are made up, so nothing depends on the machine.
#include "testing.h"

#include "engines/gpu/work_shape.h"
#include "engines/selector.h"

#include <math.h>

enum {
    MODELS = 3
};

// An imaginary engine. Seconds.
typedef struct {
    Forecast forecast, truth;
    double warm_up; // it takes 50 times as long until it has run for so long
    bool memoizes, uses_gl;
    uint64_t leap; // if not 0, generations are done only so many at a time
} Model;

static const Model *entered;

static Forecast first_forecast(const Workload *workload)
{
    return entered[0].forecast;
}

static Forecast second_forecast(const Workload *workload)
{
    return entered[1].forecast;
}

static Forecast third_forecast(const Workload *workload)
{
    return entered[2].forecast;
}

// The seconds that auto needs.
static double race(const Model models[MODELS], uint64_t generations)
{
    EngineClass classes[MODELS] = {{"a", .forecast = first_forecast},
                                   {"b", .forecast = second_forecast},
                                   {"c", .forecast = third_forecast}};
    Selector selector = {0};
    entered = models;
    for (size_t i = 0; i < MODELS; i++) {
        classes[i].memoizes = models[i].memoizes;
        classes[i].uses_gl = models[i].uses_gl;
        selector_enter(&selector, &classes[i]);
    }
    selector_forecast(&selector, NULL);
    assert_true(selector_open(&selector, generations));

    double total = 0, spent[MODELS] = {0};
    uint64_t unfinished = 0; // generations of a leap
    for (size_t last = MODELS; generations; selector_review(&selector, generations)) {
        const Model *model = &models[selector.running];
        if (last != selector.running) {
            selector_record_switch(&selector, selector.running, model->truth.setup);
            total += model->truth.setup;
            unfinished = 0;
        }
        last = selector.running;
        const double pace = model->truth.generation * (spent[last] < model->warm_up ? 50 : 1);
        const uint64_t work =
            MIN(generations - unfinished, (uint64_t)ceil(selector_slice(&selector) / pace));
        uint64_t done = unfinished + work;
        unfinished = model->leap && done < generations ? done % model->leap : 0;
        done -= unfinished;
        selector_record(&selector, done, pace * (double)work);
        spent[last] += pace * (double)work;
        total += pace * (double)work;
        generations -= done;
    }
    return total;
}

static void check_near_best(const Model models[MODELS], uint64_t least_generations)
{
    for (uint64_t generations = least_generations; generations < 100 * 1000 * 1000;
         generations *= 3) {
        double best = INFINITY;
        for (size_t i = 0; i < MODELS; i++) {
            const double steps = models[i].truth.generation * (double)generations;
            best = fmin(best, models[i].truth.setup + fmin(50 * steps, models[i].warm_up + steps));
        }
        assert_true(race(models, generations) < 1.3 * best + 0.01);
    }
}

TEST(a_forecast_that_is_too_hopeful_is_found_out)
{
    check_near_best((const Model[]){{{1e-3, 1e-6}, {1e-3, 40e-6}},
                                    {{1e-3, 3e-6}, {1e-3, 3e-6}},
                                    {{1e-3, 1e-3}, {1e-3, 1e-3}}},
                    1);
}

TEST(a_forecast_that_is_too_gloomy_is_found_out_in_a_long_run)
{
    check_near_best((const Model[]){{{1e-3, 3e-6}, {1e-3, 3e-6}},
                                    {{1e-3, 6e-6}, {1e-3, 1e-6}},
                                    {{1e-3, 1e-3}, {1e-3, 1e-3}}},
                    1000 * 1000);
}

TEST(an_engine_that_learns_gets_time_to)
{
    check_near_best((const Model[]){{{1e-3, 3e-6}, {1e-3, 3e-6}},
                                    {{5e-3, 30e-6}, {5e-3, 30e-6}},
                                    {{1e-3, 1e-9}, {1e-3, 0.2e-6}, 0.03, .memoizes = true}},
                    1000 * 1000);
}

TEST(an_engine_that_has_nearly_caught_up_is_not_dropped)
{
    // The third is cold for 0.02 s, in which it falls 7 ms behind, and then needs 2 ms more.
    const Model models[] = {{{1e-3, 3e-6}, {1e-3, 3e-6}},
                            {{1, 1}, {1, 1}},
                            {{5e-4, 1e-9}, {5e-4, 0.09e-6}, 0.02, .memoizes = true}};
    // The first alone takes 0.046 s.
    assert_true(race(models, 15 * 1000) < 0.03);
}

TEST(an_engine_that_never_learns_costs_little)
{
    check_near_best((const Model[]){{{1e-3, 1e-6}, {1e-3, 1e-6}},
                                    {{5e-3, 30e-6}, {5e-3, 30e-6}},
                                    {{1e-3, 1e-9}, {1e-3, 20e-6}, .memoizes = true}},
                    1);
}

TEST(a_guess_that_has_failed_is_tried_again)
{
    // The third is slow throughout its first trial, as `logic` is before a circuit has settled.
    const Model models[] = {{{1e-3, 1e-6}, {1e-3, 1e-6}},
                            {{1, 1}, {1, 1}},
                            {{5e-3, 0.2e-6, .is_guess = true}, {5e-3, 0.1e-6}, 0.5e-3}};
    // The first alone takes 10 s, and the third 1 s.
    assert_true(race(models, 10 * 1000 * 1000) < 1.3);
}

TEST(a_large_circuit_is_set_up_only_once_if_the_engine_that_learns_wins)
{
    Model models[] = {{{0.02, 3e-6}, {0.02, 3e-6}},
                      {{1, 1}, {1, 1}},
                      {{0.02, 1e-9}, {0.02, 0.01e-6}, .memoizes = true}};
    // Its set-up and steps take 0.03 s, and any other set-up 0.02 s more.
    assert_true(race(models, 1000 * 1000) < 0.035);
    models[2].truth.generation = 20e-6;
    check_near_best(models, 1);
}

TEST(a_leap_over_several_slices_is_not_taken_for_speed)
{
    const Model models[] = {{{1e-3, 12e-6}, {1e-3, 12e-6}},
                            {{1, 1}, {1, 1}},
                            {{1e-3, 1e-9}, {1e-3, 40e-6}, .memoizes = true, .leap = 256}};
    // The first alone takes 1 ms, and 12 ms for a thousand. A trial may lose about an eighth.
    for (uint64_t thousands = 5; thousands < 500; thousands += 5)
        assert_true(race(models, 1000 * thousands) < 1.15 * 0.012 * (double)thousands + 0.004);
}

TEST(a_gpu_keeps_the_run_only_if_it_is_faster)
{
    Model models[] = {{{0.02, 300e-6}, {0.02, 300e-6}},
                      {{1, 1}, {1, 1}},
                      {{0.2, 30e-6}, {0.2, 5e-3}, .uses_gl = true}};
    check_near_best(models, 10 * 1000);
    models[2].truth.generation = 20e-6;
    check_near_best(models, 100 * 1000);
}

TEST(a_dear_split_waits_unless_the_run_is_vast)
{
    Selector selector = {.elapsed = 0.001};
    assert_true(selector_affords_split(&selector, 5, 0.0005));
    assert_false(selector_affords_split(&selector, 60, 0.01));
    assert_true(selector_affords_split(&selector, 3600, 0.01));
    selector.elapsed = 1;
    assert_true(selector_affords_split(&selector, 60, 0.01));
}

TEST(a_large_grid_starts_with_enough_invocations)
{
    const Vec3 soup = vec3(4, 256, 256);
    assert_true(vec3_volume(work_shape_columns(work_shapes[tuner_start(soup).shape], soup)) >=
                100 * 1000);
}

TEST(software_takes_long_columns_only_for_a_large_busy_grid)
{
    const Vec3 soup = vec3(4, 256, 256);
    assert_int_equal(work_shape_for_software(soup, 300 * 1000), LONG_SOFTWARE_SHAPE);
    assert_int_equal(work_shape_for_software(soup, 1), SOFTWARE_SHAPE);
    assert_int_equal(work_shape_for_software(vec3(1, 64, 64), 300 * 1000), SOFTWARE_SHAPE);
}

TEST(no_brick_with_a_neighbour_is_too_thin)
{
    random_seed(17);
    for (int32_t i = 0; i < 5000; i++) {
        const WorkShape shape = work_shapes[i % WORK_SHAPES];
        const Vec3 texels = vec3(1 + random_below(9), 1 + random_below(600), 1 + random_below(40));
        const Vec3 group = work_shape_group(shape, texels);
        assert_true(group.y * shape.rows >= MIN(texels.y, THINNEST_BRICK));
        assert_true(group.z * shape.layers >= MIN(texels.z, THINNEST_BRICK));
        assert_in_range(vec3_volume(group), 1, shape.group);
    }
}

TEST(the_fastest_work_shape_is_kept_however_slow_its_first_batch)
{
    for (size_t fastest = FIRST_HARDWARE_SHAPE; fastest < WORK_SHAPES; fastest++) {
        ShapeTuner tuner = tuner_start(vec3(4, 256, 256));
        for (size_t batch = 0, last = WORK_SHAPES; batch < 1000; batch++) {
            const double seconds = tuner.shape != fastest ? 0.002 : last == fastest ? 0.001 : 1;
            last = tuner.shape;
            tuner_record(&tuner, 10, seconds);
        }
        assert_int_equal(tuner.phase, TUNING_DONE);
        assert_int_equal(tuner.shape, fastest);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_forecast_that_is_too_hopeful_is_found_out),
        cmocka_unit_test(a_forecast_that_is_too_gloomy_is_found_out_in_a_long_run),
        cmocka_unit_test(an_engine_that_learns_gets_time_to),
        cmocka_unit_test(an_engine_that_has_nearly_caught_up_is_not_dropped),
        cmocka_unit_test(an_engine_that_never_learns_costs_little),
        cmocka_unit_test(a_guess_that_has_failed_is_tried_again),
        cmocka_unit_test(a_large_circuit_is_set_up_only_once_if_the_engine_that_learns_wins),
        cmocka_unit_test(a_leap_over_several_slices_is_not_taken_for_speed),
        cmocka_unit_test(a_gpu_keeps_the_run_only_if_it_is_faster),
        cmocka_unit_test(a_dear_split_waits_unless_the_run_is_vast),
        cmocka_unit_test(a_large_grid_starts_with_enough_invocations),
        cmocka_unit_test(software_takes_long_columns_only_for_a_large_busy_grid),
        cmocka_unit_test(no_brick_with_a_neighbour_is_too_thin),
        cmocka_unit_test(the_fastest_work_shape_is_kept_however_slow_its_first_batch),
    };
    return cmocka_run_group_tests_name("policies", tests, NULL, NULL) != 0;
}
