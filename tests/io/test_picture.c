/* Pictures are read back by GDAL, or for EXR by the published file layout. */
#include "scratch.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <welkin/formats.h>

enum {
    width = 37,
    height = 21,
    pixels = width * height
};

static uint8_t bytes[3 * pixels];
static float floats[3 * pixels], found[3 * pixels];
static const wk_image colour = {width, height, 3, false, bytes};

static int set_up(void **state)
{
    uint64_t seed = 3;
    for (int i = 0; i < 3 * pixels; i++) {
        bytes[i] = (uint8_t)(256.0 * test_random(&seed));
        floats[i] = (float)exp(40.0 * test_random(&seed) - 20.0);
    }
    memcpy(floats, (float[]){INFINITY, -INFINITY, NAN}, 3 * sizeof(float));
    memcpy(bytes, (uint8_t[]){0, 128, 255}, 3);
    return enter_scratch(state);
}

static void save(const char *path, wk_image image)
{
    wk_error err;
    CHECK_OK(wk_image_write(path, &image, &err), &err);
}

static GByte *load(const char *path, vsi_l_offset *size)
{
    GByte *content = NULL;
    assert_true(VSIIngestFile(NULL, path, &content, size, -1));
    return content;
}

static void read_with_gdal(const char *path, int channels, GDALDataType type)
{
    GDALDatasetH file = GDALOpen(path, GA_ReadOnly);
    assert_non_null(file);
    assert_int_equal(GDALGetRasterCount(file), channels);
    assert_int_equal(GDALGetRasterDataType(GDALGetRasterBand(file, 1)), type);
    assert_int_equal(GDALDatasetRasterIO(file, GF_Read, 0, 0, width, height, found, width, height,
                                         GDT_Float32, channels, NULL, 4 * channels,
                                         4 * channels * width, 4),
                     CE_None);
    GDALClose(file);
}

static void read_exr(const char *path, const char *sorted_names)
{
    const int channels = (int)strlen(sorted_names);
    GByte *file = load(path, NULL);
    const char *at = (const char *)file + 8;
    while (*at) {
        const char *name = at, *type = name + strlen(name) + 1;
        int32_t size;
        memcpy(&size, type + strlen(type) + 1, 4);
        at = type + strlen(type) + 5;
        for (int i = 0; i < channels && strcmp(name, "channels") == 0; i++)
            assert_int_equal(at[18 * i], sorted_names[i]);
        at += size;
    }
    for (int y = 0; y < height; y++) {
        uint64_t offset;
        memcpy(&offset, at + 1 + 8 * y, 8);
        for (int i = 0; i < channels * width; i++)
            memcpy(&found[(y * width + i % width) * channels + channels - 1 - i / width],
                   file + offset + 8 + 4 * i, 4);
    }
    VSIFree(file);
}

static void check_bytes_found(int channels, double tolerance)
{
    for (int i = 0; i < channels * pixels; i++)
        CHECK_NEAR(found[i], bytes[i], tolerance);
}

static void bytes_come_back(void **state)
{
    (void)state;
    const char *const names[] = {"a.png", "a.TIF", "100%s.Tiff"};
    for (int channels = 1; channels <= 3; channels += 2) {
        for (int i = 0; i < 3; i++) {
            save(names[i], (wk_image){width, height, channels, false, bytes});
            read_with_gdal(names[i], channels, GDT_Byte);
            check_bytes_found(channels, 0.0);
        }
    }
    vsi_l_offset size;
    GByte *png = load("a.png", &size);
    assert_non_null(memmem(png, size, "sRGB", 4));
    VSIFree(png);

    /* With colour subsampled, noise like this would be out by over 100. */
    save("a.JPG", colour);
    read_with_gdal("a.JPG", 3, GDT_Byte);
    check_bytes_found(3, 25.0);
}

static void floats_come_back_bit_for_bit(void **state)
{
    (void)state;
    for (int channels = 1; channels <= 3; channels += 2) {
        const wk_image image = {width, height, channels, true, floats};
        save("f.tif", image);
        read_with_gdal("f.tif", channels, GDT_Float32);
        assert_memory_equal(found, floats, sizeof(float) * channels * pixels);
        memset(found, 0, sizeof found);
        save("f.exr", image);
        read_exr("f.exr", channels == 3 ? "BGR" : "Y");
        assert_memory_equal(found, floats, sizeof(float) * channels * pixels);
    }
}

