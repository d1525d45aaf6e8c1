#include "synth/memory/ports.h"

#include "logic/memories.h"
#include "os/clock.h"
#include "synth/solve/solve.h"

enum {
    MOST_GATING_DEPTH = 8,
    SOLVER_SECONDS = 20,
};

static bool is_conjunction(const Logic *logic, Literal literal)
{
    return !literal_is_inverted(literal) &&
           logic->nodes.items[literal_node(literal)].kind == LOGIC_AND;
}

// Notes the literals that are plainly 1 whenever this one is.
static void note_implied(const Logic *logic, Literal literal, uint32_t depth, Map *implied)
{
    map_put(implied, literal, 1);
    for (size_t side = 0; side < 2 && depth && is_conjunction(logic, literal); side++)
        note_implied(logic, logic->nodes.items[literal_node(literal)].operands[side], depth - 1,
                     implied);
}

static Literal assume(Logic *logic, const Map *implied, Literal literal, uint32_t depth)
{
    if (literal_node(literal) && map_get(implied, literal))
        return LITERAL_TRUE;
    if (!depth || !is_conjunction(logic, literal))
        return literal;
    const LogicNode gate = logic->nodes.items[literal_node(literal)];
    const Literal first = assume(logic, implied, gate.operands[0], depth - 1);
    return logic_and(logic, first, assume(logic, implied, gate.operands[1], depth - 1));
}

// The address and the data of an assignment under an `if` come as 0 while it is not taken. They do
// not matter then, and without those gates the ports of byte enables have the same address.
static Literal remove_gating(Logic *logic, Literal literal, Literal enable)
{
    Map implied = {0};
    note_implied(logic, enable, MOST_GATING_DEPTH, &implied);
    const Literal plain = assume(logic, &implied, literal, MOST_GATING_DEPTH);
    map_free(&implied);
    return plain;
}

static MemoryWrite simplify(Logic *logic, const MemoryWrite *port, Literal is_active)
{
    MemoryWrite plain = {0};
    for (size_t i = 0; i < port->address.count; i++)
        ARRAY_PUSH(plain.address, remove_gating(logic, port->address.items[i], is_active));
    for (size_t i = 0; i < port->data.count; i++) {
        ARRAY_PUSH(plain.data, remove_gating(logic, port->data.items[i], port->enables.items[i]));
        ARRAY_PUSH(plain.enables, port->enables.items[i]);
    }
    return plain;
}

// A value that is never used gives way to the other one.
static Literal override(Logic *logic, Literal was_used, Literal old, Literal is_used, Literal value)
{
    return was_used ? logic_choose(logic, is_used, value, old) : value;
}

// Returns whether the two write at different addresses.
static Literal merge_into(Logic *logic, uint32_t memory, const MemoryWrite *merged,
                          Literal was_active, const MemoryWrite *port, Literal is_active)
{
    const Literal is_same =
        memories_match(logic, memory, merged->address.items, port->address.items);
    for (size_t i = 0; i < MIN(merged->address.count, port->address.count); i++)
        merged->address.items[i] = override(logic, was_active, merged->address.items[i], is_active,
                                            port->address.items[i]);
    for (size_t i = 0; i < MIN(merged->data.count, port->data.count); i++) {
        merged->data.items[i] = override(logic, merged->enables.items[i], merged->data.items[i],
                                         port->enables.items[i], port->data.items[i]);
        merged->enables.items[i] =
            logic_or(logic, merged->enables.items[i], port->enables.items[i]);
    }
    return logic_and(logic, logic_and(logic, was_active, is_active), literal_not(is_same));
}

bool ports_merge_writes(Logic *logic, uint32_t memory)
{
    LogicMemory *written = &logic->memories.items[memory];
    if (!written->writes.count)
        return true;
    Literal was_active = logic_any(logic, &written->writes.items[0].enables),
            clashes = LITERAL_FALSE;
    MemoryWrite merged = simplify(logic, &written->writes.items[0], was_active);
    for (size_t i = 1; i < written->writes.count; i++) {
        const Literal is_active = logic_any(logic, &written->writes.items[i].enables);
        MemoryWrite port = simplify(logic, &written->writes.items[i], is_active);
        clashes = logic_or(logic, clashes,
                           merge_into(logic, memory, &merged, was_active, &port, is_active));
        was_active = logic_or(logic, was_active, is_active);
        memory_write_free(&port);
    }
    if (clashes &&
        solve_literal(logic, clashes, clock_seconds() + SOLVER_SECONDS).verdict != VERDICT_EQUAL) {
        memory_write_free(&merged);
        return false;
    }
    while (written->writes.count)
        memory_write_free(&written->writes.items[--written->writes.count]);
    memories_write(logic, memory, merged);
    return true;
}
