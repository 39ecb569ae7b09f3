/* HTTP against a server of the test's own. */
#include "base/clock.h"
#include "base/numbers.h"
#include "io/fetch_cache.h"
#include "io/scratch.h"
#include "support/server.h"

#include <glob.h>
#include <utime.h>

static server *host;
static wk_reply reply;
static wk_error err;

/* request.url is a path on the server. */
static wk_status get(wk_request request)
{
    char url[128];
    snprintf(url, sizeof url, "%s%s", host->url, request.url);
    request.url = url;
    wk_fetcher fetcher = {0};
    free(reply.bytes);
    const wk_status status = wk_fetch(&fetcher, &request, &reply, &err);
    wk_fetcher_close(&fetcher);
    return status;
}

static void check_gets(wk_request request, const char *body, int requests)
{
    CHECK_OK(get(request), &err);
    assert_string_equal(reply.bytes, body);
    assert_int_equal(reply.size, strlen(body));
    assert_int_equal(reply.is_absent, !*body);
    assert_int_equal(host->requests, requests);
}

static const wk_request plain = {.url = "/a?key=secret", .keep_s = 600.0};

static const struct {
    server_rule rule;
    const char *cause;
} passing_faults[] = {
    {{.code = 500}, "500"},
    {{.code = 503, .body = "busy"}, "503: busy"},
    {{.code = 429}, "too many requests"},
    {{.code = 200}, "empty"},
    {{.body = "half of it", .fault = SERVER_CUT}, "cut"},
    {{.fault = SERVER_HANG_UP}, "nothing"},
};

static void test_passing_faults_are_retried_a_few_times(void **state)
{
    (void)state;
    for (int i = 0; i < WK_COUNT(passing_faults); i++) {
        server_rule rule = passing_faults[i].rule;
        rule.times = 4 + 3;
        SERVER_SCRIPT(host, rule, {.body = "whole"});
        assert_int_equal(get(plain), WK_ERR_INPUT);
        assert_null(reply.bytes);
        assert_int_equal(host->requests, 4);
        check_contains(err.message, passing_faults[i].cause);
        check_contains(err.message, host->url);
        assert_null(strstr(err.message, "secret"));
        check_gets(plain, "whole", 8);
    }
    check_contains(host->request, "User-Agent: welkin/");
}

static void test_a_stall_times_out(void **state)
{
    (void)state;
    SERVER_SCRIPT(host, {.fault = SERVER_STALL});
    setenv("WELKIN_TIMEOUT", "0.005", 1);
    const wk_status status = get(plain);
    unsetenv("WELKIN_TIMEOUT");
    assert_int_equal(status, WK_ERR_INPUT);
    check_contains(err.message, "Timeout");
}

static void test_retry_after_is_obeyed_or_passed_on(void **state)
{
    (void)state;
    SERVER_SCRIPT(host, {.code = 429, .times = 1, .headers = "Retry-After: 1\r\n"}, {.body = "ok"});
    const double start_ms = wk_clock_ms();
    check_gets(plain, "ok", 2);
    CHECK_BETWEEN(wk_clock_ms() - start_ms, 1000.0, INFINITY);
    SERVER_SCRIPT(host, {.code = 429, .headers = "Retry-After: 3600\r\n"});
    assert_int_equal(get(plain), WK_ERR_INPUT);
    check_contains(err.message, "try again in 3600 s");
    assert_int_equal(host->requests, 1);
}

static void test_absent_is_not_refused(void **state)
{
    (void)state;
    SERVER_SCRIPT(host, {.code = 204, .times = 1}, {.code = 404, .body = "no such page"});
    check_gets(plain, "", 1);
    check_gets(plain, "", 2);
    check_gets(plain, "", 2);
    const server_rule refusals[] = {{.code = 403},
                                    {.code = 400, .body = "{\"reason\": \"bad\"}"},
                                    {.code = 404, .body = "<Code>NoSuchBucket</Code>"},
                                    {.body = "more than forty bytes, which is the limit here"}};
    for (int i = 0; i < WK_COUNT(refusals); i++) {
        SERVER_SCRIPT(host, refusals[i]);
        assert_int_equal(get((wk_request){.url = "/a", .limit_bytes = 40}), WK_ERR_INPUT);
        assert_int_equal(host->requests, 1);
    }
}

static const char *only_entry(void)
{
    static char path[256];
    snprintf(path, sizeof path, "%s/*", getenv("WELKIN_CACHE"));
    glob_t found;
    assert_int_equal(glob(path, 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    snprintf(path, sizeof path, "%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

static void test_the_cache_serves_only_fresh_whole_replies(void **state)
{
    (void)state;
    SERVER_SCRIPT(host, {.body = "first", .times = 1}, {.body = "later"});
    check_gets(plain, "first", 1);
    check_gets(plain, "first", 1);
    const time_t old = time(NULL) - 601;
    assert_int_equal(utime(only_entry(), &(struct utimbuf){old, old}), 0);
    check_gets(plain, "later", 2);
    assert_int_equal(truncate(only_entry(), 26), 0);
    check_gets(plain, "later", 3);
    char url[128];
    snprintf(url, sizeof url, "%s%s", host->url, plain.url);
    wk_fetch_forget(url);
    check_gets(plain, "later", 4);

    assert_int_equal(utime(only_entry(), &(struct utimbuf){old + 500, old + 500}), 0);
    const wk_request newer = {.url = "/b", .keep_s = 600.0};
    check_gets(newer, "later", 5);
    wk_cache_trim(40.0);
    check_gets(newer, "later", 5);
    check_gets(plain, "later", 6);

    write_text("file", "");
    setenv("WELKIN_CACHE", "file/cache", 1);
    check_gets(plain, "later", 7);
}

static void test_ranges_need_no_help_from_the_server(void **state)
{
    (void)state;
    for (int helps = 0; helps <= 1; helps++) {
        SERVER_SCRIPT(host,
                      {.body = "0123456789", .fault = helps ? SERVER_WHOLE : SERVER_NO_RANGES});
        for (int again = 0; again <= 1; again++) {
            check_gets((wk_request){"/a", 600.0, 0, 2, 3}, "234", 1 + again * helps);
            check_gets((wk_request){"/a", 600.0, 0, 8, 100}, "89", 1 + helps);
            assert_int_equal(reply.whole_size, 10);
        }
    }
    SERVER_SCRIPT(host, {.code = 206, .body = "012", .headers = "Content-Range: bytes 0-2/10\r\n"});
    assert_int_equal(get((wk_request){"/a", 600.0, 0, 2, 3}), WK_ERR_INPUT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_passing_faults_are_retried_a_few_times),
        cmocka_unit_test(test_retry_after_is_obeyed_or_passed_on),
        cmocka_unit_test(test_absent_is_not_refused),
        cmocka_unit_test(test_the_cache_serves_only_fresh_whole_replies),
        cmocka_unit_test(test_ranges_need_no_help_from_the_server),
        /* Last, since the server may hear of its requests late. */
        cmocka_unit_test(test_a_stall_times_out),
    };
    host = server_start();
    const int failures = cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
    server_stop(host);
    free(reply.bytes);
    return failures;
}
