/* The painted sky: its formula, its blend through the day, its light and its mesh. */
#include "base/numbers.h"
#include "support/render.h"

/* Red overhead and blue all round by day; green at dawn, white at dusk and yellow at night. */
#define PAINTED                                                                                    \
    "sky=dome", "weather=clear", "at=46,8", "dome-day=#FF0000, 0000ff", "dome-dawn=00ff00,00ff00", \
        "dome-dusk=ffffff,ffffff", "dome-night=ffff00,ffff00", "dome-luminance=0.2,0.8"
#define WHITE_CD_M2 (0.18 * 133100.0)

static wk_dome_mesh mesh_of(wk_world world)
{
    wk_error err;
    wk_dome_mesh mesh;
    CHECK_OK(wk_dome_mesh_create(&world, &mesh, &err), &err);
    return mesh;
}

/* With the sun 30 degrees up in the east, and factors of 1 and 2. */
static void check_formula(const float colour[3], double white, double east, double up,
                          double tolerance)
{
    const double near = fmax(east * sqrt(0.75) + up * 0.5, 0.0), high = pow(up, 0.2);
    const double glow = 0.8 * (1.0 + near * near);
    CHECK_NEAR(colour[0] / white, glow * high, tolerance);
    CHECK_NEAR(colour[1] / white, 0.0, tolerance);
    CHECK_NEAR(colour[2] / white, glow * (1.0 - high), tolerance);
}

static void the_picture_and_the_mesh_follow_the_formula(void **state)
{
    const wk_world world =
        world_with(*state, OPTIONS(PAINTED, "dome-sun=1,2", "sun=90,30", "look=0,0",
                                   "projection=panorama", "size=72x36", "quality=draft"));
    float *radiance = draw_floats(world, WK_PASS_RADIANCE);
    for (size_t row = 0; row < 16; row++) {
        for (size_t column = 0; column < 72; column++) {
            const double up = (87.5 - 5.0 * (double)row) * WK_RAD_PER_DEG;
            const double bearing = (5.0 * (double)column - 177.5) * WK_RAD_PER_DEG;
            check_formula(radiance + 3 * (72 * row + column), WHITE_CD_M2, sin(bearing) * cos(up),
                          sin(up), 0.01);
        }
    }
    free(radiance);

    wk_dome_mesh mesh = mesh_of(world);
    for (const wk_dome_vertex *v = mesh.vertices; v < mesh.vertices + mesh.vertex_count; v++)
        check_formula(v->colour, 1.0, v->position[0], v->position[2], 1e-5);
    wk_dome_mesh_destroy(&mesh);
}

static wk_dome_vertex zenith_under(wk_world world, double azimuth_deg, double elevation_deg)
{
    world.sun.azimuth_deg = azimuth_deg;
    world.sun.elevation_deg = elevation_deg;
    wk_dome_mesh mesh = mesh_of(world);
    const wk_dome_vertex zenith = mesh.vertices[0];
    wk_dome_mesh_destroy(&mesh);
    return zenith;
}

static void the_day_has_four_colours_and_no_jump(void **state)
{
    static const double moments[][5] = {{0, -30, 0.2, 0.2, 0.0},
                                        {90, -0.833, 0.0, 0.5, 0.0},
                                        {180, 30, 0.8, 0.0, 0.0},
                                        {270, -0.833, 0.5, 0.5, 0.5}};
    const wk_world world = world_with(*state, OPTIONS(PAINTED, "dome-sun=1,1", "dome-rings=1"));
    for (int i = 0; i < WK_COUNT(moments); i++)
        for (int c = 0; c < 3; c++)
            CHECK_NEAR(zenith_under(world, moments[i][0], moments[i][1]).colour[c],
                       moments[i][2 + c], 1e-6);

    /* Days whose midnight or noon is in twilight too, as near the poles. */
    for (int noon_deg = -4; noon_deg < 40; noon_deg += 4) {
        wk_dome_vertex last = zenith_under(world, 0.0, noon_deg - 24.0);
        for (int step = 1; step <= 3600; step++) {
            const double elevation_deg = noon_deg - 12.0 - 12.0 * cos(0.1 * step * WK_RAD_PER_DEG);
            const wk_dome_vertex now = zenith_under(world, 0.1 * step, elevation_deg);
            for (int c = 0; c < 3; c++)
                CHECK_NEAR(now.colour[c], last.colour[c], 0.01);
            last = now;
        }
    }
}

