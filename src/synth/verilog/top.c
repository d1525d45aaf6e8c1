#include "synth/verilog/top.h"

#include "logic/prune.h"

void top_module_drop_inputs(TopModule *top, const bool *dropped)
{
    Indices numbers = {0};
    for (uint32_t i = 0, next = 0; i < top->logic.inputs.count; i++)
        ARRAY_PUSH(numbers, dropped[i] ? BIT_OF_CLOCK : next++);
    for (size_t i = 0; i < top->ports.count && numbers.count; i++) {
        const SourcePort *port = &top->ports.items[i];
        for (size_t place = 0; place < port->bits.count && port->is_input; place++)
            port->bits.items[place] = numbers.items[port->bits.items[place]];
    }
    ARRAY_FREE(numbers);
    logic_prune(&top->logic, dropped);
}

void top_module_free(TopModule *top)
{
    logic_free(&top->logic);
    for (size_t i = 0; i < top->ports.count; i++) {
        free(top->ports.items[i].name);
        ARRAY_FREE(top->ports.items[i].bits);
    }
    ARRAY_FREE(top->ports);
    built_memories_free(&top->memories);
}
