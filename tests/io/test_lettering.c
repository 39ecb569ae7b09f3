#include "support/check.h"

#include <string.h>
#include <welkin/lettering.h>

enum {
    width = 240,
    height = 60
};

typedef struct {
    double sum, x, y; /* in pixels that are wholly white; and their centre */
} blot;

static uint8_t pixels[height][width][3];
static const wk_canvas canvas = {width, height, &pixels[0][0][0]};
static const wk_text_style white = {.size_px = 20.0, .ink = {{255, 255, 255}, 1.0}};

static blot measure_blot(void)
{
    blot b = {0};
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            const double share = pixels[y][x][0] / 255.0;
            b = (blot){b.sum + share, b.x + share * (x + 0.5), b.y + share * (y + 0.5)};
        }
    }
    return (blot){b.sum, b.x / b.sum, b.y / b.sum};
}

static blot draw(void **state, double x, double y, const char *text)
{
    memset(pixels, 0, sizeof pixels);
    assert_int_equal(wk_lettering_draw(*state, &canvas, x, y, text, &white, NULL), WK_OK);
    return measure_blot();
}

static double width_of(void **state, const char *text)
{
    return wk_lettering_measure(*state, text, &white).width_px;
}

/* Positions are rounded to a quarter of a pixel. */
static void text_moves_by_parts_of_a_pixel(void **state)
{
    const blot first = draw(state, 10.0, 40.0, "Everest");
    const blot second = draw(state, 10.5, 39.75, "Everest");
    CHECK_NEAR(second.x - first.x, 0.5, 0.05);
    CHECK_NEAR(second.y - first.y, -0.25, 0.05);
    CHECK_NEAR(second.sum, first.sum, 0.01 * first.sum);
    CHECK_NEAR(first.x, 10.0 + 0.5 * width_of(state, "Everest"), 4.0);
}

static void text_is_never_markup(void **state)
{
    CHECK_NEAR(width_of(state, "<b>x</b>"),
               width_of(state, "<b>") + width_of(state, "x") + width_of(state, "</b>"), 1.0);
    CHECK_NEAR(width_of(state, "a\nb"), width_of(state, "a b"), 1e-9);
    CHECK_NEAR(width_of(state, "a\xff"), width_of(state, "a\xef\xbf\xbd"), 1e-9);
}

/* Arabic letters are narrower when they join; U+200C keeps them apart. */
static void scripts_are_shaped(void **state)
{
    assert_true(width_of(state, "ببب") < 0.8 * width_of(state, "ب\u200cب\u200cب"));
    const char *const names[] = {"Эльбрус", "सगरमाथा", "富士山", "ดอยอินทนนท์"};
    for (int i = 0; i < 4; i++)
        assert_false(wk_lettering_measure(*state, names[i], &white).lacks_glyphs);
}

static void text_keeps_to_its_room(void **state)
{
    wk_text_style narrow = white;
    narrow.most_width_px = 80.0;
    CHECK_NEAR(wk_lettering_measure(*state, "Llanfairpwllgwyngyll", &narrow).width_px, 70.0, 10.0);
    assert_true(draw(state, -1e12, 40.0, "x").sum == 0.0);
    assert_true(draw(state, 1e12, NAN, "x").sum == 0.0);
    assert_true(draw(state, -5.0, 5.0, "M").sum > 0.0);
}

static void a_rectangle_covers_its_area(void **state)
{
    draw(state, 0.0, 0.0, "");
    wk_canvas_fill(&canvas, -3.0, 2.25, 10.5, 7.0, white.ink);
    CHECK_NEAR(measure_blot().sum, 10.5 * 4.75, 0.05);
}

static int open_fonts(void **state)
{
    return wk_lettering_create((wk_lettering **)state, NULL) != WK_OK;
}

static int close_fonts(void **state)
{
    wk_lettering_destroy(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_moves_by_parts_of_a_pixel),
        cmocka_unit_test(text_is_never_markup),
        cmocka_unit_test(scripts_are_shaped),
        cmocka_unit_test(text_keeps_to_its_room),
        cmocka_unit_test(a_rectangle_covers_its_area),
    };
    return cmocka_run_group_tests(tests, open_fonts, close_fonts);
}
