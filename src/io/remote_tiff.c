/* GDAL's own HTTP stays switched off (gdal_guard.c). This file system opens nothing but the file
 * that wk_remote_open is opening, so no name in a user's file can reach it. */
#include "io/remote_tiff.h"

#include "base/error.h"

#include <cpl_vsi.h>
#include <math.h>
#include <pthread.h>

#define PREFIX "/vsiwelkin/"
#define NAME "tile.tif"

enum {
    header_bytes = 32 << 10,
    chunk_bytes = 256 << 10
};

typedef struct {
    wk_remote *remote;
    char url[1024];
    size_t position, size;
    size_t first; /* of the bytes in hand */
    wk_reply held;
} handle;

static _Thread_local const handle *opening;

/* The same read always makes the same request, which the cache then knows. A block of heights is
 * one request; small reads share one. */
static wk_request request_for(const char *url, size_t position, size_t count)
{
    wk_request request = {.url = url, .keep_s = INFINITY, .limit_bytes = (size_t)256 << 20};
    const bool is_header = position < header_bytes, is_block = count >= chunk_bytes / 2;
    request.first = is_block ? position : is_header ? 0 : position - position % chunk_bytes;
    request.count = is_block ? count : is_header ? header_bytes : chunk_bytes;
    return request;
}

static bool hold(handle *file, size_t count)
{
    wk_remote *remote = file->remote;
    if (file->position >= file->first && file->position - file->first < file->held.size)
        return true;
    if (remote->status != WK_OK)
        return false;
    const wk_request request = request_for(file->url, file->position, count);
    free(file->held.bytes);
    file->first = request.first;
    remote->status = wk_fetch(&remote->fetcher, &request, &file->held, &remote->failure);
    if (remote->status == WK_OK && file->held.whole_size != file->size) {
        wk_fetch_forget(file->url);
        file->held.size = 0;
        remote->status = WK_FAIL(&remote->failure, WK_ERR_INPUT,
                                 "%.300s: has changed on the server; try again", file->url);
    }
    return remote->status == WK_OK;
}

static size_t read_file(void *user, void *to, size_t size, size_t count)
{
    handle *file = user;
    const size_t wanted = size * count;
    size_t done = 0;
    while (done < wanted && file->position < file->size && hold(file, wanted - done)) {
        const size_t skipped = file->position - file->first;
        const size_t taken = MIN(wanted - done, file->held.size - skipped);
        memcpy((char *)to + done, file->held.bytes + skipped, taken);
        done += taken;
        file->position += taken;
    }
    return size > 0 ? done / size : 0;
}

static void *open_file(void *user, const char *name, const char *access)
{
    (void)user, (void)access;
    handle *file = opening && strcmp(name, NAME) == 0 ? malloc(sizeof *file) : NULL;
    if (file)
        *file = *opening;
    return file;
}

static int seek_file(void *user, vsi_l_offset offset, int whence)
{
    handle *file = user;
    file->position = offset + (whence == SEEK_END   ? file->size
                               : whence == SEEK_CUR ? file->position
                                                    : 0);
    return 0;
}

static vsi_l_offset tell_file(void *user)
{
    return ((const handle *)user)->position;
}

static int is_at_end(void *user)
{
    const handle *file = user;
    return file->position >= file->size;
}

static int close_file(void *user)
{
    free(((handle *)user)->held.bytes);
    free(user);
    return 0;
}

static void install(void)
{
    VSIFilesystemPluginCallbacksStruct *calls = VSIAllocFilesystemPluginCallbacksStruct();
    calls->open = open_file;
    calls->read = read_file;
    calls->seek = seek_file;
    calls->tell = tell_file;
    calls->eof = is_at_end;
    calls->close = close_file;
    VSIInstallPluginHandler(PREFIX, calls);
    VSIFreeFilesystemPluginCallbacksStruct(calls);
}

/* *size is 0 if the server has no such file. */
static wk_status find_size(wk_remote *remote, const char *url, size_t *size, wk_error *err)
{
    const wk_request request = request_for(url, 0, 1);
    wk_reply reply;
    WK_TRY(wk_fetch(&remote->fetcher, &request, &reply, err));
    free(reply.bytes);
    *size = reply.whole_size;
    /* A store of files says 404 of one that it lacks. */
    if (reply.code == 204)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: the reply is empty", url);
    return WK_OK;
}

wk_status wk_remote_exists(wk_remote *remote, const char *url, bool *exists, wk_error *err)
{
    size_t size = 0;
    const wk_status status = find_size(remote, url, &size, err);
    *exists = size > 0;
    return status;
}

wk_status wk_remote_open(wk_remote *remote, const char *url, GDALDatasetH *out, wk_error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install);
    if (!GDALGetDriverByName("GTiff"))
        GDALAllRegister();
    handle file = {.remote = remote};
    snprintf(file.url, sizeof file.url, "%s", url);
    WK_TRY(find_size(remote, url, &file.size, err));
    opening = &file;
    *out =
        GDALOpenEx(PREFIX NAME, GDAL_OF_RASTER | GDAL_OF_READONLY,
                   (const char *const[]){"GTiff", NULL}, NULL, (const char *const[]){NAME, NULL});
    opening = NULL;
    /* That item would make GDAL open a file of the server's choosing. */
    if (*out && !GDALGetMetadataItem(*out, "OVERVIEW_FILE", "OVERVIEWS"))
        return WK_OK;
    return WK_FAIL(err, WK_ERR_INPUT, "%s: the reply is not a plain GeoTIFF", url);
}
