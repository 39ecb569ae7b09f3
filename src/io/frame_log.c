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
#include <sys/file.h>
#include <unistd.h>
#include <welkin/video.h>

typedef struct {
    uint64_t scene, files;
} record;

struct wk_frame_log {
    FILE *file;
    off_t read_bytes;
    char path[PATH_MAX];
    uint64_t scene, earlier_scene;
    int first_frame, last_frame, record_count;
    record *records; /* all zeros for a frame without a line */
};

static wk_status keep_record(wk_frame_log *log, int index, record found, wk_error *err)
{
    const int count = log->record_count;
    if (index >= count) {
        const int room = index + 1 + index / 2;
        record *grown = realloc(log->records, sizeof *grown * room);
        if (!grown)
            return WK_FAIL_MEMORY(err);
        memset(grown + count, 0, sizeof *grown * (room - count));
        log->records = grown;
        log->record_count = room;
    }
    log->records[index] = found;
    return WK_OK;
}

/* A full disk may have cut a line short, and the next then follows it at once. */
static wk_status read_line(wk_frame_log *log, const char *line, wk_error *err)
{
    char *scene, *files, *end;
    const long frame = strtol(line, &scene, 10);
    const uint64_t of_scene = strtoull(scene, &files, 16), of_files = strtoull(files, &end, 16);
    if (files - scene != 17 || *end != '\n' || frame < log->first_frame || frame > log->last_frame)
        return WK_OK;
    return keep_record(log, (int)frame - log->first_frame, (record){of_scene, of_files}, err);
}

/* Goes on from the last whole line. */
static wk_status read_records(wk_frame_log *log, wk_error *err)
{
    fseeko(log->file, log->read_bytes, SEEK_SET);
    for (char line[128]; fgets(line, sizeof line, log->file) && !feof(log->file);) {
        WK_TRY(read_line(log, line, err));
        log->read_bytes = ftello(log->file);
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
    log->scene = wk_scene_fingerprint(scene, NULL);
    log->earlier_scene = wk_scene_earlier_fingerprint(scene);
    log->first_frame = film.first_frame;
    log->last_frame = film.last_frame;
    log->file = fopen(path, "a+e");
    const wk_status status = log->file ? read_records(log, err) : fail_to_write(path, err);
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

wk_frame_state wk_frame_log_state(wk_frame_log *log, int frame, const char *const *paths)
{
    const uint64_t files = wk_files_fingerprint(paths);
    if (files == 0)
        return WK_FRAME_TO_DRAW;
    /* A writer notes a frame before its files appear, so the log is read after them. */
    read_records(log, NULL);
    const int index = frame - log->first_frame;
    const record *noted = index >= 0 && index < log->record_count ? &log->records[index] : NULL;
    if (!noted || (noted->scene != log->scene && noted->scene != log->earlier_scene))
        return WK_FRAME_FOREIGN;
    return noted->files != files        ? WK_FRAME_TO_DRAW
           : noted->scene == log->scene ? WK_FRAME_DONE
                                        : WK_FRAME_EARLIER;
}

wk_status wk_frame_log_note(wk_frame_log *log, int frame, const char *const *paths, wk_error *err)
{
    const uint64_t files = wk_files_fingerprint(paths);
    const int file = fileno(log->file);
    /* Over NFS an append is not atomic by itself. Where there are no locks, it has to do. */
    flock(file, LOCK_EX);
    const int written = dprintf(file, "%d %016" PRIx64 " %" PRIx64 "\n", frame, log->scene, files);
    const wk_status status = written < 0 ? fail_to_write(log->path, err) : WK_OK;
    flock(file, LOCK_UN);
    return status;
}