static void exr_holds_linear_colour_and_plain_ids(void **state)
{
    (void)state;
    save("c.exr", colour);
    read_exr("c.exr", "BGR");
    CHECK_NEAR(found[0], 0.0, 0.0);
    CHECK_NEAR(found[1], 0.21586, 1e-5);
    CHECK_NEAR(found[2], 1.0, 0.0);
    save("c.exr", (wk_image){width, height, 1, false, bytes});
    read_exr("c.exr", "Y");
    check_bytes_found(1, 0.0);
}

static void the_same_pixels_give_the_same_bytes(void **state)
{
    (void)state;
    const char *const names[][2] = {
        {"1.png", "2.png"}, {"1.jpg", "2.jpeg"}, {"1.tif", "2.tiff"}, {"1.exr", "2.exr"}};
    for (int i = 0; i < 4; i++) {
        save(names[i][0], colour);
        save(names[i][1], colour);
        vsi_l_offset size, second_size;
        GByte *first = load(names[i][0], &size), *second = load(names[i][1], &second_size);
        assert_int_equal(size, second_size);
        assert_memory_equal(first, second, size);
        VSIFree(first);
        VSIFree(second);
    }
}

static void check_path_refused(const char *path, wk_pass pass, wk_status status, const char *cause)
{
    wk_error err;
    assert_int_equal(wk_image_check_path(path, pass, &err), status);
    check_contains(err.message, path);
    check_contains(err.message, cause);
}

static void paths_are_checked_before_drawing(void **state)
{
    (void)state;
    assert_int_equal(mkdir("folder.png", 0777), 0);
    const int before = count_files();
    check_path_refused("sky.bmp", WK_PASS_COLOR, WK_ERR_ARGUMENT, "expected .png");
    check_path_refused("sky", WK_PASS_COLOR, WK_ERR_ARGUMENT, "expected .png");
    check_path_refused("sky.png", WK_PASS_DEPTH, WK_ERR_ARGUMENT, ".tif or .exr");
    check_path_refused("sky.jpg", WK_PASS_CLASS, WK_ERR_ARGUMENT, "class");
    check_path_refused("none/sky.png", WK_PASS_COLOR, WK_ERR_OUTPUT, "folder does not exist");
    check_path_refused("folder.png", WK_PASS_COLOR, WK_ERR_OUTPUT, "directory");
    assert_int_equal(wk_image_check_path("sky.EXR", WK_PASS_DEPTH, NULL), WK_OK);
    assert_int_equal(count_files(), before);
}

static void check_text(const char *path, const char *expected)
{
    GByte *text = load(path, NULL);
    assert_string_equal((char *)text, expected);
    VSIFree(text);
}

static void a_failure_leaves_the_earlier_file(void **state)
{
    (void)state;
    write_text("kept.png", "earlier");
    const int before = count_files();
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});
    const wk_status status = wk_image_write("kept.png", &colour, NULL);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(status, WK_ERR_OUTPUT);
    check_text("kept.png", "earlier");
    assert_int_equal(count_files(), before);
}

static mode_t mode_after_writing(const char *path)
{
    struct stat facts;
    assert_int_equal(wk_file_write(path, "new", 3, NULL), WK_OK);
    assert_int_equal(lstat(path, &facts), 0);
    return facts.st_mode;
}

static void links_pipes_and_permissions_survive(void **state)
{
    (void)state;
    umask(022);
    assert_int_equal(mode_after_writing("plain"), S_IFREG | 0644);
    assert_int_equal(chmod("plain", 0600), 0);
    assert_int_equal(mode_after_writing("plain"), S_IFREG | 0600);

    assert_int_equal(mkdir("links", 0777) || symlink("../behind", "links/link"), 0);
    assert_true(S_ISLNK(mode_after_writing("links/link")));
    check_text("behind", "new");

    assert_int_equal(mkfifo("pipe", 0666), 0);
    const int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    assert_true(S_ISFIFO(mode_after_writing("pipe")));
    char text[8] = "";
    assert_int_equal(read(reader, text, sizeof text), 3);
    close(reader);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_come_back),
        cmocka_unit_test(floats_come_back_bit_for_bit),
        cmocka_unit_test(exr_holds_linear_colour_and_plain_ids),
        cmocka_unit_test(the_same_pixels_give_the_same_bytes),
        cmocka_unit_test(paths_are_checked_before_drawing),
        cmocka_unit_test(a_failure_leaves_the_earlier_file),
        cmocka_unit_test(links_pipes_and_permissions_survive),
    };
    return cmocka_run_group_tests(tests, set_up, leave_scratch);
}
