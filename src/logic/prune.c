#include "logic/prune.h"

#include "logic/copy.h"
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
    for (size_t i = 0; i < logic->reads.count; i++)
        if (logic->memories.items[logic->reads.items[i].memory].is_macro)
            ARRAY_PUSH(roots, logic->reads.items[i].data);
    return roots;
}

void logic_prune(Logic *logic, const bool *dropped)
{
    Literals roots = logic_roots(logic);
    bool *is_needed = logic_cone(logic, roots.items, roots.count);
    Logic pruned = logic_create();
    LogicCopy copy = copy_create(&pruned, logic);
    copy_memories(&copy, is_needed);
    for (size_t i = 1; i < logic->nodes.count; i++) {
        const LogicNode *node = &logic->nodes.items[i];
        if (node->kind != LOGIC_INPUT && is_needed[i])
            copy_node(&copy, i);
        else if (node->kind == LOGIC_INPUT && !(dropped && dropped[node->number]))
            copy.images[i] = logic_add_input(&pruned, logic->input_names.items[node->number]);
    }
    copy_connect(&copy);
    logic_replace(logic, pruned, copy.images);
    copy_free(&copy);
    free(is_needed);
    ARRAY_FREE(roots);
}
