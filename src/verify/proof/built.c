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
        product->not_proved = text_copy(proof.reason.message);
    if (sound && proof.verdict == VERDICT_DIFFERS)
        sound = fail_system(
            error, "the circuit differs from its netlist, and was not written" BUG_IN_WWSIM);
    proof_free(&proof);
    return sound;
}

static void empty_banks_from(size_t first_row, Circuit *circuit)
{
    for (size_t i = 0; i < circuit->debug.banks.count; i++) {
        const Bank *bank = &circuit->debug.banks.items[i];
        uint32_t *rows = memory_zeroed(bank_rows(bank), sizeof *rows);
        if (first_row < bank_rows(bank) && bank_read(bank, circuit, rows)) {
            memset(rows + first_row, 0, (bank_rows(bank) - first_row) * sizeof *rows);
            bank_write(bank, circuit, rows);
        }
        free(rows);
    }
}

// What the logic answers if its banks are emptied likewise.
static bool answer_with_fewer_words(const Logic *logic, size_t first_row, size_t count,
                                    Vectors *vectors, Error *error)
{
    Logic emptied = *logic;
    emptied.memories.items =
        memory_copy(logic->memories.items, logic->memories.count, sizeof(LogicMemory));
    for (size_t i = 0; i < emptied.memories.count; i++) {
        LogicMemory *memory = &emptied.memories.items[i];
        const size_t kept = memory->is_macro ? MIN(first_row, memory->depth) : memory->depth;
        bool *initial = memory_zeroed(memory->depth, memory->width);
        memory->initial = memcpy(initial, memory->initial, kept * memory->width);
    }
    const bool answered = vectors_of_logic(&emptied, count, true, vectors, error);
    for (size_t i = 0; i < emptied.memories.count; i++)
        free(emptied.memories.items[i].initial);
    free(emptied.memories.items);
    return answered;
}

// Even a few rows would take minutes with so many stored ones under way. So they are run on a copy
// whose banks keep only their first words, which is where a program starts.
static bool check_with_fewer_words(const Product *product, const Check *check, Error *error)
{
    Circuit *circuit = circuit_copy(product->circuit, error);
    if (!circuit)
        return false;
    const uint64_t work_of_word = check->vectors.count * timing_period(&circuit->timing) *
                                  circuit->debug.banks.count * BANK_WIDTH;
    const size_t kept = BENCH_LITTLE_WORK / work_of_word;
    empty_banks_from(kept, circuit);
    Check lighter = {CHECK_OF_NETLIST};
    const bool passed = answer_with_fewer_words(&product->logic, kept, check->vectors.count,
                                                &lighter.vectors, error) &&
                        check_run(&lighter, circuit, error);
    check_free(&lighter);
    circuit_destroy(circuit);
    return passed;
}

static size_t choose_rows(const Product *product)
{
    const Circuit *circuit = product->circuit;
    const size_t all = product->check.vectors.count;
    size_t rows = all;
    if (product->is_proved)
        rows = MAX(bench_affordable_rows(circuit, STRICT_ROWS, BENCH_LITTLE_WORK), BENCH_FEW_ROWS);
    else if (circuit->debug.banks.count)
        rows = MAX(bench_affordable_rows(circuit, all, BENCH_MUCH_WORK), STRICT_ROWS);
    return MIN(rows, all);
}

bool product_verify(Product *product, double build_seconds, Error *error)
{
    const Circuit *circuit = product->circuit;
    if (product->check.kind != CHECK_OF_NETLIST)
        return check_run(&product->check, circuit, error);
    if (!try_proof(product, MAX(2 * build_seconds, LEAST_SECONDS), error))
        return false;
    Check check = product->check;
    const size_t rows = check.vectors.count = choose_rows(product);
    if (circuit->debug.banks.count && bench_affordable_rows(circuit, rows, BENCH_MUCH_WORK) < rows)
        return check_with_fewer_words(product, &check, error);
    return check_run(&check, circuit, error);
}
