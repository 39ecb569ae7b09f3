#include "io/fetch_cache.h"

#include "base/hash.h"

#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <welkin/formats.h>

/* A server may gain what it lacked, however long its files last. */
#define ABSENT_KEEP_S (30 * 86400.0)

/* Each file is this, and then the reply's bytes. */
typedef struct {
    uint64_t code, size, whole_size;
} entry_header;

static bool find_folder(char folder[PATH_MAX])
{
    static const char *const choices[][2] = {
        {"WELKIN_CACHE", ""}, {"XDG_CACHE_HOME", "/welkin"}, {"HOME", "/.cache/welkin"}};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        const char *value = getenv(choices[i][0]);
        if (value && *value)
            return snprintf(folder, PATH_MAX, "%s%s", value, choices[i][1]) < PATH_MAX;
    }
    return false;
}

static uint64_t hash_of(const char *url)
{
    return wk_hash(WK_HASH_START, url, strlen(url));
}

static bool name_entry(const wk_request *request, char path[PATH_MAX])
{
    char folder[PATH_MAX];
    return request->keep_s > 0.0 && find_folder(folder) &&
           snprintf(path, PATH_MAX, "%s/%016" PRIx64 "-%zu-%zu.welkin-reply", folder,
                    hash_of(request->url), request->first, request->count) < PATH_MAX;
}

/* `count` bytes of an entry from `first`, or all of them if count is 0. */
static bool read_entry(int file, double keep_s, size_t first, size_t count, wk_reply *reply)
{
    entry_header header;
    struct stat facts;
    if (fstat(file, &facts) != 0 || pread(file, &header, sizeof header, 0) != sizeof header ||
        (uint64_t)facts.st_size - sizeof header != header.size)
        return false;
    const bool is_absent = header.size == 0;
    const double age_s = difftime(time(NULL), facts.st_mtime);
    if (age_s < -60.0 || age_s >= (is_absent ? MIN(keep_s, ABSENT_KEEP_S) : keep_s) ||
        (!is_absent && first >= header.size))
        return false;
    const size_t size = is_absent ? 0 : MIN(count > 0 ? count : SIZE_MAX, header.size - first);
    char *bytes = calloc(size + 1, 1);
    if (!bytes || pread(file, bytes, size, (off_t)(sizeof header + first)) != (ssize_t)size) {
        free(bytes);
        return false;
    }
    *reply = (wk_reply){bytes, size, header.whole_size, (int)header.code, is_absent};
    return true;
}

static bool find_entry(const wk_request *request, size_t first, size_t count, wk_reply *reply)
{
    char path[PATH_MAX];
    const int file = name_entry(request, path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    const bool found = read_entry(file, request->keep_s, first, count, reply);
    close(file);
    return found;
}

bool wk_cache_find(const wk_request *request, wk_reply *reply)
{
    const wk_request whole = {.url = request->url, .keep_s = request->keep_s};
    return find_entry(&whole, request->first, request->count, reply) ||
           (request->count > 0 && find_entry(request, 0, 0, reply));
}

static void make_folders(char *file_path)
{
    for (char *slash = file_path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(file_path, 0700);
        *slash = '/';
    }
}

void wk_cache_keep(const wk_request *request, const wk_reply *reply)
{
    char path[PATH_MAX];
    if (!name_entry(request, path))
        return;
    const entry_header header = {reply->code, reply->size, reply->whole_size};
    char *bytes = malloc(sizeof header + reply->size);
    if (!bytes)
        return;
    memcpy(bytes, &header, sizeof header);
    memcpy(bytes + sizeof header, reply->bytes, reply->size);
    make_folders(path);
    wk_file_write(path, bytes, sizeof header + reply->size, NULL);
    free(bytes);
}

/* Only welkin's own files, whatever else the folder holds. Call globfree afterward. */
static glob_t list_entries(const char *start)
{
    char folder[PATH_MAX], pattern[2 * PATH_MAX + 64];
    glob_t found = {0};
    if (!find_folder(folder))
        return found;
    char *end = pattern;
    for (const char *c = folder; *c; *end++ = *c++)
        if (strchr("*?[\\", *c))
            *end++ = '\\';
    snprintf(end, 64, "/%s*.welkin-reply", start);
    glob(pattern, GLOB_NOSORT, NULL, &found);
    return found;
}

void wk_fetch_forget(const char *url)
{
    char start[32];
    snprintf(start, sizeof start, "%016" PRIx64, hash_of(url));
    glob_t found = list_entries(start);
    for (size_t i = 0; i < found.gl_pathc; i++)
        unlink(found.gl_pathv[i]);
    globfree(&found);
}

typedef struct {
    const char *path;
    double written_s, bytes;
} entry;

static int newest_first(const void *a, const void *b)
{
    const double x = ((const entry *)a)->written_s, y = ((const entry *)b)->written_s;
    return (x < y) - (x > y);
}

void wk_cache_trim(double most_bytes)
{
    glob_t found = list_entries("");
    entry *entries = calloc(found.gl_pathc + 1, sizeof *entries);
    size_t count = 0;
    for (size_t i = 0; entries && i < found.gl_pathc; i++) {
        struct stat facts;
        if (stat(found.gl_pathv[i], &facts) == 0)
            entries[count++] = (entry){
                found.gl_pathv[i], (double)facts.st_mtime + 1e-9 * (double)facts.st_mtim.tv_nsec,
                (double)facts.st_size};
    }
    if (entries)
        qsort(entries, count, sizeof *entries, newest_first);
    double kept_bytes = 0.0;
    for (size_t i = 0; i < count; i++)
        if ((kept_bytes += entries[i].bytes) > most_bytes)
            unlink(entries[i].path);
    free(entries);
    globfree(&found);
}
