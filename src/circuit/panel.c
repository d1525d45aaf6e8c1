#include "circuit/panel.h"

#include "base/parse.h"

const char *const display_kind_names[DISPLAY_KINDS] = {"lamp", "digit", "matrix"};

static const char *const key_words[KEY_SPACE + 1] = {[KEY_UP] = "up",
                                                     [KEY_DOWN] = "down",
                                                     [KEY_RIGHT] = "right",
                                                     [KEY_LEFT] = "left",
                                                     [KEY_SPACE] = "space"};

bool panel_add_display(Panel *panel, const char *name, DisplayShape shape,
                       const DisplayPixel *pixels, Error *error)
{
    if (!ARRAY_TRY_RESERVE(panel->pixels, panel->pixels.count + display_pixels(shape), error) ||
        !ARRAY_TRY_RESERVE(panel->displays, panel->displays.count + 1, error))
        return false;
    const Display display = {memory_try_copy(name, strlen(name) + 1, 1, error), shape,
                             panel->pixels.count};
    if (!display.name)
        return false;
    ARRAY_PUSH(panel->displays, display);
    for (size_t i = 0; i < display_pixels(shape); i++)
        ARRAY_PUSH(panel->pixels, pixels[i]);
    return true;
}

bool panel_add_key(Panel *panel, Key key, const char *port, Error *error)
{
    if (!ARRAY_TRY_PUSH(panel->keys, error, (KeyBinding){key}))
        return false;
    ARRAY_LAST(panel->keys)->port = memory_try_copy(port, strlen(port) + 1, 1, error);
    return ARRAY_LAST(panel->keys)->port != NULL;
}

void panel_free(Panel *panel)
{
    for (size_t i = 0; i < panel->displays.count; i++)
        free(panel->displays.items[i].name);
    for (size_t i = 0; i < panel->keys.count; i++)
        free(panel->keys.items[i].port);
    ARRAY_FREE(panel->displays);
    ARRAY_FREE(panel->pixels);
    ARRAY_FREE(panel->keys);
}

bool display_find_kind(const char *word, DisplayShape *shape)
{
    for (DisplayKind kind = DISPLAY_LAMP; kind < DISPLAY_KINDS; kind++) {
        if (strcmp(word, display_kind_names[kind]) == 0) {
            *shape = (DisplayShape){kind, kind == DISPLAY_DIGIT ? DIGIT_SEGMENTS : 1, 1};
            return true;
        }
    }
    return false;
}

bool display_parse_size(const char *text, DisplayShape *shape, Error *error)
{
    Span height = span_of(text);
    const Span width = span_take_until(&height, strchr(text, 'X') ? "X" : "x");
    if (!parse_int32(width, &shape->width) || !parse_int32(height, &shape->height))
        return fail_input(error, "a matrix needs its width and height, as in 'matrix 16x16'");
    if (MIN(shape->width, shape->height) < 1 ||
        MAX(shape->width, shape->height) > DISPLAY_MOST_SIDE)
        return fail_input(error, "a matrix has 1 to %d pixels each way, unlike %s",
                          DISPLAY_MOST_SIDE, text);
    return true;
}

Key key_of_character(int32_t code)
{
    if (code >= 'A' && code <= 'Z')
        return (Key)(code - 'A' + 'a');
    const bool is_key = (code >= 'a' && code <= 'z') || (code >= '0' && code <= '9') || code == ' ';
    return is_key ? (Key)code : KEY_NONE;
}

bool key_parse(Span name, Key *key, Error *error)
{
    *key = name.size == 1 ? key_of_character(*name.at) : KEY_NONE;
    for (size_t i = 0; i < COUNT_OF(key_words); i++)
        if (key_words[i] && span_is_any_case(name, key_words[i]))
            *key = (Key)i;
    if (*key == KEY_NONE)
        return fail_input(error,
                          "'%.*s' is not a key; use a letter, a digit, space, up, down, left or "
                          "right",
                          SHOW(name));
    return true;
}

CharacterName key_name(Key key)
{
    CharacterName name = {{(char)key}};
    if (key <= KEY_SPACE && key_words[key])
        snprintf(name.text, sizeof name.text, "%s", key_words[key]);
    return name;
}
