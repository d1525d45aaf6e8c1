#include "synth/solve/abc.h"

#include "logic/aiger.h"
#include "os/process.h"

#include <math.h>

// The first line has the registers, and each of the others the inputs of a cycle.
static bool read_witness(Span text, size_t inputs, Vectors *witness)
{
    size_t cycles = 0;
    for (Lines lines = lines_of(text); lines_next(&lines);)
        cycles = lines.number - 1;
    *witness = vectors_blank(inputs, 0, cycles);
    for (Lines lines = lines_of(text); lines_next(&lines);)
        for (size_t i = 0; i < MIN(inputs, lines.line.size) && lines.number > 1; i++)
            vectors_at(witness, lines.number - 2)[i] = lines.line.at[i] == '1';
    return cycles;
}

static void interpret(const ProcessResult *process, const Inherited *answer, size_t inputs,
                      Solution *solution)
{
    const Span printed = bytes_span(&process->printed);
    Bytes text = {0};
    if (process->succeeded && span_contains(printed, "Status = 1 "))
        solution->verdict = VERDICT_EQUAL;
    else if (process->succeeded && span_contains(printed, "Status = 0 ") &&
             file_read(answer->path, &text, &solution->reason) &&
             read_witness(bytes_span(&text), inputs, &solution->witness))
        solution->verdict = VERDICT_DIFFERS;
    else
        error_set(&solution->reason, ERROR_SYSTEM,
                  process->timed_out ? "the time ran out in the solver" : "the solver gave up");
    ARRAY_FREE(text);
}

static void run_abc(const Logic *logic, const Inherited *question, const Inherited *answer,
                    double seconds, Solution *solution)
{
    // With -s it reads no abc.rc. At its usual limit of conflicts, induction fails on a small CPU.
    char *script = memory_format(
        "read_aiger %s; %s; print_status; write_cex -a %s", question->path,
        logic->registers.count ? "&get; &scorr -C 10000; &put; pdr" : "iprove", answer->path);
    ProcessResult process;
    if (process_run((const char *[]){"berkeley-abc", "-s", "-q", script, NULL},
                    (ProcessLimits){(uint64_t)MAX(ceil(seconds), 1)}, &process, &solution->reason))
        interpret(&process, answer, logic->inputs.count, solution);
    if (process.missing)
        error_set(&solution->reason, ERROR_SYSTEM,
                  "it needs the solver ABC (sudo apt-get install berkeley-abc)");
    ARRAY_FREE(process.printed);
    free(script);
}

Solution abc_solve(const Logic *logic, double seconds)
{
    Solution solution = {0};
    TextStream text;
    aiger_write(logic, text_stream_open(&text));
    char *bytes = text_stream_close(&text);
    Inherited question = {0}, answer = {0};
    if (inherited_create(&question, (Span){bytes, text.size}, &solution.reason) &&
        inherited_create(&answer, span_of(""), &solution.reason))
        run_abc(logic, &question, &answer, seconds, &solution);
    inherited_close(&question);
    inherited_close(&answer);
    free(bytes);
    return solution;
}
