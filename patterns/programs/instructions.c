// Tries every instruction of RV32I, and prints its name, with FAILED after it if it was wrong. The
// right answers are constants, which the compiler has worked out from C's own operators.
#include "computer.h"

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static uint32_t checks, failures;
static bool has_failed;

__attribute__((noinline)) static void check(uint32_t actual, uint32_t expected)
{
    checks++;
    failures += actual != expected;
    has_failed |= actual != expected;
}

__attribute__((noinline)) static void report(const char *name, char separator)
{
    print_text(name);
    if (has_failed)
        print_text(" FAILED");
    print_char(separator);
    has_failed = false;
}

#define ADD(a, b) ((a) + (b))
#define SUB(a, b) ((a) - (b))
#define AND(a, b) ((a) & (b))
#define OR(a, b) ((a) | (b))
#define XOR(a, b) ((a) ^ (b))
#define SLL(a, b) ((a) << (b) % 32)
#define SRL(a, b) ((a) >> (b) % 32)
#define SRA(a, b) ((uint32_t)((int32_t)(a) >> (b) % 32))
#define EQ(a, b) ((a) == (b))
#define NE(a, b) ((a) != (b))
#define LT(a, b) ((int32_t)(a) < (int32_t)(b))
#define GE(a, b) ((int32_t)(a) >= (int32_t)(b))
#define LTU(a, b) ((a) < (b))
#define GEU(a, b) ((a) >= (b))
#define FIRST(a, b) (a)

// An instruction on two registers is tried on every pair of six values.
#define WITH_EACH(f, a)                                                                            \
    {                                                                                              \
        f(a, 0U), f(a, 1U), f(a, ~0U), f(a, 0x7fffffffU), f(a, 0x80000000U), f(a, 0x9e3779b6U)     \
    }
#define ALL_PAIRS(f)                                                                               \
    {                                                                                              \
        WITH_EACH(f, 0U), WITH_EACH(f, 1U), WITH_EACH(f, ~0U), WITH_EACH(f, 0x7fffffffU),          \
            WITH_EACH(f, 0x80000000U), WITH_EACH(f, 0x9e3779b6U)                                   \
    }

typedef uint32_t Answers[6][6];

__attribute__((noinline)) static void try_pairs(uint32_t (*run)(uint32_t, uint32_t),
                                                const Answers answers)
{
    static const Answers values = ALL_PAIRS(FIRST);
#pragma nounroll
    for (size_t a = 0; a < COUNT_OF(values); a++)
#pragma nounroll
        for (size_t b = 0; b < COUNT_OF(values); b++)
            check(run(values[a][0], values[b][0]), answers[a][b]);
}

#define PAIR_TEST(name, code, f)                                                                   \
    static uint32_t run_##name(uint32_t a, uint32_t b)                                             \
    {                                                                                              \
        uint32_t result;                                                                           \
        __asm__(code : "=&r"(result) : "r"(a), "r"(b));                                            \
        return result;                                                                             \
    }                                                                                              \
    static const Answers name##_answers = ALL_PAIRS(f)
#define OPERATION(name, f) PAIR_TEST(name, #name " %0, %1, %2", f)
#define BRANCH(name, f) PAIR_TEST(name, "li %0, 1; " #name " %1, %2, 1f; li %0, 0; 1:", f)

OPERATION(add, ADD);
OPERATION(sub, SUB);
OPERATION(and, AND);
OPERATION(or, OR);
OPERATION(xor, XOR);
OPERATION(sll, SLL);
OPERATION(srl, SRL);
OPERATION(sra, SRA);
OPERATION(slt, LT);
OPERATION(sltu, LTU);
BRANCH(beq, EQ);
BRANCH(bne, NE);
BRANCH(blt, LT);
BRANCH(bge, GE);
BRANCH(bltu, LTU);
BRANCH(bgeu, GEU);

#define TRY_PAIRS(name, separator) (try_pairs(run_##name, name##_answers), report(#name, separator))

static void try_registers(void)
{
    TRY_PAIRS(add, ' ');
    TRY_PAIRS(sub, ' ');
    TRY_PAIRS(and, ' ');
    TRY_PAIRS(or, ' ');
    TRY_PAIRS(xor, ' ');
    TRY_PAIRS(sll, ' ');
    TRY_PAIRS(srl, ' ');
    TRY_PAIRS(sra, ' ');
    TRY_PAIRS(slt, ' ');
    TRY_PAIRS(sltu, '\n');
    TRY_PAIRS(beq, ' ');
    TRY_PAIRS(bne, ' ');
    TRY_PAIRS(blt, ' ');
    TRY_PAIRS(bge, ' ');
    TRY_PAIRS(bltu, ' ');
    TRY_PAIRS(bgeu, '\n');
}

// The code leaves its answer in %0, and may use %1, t0 and t1.
#define TRY(code, input, expected)                                                                 \
    __extension__({                                                                                \
        uint32_t result;                                                                           \
        __asm__ volatile(code : "=&r"(result) : "r"(input) : "t0", "t1", "memory");                \
        check(result, (uint32_t)(expected));                                                       \
    })
