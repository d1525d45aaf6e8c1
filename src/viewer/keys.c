// One table drives both the keys and the help on screen.
#include "viewer/keys.h"

#include "render/framing.h"
#include "viewer/render_options.h"
#include "viewer/snapshot.h"

#include <ctype.h>
#include <string.h>

static void play(Viewer *viewer, char key)
{
    playback_toggle(&viewer->playback);
}

static void step(Viewer *viewer, char key)
{
    playback_step(&viewer->playback);
    viewer_catch_up(viewer);
}

static void step_back(Viewer *viewer, char key)
{
    if (!playback_can_step_back(&viewer->playback)) {
        viewer_notify(viewer, NOTICE_DONE, "this is as far back as it goes");
        return;
    }
    exposure_free(&viewer->scene.exposure);
    viewer->failed |= !playback_step_back(&viewer->playback, &viewer->failure);
    viewer_catch_up(viewer);
}

static void change_speed(Viewer *viewer, char key)
{
    playback_change_speed(&viewer->playback, key == '-' ? -1 : 1);
}

static void reset(Viewer *viewer, char key)
{
    exposure_free(&viewer->scene.exposure);
    viewer->failed |= !playback_reset(&viewer->playback, &viewer->failure);
    viewer_catch_up(viewer);
}

static void choose_cut(Viewer *viewer, char key)
{
    viewer->cut_axis = key - 'x';
}

// A brace moves it a twentieth of the way.
static void move_cut(Viewer *viewer, char key)
{
    const Box bounds = caster_bounds(viewer->scene.caster);
    const int32_t axis = viewer->cut_axis, top = bounds.high.on[axis];
    const int32_t bottom = MAX(bounds.low.on[axis], viewer->shot.clip.low.on[axis]);
    const bool fast = key == '{' || key == '}', down = key == '[' || key == '{';
    const int32_t stride = fast ? howmany(box_size(bounds).on[axis], 20) : 1;
    int32_t *cut = &viewer->shot.clip.high.on[axis];
    *cut = MAX(MIN(*cut, top) + (down ? -stride : stride), bottom);
    if (*cut >= top)
        *cut = shot_no_clip().high.on[axis];
    viewer_recast(viewer);
}

static void uncut(Viewer *viewer, char key)
{
    viewer->shot.clip = shot_no_clip();
    viewer_recast(viewer);
}

static void toggle(Viewer *viewer, char key)
{
    Shot *shot = &viewer->shot;
    if (key == 'g')
        shot->no_scenery = !shot->no_scenery;
    else if (key == 'l')
        shot->labels = !shot->labels;
    else
        shot->camera.ortho = !shot->camera.ortho;
    viewer_recast(viewer);
}

static void change_colors(Viewer *viewer, char key)
{
    ColorBy next = MAX(viewer->chosen_colors, COLOR_BY_STATE) + 1;
    if (next == COLOR_BY_MODULE && !viewer->playback.circuit->debug.marks.count)
        next++;
    viewer->chosen_colors = next < COLORINGS ? next : COLOR_BY_DEFAULT;
    viewer_catch_up(viewer);
}

static void print_options(Viewer *viewer, char key)
{
    if (viewer_catch_up(viewer))
        render_options_print(viewer);
}

static void frame(Viewer *viewer, char key)
{
    viewer->shot.camera.zoom = 1;
    framing_fit(&viewer->shot, viewer->playback.circuit, 0);
    viewer_recast(viewer);
}

static void save(Viewer *viewer, char key)
{
    if (!viewer_catch_up(viewer))
        return;
    if (key == 's')
        snapshot_state(viewer);
    else
        snapshot_picture(viewer);
}

static void toggle_help(Viewer *viewer, char key)
{
    viewer->shows_help = !viewer->shows_help;
}

static void quit(Viewer *viewer, char key)
{
    glfw.SetWindowShouldClose(viewer->window, GLFW_TRUE);
}

