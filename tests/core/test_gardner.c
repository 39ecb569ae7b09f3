/* Gardner's textures, and the laws of his ellipsoids and sheets. */
#include "support/scene.h"

#include "base/numbers.h"
#include "models/ellipsoids/bake.h"

#define SIDE WK_PATCH_SIDE

/* As published, with the amplitudes 1, 0.707, ... */
static double published(const wk_texture *t, const double at_m[3])
{
    const double x = at_m[0] - t->origin_m[0], y = at_m[1] - t->origin_m[1];
    const double z = at_m[2] - t->origin_m[2];
    double fx = 2 * WK_PI / t->wavelength_m[0], fy = 2 * WK_PI / t->wavelength_m[1];
    double c = 1.0, total = 0.0, along_x = 0.0, along_y = 0.0;
    for (int i = 0; i < t->terms; i++, fx *= 2, fy *= 2, c *= 0.707) {
        along_x += c * sin(fx * x + WK_PI / 2 * sin(fy * y / 2) + WK_PI * sin(fx * z / 2));
        along_y += c * sin(fy * y + WK_PI / 2 * sin(fx * x / 2) + WK_PI * sin(fx * z / 2));
        total += c;
    }
    const double t0 = t->offset * total;
    return (along_x + t0) * (along_y + t0) / ((total + t0) * (total + t0));
}

static float *cube_of(const wk_texture *texture, const double first_m[3], const double step_m[3],
                      int levels)
{
    static wk_texture_patch patch;
    static float values[SIDE * SIDE * SIDE];
    wk_texture_patch_fill(&patch, texture, first_m, step_m, (int[]){SIDE, SIDE, levels});
    for (int row = 0; row < SIDE * levels; row++)
        wk_texture_row(&patch, row % SIDE, row / SIDE, 0, SIDE, values + (ptrdiff_t)row * SIDE);
    return values;
}

static void test_the_spectral_texture_is_the_published_one(void **state)
{
    (void)state;
    const wk_texture texture = {
        .terms = 7, .wavelength_m = {700, 1400}, .offset = 0.6, .origin_m = {10, -300, 55}};
    const double first_m[3] = {-40e3, 900, 2000}, step_m[3] = {13, 29, 41};
    const float *values = cube_of(&texture, first_m, step_m, 4);
    for (int n = 0; n < 4 * SIDE * SIDE; n++) {
        const int at[3] = {n % SIDE, n / SIDE % SIDE, n / SIDE / SIDE};
        double at_m[3];
        for (int a = 0; a < 3; a++)
            at_m[a] = first_m[a] + at[a] * step_m[a];
        CHECK_NEAR(values[n], published(&texture, at_m), 1e-5);
    }
}

/* So one threshold serves both. Steps of 0.618 wavelengths make the samples nearly independent. */
static void test_perlin_has_the_spectral_mean_and_spread(void **state)
{
    (void)state;
    double means[3], deviations[3];
    for (int n = 0; n < 3; n++) {
        const wk_texture texture = {.kind = n ? WK_TEXTURE_PERLIN : WK_TEXTURE_SPECTRAL,
                                    .terms = 4,
                                    .wavelength_m = {100, 100},
                                    .offset = 1.0,
                                    .falloff = 0.7,
                                    .is_folded = n == 2};
        const float *values = cube_of(&texture, (double[3]){0}, (double[]){61.8, 73.2, 41.4}, SIDE);
        double sum = 0.0, squares = 0.0;
        for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
            assert_true(values[i] <= 1.0f);
            sum += values[i] / (double)(SIDE * SIDE * SIDE);
            squares += values[i] * values[i] / (double)(SIDE * SIDE * SIDE);
        }
        means[n] = sum;
        deviations[n] = sqrt(squares - sum * sum);
        CHECK_NEAR(means[n], means[0], 0.01);
        CHECK_NEAR(deviations[n] / deviations[0], 1.0, 0.05);
    }
}

