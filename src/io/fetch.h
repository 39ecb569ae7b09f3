/* HTTP, with a cache on disk. This is welkin's only way to the network; docs/services.md has the
 * rules, and the variables of the environment that change them. */
#ifndef WK_IO_FETCH_H
#define WK_IO_FETCH_H

#include <stdbool.h>
#include <stddef.h>
#include <welkin/status.h>

/* Keeps connections open between requests. All zeros is valid. Use it from one thread at a time. */
typedef struct wk_fetcher {
    void *curl;
    bool has_cached; /* then closing it trims the cache */
} wk_fetcher;

typedef struct wk_request {
    const char *url;     /* http or https; messages leave out its query, which may hold a key */
    double keep_s;       /* how long a cached reply serves; 0: the cache is not used */
    size_t limit_bytes;  /* 0: 64 MB */
    size_t first, count; /* a range of bytes, which may pass the end; a count of 0: all */
} wk_request;

typedef struct wk_reply {
    char *bytes; /* the caller's to free; ends with a zero byte that size leaves out */
    size_t size;
    size_t whole_size; /* of what the range is part of */
    int code;          /* the HTTP status */
    bool is_absent;    /* 204, 404 or 410: the server says that it has no such thing */
} wk_reply;

/* WK_OK means a whole reply of at least a byte, or is_absent. All else is WK_ERR_INPUT, after
 * bounded retries if the fault may pass, and then reply->bytes is NULL. */
wk_status wk_fetch(wk_fetcher *fetcher, const wk_request *request, wk_reply *reply, wk_error *err);

/* Drops all that is cached from an address: call it when a reply proves to be nonsense. */
void wk_fetch_forget(const char *url);

void wk_fetcher_close(wk_fetcher *fetcher);

/* Writes a service's base address, with no final slash: that in a variable of the environment, or
 * else the usual one. */
void wk_service_address(const char *variable, const char *usual, char *address, size_t size);

#endif
