/* Labels and tiles, seen through sources that note what they are asked. */
#include "support/scene.h"

#include "base/geodesy.h"

#define MOST_NAMES 60
#define LABEL_WIDTH_PX 30.0
#define LABEL_HEIGHT_PX 12.0
#define VIEW "at=47,8,100", "look=0,0", "size=160x90", "quality=draft", "exposure=0"

static const wk_place home = {47.0, 8.0};

typedef struct {
    int count;
    wk_offset places[MOST_NAMES]; /* from home; each ranks below the one before */
    wk_label drawn[MOST_NAMES];
} gazetteer;

static wk_status read_names(void *user, const wk_grid *region, wk_feature_visitor visit,
                            void *context, wk_error *err)
{
    const gazetteer *g = user;
    wk_status status = WK_OK;
    for (int i = g->count - 1; i >= 0 && status == WK_OK; i--) {
        const wk_offset at = wk_project((wk_place){region->anchor_lat_deg, region->anchor_lon_deg},
                                        wk_unproject(home, g->places[i]));
        const wk_feature feature = {{WK_FEATURE_LABEL, .name = "x", .rank = 100.0 - 0.25 * i},
                                    (double[]){at.east_m, at.north_m},
                                    (int[]){1},
                                    1};
        status = visit(context, &feature, err);
    }
    return status;
}

static wk_status measure(void *user, const wk_label *label, double size_px[2], wk_error *err)
{
    (void)user, (void)label, (void)err;
    size_px[0] = LABEL_WIDTH_PX;
    size_px[1] = LABEL_HEIGHT_PX;
    return WK_OK;
}

static wk_status note_label(void *user, const wk_label *label, uint8_t *pixels, int width,
                            int height, wk_error *err)
{
    (void)pixels, (void)width, (void)height, (void)err;
    ((gazetteer *)user)->drawn[lround(4.0 * (100.0 - label->look.rank))] = *label;
    return WK_OK;
}

static wk_renderer *create_renderer(void)
{
    wk_error err;
    wk_renderer *renderer;
    CHECK_OK(wk_renderer_create(&(wk_renderer_desc){WK_DEVICE_CPU, 1}, &renderer, &err), &err);
    return renderer;
}

static void draw_names(wk_scene *scene, gazetteer *g, const char *const *options)
{
    wk_error err;
    memset(g->drawn, 0, sizeof g->drawn);
    wk_scene_set_features(
        scene, &(wk_feature_source){read_names, measure, note_label, NULL, g, {46, 48, 7, 9}});
    const wk_world world = world_with(scene, options);
    wk_renderer *renderer = create_renderer();
    CHECK_OK(wk_render(renderer, &world, &err), &err);
    wk_renderer_destroy(renderer);
}

/* A plain at 500 m, and 2 km north of home a ridge 300 m higher, which ends due north of it. */
static wk_status read_ridge(void *user, const wk_grid *grid, float *heights_m, wk_error *err)
{
    (void)user, (void)err;
    const wk_offset origin =
        wk_project((wk_place){grid->anchor_lat_deg, grid->anchor_lon_deg}, home);
    for (int row = 0; row < grid->rows; row++) {
        for (int column = 0; column < grid->columns; column++) {
            const double x_m = grid->x_m + column * grid->cell_m - origin.east_m;
            const double y_m = grid->y_m + row * grid->cell_m - origin.north_m;
            *heights_m++ = 500.0f + (x_m < 0.0 && fabs(y_m - 2000.0) < 300.0 ? 300.0f : 0.0f);
        }
    }
    return WK_OK;
}

static void ground_cloud_and_fog_hide_labels(void **state)
{
    gazetteer g = {2, .places = {{-1500.0, 5000.0}, {1500.0, 5000.0}}};
    draw_names(*state, &g, OPTIONS(VIEW, "weather=clear"));
    assert_true(g.drawn[0].opacity == 1.0 && g.drawn[1].opacity == 1.0);
    CHECK_NEAR(g.drawn[1].x_px, 80.0 + 80.0 * 0.3 / tan(M_PI / 6.0), 0.1);
    draw_names(*state, &g, OPTIONS("visibility=2km"));
    assert_true(g.drawn[0].opacity == 0.0 && g.drawn[1].opacity == 0.0);

    clear_scene(*state);
    draw_names(*state, &g,
               OPTIONS(VIEW, "weather=clear", "at=47,8,1500", "look=0,-15",
                       "cloud=stratus:base=500,top=900,cover=1"));
    assert_true(g.drawn[0].opacity == 0.0 && g.drawn[1].opacity == 0.0);

    clear_scene(*state);
    wk_scene_set_terrain(*state, &(wk_terrain_source){.read = read_ridge,
                                                      .south_deg = 46.9,
                                                      .north_deg = 47.1,
                                                      .west_deg = 7.9,
                                                      .east_deg = 8.1,
                                                      .resolution_m = 50.0});
    draw_names(*state, &g, OPTIONS(VIEW, "weather=clear"));
    assert_true(g.drawn[0].opacity == 0.0 && g.drawn[1].opacity == 1.0);
}

