/* The optics of droplets and ice against published values, and the stored tables against both. */
#include "base/numbers.h"
#include "light/particles.h"
#include "optics/optics.h"
#include "support/check.h"

enum {
    RED,
    GREEN,
    BLUE
};

static double per_sr_at(const wk_phase *phase, int channel, double angle_deg)
{
    double across;
    const double *ends =
        &phase->per_sr[channel][wk_phase_interval(cos(angle_deg * WK_RAD_PER_DEG), &across)];
    return ends[0] + across * (ends[1] - ends[0]);
}

/* Where a channel is brightest or, given a span, where it gains most over that span. */
static double best_deg(const wk_phase *phase, int channel, double from_deg, double to_deg,
                       double span_deg)
{
    double best = -INFINITY, found_deg = NAN;
    for (int i = 0; i <= 400; i++) {
        const double deg = from_deg + (to_deg - from_deg) * i / 400.0;
        const double before = span_deg > 0 ? per_sr_at(phase, channel, deg - span_deg / 2) : 0;
        const double score = per_sr_at(phase, channel, deg + span_deg / 2) - before;
        found_deg = score > best ? deg : found_deg;
        best = fmax(best, score);
    }
    return found_deg;
}

static wk_phase phase_of(wk_genus genus, double radius_um)
{
    wk_phase phase;
    wk_phase_of_particles(wk_particles_of(&(wk_layer){.genus = genus, .radius_um = radius_um}),
                          &phase);
    return phase;
}

static void check_alike(const wk_phase *a, const wk_phase *b, double from_deg, double tolerance)
{
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < PHASE_COLUMNS; i++)
            if (wk_phase_cos_angle(i) <= cos(from_deg * WK_RAD_PER_DEG))
                CHECK_NEAR(a->per_sr[c][i] / b->per_sr[c][i], 1.0, tolerance);
}

/* Bohren and Huffman (1983, appendix A), and the test cases of Wiscombe (1979). */
static void single_spheres_match_published_values(void **state)
{
    (void)state;
    CHECK_NEAR(mie_sphere(2.0 * WK_PI * 0.525 / 0.6328, 1.55).efficiency, 3.10543, 1e-5);
    CHECK_NEAR(mie_sphere(10.0, 0.75).efficiency, 2.232265, 1e-5);
    CHECK_NEAR(mie_sphere(10.0, 0.75).asymmetry, 0.896473, 1e-5);
    CHECK_NEAR(mie_sphere(1000.0, 0.75).efficiency, 1.997908, 1e-5);
    CHECK_NEAR(mie_sphere(1000.0, 0.75).asymmetry, 0.844944, 1e-5);
}

/* Its radii go as r^6 exp(-1.5 r), in light of 700 nm. */
static void cloud_c1_matches_deirmendjian(void **state)
{
    (void)state;
    FILE *file = fopen(test_data("les/i3rc/C.1_PF"), "r");
    assert_non_null(file);
    wk_phase phase = {0};
    add_droplet_light(&phase, (droplets){6.0, 1.0 / 9.0}, 700.0, 1.33, (double[3]){1, 1, 1});
    sums_to_phase(&phase);
    int count = 0;
    double sum = 0.0, worst = 0.0;
    for (char line[80], *rest; fgets(line, sizeof line, file); count++) {
        const double angle_deg = strtod(line, &rest), per_sr = strtod(rest, NULL) / (4.0 * WK_PI);
        const double error = fabs(per_sr_at(&phase, GREEN, angle_deg) / per_sr - 1.0);
        sum += error;
        worst = fmax(worst, error);
    }
    fclose(file);
    print_message("C.1: mean error %.1f%%, worst %.1f%%, asymmetry %.4f\n", 100.0 * sum / count,
                  100.0 * worst, wk_phase_asymmetry(&phase));
    assert_int_equal(count, 1801);
    CHECK_BETWEEN(sum / count, 0.0, 0.01);
    CHECK_BETWEEN(worst, 0.0, 0.05);
    CHECK_NEAR(wk_phase_asymmetry(&phase), 0.848, 0.002);
}

static void stored_droplets_match_the_tool(void **state)
{
    (void)state;
    wk_phase made, stored = phase_of(WK_FOG, 2.0);
    droplet_phase(2.0, &made);
    check_alike(&stored, &made, 0.0, 0.002);

    /* Half way between two stored radii. */
    stored = phase_of(WK_FOG, 4.36);
    droplet_phase(4.36, &made);
    check_alike(&stored, &made, 0.0, 0.15);
    CHECK_NEAR(wk_phase_asymmetry(&stored), wk_phase_asymmetry(&made), 0.001);
}

