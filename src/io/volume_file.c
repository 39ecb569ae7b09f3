/* Tells a volume file's format from its content, and finishes what its reader leaves. */
#include "io/volume_file.h"

#include "base/error.h"
#include "io/netcdf_file.h"
#include "io/netcdf_lock.h"
#include "io/vdb/vdb.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <welkin/formats.h>

#define LONE_LEVEL_M 100.0

wk_status wk_volume_reader_allocate(wk_volume_reader *reader, const double size[3])
{
    WK_TRY(wk_volume_check_size(size, reader->err));
    for (int axis = 0; axis < 3; axis++)
        reader->desc.size[axis] = (int)size[axis];
    reader->extinction_per_m = calloc(wk_volume_cell_count(reader->desc.size), sizeof(float));
    return reader->extinction_per_m ? WK_OK : WK_FAIL_MEMORY(reader->err);
}

/* A volume's levels meet halfway between their centres. Where the file's meet elsewhere, the
 * extinction makes up for it, so that each cell keeps its optical depth. */
static wk_status keep_cell_depths(wk_volume_reader *reader)
{
    const wk_volume_desc *desc = &reader->desc;
    const size_t columns = (size_t)desc->size[0] * desc->size[1];
    for (int k = 0; k < desc->size[2]; k++) {
        const double *faces_m = reader->faces_m + k, level_m = reader->levels_m[k];
        if (!(faces_m[0] < level_m && level_m < faces_m[1]))
            return WK_FAIL(
                reader->err, WK_ERR_INPUT,
                "the level at %g m has the bounds %g and %g m; expected one on each side", level_m,
                faces_m[0], faces_m[1]);
        const double ratio =
            (faces_m[1] - faces_m[0]) / (wk_volume_face_m(desc, k + 1) - wk_volume_face_m(desc, k));
        for (size_t i = 0; i < columns && fabs(ratio - 1.0) > 1e-6; i++)
            reader->extinction_per_m[k * columns + i] *= (float)ratio;
    }
    return WK_OK;
}

static wk_status lay_out_levels(wk_volume_reader *reader)
{
    wk_volume_desc *desc = &reader->desc;
    const int count = desc->size[2];
    const double *levels_m = reader->levels_m;
    double bottom_m = reader->faces_m[0], top_m = reader->faces_m[count];
    if (!reader->has_faces && count > 1) {
        bottom_m = 1.5 * levels_m[0] - 0.5 * levels_m[1];
        top_m = 1.5 * levels_m[count - 1] - 0.5 * levels_m[count - 2];
    } else if (!reader->has_faces) {
        bottom_m = levels_m[0] - 0.5 * LONE_LEVEL_M;
        top_m = levels_m[0] + 0.5 * LONE_LEVEL_M;
        wk_note(&reader->notes.warnings,
                "its one level has no bounds and is taken to be %g m thick; base= and top= set it",
                top_m - bottom_m);
    }
    desc->corner_m[2] = bottom_m;
    desc->cell_m[2] = (top_m - bottom_m) / count;
    bool is_even = true;
    for (int k = 0; k < count; k++)
        is_even &= fabs(levels_m[k] - wk_volume_level_m(desc, k)) < 2e-4 * desc->cell_m[2];
    desc->levels_m = is_even ? NULL : levels_m;
    return reader->has_faces ? keep_cell_depths(reader) : WK_OK;
}

static wk_status read_format(wk_volume_reader *reader)
{
    if (wk_is_vdb(reader->bytes, reader->size))
        return wk_read_vdb_volume(reader);
    if (reader->vdb.grid || reader->vdb.up || reader->vdb.unit_m > 0.0)
        wk_note(&reader->notes.warnings, "grid, unit and up are left unused: they serve OpenVDB");
    return wk_is_netcdf(reader->bytes, reader->size)
               ? WK_NETCDF_LOCKED(wk_read_netcdf_volume(reader))
               : wk_read_text_volume(reader);
}