static void labels_never_overlap_and_the_first_always_shows(void **state)
{
    uint64_t seed = 3;
    gazetteer g = {.count = MOST_NAMES};
    for (int i = 1; i < MOST_NAMES; i++)
        g.places[i] =
            (wk_offset){4000.0 * test_random(&seed) - 2000.0, 2400.0 * test_random(&seed) - 1200.0};
    for (int is_film = 0; is_film < 2; is_film++) {
        clear_scene(*state);
        draw_names(*state, &g,
                   OPTIONS("at=47,8", "weather=clear", "projection=map", "extent=4km",
                           "size=160x90", "quality=draft", is_film ? "duration=1" : NULL));
        int shown = 0;
        for (const wk_label *a = g.drawn; a < g.drawn + MOST_NAMES; a++) {
            shown += a->opacity > 0.0;
            for (const wk_label *b = g.drawn; b < a; b++)
                assert_true(a->opacity * b->opacity == 0.0 ||
                            fabs(a->x_px - b->x_px) >= LABEL_WIDTH_PX ||
                            fabs(a->y_px - b->y_px) >= LABEL_HEIGHT_PX);
        }
        CHECK_NEAR(g.drawn[0].opacity, 1.0, 0.0);
        CHECK_BETWEEN(shown, 6, 40);
    }
}

/* The second closes on the first by a pixel at a time. */
static void in_a_film_a_label_fades_before_it_collides(void **state)
{
    gazetteer g = {.count = 2};
    double before = 1.0;
    for (int gap_px = 10; gap_px >= 0; gap_px--) {
        g.places[1].east_m = 25.0 * (LABEL_WIDTH_PX + gap_px);
        draw_names(*state, &g,
                   OPTIONS("at=47,8", "sky=none", "projection=map", "extent=4km", "size=160x48",
                           "quality=draft", "duration=1", gap_px == 10 ? "weather=clear" : NULL));
        CHECK_BETWEEN(before - g.drawn[1].opacity, -1e-6, 0.25);
        before = g.drawn[1].opacity;
    }
    CHECK_NEAR(before, 0.0, 0.0);
}

typedef struct {
    double points, finest_m, farthest_fine_m, least_north_m;
} readings;

static wk_status read_stripes(void *user, const wk_grid *grid, uint8_t *colours, wk_error *err)
{
    (void)err;
    readings *r = user;
    r->points += grid->columns * grid->rows;
    r->finest_m = fmin(r->finest_m, grid->cell_m);
    if (grid->cell_m <= 1.0) {
        r->farthest_fine_m = fmax(r->farthest_fine_m, hypot(grid->x_m, grid->y_m));
        r->least_north_m = fmin(r->least_north_m, grid->y_m);
    }
    for (int i = 0; i < grid->columns * grid->rows; i++) {
        const double x_m = grid->x_m + i % grid->columns * grid->cell_m;
        memcpy(colours + 4 * (size_t)i,
               (uint8_t[]){(uint8_t)(128.0 + 100.0 * sin(x_m / 50.0)), 90, 60, 255}, 4);
    }
    return WK_OK;
}

/* The source has 10^11 cells. A pixel is 1 m wide at 140 m. */
static void imagery_is_read_as_the_view_needs_it_and_only_once(void **state)
{
    wk_error err;
    readings r = {.finest_m = INFINITY};
    wk_scene_set_imagery(*state, &(wk_imagery_source){read_stripes, NULL, &r, {46, 48, 7, 9}, 0.5});
    world_with(*state, OPTIONS(VIEW, "at=47,8,20", "look=0,-5", "weather=clear"));
    wk_renderer *renderer = create_renderer();
    wk_sequence *sequence;
    CHECK_OK(wk_sequence_create(*state, renderer, &sequence, &err), &err);
    CHECK_OK(wk_sequence_draw(sequence, 0.0, &err), &err);
    const double points = r.points;
    CHECK_BETWEEN(points, 160 * 45, 2e6);
    CHECK_BETWEEN(r.finest_m, 0.125, 0.5);
    CHECK_BETWEEN(r.farthest_fine_m, 0.0, 500.0);
    CHECK_BETWEEN(r.least_north_m, -400.0, 0.0);
    CHECK_OK(wk_sequence_draw(sequence, 1.0, &err), &err);
    CHECK_NEAR(r.points, points, 0.0);
    wk_sequence_destroy(sequence);
    wk_renderer_destroy(renderer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(ground_cloud_and_fog_hide_labels),
        SCENE_TEST(labels_never_overlap_and_the_first_always_shows),
        SCENE_TEST(in_a_film_a_label_fades_before_it_collides),
        SCENE_TEST(imagery_is_read_as_the_view_needs_it_and_only_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
