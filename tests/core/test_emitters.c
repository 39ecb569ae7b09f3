/* The particles that emitters really give, against the laws that they are to follow. */
#include "base/numbers.h"
#include "support/scene.h"

#define CALM "weather=ZZZZ 011200Z 00000KT 9999 SKC 10/05", "at=47,8,500", "terrain=flat"

typedef struct haul {
    int count;
    wk_particle particles[150000];
} haul;

static haul first, second;

static bool keep(void *context, const wk_particle *particle)
{
    haul *caught = context;
    assert_true(caught->count < WK_COUNT(caught->particles));
    caught->particles[caught->count++] = *particle;
    return true;
}

static int by_id(const void *a, const void *b)
{
    const uint64_t x = ((const wk_particle *)a)->id, y = ((const wk_particle *)b)->id;
    return (x > y) - (x < y);
}

static void gather(const wk_emitter *emitter, const wk_world *world, double radius_m, haul *caught)
{
    wk_error err;
    caught->count = 0;
    CHECK_OK(wk_emitter_visit(emitter, world, radius_m, keep, caught, &err), &err);
    qsort(caught->particles, (size_t)caught->count, sizeof(wk_particle), by_id);
}

static const wk_particle *twin_in(const haul *caught, const wk_particle *particle)
{
    return bsearch(particle, caught->particles, (size_t)caught->count, sizeof *particle, by_id);
}

static double ball_m3(double radius_m)
{
    return 4.0 / 3.0 * WK_PI * pow(radius_m, 3.0);
}

/* Marshall and Palmer's numbers, Atlas's speeds, and the extinction that follows from the first. */
static void test_rain_follows_its_laws(void **state)
{
    const wk_world world = world_with(*state, OPTIONS(CALM));
    static const double rates_mm_h[] = {2.0, 10.0, 100.0}, radius_m = 1.9;
    for (int r = 0; r < WK_COUNT(rates_mm_h); r++) {
        const wk_emitter rain = wk_precipitation_emitter(WK_RAIN, rates_mm_h[r]);
        const double slope = 4.1 * pow(rates_mm_h[r], -0.21);
        gather(&rain, &world, radius_m, &first);
        double counts[4] = {0.0}, shadow_m2 = 0.0;
        for (const wk_particle *p = first.particles; p < first.particles + first.count; p++) {
            const double mm = 1e3 * p->diameter_m, law_m_s = 9.65 - 10.3 * exp(-0.6 * mm);
            counts[(int)fmin(mm * slope / 1.5, 3.0)]++;
            shadow_m2 += WK_PI / 4.0 * p->diameter_m * p->diameter_m;
            if (mm > 0.4)
                CHECK_NEAR(-p->velocity_m_s[2], law_m_s, 0.1 * law_m_s);
        }
        for (int bin = 1; bin < 4; bin++) {
            const double law = ball_m3(radius_m) * 8000.0 / slope *
                               (exp(-1.5 * bin) - (bin < 3) * exp(-1.5 * (bin + 1)));
            CHECK_NEAR(counts[bin], law, 0.1 * law);
        }
        const double law_per_m = WK_PI * 8000e-6 / pow(slope, 3.0);
        CHECK_NEAR(2.0 * shadow_m2 / ball_m3(radius_m), law_per_m, 0.1 * law_per_m);
    }
}

/* Gunn and Marshall's sizes of melted flakes, whose density is 0.17 g/cm3 over their width in mm.
 * Their own intercept, at 1 m/s, would carry a third more water than the rate. */
static void test_snow_follows_its_laws(void **state)
{
    const wk_world world = world_with(*state, OPTIONS(CALM));
    const wk_emitter snow = wk_precipitation_emitter(WK_SNOW, 2.0);
    const double slope = 2.55 * pow(2.0, -0.48);
    gather(&snow, &world, 2.5, &first);
    double over[2] = {0.0}, fall_m_s = 0.0, sway_m2_s2 = 0.0, water_mm3_m_s = 0.0;
    for (const wk_particle *p = first.particles; p < first.particles + first.count; p++) {
        const double melted_mm = cbrt(0.17 * pow(1e3 * p->diameter_m, 2.0));
        over[0] += melted_mm > 0.5;
        over[1] += melted_mm > 2.0;
        fall_m_s -= (melted_mm > 0.5) * p->velocity_m_s[2];
        water_mm3_m_s -= WK_PI / 6.0 * pow(melted_mm, 3.0) * p->velocity_m_s[2];
        sway_m2_s2 += pow(p->velocity_m_s[0], 2.0) / first.count;
    }
    CHECK_NEAR(over[1] / over[0] / exp(-1.5 * slope), 1.0, 0.1);
    CHECK_NEAR(3.6e-3 * water_mm3_m_s / ball_m3(2.5), 2.0, 0.2);
    CHECK_NEAR(fall_m_s / over[0], 1.0, 0.1);
    CHECK_BETWEEN(sqrt(sway_m2_s2), 0.1, 0.5);
}

