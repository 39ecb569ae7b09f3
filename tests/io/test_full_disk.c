/* Every writer meets a full disk, at several points of its file. The library must say so, print
 * nothing, keep the earlier file, and let its program end as usual. */
#include "base/numbers.h"
#include "io/scratch.h"
#include "support/scene.h"

#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <welkin/io.h>

#define SIDE 48

static float noise[SIDE * SIDE * 3];

static wk_status write_picture(const char *path, wk_error *err)
{
    const wk_image image = {.width = SIDE, .height = SIDE, .channels = 3, .pixels = noise};
    return wk_image_write(path, &image, err);
}

static wk_status draw_noise(void *user, int frame, wk_image *image, wk_error *err)
{
    (void)user, (void)err;
    *image = (wk_image){.width = SIDE, .height = SIDE, .channels = 3, .pixels = noise + frame};
    return WK_OK;
}

static wk_status write_video(const char *path, wk_error *err)
{
    return wk_video_write(path, &(wk_video_desc){SIDE, SIDE, 3, 24.0, draw_noise, NULL}, err);
}

static wk_status write_volume(const char *path, wk_error *err)
{
    const wk_volume_desc desc = {.size = {SIDE, SIDE, 3},
                                 .corner_m = {0, 0, 1000},
                                 .cell_m = {50, 50, 50},
                                 .extinction_per_m = noise};
    wk_volume *volume;
    CHECK_OK(wk_volume_create(&desc, &volume, err), err);
    const wk_status status = wk_volume_write(path, volume, err);
    wk_volume_destroy(volume);
    return status;
}

typedef struct job {
    const char *path;
    wk_status (*write)(const char *path, wk_error *err);
    rlim_t room_bytes;
    wk_status status;
} job;

static void *run_job(void *user)
{
    job *j = user;
    wk_error err;
    j->status = j->write(j->path, &err);
    if (j->status != WK_OK && (!strstr(err.message, j->path) || !strstr(err.message, "too large")))
        puts(err.message);
    return NULL;
}

/* A limit on the size of files stands for the disk. The second try is on another thread, where
 * HDF5 would print. */
static void run_child(job j, int output)
{
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGSEGV, SIG_DFL);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){j.room_bytes, j.room_bytes});
    run_job(&j);
    pthread_t thread;
    if (j.write == write_volume && pthread_create(&thread, NULL, run_job, &j) == 0)
        pthread_join(thread, NULL);
    exit((int)j.status);
}

/* Returns the status. */
static int run_with_room(job j)
{
    int ends[2], outcome;
    assert_int_equal(pipe(ends), 0);
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0)
        run_child(j, ends[1]);
    close(ends[1]);
    char printed[512] = "";
    const ssize_t size = read(ends[0], printed, sizeof printed - 1);
    close(ends[0]);
    assert_int_equal(waitpid(child, &outcome, 0), child);
    if (size != 0 || !WIFEXITED(outcome))
        fail_msg("%s in %ld bytes: wait status %#x: %s", j.path, (long)j.room_bytes, outcome,
                 printed);
    return WEXITSTATUS(outcome);
}

static off_t size_of(const char *path)
{
    struct stat facts;
    assert_int_equal(stat(path, &facts), 0);
    return facts.st_size;
}

static void check_writer(job j, int tries)
{
    j.room_bytes = 1 << 30;
    assert_int_equal(run_with_room(j), WK_OK);
    const off_t size = size_of(j.path);
    write_text(j.path, "old");
    const int files = count_files();
    for (int i = 0; i < tries; i++) {
        j.room_bytes = (rlim_t)(size - 1 - i * (size / tries));
        if (run_with_room(j) != WK_ERR_OUTPUT)
            fail_msg("%s was written in %ld of %ld bytes", j.path, (long)j.room_bytes, (long)size);
        assert_int_equal(size_of(j.path), 3);
        assert_int_equal(count_files(), files);
    }
}

static void test_pictures(void **state)
{
    (void)state;
    static const char *const paths[] = {"a.png", "a.jpg", "a.tif", "a.exr"};
    for (int i = 0; i < WK_COUNT(paths); i++)
        check_writer((job){paths[i], .write = write_picture}, 1);
}

static void test_volumes(void **state)
{
    (void)state;
    check_writer((job){"a.nc", .write = write_volume}, 4);
}

/* ffmpeg itself ends with success when only the last of its writes fails. */
static void test_videos(void **state)
{
    (void)state;
    static const char *const paths[] = {"a.mp4", "a.webm", "a.gif"};
    for (int i = 0; i < WK_COUNT(paths); i++)
        check_writer((job){paths[i], .write = write_video}, 1);
}

int main(void)
{
    uint64_t seed = 1;
    for (int i = 0; i < WK_COUNT(noise); i++)
        noise[i] = (float)(0.1 * test_random(&seed));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_pictures),
        cmocka_unit_test(test_volumes),
        cmocka_unit_test(test_videos),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
