#include "circuit/coordinates.h"

#include <ctype.h>

bool parse_position(Span text, Vec3 *at, Error *error)
{
    Span rest = text;
    for (int axis = 0; axis < AXES; axis++) {
        const Span number = axis < AXIS_Z ? span_take_until(&rest, ",") : rest;
        if (!parse_int32(span_trim(number), &at->on[axis]))
            return fail_input(error, "'%.*s' is not a position X,Y,Z such as 5,0,1", SHOW(text));
    }
    return true;
}

bool parse_box(Span text, Box *box, Error *error)
{
    Span corners[2];
    parse_split_range(text, &corners[0], &corners[1]);
    *box = box_empty();
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        Vec3 corner;
        if (!parse_position(corners[i], &corner, error))
            return false;
        box_include(box, corner);
    }
    return true;
}

bool parse_axis(Span text, int32_t *axis, Error *error)
{
    if (text.size != 1 || !span_only(text, "xyzXYZ"))
        return fail_input(error, "'%.*s' is not x, y or z", SHOW(text));
    *axis = tolower((uint8_t)text.at[0]) - 'x';
    return true;
}

bool parse_neighborhood(Span text, Neighborhood *neighborhood, Error *error)
{
    int32_t count;
    if (!parse_int32(text, &count) ||
        (count != NEIGHBORS_26 && count != NEIGHBORS_18 && count != NEIGHBORS_6))
        return fail_input(error, "'%.*s' is not 26, 18 or 6", SHOW(text));
    *neighborhood = (Neighborhood)count;
    return true;
}
