/* The readers of volume files. Their messages leave out the file's name. */
#ifndef WK_IO_VOLUME_FILE_H
#define WK_IO_VOLUME_FILE_H

#include "base/notes.h"
#include "volumes/series.h"

#include <welkin/formats.h>

/* A file states the earliest format that holds all that it has. */
#define WK_VOLUME_FORMAT 1
#define WK_SERIES_FORMAT 2

/* Taken where a file gives water but no size of droplets. */
#define WK_USUAL_RADIUS_UM 10.0

/* What a file says of all its times. */
typedef struct wk_file_times {
    int count;
    double *times_s; /* from malloc; NULL with fewer than two */
    double genus;    /* left alone unless it names one */
    char keys[96];   /* that make it look like the model that wrote it, if one did */
    /* As in wk_series_desc: */
    bool has_flow, wraps;
    double flow_m_s[2 * WK_VOLUME_MAX_LEVELS], drift_m_s[2];
} wk_file_times;

typedef struct wk_volume_reader {
    const char *path;  /* absolute */
    const char *bytes; /* all of the file, with no zero after it */
    size_t size;
    int time;
    double radius_um;     /* for water with no radius; 0 if not given */
    const char *variable; /* to read as it is, if there is one; may be NULL */
    wk_vdb_desc vdb;
    wk_notes notes;
    wk_error *err;

    /* What a reader fills in. The caller frees the extinction. */
    wk_volume_desc desc;
    float *extinction_per_m;
    double levels_m[WK_VOLUME_MAX_LEVELS];
    double faces_m[WK_VOLUME_MAX_LEVELS + 1];
    bool has_faces;       /* if the file gives them */
    double offset_m[2];   /* as in wk_still */
    wk_file_times *times; /* NULL if they are not wanted */
    double radius_sum, radius_weight;
} wk_volume_reader;

/* As wk_volume_open. times may be NULL, and is otherwise the caller's to free, even after a
 * failure.
 */
wk_status wk_volume_file_read(const char *path, const wk_volume_file_desc *desc,
                              wk_file_times *times, wk_still *out, wk_error *err);

/* Its volume, which may be NULL, moved by its offset. */
wk_volume *wk_still_settle(wk_still still);

typedef struct wk_opened_cloud {
    wk_volume *volume; /* if the file has one time */
    wk_series *series; /* or else all from desc's on */
    double genus;      /* NaN unless the file names it */
    char keys[96];     /* as in wk_file_times */
} wk_opened_cloud;

wk_status wk_series_open(const char *path, const wk_volume_file_desc *desc, bool is_periodic,
                         wk_opened_cloud *out, wk_error *err);

wk_status wk_read_netcdf_volume(wk_volume_reader *reader);
wk_status wk_read_text_volume(wk_volume_reader *reader);
wk_status wk_write_netcdf_volume(const char *path, const wk_volume *volume, wk_error *err);

/* Checks the size, and makes room for the extinction, as zeros. */
wk_status wk_volume_reader_allocate(wk_volume_reader *reader, const double size[3]);

/* The extinction of droplets that are much larger than the wavelength: 3 LWC / (2 rho r). Counts
 * them toward the mean radius. */
static inline float wk_volume_reader_droplets(wk_volume_reader *reader, double water_g_m3,
                                              double radius_um)
{
    const double per_m = 1.5 * water_g_m3 / radius_um;
    reader->radius_sum += per_m * radius_um;
    reader->radius_weight += per_m;
    return (float)per_m;
}

#endif
