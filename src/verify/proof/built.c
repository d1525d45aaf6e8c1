#include "verify/proof/built.h"

#include "synth/bench.h"
#include "verify/proof/prove.h"

enum {
    LEAST_SECONDS = 20,
    STRICT_ROWS = 16, // which show that the outputs fire at no other time
};

static bool try_proof(Product *product, double seconds, Error *error)
{
    char name[] = "its netlist";
    const Specification netlist = {name, product->logic};
    Proof proof;
    bool sound = prove(product->circuit, &netlist, seconds, &proof, error);
    product->is_proved = sound && proof.verdict == VERDICT_EQUAL;
    if (sound && proof.verdict == VERDICT_UNDECIDED)
        product->not_proved = span_copy(span_of(proof.reason.message));
    if (sound && proof.verdict == VERDICT_DIFFERS)
        sound = fail_system(
            error, "the circuit differs from its netlist, and was not written" BUG_IN_WWSIM);
    proof_free(&proof);
    return sound;
}

bool product_verify(Product *product, double build_seconds, Error *error)
{
    if (product->check.kind == CHECK_OF_NETLIST &&
        !try_proof(product, MAX(2 * build_seconds, LEAST_SECONDS), error))
        return false;
    Check check = product->check;
    if (product->is_proved)
        check.vectors.count =
            bench_affordable_rows(product->circuit, MIN(check.vectors.count, STRICT_ROWS));
    return check_run(&check, product->circuit, error);
}
