/* welkin batch. Most rows draw only a pass that needs no light. */
#include "cli/command.h"

#include <sys/stat.h>

#define QUICK "--size", "8x6", "--quality", "draft", "--device", "cpu", "--threads", "1"
#define BARE QUICK, "--pass", "depth", "--terrain", "flat", "--weather", "clear"

static ino_t inode_of(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 ? facts.st_ino : 0;
}

static void check_same(const char *first, const char *second)
{
    static char a[16384], b[16384];
    memset(a, 0, sizeof a);
    memset(b, 0, sizeof b);
    read_text(first, a, sizeof a);
    read_text(second, b, sizeof b);
    if (memcmp(a, b, sizeof a) != 0)
        fail_msg("%s differs from %s", first, second);
}

static const outcome *record(const char *path)
{
    static outcome result;
    read_text(path, result.out, sizeof result.out);
    return &result;
}

/* The height map has no place of its own, so it must follow the camera from row to row. */
static void test_a_row_is_the_picture_that_render_draws(void **state)
{
    (void)state;
    mkdir("in", 0700);
    write_text("in/hill.asc", "ncols 3\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 4000\n"
                              "10 900 10\n10 20 10\n10 10 10\n");
    write_text("in/t.csv", "name,terrain,at,seed,pass,note\n"
                           "a,hill.asc,\"40,5\",1,radiance,\n"
                           "b,hill.asc,\"47,8\",1,depth,\n"
                           "sky/c,hill.asc,\"47,8\",2,radiance depth,hills\n");
    RUN(0, "batch", "in/t.csv", QUICK, "--cloud", "cirrus", "-o", "set");
    RUN(0, "render", QUICK, "--cloud", "cirrus", "--terrain", "in/hill.asc", "--at", "47,8",
        "--seed", "2", "--pass", "radiance", "depth", "-o", "{pass}.tif");
    check_same("set/sky/c.radiance.tif", "radiance.tif");
    check_same("set/sky/c.depth.tif", "depth.tif");
    const outcome *c = record("set/sky/c.json");
    assert_string_equal(text_at(c, "files.depth"), "sky/c.depth.tif");
    assert_string_equal(text_at(c, "notes.note"), "hills");
    assert_string_equal(text_at(c, "options.terrain.0"), "hill.asc");
    assert_string_equal(text_at(c, "weather.layers.0.genus"), "cirrus");
    CHECK_NEAR(number_at(c, "camera.lat"), 47, 0);
}

static void test_only_what_changed_is_drawn_again(void **state)
{
    (void)state;
    write_text("r.txt", "LSZH 211420Z 9999 SKC 20/10");
    write_text("t.csv", "fov,weather\n30,\n40,\n50,\n60,r.txt\n");
    RUN(0, "batch", "t.csv", BARE, "-o", "again");
    char paths[4][40];
    ino_t before[4];
    for (int i = 0; i < 4; i++) {
        snprintf(paths[i], sizeof paths[i], "again/%06d.json", i + 1);
        before[i] = inode_of(paths[i]);
        assert_true(before[i]);
    }
    write_text("t.csv", "fov,weather\n30,\n45,\n50,\n60,r.txt\n");
    write_text("again/000003.depth.tif", "cut short");
    write_text("r.txt", "LSZH 211420Z 9999 SKC 21/10");
    RUN(0, "batch", "t.csv", BARE, "-o", "again");
    for (int i = 0; i < 4; i++)
        assert_int_equal(inode_of(paths[i]) == before[i], i == 0);
    CHECK_NEAR(number_at(record(paths[1]), "camera.fov_deg"), 45, 0);
    RUN(0, "batch", "t.csv", BARE, "--resume", "false", "-o", "again");
    assert_true(inode_of(paths[0]) != before[0]);
}

static void test_bad_rows_stop_no_others(void **state)
{
    (void)state;
    write_text("t.csv", "name,fov,weather\n"
                        "wide,200,\n"
                        "../out,,\n"
                        "/out,,\n"
                        "%s{pass}%d $(x),,\n"
                        "%s{pass}%d $(x),,\n"
                        "lost,,lost.grib2\n"
                        "long,1,2,3\n"
                        "x.depth,,\n"
                        "last,,\n");
    const char *errors = RUN(1, "batch", "t.csv", BARE, "-o", "bad")->errors;
    const char *const parts[] = {"t.csv:2: fov is 200",          "t.csv:3: the name is ../out",
                                 "t.csv:4: the name is /out",    "also that of line 5",
                                 "t.csv:7: --weather lost.grib", "t.csv:8: the row has 4 cells",
                                 "t.csv:9: the name is x.depth", "7 of 9 rows failed"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        check_contains(errors, parts[i]);
    assert_true(inode_of("bad/%s{pass}%d $(x).depth.tif") && inode_of("bad/last.json"));
    assert_false(inode_of("out.json"));

    write_text("t.csv", "seed;visibility\n1;12.000\n");
    check_contains(RUN(1, "batch", "t.csv", "-o", "bad")->errors, "12.000, which may mean");
}

static void test_tables_as_spreadsheets_save_them(void **state)
{
    (void)state;
    write_text("0.csv", "name,look-at,fov,note\nZürich,\"46.1,8\",40.5,\"a \"\"b\"\"\nc\"\n");
    write_text("1.csv", "\xEF\xBB\xBFMy scenes,,,\r\n\r\nName, Look At ,FOV,note,\r\n"
                        "Zürich\xC2\xA0, \"46.1,8\" ,40.5,\"a \"\"b\"\"\r\nc\",\r\n,,,,\r\n");
    write_text("2.csv", "sep=;\rname;look_at;--fov;note\rZ\xFCrich;46.1,8;40,5;\"a \"\"b\"\"\rc\"");
    write_text("3.csv",
               "\tname\tlook-at\tfov\tnote\n0\tZürich\t46.1,8\t40.5\t\"a \"\"b\"\"\nc\"\n");
    for (char table[] = "0.csv", path[] = "0/Zürich.json"; *table < '4'; *path = ++*table) {
        RUN(0, "batch", table, BARE, "-o", (char[]){*table, '\0'});
        check_same(path, "0/Zürich.json");
    }
    assert_string_equal(text_at(record("0/Zürich.json"), "notes.note"), "a \"b\"\nc");
}

static void test_bad_tables(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"weathr\nrain\n", "t.csv:1: the heading weathr is not an option; did you mean weather?"},
        {"seed,Seed\n1,2\n", "say the same"},
        {"seed,stats\n1,../x\n", "stats has no place in a batch"},
        {"seed,title\n1,\"open\n2,b\n", "t.csv:2: a quote is never closed"},
        {"seed\n", "only headings"},
        {"\n", "is empty"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_text("t.csv", cases[i][0]);
        CHECK_REFUSED(1, cases[i][1], "batch", "t.csv", "-o", "none");
    }
    CHECK_REFUSED(2, "needs a folder", "batch", "t.csv");
    CHECK_REFUSED(2, "needs a table", "batch", "-o", "none");
    assert_false(inode_of("none"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_row_is_the_picture_that_render_draws),
        cmocka_unit_test(test_only_what_changed_is_drawn_again),
        cmocka_unit_test(test_bad_rows_stop_no_others),
        cmocka_unit_test(test_tables_as_spreadsheets_save_them),
        cmocka_unit_test(test_bad_tables),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