static const struct {
    const char *keys, *shown, *help;
    void (*act)(Viewer *viewer, char key);
} bindings[] = {
    {" ", "Space", "play, pause; or Enter", play},
    {"n", "N", "next generation", step},
    {"b", "B", "back a generation", step_back},
    {"+=-", "+ -", "speed", change_speed},
    {"r", "R", "reset", reset},
    {"[]{}", "[ ]", "move the cut; { } fast", move_cut},
    {"xyz", "X Y Z", "axis of the cut", choose_cut},
    {"c", "C", "clear the cut", uncut},
    {"k", "K", "what the colours mean", change_colors},
    {"g", "G", "scenery", toggle},
    {"l", "L", "labels", toggle},
    {"o", "O", "orthographic", toggle},
    {"f", "F", "frame what is drawn", frame},
    {"s", "S", "save the state", save},
    {"p", "P", "save a picture", save},
    {"e", "E", "print render's options", print_options},
    {"h?", "H", "help", toggle_help},
    {"q", "Q", "quit", quit},
    {"", "Drag", "orbit; right: pan"},
    {"", "Wheel", "zoom"},
    {"", "Click", "put an electron"},
};

size_t keys_help_lines(void)
{
    return COUNT_OF(bindings);
}

KeyHelp keys_help(size_t line)
{
    return (KeyHelp){bindings[line].shown, bindings[line].help};
}

static void act_on(Viewer *viewer, unsigned int character)
{
    const char key = (char)(character > 0 && character < 128 ? tolower((int)character) : '\n');
    for (size_t i = 0; i < COUNT_OF(bindings); i++) {
        if (strchr(bindings[i].keys, key)) {
            bindings[i].act(viewer, key);
            viewer->needs_showing = true;
        }
    }
}

// Characters follow the user's keyboard layout, as key codes do not. One comes after its key.
static void on_character(GLFWwindow *window, unsigned int character)
{
    Viewer *viewer = glfw.GetWindowUserPointer(window);
    if (!viewer->is_key_taken)
        act_on(viewer, character);
}

static Key key_of_code(int code, int scancode)
{
    static const int arrows[] = {[KEY_UP] = GLFW_KEY_UP,
                                 [KEY_DOWN] = GLFW_KEY_DOWN,
                                 [KEY_RIGHT] = GLFW_KEY_RIGHT,
                                 [KEY_LEFT] = GLFW_KEY_LEFT};
    for (Key key = KEY_UP; key <= KEY_LEFT; key++)
        if (arrows[key] == code)
            return key;
    const char *name = code == GLFW_KEY_SPACE ? " " : glfw.GetKeyName(code, scancode);
    return name ? key_of_character(*name) : KEY_NONE;
}

// The circuit's keys come before the viewer's own, which Shift still reaches.
static bool offer_to_circuit(Playback *playback, Key key, int action, int modifiers)
{
    if (action == GLFW_RELEASE)
        keypad_release(&playback->keypad, key);
    return action != GLFW_RELEASE && !(modifiers & GLFW_MOD_SHIFT) &&
           keypad_press(&playback->keypad, playback->circuit, key);
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers)
{
    static const struct {
        int key;
        uint8_t same_as;
    } aliases[] = {{GLFW_KEY_RIGHT, 'n'},  {GLFW_KEY_LEFT, 'b'},      {GLFW_KEY_DOWN, '['},
                   {GLFW_KEY_UP, ']'},     {GLFW_KEY_PAGE_DOWN, '{'}, {GLFW_KEY_PAGE_UP, '}'},
                   {GLFW_KEY_ESCAPE, 'q'}, {GLFW_KEY_ENTER, ' '}};
    Viewer *viewer = glfw.GetWindowUserPointer(window);
    viewer->is_key_taken =
        offer_to_circuit(&viewer->playback, key_of_code(key, scancode), action, modifiers);
    for (size_t i = 0; i < COUNT_OF(aliases) && action != GLFW_RELEASE && !viewer->is_key_taken;
         i++)
        if (aliases[i].key == key)
            act_on(viewer, aliases[i].same_as);
}

void keys_install(Viewer *viewer)
{
    glfw.SetCharCallback(viewer->window, on_character);
    glfw.SetKeyCallback(viewer->window, on_key);
}