#define TRY_IMMEDIATE(name, f, a, b) TRY(#name " %0, %1, " #b, a, f(a, (uint32_t)(b)))
#define TRY_IMMEDIATES(name, f, first, second, third, separator)                                   \
    (TRY_IMMEDIATE(name, f, 0x9e3779b6U, first), TRY_IMMEDIATE(name, f, 0x9e3779b6U, second),      \
     TRY_IMMEDIATE(name, f, 1U, second), TRY_IMMEDIATE(name, f, 1U, third),                        \
     TRY_IMMEDIATE(name, f, 0x7fffffffU, third), report(#name, separator))

static void try_immediates(void)
{
    TRY_IMMEDIATES(addi, ADD, -2048, 2047, -1, ' ');
    TRY_IMMEDIATES(andi, AND, -2048, 2047, -1, ' ');
    TRY_IMMEDIATES(ori, OR, -2048, 2047, -1, ' ');
    TRY_IMMEDIATES(xori, XOR, -2048, 2047, -1, ' ');
    TRY_IMMEDIATES(slli, SLL, 0, 31, 13, ' ');
    TRY_IMMEDIATES(srli, SRL, 0, 31, 13, ' ');
    TRY_IMMEDIATES(srai, SRA, 0, 31, 13, ' ');
    TRY_IMMEDIATES(slti, LT, -2048, 2047, -1, ' ');
    TRY_IMMEDIATES(sltiu, LTU, -2048, 2047, -1, '\n');
}

static void try_loads(void)
{
    static const uint32_t words[] = {0x7f80ff01, 0x89ab4567};
    const uint32_t *second = &words[1];
    TRY("lb %0, -4(%1)", second, 1);
    TRY("lb %0, -3(%1)", second, -1);
    TRY("lb %0, -2(%1)", second, -128);
    TRY("lb %0, -1(%1)", second, 127);
    report("lb", ' ');
    TRY("lbu %0, 0(%1)", second, 0x67);
    TRY("lbu %0, 1(%1)", second, 0x45);
    TRY("lbu %0, 2(%1)", second, 0xab);
    TRY("lbu %0, 3(%1)", second, 0x89);
    report("lbu", ' ');
    TRY("lh %0, -4(%1)", second, 0xffffff01);
    TRY("lh %0, -2(%1)", second, 0x7f80);
    TRY("lh %0, 2(%1)", second, 0xffff89ab);
    report("lh", ' ');
    TRY("lhu %0, -4(%1)", second, 0xff01);
    TRY("lhu %0, 2(%1)", second, 0x89ab);
    report("lhu", ' ');
    TRY("lw %0, -4(%1)", second, 0x7f80ff01);
    TRY("mv %0, %1; lw %0, 0(%0)", second, 0x89ab4567);
    TRY("lw zero, 0(%1); mv %0, zero", second, 0);
    report("lw", ' ');
}

// Each store changes a part of what those before it have left.
static void try_stores(void)
{
    static uint32_t words[2];
    uint32_t *second = &words[1];
    TRY("li t0, 0x89abcdef; sw t0, -4(%1); lw %0, -4(%1)", second, 0x89abcdef);
    TRY("lw %0, 0(%1)", second, 0);
    report("sw", ' ');
    TRY("li t0, -2; sh t0, -4(%1); lw %0, -4(%1)", second, 0x89abfffe);
    TRY("li t0, 0x123; sh t0, -2(%1); lw %0, -4(%1)", second, 0x0123fffe);
    report("sh", ' ');
    TRY("li t0, 0x711; sb t0, 0(%1); lw %0, 0(%1)", second, 0x00000011);
    TRY("li t0, 0x722; sb t0, 2(%1); lw %0, 0(%1)", second, 0x00220011);
    TRY("li t0, 0x733; sb t0, 1(%1); lw %0, 0(%1)", second, 0x00223311);
    TRY("li t0, -1; sb t0, 3(%1); lw %0, 0(%1)", second, 0xff223311);
    report("sb", '\n');
}

// The linker knows where the label 1 is.
#define LABEL_IN_T0 "lui t0, %%hi(1f); addi t0, t0, %%lo(1f); "

static void try_the_rest(void)
{
    TRY("lui %0, 0xfedcb", 0, 0xfedcb000);
    TRY("lui zero, 1; mv %0, zero", 0, 0);
    report("lui", ' ');
    TRY(LABEL_IN_T0 "1: auipc %0, 0x80001; sub %0, %0, t0", 0, 0x80001000);
    report("auipc", ' ');
    TRY(LABEL_IN_T0 "jal %0, 2f; 1: li %0, 0; 2: sub %0, %0, t0", 0, 0);
    TRY("li %0, 1; j 2f; 1: addi %0, %0, 2; j 3f; 2: j 1b; li %0, 0; 3:", 0, 3);
    report("jal", ' ');
    TRY(LABEL_IN_T0 "jalr %0, 5(t0); 1: li %0, 0; sub %0, %0, t0", 0, 0);
    TRY(LABEL_IN_T0 "addi t1, t0, 12; jalr t1, -8(t1); 1: li t1, 0; sub %0, t1, t0", 0, 0);
    report("jalr", ' ');
    TRY("mv %0, %1; fence; fence r, w", 7, 7);
    report("fence", '\n');
}

int main(void)
{
    try_registers();
    try_immediates();
    try_loads();
    try_stores();
    try_the_rest();
    print_number(checks);
    print_text(" checks, ");
    print_number(failures);
    print_text(" failed\n");
    __asm__ volatile("ecall");
    print_text("ecall FAILED to halt\n");
    return 0;
}
