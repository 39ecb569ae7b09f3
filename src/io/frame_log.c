/* Each line is a frame's number, the fingerprint of its scene, and that of its files or else 0.
 * Lines are only added, and a frame's last one counts. */
#include "base/error.h"
#include "io/fingerprint.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <welkin/video.h>

typedef struct {
    uint64_t scene, files;
} record;

struct wk_frame_log {
    FILE *file;
    char path[PATH_MAX];
    uint64_t scene;
    int first_frame, record_count;
    record *records; /* all zeros for a frame without a line */
};

static wk_status read_records(wk_frame_log *log, int last_frame, wk_error *err)
{
    for (char line[128], *rest; fgets(line, sizeof line, log->file);) {
        const long frame = strtol(line, &rest, 10);
        if (rest == line || frame < log->first_frame || frame > last_frame)
            continue;
        const int index = (int)frame - log->first_frame, count = log->record_count;
        if (index >= count) {
            const int room = index + 1 + index / 2;
            record *grown = realloc(log->records, sizeof *grown * room);
            if (!grown)
                return WK_FAIL_MEMORY(err);
            memset(grown + count, 0, sizeof *grown * (room - count));
            log->records = grown;
            log->record_count = room;
        }
        log->records[index].scene = strtoull(rest, &rest, 16);
        log->records[index].files = strtoull(rest, NULL, 16);
    }
    return WK_OK;
}

static wk_status fail_to_write(const char *path, wk_error *err)
{
    return WK_FAIL(err, WK_ERR_OUTPUT, "%s: cannot be written: %s", path, strerror(errno));
}

wk_status wk_frame_log_open(const char *path, const wk_scene *scene, wk_frame_log **out,
                            wk_error *err)
{
    *out = NULL;
    wk_frame_log *log = calloc(1, sizeof *log);
    if (!log)
        return WK_FAIL_MEMORY(err);
    const wk_film film = wk_scene_film(scene);
    snprintf(log->path, sizeof log->path, "%s", path);
    log->scene = wk_scene_fingerprint(scene);
    log->first_frame = film.first_frame;
    log->file = fopen(path, "a+e");
    const wk_status status =
        log->file ? read_records(log, film.last_frame, err) : fail_to_write(path, err);
    if (status == WK_OK)
        *out = log;
    else
        wk_frame_log_close(log);
    return status;
}

void wk_frame_log_close(wk_frame_log *log)
{
    if (!log)
        return;
    if (log->file)
        fclose(log->file);
    free(log->records);
    free(log);
}

wk_frame_state wk_frame_log_state(const wk_frame_log *log, int frame, const char *const *paths)
{
    const uint64_t files = wk_files_fingerprint(paths);
    if (files == 0)
        return WK_FRAME_TO_DRAW;
    const int index = frame - log->first_frame;
    if (index < 0 || index >= log->record_count || log->records[index].scene != log->scene)
        return WK_FRAME_FOREIGN;
    return log->records[index].files == files ? WK_FRAME_DONE : WK_FRAME_TO_DRAW;
}

wk_status wk_frame_log_note(wk_frame_log *log, int frame, const char *const *paths, wk_error *err)
{
    const int written = dprintf(fileno(log->file), "%d %016" PRIx64 " %" PRIx64 "\n", frame,
                                log->scene, wk_files_fingerprint(paths));
    return written < 0 ? fail_to_write(log->path, err) : WK_OK;
}
