#include "synth/place/access.h"

#include "synth/route/grid.h"

enum {
    CLEARANCE = 4,     // between the layout and the leads that go aside, for the ring's other leg
    DETOUR_HEIGHT = 6, // from there to the pins
    CORRIDOR = TRACK_PITCH / 2, // from a track
};

int32_t access_section_planes(const Bank *bank)
{
    return box_size(bank_layout_box(bank)).x;
}

void access_place_bank(BankSite *site, int32_t first_plane, int32_t side, int32_t width)
{
    Bank *bank = &site->bank;
    const int32_t height = width / 2 + 1 + CLEARANCE + DETOUR_HEIGHT - BANK_PIN_Y;
    bank->origin = vec3(first_plane - bank_layout_box(bank).low.x, width / 2 - side * BANK_PIN_Z,
                        width / 2 + side * height);
    bank->axes[AXIS_X] = vec3(1, 0, 0);
    bank->axes[AXIS_Y] = vec3(0, 0, side);
    bank->axes[AXIS_Z] = vec3(0, side, 0);
}

// From the cell beside the track to the pin.
static int32_t shortest_lead(const Bank *bank, const BankPin *pin, GridPoint track)
{
    const Vec3 end = bank_pin_cell(bank, pin);
    return abs(end.z - track.v) + abs(track.u + CORRIDOR - end.y) + 1;
}

// How far a pin's first slot is behind the wavefront.
static int32_t lag_of_pin(const Bank *bank, const BankPin *pin)
{
    return (int32_t)(bank->start + pin->time) - pin->x;
}

void access_time_bank(BankSite *site)
{
    Bank *bank = &site->bank;
    const BankPins pins = bank_pins(bank);
    const size_t output = pins.count - 1;
    bank->start = 0;
    for (size_t i = 0; i < output; i++)
        bank->start += (uint32_t)MAX(shortest_lead(bank, &pins.items[i], site->tracks[i]) -
                                         lag_of_pin(bank, &pins.items[i]),
                                     0);
    site->stall = roundup(lag_of_pin(bank, &pins.items[output]) + BANK_WORD_SPAN +
                              shortest_lead(bank, &pins.items[output], site->tracks[output]),
                          2);
}

static void draw_lead(const BankSite *site, const BankPin *pin, GridPoint track, CellVisitor *visit,
                      void *context)
{
    const Vec3 end = bank_pin_cell(&site->bank, pin);
    const int32_t lag = lag_of_pin(&site->bank, pin);
    const int32_t length = pin->role == PIN_READ_DATA ? site->stall - BANK_WORD_SPAN - lag : lag;
    const int32_t spare = length - shortest_lead(&site->bank, pin, track);

    const int32_t up = site->bank.axes[AXIS_Y].z, row = end.z - up * DETOUR_HEIGHT;
    const int32_t corridor = track.u + CORRIDOR, aside = corridor < end.y ? 1 : -1;
    // Going further aside adds two cells at a time, and staying longer on the way back adds one.
    const int32_t turn = end.y + aside * (2 + spare / 2);
    const int32_t x = end.x;
    const Vec3 corners[] = {vec3(x, track.u + 1, track.v),
                            vec3(x, corridor, row - up),
                            vec3(x, turn, row),
                            vec3(x, turn + aside, row + up),
                            vec3(x, turn, row + 2 * up),
                            vec3(x, end.y + aside * (2 - spare % 2), row + 2 * up),
                            vec3(x, end.y, end.z - up)};
    path_visit(corners, COUNT_OF(corners), visit, context);
}

void access_draw_leads(const BankSite *site, CellVisitor *visit, void *context)
{
    const BankPins pins = bank_pins(&site->bank);
    for (size_t i = 0; i < pins.count; i++)
        draw_lead(site, &pins.items[i], site->tracks[i], visit, context);
}

// The tracks of a row share a corridor, so they take turns.
int32_t access_detour_plane(const Stall *stall, GridPoint track)
{
    return stall->first + track.u / TRACK_PITCH * DETOUR_PLANES;
}

void access_draw_detour(const Stall *stall, GridPoint track, CellVisitor *visit, void *context)
{
    const int32_t x = access_detour_plane(stall, track), corridor = track.v + CORRIDOR;
    const int32_t turn = track.u + stall->side * stall->delay / 2;
    const Vec3 corners[] = {vec3(x + 1, track.u, track.v + 1), vec3(x + 1, turn, corridor),
                            vec3(x + 2, turn + stall->side, corridor),
                            vec3(x + 3, track.u + stall->side, corridor),
                            vec3(x + 3, track.u, track.v + 1)};
    path_visit(corners, COUNT_OF(corners), visit, context);
}
