/* welkin view, in a real window under Xvfb, with real key presses. */
#include "cli/command.h"

#include <signal.h>
#include <time.h>

#define PATIENCE_S 120

static pid_t server, viewer;

/* 0 if there is no such program. */
static pid_t start(const char *const *arguments)
{
    pid_t child;
    return posix_spawnp(&child, *arguments, NULL, NULL, (char *const *)arguments, environ) ? 0
                                                                                           : child;
}

static int finish(pid_t *child)
{
    int status = -1;
    if (*child)
        waitpid(*child, &status, 0);
    *child = 0;
    return status;
}

#define START(...) start((const char *const[]){__VA_ARGS__, NULL})
#define XDOTOOL(...)                                                                               \
    assert_int_equal(finish(&(pid_t){START("timeout", "120", "xdotool", __VA_ARGS__)}), 0)

static int stop_all(void **state)
{
    (void)state;
    if (viewer)
        kill(viewer, SIGKILL);
    if (server)
        kill(server, SIGTERM);
    finish(&viewer);
    finish(&server);
    return 0;
}

/* The server writes the number of a free display once it is ready. */
static void start_server(void)
{
    int ends[2];
    char descriptor[16], display[16] = ":";
    assert_int_equal(pipe(ends), 0);
    snprintf(descriptor, sizeof descriptor, "%d", ends[1]);
    server = START("Xvfb", "-displayfd", descriptor, "-screen", "0", "320x180x24", "-nolisten",
                   "tcp", "-noreset");
    close(ends[1]);
    ssize_t length = 1;
    for (ssize_t got; (got = read(ends[0], display + length, 1)) > 0 && display[length] != '\n';)
        length += length < 8 ? got : 0;
    close(ends[0]);
    display[length] = '\0';
    setenv("DISPLAY", display, 1);
    if (length == 1 || finish(&(pid_t){START("xdotool", "version")}) != 0) {
        print_message("skipped: Xvfb and xdotool are needed\n");
        skip();
    }
}

static void await(const char *path)
{
    for (int i = 0; i < 50 * PATIENCE_S && access(path, F_OK) != 0; i++)
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    assert_int_equal(access(path, F_OK), 0);
}

static void test_no_display_is_a_clear_error(void **state)
{
    (void)state;
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    unsetenv("SDL_VIDEODRIVER");
    CHECK_REFUSED(1, "view needs a display", "view");
}

static void test_keys_fly_and_save_what_render_draws(void **state)
{
    (void)state;
    start_server();
    write_text("sky.yaml", "weather: clear\nat: 47,8\nlook: 90,0\nspeed: 0\nfps: 5\n");
    viewer = START(WELKIN_COMMAND, "view", "sky.yaml", SMALL);
    XDOTOOL("search", "--sync", "--onlyvisible", "--name", "^welkin: sky.yaml", "windowfocus",
            "--sync");
    XDOTOOL("key", "e", "5", "Right", "ctrl+s");
    await("welkin-001.yaml");
    /* The camera glides to rest. */
    XDOTOOL("sleep", "0.7", "key", "ctrl+s", "p");
    await("welkin-001.png");
    XDOTOOL("key", "Escape", "Escape");
    assert_int_equal(finish(&viewer), 0);

    const outcome *told = RUN(0, "describe", "welkin-002.yaml", "--json");
    assert_true(number_at(told, "camera.altitude_m") > 3.0);
    CHECK_NEAR(number_at(told, "camera.heading_deg"), 90.0, 0.0);
    CHECK_NEAR(number_at(told, "weather.wind.speed_m_s"), 4.0, 0.0);
    RUN(0, "render", "welkin-002.yaml", "-o", "again.png");
    assert_int_equal(finish(&(pid_t){START("cmp", "welkin-001.png", "again.png")}), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_no_display_is_a_clear_error),
        cmocka_unit_test_teardown(test_keys_fly_and_save_what_render_draws, stop_all),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
