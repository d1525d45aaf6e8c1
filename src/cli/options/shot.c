#include "cli/options/shot.h"

#include "circuit/coordinates.h"

#include <string.h>

static bool option_size(const char *text, void *field, Error *error)
{
    PictureSize *size = field;
    Span height = span_of(text);
    const Span width = span_take_until(&height, strchr(text, 'X') ? "X" : "x");
    if (!height.size)
        return fail_input(error, "'%s' is not WIDTHxHEIGHT, such as 1280x720", text);
    return parse_count_within(width, 1, SHOT_LONGEST_SIDE, &size->width, error) &&
           parse_count_within(height, 1, SHOT_LONGEST_SIDE, &size->height, error);
}

static size_t count_commas(Span text)
{
    size_t commas = 0;
    for (size_t i = 0; i < text.size; i++)
        commas += text.at[i] == ',';
    return commas;
}

static bool parse_angles(Span text, Angles *angles, Error *error)
{
    if (count_commas(text) != 1)
        return fail_input(error, "'%.*s' is not AZIMUTH,ELEVATION in degrees", SHOW(text));
    const Span azimuth = span_take_until(&text, ",");
    return parse_real_within(azimuth, -360, 360, &angles->azimuth, error) &&
           parse_real_within(text, -90, 90, &angles->elevation, error);
}

static bool option_camera(const char *text, void *field, Error *error)
{
    OptionalAngles *angles = field;
    angles->given = true;
    return parse_angles(span_of(text), &angles->value, error);
}

// Whole numbers are the middle of a cell.
static bool parse_place(Span text, Point *place, Error *error)
{
    if (count_commas(text) != 2)
        return fail_input(error, "'%.*s' is not X,Y,Z", SHOW(text));
    for (int axis = 0; axis < AXES; axis++) {
        if (!parse_real_within(span_trim(span_take_until(&text, ",")), -1e7, 1e7, &place->on[axis],
                               error))
            return false;
        place->on[axis] += 0.5;
    }
    return true;
}

static bool option_look_at(const char *text, void *field, Error *error)
{
    OptionalPoint *place = field;
    place->given = true;
    return parse_place(span_of(text), &place->value, error);
}

static bool option_distance(const char *text, void *field, Error *error)
{
    return parse_real_within(span_of(text), 0.01, 1e7, field, error);
}

static bool option_zoom(const char *text, void *field, Error *error)
{
    return parse_real_within(span_of(text), CAMERA_LEAST_ZOOM, CAMERA_MOST_ZOOM, field, error);
}

static bool option_clip(const char *text, void *field, Error *error)
{
    OptionalRange *ranges = field;
    Span range = span_of(text);
    const Span letter = span_take_until(&range, "=");
    int32_t axis;
    if (!range.size)
        return fail_input(error, "'%s' is not AXIS=A..B, such as z=0..5", text);
    if (!parse_axis(letter, &axis, error))
        return false;
    ranges[axis].given = true;
    return parse_range(range, &ranges[axis].range, error);
}

static bool parse_paint(Span text, Color *color, Error *error)
{
    static const struct {
        const char *name;
        Color color;
    } named[] = {{"black", COLOR_BLACK}, {"white", UINT32_MAX}, {"transparent", 0}};
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        *color = named[i].color;
        if (span_is_any_case(text, named[i].name))
            return true;
    }
    if (!color_parse(text, color))
        return fail_input(error, "'%.*s' is not rrggbb, rrggbbaa, black, white or transparent",
                          SHOW(text));
    return true;
}

static bool option_background(const char *text, void *field, Error *error)
{
    Background *background = field;
    background->plain = true;
    return parse_paint(span_of(text), &background->color, error);
}

static bool parse_light_place(Span text, Light *light, Error *error)
{
    light->is_point = count_commas(text) == 2;
    if (!light->is_point) {
        Angles angles;
        if (count_commas(text) != 1)
            return fail_input(error, "'%.*s' is neither AZIMUTH,ELEVATION nor X,Y,Z", SHOW(text));
        if (!parse_angles(text, &angles, error))
            return false;
        light->place = point_towards(angles.azimuth, angles.elevation);
        return true;
    }
    return parse_place(text, &light->place, error);
}

static bool option_light(const char *text, void *field, Error *error)
{
    Lights *lights = field;
    if (lights->count == SHOT_MOST_LIGHTS)
        return fail_input(error, "the limit is %d lights", SHOT_MOST_LIGHTS);
    Light *light = &lights->items[lights->count++];
    Span color = span_of(text);
    const Span place = span_take_until(&color, ":");
    return parse_light_place(place, light, error) &&
           parse_paint(color.size ? color : span_of("white"), &light->color, error);
}

#define FIELD(name) offsetof(ShotArguments, name)

const Option shot_options[] = {
    {"size", 0, "WxH", "pixels (default 1280x720)", option_size, FIELD(size)},
    {"camera", 0, "AZIMUTH,ELEVATION",
     "degrees: 0,0 looks along +y, 90,0 along -x and 0,90 down (default: to suit the shape)",
     option_camera, FIELD(angles)},
    {"zoom", 0, "FACTOR", "1, the default, shows all that is drawn", option_zoom, FIELD(zoom)},
    {"look-at", 0, "X,Y,Z", "the cell in the middle of the picture", option_look_at,
     FIELD(look_at)},
    {"distance", 0, "CELLS", "from the eye to that cell; a short one deepens the perspective",
     option_distance, FIELD(distance)},
    {"ortho", 0, NULL, "parallel rays, with no perspective", option_flag, FIELD(ortho)},
    {"clip", 0, "AXIS=A..B", "draw only these layers, such as z=0..5; once for each axis",
     option_clip, FIELD(clip)},
    {"no-scenery", 0, NULL, "draw the wire alone", option_flag, FIELD(no_scenery)},
    {"labels", 0, NULL, "name the ports", option_flag, FIELD(labels)},
    {"light", 0, "WHERE[:COLOR]",
     "a distant light at AZIMUTH,ELEVATION or a point light at X,Y,Z, in place of the default; "
     "repeatable",
     option_light, FIELD(lights)},
    {"background", 0, "COLOR", "rrggbb, rrggbbaa, black, white or transparent; removes the floor",
     option_background, FIELD(background)},
    {0},
};
