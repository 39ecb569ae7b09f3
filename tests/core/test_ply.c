/* The PLY format, as welkin and other programs write it, and damaged. */
#include "support/scene.h"

#include "base/numbers.h"
#include "models/boxes/ply.h"

#define ASCII "ply\nformat ascii 1.0\n"
#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define ONE_POINT "element vertex 1\n" XYZ "end_header\n"

/* From a copy of just that size, so that a sanitizer sees any read beyond it. */
static wk_status decode(const char *bytes, size_t size, wk_particle_cloud **cloud, wk_error *err)
{
    char *copy = calloc(size + 1, 1);
    if (!copy)
        abort();
    const wk_status status = wk_ply_decode(memcpy(copy, bytes, size), size, NULL, cloud, err);
    free(copy);
    return status;
}

static void check_holds(const char *bytes, size_t size, const wk_cloud_particle *expected,
                        int count)
{
    wk_error err;
    wk_particle_cloud *cloud;
    CHECK_OK(decode(bytes, size, &cloud, &err), &err);
    const wk_particle_cloud_desc *desc = wk_particle_cloud_contents(cloud);
    assert_int_equal(desc->count, count);
    for (int i = 0; i < count; i++) {
        const wk_cloud_particle *p = &desc->particles[i];
        for (int a = 0; a < 3; a++) {
            CHECK_NEAR(p->centre_m[a], expected[i].centre_m[a], 0.0);
            CHECK_NEAR(p->colour[a], expected[i].colour[a], 1e-4);
        }
        CHECK_NEAR(p->radius_m, expected[i].radius_m, 1e-3);
        CHECK_NEAR(p->density_per_m, expected[i].density_per_m, 0.0);
        assert_int_equal(p->cloud, expected[i].cloud);
    }
    wk_particle_cloud_destroy(cloud);
}

static char *random_file(uint64_t *seed, wk_cloud_particle *particles, int count, size_t *size)
{
    for (int i = 0; i < count; i++) {
        particles[i] = (wk_cloud_particle){.radius_m = (float)(1 + 99 * test_random(seed)),
                                           .density_per_m = (float)test_random(seed),
                                           .cloud = i / 3};
        for (int a = 0; a < 3; a++) {
            particles[i].centre_m[a] = (float)(4000 * test_random(seed) - 1000);
            particles[i].colour[a] = (float)test_random(seed);
        }
    }
    wk_error err;
    wk_particle_cloud *cloud;
    char *bytes;
    const wk_particle_cloud_desc desc = {count, particles, 8.25};
    CHECK_OK(wk_particle_cloud_create(&desc, &cloud, &err), &err);
    CHECK_OK(wk_ply_encode(cloud, &bytes, size, &err), &err);
    wk_particle_cloud_destroy(cloud);
    return bytes;
}

static void test_the_round_trip_keeps_every_bit(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int count = 0; count <= 100; count += 100) {
        wk_cloud_particle particles[100];
        size_t size;
        char *bytes = random_file(&seed, particles, count, &size);
        wk_error err;
        wk_particle_cloud *cloud;
        CHECK_OK(decode(bytes, size, &cloud, &err), &err);
        const wk_particle_cloud_desc *desc = wk_particle_cloud_contents(cloud);
        assert_true(desc->count == count && desc->radius_um == 8.25);
        assert_memory_equal(desc->particles, particles, sizeof *particles * count);
        wk_particle_cloud_destroy(cloud);
        free(bytes);
    }
}

#define MIXED(format, end)                                                                         \
    "ply" end "format " format " 1.0" end "element face 1" end                                     \
    "property list uchar short corners" end "element vertex 1" end "property uchar red" end        \
    "property double z" end "property list uint8 int8 tags" end "property short x" end             \
    "property ushort green" end "property float32 nx" end "property int y" end                     \
    "property uint radius" end "element edge 1" end "property char a" end "end_header" end
#define MIXED_BIG                                                                                  \
    "\x01\0\x07\x80\x40\x8f\x40\0\0\0\0\0\x02\1\2\xfe\xd4\xff\xff\0\0\0\0\xff\xff\xff\xfe\0\0\0"   \
    "\x32\t"
#define MIXED_LITTLE                                                                               \
    "\x01\x07\0\x80\0\0\0\0\0\x40\x8f\x40\x02\1\2\xd4\xfe\xff\xff\0\0\0\0\xfe\xff\xff\xff\x32\0\0" \
    "\0\t"
#define FILE_OF(text)                                                                              \
    {                                                                                              \
        text, sizeof(text) - 1                                                                     \
    }

static const struct {
    const char *bytes;
    size_t size;
} mixed[] = {
    FILE_OF(MIXED("ascii", "\n") "1 7\n128 1e3 2 1 2 -300 65535 nan -2 50\n9\n"),
    FILE_OF(
        "\xef\xbb\xbf" MIXED("ASCII", " \r\n") "1 7\r\n\r\n 128\t1000 0 -300 65535 0 -2 50 \r\n9"),
    FILE_OF(MIXED("binary_big_endian", "\n") MIXED_BIG),
    FILE_OF(MIXED("binary_little_endian", "\r\n") MIXED_LITTLE),
    FILE_OF(MIXED("binary_little_endian", "\r") MIXED_LITTLE),
};

