// Copies parts of one logic graph into another, node by node.
#pragma once

#include "logic/logic.h"

typedef struct {
    Logic *to;
    const Logic *from;
    Literal *images;    // by node of `from`: its literal in `to`, or false until it has one
    uint32_t *memories; // by memory of `from`: its number in `to` plus one, or 0 if it is left out
} LogicCopy;

LogicCopy copy_create(Logic *to, const Logic *from);
void copy_free(LogicCopy *copy);

// All the inputs and registers.
void copy_sources(const LogicCopy *copy);
// With its first contents. Its reads and writes follow later.
void copy_memory(const LogicCopy *copy, uint32_t memory);
// Those that a needed node reads, in their order. `is_needed` is by node, or NULL for all.
void copy_memories(const LogicCopy *copy, const bool *is_needed);
// A register, a gate, or a bit that is read from a memory. Its operands must have their images.
void copy_node(const LogicCopy *copy, size_t node);
// Gives the copied memories their writes.
void copy_writes(const LogicCopy *copy);
// Gives the copied registers their next values.
void copy_next_values(const LogicCopy *copy);
// Both of those.
void copy_connect(const LogicCopy *copy);
// To be freed.
Literals copy_list(const LogicCopy *copy, const Literals *list);

// Adds a copy of `other`, with these literals for its inputs. It has registers and plain memories
// of its own. Returns the literals of its outputs.
Literals logic_instantiate(Logic *logic, const Logic *other, const Literal *inputs);
// Such a copy by itself, with the same ports.
Logic logic_duplicate(const Logic *logic);

static inline Literal copy_image(const LogicCopy *copy, Literal literal)
{
    return literal_image(copy->images, literal);
}