/* Gradient noise is 0 at its nodes, and smooth across them. */
static void test_perlin_is_gradient_noise_that_repeats(void **state)
{
    (void)state;
    const wk_texture texture = {.kind = WK_TEXTURE_PERLIN,
                                .terms = 1,
                                .wavelength_m = {2, 2},
                                .offset = 1.0,
                                .origin_m = {0.37, 0.37, 0.37},
                                .falloff = 0.5,
                                .period = {2, 2}};
    const float *values = cube_of(&texture, (double[]){-3, -3, 0}, (double[]){0.125, 0.125, 1}, 1);
    double most = 0.0;
    for (int n = 0; n < SIDE * SIDE / 2; n++) {
        const int i = n % SIDE, j = n / SIDE;
        if (i % 8 == 0 && j % 8 == 0)
            CHECK_NEAR(values[n], 0.25, 1e-5);
        if (i > 0 && i < SIDE - 1)
            CHECK_NEAR(values[n], 0.5 * (values[n - 1] + values[n + 1]), 0.08);
        CHECK_NEAR(values[n], values[(j + 32) * SIDE + (i + 32) % SIDE], 1e-5);
        most = fmax(most, fabs(values[n] - 0.25));
    }
    CHECK_BETWEEN(most, 0.15, 1.0);
}

/* It is turned to face east, so its long axis y runs east; then rolled, so that its x is up. */
static void test_an_ellipsoid_has_the_published_opacity(void **state)
{
    (void)state;
    const wk_shape shape = {{100, -50, 2000}, {200, 900, 400}, {90, 0, 90}, 0};
    const double radii_m[3] = {900, 400, 200};
    const wk_ellipsoid_look look = {WK_TEXTURE_SPECTRAL, 500, 4, 1.0, -0.2, 1.0, 0.4, 0.05, 7};
    const wk_model_box box = {{100, 70, 70}, {-1000, -700, 1720}, {22, 19, 8}, .is_whole = true};
    static float depths[100 * 70];
    const wk_ellipsoid_canvas canvas = {&box, calloc((size_t)100 * 70 * 70, sizeof(float)), depths,
                                        wk_pool_create(2)};
    wk_ellipsoids_bake(&shape, (double[]){-INFINITY}, 1, &look, &canvas);
    const wk_texture texture = wk_ellipsoid_texture(&shape, &look, box.cell_m[0]);
    int partial = 0;
    for (int n = 0; n < 100 * 70 * 70; n += 11) {
        const int at[3] = {n % 100, n / 100 % 70, n / 7000};
        double from_centre_m[3], g = 1.0;
        for (int a = 0; a < 3; a++) {
            from_centre_m[a] = box.corner_m[a] + (at[a] + 0.5) * box.cell_m[a] - shape.centre_m[a];
            g -= pow(from_centre_m[a] / radii_m[a], 2);
        }
        const double t = published(&texture, from_centre_m);
        const double opacity = wk_clamp((t + 0.2 - 1.2 * (1.0 - g)) / 0.4, 0.0, 1.0);
        CHECK_NEAR(canvas.extinction_per_m[n], 0.05 * opacity, 1e-5);
        partial += opacity > 0.0 && opacity < 1.0;
    }
    assert_true(partial > 500);
    wk_pool_destroy(canvas.pool);
    free(canvas.extinction_per_m);
}

static double column_depth(const wk_volume_desc *desc, int i, int j)
{
    double depth = 0.0;
    for (int k = 0; k < desc->size[2]; k++)
        depth += desc->extinction_per_m[((size_t)k * desc->size[1] + j) * desc->size[0] + i];
    return depth * desc->cell_m[2];
}

