/* The path tracer against closed forms, conservation laws and other people's solvers. */
#include "support/paths.h"

/* Chandrasekhar 1960, section 63, and the beam that the ground sends straight back up. */
static void test_one_order_has_its_closed_form(void **state)
{
    const double depth = 1.0, g = 0.6, mu = 0.5, albedo = 0.3;
    add_slab(*state, depth);
    const wk_world world =
        world_with(*state, OPTIONS(BARE, "ground-albedo=0.3", "phase=hg:0.6", "sun=270,30",
                                   "orders=1", "projection=map", "extent=200", "size=32x32"));
    const double phase_per_sr =
        (1.0 - g * g) / (4.0 * WK_PI * pow(1.0 + g * g + 2.0 * g * mu, 1.5));
    const double through = exp(-depth * (1.0 / mu + 1.0));
    check_estimate("one order", measure(world, 32, reflectivity),
                   WK_PI * phase_per_sr * (1.0 - through) / (mu + 1.0) + albedo * through, 0.01);
}

/* The consensus of the Intercomparison of 3D Radiation Codes (Cahalan et al. 2005), case 1. */
static void test_the_step_cloud_of_i3rc(void **state)
{
    add_step_cloud(*state);
    wk_world world = world_with(*state, OPTIONS(BARE, "phase=hg:0.85", "sun=270,90",
                                                "projection=map", "extent=500", "size=32x32"));
    check_estimate("step cloud, sun overhead", measure(world, 12, reflectivity), 0.2564, 0.02);
    world.sun.elevation_deg = 30.0;
    check_estimate("step cloud, sun at 60 degrees", measure(world, 12, reflectivity), 0.4061, 0.02);
}

/* DISORT's test problems (Stamnes et al. 1988), for a flux of pi, as D. Ho computed them. 5a has
 * Deirmendjian's phase function C.1; in cloud so thick, little but its asymmetry counts. */
static void test_the_slabs_of_disort(void **state)
{
    static const struct {
        const char *up_name, *down_name, *phase;
        double depth, up, down;
        int up_samples, down_samples;
    } slabs[] = {
        {"3a reflected", "3a transmitted", "phase=hg:0.75", 1, 0.247382, 1.73849, 16, 4},
        {"3b reflected", "3b transmitted", "phase=hg:0.75", 8, 1.59093, 1.54955, 4, 4},
        {"5a reflected", "5a transmitted", "phase=hg:0.848", 64, 2.66145, 0.479653, 1, 6},
    };
    for (int i = 0; i < WK_COUNT(slabs); i++) {
        clear_scene(*state);
        add_slab(*state, slabs[i].depth);
        const wk_world world = world_with(*state, OPTIONS(BARE, slabs[i].phase, "sun=0,90"));
        check_estimate(slabs[i].up_name,
                       measure_flux(world, SLAB_TOP_M + 2.0, -90.0, slabs[i].up_samples),
                       slabs[i].up / WK_PI, 0.01);
        check_estimate(slabs[i].down_name,
                       measure_flux(world, CLOUD_BASE_M - 2.0, 90.0, slabs[i].down_samples),
                       slabs[i].down / WK_PI, 0.01);
    }
}

/* With the peak of real droplets, most of this light is found by scouts. */
static void test_droplets_conserve_energy(void **state)
{
    add_slab(*state, 6.0);
    const wk_world world = world_with(*state, OPTIONS(BARE, "sun=200,50"));
    const estimate up = measure_flux(world, SLAB_TOP_M + 2.0, -90.0, 4);
    const estimate down = measure_flux(world, CLOUD_BASE_M - 2.0, 90.0, 8);
    const double direct = exp(-6.0 / sun_height(&world));
    check_estimate("reflected and transmitted",
                   (estimate){up.value + down.value + direct, hypot(up.error, down.error)}, 1.0,
                   0.01);
}

static void test_cloud_over_white_ground_loses_nothing(void **state)
{
    add_slab(*state, 10.0);
    add_slab(*state, 5.0);
    const wk_world world = world_with(*state, OPTIONS(BARE, "ground-albedo=1", "sun=90,35"));
    check_estimate("two clouds in one place, over white ground",
                   measure_flux(world, SLAB_TOP_M + 2.0, -90.0, 4), 1.0, 0.01);
}

/* In blue light ozone takes 0.2%, and from 30 km up the Earth and its air fill 99.3% of the view
 * by flux. The sun's blue is 125,520 lx at 1 au (ASTM G173). */
static void test_air_over_white_ground_loses_nothing(void **state)
{
    const wk_world world =
        world_with(*state, OPTIONS(BARE, "sky=physical", "weather=clear", "visibility=500km",
                                   "ground-albedo=1", "sun=90,50"));
    const estimate lux = measure_flux(world, 30e3, -90.0, 8);
    const double sun_lux = 125520.0 / pow(world.sun.distance_au, 2.0);
    check_estimate("air over white ground", (estimate){lux.value / sun_lux, lux.error / sun_lux},
                   0.991, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_one_order_has_its_closed_form),
        SCENE_TEST(test_the_step_cloud_of_i3rc),
        SCENE_TEST(test_the_slabs_of_disort),
        SCENE_TEST(test_droplets_conserve_energy),
        SCENE_TEST(test_cloud_over_white_ground_loses_nothing),
        SCENE_TEST(test_air_over_white_ground_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