/* With fewer rays than the table had. Diffraction adds little beyond 20 degrees. */
static void stored_ice_matches_the_tool(void **state)
{
    (void)state;
    wk_phase rough, mixed, stored;
    prism_phases(40000, &rough, &mixed);
    for (int k = 0; k < 2; k++) {
        wk_phase_of_particles((wk_particles){true, 100.0, k * MOST_SMOOTH_SHARE}, &stored);
        for (int deg = 10; deg < 170; deg += 15)
            CHECK_NEAR(2.0 * per_sr_at(&stored, GREEN, deg) /
                           per_sr_at(k ? &mixed : &rough, GREEN, deg),
                       1.0, 0.15);
    }
}

static double red_ring_deg(const wk_phase *phase, double most_deg)
{
    wk_phase redness = *phase;
    for (int i = 0; i < PHASE_COLUMNS; i++)
        redness.per_sr[RED][i] /= phase->per_sr[GREEN][i];
    return 180.0 - best_deg(&redness, RED, 180.0 - most_deg, 180.0, 0);
}

static void droplets_make_a_fogbow_and_a_glory(void **state)
{
    (void)state;
    const wk_phase cloud = phase_of(WK_STRATOCUMULUS, 10.0), fog = phase_of(WK_FOG, 5.0);
    CHECK_NEAR(wk_phase_asymmetry(&cloud), 0.864, 0.005); /* Hansen and Travis 1974 */
    CHECK_NEAR(best_deg(&cloud, GREEN, 120, 165, 0), 142.0, 1.0);
    CHECK_BETWEEN(best_deg(&fog, GREEN, 120, 165, 0), 143.0, 147.0);
    /* The glory's first red ring has a radius of about 24 degrees over the radius in um (Laven
     * 2005). */
    CHECK_NEAR(red_ring_deg(&cloud, 3.5), 2.4, 0.3);
    CHECK_NEAR(red_ring_deg(&fog, 7.0), 4.8, 0.6);
}

/* Straight ahead, Airy's pattern has x^2 / 4 pi, and it holds half of the light. */
static void the_forward_peak_follows_the_radius(void **state)
{
    (void)state;
    for (int radius_um = 4; radius_um <= 12; radius_um++) {
        const wk_phase phase = phase_of(WK_CUMULUS, radius_um);
        const double size = 2.0 * WK_PI * radius_um / 0.55;
        CHECK_NEAR(phase.per_sr[GREEN][0] / (size * size / (8.0 * WK_PI)), 1.05, 0.12);
    }
}

static double halo_contrast(wk_genus genus)
{
    const wk_phase phase = phase_of(genus, NAN);
    return per_sr_at(&phase, GREEN, 22.5) / per_sr_at(&phase, GREEN, 20.0);
}

/* Prisms of 60 and 90 degrees with an index of 1.31 bend light by at least 21.8 and 45.7. */
static void ice_makes_halos(void **state)
{
    (void)state;
    const wk_phase phase = phase_of(WK_CIRROSTRATUS, NAN);
    CHECK_NEAR(best_deg(&phase, GREEN, 15, 30, 0.5), 21.8, 0.2);
    CHECK_NEAR(best_deg(&phase, GREEN, 40, 52, 1.0), 45.7, 0.5);
    CHECK_BETWEEN(best_deg(&phase, BLUE, 15, 30, 0.5) - best_deg(&phase, RED, 15, 30, 0.5), 0.2,
                  0.7);
    CHECK_BETWEEN(halo_contrast(WK_CIRROSTRATUS), 1.5, 5.0);
    CHECK_BETWEEN(halo_contrast(WK_CIRRUS), 1.0, 1.5);
    CHECK_BETWEEN(halo_contrast(WK_CIRROCUMULUS), 0.7, 1.0);

    /* Satellites and aircraft find about 0.75 in cirrus. */
    const wk_phase cirrus = phase_of(WK_CIRRUS, NAN);
    CHECK_NEAR(wk_phase_asymmetry(&cirrus), 0.76, 0.03);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(single_spheres_match_published_values),
        cmocka_unit_test(cloud_c1_matches_deirmendjian),
        cmocka_unit_test(stored_droplets_match_the_tool),
        cmocka_unit_test(stored_ice_matches_the_tool),
        cmocka_unit_test(droplets_make_a_fogbow_and_a_glory),
        cmocka_unit_test(the_forward_peak_follows_the_radius),
        cmocka_unit_test(ice_makes_halos),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
