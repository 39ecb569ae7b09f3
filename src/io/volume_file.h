/* The readers of volume files. Their messages leave out the file's name. */
#ifndef WK_IO_VOLUME_FILE_H
#define WK_IO_VOLUME_FILE_H

#include "base/notes.h"
#include "clouds/volume.h"

#define WK_VOLUME_FORMAT 1

/* Taken where a file gives water but no size of droplets. */
#define WK_USUAL_RADIUS_UM 10.0

typedef struct wk_volume_reader {
    const char *path;  /* absolute */
    const char *bytes; /* all of the file, with no zero after it */
    size_t size;
    int time;
    double radius_um;     /* for water with no radius; 0 if not given */
    const char *variable; /* to read as it is, if there is one; may be NULL */
    wk_notes notes;
    wk_error *err;

    /* What a reader fills in. The caller frees the extinction. */
    wk_volume_desc desc;
    float *extinction_per_m;
    double levels_m[WK_VOLUME_MAX_LEVELS];
    double faces_m[WK_VOLUME_MAX_LEVELS + 1];
    bool has_faces; /* if the file gives them */
    double radius_sum, radius_weight;
} wk_volume_reader;

wk_status wk_read_netcdf_volume(wk_volume_reader *reader);
wk_status wk_read_text_volume(wk_volume_reader *reader);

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
