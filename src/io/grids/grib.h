/* The parts of the GRIB reader. ecCodes is given one field at a time, whose framing is known to be
 * sound. */
#ifndef WK_IO_GRIDS_GRIB_H
#define WK_IO_GRIDS_GRIB_H

#include "io/grids/field.h"

#include <eccodes.h>

#define WK_GRIB_DAMAGED "is damaged or cut short"

/* A field's address. In GRIB 2 a message may hold several, which share sections. GRIB 1 has the
 * message, and then the lengths of its headers and of the whole. */
enum {
    WK_GRIB_MESSAGE,
    WK_GRIB_GRID,
    WK_GRIB_PRODUCT,
    WK_GRIB_PACKING,
    WK_GRIB_BITMAP,
    WK_GRIB_DATA,
    WK_GRIB_1_HEADERS = 1,
    WK_GRIB_1_LENGTH,
};

typedef struct wk_grib_source {
    const wk_grid_file *file;
    int descriptor; /* -1 if the file is in memory */
} wk_grib_source;

/* A field's numbers in the code tables of GRIB 2. A table of GRIB 1 is a category of a discipline
 * of its own: ECMWF does the same. */
typedef struct wk_grib_code {
    int centre, discipline, category, number;
    int surface, second_surface; /* table 4.5 */
    double level, second_level;
} wk_grib_code;

#define WK_GRIB_ECMWF_TABLES 192
#define WK_GRIB_WMO_TABLES 256

typedef struct wk_grib_product {
    wk_grib_code code;
    int process; /* the centre's number for its model */
    double run_s, start_s, end_s;
    wk_grid_statistic statistic;
    double wave_um; /* NaN unless it is a satellite's picture */
    bool is_plain;  /* not a probability, a maximum, a spread or the like */
    bool has_coefficients;
} wk_grib_product;

/* Of up to 7 bytes. */
static inline int64_t wk_big_endian(const unsigned char *bytes, int size)
{
    int64_t number = 0;
    for (int i = 0; i < size; i++)
        number = number << 8 | bytes[i];
    return number;
}

/* A message made of one field's sections. */
typedef struct wk_grib_bytes {
    unsigned char *bytes;
    size_t size;
    size_t product; /* where that section starts, in GRIB 2 */
    uint64_t grid_key;
} wk_grib_bytes;

wk_status wk_grib_open(const wk_grid_file *file, wk_grib_source *source, wk_error *err);
void wk_grib_close(const wk_grib_source *source);

typedef wk_status wk_grib_visit(void *user, const int64_t address[WK_GRID_ADDRESS_WORDS],
                                wk_error *err);

wk_status wk_grib_each_field(const wk_grib_source *source, wk_grib_visit *visit, void *user,
                             wk_error *err);

/* Without data, it is only the headers. The caller frees message->bytes, also after a failure. */
wk_status wk_grib_assemble(const wk_grib_source *source,
                           const int64_t address[WK_GRID_ADDRESS_WORDS], bool has_data,
                           wk_grib_bytes *message, wk_error *err);

wk_grib_product wk_grib_product_of(const wk_grib_bytes *message);

typedef wk_status wk_grib_use(void *user, codes_handle *handle, wk_error *err);

/* What ecCodes would print or abort with becomes a failure. */
wk_status wk_grib_use_field(const wk_grib_source *source,
                            const int64_t address[WK_GRID_ADDRESS_WORDS], wk_grib_use *use,
                            void *user, wk_error *err);

/* Within a wk_grib_use. Gives ecCodes' code. */
int wk_grib_unpack(const codes_handle *handle, double *values, size_t *count);

/* NaN if the key is absent or missing. */
double wk_grib_number(const codes_handle *handle, const char *key);

/* -1 likewise. */
int wk_grib_integer(const codes_handle *handle, const char *key);

/* Fills in the quantity, its scale and its level. The quantity stays WK_GRID_NOTHING for a field of
 * no use. *is_amount tells that it can only be a total. */
void wk_grib_identify(const wk_grib_code *code, wk_grid_field *field, bool *is_amount);

/* Completes a code that has the numbers of GRIB 1, with its kind of level and the two octets after.
 */
void wk_grib_translate_1(int kind, int level, wk_grib_code *code);

void wk_grib_name_source(const wk_grib_code *code, int process, wk_grid_file *file);

wk_status wk_grib_read_map(codes_handle *handle, wk_grid_map *map, wk_error *err);

/* As a reader's decode. */
wk_status wk_grib_read_values(codes_handle *handle, const wk_grid_map *map, wk_grid_part part,
                              float *values, wk_error *err);

#endif
