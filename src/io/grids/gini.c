/* GINI, in which the US National Weather Service sent satellite pictures: a heading, a definition
 * block and rows of counts from the top, perhaps in a run of zlib streams. */
#include "base/error.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "base/timestamp.h"
#include "io/grids/field.h"
#include "io/load.h"

#include <stdio.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#define BLOCK_BYTES 512
#define HEADING_BYTES 64 /* at most */
#define LIMIT_MB 256
#define EARTH "+R=6371200"

enum {
    MERCATOR = 1,
    LAMBERT = 3,
    POLAR = 5
};

/* Places in the definition block. */
enum {
    CHANNEL = 3,
    RECORDS = 4,
    DATE = 8,
    PROJECTION = 15,
    COLUMNS = 16,
    ROWS = 18,
    FIRST_PLACE = 20,
    MERIDIAN = 27,
    LAST_PLACE = 27,
    STEPS = 30,
    IS_SOUTH = 36,
    PARALLEL = 38,
};

/* Of a line like "TIGE04 KNES 082100"; 0 if there is none. */
static size_t heading_length(const void *bytes, size_t size)
{
    const char *text = bytes, *end = text + (size < HEADING_BYTES ? size : HEADING_BYTES);
    for (const char *at = text; at + 21 <= end; at++) {
        const char *stop = memmem(at, (size_t)(end - at), "\r\r\n", 3);
        if (at[0] == 'T' && at[1] == 'I' && at[6] == ' ' && at[11] == ' ' && stop &&
            stop - at >= 18)
            return (size_t)(stop + 3 - text);
    }
    return 0;
}

static bool recognises(const wk_weather_file *file)
{
    const size_t length = heading_length(file->bytes, file->size);
    return length > 0 && (file->bytes[length] == 1 || file->bytes[length] == 0x78);
}

/* Returns how many bytes came out. */
static size_t inflate_run(const unsigned char *from, size_t size, unsigned char *to, size_t room)
{
    z_stream stream = {
        .next_in = from, .avail_in = (uInt)size, .next_out = to, .avail_out = (uInt)room};
    if (inflateInit(&stream) != Z_OK)
        return 0;
    while (inflate(&stream, Z_NO_FLUSH) == Z_STREAM_END && stream.avail_in > 0)
        inflateReset(&stream);
    inflateEnd(&stream);
    return room - stream.avail_out;
}

/* The block and so many bytes after it. The caller frees *block, also after a failure. */
static wk_status unpack(const wk_grid_file *file, size_t picture_bytes, unsigned char **block,
                        wk_error *err)
{
    const size_t wanted = BLOCK_BYTES + picture_bytes, room = HEADING_BYTES + wanted;
    *block = calloc(room, 1);
    if (!*block)
        return WK_FAIL_MEMORY(err);
    char *loaded = NULL;
    size_t size = file->size;
    if (file->path)
        WK_TRY(wk_load_file(file->path, LIMIT_MB, &loaded, &size, err));
    const unsigned char *bytes = (const unsigned char *)(loaded ? loaded : file->bytes);
    const size_t heading = heading_length(bytes, size);
    size -= heading;
    if (bytes[heading] == 0x78)
        size = inflate_run(bytes + heading, size, *block, room);
    else
        memcpy(*block, bytes + heading, size < room ? size : room);
    free(loaded);
    const size_t inner = heading_length(*block, size);
    memmove(*block, *block + inner, wanted);
    return size >= inner + wanted
               ? WK_OK
               : WK_FAIL(err, WK_ERR_INPUT, "the GINI picture is damaged or cut short");
}

static int count_at(const unsigned char *at)
{
    return at[0] << 8 | at[1];
}

/* A sign and 23 bits of ten-thousandths. */
static double number_at(const unsigned char *at)
{
    return (at[0] & 0x80 ? -1e-4 : 1e-4) * ((at[0] & 0x7f) << 16 | count_at(at + 1));
}

static wk_place place_at(const unsigned char *at)
{
    return (wk_place){number_at(at), number_at(at + 3)};
}

