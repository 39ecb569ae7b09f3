/* Input past the limits of docs/limits.md is refused in one line, under caps on memory and time. */
#include "cli/command.h"

#include <dlfcn.h>
#include <sys/resource.h>

#define PLY(count)                                                                                 \
    "ply\nformat ascii 1.0\nelement vertex " count "\nproperty float x\nproperty float y\n"        \
    "property float z\nend_header\n"

/* Each command inherits them. AddressSanitizer reserves terabytes, and so cannot take the first. */
static int enter_with_caps(void **state)
{
    if (!dlsym(RTLD_DEFAULT, "__asan_init"))
        setrlimit(RLIMIT_AS, &(struct rlimit){1500 << 20, 1500 << 20});
    return setrlimit(RLIMIT_CPU, &(struct rlimit){5, 5}) || enter_scratch(state);
}

static void write_repeated(const char *path, const char *start, const char *part, int count)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(start, file);
    for (int i = 0; i < count; i++)
        fputs(part, file);
    fclose(file);
}

static void test_pictures_films_and_layers(void **state)
{
    (void)state;
    CHECK_REFUSED(2, "64 megapixels", "render", "--size", "16384x16384", "-o", "a.png");
    CHECK_REFUSED(2, "at most 10000000", "render", "--at", "47,8", "--duration", "1e6", "-o",
                  "%d.png");
    CHECK_REFUSED(2, "at most 8", "describe", "--cloud", "ci", "ci", "ci", "ci", "ci", "ci", "ci",
                  "ci", "ci");
}

static void test_grids_and_particles(void **state)
{
    (void)state;
    CHECK_REFUSED(2, "2048x2048x1024", "describe", "--at", "47,8", "--cloud",
                  "automaton:cell=1,extent=100km");
    write_text("a.txt", "4096,4096,1000\n");
    CHECK_REFUSED(1, "a.txt: the grid is 4096x4096x1000", "describe", "--cloud", "a.txt");
    write_text("a.ply", PLY("4000000000"));
    CHECK_REFUSED(1, "a.ply: there are 4000000000 particles", "describe", "--cloud", "a.ply");
    write_text("a.asc",
               "ncols 2000000\nnrows 2000000\nxllcorner 8\nyllcorner 47\ncellsize 1e-6\n1 2 3\n");
    CHECK_REFUSED(1, "a.asc: is damaged or cut short", "describe", "--terrain-crs", "EPSG:4326",
                  "--terrain", "a.asc");
    write_text("a.vrt", "<VRTDataset rasterXSize='2000000000' rasterYSize='9'>"
                        "<VRTRasterBand dataType='Byte' band='1'/></VRTDataset>");
    CHECK_REFUSED(1, "a.vrt: has 2000000000 by 9 cells", "describe", "--imagery", "a.vrt");
}

static void test_nesting(void **state)
{
    (void)state;
    write_repeated("a.yaml", "", "[", 900000);
    CHECK_REFUSED(1, "a.yaml:1: nested too deeply", "describe", "a.yaml");
    write_repeated("a.yaml", "terrain: [&a b", ",*a", 20000);
    CHECK_REFUSED(1, "a.yaml:1: too much is repeated", "describe", "a.yaml");
    write_repeated("a.json", "{\"type\":\"LineString\",\"coordinates\":", "[", 100000);
    CHECK_REFUSED(1, "a.json: not valid GeoJSON: maximum parsing depth", "describe", "--flight",
                  "a.json");
}

static void test_sizes_of_files(void **state)
{
    (void)state;
    CHECK_REFUSED(1, "/dev/zero is too large; expected at most 1 MB", "describe", "/dev/zero");
    CHECK_REFUSED(1, "/dev/zero is too large; expected at most 32 MB", "describe", "--flight",
                  "/dev/zero");
    write_repeated("a.yaml", "", "- a\n", 50001);
    CHECK_REFUSED(1, "too many keyframes", "describe", "--flight", "a.yaml");
    write_repeated("a.log", "", "nothing-but-a-long-line-of-something-else-than-any-weather\n",
                   80000);
    CHECK_REFUSED(1, "a.log holds no report in its first 4 MB", "describe", "--weather", "a.log");
}

static void test_mistyped_commands(void **state)
{
    (void)state;
    CHECK_REFUSED(2, "did you mean render?", "rendr");
    CHECK_REFUSED(2, "did you mean --json?", "describe", "--jsno");
    CHECK_REFUSED(2, "did you mean true?", "describe", "--caption", "ture");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_pictures_films_and_layers),
        cmocka_unit_test(test_grids_and_particles),
        cmocka_unit_test(test_nesting),
        cmocka_unit_test(test_sizes_of_files),
        cmocka_unit_test(test_mistyped_commands),
    };
    return cmocka_run_group_tests(tests, enter_with_caps, leave_scratch);
}
