#include "synth/place/banks.h"

#include "synth/place/sites.h"

int64_t banks_count_planes(const Placer *placer)
{
    const Netlist *netlist = placer->netlist;
    int64_t planes = 0;
    for (size_t i = 0; i < netlist->gates.count; i++)
        planes += netlist->gates.items[i].kind == GATE_ACCESS ? placer->grid->width : 0;
    for (size_t i = 0; i < netlist->banks.count; i++)
        planes += access_section_planes(&netlist->banks.items[i].bank);
    return planes;
}

static void pass_planes(Placer *placer, int32_t planes)
{
    placer->access_planes += planes;
    placer->grid->top = MAX(placer->grid->top + 2, placer->floor) + planes;
    placer->floor = placer->grid->top + 2;
}

// What stands beside the two legs of a ring does so on opposite sides.
static int32_t side_of_leg(const Placer *placer)
{
    return placer->layout->folds.count % 2 ? -1 : 1;
}

static void connect_input(const Placer *placer, const NetlistBank *bank, const BankSite *site,
                          const BankPin *pin, uint32_t source)
{
    const Vec3 at = bank_pin_cell(&site->bank, pin);
    const GridPoint lead = {at.y, at.z - side_of_leg(placer)};
    placer->last_read[source] = MAX(placer->last_read[source], at.x - 1);
    ARRAY_PUSH(placer->layout->borders, (BorderCell){at.x, {at.y, at.z}, bank->label});
    ARRAY_PUSH(placer->layout->borders,
               (BorderCell){at.x, lead, placer->netlist->gates.items[source].label});
}

static bool place_bank(Placer *placer, const NetlistBank *bank, BankSite *site)
{
    site->bank = bank->bank;
    access_place_bank(site, MAX(placer->grid->top + 2, placer->floor), side_of_leg(placer),
                      placer->grid->width);
    pass_planes(placer, access_section_planes(&bank->bank));
    if (!routing_extend(placer->grid, placer->floor, placer->error))
        return false;
    const BankPins pins = bank_pins(&bank->bank);
    const size_t output = pins.count - 1;
    for (size_t i = 0; i < output; i++)
        connect_input(placer, bank, site, &pins.items[i], bank->pins[i]);
    const SiteQuery query = {placer_ideal(placer, &placer->netlist->gates.items[bank->read])};
    placer_open_track(placer, bank->read, sites_choose(placer->grid, &query).best[0].at,
                      bank_pin_cell(&site->bank, &pins.items[output]).x + 1);
    for (size_t i = 0; i < pins.count; i++)
        site->tracks[i] = placer->layout->tracks[bank->pins[i]].at;
    access_time_bank(site);
    return true;
}

bool banks_place_access(Placer *placer, uint32_t access, int32_t time)
{
    const Netlist *netlist = placer->netlist;
    const int32_t since = MAX(placer->grid->top, placer->floor), width = placer->grid->width;
    const NetlistBank *banks = netlist->banks.items;
    BankSite *sites = placer->layout->banks;
    int32_t stall = 0;
    for (size_t i = 0; i < netlist->banks.count; i++) {
        if (netlist_access(netlist, &banks[i]) != access)
            continue;
        placer_fold_if_due(placer, time, access_section_planes(&banks[i].bank));
        if (!place_bank(placer, &banks[i], &sites[i]))
            return false;
        stall = MAX(stall, sites[i].stall);
    }
    for (size_t i = 0; i < netlist->banks.count; i++)
        if (netlist_access(netlist, &banks[i]) == access)
            sites[i].stall = stall;
    placer_fold_if_due(placer, time, width);
    ARRAY_PUSH(placer->layout->stalls, (Stall){since, placer->floor, stall, -side_of_leg(placer)});
    pass_planes(placer, width - 1);
    if (!routing_extend(placer->grid, placer->floor, placer->error))
        return false;

    const Gate *gate = &netlist->gates.items[access];
    for (uint32_t pin = 0; pin < gate_arity(gate); pin++) {
        placer->unread[gate_input(gate, pin)]--;
        placer_close_if_read(placer, gate_input(gate, pin));
    }
    for (uint32_t k = 0; k < netlist_fanout(netlist, access); k++)
        placer_close_if_read(placer, netlist_readers(netlist, access)[k]);
    return true;
}
