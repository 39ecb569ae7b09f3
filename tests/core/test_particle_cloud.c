/* Particles: their law, their boxes, their colour, and the way to cells and back. */
#include "support/render.h"
#include "support/volume.h"

#include "base/numbers.h"
#include "volumes/particle_grid.h"

#define WHITE .colour = {1, 1, 1}

static wk_particle_cloud *cloud_of(const wk_cloud_particle *particles, int count)
{
    wk_error err;
    wk_particle_cloud *cloud;
    CHECK_OK(wk_particle_cloud_create(&(wk_particle_cloud_desc){count, particles, 0}, &cloud, &err),
             &err);
    return cloud;
}

static double cross_section_m2(const wk_cloud_particle *particles, int count)
{
    double sum_m2 = 0.0;
    for (const wk_cloud_particle *p = particles; p < particles + count; p++)
        sum_m2 += pow(WK_PI / 2, 1.5) * pow(p->radius_m, 3) * p->density_per_m;
    return sum_m2;
}

static double sum_of(const float *values, const int size[3], const double cell_m[3])
{
    double sum = 0.0;
    for (int i = 0; i < size[0] * size[1] * size[2]; i++)
        sum += values[i];
    return sum * cell_m[0] * cell_m[1] * cell_m[2];
}

static void test_particles_are_grouped_by_cloud_and_checked(void **state)
{
    (void)state;
    wk_cloud_particle given[] = {{{0, 0, 900}, 10, 0.1f, WHITE, .cloud = 7},
                                 {{1, 0, 900}, 10, 0.1f, WHITE, .cloud = 2},
                                 {{100, 0, 900}, 20, 0.1f, WHITE, .cloud = 7}};
    wk_particle_cloud *cloud = cloud_of(given, 3);
    int count;
    const wk_particle_group *groups = wk_particle_cloud_groups(cloud, &count);
    assert_true(count == 2 && groups[1].first == 1 && groups[1].count == 2);
    assert_true(groups[1].low_m[0] == -17.5f && groups[1].high_m[0] == 135.0f);
    assert_true(wk_particle_cloud_contents(cloud)->particles[2].radius_m == 20.0f);
    wk_particle_cloud_destroy(cloud);

    wk_error err;
    given[1].radius_m = NAN;
    check_failure(wk_particle_cloud_create(&(wk_particle_cloud_desc){3, given, 0}, &cloud, &err),
                  &err, "the radius of particle 1 is nan");
    assert_null(cloud);
}

/* The tolerance is for the 1% that is moved in from beyond its reach, and the cells' own width. */
static void test_a_particle_falls_off_as_a_gaussian(void **state)
{
    (void)state;
    static float values[40 * 40 * 40];
    const wk_cloud_particle p = {{203, 198, 211}, 100, 0.05f, WHITE};
    const wk_particle_grid grid = {{40, 40, 40}, {0}, {10, 10, 10}, false};
    wk_particles_deposit(&p, 1, WK_UNCOLOURED, &grid, NULL, values);
    for (int n = 0; n < WK_COUNT(values); n++) {
        const int at[3] = {n % 40, n / 40 % 40, n / 1600};
        double square_m2 = 0.0;
        for (int a = 0; a < 3; a++)
            square_m2 += pow(10 * at[a] + 5.0 - p.centre_m[a], 2);
        CHECK_NEAR(values[n], 0.05 * exp(-2 * square_m2 / 1e4), 0.05 * 0.01);
    }
}

/* From far smaller than a cell to larger than the grid, and some outside it. */
static void test_cells_keep_the_cross_section(void **state)
{
    (void)state;
    uint64_t seed = 3;
    wk_pool *pool = wk_pool_create(3);
    for (int trial = 0; trial < 300; trial++) {
        float values[12 * 12 * 12] = {0};
        wk_particle_grid grid = {.is_periodic = trial % 2};
        wk_cloud_particle p = {.radius_m = (float)exp(random_between(&seed, -2, 9)),
                               .density_per_m = 0.1f};
        for (int a = 0; a < 3; a++) {
            grid.size[a] = (int)random_between(&seed, 1, 13);
            grid.cell_m[a] = random_between(&seed, 5, 50);
            p.centre_m[a] = (float)random_between(&seed, -200, 600);
        }
        wk_particles_deposit(&p, 1, WK_UNCOLOURED, &grid, pool, values);
        CHECK_NEAR(sum_of(values, grid.size, grid.cell_m) / cross_section_m2(&p, 1), 1.0, 1e-5);
    }
    wk_pool_destroy(pool);
}

