#include "io/fetch.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/room.h"
#include "io/fetch_cache.h"

#include <curl/curl.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>
#include <welkin/welkin.h>

#define TRIES 4
#define LONGEST_WAIT_S 30.0
#define USUAL_LIMIT_BYTES ((size_t)64 << 20)
#define CACHE_BYTES 4e9

/* One try at a request. */
typedef struct {
    wk_room body;
    size_t size, limit_bytes;
    size_t first, whole_size; /* as Content-Range says */
    long code;
    double retry_after_s;
    char fault[CURL_ERROR_SIZE + 64]; /* empty if there is none */
    bool may_pass;
} attempt;

static double seconds_in(const char *variable, double usual_s)
{
    const char *text = getenv(variable);
    const double value_s = text ? strtod(text, NULL) : 0.0;
    return value_s > 0.0 ? wk_clamp(value_s, 0.001, 3600.0) : usual_s;
}

static size_t take_body(char *bytes, size_t size, size_t count, void *user)
{
    attempt *got = user;
    count *= size;
    char *body = got->size + count <= got->limit_bytes
                     ? wk_room_for(&got->body, got->size + count, 1)
                     : NULL;
    if (!body)
        return 0;
    memcpy(body + got->size, bytes, count);
    got->size += count;
    body[got->size] = '\0';
    return count;
}

static void read_content_range(CURL *curl, attempt *got)
{
    struct curl_header *range;
    if (curl_easy_header(curl, "Content-Range", 0, CURLH_HEADER, -1, &range) != CURLHE_OK)
        return;
    const char *whole = strchr(range->value, '/');
    got->first = strtoull(range->value + strcspn(range->value, "0123456789"), NULL, 10);
    got->whole_size = whole ? strtoull(whole + 1, NULL, 10) : 0;
}

static CURLcode transfer(CURL *curl, const wk_request *request, attempt *got)
{
    char range[48];
    snprintf(range, sizeof range, "%zu-%zu", request->first, request->first + request->count - 1);
    const double timeout_s = seconds_in("WELKIN_TIMEOUT", 15.0);
    curl_easy_setopt(curl, CURLOPT_URL, request->url);
    curl_easy_setopt(curl, CURLOPT_RANGE, request->count > 0 ? range : NULL);
    /* A range of a compressed reply would be a range of the wrong bytes. */
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, request->count > 0 ? NULL : "");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "welkin/" WK_VERSION);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_REDIR_PROTOCOLS_STR,
                     strncasecmp(request->url, "https:", 6) == 0 ? "https" : "http,https");
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 3L);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, (long)(1e3 * timeout_s));
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 100L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)ceil(timeout_s));
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)(8e3 * timeout_s));
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, got);
    const CURLcode result = curl_easy_perform(curl);
    curl_off_t retry_after_s = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &got->code);
    curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &retry_after_s);
    got->retry_after_s = (double)retry_after_s;
    read_content_range(curl, got);
    return result;
}

static bool may_pass(CURLcode result)
{
    return result == CURLE_COULDNT_CONNECT || result == CURLE_OPERATION_TIMEDOUT ||
           result == CURLE_PARTIAL_FILE || result == CURLE_GOT_NOTHING ||
           result == CURLE_SEND_ERROR || result == CURLE_RECV_ERROR ||
           result == CURLE_SSL_CONNECT_ERROR || result == CURLE_HTTP2 ||
           result == CURLE_HTTP2_STREAM;
}

/* Amazon S3 also says 404 of a bucket that does not exist, which is a wrong address. */
static bool is_absent(const attempt *got)
{
    return (got->code == 204 || got->code == 404 || got->code == 410) &&
           !strstr(got->body.items, "NoSuchBucket");
}

static bool holds_range(const wk_request *request, const attempt *got)
{
    if (got->code == 200)
        return got->size > request->first;
    return got->first == request->first && got->whole_size > got->first &&
           got->size == MIN(request->count, got->whole_size - got->first);
}