/* These two are scaled to their rate, so the water that they carry down must come to it. */
static void test_drizzle_and_hail_carry_their_rate(void **state)
{
    const wk_world world = world_with(*state, OPTIONS(CALM));
    static const struct {
        wk_precipitation kind;
        double rate_mm_h, radius_m;
    } cases[] = {{WK_DRIZZLE, 0.4, 0.7}, {WK_HAIL, 8.0, 18.0}};
    for (int i = 0; i < WK_COUNT(cases); i++) {
        const wk_emitter emitter = wk_precipitation_emitter(cases[i].kind, cases[i].rate_mm_h);
        gather(&emitter, &world, cases[i].radius_m, &first);
        double m4_s = 0.0;
        for (const wk_particle *p = first.particles; p < first.particles + first.count; p++)
            m4_s -= ball_m3(0.5 * p->diameter_m) * p->velocity_m_s[2];
        CHECK_NEAR(3.6e6 * m4_s / ball_m3(cases[i].radius_m) / cases[i].rate_mm_h, 1.0, 0.1);
    }
    const wk_emitter none = wk_precipitation_emitter(WK_PRECIPITATION_NONE, 5.0);
    gather(&none, &world, 1.0, &first);
    assert_int_equal(first.count, 0);
}

/* A camera 0.3 m north and 0.2 m up finds the same flakes, across the join of two slabs too. */
static void test_particles_are_fixed_in_the_world(void **state)
{
    wk_world world = world_with(*state, OPTIONS(CALM, "wind=200,8", "at=47,8,99.9"));
    const wk_emitter snow = wk_precipitation_emitter(WK_SNOW, 2.0);
    world.video_s = 86400.0;
    gather(&snow, &world, 0.6, &first);
    world.camera.lat_deg += 0.3 / 111e3;
    world.camera.altitude_m += 0.2;
    gather(&snow, &world, 1.0, &second);
    assert_true(first.count > 500);
    for (const wk_particle *p = first.particles; p < first.particles + first.count; p++) {
        assert_non_null(twin_in(&second, p));
        assert_memory_equal(twin_in(&second, p), p, sizeof *p);
    }
}

static void test_flakes_move_at_their_velocity_with_the_wind(void **state)
{
    wk_world world = world_with(*state, OPTIONS(CALM, "wind=270,6", "at=47,8,2"));
    const wk_emitter snow = wk_precipitation_emitter(WK_SNOW, 2.0);
    gather(&snow, &world, 1.0, &first);
    world.video_s = 0.002;
    gather(&snow, &world, 1.1, &second);
    double mean_m_s[2] = {0.0};
    for (const wk_particle *p = first.particles; p < first.particles + first.count; p++) {
        const wk_particle *later = twin_in(&second, p);
        assert_non_null(later);
        for (int i = 0; i < 3; i++)
            CHECK_NEAR((later->position_m[i] - p->position_m[i]) / 0.002, p->velocity_m_s[i], 0.05);
        assert_true(later->turns > p->turns);
        for (int i = 0; i < 2; i++)
            mean_m_s[i] += p->velocity_m_s[i] / first.count;
    }
    CHECK_NEAR(mean_m_s[0], 6.0, 0.1);
    CHECK_NEAR(mean_m_s[1], 0.0, 0.1);
}

static wk_emitter fountain(const wk_world *world, double diameter_m, double density_kg_m3)
{
    return (wk_emitter){.shape = WK_EMITTER_POINT,
                        .kind = {.sizes = {.least_m = diameter_m, .most_m = diameter_m},
                                 .forces = {.density_kg_m3 = density_kg_m3},
                                 .lifetime_s = 2.0},
                        .per_s = 1000.0,
                        .lat_deg = world->camera.lat_deg,
                        .lon_deg = world->camera.lon_deg,
                        .altitude_m = world->camera.altitude_m};
}

/* Stokes's law for dust, and Gunn and Kinzer's (1949) measurements for drops that are still round.
 */
static void test_gravity_and_drag_give_terminal_speeds(void **state)
{
    const wk_world world = world_with(*state, OPTIONS(CALM));
    static const double cases[][3] = {{1e-5, 2500.0, 2500.0 * 9.81 * 1e-10 / (18.0 * 1.8e-5)},
                                      {0.5e-3, 1000.0, 2.06},
                                      {1e-3, 1000.0, 4.03},
                                      {2e-3, 1000.0, 6.49}};
    for (int i = 0; i < WK_COUNT(cases); i++) {
        wk_emitter emitter = fountain(&world, cases[i][0], cases[i][1]);
        emitter.kind.lifetime_s = 10.0;
        gather(&emitter, &world, INFINITY, &first);
        for (const wk_particle *p = first.particles; p < first.particles + first.count; p++)
            if (p->age_s > 5.0)
                CHECK_NEAR(-p->velocity_m_s[2], cases[i][2], 0.06 * cases[i][2]);
    }
}