static wk_status read_map(const unsigned char *block, wk_grid_map *map, wk_error *err)
{
    const wk_place first = place_at(block + FIRST_PLACE), last = place_at(block + LAST_PLACE);
    const double meridian = number_at(block + MERIDIAN), parallel = number_at(block + PARALLEL);
    const double sign = block[IS_SOUTH] ? -1 : 1;
    const int kind = block[PROJECTION];
    if (kind == MERCATOR)
        WK_TRY(
            wk_grid_map_project(map, err, "+proj=merc " EARTH " +lon_0=%.9g",
                                first.lon_deg + fmod(last.lon_deg - first.lon_deg + 720, 360) / 2));
    else if (kind == LAMBERT)
        WK_TRY(wk_grid_map_project(map, err,
                                   "+proj=lcc " EARTH " +lat_0=%.9g +lat_1=%.9g +lon_0=%.9g",
                                   parallel, parallel, meridian));
    else if (kind == POLAR)
        WK_TRY(wk_grid_map_project(map, err,
                                   "+proj=stere " EARTH " +lat_0=%g +lat_ts=%g +lon_0=%.9g",
                                   90 * sign, 60 * sign, meridian));
    else
        return WK_FAIL(err, WK_ERR_INPUT,
                       "its projection is %d; expected 1 (Mercator), 3 (Lambert) or 5 (polar)",
                       kind);
    /* The first place is that of the lower left. */
    double from[2], to[2];
    wk_grid_map_forward(map, first, from);
    wk_grid_map_forward(map, last, to);
    for (int axis = 0; axis < 2; axis++) {
        const int count = count_at(block + COLUMNS + 2 * axis);
        const double step_m = kind == MERCATOR ? (to[axis] - from[axis]) / (count - 1)
                                               : 1000 * number_at(block + STEPS + 3 * axis);
        map->axes[axis] = (wk_grid_axis){count, from[axis] + axis * (count - 1) * step_m,
                                         axis ? -step_m : step_m, NULL};
    }
    return wk_grid_map_finish(map, err);
}

static wk_status add_picture(wk_grid_index *index, int file, const unsigned char *block,
                             wk_error *err)
{
    static const char *const others[] = {"", "a visible picture", "a picture at 3.9 um",
                                         "a picture of water vapour"};
    const int channel = block[CHANNEL];
    if (channel != 4 && channel != 5) {
        char name[40];
        snprintf(name, sizeof name, "the GINI channel %d", channel);
        wk_grid_index_list(index,
                           channel > 0 && channel < WK_COUNT(others) ? others[channel] : name);
        return WK_OK;
    }
    const unsigned char *date = block + DATE;
    const double time_s = wk_midnight_s(date[0] + (date[0] < 70 ? 2000 : 1900), date[1], date[2]) +
                          3600.0 * date[3] + 60.0 * date[4];
    if (isnan(time_s) || count_at(block + RECORDS) != count_at(block + ROWS))
        return WK_FAIL(
            err, WK_ERR_INPUT,
            "the GINI picture is damaged, or packed as PNG; expected a date and rows of counts");
    wk_grid_field field = {.quantity = WK_GRID_BRIGHTNESS,
                           .start_s = time_s,
                           .end_s = time_s,
                           .run_s = time_s,
                           .scale = 1,
                           .file = file};
    bool is_new;
    WK_TRY(wk_grid_index_map(index,
                             wk_hash(WK_HASH_START, block + PROJECTION, PARALLEL + 3 - PROJECTION),
                             &field.map, &is_new, err));
    if (is_new)
        WK_TRY(read_map(block, field.map, err));
    snprintf(index->files[file].source, sizeof index->files[file].source, "infrared satellite");
    index->files[file].credit = "NOAA/NESDIS";
    return wk_grid_index_add(index, field, err);
}

static wk_status survey(wk_grid_index *index, int file, wk_error *err)
{
    unsigned char *block;
    wk_status status = unpack(&index->files[file], 0, &block, err);
    if (status == WK_OK)
        status = add_picture(index, file, block, err);
    free(block);
    return status;
}

/* NESDIS's scale has steps of half a kelvin down to 242 K, and of one below. Its ends mark gaps. */
static float brightness_k(int count)
{
    return count == 0 || count == 255 ? NAN
           : count <= 176             ? 330 - 0.5f * (float)count
                                      : 418 - (float)count;
}

static wk_status decode(wk_grid_index *index, const wk_grid_field *field, wk_grid_part part,
                        float *values, wk_error *err)
{
    const size_t columns = (size_t)field->map->axes[0].count;
    unsigned char *block;
    const wk_status status = unpack(&index->files[field->file],
                                    columns * (size_t)field->map->axes[1].count, &block, err);
    for (int j = 0; j < part.count[1] && status == WK_OK; j++)
        for (int i = 0; i < part.count[0]; i++)
            *values++ = brightness_k(
                block[BLOCK_BYTES + (part.first[1] + j) * columns + part.first[0] + i]);
    free(block);
    return status;
}

const wk_grid_reader wk_gini_reader = {recognises, survey, decode, .is_reentrant = true};