static void test_any_encoding_order_and_type_is_read(void **state)
{
    (void)state;
    const wk_cloud_particle expected = {{-300, -2, 1000}, 50, 0.03f, {0.2159f, 1, 1}, 0};
    for (int n = 0; n < WK_COUNT(mixed); n++)
        check_holds(mixed[n].bytes, mixed[n].size, &expected, 1);
}

static void test_bare_points_get_a_radius_from_their_spacing(void **state)
{
    (void)state;
    const char text[] = ASCII "element vertex 3\n" XYZ "end_header\n0 0 900\n40 0 900\n80 0 900\n";
    wk_cloud_particle expected[3];
    for (int i = 0; i < 3; i++)
        expected[i] = (wk_cloud_particle){{40.0f * (float)i, 0, 900}, 40, 0.03f, {1, 1, 1}, 0};
    check_holds(text, sizeof text - 1, expected, 3);
}

static void test_absurd_files_are_refused_with_the_cause(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"", "is empty"},
        {"solid cube\n", "expected a PLY file"},
        {ASCII "element vertex 1\nproperty flo", "end_header"},
        {"ply\nformat utf8 1.0\n" ONE_POINT, "line 2: the format is utf8"},
        {"ply\n" ONE_POINT, "no line \"format\""},
        {ASCII "comment welkin_format 2\n" ONE_POINT, "from a later welkin"},
        {ASCII "element vertex -1\nend_header\n", "the count is -1"},
        {ASCII "element vertex 4000000000\n" XYZ "end_header\n", "4000000000 particles"},
        {ASCII "element vertex 8000000\n" XYZ "end_header\n1 2 3\n", "cut short in vertex 1"},
        {ASCII "element face 1e15\nproperty int a\n" ONE_POINT "1\n", "cut short in face 1"},
        {ASCII "element face 1\nproperty list int int a\n" ONE_POINT "2e9\n", "a list of 2e+09"},
        {ASCII "element vertex 1\nproperty float x\nend_header\n1\n", "have no y"},
        {ASCII "element vertex 1\n" XYZ XYZ "end_header\n", "x twice"},
        {ASCII "element vertex 1\nproperty half x\nend_header\n", "the type is half"},
        {ASCII XYZ ONE_POINT, "after its element"},
        {ASCII ONE_POINT "1 2\n3\n", "too few values"},
        {ASCII ONE_POINT "1 2 3 4\n", "too many values"},
        {ASCII ONE_POINT "1,5 2 3\n", "has 1,5; expected a number"},
        {ASCII ONE_POINT "1 2 3\n4 5 6\n", "after all that its header counts"},
        {ASCII ONE_POINT "1 2 1e300\n", "the z of particle 0 is inf"},
    };
    for (int n = 0; n < WK_COUNT(cases); n++) {
        wk_error err;
        wk_particle_cloud *cloud;
        check_failure(decode(cases[n][0], strlen(cases[n][0]), &cloud, &err), &err, cases[n][1]);
        assert_null(cloud);
    }
}

static void test_every_truncation_is_refused(void **state)
{
    (void)state;
    uint64_t seed = 2;
    wk_cloud_particle particles[4];
    size_t size;
    char *bytes = random_file(&seed, particles, 4, &size);
    for (size_t kept = 0; kept < size; kept++) {
        wk_particle_cloud *cloud;
        assert_int_equal(decode(bytes, kept, &cloud, NULL), WK_ERR_INPUT);
    }
    free(bytes);
}

static void test_damaged_files_are_read_or_refused(void **state)
{
    (void)state;
    uint64_t seed = 3;
    int refused = 0;
    for (int trial = 0; trial < 20000; trial++) {
        char bytes[512];
        const size_t size = mixed[trial % WK_COUNT(mixed)].size;
        memcpy(bytes, mixed[trial % WK_COUNT(mixed)].bytes, size);
        for (int hit = 0; hit <= trial % 3; hit++) {
            const double place = sqrt(sqrt(test_random(&seed))), value = test_random(&seed);
            bytes[(size_t)(place * (double)size)] =
                (char)(trial % 2 ? (int)(256 * value) : "0123456789-e \n"[(int)(14 * value)]);
        }
        wk_error err = {""};
        wk_particle_cloud *cloud;
        const wk_status status = decode(bytes, size, &cloud, &err);
        assert_true(status == WK_OK ? cloud != NULL : !cloud && strstr(err.message, "expected"));
        refused += status != WK_OK;
        wk_particle_cloud_destroy(cloud);
    }
    CHECK_BETWEEN(refused, 5000, 19000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_round_trip_keeps_every_bit),
        cmocka_unit_test(test_any_encoding_order_and_type_is_read),
        cmocka_unit_test(test_bare_points_get_a_radius_from_their_spacing),
        cmocka_unit_test(test_absurd_files_are_refused_with_the_cause),
        cmocka_unit_test(test_every_truncation_is_refused),
        cmocka_unit_test(test_damaged_files_are_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
