/* Each allocation of the library fails in turn. The program forks at every one: the child is
 * refused it and must end with an error and nothing held, while the parent goes on to the next.
 * WELKIN_TEST_ALL=1 adds the scenes that take long. */
#include "base/numbers.h"
#include "support/heap.h"
#include "support/scene.h"

#include <execinfo.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static int fault_count;

static bool is_refused(void)
{
    if (!heap.is_watching || heap.was_refused)
        return false;
    heap.count++;
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL);
        return heap.was_refused = true;
    }
    int outcome = -1;
    if (waitpid(child, &outcome, 0) != child || outcome != 0) {
        fprintf(stderr, "wait status %#x without allocation %d, at:\n", outcome, heap.count);
        void *callers[6];
        backtrace_symbols_fd(callers, backtrace(callers, WK_COUNT(callers)), STDERR_FILENO);
        fault_count++;
    }
    return false;
}

static wk_status draw(wk_scene *scene, wk_error *err)
{
    wk_renderer *renderer = NULL;
    wk_sequence *sequence = NULL;
    const wk_world *world;
    wk_status status = wk_renderer_create(&(wk_renderer_desc){WK_DEVICE_CPU, 1}, &renderer, err);
    if (status == WK_OK)
        status = wk_scene_resolve(scene, &world, err);
    if (status == WK_OK && !wk_scene_get(scene, "duration", 0))
        status = wk_render(renderer, world, err);
    else if (status == WK_OK &&
             (status = wk_sequence_create(scene, renderer, &sequence, err)) == WK_OK)
        status = wk_sequence_draw(sequence, 0.0, err);
    wk_sequence_destroy(sequence);
    wk_renderer_destroy(renderer);
    return status;
}

static void check_scene(const char *const *options)
{
    wk_error err = {""};
    wk_scene *scene;
    heap.count = fault_count = heap.held_count = 0;
    heap.is_watching = true;
    wk_status status = wk_scene_create(&scene, &err);
    if (status == WK_OK)
        status = try_options(scene, OPTIONS("size=16x9", "quality=draft", "threads=1"), &err);
    if (status == WK_OK)
        status = try_options(scene, options, &err);
    if (status == WK_OK)
        status = draw(scene, &err);
    wk_scene_destroy(scene);
    heap.is_watching = false;
    /* Some memory only saves work, and then all is well without it. */
    if (heap.was_refused) {
        const bool is_sound = (status == WK_OK || status == WK_ERR_MEMORY) && heap.held_count == 0;
        if (!is_sound)
            fprintf(stderr, "%d blocks are held after: %s\n", heap.held_count, err.message);
        _exit(!is_sound);
    }
    CHECK_OK(status, &err);
    print_message("%d allocations for %s\n", heap.count, *options);
    assert_true(heap.count > 0);
    assert_int_equal(fault_count, 0);
}

static void test_a_report(void **state)
{
    (void)state;
    check_scene(OPTIONS("weather=LSZH 211420Z 24012KT 9999 SCT030 21/15", "lighting=single"));
}

static void test_every_kind_of_scene(void **state)
{
    (void)state;
    need_long_tests();
    check_scene(OPTIONS("weather=storm", "terrain=builtin", "lightning=now", "sun=200,-20"));
    check_scene(OPTIONS("weather=TAF LSZH 100525Z 1006/1112 18005KT 9999 SCT025 FM100700 SN OVC008",
                        "time=2025-01-10T06:50Z", "exposure=0", "duration=1"));
    check_scene(OPTIONS("lighting=path", "samples=1", "at=47,8", "cloud=sheet:extent=2km"));
    check_scene(OPTIONS("cloud=ellipsoids:extent=3km", "at=47,8", "sky=dome"));
    check_scene(OPTIONS("cloud=boxes:draw=particles", "at=47,8"));
    check_scene(OPTIONS("cloud=automaton:extent=2km", "at=47,8", "elapsed=15"));
    check_scene(OPTIONS("cloud=lattice:extent=2km,cell=200", "at=47,8"));
    check_scene(OPTIONS("quality=live", "at=47,8", "weather=fair", "duration=1"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_report),
        cmocka_unit_test(test_every_kind_of_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
