/* welkin render, for films. */
#include "cli/command.h"

#include <signal.h>
#include <sys/stat.h>

#define FILM                                                                                       \
    "render", "--size", "16x9", "--quality", "draft", "--device", "cpu", "--at", "47.46,8.55",     \
        "--speed", "600", "--fps", "3"
#define DEPTHS FILM, "--weather", "clear", "--pass", "depth"

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

static void check_same_bytes(const char *a, const char *b)
{
    char first[4096] = "", second[4096] = "";
    read_text(a, first, sizeof first);
    read_text(b, second, sizeof second);
    assert_memory_equal(first, second, sizeof first);
}

static ino_t inode_of(const char *path)
{
    struct stat facts;
    assert_int_equal(stat(path, &facts), 0);
    return facts.st_ino;
}

static void test_frames_apart_are_frames_together(void **state)
{
    (void)state;
    const outcome *result = RUN(0, FILM, "--weather", "high", "--lighting", "single", "--duration",
                                "1", "-o", "all%02d.png", "--stats", "-");
    assert_string_equal(result->errors, "");
    CHECK_NEAR(number_at(result, "frames"), 3.0, 0.0);
    assert_true(number_at(result, "frame_ms_median") > 0.0);
    assert_false(exists("all03.png"));
    RUN(0, FILM, "--weather", "high", "--lighting", "single", "--frames", "2", "--threads", "1",
        "-o", "one.png");
    check_same_bytes("one.png", "all02.png");
}

static void test_names(void **state)
{
    (void)state;
    RUN(0, DEPTHS, "class", "--frames", "9:10", "-o", "{pass} 5%% %3d-%.2d.tif");
    assert_true(exists("depth 5%   9-09.tif") && exists("class 5%  10-10.tif"));
    RUN(0, DEPTHS, "--frames", "0", "-o", "%s%n%d.tif");
    assert_true(exists("%s%n0.tif"));
}

static void test_resume(void **state)
{
    (void)state;
    RUN(0, DEPTHS, "--duration", "1", "--resume", "-o", "r%d.tif");
    const ino_t kept = inode_of("r0.tif");
    write_text("r1.tif", "cut short");
    assert_int_equal(unlink("r2.tif"), 0);
    const outcome *result =
        RUN(0, DEPTHS, "--resume", "--duration", "1.3", "-o", "r%d.tif", "--stats", "-");
    CHECK_NEAR(number_at(result, "frames"), 3.0, 0.0);
    assert_int_equal(inode_of("r0.tif"), kept);
    check_same_bytes("r1.tif", "r0.tif");

    RUN(0, DEPTHS, "--seed", "1", "--frames", "2", "-o", "r%d.tif");
    CHECK_REFUSED(1, "r2.tif is from another scene", DEPTHS, "--duration", "1", "--resume", "-o",
                  "r%d.tif");
    write_text("unknown0.tif", "");
    CHECK_REFUSED(1, "is from another scene", DEPTHS, "--frames", "0", "--resume", "-o",
                  "unknown%d.tif");

    write_text("report", "LSZH 211420Z 24012KT CAVOK 21/15");
    RUN(0, FILM, "--weather", "report", "--pass", "depth", "--frames", "0", "-o", "w%d.tif");
    write_text("report", "LSZH 211420Z 24012KT CAVOK 22/15");
    CHECK_REFUSED(1, "is from another scene", FILM, "--weather", "report", "--pass", "depth",
                  "--frames", "0", "--resume", "-o", "w%d.tif");
}

/* Frame 0 has the fingerprint that release 0.2.0 wrote for these options. A full disk cut the last
 * line of frame 1 short. */