static void test_a_box_is_filled_evenly_by_count_size_and_extinction(void **state)
{
    const wk_world world = world_with(
        *state, OPTIONS("terrain=flat", "cloud=boxes:box=100/200/2000/300/900/200/90,count=4000,"
                                        "size=60,extinction=0.02,color=ff0080"));
    const wk_volume_use *use = &world.weather.layers[0].volume;
    const wk_particle_cloud_desc *desc = wk_particle_cloud_contents(use->particles);
    assert_int_equal(desc->count, 4000);
    const double centre_m[3] = {100, 200, 2000}, half_m[3] = {450, 150, 100};
    int quarters[3][4] = {0};
    for (const wk_cloud_particle *p = desc->particles; p < desc->particles + 4000; p++) {
        for (int a = 0; a < 3; a++) {
            const double place = (p->centre_m[a] - centre_m[a]) / half_m[a];
            CHECK_BETWEEN(place, -1.0001, 1.0001);
            quarters[a][(int)(1.999 * place + 2)]++;
        }
        CHECK_BETWEEN(p->radius_m, 20, 60);
        assert_true(p->colour[0] == 1.0f && p->colour[1] == 0.0f);
        CHECK_NEAR(p->colour[2], 0.2159, 1e-4);
    }
    for (int a = 0; a < 3; a++)
        for (int n = 0; n < 4; n++) /* four standard deviations */
            CHECK_NEAR(quarters[a][n], 1000, 110);
    const double expected_m2 = 0.02 * 300 * 900 * 200;
    const wk_volume_desc *cells = wk_volume_contents(use->data);
    CHECK_NEAR(cross_section_m2(desc->particles, 4000) / expected_m2, 1.0, 1e-5);
    CHECK_NEAR(sum_of(cells->extinction_per_m, cells->size, cells->cell_m) / expected_m2, 1.0,
               1e-4);
}

static void test_a_volume_becomes_particles_with_its_cross_section(void **state)
{
    (void)state;
    static field f;
    uint64_t seed = 11;
    for (int trial = 0; trial < 30; trial++) {
        wk_error err;
        wk_volume *volume;
        wk_particle_cloud *cloud;
        make_field(&f, &seed);
        f.desc.levels_m = NULL;
        const int most = 1 + trial * trial;
        CHECK_OK(wk_volume_create(&f.desc, &volume, &err), &err);
        CHECK_OK(wk_particle_cloud_from_volume(volume, most, &cloud, &err), &err);
        const wk_particle_cloud_desc *desc = wk_particle_cloud_contents(cloud);
        CHECK_BETWEEN(desc->count, 1, most);
        CHECK_NEAR(cross_section_m2(desc->particles, desc->count) /
                       sum_of(f.values, f.desc.size, f.desc.cell_m),
                   1.0, 1e-5);
        wk_particle_cloud_destroy(cloud);
        wk_volume_destroy(volume);
    }
}

static void stage_pair(wk_scene *scene, bool is_coloured)
{
    const float other = is_coloured ? 0.25f : 1.0f;
    const wk_cloud_particle pair[] = {{{-500, 0, 2000}, 200, 0.02f, .colour = {1, other, other}},
                                      {{500, 0, 2000}, 200, 0.02f, .colour = {other, other, 1}}};
    wk_error err;
    clear_scene(scene);
    CHECK_OK(wk_scene_add_particles(scene, cloud_of(pair, 2), "detail=0", &err), &err);
    CHECK_OK(try_options(scene,
                         OPTIONS("at=47,8", "sky=none", "ground-albedo=0", "projection=map",
                                 "extent=2km", "size=10x2", "sun=180,60", "phase=hg:0.5"),
                         &err),
             &err);
}

/* Pixels 2 and 7 of each row pass 100 m from the centres. Cells blur the particle by 6%. */
static void test_a_ray_gains_the_stated_optical_depth(void **state)
{
    stage_pair(*state, false);
    float *depths = draw_floats(resolved(*state), WK_PASS_CLOUD_OPTICAL_DEPTH);
    const double expected = sqrt(WK_PI / 2) * 200 * 0.02 * exp(-2 * 0.25);
    CHECK_NEAR(depths[2] / expected, 1.0, 0.06);
    CHECK_NEAR(depths[17] / expected, 1.0, 0.06);
    free(depths);
}

static void test_colour_multiplies_the_light_of_each_particle(void **state)
{
    const char *const lightings[] = {"lighting=multiple", "lighting=path"};
    for (int n = 0; n < 2; n++) {
        float *light[2];
        for (int is_coloured = 0; is_coloured < 2; is_coloured++) {
            stage_pair(*state, is_coloured);
            const wk_world world = world_with(*state, OPTIONS(lightings[n], "samples=1024"));
            light[is_coloured] = draw_floats(world, WK_PASS_RADIANCE);
        }
        for (int side = 0; side < 2; side++) {
            const int pixel = side ? 7 : 2, own = 2 * side;
            const float *white = &light[0][3 * pixel], *coloured = &light[1][3 * pixel];
            for (int c = 0; c < 3; c++)
                CHECK_NEAR(coloured[c] / coloured[own], c == own ? 1.0 : 0.25, 0.002);
            /* Samples go by contrast, and so differ between the two pictures; paths do too. */
            CHECK_NEAR(coloured[own] / white[own], 1.0, 0.15);
        }
        free(light[0]);
        free(light[1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_particles_are_grouped_by_cloud_and_checked),
        cmocka_unit_test(test_a_particle_falls_off_as_a_gaussian),
        cmocka_unit_test(test_cells_keep_the_cross_section),
        SCENE_TEST(test_a_box_is_filled_evenly_by_count_size_and_extinction),
        cmocka_unit_test(test_a_volume_becomes_particles_with_its_cross_section),
        SCENE_TEST(test_a_ray_gains_the_stated_optical_depth),
        SCENE_TEST(test_colour_multiplies_the_light_of_each_particle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