static wk_status read_content(wk_volume_reader *reader, wk_volume **out)
{
    WK_TRY(read_format(reader));
    WK_TRY(lay_out_levels(reader));
    if (reader->radius_weight > 0.0)
        reader->desc.radius_um = reader->radius_sum / reader->radius_weight;
    float *extinction_per_m = reader->extinction_per_m;
    reader->extinction_per_m = NULL;
    return wk_volume_adopt(&reader->desc, extinction_per_m, out, reader->err);
}

/* Mapped, since a file of many times may be far larger than the one that is wanted. */
static wk_status read_open_file(wk_volume_reader *reader, int file, wk_volume **out)
{
    struct stat facts;
    if (fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode))
        return WK_FAIL(reader->err, WK_ERR_INPUT, "is a folder, pipe or device; expected a file");
    if (facts.st_size == 0)
        return WK_FAIL(reader->err, WK_ERR_INPUT, "is empty; expected a cloud volume");
    reader->size = (size_t)facts.st_size;
    void *bytes = mmap(NULL, reader->size, PROT_READ, MAP_PRIVATE, file, 0);
    if (bytes == MAP_FAILED)
        return WK_FAIL(reader->err, WK_ERR_INPUT, "%s", strerror(errno));
    reader->bytes = bytes;
    const wk_status status = read_content(reader, out);
    munmap(bytes, reader->size);
    return status;
}

static wk_status read_file(wk_volume_reader *reader, const char *path, wk_volume **out)
{
    char absolute[PATH_MAX];
    const int file =
        realpath(path, absolute) ? open(absolute, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    if (file < 0)
        return WK_FAIL(reader->err, WK_ERR_INPUT, "%s",
                       errno == ENOENT ? "no such file" : strerror(errno));
    reader->path = absolute;
    const wk_status status = read_open_file(reader, file, out);
    reader->path = NULL;
    close(file);
    return status;
}

static void pass_on(const wk_note_list *list, wk_note_kind kind, const char *path,
                    const wk_volume_file_desc *desc)
{
    const char *slash = strrchr(path, '/');
    for (int i = 0; desc->note && i < list->count; i++) {
        wk_error line;
        wk_error_format(&line, "%.80s: %s", slash ? slash + 1 : path, list->lines[i]);
        desc->note(desc->note_user, kind, line.message);
    }
}

wk_status wk_volume_file_read(const char *path, const wk_volume_file_desc *desc,
                              wk_file_times *times, wk_still *out, wk_error *err)
{
    *out = (wk_still){0};
    wk_error cause = {""};
    wk_volume_reader reader = {.time = desc->time,
                               .radius_um = desc->radius_um,
                               .variable = desc->variable,
                               .vdb = desc->vdb,
                               .err = &cause,
                               .times = times};
    const wk_status status = read_file(&reader, path, &out->volume);
    free(reader.extinction_per_m);
    if (status != WK_OK)
        return WK_FAIL(err, status, "%.250s: %s", path, cause.message);
    memcpy(out->offset_m, reader.offset_m, sizeof out->offset_m);
    pass_on(&reader.notes.assumed, WK_NOTE_ASSUMED, path, desc);
    pass_on(&reader.notes.warnings, WK_NOTE_WARNING, path, desc);
    return WK_OK;
}

wk_volume *wk_still_settle(wk_still still)
{
    for (int a = 0; a < 2 && still.volume; a++)
        still.volume->desc.corner_m[a] += still.offset_m[a];
    return still.volume;
}

wk_status wk_volume_open(const char *path, const wk_volume_file_desc *desc, wk_volume **out,
                         wk_error *err)
{
    wk_still still;
    const wk_status status =
        wk_volume_file_read(path, desc ? desc : &(wk_volume_file_desc){0}, NULL, &still, err);
    *out = wk_still_settle(still);
    return status;
}

wk_status wk_volume_write(const char *path, const wk_volume *volume, wk_error *err)
{
    if (volume->desc.has_place || volume->desc.turn_deg != 0.0)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "%s: the volume has a place or a turn, which the file would lose; expected "
                       "one from wk_renderer_sample_clouds",
                       path);
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ".vdb") == 0 ? wk_write_vdb_volume(path, volume, err)
                                               : wk_write_netcdf_volume(path, volume, err);
}