static void test_resume_from_an_old_or_torn_log(void **state)
{
    (void)state;
    RUN(0, DEPTHS, "--frames", "0:1", "-o", "e%d.tif");
    char lines[256], files[17], scene[17];
    read_text(".e%d.tif.welkin", lines, sizeof lines);
    assert_int_equal(sscanf(lines, "%*s %*s %*s %*s %16s %16s", scene, files), 2);
    snprintf(lines, sizeof lines, "0 51d8f5303f4f921f %s\n1 %s 0\n1 %.7s", files, scene, scene);
    write_text(".e%d.tif.welkin", lines);
    const ino_t kept = inode_of("e0.tif");
    const outcome *result =
        RUN(0, DEPTHS, "--frames", "0:1", "--resume", "-o", "e%d.tif", "--stats", "-");
    check_contains(result->errors, "earlier release");
    CHECK_NEAR(number_at(result, "frames"), 1.0, 0.0);
    assert_int_equal(inode_of("e0.tif"), kept);
    CHECK_REFUSED(1, "e0.tif is from another scene", DEPTHS, "--frames", "0", "--seed", "1",
                  "--resume", "-o", "e%d.tif");
}

static void test_a_killed_film_is_finished(void **state)
{
    (void)state;
    const char *const arguments[] = {"welkin", DEPTHS, "--duration", "1000", "-o", "k%d.tif", NULL};
    pid_t child;
    assert_int_equal(
        posix_spawn(&child, WELKIN_COMMAND, NULL, NULL, (char *const *)arguments, environ), 0);
    while (!exists("k0.tif") && waitpid(child, NULL, WNOHANG) == 0)
        usleep(1000);
    assert_int_equal(kill(child, SIGKILL), 0);
    assert_int_equal(waitpid(child, NULL, 0), child);
    RUN(0, DEPTHS, "--duration", "1", "--resume", "-o", "k%d.tif");
    check_same_bytes("k1.tif", "k0.tif");
    check_same_bytes("k2.tif", "k0.tif");
}

static void test_bad_usage(void **state)
{
    (void)state;
    CHECK_REFUSED(2, "expected --duration", FILM, "-o", "a.mp4");
    CHECK_REFUSED(2, "there are 3 frames", FILM, "--duration", "1", "-o", "a.png");
    CHECK_REFUSED(2, "expected 0 to 2", FILM, "--duration", "1", "--frames", "1:3", "-o", "%d.png");
    CHECK_REFUSED(2, "cannot continue a video", FILM, "--duration", "1", "--resume", "-o", "a.mp4");
    CHECK_REFUSED(2, "only --pass color", DEPTHS, "--duration", "1", "-o", "a.webm");
    CHECK_REFUSED(2, "fps is 60", FILM, "--fps", "60", "--duration", "1", "-o", "a.gif");
    CHECK_REFUSED(1, "folder does not exist", FILM, "--duration", "1", "-o", "no/%d.png");
}

/* The encoder here is a script, which presses Ctrl-C once the film has begun. */
static void test_an_interrupted_video_leaves_nothing(void **state)
{
    write_text("ffmpeg", "#!/bin/sh\nkill -INT $PPID\nwhile read -r line; do :; done\n");
    assert_int_equal(chmod("ffmpeg", 0700), 0);
    assert_int_equal(setenv("PATH", *state, 1), 0);
    signal(SIGINT, SIG_DFL);
    const int files = count_files();
    const char *const arguments[] = {"welkin", FILM, "--weather", "clear", "--duration",
                                     "1000",   "-o", "a.mp4",     NULL};
    pid_t child;
    int status;
    assert_int_equal(
        posix_spawn(&child, WELKIN_COMMAND, NULL, NULL, (char *const *)arguments, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
    assert_int_equal(count_files(), files);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_frames_apart_are_frames_together),
        cmocka_unit_test(test_names),
        cmocka_unit_test(test_resume),
        cmocka_unit_test(test_resume_from_an_old_or_torn_log),
        cmocka_unit_test(test_a_killed_film_is_finished),
        cmocka_unit_test(test_bad_usage),
        cmocka_unit_test(test_an_interrupted_video_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
