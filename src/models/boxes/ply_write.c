#include "base/error.h"
#include "models/boxes/ply.h"
#include "models/boxes/ply_header.h"
#include "volumes/particle_cloud.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HEADER_ROOM 1024

_Static_assert(sizeof(wk_cloud_particle) == sizeof(uint32_t) * WK_PLY_UNUSED,
               "a particle is one word for each field, in their order");

static size_t write_header(const wk_particle_cloud_desc *desc, char *text)
{
    int used = sprintf(text,
                       "ply\nformat binary_little_endian 1.0\ncomment welkin_format %d\n"
                       "comment x is east, y north and z above sea level, in metres\n"
                       "comment extinction per metre = density * exp(-2 (distance / radius)^2)\n",
                       WK_PLY_FORMAT);
    /* In two parts, so that no locale changes the point. */
    const long radius_nm = lround(1000.0 * desc->radius_um);
    if (radius_nm > 0)
        used += sprintf(text + used, "comment welkin_radius_um %ld.%03ld\n", radius_nm / 1000,
                        radius_nm % 1000);
    used += sprintf(text + used, "element vertex %d\n", desc->count);
    for (wk_ply_field field = 0; field < WK_PLY_UNUSED; field++)
        used += sprintf(text + used, "property %s %s\n", field == WK_PLY_CLOUD ? "int" : "float",
                        wk_ply_field_name(field));
    return (size_t)used + (size_t)sprintf(text + used, "end_header\n");
}

wk_status wk_ply_encode(const wk_particle_cloud *cloud, char **bytes, size_t *size, wk_error *err)
{
    const wk_particle_cloud_desc *desc = &cloud->desc;
    *bytes = malloc(HEADER_ROOM + sizeof(wk_cloud_particle) * (size_t)desc->count);
    if (!*bytes)
        return WK_FAIL_MEMORY(err);
    *size = write_header(desc, *bytes);
    unsigned char *to = (unsigned char *)*bytes + *size;
    for (int i = 0; i < desc->count; i++) {
        uint32_t words[WK_PLY_UNUSED];
        memcpy(words, &desc->particles[i], sizeof words);
        for (int b = 0; b < 4 * WK_PLY_UNUSED; b++)
            *to++ = (unsigned char)(words[b / 4] >> 8 * (b % 4));
    }
    *size += sizeof(wk_cloud_particle) * (size_t)desc->count;
    return WK_OK;
}
