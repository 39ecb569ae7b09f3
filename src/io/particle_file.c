/* Particles in PLY files. */
#include "base/error.h"
#include "io/load.h"
#include "models/boxes/ply.h"

#include <stdlib.h>
#include <welkin/formats.h>

wk_status wk_particle_cloud_open(const char *path, wk_particle_cloud **out, wk_error *err)
{
    *out = NULL;
    char *bytes;
    size_t size;
    WK_TRY(wk_load_file(path, WK_PLY_LIMIT_MB, &bytes, &size, err));
    wk_error cause;
    const wk_status status = wk_ply_decode(bytes, size, NULL, out, &cause);
    free(bytes);
    return status == WK_OK ? WK_OK : WK_FAIL(err, status, "%.250s: %s", path, cause.message);
}

wk_status wk_particle_cloud_write(const char *path, const wk_particle_cloud *cloud, wk_error *err)
{
    char *bytes;
    size_t size;
    WK_TRY(wk_ply_encode(cloud, &bytes, &size, err));
    const wk_status status = wk_file_write(path, bytes, size, err);
    free(bytes);
    return status;
}
