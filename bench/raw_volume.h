/* A volume from a file of native floats: extinction per metre, with x fastest. */
#ifndef WK_BENCH_RAW_VOLUME_H
#define WK_BENCH_RAW_VOLUME_H

#include "scenes.h"

static inline void must_file(bool is_done, const char *path)
{
    if (is_done)
        return;
    fprintf(stderr, "%s is missing or too short\n", path);
    exit(1);
}

/* The numbers are NX NY NZ X Y Z CELL: its size, its corner from the ground beneath the camera, and
 * its cells in metres. */
static inline void add_raw_volume(wk_scene *scene, const char *path, char *const numbers[7])
{
    wk_volume_desc desc = {0};
    size_t count = 1;
    for (int axis = 0; axis < 3; axis++) {
        desc.size[axis] = (int)strtol(numbers[axis], NULL, 10);
        desc.corner_m[axis] = strtod(numbers[3 + axis], NULL);
        desc.cell_m[axis] = strtod(numbers[6], NULL);
        count *= (size_t)desc.size[axis];
    }
    float *values = calloc(count, sizeof *values);
    FILE *file = fopen(path, "rb");
    must_file(values && file && fread(values, sizeof *values, count, file) == count, path);
    fclose(file);
    desc.extinction_per_m = values;
    wk_error err;
    wk_volume *volume;
    must(wk_volume_create(&desc, &volume, &err), &err);
    must(wk_scene_add_volume(scene, volume, NULL, &err), &err);
    free(values);
}

#endif
