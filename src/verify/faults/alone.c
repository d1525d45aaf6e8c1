#include "verify/faults/alone.h"

#include "verify/judge/test_run.h"
#include "verify/script/play.h"

enum {
    LONGEST_BATCHED_RUN = 1 << 20
};

bool alone_suits(const Test *test)
{
    uint64_t longest = MAX(test->table.every, test->table.windows.last);
    for (size_t i = 0; i < test->steps.count; i++) {
        const Step *step = &test->steps.items[i];
        if (step->kind == STEP_RUN || step->kind == STEP_RUN_UNTIL)
            longest = MAX(longest, step->number);
        if (step->kind == EXPECT_PERIOD)
            longest = MAX(longest, step->within + step->number);
    }
    return longest > LONGEST_BATCHED_RUN;
}

static bool apply_fault(Circuit *circuit, const FaultList *fault_list, size_t fault, Map *changed,
                        Error *error)
{
    Cells cells = {0};
    bool applied = fault_list_cells(fault_list, fault, &cells, error);
    for (size_t i = 0; i < cells.count && applied; i++) {
        circuit_set(circuit, cells.items[i],
                    fault_list->kind == FAULT_CUT ? CELL_EMPTY : CELL_CONDUCTOR);
        applied = map_try_put(changed, vec3_key(cells.items[i]), true, error);
    }
    ARRAY_FREE(cells);
    return applied && circuit_check(circuit, error);
}

static bool judge(const Test *test, const Circuit *faulty, const Map *changed, SimOptions options,
                  bool *caught, Error *error)
{
    const TestSim sim = {sim_create_from_copy(faulty, &options, error), options};
    if (!sim.sim)
        return false;
    TestRun test_run = {test, &sim, 1, .uncompared = changed};
    test_run_judge(&test_run, faulty);
    *caught = test_run.failed || test_run.error.kind == ERROR_INPUT;
    const bool judged = test_run.error.kind != ERROR_SYSTEM;
    if (!judged)
        *error = test_run.error;
    test_run_free(&test_run);
    sim_destroy(sim.sim);
    return judged;
}

bool alone_judge(const FaultTest *fault_test, const FaultList *fault_list, size_t fault,
                 SimOptions options, bool *caught, Error *error)
{
    Circuit *faulty = circuit_copy(fault_test->circuit, error);
    Map changed = {0};
    options.probes_ports = true;
    options.run.expected_generations = test_length(fault_test->test);
    options.run.choice.cpu_only = true;
    options.run.engine_options.pool = pool_create(1);
    const bool judged = faulty && apply_fault(faulty, fault_list, fault, &changed, error) &&
                        judge(fault_test->test, faulty, &changed, options, caught, error);
    pool_destroy(options.run.engine_options.pool);
    map_free(&changed);
    circuit_destroy(faulty);
    return judged;
}
