/* A volume file of several times, read one time at a time. */
#include "base/error.h"
#include "io/volume_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct series_file {
    char *path;
    wk_volume_file_desc desc; /* of the first still */
    wk_file_times times;
    int size[3];
} series_file;

static void release(void *user)
{
    series_file *file = user;
    free(file->path);
    free(file->times.times_s);
    free(file);
}

static wk_status read_still(void *user, int index, wk_still *out, wk_error *err)
{
    const series_file *file = user;
    const wk_volume_file_desc desc = {.time = file->desc.time + index,
                                      .radius_um = file->desc.radius_um};
    WK_TRY(wk_volume_file_read(file->path, &desc, NULL, out, err));
    if (memcmp(out->volume->desc.size, file->size, sizeof file->size) == 0)
        return WK_OK;
    return WK_FAIL(err, WK_ERR_INPUT, "%.300s has another grid than when it was opened",
                   file->path);
}

wk_status wk_series_open(const char *path, const wk_volume_file_desc *desc, bool is_periodic,
                         wk_opened_cloud *out, wk_error *err)
{
    *out = (wk_opened_cloud){.genus = NAN};
    series_file *file = calloc(1, sizeof *file);
    if (!file)
        return WK_FAIL_MEMORY(err);
    wk_file_times *times = &file->times;
    wk_still first;
    times->genus = NAN;
    const wk_status status = wk_volume_file_read(path, desc, times, &first, err);
    out->genus = times->genus;
    memcpy(out->keys, times->keys, sizeof out->keys);
    if (status != WK_OK || times->count < 2) {
        out->volume = wk_still_settle(first);
        release(file);
        return status;
    }
    /* The program may change its folder before the next time is read. */
    file->path = realpath(path, NULL);
    file->desc = *desc;
    memcpy(file->size, first.volume->desc.size, sizeof file->size);
    const wk_series_desc series = {.count = file->path ? times->count - desc->time : 1,
                                   .times_s = times->times_s + desc->time,
                                   .flow_m_s = times->has_flow ? times->flow_m_s : NULL,
                                   .drift_m_s = {times->drift_m_s[0], times->drift_m_s[1]},
                                   .wraps = times->wraps || is_periodic,
                                   .read = read_still,
                                   .release = release,
                                   .user = file};
    return wk_series_create(&series, first, &out->series, err);
}