/* Under an even sky, matt ground has the sky's radiance times its albedo. */
static void the_dome_lights_ground_and_cloud_under_every_lighting(void **state)
{
    static const char *const lightings[] = {"lighting=single", "lighting=forward",
                                            "lighting=multiple", "lighting=path"};
    for (int i = 0; i < WK_COUNT(lightings); i++) {
        clear_scene(*state);
        const wk_world bare =
            world_with(*state, OPTIONS(PAINTED, lightings[i], "dome-sun=1,1", "sun=0,-40",
                                       "ground-albedo=0.3", "look=0,-90", "size=8x8"));
        const wk_world cloudy = world_with(
            *state, OPTIONS("cloud=stratocumulus:cover=1,base=500,top=2000", "at=46,8,4000"));
        float *ground = draw_floats(bare, WK_PASS_RADIANCE),
              *cloud = draw_floats(cloudy, WK_PASS_RADIANCE);
        double ground_red = 0.0, cloud_red = 0.0;
        for (size_t k = 0; k < 64; k++) {
            ground_red += ground[3 * k] / (64 * 0.2 * WHITE_CD_M2);
            cloud_red += cloud[3 * k] / (64 * 0.2 * WHITE_CD_M2);
            CHECK_NEAR(cloud[3 * k + 2], 0.0, 1e-3);
        }
        print_message("%s: ground %.3f, cloud %.3f\n", lightings[i], ground_red, cloud_red);
        CHECK_NEAR(ground_red, 0.3, 0.015);
        CHECK_BETWEEN(cloud_red, i < 2 ? 0.2 : 0.45, 1.0);
        free(ground);
        free(cloud);
    }
}

/* Positive if the triangle is anticlockwise from the middle. Nearly its area. */
static double inward_area(const wk_dome_mesh *mesh, const uint32_t corners[3])
{
    const float *a = mesh->vertices[corners[0]].position, *b = mesh->vertices[corners[1]].position,
                *c = mesh->vertices[corners[2]].position;
    double volume = 0.0;
    for (int i = 0; i < 3; i++)
        volume += a[i] * ((double)b[(i + 1) % 3] * c[(i + 2) % 3] -
                          (double)b[(i + 2) % 3] * c[(i + 1) % 3]);
    return -0.5 * volume;
}

static void the_mesh_covers_the_sky_with_like_triangles(void **state)
{
    wk_dome_mesh mesh = mesh_of(world_with(*state, OPTIONS("at=46,8", "dome-rings=20")));
    const wk_dome_vertex *vertex = mesh.vertices;
    for (int ring = 0; ring <= 20; ring++)
        for (int i = 0; i < (ring ? 8 * ring : 1); i++, vertex++)
            CHECK_NEAR(vertex->position[2], cos(ring * WK_PI / 40.0), 1e-6);
    assert_int_equal(vertex - mesh.vertices, mesh.vertex_count);

    double total_sr = 0.0;
    for (int i = 0; i < mesh.triangle_count; i++) {
        const double area_sr = inward_area(&mesh, mesh.triangles[i]);
        CHECK_BETWEEN(area_sr * mesh.triangle_count / (2.0 * WK_PI), 0.7, 1.3);
        total_sr += area_sr;
    }
    CHECK_NEAR(total_sr, 2.0 * WK_PI, 0.02);
    wk_dome_mesh_destroy(&mesh);
}

static void colours_are_srgb_and_bad_ones_are_named(void **state)
{
    wk_error err;
    wk_world world = world_with(*state, OPTIONS("at=46,8", "dome-day=bc0000,000008"));
    CHECK_NEAR(world.dome.colours[WK_DOME_DAY].zenith[0], 0.5029, 1e-4);
    CHECK_NEAR(world.dome.colours[WK_DOME_DAY].horizon[2], 0.00243, 1e-5);
    check_failure(wk_scene_set(*state, "dome-day", "blue,ffffff", &err), &err, "zenith is blue");
    check_failure(wk_scene_set(*state, "dome-day", "000000,1234567", &err), &err,
                  "horizon is 1234567");
    check_failure(wk_scene_set(*state, "dome-day", "000000", &err), &err, "ZENITH,HORIZON");

    wk_dome_mesh mesh;
    world.dome.rings = 0;
    check_failure(wk_dome_mesh_create(&world, &mesh, &err), &err, "0 rings");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(the_picture_and_the_mesh_follow_the_formula),
        SCENE_TEST(the_day_has_four_colours_and_no_jump),
        SCENE_TEST(the_dome_lights_ground_and_cloud_under_every_lighting),
        SCENE_TEST(the_mesh_covers_the_sky_with_like_triangles),
        SCENE_TEST(colours_are_srgb_and_bad_ones_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