/* Its origin is random, but the share of columns at each opacity does not depend on that. */
static void test_a_sheet_has_the_published_opacity(void **state)
{
    const wk_world world = world_with(
        *state, OPTIONS("terrain=flat", "cloud=sheet:genus=stratus,texture=spectral,terms=1,"
                                        "offset=1,threshold=0.2,softness=0.4,wavelength=7km"));
    const wk_volume_desc *desc = wk_volume_contents(world.weather.layers[0].volume.data);
    const int columns = desc->size[0] * desc->size[1];
    double most = 0.0;
    for (int n = 0; n < columns; n++)
        most = fmax(most, column_depth(desc, n % desc->size[0], n / desc->size[0]));
    for (int step = 0; step < 4; step++) {
        const double opacity = 0.01 + 0.32 * step;
        double found = 0.0, expected = 0.0;
        for (int n = 0; n < columns; n++)
            found += column_depth(desc, n % desc->size[0], n / desc->size[0]) > opacity * most;
        const wk_texture one = {.terms = 1, .wavelength_m = {1, 1}, .offset = 1.0};
        uint64_t seed = 1;
        for (int n = 0; n < 40000; n++) {
            const double at_m[3] = {2 * test_random(&seed), 2 * test_random(&seed), 0};
            expected += (published(&one, at_m) - 0.2) / 0.4 > opacity;
        }
        CHECK_NEAR(found / columns, expected / 40000, 0.01);
    }
}

static void test_a_sheet_has_no_seam(void **state)
{
    for (int n = 0; n < 2; n++) {
        clear_scene(*state);
        const wk_world world = world_with(
            *state, OPTIONS("terrain=flat",
                            n ? "cloud=sheet:genus=stratus,bend=1"
                              : "cloud=sheet:genus=stratus,texture=spectral,stretch=2,bend=1"));
        const wk_volume_desc *desc = wk_volume_contents(world.weather.layers[0].volume.data);
        for (int axis = 0; axis < 2; axis++) {
            const int count = desc->size[axis];
            double at_seam = 0.0, inside = 0.0;
            for (int line = 0; line < count; line++) {
                double step = 0.0;
                for (int t = 0; t < desc->size[1 - axis]; t += 8) {
                    const int next = (line + 1) % count;
                    step += fabs(axis ? column_depth(desc, t, line) - column_depth(desc, t, next)
                                      : column_depth(desc, line, t) - column_depth(desc, next, t));
                }
                inside = fmax(inside, at_seam);
                at_seam = step;
            }
            CHECK_BETWEEN(at_seam, 1.0, inside);
        }
    }
}

static void test_linked_ellipsoids_share_a_flat_base(void **state)
{
#define PAIR "cloud=ellipsoids:flat=0.4,ellipsoid=-500/0/2000/400,ellipsoid=500/0/2200/400"
    const char *const clouds[] = {PAIR, PAIR "/cloud=1"};
    const double floors_m[2][2] = {{2000, 2000}, {1920, 2120}};
    for (int n = 0; n < 2; n++) {
        clear_scene(*state);
        const wk_world world = world_with(*state, OPTIONS("terrain=flat", clouds[n]));
        const wk_volume_desc *desc = wk_volume_contents(world.weather.layers[0].volume.data);
        const int *size = desc->size;
        double lowest_m[2] = {INFINITY, INFINITY};
        for (int i = size[0] * size[1] * size[2] - 1; i >= 0; i--) {
            const int level = i / (size[0] * size[1]);
            if (desc->extinction_per_m[i] > 0.0f)
                lowest_m[i % size[0] > size[0] / 2] = desc->corner_m[2] + level * desc->cell_m[2];
        }
        for (int side = 0; side < 2; side++)
            CHECK_NEAR(lowest_m[side], floors_m[n][side], 1.5 * desc->cell_m[2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_spectral_texture_is_the_published_one),
        cmocka_unit_test(test_perlin_has_the_spectral_mean_and_spread),
        cmocka_unit_test(test_perlin_is_gradient_noise_that_repeats),
        cmocka_unit_test(test_an_ellipsoid_has_the_published_opacity),
        SCENE_TEST(test_a_sheet_has_the_published_opacity),
        SCENE_TEST(test_a_sheet_has_no_seam),
        SCENE_TEST(test_linked_ellipsoids_share_a_flat_base),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
