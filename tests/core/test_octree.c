/* Culling by the octree, against testing every box. */
#include "base/vector.h"
#include "splats/octree.h"
#include "support/check.h"

#define MOST_BOXES 1500

static float between(uint64_t *seed, double low, double high)
{
    return (float)(low + (high - low) * test_random(seed));
}

/* From specks to boxes that span the scene, in flat or deep fields; some repeat others. */
static void scatter(uint64_t *seed, wk_bounds *boxes, int count)
{
    const float width_m = powf(10.0f, between(seed, 2, 5.3)), depth = between(seed, 0, 1);
    for (int i = 0; i < count; i++) {
        const float size_m = width_m * powf(10.0f, between(seed, -4, 0.2)) * between(seed, 0, 1);
        for (int a = 0; a < 3; a++) {
            boxes[i].low_m[a] = between(seed, -width_m, width_m) * (a < 2 ? 1.0f : depth * depth);
            boxes[i].high_m[a] = boxes[i].low_m[a] + size_m * between(seed, 0, 1);
        }
        if (i > 0 && test_random(seed) < 0.1)
            boxes[i] = boxes[i / 20];
    }
}

static wk_frustum random_frustum(uint64_t *seed, const float near_m[3])
{
    wk_frustum f = {.plane_count = (int)between(seed, 0, 4.99),
                    .drop_per_m = test_random(seed) < 0.7 ? 7e-8f : 0.0f,
                    .reach_m = test_random(seed) < 0.3 ? between(seed, 0, 3e4) : 1e9f};
    for (int a = 0; a < 3; a++) {
        f.eye_m[a] = near_m[a] + between(seed, -100, 100);
        const float forward = between(seed, -1, 1);
        for (int i = 0; i < 4; i++)
            f.planes[i][a] = 0.5f * forward + between(seed, -1, 1);
    }
    f.planes[0][3] = test_random(seed) < 0.2 ? between(seed, 0, 500) : 0.0f;
    return f;
}

/* By the definition, in doubles, with a centimetre's margin for rounding. */
static bool sees_point(const wk_frustum *f, const wk_bounds *box, uint64_t *seed)
{
    double p[3];
    for (int a = 0; a < 3; a++)
        p[a] = box->low_m[a] + test_random(seed) * (box->high_m[a] - box->low_m[a]) - f->eye_m[a];
    bool sees = hypot(hypot(p[0], p[1]), p[2]) < f->reach_m - 0.01;
    p[2] -= f->drop_per_m * (p[0] * p[0] + p[1] * p[1]);
    for (int i = 0; i < f->plane_count; i++) {
        const float *n = f->planes[i];
        sees &= n[0] * p[0] + n[1] * p[1] + n[2] * p[2] + n[3] > 0.01;
    }
    return sees;
}

/* Gives how many it found. */
static int check_view(wk_octree *tree, const wk_bounds *boxes, int count, uint64_t *seed)
{
    const wk_frustum f = random_frustum(seed, boxes[0].low_m);
    bool is_found[MOST_BOXES] = {false};
    int found;
    const wk_ranked *list = wk_octree_cull(tree, &f, &found);
    for (int i = 0; i < found; i++) {
        assert_false(is_found[list[i].index]);
        is_found[list[i].index] = true;
        float centre_m[3];
        wk_bounds_centre(&boxes[list[i].index], centre_m);
        CHECK_NEAR(list[i].key, wk_apart(centre_m, f.eye_m), 1e-6 * list[i].key);
        assert_true(i == 0 || list[i - 1].key <= list[i].key);
    }
    for (int i = 0; i < count; i++) {
        assert_int_equal(is_found[i], wk_frustum_meets(&f, &boxes[i]));
        assert_true(is_found[i] || !sees_point(&f, &boxes[i], seed));
    }
    return found;
}

static void test_finds_what_brute_force_finds_in_order(void **state)
{
    (void)state;
    static wk_bounds boxes[MOST_BOXES];
    uint64_t seed = 7;
    double tested = 0.0, found = 0.0;
    for (int scene = 0; scene < 60; scene++) {
        const int count = scene < 10 ? scene : (int)between(&seed, 10, MOST_BOXES - 1);
        scatter(&seed, boxes, count);
        wk_octree *tree = wk_octree_create(boxes, count);
        assert_non_null(tree);
        for (int view = 0; view < 10; view++) {
            found += check_view(tree, boxes, count, &seed);
            tested += count;
        }
        wk_octree_destroy(tree);
    }
    CHECK_BETWEEN(found / tested, 0.2, 0.7); /* so both answers were common */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_finds_what_brute_force_finds_in_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
