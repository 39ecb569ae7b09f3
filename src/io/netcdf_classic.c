/* netCDF-C allocates whatever a damaged count asks for, overruns its callers' buffers with a long
 * name, and reads zeros past the end of a file, which would pass for clear air. The grammar is that
 * of the NetCDF User's Guide, "File Format Specifications". */
#include "io/netcdf_classic.h"

#include <math.h>
#include <netcdf.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    DIMENSIONS = 10,
    VARIABLES,
    ATTRIBUTES
};

typedef struct walk {
    FILE *stream;
    double size, at;
    int count_bytes, offset_bytes;
    bool is_damaged;
    double record_count, dimension_count;
    double *lengths; /* of the dimensions; 0 for that of the records */
    double record_bytes, last_record_end;
    int record_variable_count;
} walk;

static void require(walk *w, bool is_true)
{
    w->is_damaged |= !is_true;
}

/* 0 once there is damage, which ends every loop. */
static double take(walk *w, int bytes, double most)
{
    double value = 0.0;
    for (int i = 0; i < bytes; i++)
        value = 256.0 * value + getc(w->stream);
    w->at += bytes;
    require(w, w->at <= w->size && value >= 0.0 && value <= most);
    return w->is_damaged ? 0.0 : value;
}

static double padded(double bytes)
{
    return 4.0 * ceil(bytes / 4.0);
}

static void skip(walk *w, double bytes)
{
    w->at += padded(bytes);
    require(w, w->at <= w->size && fseeko(w->stream, (off_t)w->at, SEEK_SET) == 0);
}

static void skip_name(walk *w)
{
    const double length = take(w, w->count_bytes, NC_MAX_NAME);
    require(w, length > 0.0);
    skip(w, length);
}

/* Each item takes eight bytes at least. */
static size_t take_list(walk *w, int tag)
{
    const double stated = take(w, 4, tag), count = take(w, w->count_bytes, (w->size - w->at) / 8.0);
    require(w, stated == tag || count == 0.0);
    return (size_t)count;
}

static double take_type_bytes(walk *w)
{
    static const int sizes[NC_UINT64 + 1] = {0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    const int bytes = sizes[(int)take(w, 4, w->count_bytes == 8 ? NC_UINT64 : NC_DOUBLE)];
    require(w, bytes > 0);
    return bytes;
}

static void skip_attributes(walk *w)
{
    for (size_t left = take_list(w, ATTRIBUTES); left > 0 && !w->is_damaged; left--) {
        skip_name(w);
        const double bytes = take_type_bytes(w);
        skip(w, bytes * take(w, w->count_bytes, w->size));
    }
}

static void walk_variable(walk *w)
{
    skip_name(w);
    double count = 1.0;
    bool has_records = false;
    for (int rank = (int)take(w, w->count_bytes, NC_MAX_VAR_DIMS); rank > 0; rank--) {
        const double length = w->lengths[(size_t)take(w, w->count_bytes, w->dimension_count - 1.0)];
        has_records |= length == 0.0;
        count *= fmax(length, 1.0);
    }
    skip_attributes(w);
    const double bytes = count * take_type_bytes(w);
    take(w, w->count_bytes, INFINITY); /* the size again, which large variables overflow */
    const double end = take(w, w->offset_bytes, 0x1p62) + bytes;
    if (has_records) {
        w->last_record_end = fmax(w->last_record_end, end);
        /* A lone variable's records are not padded. */
        w->record_bytes =
            w->record_variable_count++ ? padded(w->record_bytes) + padded(bytes) : bytes;
    }
    require(w, has_records ? end < 0x1p62 : end <= w->size);
}

wk_status wk_netcdf_classic_check(FILE *stream, size_t size)
{
    char magic[4];
    if (fread(magic, 1, 4, stream) != 4 || memcmp(magic, "CDF", 3) != 0)
        return WK_OK;
    walk w = {stream, (double)size, 4.0, magic[3] == 5 ? 8 : 4,
              .offset_bytes = magic[3] == 1 ? 4 : 8};
    w.record_count = take(&w, w.count_bytes, w.size);
    const size_t dimension_count = take_list(&w, DIMENSIONS);
    w.dimension_count = (double)dimension_count;
    w.lengths = calloc(dimension_count + 1, sizeof *w.lengths);
    if (!w.lengths)
        return WK_ERR_MEMORY;
    for (size_t i = 0; i < dimension_count && !w.is_damaged; i++) {
        skip_name(&w);
        w.lengths[i] = take(&w, w.count_bytes, 0x1p62);
    }
    skip_attributes(&w);
    for (size_t left = take_list(&w, VARIABLES); left > 0 && !w.is_damaged; left--)
        walk_variable(&w);
    free(w.lengths);
    require(&w, w.record_count == 0.0 ||
                    w.last_record_end + (w.record_count - 1.0) * w.record_bytes <= w.size);
    return w.is_damaged ? WK_ERR_INPUT : WK_OK;
}
