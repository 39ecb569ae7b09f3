/* Elevation files and volumes in; pictures, volumes and text out. Part of libwelkin-io. */
#ifndef WELKIN_FORMATS_H
#define WELKIN_FORMATS_H

#include <stddef.h>
#include <welkin/particle_cloud.h>
#include <welkin/render.h>

typedef enum wk_note_kind {
    WK_NOTE_ASSUMED,
    WK_NOTE_WARNING,
} wk_note_kind;

/* What an elevation file does not say, or says wrongly. All zeros is valid. Messages call each
 * field by the option in its comment. */
typedef struct wk_terrain_file_desc {
    const char *crs;      /* --terrain-crs: "EPSG:32632", a PROJ string or WKT */
    const char *unit;     /* --terrain-unit, of heights: "m", "ft", "us-ft", "km", "dm", "cm" ... */
    const char *encoding; /* --terrain-encoding, of heights as RGB: "terrarium" or "mapbox" */
    const char *tile;     /* --terrain-tile: "Z/X/Y" of a Web Mercator tile */
    /* --terrain-size: from west to east and from south to north, edge to edge. A second of 0 keeps
     * cells square. */
    double size_m[2];
    /* --terrain-range: the heights of black and of white. Both 0: not given. */
    double range_m[2];
    /* Where the middle of a file with no position of its own is put. */
    double centre_lat_deg, centre_lon_deg;

    /* Receives one line for each assumption and warning, only during wk_terrain_open. May be NULL.
     */
    void (*note)(void *user, wk_note_kind kind, const char *line);
    void *note_user;
} wk_terrain_file_desc;

/* Opens a local elevation file, or a folder of them. desc may be NULL, and no pointer to it is
 * kept. Give *out to wk_scene_set_terrain, or call its release. On failure *out is all zeros. */
WK_API wk_status wk_terrain_open(const char *path, const wk_terrain_file_desc *desc,
                                 wk_terrain_source *out, wk_error *err);

/* Likewise joins several files or folders. Where they overlap, the finest is used. */
WK_API wk_status wk_terrain_open_all(const char *const *paths, int count,
                                     const wk_terrain_file_desc *desc, wk_terrain_source *out,
                                     wk_error *err);

/* Likewise the whole Earth, from the Copernicus DEM: reading it uses the network. Of desc it takes
 * the note, and the centre, which it checks unless that is NaN. */
WK_API wk_status wk_terrain_open_online(const wk_terrain_file_desc *desc, wk_terrain_source *out,
                                        wk_error *err);

/* What an OpenVDB file does not say. Each zero is guessed from the file, with a note. */
typedef struct wk_vdb_desc {
    const char *grid; /* the name of the one to read */
    double unit_m;    /* of the file's lengths; its values are extinction per that unit */
    char up;          /* 'y' or 'z' */
    bool keeps_size;  /* without a unit, even a small file is in metres */
} wk_vdb_desc;

/* All zeros is valid. */
typedef struct wk_volume_file_desc {
    int time;         /* which of the file's times, from 0 */
    double radius_um; /* of droplets, where a file gives water without it; 0 for 10 */
    void (*note)(void *user, wk_note_kind kind, const char *line); /* as for terrain */
    void *note_user;
    const char *variable; /* names between spaces; if a NetCDF file has one, it is read as it is */
    wk_vdb_desc vdb;
} wk_volume_file_desc;

/* Reads CF NetCDF, OpenVDB, an AT3D table, an I3RC LWC file or the I3RC radar cloud, told by their
 * content. desc may be NULL. On failure *out is NULL. */
WK_API wk_status wk_volume_open(const char *path, const wk_volume_file_desc *desc, wk_volume **out,
                                wk_error *err);

/* netCDF-C serves one thread at a time, so the library takes this lock around each use of it. A
 * program whose other threads use netCDF-C should too. A thread may take it more than once. */
WK_API void wk_netcdf_lock(void);
WK_API void wk_netcdf_unlock(void);

/* Writes OpenVDB to a .vdb, else CF NetCDF, like wk_file_write. The volume must have no place and
 * no turn. */
WK_API wk_status wk_volume_write(const char *path, const wk_volume *volume, wk_error *err);

/* Reads the vertices of a PLY file, ASCII or binary. On failure *out is NULL. */
WK_API wk_status wk_particle_cloud_open(const char *path, wk_particle_cloud **out, wk_error *err);

/* Writes binary PLY, like wk_file_write. */
WK_API wk_status wk_particle_cloud_write(const char *path, const wk_particle_cloud *cloud,
                                         wk_error *err);

/* Whether wk_image_write could write that pass there: the extension, the pass and the folder. */
WK_API wk_status wk_image_check_path(const char *path, wk_pass pass, wk_error *err);

/* Writes an image of 1 or 3 channels as PNG, JPEG, TIFF or EXR, by the extension in any letter
 * case. Three bytes a pixel are sRGB, and become linear in EXR. Written like wk_file_write. */
WK_API wk_status wk_image_write(const char *path, const wk_image *image, wk_error *err);

/* The same for a pass that a camera drew. The TIFF of a map is then a GeoTIFF, on the azimuthal
 * equidistant plane about its centre. */
WK_API wk_status wk_image_write_view(const char *path, const wk_image *image,
                                     const wk_camera *camera, wk_error *err);

/* The mesh of wk_dome_mesh_create as glTF 2.0, with x east, y up and z south, and its colours cut
 * off at 1. */
WK_API wk_status wk_dome_write(const char *path, const wk_world *world, wk_error *err);

/* Whether wk_file_write could write there. Leaves nothing behind. */
WK_API wk_status wk_file_check_path(const char *path, wk_error *err);

/* The file appears whole or not at all, and a failure leaves an earlier one as it was. A symbolic
 * link is followed; a device or a pipe is written to, not replaced. */
WK_API wk_status wk_file_write(const char *path, const void *bytes, size_t size, wk_error *err);

#endif
