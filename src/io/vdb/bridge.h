/* What libwelkin-vdb does with OpenVDB. It is loaded only when a .vdb file is met: OpenVDB takes
 * longer to load than the rest of welkin, and needs C++. */
#ifndef WK_IO_VDB_BRIDGE_H
#define WK_IO_VDB_BRIDGE_H

#include <stdbool.h>
#include <welkin/status.h>

#define WK_VDB_MAX_GRIDS 64

/* Cells along the axes of the file's world, in its unit of length. */
typedef struct wk_vdb_box {
    double corner[3], cell[3];
    double size[3];
} wk_vdb_box;

typedef struct wk_vdb_grid {
    char name[64];
    bool is_scalar, is_level_set;
    bool is_aligned; /* its voxels are the cells of the box; else the box only holds them all */
    wk_vdb_box box;
    int format; /* its welkin_format, or 0 */
    double radius_um;
} wk_vdb_grid;

typedef struct wk_vdb_file {
    char creator[64]; /* the program that wrote it, if it says */
    int grid_count;
    wk_vdb_grid grids[WK_VDB_MAX_GRIDS];
    void *contents;
} wk_vdb_file;

/* The value of cell (i, j, k) is at values[i * strides[0] + j * strides[1] + k * strides[2]]. */
typedef struct wk_vdb_array {
    float *values;
    long strides[3];
} wk_vdb_array;

/* Each call that can fail returns false, and its cause in err. */
typedef struct wk_vdb_calls {
    bool (*open)(const char *path, wk_vdb_file *out, wk_error *err);
    /* Fills an array of zeros with a scalar grid at the centres of its box's cells. */
    bool (*sample)(const wk_vdb_file *file, int grid, wk_vdb_array to, wk_error *err);
    void (*close)(wk_vdb_file *file);
    /* One fog volume, of the grid's name, box, format and radius. x varies fastest, then y. */
    bool (*write)(const char *path, const wk_vdb_grid *grid, const float *values, wk_error *err);
} wk_vdb_calls;

/* The one symbol of libwelkin-vdb. */
WK_API const wk_vdb_calls *wk_vdb_bridge(void);

#endif
