/* Video, read back by ffmpeg itself; and encoders that are missing or fail. */
#include "io/scratch.h"

#include <sys/stat.h>
#include <welkin/io.h>

enum {
    WIDTH = 33,
    HEIGHT = 17,
    FRAMES = 3
};

/* Saturated, so that a wrong matrix or range would be some twenty levels out. */
static const uint8_t colours[FRAMES][3] = {{220, 40, 30}, {30, 200, 60}, {20, 60, 230}};

static wk_status paint(void *user, int frame, wk_image *image, wk_error *err)
{
    static uint8_t pixels[WIDTH * HEIGHT][3];
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        memcpy(pixels[i], colours[frame % FRAMES], 3);
    *image = (wk_image){WIDTH, HEIGHT, 3, false, pixels};
    snprintf(err->message, sizeof err->message, "gave up");
    return user && frame == 2 ? WK_ERR_DEVICE : WK_OK;
}

static const wk_video_desc plain = {WIDTH, HEIGHT, FRAMES, 12.5, paint, NULL};

static size_t read_output(const char *command, void *bytes, size_t room)
{
    FILE *pipe = popen(command, "r");
    assert_non_null(pipe);
    const size_t size = fread(bytes, 1, room, pipe);
    assert_int_equal(pclose(pipe), 0);
    return size;
}

static void test_each_format_keeps_its_frames_and_colours(void **state)
{
    (void)state;
    static const char *const names[] = {"-a b:c.MP4", "a.webm", "a.gif"};
    for (int k = 0; k < 3; k++) {
        wk_error err;
        CHECK_OK(wk_video_write(names[k], &plain, &err), &err);
        assert_int_equal(rename(names[k], "video"), 0);
        uint8_t bytes[8192];
        const size_t frame_size = k == 0 ? 3 * (WIDTH + 1) * (HEIGHT + 1) : 3 * WIDTH * HEIGHT;
        assert_int_equal(
            read_output("ffmpeg -v error -i video -sws_flags accurate_rnd+full_chroma_int "
                        "-pix_fmt rgb24 -f rawvideo -",
                        bytes, sizeof bytes),
            FRAMES * frame_size);
        for (size_t i = 0; i < FRAMES * frame_size; i++)
            assert_in_range(abs(bytes[i] - colours[i / frame_size][i % 3]), 0, 4);

        char facts[8192] = "";
        read_output("ffprobe -v error -show_streams video", facts, sizeof facts - 1);
        check_contains(facts, "r_frame_rate=25/2");
        if (k < 2)
            check_contains(facts, "color_range=tv\ncolor_space=bt709\n"
                                  "color_transfer=iec61966-2-1\ncolor_primaries=bt709");
    }
}

static void check_nothing_changes(const wk_video_desc *desc, wk_status status, const char *part)
{
    write_text("old.mp4", "old");
    const int files = count_files();
    wk_error err;
    assert_int_equal(wk_video_write("old.mp4", desc, &err), status);
    check_contains(err.message, part);
    struct stat facts;
    assert_int_equal(stat("old.mp4", &facts), 0);
    assert_int_equal(facts.st_size, 3);
    assert_int_equal(count_files(), files);
}

static void test_a_failure_leaves_no_file(void **state)
{
    wk_video_desc desc = plain;
    desc.user = &desc;
    check_nothing_changes(&desc, WK_ERR_DEVICE, "gave up");

    assert_int_equal(setenv("PATH", *state, 1), 0);
    check_nothing_changes(&plain, WK_ERR_OUTPUT, "ffmpeg: not found");
    write_text("ffmpeg", "#!/bin/sh\necho no such encoder >&2\nexit 1\n");
    assert_int_equal(chmod("ffmpeg", 0700), 0);
    desc = plain;
    desc.frame_count = 100000;
    check_nothing_changes(&desc, WK_ERR_OUTPUT, "ffmpeg stopped early: no such encoder");
    write_text("ffmpeg", "#!/bin/sh\nwhile read -r line; do :; done\necho disk full >&2\nexit 1\n");
    check_nothing_changes(&plain, WK_ERR_OUTPUT, "ffmpeg failed: disk full");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_format_keeps_its_frames_and_colours),
        cmocka_unit_test(test_a_failure_leaves_no_file),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
