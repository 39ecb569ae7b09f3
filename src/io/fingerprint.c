#include "io/fingerprint.h"

#include "base/hash.h"
#include "base/numbers.h"
#include "base/text.h"
#include "models/run.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <welkin/welkin.h>

/* A larger input is known by its size, and this many blocks from all over it. */
#define INPUT_BLOCKS 1024
#define BLOCK_BYTES 16384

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

uint64_t wk_file_stamp(const char *path)
{
    struct stat f;
    if (stat(path, &f) != 0)
        return 0;
    const int64_t facts[] = {(int64_t)f.st_dev, (int64_t)f.st_ino, f.st_size, f.st_ctim.tv_sec,
                             f.st_ctim.tv_nsec};
    return WK_HASH(WK_HASH_START, facts);
}

static bool hash_input(uint64_t *hash, const char *path, wk_known_files *known)
{
    if (!known)
        return hash_file(hash, path, INPUT_BLOCKS);
    const uint64_t stamp = wk_file_stamp(path), slot = stamp % WK_COUNT(known->files);
    if (stamp == 0 || known->files[slot].stamp != stamp) {
        uint64_t content = WK_HASH_START;
        if (!hash_file(&content, path, INPUT_BLOCKS))
            return false;
        known->files[slot].stamp = stamp;
        known->files[slot].content = content;
    }
    *hash = WK_HASH(*hash, known->files[slot].content);
    return true;
}

/* How much of a value is a file's name. */
static size_t file_length(const wk_option_row *row, const char *value)
{
    if (!wk_option_names_file(row, value))
        return 0;
    return row->parts[0].type == WK_PART_CLOUD ? wk_cloud_file_length(value) : strlen(value);
}

const char *wk_value_without_folder(const wk_option_row *row, const char *value)
{
    const char *slash = memrchr(value, '/', file_length(row, value));
    return slash && slash[1] ? slash + 1 : value;
}

bool wk_entry_file(const wk_entry *entry, int index, char path[PATH_MAX])
{
    const wk_model_run *run = entry->run;
    if (!run) {
        const size_t length = file_length(entry->row, entry->value);
        snprintf(path, PATH_MAX, "%.*s", (int)length, entry->value);
        return length > 0 && index == 0;
    }
    for (const wk_key *key = run->model->keys; key < run->model->keys + run->model->key_count;
         key++) {
        const wk_key_file *file = (const void *)((const char *)run->params + key->offset);
        if (wk_key_is_file(key) && *file->path && index-- == 0)
            return snprintf(path, PATH_MAX, "%s", file->path) > 0;
    }
    return false;
}

/* A file counts by its name and content but not its folder, so that a project may move. */
static uint64_t hash_value(uint64_t hash, const wk_option_row *row, const char *value,
                           wk_known_files *known)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s", (int)file_length(row, value), value);
    if (*path && hash_input(&hash, path, known))
        value = wk_value_without_folder(row, value);
    return wk_hash(wk_hash(hash, row->option.name, strlen(row->option.name)), value,
                   strlen(value) + 1);
}

static uint64_t hash_volume(uint64_t hash, const wk_volume_desc *cells)
{
    const double facts[] = {cells->radius_um, cells->has_place, cells->lat_deg, cells->lon_deg,
                            cells->turn_deg};
    const int *size = cells->size;
    hash = WK_HASH(WK_HASH(WK_HASH(hash, cells->size), cells->corner_m), cells->cell_m);
    hash = wk_hash(hash, cells->levels_m, cells->levels_m ? sizeof(double) * size[2] : 0);
    return wk_hash_words(WK_HASH(hash, facts), cells->extinction_per_m,
                         (size_t)size[0] * size[1] * size[2]);
}

/* A film may be made longer, unless that slows its flight. */
bool wk_option_shapes_picture(const wk_scene *scene, const wk_option *option)
{
    static const char *const idle[] = {"frames", "resume", "threads", "device"};
    int index;
    if (strcmp(option->name, "duration") == 0)
        return wk_scene_get(scene, "flight", 0) != NULL;
    return !option->writes_file &&
           wk_parse_choice("", option->name, idle, WK_COUNT(idle), &index, NULL) != WK_OK;
}

/* Only the defaults of the listed options count, or those of all if the list is NULL. */
static uint64_t hash_options(const wk_scene *scene, const char *version, const char *defaulted,
                             wk_known_files *known)
{
    uint64_t hash = wk_hash(WK_HASH_START, version, strlen(version) + 1);
    const wk_option_row *row;
    for (int i = 0; (row = wk_option_row_at(i)); i++) {
        const wk_option *option = &row->option;
        if (!wk_option_shapes_picture(scene, option))
            continue;
        const char *value = wk_scene_get(scene, option->name, 0);
        if (!value && (!defaulted || wk_is_listed(option->name, defaulted)))
            value = option->default_value;
        for (int k = 1; value; value = wk_scene_get(scene, option->name, k++))
            hash = hash_value(hash, row, value, known);
    }
    return hash;
}

static uint64_t hash_model_files(uint64_t hash, const wk_model_run *run, wk_known_files *known)
{
    for (const wk_key *key = run->model->keys; key < run->model->keys + run->model->key_count;
         key++) {
        if (!wk_key_is_file(key))
            continue;
        const wk_key_file *file = (const wk_key_file *)((const char *)run->params + key->offset);
        if (!hash_input(&hash, file->path, known) && file->field)
            hash = hash_volume(hash, wk_volume_contents(file->field));
    }
    return hash;
}

uint64_t wk_scene_earlier_fingerprint(const wk_scene *scene)
{
    return hash_options(
        scene, "0.2.0",
        "taf lightning projection fov extent fps speed labels size quality exposure "
        "shutter aperture drop-contrast lighting sky dome-night dome-dawn dome-day "
        "dome-dusk dome-sun dome-luminance dome-rings phase pass seed",
        NULL);
}

uint64_t wk_scene_fingerprint(const wk_scene *scene, wk_known_files *known)
{
    uint64_t hash = hash_options(scene, WK_VERSION, NULL, known);
    for (int i = 0; i < scene->entry_count; i++) {
        const wk_entry *entry = &scene->entries[i];
        if (entry->run)
            hash = hash_model_files(hash, entry->run, known);
        if (entry->volume && entry->is_given_data)
            hash = hash_volume(hash, wk_volume_contents(entry->volume));
    }
    return hash;
}

uint64_t wk_files_fingerprint(const char *const *paths)
{
    uint64_t hash = WK_HASH_START;
    bool has_any = false;
    for (; paths && *paths; paths++)
        has_any |= hash_file(&hash, *paths, INT_MAX);
    return has_any ? hash : 0;
}
