// The ray caster's geometry. Places in a picture are predicted here, by trigonometry of our own.
#include "testing.h"

#include "gl/open.h"
#include "render/caster.h"
#include "render/pick.h"

enum {
    SIDE = 96, // of every picture
    SPAN = 12, // cells across a picture
};

// None is the colour of a state, so all are scenery.
static const Color RED = 0xffe01010, GLASS_RED = 0x60e01010, GREEN = 0xff10e010, WHITE = 0xffffffff;

typedef struct {
    int32_t x, y;
} Pixel;

static Shot shot_from(double azimuth, double elevation, Point target)
{
    return (Shot){
        .camera = {.width = SIDE,
                   .height = SIDE,
                   .angles = {azimuth, elevation},
                   .zoom = 1,
                   .ortho = true,
                   .target = target,
                   .distance = 30,
                   .span = SPAN},
        .background = {.plain = true},
        .clip = shot_no_clip(),
    };
}

// Turns the world so that the eye lies towards -y, then tips it so that the eye is level.
static Pixel predict(const Shot *shot, Point place)
{
    const Camera *camera = &shot->camera;
    const double turn = camera->angles.azimuth * M_PI / 180,
                 tip = camera->angles.elevation * M_PI / 180;
    const Point at = point_subtract(place, camera->target);
    const double right = at.x * cos(turn) + at.y * sin(turn),
                 ahead = at.y * cos(turn) - at.x * sin(turn);
    const double up = at.z * cos(tip) + ahead * sin(tip), away = ahead * cos(tip) - at.z * sin(tip);
    const double scale =
        SIDE / camera->span * (camera->ortho ? 1 : camera->distance / (camera->distance + away));
    return (Pixel){(int32_t)(SIDE / 2.0 + right * scale), (int32_t)(SIDE / 2.0 - up * scale)};
}

// With a conductor far from everything, since the caster needs wire.
static Circuit *stage(Vec3 size)
{
    Circuit *circuit = circuit_create(size);
    circuit_set(circuit, vec3(size.x - 1, size.y - 1, size.z - 1), CELL_CONDUCTOR);
    return circuit;
}

static Image photograph(const Circuit *circuit, const Shot *shot)
{
    GlContext *gl;
    Caster *caster;
    Image image = {0};
    assert_succeeds(gl = gl_context_get(CASTER_NEEDS(GL_ANY_DEVICE), &error));
    assert_succeeds(caster = caster_create(gl, &error));
    assert_succeeds(caster_load(caster, circuit, &error) &&
                    caster_photograph(caster, shot, 1, circuit, &image, &error));
    caster_destroy(caster);
    return image;
}

static const uint8_t *pixel_at(const Image *image, Pixel pixel)
{
    assert_in_range(pixel.x, 0, SIDE - 1);
    assert_in_range(pixel.y, 0, SIDE - 1);
    return image_pixel(image, pixel.x, pixel.y);
}

// 'r', 'g', '.' for nothing, or '?'.
static int hue_at(const Image *image, Pixel pixel)
{
    const uint8_t *rgba = pixel_at(image, pixel);
    if (rgba[3] == 0)
        return '.';
    return rgba[0] > rgba[1] + 40 ? 'r' : rgba[1] > rgba[0] + 40 ? 'g' : '?';
}

static int hue_of_place(const Circuit *circuit, const Shot *shot, Point place)
{
    Image image = photograph(circuit, shot);
    const int hue = hue_at(&image, predict(shot, place));
    image_free(&image);
    return hue;
}

