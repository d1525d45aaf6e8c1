#include "circuit/colors.h"

#include "base/parse.h"

const NamedScheme named_schemes[3] = {
    {"classic",
     {[CELL_CONDUCTOR] = 0xffffff00, [CELL_HEAD] = 0xff0000ff, [CELL_TAIL] = 0xffff0000}},
    {"golly", {[CELL_CONDUCTOR] = 0xffff8000, [CELL_HEAD] = 0xff0080ff, [CELL_TAIL] = 0xffffffff}},
    {"baker", {[CELL_CONDUCTOR] = 0xff000000, [CELL_HEAD] = 0xffffff00, [CELL_TAIL] = 0xff00ffff}},
};

ColorName color_name(Color color)
{
    ColorName name;
    snprintf(name.text, sizeof name.text, "%06x%02x", color & ~COLOR_OPAQUE, color_alpha(color));
    if (color_alpha(color) == UINT8_MAX)
        name.text[6] = '\0';
    return name;
}

bool color_parse(Span text, Color *color)
{
    uint64_t value;
    span_take_prefix(&text, "#");
    if ((text.size != 6 && text.size != 8) || !parse_digits(text, 16, &value))
        return false;
    *color = (Color)(text.size == 6 ? value | COLOR_OPAQUE : value >> 8 | value << 24);
    return true;
}

int32_t color_difference(Color a, Color b)
{
    int32_t largest = 0;
    for (int shift = 0; shift < 24; shift += 8)
        largest = MAX(largest, abs((uint8_t)(a >> shift) - (uint8_t)(b >> shift)));
    return largest;
}

bool color_list_add(ColorList *list, Color color, Error *error)
{
    if (color_list_holds(list, color))
        return true;
    if (list->count == COLOR_LIST_CAPACITY)
        return fail_input(error, "over the limit of %d colours in a list", COLOR_LIST_CAPACITY);
    list->items[list->count++] = color;
    return true;
}

bool color_list_parse(Span text, ColorList *list, Error *error)
{
    do {
        const Span item = span_trim(span_take_until(&text, ","));
        uint64_t number;
        Color color;
        if (item.size <= 3 && parse_digits(item, 10, &number) && number >= 1 && number <= 255)
            color = (Color)number;
        else if (!color_parse(item, &color) || !color_alpha(color))
            return fail_input(
                error, "'%.*s' is neither a colour rrggbb nor a palette number from 1 to 255",
                SHOW(item));
        if (!color_list_add(list, color, error))
            return false;
    } while (text.size);
    return true;
}

Scheme scheme_from(const NamedScheme *named)
{
    Scheme scheme = {0};
    for (Cell cell = CELL_HEAD; cell < CELL_STATES; cell++)
        scheme.of[cell] = (ColorList){{named->of[cell]}, 1};
    return scheme;
}

Cell scheme_nearest_state(const Scheme *scheme, Color color, int32_t tolerance)
{
    if (color_alpha(color) <= tolerance || color_list_holds(&scheme->of[CELL_EMPTY], color))
        return CELL_EMPTY;
    Cell nearest = CELL_EMPTY;
    int32_t least = MIN(tolerance, color_difference(color, COLOR_BLACK));
    for (Cell cell = CELL_HEAD; cell < CELL_STATES; cell++) {
        for (uint32_t i = 0; i < scheme->of[cell].count; i++) {
            const int32_t difference = color_difference(color, scheme->of[cell].items[i]);
            if (difference <= least) {
                least = difference;
                nearest = cell;
            }
        }
    }
    return nearest;
}

const char *scheme_role(Cell cell)
{
    return cell == CELL_EMPTY ? "scenery" : cell_name(cell);
}

bool scheme_check(const Scheme *scheme, Error *error)
{
    for (Cell cell = CELL_EMPTY; cell < CELL_STATES; cell++) {
        for (uint32_t i = 0; i < scheme->of[cell].count; i++) {
            const Color color = scheme->of[cell].items[i];
            const Cell other = scheme_state(scheme, color);
            if (other != cell)
                return fail_input(error,
                                  "#%s would be both %s and %s; give --%s or --%s another colour",
                                  color_name(color).text, scheme_role(cell), scheme_role(other),
                                  scheme_role(cell), scheme_role(other));
        }
    }
    return true;
}

uint32_t palette_number(const Palette *palette, Color color)
{
    for (uint32_t number = 1; number < PALETTE_SIZE; number++)
        if (palette->of[number] == color)
            return number;
    return 0;
}