static void test_heavy_balls_fly_in_parabolas(void **state)
{
    const wk_world world = world_with(*state, OPTIONS(CALM));
    wk_emitter cannon = fountain(&world, 1.0, 8000.0);
    cannon.launch_m_s[2] = 10.0;
    gather(&cannon, &world, INFINITY, &first);
    CHECK_NEAR(first.count, 2000, 1);
    for (const wk_particle *p = first.particles; p < first.particles + first.count; p++)
        CHECK_NEAR(p->position_m[2] - cannon.altitude_m, (10.0 - 4.903 * p->age_s) * p->age_s,
                   0.15);
}

static void test_a_burst_fills_its_box_and_dies(void **state)
{
    wk_world world = world_with(*state, OPTIONS(CALM));
    wk_emitter burst = fountain(&world, 0.01, 1.2); /* as dense as the air */
    burst.shape = WK_EMITTER_BOX;
    burst.size_m[2] = 12.0;
    burst.start_s = 5.0;
    burst.duration_s = 1.0;
    static const double alive[][2] = {{4.9, 0}, {5.5, 500}, {7.75, 250}, {8.1, 0}, {6.5, 1000}};
    for (int i = 0; i < WK_COUNT(alive); i++) {
        world.video_s = alive[i][0];
        gather(&burst, &world, INFINITY, &first);
        CHECK_NEAR(first.count, alive[i][1], 1);
    }
    gather(&burst, &world, 6.0, &first);
    CHECK_NEAR(first.count, 1000, 1);
    gather(&burst, &world, 3.0, &first);
    CHECK_NEAR(first.count, 500, 50);
}

static void test_mortal_particles_in_the_air_are_renewed(void **state)
{
    wk_world world = world_with(*state, OPTIONS(CALM));
    wk_emitter motes = fountain(&world, 0.002, 1.2);
    motes.shape = WK_EMITTER_AIR;
    motes.per_m3 = 100.0;
    gather(&motes, &world, 2.0, &first);
    world.video_s = 0.25 * motes.kind.lifetime_s;
    gather(&motes, &world, 2.0, &second);
    double left = 0.0;
    for (int i = 0; i < first.count; i++)
        left += twin_in(&second, &first.particles[i]) != NULL;
    CHECK_NEAR(second.count / ball_m3(2.0), 100.0, 6.0);
    CHECK_NEAR(left / first.count, 0.75, 0.03);
}

static void test_bad_emitters_are_refused(void **state)
{
    const wk_world world = world_with(*state, OPTIONS(CALM));
    const wk_emitter good = fountain(&world, 0.01, 1000.0);
    wk_error err;
    wk_emitter bad;
#define REFUSED(change, part)                                                                      \
    bad = good;                                                                                    \
    bad.change;                                                                                    \
    check_failure(wk_scene_add_emitter(*state, &bad, &err), &err, part)
    REFUSED(kind.sizes.most_m = 0.005, "kind.sizes.most_m is 0.005; expected 0.01 to");
    REFUSED(kind.look.albedo[2] = NAN, "kind.look.albedo is");
    REFUSED(kind.lifetime_s = 0.0, "kind.lifetime_s is 0");
    REFUSED(per_s = 1e6, "per_s is 1e+06; expected 0 to 500000");
    REFUSED(shape = (wk_emitter_shape)7, "shape is 7");
    bad = wk_precipitation_emitter(WK_RAIN, 5.0);
    check_failure(wk_emitter_visit(&bad, &world, 1e3, keep, &first, &err), &err, "radius is 1000");
    bad.per_m3 = 1e12;
    check_failure(wk_scene_add_emitter(*state, &bad, &err), &err, "per_m3 is 1e+12");

    for (int i = 0; i < WK_MAX_EMITTERS; i++)
        CHECK_OK(wk_scene_add_emitter(*state, &good, &err), &err);
    check_failure(wk_scene_add_emitter(*state, &good, &err), &err, "at most 16");
    assert_int_equal(resolved(*state).emitter_count, WK_MAX_EMITTERS);
    CHECK_OK(wk_scene_add_emitter(*state, NULL, &err), &err);
    assert_int_equal(resolved(*state).emitter_count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_rain_follows_its_laws),
        SCENE_TEST(test_snow_follows_its_laws),
        SCENE_TEST(test_drizzle_and_hail_carry_their_rate),
        SCENE_TEST(test_particles_are_fixed_in_the_world),
        SCENE_TEST(test_flakes_move_at_their_velocity_with_the_wind),
        SCENE_TEST(test_gravity_and_drag_give_terminal_speeds),
        SCENE_TEST(test_heavy_balls_fly_in_parabolas),
        SCENE_TEST(test_a_burst_fills_its_box_and_dies),
        SCENE_TEST(test_mortal_particles_in_the_air_are_renewed),
        SCENE_TEST(test_bad_emitters_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
