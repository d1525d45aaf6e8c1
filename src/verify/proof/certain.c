#include "verify/proof/certain.h"

#include "logic/copy.h"
#include "logic/sweep.h"
#include "os/clock.h"
#include "verify/proof/obligation.h"

#include <inttypes.h>

static Verdict decide(Obligation *obligation, double deadline, Error *reason)
{
    Solution solution = obligation_solve(obligation, deadline, &(size_t){0});
    if (solution.verdict == VERDICT_UNDECIDED)
        *reason = solution.reason;
    vectors_free(&solution.witness);
    obligation_free(obligation);
    return solution.verdict;
}

static bool guards_hold(const Logic *logic, size_t unsure, double deadline)
{
    Obligation obligation = obligation_create(logic->inputs.count);
    Literals outputs = logic_instantiate(&obligation.logic, logic, obligation.logic.inputs.items);
    obligation_forbid(&obligation, outputs.items[unsure]);
    ARRAY_FREE(outputs);
    return decide(&obligation, deadline, &(Error){0}) == VERDICT_EQUAL;
}

// Clears OUTPUT_UNSURE, if the guards are proved to hold.
static bool remove_guards(const Extracted *extracted, const Protocol *protocol, double deadline)
{
    const size_t unsure = protocol_outputs(protocol) + OUTPUT_UNSURE;
    Literal *guards = &extracted->logic.outputs.items[unsure];
    if (*guards != LITERAL_FALSE &&
        guards_hold(&extracted->logic, unsure, (clock_seconds() + deadline) / 2))
        *guards = LITERAL_FALSE;
    return *guards == LITERAL_FALSE;
}

// The pins of a bank always have guards. If those fail too, it is read like any other wire.
bool extract_certainly(const Circuit *circuit, const Protocol *protocol, double deadline,
                       Extracted *extracted, Error *error)
{
    for (int32_t attempt = 0; attempt < (circuit->debug.banks.count ? 2 : 1); attempt++) {
        if (!extract_logic(circuit, protocol,
                           (ExtractOptions){deadline, .needs_no_guards = attempt > 0}, extracted,
                           error))
            return false;
        if (remove_guards(extracted, protocol, deadline))
            return true;
        extracted_free(extracted);
    }
    Circuit without_banks = *circuit;
    without_banks.debug.banks.count = 0;
    return extract_logic(&without_banks, protocol,
                         (ExtractOptions){deadline, .needs_no_guards = true}, extracted, error);
}

// The later inputs are taken to be 0.
static Logic restrict_to_protocol(const Logic *whole, const Protocol *protocol)
{
    Logic logic = logic_create();
    Literal *inputs = memory_zeroed(whole->inputs.count + 1, sizeof *inputs);
    for (size_t i = 0; i < protocol->inputs; i++)
        inputs[i] = logic_add_input(&logic, whole->input_names.items[i]);
    Literals outputs = logic_instantiate(&logic, whole, inputs);
    for (size_t i = 0; i < protocol_outputs(protocol); i++)
        logic_add_output(&logic, whole->output_names.items[i], outputs.items[i]);
    free(inputs);
    ARRAY_FREE(outputs);
    logic_sweep(&logic);
    return logic;
}

static Verdict compare_with_whole(const Logic *logic, const Extracted *whole, double deadline,
                                  Error *reason)
{
    Obligation obligation = obligation_create(logic->inputs.count);
    Literals actual = obligation_add_circuit(&obligation, whole, obligation.logic.inputs.items);
    Literals plain = logic_instantiate(&obligation.logic, logic, obligation.logic.inputs.items);
    for (size_t i = 0; i < plain.count && whole->later.count; i++)
        obligation_forbid(&obligation,
                          logic_xor(&obligation.logic, actual.items[i], plain.items[i]));
    ARRAY_FREE(actual);
    ARRAY_FREE(plain);
    return decide(&obligation, deadline, reason);
}

bool extract_plainly(const Circuit *circuit, const Protocol *protocol, double deadline,
                     Logic *logic, Error *error)
{
    Extracted whole;
    Verdict verdict = VERDICT_UNDECIDED;
    *logic = (Logic){0};
    if (extract_certainly(circuit, protocol, deadline, &whole, error)) {
        *logic = restrict_to_protocol(&whole.logic, protocol);
        verdict = compare_with_whole(logic, &whole, deadline, error);
    }
    extracted_free(&whole);
    if (verdict == VERDICT_DIFFERS)
        return fail_system(error,
                           "inputs that are %" PRIu64
                           " generations apart get in each other's way; give a longer --cycle",
                           protocol->period);
    return verdict == VERDICT_EQUAL;
}
