// Synchronous logic, as one graph of AND and XOR nodes between inputs, registers, memories and
// outputs.
//
// An edge is a literal, as in AIGER: twice a node's number, plus one if its value is inverted. Node
// 0 is the constant 0, so the literals 0 and 1 are false and true. A gate's operands are always
// earlier nodes, so one pass in order evaluates them all. No two gates are alike (structural
// hashing), and none has a constant or a repeated operand.
//
// In each cycle the inputs are set, the outputs are read, and then all registers store at once.
#pragma once

#include "base/map.h"
#include "base/strings.h"

typedef uint32_t Literal;
typedef Indices Literals;

enum {
    LITERAL_FALSE,
    LITERAL_TRUE,
};

typedef enum {
    LOGIC_CONSTANT,
    LOGIC_INPUT,
    LOGIC_REGISTER,
    LOGIC_READ, // one bit of a word of a memory
    LOGIC_AND,
    LOGIC_XOR, // whose operands are never inverted
} LogicKind;

typedef struct {
    LogicKind kind;
    union {
        Literal operands[2]; // of a gate, the lower first
        uint32_t number;     // of an input, a register or a read, in its list
    };
} LogicNode;

typedef struct {
    Literal value, next;
    bool initial;
} Register;

// A vector as the source declares it, by its path in the hierarchy, such as `cpu.pc`. Each word of
// a memory that has been expanded is one, such as `ram[3]`.
typedef struct {
    char *name;
    int32_t left, right;
    Literals bits; // from the left
} Net;

typedef ARRAY(Net) NetList;

// Each list has its lowest bit first.
typedef struct {
    Literals address, data, enables; // an enable for each bit of data
} MemoryWrite;

typedef struct {
    uint32_t memory;
    Literals address;
    Literal data;
} MemoryRead;

// See memories.h.
typedef struct {
    char *name; // its path, or NULL if the source has none for it
    uint32_t label;
    uint32_t width, depth, address_bits;
    int32_t first; // the address of its first word
    bool *initial; // word by word
    bool is_macro; // it is to be laid out as a bank, and so is neither expanded nor pruned
    ARRAY(MemoryWrite) writes;
} LogicMemory;

// The bit of the source that a node carries or helps to compute, and the instance that holds it.
typedef struct {
    char *module, *signal;
} Label;

typedef struct {
    ARRAY(LogicNode) nodes;
    Map gates;    // a kind and operands -> the literal that they give, plus one
    bool reduces; // each new gate is first restated as simply as it can be; see reduce.h
    Literals inputs, outputs;
    Strings input_names, output_names;
    ARRAY(Register) registers;
    ARRAY(LogicMemory) memories;
    ARRAY(MemoryRead) reads;
    NetList nets;
    ARRAY(Label) labels;
    Indices node_labels; // see labels.h
} Logic;

// Truth tables have a bit for each value of a + 2 * b.
enum {
    TABLE_A = 0xa,
    TABLE_B = 0xc,
    TABLE_ALL = 0xf,
    TABLE_AND = TABLE_A & TABLE_B,
    TABLE_OR = TABLE_A | TABLE_B,
    TABLE_XOR = TABLE_A ^ TABLE_B,
    TABLE_AND_NOT = TABLE_A & ~TABLE_B,
};

// The tables of six variables, in 64 bits.
static const uint64_t truth_variables[] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc,
                                           0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00,
                                           0xffff0000ffff0000, 0xffffffff00000000};

Logic logic_create(void);
// Accepts one that is zeroed.
void logic_free(Logic *logic);

Literal logic_add_input(Logic *logic, const char *name);
void logic_add_output(Logic *logic, const char *name, Literal value);
// It keeps its value until logic_set_next is called.
Literal logic_add_register(Logic *logic, bool initial);
void logic_set_next(const Logic *logic, Literal register_value, Literal next);

Literal logic_and(Logic *logic, Literal a, Literal b);
Literal logic_xor(Logic *logic, Literal a, Literal b);
Literal logic_choose(Logic *logic, Literal select, Literal if_true, Literal if_false);
// Whether two numbers of so many bits are the same.
Literal logic_equal(Logic *logic, const Literal *a, const Literal *b, uint32_t bits);
// The OR of them all.
Literal logic_any(Logic *logic, const Literals *list);
// Any function of two literals, which takes at most one gate.
Literal logic_function(Logic *logic, uint32_t table, Literal a, Literal b);

// Appends all its literals to a list.
void memory_write_list(const MemoryWrite *write, Literals *list);
void memory_write_free(MemoryWrite *write);
// Appends the address of every read, and all of every write.
void logic_list_memory_inputs(const Logic *logic, Literals *list);

size_t logic_gate_count(const Logic *logic);
// Whether one cycle can affect the next: it has a register, or a memory that is written.
bool logic_has_state(const Logic *logic);

// Copies a gate of another graph. `images` has a literal of this one for each node of the other.
Literal logic_copy_gate(Logic *logic, const LogicNode *gate, const Literal *images);
// Appends what a node is computed from. `through_clock` adds a register's next value, and the
// writes of the memory that a read is from.
void logic_list_operands(const Logic *logic, size_t number, bool through_clock, Literals *list);
// Whether each node can affect one of these literals, now or through registers and memories. To be
// freed.
bool *logic_cone(const Logic *logic, const Literal *roots, size_t count) NEVER_NULL;
// The same, if each node also reads the list that `further` has for it.
bool *logic_cone_with(const Logic *logic, const Literals *roots,
                      const Literals *further) NEVER_NULL;
// As logic_cone, but through gates and the addresses of reads alone.
bool *logic_fan_in(const Logic *logic, const Literal *roots, size_t count) NEVER_NULL;

static inline Literal literal_not(Literal literal)
{
    return literal ^ 1;
}

static inline uint32_t literal_node(Literal literal)
{
    return literal >> 1;
}

static inline bool literal_is_inverted(Literal literal)
{
    return literal & 1;
}

static inline Literal literal_image(const Literal *images, Literal literal)
{
    return images[literal_node(literal)] ^ literal_is_inverted(literal);
}

static inline Literal logic_or(Logic *logic, Literal a, Literal b)
{
    return literal_not(logic_and(logic, literal_not(a), literal_not(b)));
}

static inline bool node_is_gate(const LogicNode *node)
{
    return node->kind >= LOGIC_AND;
}

static inline bool table_row(uint32_t table, bool a, bool b)
{
    return table >> (a + 2 * b) & 1;
}
