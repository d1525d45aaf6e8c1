#include "logic/prune.h"

#include "logic/labels.h"

void logic_replace(Logic *logic, Logic restated, const Literal *images)
{
    for (size_t i = 0; i < logic->outputs.count; i++)
        logic_add_output(&restated, logic->output_names.items[i],
                         literal_image(images, logic->outputs.items[i]));
    for (size_t i = 0; i < logic->nets.count; i++) {
        const Literals *bits = &logic->nets.items[i].bits;
        for (size_t place = 0; place < bits->count; place++)
            bits->items[place] = literal_image(images, bits->items[place]);
    }
    for (size_t i = 0; i < logic->nodes.count; i++)
        labels_offer(&restated, images[i], labels_get(logic, i));

    Logic old = *logic;
    *logic = restated;
    logic->nets = old.nets;
    logic->labels = old.labels;
    old.nets = restated.nets;
    old.labels = restated.labels;
    logic_free(&old);
}

Literals logic_roots(const Logic *logic)
{
    Literals roots = {0};
    for (size_t i = 0; i < logic->outputs.count; i++)
        ARRAY_PUSH(roots, logic->outputs.items[i]);
    for (size_t i = 0; i < logic->nets.count; i++)
        for (size_t place = 0; place < logic->nets.items[i].bits.count; place++)
            ARRAY_PUSH(roots, logic->nets.items[i].bits.items[place]);
    return roots;
}

void logic_prune(Logic *logic, const bool *dropped)
{
    Literals roots = logic_roots(logic);
    bool *is_needed = logic_cone(logic, roots.items, roots.count);
    Literal *images = memory_zeroed(logic->nodes.count, sizeof *images);
    const Register *registers = logic->registers.items;
    Logic pruned = logic_create();
    for (size_t i = 1; i < logic->nodes.count; i++) {
        const LogicNode *node = &logic->nodes.items[i];
        if (node->kind == LOGIC_INPUT && !(dropped && dropped[node->number]))
            images[i] = logic_add_input(&pruned, logic->input_names.items[node->number]);
        else if (node->kind == LOGIC_REGISTER && is_needed[i])
            images[i] = logic_add_register(&pruned, registers[node->number].initial);
        else if (node_is_gate(node) && is_needed[i])
            images[i] = logic_copy_gate(&pruned, node, images);
    }
    for (size_t i = 0; i < logic->registers.count; i++)
        if (is_needed[literal_node(registers[i].value)])
            logic_set_next(&pruned, literal_image(images, registers[i].value),
                           literal_image(images, registers[i].next));
    logic_replace(logic, pruned, images);
    free(images);
    free(is_needed);
    ARRAY_FREE(roots);
}
