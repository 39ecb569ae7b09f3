/* Each line is a frame's number, the fingerprint of its scene, and that of its files or else 0.
 * Lines are only added, and a frame's last one counts. */
#include "base/error.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "scene/scene.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <welkin/video.h>
#include <welkin/welkin.h>

/* A larger input is known by its size, and this many blocks from all over it. */
#define INPUT_BLOCKS 1024
#define BLOCK_BYTES 16384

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

/* False unless path is a regular file that can be read. */
static bool hash_file(uint64_t *hash, const char *path, off_t most_blocks)
{
    struct stat facts;
    FILE *file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    *hash = WK_HASH(*hash, facts.st_size);
    const off_t stride = BLOCK_BYTES * (1 + facts.st_size / BLOCK_BYTES / most_blocks);
    char block[BLOCK_BYTES];
    for (off_t at = 0; at < facts.st_size && fseeko(file, at, SEEK_SET) == 0; at += stride)
        *hash = wk_hash(*hash, block, fread(block, 1, sizeof block, file));
    fclose(file);
    return true;
}

/* A file counts by its name and content but not its folder, so that a project may move. */
static uint64_t hash_value(uint64_t hash, const wk_option_row *row, const char *value)
{
    if (wk_option_names_file(row, value)) {
        const bool has_keys = row->parts[0].type == WK_PART_CLOUD;
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%.*s",
                 (int)(has_keys ? wk_cloud_file_length(value) : strlen(value)), value);
        const char *slash = strrchr(path, '/');
        if (hash_file(&hash, path, INPUT_BLOCKS) && slash)
            value += slash + 1 - path;
    }
    return wk_hash(wk_hash(hash, row->option.name, strlen(row->option.name)), value,
                   strlen(value) + 1);
}

/* A film may be made longer, unless that slows its flight. */
static bool shapes_frames(const wk_scene *scene, const wk_option *option)
{
    static const char *const idle[] = {"frames", "resume", "threads", "device"};
    int index;
    if (strcmp(option->name, "duration") == 0)
        return wk_scene_get(scene, "flight", 0) != NULL;
    return !option->writes_file &&
           wk_parse_choice("", option->name, idle, WK_COUNT(idle), &index, NULL) != WK_OK;
}

static uint64_t fingerprint_of(const wk_scene *scene)
{
    uint64_t hash = WK_HASH(WK_HASH_START, WK_VERSION);
    const wk_option_row *row;
    for (int i = 0; (row = wk_option_row_at(i)); i++) {
        const wk_option *option = &row->option;
        if (!shapes_frames(scene, option))
            continue;
        const char *value = wk_scene_get(scene, option->name, 0);
        value = value ? value : option->default_value;
        for (int k = 1; value; value = wk_scene_get(scene, option->name, k++))
            hash = hash_value(hash, row, value);
    }
    return hash;
}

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
    log->scene = fingerprint_of(scene);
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

/* 0 if none of them is there. */
static uint64_t hash_files(const char *const *paths)
{
    uint64_t hash = WK_HASH_START;
    bool has_any = false;
    for (; paths && *paths; paths++)
        has_any |= hash_file(&hash, *paths, INT_MAX);
    return has_any ? hash : 0;
}

wk_frame_state wk_frame_log_state(const wk_frame_log *log, int frame, const char *const *paths)
{
    const uint64_t files = hash_files(paths);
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
                                log->scene, hash_files(paths));
    return written < 0 ? fail_to_write(log->path, err) : WK_OK;
}
