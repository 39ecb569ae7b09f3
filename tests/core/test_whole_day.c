/* From noon to midnight. With the argument "fine", every 0.25 degrees of twilight. */
#include "base/numbers.h"
#include "support/render.h"

#define WIDTH 32
#define HEIGHT 16
#define PIXELS (WIDTH * HEIGHT)

/* Clear twilight fades from about 3.4 lx at -6 degrees to 0.008 at -12, which is 1.5 stops a
 * degree. Half as much again is taken for a jump. */
#define MOST_STOPS_PER_DEG 2.2
#define MOST_LEVELS_PER_DEG 20.0

typedef struct moment {
    double sun_deg;
    double sky_cd_m2; /* the geometric mean over the sky, in which the sun and moon count little */
    double level;     /* the mean of the picture's bytes */
} moment;

static bool is_fine;

static moment draw_moment(wk_renderer *renderer, wk_world world, double sun_deg)
{
    wk_error err;
    world.sun.elevation_deg = sun_deg;
    CHECK_OK(wk_render(renderer, &world, &err), &err);
    const float *radiance = wk_renderer_image(renderer, WK_PASS_RADIANCE).pixels;
    const uint8_t *bytes = wk_renderer_image(renderer, WK_PASS_COLOR).pixels;
    double stops = 0.0, level = 0.0;
    for (int i = 0; i < 3 * PIXELS; i++) {
        CHECK_BETWEEN(radiance[i], 0.0, 2e9); /* NaN fails */
        level += bytes[i];
    }
    for (int i = 0; i < PIXELS / 2; i++)
        stops += log2(luminance_at(radiance, i));
    return (moment){sun_deg, exp2(stops / (0.5 * PIXELS)), level / (3 * PIXELS)};
}

static double next_sun_deg(double sun_deg)
{
    if (sun_deg > 4.0 || sun_deg <= -20.0)
        return sun_deg - (is_fine ? 4.0 : 28.0);
    return sun_deg - (is_fine ? 0.25 : 3.0);
}

/* Returns midnight. */
static moment sweep(wk_renderer *renderer, wk_world world, const char *name)
{
    const moment noon = draw_moment(renderer, world, 60.0);
    moment last = noon;
    double most_stops = 0.0, most_levels = 0.0;
    while (last.sun_deg > -48.0) {
        const moment now = draw_moment(renderer, world, next_sun_deg(last.sun_deg));
        const double step_deg = last.sun_deg - now.sun_deg;
        const double fall_stops = log2(last.sky_cd_m2 / now.sky_cd_m2);
        if (now.sun_deg < 0.0)
            CHECK_BETWEEN(fall_stops, -0.03, INFINITY);
        most_stops = fmax(most_stops, fabs(fall_stops) / step_deg);
        most_levels = fmax(most_levels, fabs(now.level - last.level) / step_deg);
        last = now;
    }
    print_message("%s: %.0f to %.2g cd/m2, level %.0f to %.0f; a degree changes at most %.2f stops "
                  "and %.1f levels\n",
                  name, noon.sky_cd_m2, last.sky_cd_m2, noon.level, last.level, most_stops,
                  most_levels);
    CHECK_BETWEEN(most_stops, 0.0, MOST_STOPS_PER_DEG);
    CHECK_BETWEEN(most_levels, 0.0, MOST_LEVELS_PER_DEG);
    CHECK_BETWEEN(last.level, 5.0, 0.6 * noon.level);

    /* Where the beam passes from the sun to the moon. */
    const moment before = draw_moment(renderer, world, -6.999);
    const moment after = draw_moment(renderer, world, -7.001);
    CHECK_NEAR(after.sky_cd_m2 / before.sky_cd_m2, 1.0, 0.01);
    CHECK_NEAR(after.level, before.level, 0.5);
    return last;
}

static void light_fades_without_a_jump_and_no_cloud_glows(void **state)
{
    static const char *const skies[] = {"weather=clear", "weather=cloudy", "weather=overcast"};
    wk_error err;
    wk_renderer *renderer;
    CHECK_OK(wk_renderer_create(&(wk_renderer_desc){WK_DEVICE_CPU, 0}, &renderer, &err), &err);
    double clearer_cd_m2 = 5e-4; /* a dark site's zenith has 2e-4, and its horizon more */
    for (int i = 0; i < WK_COUNT(skies); i++) {
        clear_scene(*state);
        wk_world world = world_with(
            *state, OPTIONS(skies[i], "at=46,8", "time=2025-01-13T23:30Z", "projection=panorama",
                            "size=32x16", "quality=draft", "pass=color", "pass=radiance"));
        if (is_fine || i == 1) {
            print_message("full moon, ");
            sweep(renderer, world, skies[i]);
        }
        world.moon.elevation_deg = -40.0;
        print_message("no moon, ");
        const double midnight_cd_m2 = sweep(renderer, world, skies[i]).sky_cd_m2;
        CHECK_BETWEEN(midnight_cd_m2, 1e-5, clearer_cd_m2);
        clearer_cd_m2 = midnight_cd_m2;
    }
    wk_renderer_destroy(renderer);
}

int main(int argc, char **argv)
{
    is_fine = argc > 1 && strcmp(argv[1], "fine") == 0;
    const struct CMUnitTest tests[] = {
        SCENE_TEST(light_fades_without_a_jump_and_no_cloud_glows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
