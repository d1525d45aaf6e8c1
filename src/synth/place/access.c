#include "synth/place/access.h"

enum {
    CLEARANCE = 4,     // between the layout and the leads that go aside, for the ring's other leg
    DETOUR_HEIGHT = 6, // from there to the pins
    LEAST_DETOUR = 8,  // cells, beyond the distance along u
};

// It suffices for a track in any corner.
static int32_t shortest_lead(int32_t width)
{
    return width + CLEARANCE + width / 2 + LEAST_DETOUR;
}

static int32_t start_of_access(const Bank *bank, int32_t width)
{
    const BankPins pins = bank_pins(bank);
    int32_t start = INT32_MIN;
    for (size_t i = 0; i + 1 < pins.count; i++)
        start = MAX(start, pins.items[i].x - (int32_t)pins.items[i].time);
    return start + shortest_lead(width);
}

// How far a pin's first slot is behind the wavefront.
static int32_t lag_of_pin(int32_t start, const BankPin *pin)
{
    return start + (int32_t)pin->time - pin->x;
}

int32_t access_section_planes(const Bank *bank)
{
    return box_size(bank_layout_box(bank)).x;
}

int32_t access_stall(const Netlist *netlist, uint32_t access, int32_t width)
{
    int32_t lag = 0;
    for (size_t i = 0; i < netlist->banks.count; i++) {
        const NetlistBank *bank = &netlist->banks.items[i];
        const BankPins pins = bank_pins(&bank->bank);
        if (netlist->gates.items[bank->read].inputs[0] == access)
            lag = MAX(lag,
                      lag_of_pin(start_of_access(&bank->bank, width), &pins.items[pins.count - 1]));
    }
    return roundup(lag + shortest_lead(width) + BANK_WORD_SPAN, 2);
}

BankSite access_place_bank(const Bank *bank, int32_t first_plane, int32_t side, int32_t width,
                           int32_t stall)
{
    const int32_t height = width / 2 + 1 + CLEARANCE + DETOUR_HEIGHT - BANK_PIN_Y;
    const Vec3 origin = vec3(first_plane - bank_layout_box(bank).low.x,
                             width / 2 - side * BANK_PIN_Z, width / 2 + side * height);
    return (BankSite){{bank->address_bits,
                       bank->is_writable,
                       origin,
                       {vec3(1, 0, 0), vec3(0, 0, side), vec3(0, side, 0)},
                       (uint32_t)start_of_access(bank, width)},
                      width,
                      stall};
}

void access_draw_lead(const BankSite *site, const BankPin *pin, GridPoint track, CellVisitor *visit,
                      void *context)
{
    const Vec3 end = bank_pin_cell(&site->bank, pin);
    const int32_t lag = lag_of_pin((int32_t)site->bank.start, pin);
    const int32_t length = pin->role == PIN_READ_DATA ? site->stall - BANK_WORD_SPAN - lag : lag;

    const int32_t up = site->bank.axes[AXIS_Y].z, row = end.z - up * DETOUR_HEIGHT;
    const int32_t corridor = track.u + 2, aside = corridor < end.y ? 1 : -1;
    const int32_t spare = length - abs(row - up - track.v) - abs(corridor - end.y) - LEAST_DETOUR;
    // Going further aside adds two cells at a time, and staying longer on the way back adds one.
    const int32_t turn = end.y + aside * (2 + spare / 2);
    const GridPoint corners[] = {{corridor, row - up},
                                 {turn, row},
                                 {turn + aside, row + up},
                                 {turn, row + 2 * up},
                                 {end.y + aside * (2 - spare % 2), row + 2 * up},
                                 {end.y, end.z - up}};
    Vec3 at = vec3(end.x, track.u + 1, track.v);
    visit(context, at);
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        const Vec3 corner = vec3(end.x, corners[i].u, corners[i].v);
        while (!vec3_equal(at, corner)) {
            at = vec3_step_towards(at, corner);
            visit(context, at);
        }
    }
}