static void judge(const wk_request *request, CURLcode result, attempt *got)
{
    const char *body = got->body.items;
    if (result == CURLE_WRITE_ERROR) {
        snprintf(got->fault, sizeof got->fault, "the reply is larger than %zu bytes",
                 got->limit_bytes);
    } else if (result != CURLE_OK) {
        snprintf(got->fault, sizeof got->fault, "%s",
                 result == CURLE_PARTIAL_FILE ? "the connection was cut"
                                              : curl_easy_strerror(result));
        got->may_pass = may_pass(result);
    } else if (got->code == 200 || got->code == 206) {
        if (!holds_range(request, got))
            snprintf(got->fault, sizeof got->fault, "the reply is %s",
                     got->size == 0 ? "empty" : "not the bytes asked for");
        got->may_pass = true;
    } else if (!is_absent(got)) {
        /* Services give their reasons in JSON; a page of HTML would say nothing in one line. */
        const bool has_reason = *body && *body != '<';
        snprintf(got->fault, sizeof got->fault, "HTTP status %ld%s%s%.160s", got->code,
                 got->code == 429 ? " (too many requests)" : "", has_reason ? ": " : "",
                 has_reason ? body : "");
        got->may_pass = got->code == 408 || got->code == 429 || got->code >= 500;
    }
}

static void pause_for(double wait_s)
{
    const struct timespec wait = {(time_t)wait_s, (long)(1e9 * (wait_s - floor(wait_s)))};
    nanosleep(&wait, NULL);
}

static wk_status ask(CURL *curl, const wk_request *request, attempt *got, wk_error *err)
{
    const int shown = (int)MIN(strcspn(request->url, "?"), 200);
    for (int tries = 1;; tries++) {
        *got = (attempt){.body = got->body, .limit_bytes = got->limit_bytes};
        *(char *)got->body.items = '\0';
        judge(request, transfer(curl, request, got), got);
        if (!*got->fault)
            return WK_OK;
        if (!got->may_pass)
            return WK_FAIL(err, WK_ERR_INPUT, "%.*s: %s", shown, request->url, got->fault);
        if (got->retry_after_s > LONGEST_WAIT_S)
            return WK_FAIL(err, WK_ERR_INPUT, "%.*s: %s; try again in %.0f s", shown, request->url,
                           got->fault, got->retry_after_s);
        if (tries == TRIES)
            return WK_FAIL(err, WK_ERR_INPUT, "%.*s: %s, after %d tries", shown, request->url,
                           got->fault, tries);
        pause_for(fmax(ldexp(seconds_in("WELKIN_RETRY_WAIT", 0.5), tries - 1), got->retry_after_s));
    }
}

wk_status wk_fetch(wk_fetcher *fetcher, const wk_request *request, wk_reply *reply, wk_error *err)
{
    *reply = (wk_reply){0};
    if (wk_cache_find(request, reply))
        return WK_OK;
    if (!fetcher->curl)
        fetcher->curl = curl_easy_init();
    attempt got = {.limit_bytes = request->limit_bytes ? request->limit_bytes : USUAL_LIMIT_BYTES};
    if (!fetcher->curl || !wk_room_for(&got.body, 1, 1))
        return WK_FAIL_MEMORY(err);
    const wk_status status = ask(fetcher->curl, request, &got, err);
    if (status != WK_OK) {
        free(got.body.items);
        reply->code = (int)got.code;
        return status;
    }

    const bool absent = is_absent(&got), is_part = got.code == 206;
    const size_t size = absent ? 0 : got.size;
    *reply =
        (wk_reply){got.body.items, size, is_part ? got.whole_size : size, (int)got.code, absent};
    const wk_request whole = {.url = request->url, .keep_s = request->keep_s};
    /* 204 may be a service's passing state, unlike 404. */
    if (got.code != 204)
        wk_cache_keep(is_part ? request : &whole, reply);
    fetcher->has_cached = fetcher->has_cached || request->keep_s > 0.0;
    if (got.code == 200 && request->count > 0) { /* the server knows no ranges */
        reply->size = MIN(request->count, size - request->first);
        memmove(reply->bytes, reply->bytes + request->first, reply->size);
    }
    reply->bytes[reply->size] = '\0';
    return WK_OK;
}

void wk_fetcher_close(wk_fetcher *fetcher)
{
    curl_easy_cleanup(fetcher->curl);
    if (fetcher->has_cached)
        wk_cache_trim(CACHE_BYTES);
    *fetcher = (wk_fetcher){0};
}

void wk_service_address(const char *variable, const char *usual, char *address, size_t size)
{
    const char *given = getenv(variable);
    snprintf(address, size, "%s", given && *given ? given : usual);
    for (size_t length = strlen(address); length > 0 && address[length - 1] == '/'; length--)
        address[length - 1] = '\0';
}
