#include "synth/origins.h"

static Tap find_tap(Literal image, GateLocator *locate, const void *context)
{
    if (!literal_node(image))
        return (Tap){image ? TAP_ONE : TAP_ZERO};
    Tap tap = locate(context, gate_of_literal(image));
    tap.kind = literal_is_inverted(image) ? TAP_NO_HEAD : TAP_HEAD;
    return tap;
}

bool origins_record_signals(DebugInfo *debug, const Logic *logic, const Netlist *netlist,
                            GateLocator *locate, const void *context, Error *error)
{
    bool recorded = true;
    for (size_t i = 0; i < logic->nets.count && recorded; i++) {
        const Net *net = &logic->nets.items[i];
        Tap *taps = memory_zeroed(net->bits.count, sizeof *taps);
        for (size_t place = 0; place < net->bits.count; place++)
            taps[place] = find_tap(literal_image(netlist->images.items, net->bits.items[place]),
                                   locate, context);
        recorded = debug_add_signal(debug, net->name, net->left, net->right, taps, error);
        free(taps);
    }
    return recorded;
}

bool origins_record_regions(DebugInfo *debug, const Logic *logic, Error *error)
{
    uint32_t *regions = memory_zeroed(logic->labels.count + 1, sizeof *regions); // plus one
    bool recorded = true;
    for (size_t i = 0; i < debug->marks.count && recorded; i++) {
        const uint32_t label = debug->marks.items[i].region;
        if (!regions[label]) {
            const Label names = label ? logic->labels.items[label - 1] : (Label){"", ""};
            recorded = debug_add_region(debug, names.module, names.signal, error);
            regions[label] = (uint32_t)debug->regions.count;
        }
        debug->marks.items[i].region = regions[label] - 1;
    }
    free(regions);
    return recorded;
}
