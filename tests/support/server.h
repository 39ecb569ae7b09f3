/* An HTTP server on loopback, in a thread of the test, that gives scripted replies. Call
 * server_start in a scratch folder: the cache goes there. */
#ifndef WK_TESTS_SERVER_H
#define WK_TESTS_SERVER_H

#include "support/check.h"

#include <arpa/inet.h>
#include <poll.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

typedef enum server_fault {
    SERVER_WHOLE,
    SERVER_CUT,     /* the headers, and half of the body that they promise */
    SERVER_HANG_UP, /* not a byte */
    SERVER_STALL,   /* not a byte, until the client gives up */
    SERVER_NO_RANGES,
} server_fault;

/* The first rule that matches a request, and is not used up, answers it. */
typedef struct server_rule {
    const char *match;   /* part of the path and query; NULL: any */
    int times;           /* 0: without end */
    int code;            /* 0: 200, or 206 for a range */
    const char *body;    /* NULL: empty */
    const char *folder;  /* instead of a body, the file at the request's path in it, or 404 */
    const char *headers; /* more of them, each ending in \r\n */
    server_fault fault;
} server_rule;

typedef struct server {
    char url[32]; /* http://127.0.0.1:PORT */
    /* Since the last script. Read them once the client has finished. */
    int requests;
    size_t sent_bytes;
    char log[1 << 16];  /* the path and query of each request, a line each */
    char request[8192]; /* the last, with its headers */

    server_rule rules[16];
    int rule_count, uses[16];
    int socket;
    pthread_t thread;
    pthread_mutex_t lock;
} server;

static inline server_rule server_choose(server *s, const char *target)
{
    for (int i = 0; i < s->rule_count; i++) {
        const server_rule *rule = &s->rules[i];
        if ((!rule->match || strstr(target, rule->match)) &&
            (rule->times == 0 || s->uses[i]++ < rule->times))
            return *rule;
    }
    return (server_rule){.code = 404};
}

static inline FILE *server_open_body(server_rule *rule, const char *target)
{
    if (!rule->folder)
        return rule->body ? fmemopen((void *)rule->body, strlen(rule->body), "r") : NULL;
    char path[8192];
    snprintf(path, sizeof path, "%.1000s%.*s", rule->folder, (int)strcspn(target, "?"), target);
    FILE *file = fopen(path, "rbe");
    rule->code = file ? rule->code : 404;
    return file;
}

static inline void server_send(server *s, int client, server_rule rule, const char *target)
{
    FILE *body = server_open_body(&rule, target);
    const size_t size = body && fseek(body, 0, SEEK_END) == 0 ? (size_t)ftell(body) : 0;
    size_t first = 0, end = size;
    char text[1 << 16], range[96] = "", *asked = strstr(s->request, "Range: bytes=");
    if (asked && size > 0 && rule.code == 0 && rule.fault != SERVER_NO_RANGES) {
        first = strtoul(asked + strlen("Range: bytes="), &asked, 10);
        end = strtoul(asked + 1, NULL, 10) + 1;
        end = end < size ? end : size;
        rule.code = first < end ? 206 : 416;
        first = first < end ? first : end;
        snprintf(range, sizeof range, "Content-Range: bytes %zu-%zu/%zu\r\n", first, end - 1, size);
    }
    const int length =
        snprintf(text, sizeof text,
                 "HTTP/1.1 %d Reply\r\nConnection: close\r\nContent-Length: %zu\r\n%s%s\r\n",
                 rule.code ? rule.code : 200, end - first, range, rule.headers ? rule.headers : "");
    send(client, text, length, MSG_NOSIGNAL);
    if (!body)
        return;
    fseek(body, (long)first, SEEK_SET);
    size_t left = rule.fault == SERVER_CUT ? (end - first) / 2 : end - first;
    s->sent_bytes += left;
    for (size_t got; (got = fread(text, 1, left < sizeof text ? left : sizeof text, body)) > 0;
         left -= got)
        send(client, text, got, MSG_NOSIGNAL);
    fclose(body);
}

static inline void server_answer(server *s, int client)
{
    char request[sizeof s->request] = "", target[4096] = "";
    for (size_t size = 0; !strstr(request, "\r\n\r\n");) {
        const ssize_t got = recv(client, request + size, sizeof request - 1 - size, 0);
        if (got <= 0)
            return;
        size += got;
    }
    if (sscanf(request, "%*s %4095s", target) != 1)
        return;
    pthread_mutex_lock(&s->lock);
    memcpy(s->request, request, sizeof request);
    s->requests++;
    const size_t logged = strlen(s->log);
    snprintf(s->log + logged, sizeof s->log - logged, "%s\n", target);
    const server_rule rule = server_choose(s, target);
    if (rule.fault == SERVER_STALL)
        poll(&(struct pollfd){.fd = client, .events = POLLIN}, 1, 20000);
    else if (rule.fault != SERVER_HANG_UP)
        server_send(s, client, rule, target);
    pthread_mutex_unlock(&s->lock);
}

static inline void *server_run(void *user)
{
    server *s = user;
    for (int client; (client = accept4(s->socket, NULL, NULL, SOCK_CLOEXEC)) >= 0; close(client))
        server_answer(s, client);
    return NULL;
}

/* Replaces the rules, clears the counts, and gives the client a new, empty cache. */
static inline void server_script(server *s, const server_rule *rules, int count)
{
    static int caches;
    char cache[32];
    snprintf(cache, sizeof cache, "cache-%d", caches++);
    setenv("WELKIN_CACHE", cache, 1);
    assert_in_range(count, 1, 16);
    pthread_mutex_lock(&s->lock);
    memcpy(s->rules, rules, sizeof *rules * count);
    memset(s->uses, 0, sizeof s->uses);
    s->rule_count = count;
    s->requests = 0;
    s->sent_bytes = 0;
    *s->log = '\0';
    pthread_mutex_unlock(&s->lock);
}

/* SERVER_SCRIPT(s, {.code = 500, .times = 2}, {.match = "metar", .body = "[]"}); */
#define SERVER_SCRIPT(s, ...)                                                                      \
    server_script(s, (const server_rule[]){__VA_ARGS__},                                           \
                  (int)(sizeof((const server_rule[]){__VA_ARGS__}) / sizeof(server_rule)))

/* Makes this server, and a path on it, the base address in a variable of the environment. */
static inline void server_stand_in(const server *s, const char *variable, const char *path)
{
    char address[256];
    snprintf(address, sizeof address, "%s%s", s->url, path);
    setenv(variable, address, 1);
}

/* Answers 404 until it has a script. Also makes the client's retries quick. */
static inline server *server_start(void)
{
    server *s = calloc(1, sizeof *s);
    struct sockaddr_in at = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof at;
    if (!s || (s->socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) < 0 ||
        bind(s->socket, (struct sockaddr *)&at, size) != 0 || listen(s->socket, 16) != 0 ||
        getsockname(s->socket, (struct sockaddr *)&at, &size) != 0)
        abort();
    snprintf(s->url, sizeof s->url, "http://127.0.0.1:%d", ntohs(at.sin_port));
    setenv("no_proxy", "127.0.0.1", 1);
    setenv("WELKIN_RETRY_WAIT", "0.001", 1);
    pthread_mutex_init(&s->lock, NULL);
    SERVER_SCRIPT(s, {.code = 404});
    pthread_create(&s->thread, NULL, server_run, s);
    return s;
}

static inline void server_stop(server *s)
{
    shutdown(s->socket, SHUT_RDWR);
    pthread_join(s->thread, NULL);
    close(s->socket);
    pthread_mutex_destroy(&s->lock);
    free(s);
}

#endif
