/* Writes a scene's clouds or its dome, in the format that a file's name asks for. */
#include "base/error.h"
#include "base/numbers.h"

#include <math.h>
#include <string.h>
#include <strings.h>
#include <welkin/io.h>
#include <welkin/words.h>

typedef wk_status (*exporter)(const wk_scene *scene, const wk_world *world, const char *path,
                              wk_error *err);

static wk_status export_clouds(const wk_scene *scene, const wk_world *world, const char *path,
                               bool as_particles, wk_error *err)
{
    const wk_renderer_desc desc = wk_scene_renderer_desc(scene);
    const wk_grid_desc grid = wk_scene_grid_desc(scene);
    wk_renderer *renderer;
    wk_volume *volume = NULL;
    wk_particle_cloud *particles = NULL;
    wk_status status = wk_renderer_create(&desc, &renderer, err);
    if (status == WK_OK)
        status = as_particles
                     ? wk_renderer_sample_particles(renderer, world, &grid, &particles, err)
                     : wk_renderer_sample_clouds(renderer, world, &grid, &volume, err);
    wk_renderer_destroy(renderer);
    if (status == WK_OK)
        status = as_particles ? wk_particle_cloud_write(path, particles, err)
                              : wk_volume_write(path, volume, err);
    wk_volume_destroy(volume);
    wk_particle_cloud_destroy(particles);
    return status;
}

static wk_status export_cells(const wk_scene *scene, const wk_world *world, const char *path,
                              wk_error *err)
{
    return export_clouds(scene, world, path, false, err);
}

static wk_status export_particles(const wk_scene *scene, const wk_world *world, const char *path,
                                  wk_error *err)
{
    return export_clouds(scene, world, path, true, err);
}

static wk_status export_dome(const wk_scene *scene, const wk_world *world, const char *path,
                             wk_error *err)
{
    (void)scene;
    return wk_dome_write(path, world, err);
}

#define EXTENSIONS ".nc, .vdb or .ply for the clouds, or .gltf for the dome"

static const struct {
    const char *extension;
    exporter write;
} formats[] = {
    {".nc", export_cells},
    {".vdb", export_cells},
    {".ply", export_particles},
    {".gltf", export_dome},
};

static wk_status find_exporter(const char *path, exporter *out, wk_error *err)
{
    const char *dot = strrchr(path, '.');
    for (int i = 0; dot && i < WK_COUNT(formats); i++) {
        if (strcasecmp(dot, formats[i].extension) == 0) {
            *out = formats[i].write;
            return WK_OK;
        }
    }
    return WK_FAIL(err, WK_ERR_ARGUMENT, "the output is %.300s; expected " EXTENSIONS "%s", path,
                   wk_suggest(dot ? dot : "", ".nc .vdb .ply .gltf").text);
}

wk_status wk_export_check_name(const char *path, bool *holds_clouds, wk_error *err)
{
    exporter write_file;
    WK_TRY(find_exporter(path, &write_file, err));
    if (holds_clouds)
        *holds_clouds = write_file != export_dome;
    return WK_OK;
}

wk_status wk_scene_export(wk_scene *scene, const char *path, wk_error *err)
{
    exporter write_file;
    const wk_world *world;
    WK_TRY(find_exporter(path, &write_file, err));
    WK_TRY(wk_scene_resolve(scene, &world, err));
    return write_file(scene, world, path, err);
}

wk_status wk_scene_heights(wk_scene *scene, const wk_grid *grid, float *heights_m, wk_error *err)
{
    const double side = fmax(grid->columns, grid->rows);
    if (grid->columns < 1 || grid->rows < 1 || side > WK_VOLUME_MAX_SIDE ||
        !(grid->cell_m >= 0.01 && grid->cell_m * side <= 5e6))
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "the grid is %d by %d cells of %g m; expected 1 to %d cells a side, of 1 cm "
                       "or more, over at most 5000 km",
                       grid->columns, grid->rows, grid->cell_m, WK_VOLUME_MAX_SIDE);
    const wk_world *world;
    WK_TRY(wk_scene_resolve(scene, &world, err));
    if (world->terrain)
        return world->terrain->read(world->terrain->user, grid, heights_m, err);
    for (int i = 0; i < grid->columns * grid->rows; i++)
        heights_m[i] = (float)world->camera.ground_m;
    return WK_OK;
}