TEST(seen_from_above_x_runs_right_and_y_up)
{
    Circuit *circuit = stage(vec3(40, 40, 1));
    circuit_set_color(circuit, vec3(11, 0, 0), RED);
    circuit_set_color(circuit, vec3(0, 11, 0), GREEN);
    const Shot shot = shot_from(0, 90, point(6, 6, 0));
    Image image = photograph(circuit, &shot);
    const int32_t cell = SIDE / SPAN;
    for (int32_t y = 0; y < SIDE; y++)
        for (int32_t x = 0; x < SIDE; x++)
            assert_int_equal(pixel_at(&image, (Pixel){x, y})[3] > 0,
                             (x < cell && y < cell) || (x >= SIDE - cell && y >= SIDE - cell));
    assert_int_equal(hue_at(&image, (Pixel){SIDE - 4, SIDE - 4}), 'r');
    assert_int_equal(hue_at(&image, (Pixel){4, 4}), 'g');
    image_free(&image);
    circuit_destroy(circuit);
}

TEST(a_voxel_lands_where_the_camera_predicts)
{
    random_seed(1);
    for (int32_t trial = 0; trial < 16; trial++) {
        Circuit *circuit = circuit_create(vec3(20, 20, 20));
        const Vec3 at = vec3(7 + random_below(6), 7 + random_below(6), 7 + random_below(6));
        circuit_set(circuit, at, CELL_CONDUCTOR);
        Shot shot = shot_from(random_below(360), random_below(170) - 85, point(10, 10, 10));
        shot.camera.ortho = trial % 2;
        Image image = photograph(circuit, &shot);
        int32_t covered = 0, sum_x = 0, sum_y = 0;
        for (int32_t y = 0; y < SIDE; y++)
            for (int32_t x = 0; x < SIDE; x++)
                if (pixel_at(&image, (Pixel){x, y})[3])
                    covered++, sum_x += x, sum_y += y;
        assert_in_range(covered, 40, 160);
        const Pixel middle = predict(&shot, point_in_cell(at));
        assert_true(hypot((double)sum_x / covered - middle.x, (double)sum_y / covered - middle.y) <
                    1);
        image_free(&image);
        circuit_destroy(circuit);
    }
}

// A block hangs over a white floor. `shadow` is the floor's cell behind it, seen from the light.
static void assert_shadow_falls(Light light, Vec3 shadow)
{
    Circuit *circuit = stage(vec3(40, 40, 5));
    for (int32_t y = 0; y < SPAN; y++)
        for (int32_t x = 0; x < SPAN; x++)
            circuit_set_color(circuit, vec3(x, y, 0), WHITE);
    const Vec3 block = vec3(6, 6, 3);
    circuit_set_color(circuit, block, WHITE);
    Shot shot = shot_from(0, 90, point(6, 6, 0));
    shot.lights = (Lights){{light}, 1};
    Image image = photograph(circuit, &shot);
    const Vec3 opposite = vec3(2 * block.x - shadow.x, 2 * block.y - shadow.y, 0),
               beside = vec3(shadow.x + (shadow.y != block.y) * 3,
                             shadow.y + (shadow.x != block.x) * 3, 0);
    const int32_t dark = pixel_at(&image, predict(&shot, point_in_cell(shadow)))[1];
    assert_true(dark + 20 < pixel_at(&image, predict(&shot, point_in_cell(opposite)))[1]);
    assert_true(dark + 20 < pixel_at(&image, predict(&shot, point_in_cell(beside)))[1]);
    image_free(&image);
    circuit_destroy(circuit);
}

TEST(a_shadow_falls_where_the_light_says)
{
    assert_shadow_falls((Light){false, point_towards(90, 45), WHITE}, vec3(4, 6, 0));
    assert_shadow_falls((Light){false, point_towards(0, 45), WHITE}, vec3(6, 8, 0));
    assert_shadow_falls((Light){true, point(0.5, 6.5, 8.5), WHITE}, vec3(9, 6, 0));
}

TEST(a_clipped_cell_is_gone_and_uncovers_the_next)
{
    Circuit *circuit = stage(vec3(40, 40, 9));
    circuit_set_color(circuit, vec3(3, 3, 8), RED);
    circuit_set_color(circuit, vec3(3, 3, 2), GREEN);
    const Point place = point(3.5, 3.5, 0);
    Shot shot = shot_from(0, 90, point(6, 6, 0));
    assert_int_equal(hue_of_place(circuit, &shot, place), 'r');
    shot.clip.high.z = 7;
    assert_int_equal(hue_of_place(circuit, &shot, place), 'g');
    shot.clip.low.z = 3;
    assert_int_equal(hue_of_place(circuit, &shot, place), '.');
    shot.clip = shot_no_clip();
    shot.no_scenery = true;
    assert_int_equal(hue_of_place(circuit, &shot, place), '.');
    circuit_destroy(circuit);
}

TEST(translucent_scenery_tints_what_is_behind_it)
{
    Circuit *circuit = stage(vec3(40, 40, 9));
    circuit_set_color(circuit, vec3(3, 3, 0), GREEN);
    circuit_set_color(circuit, vec3(3, 3, 5), GLASS_RED);
    const Shot shot = shot_from(0, 90, point(6, 6, 0));
    Image image = photograph(circuit, &shot);
    const uint8_t *rgba = pixel_at(&image, predict(&shot, point(3.5, 3.5, 0)));
    assert_true(rgba[0] > rgba[2] + 40 && rgba[1] > rgba[2] + 40);
    image_free(&image);
    circuit_destroy(circuit);
}

// llvmpipe would end a cell-by-cell walk early, and say nothing.
TEST(a_ray_crosses_a_very_long_box)
{
    Circuit *circuit = circuit_create(vec3(4, 100000, 4));
    for (int32_t y = 0; y < circuit->size.y; y += 50)
        circuit_set(circuit, vec3(0, y, 0), CELL_CONDUCTOR);
    circuit_set_color(circuit, vec3(2, circuit->size.y - 1, 2), GREEN);
    const Shot shot = shot_from(0, 0, point(2, 0, 2));
    assert_int_equal(hue_of_place(circuit, &shot, point(2.5, 0, 2.5)), 'g');
    circuit_destroy(circuit);
}

TEST(every_pixel_shows_the_cell_that_a_plain_walk_finds)
{
    random_seed(2);
    for (int32_t trial = 0; trial < 4; trial++) {
        Circuit *circuit = stage(vec3(70, 70, 70));
        for (int32_t i = 0; i < 4000; i++)
            circuit_set_color(circuit, vec3(random_below(69), random_below(69), random_below(69)),
                              i % 2 ? RED : GREEN);
        Shot shot = shot_from(random_below(360), random_below(170) - 85, point(35, 35, 35));
        shot.camera.distance = 150;
        shot.camera.span = 30;
        shot.camera.ortho = trial % 2;
        Image image = photograph(circuit, &shot);
        int32_t wrong = 0;
        for (int32_t y = 0; y < SIDE; y++)
            for (int32_t x = 0; x < SIDE; x++) {
                Vec3 cell;
                const bool hit = pick_cell(circuit, &shot, x + 0.5, y + 0.5, &cell);
                const int hue = !hit ? '.' : circuit_color(circuit, cell) == RED ? 'r' : 'g';
                wrong += hue_at(&image, (Pixel){x, y}) != hue;
            }
        // A ray that grazes an edge may fall either way in single precision.
        assert_in_range(wrong, 0, 9);
        image_free(&image);
        circuit_destroy(circuit);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seen_from_above_x_runs_right_and_y_up),
        cmocka_unit_test(a_voxel_lands_where_the_camera_predicts),
        cmocka_unit_test(a_shadow_falls_where_the_light_says),
        cmocka_unit_test(a_clipped_cell_is_gone_and_uncovers_the_next),
        cmocka_unit_test(translucent_scenery_tints_what_is_behind_it),
        cmocka_unit_test(a_ray_crosses_a_very_long_box),
        cmocka_unit_test(every_pixel_shows_the_cell_that_a_plain_walk_finds),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    gl_shutdown();
    return failures;
}
