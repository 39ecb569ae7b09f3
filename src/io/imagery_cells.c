#include "io/imagery_cells.h"

#include "base/error.h"
#include "base/numbers.h"

#define SAMPLE_SIDE 64

/* The albedo that white stands for, as in kernels/map/drape.h. */
#define WHITE_REFLECTANCE 0.82

/* Of its values but the brightest hundredth. */
static double usual_top(GDALRasterBandH band)
{
    float values[SAMPLE_SIDE * SAMPLE_SIDE];
    if (GDALRasterIO(band, GF_Read, 0, 0, GDALGetRasterBandXSize(band),
                     GDALGetRasterBandYSize(band), values, SAMPLE_SIDE, SAMPLE_SIDE, GDT_Float32, 0,
                     0) != CE_None)
        return 0.0;
    int has_nodata = 0;
    const double nodata = GDALGetRasterNoDataValue(band, &has_nodata);
    size_t count = 0;
    for (int i = 0; i < WK_COUNT(values); i++)
        if (values[i] > 0.0f && !(has_nodata && fabs(values[i] - nodata) <= 1e-6 * fabs(nodata)))
            values[count++] = values[i];
    qsort(values, count, sizeof *values, wk_compare_floats);
    return count > 0 ? values[count - 1 - count / 100] : 0.0;
}

static void choose_scale(wk_picture_bands *picture, wk_notes *notes)
{
    GDALRasterBandH first = picture->bands[0];
    picture->scale = 1.0 / 255.0;
    if (GDALGetRasterDataType(first) == GDT_Byte || picture->palette)
        return;
    double top = 0.0;
    for (int i = 0; i < picture->count; i++)
        top = fmax(top, usual_top(picture->bands[i]));
    const double scale = GDALGetRasterScale(first, NULL), offset = GDALGetRasterOffset(first, NULL);
    const char *meaning = "colours, with 255 as white";
    picture->is_linear = true;
    if (scale > 0.0 && top * scale + offset < 2.0 &&
        (scale != 1.0 || GDALDataTypeIsFloating(GDALGetRasterDataType(first)))) {
        picture->scale = scale;
        picture->offset = offset;
        meaning = "reflectances";
    } else if (top > 255.0 && top <= 16384.0) {
        picture->scale = 1e-4;
        meaning = "reflectances times 10,000";
    } else {
        picture->is_linear = false;
        picture->scale = top > 255.0 ? 1.0 / 65535.0 : 1.0 / 255.0;
        meaning = top > 255.0 ? "colours, with 65,535 as white" : meaning;
    }
    wk_note(&notes->assumed, "imagery: its values, up to about %.5g, are %s", top, meaning);
}

static GDALRasterBandH band_for(GDALDatasetH dataset, GDALColorInterp meaning)
{
    for (int i = 1; i <= GDALGetRasterCount(dataset); i++)
        if (GDALGetRasterColorInterpretation(GDALGetRasterBand(dataset, i)) == meaning)
            return GDALGetRasterBand(dataset, i);
    return NULL;
}

wk_status wk_picture_bands_choose(const char *path, GDALDatasetH dataset, wk_picture_bands *out,
                                  wk_notes *notes, wk_error *err)
{
    const int count = GDALGetRasterCount(dataset);
    if (count < 1)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: has no band; expected a picture", path);
    *out = (wk_picture_bands){path, count < 3 ? 1 : 3,
                              .bands = {band_for(dataset, GCI_RedBand),
                                        band_for(dataset, GCI_GreenBand),
                                        band_for(dataset, GCI_BlueBand)},
                              .alpha = band_for(dataset, GCI_AlphaBand)};
    if (!out->bands[0] || !out->bands[1] || !out->bands[2]) {
        for (int i = 0; i < out->count; i++)
            out->bands[i] = GDALGetRasterBand(dataset, i + 1);
        if (count > 3)
            wk_note(&notes->assumed, "imagery: bands 1 to 3 of %d are red, green and blue", count);
    }
    out->palette = count < 3 ? GDALGetRasterColorTable(out->bands[0]) : NULL;
    if (out->alpha)
        out->opaque =
            GDALGetRasterDataType(out->alpha) == GDT_Byte
                ? 255.0
                : (usual_top(out->alpha) > 255.0 ? 65535.0 : fmax(usual_top(out->alpha), 1.0));
    choose_scale(out, notes);
    return WK_OK;
}

/* Into every fourth float. */
static bool read_band(GDALRasterBandH band, const wk_picture_window *w, bool averages, float *to)
{
    const double whole[2] = {GDALGetRasterBandXSize(band), GDALGetRasterBandYSize(band)};
    double low[2], high[2];
    for (int k = 0; k < 2; k++) {
        low[k] = w->first[k] * whole[k] / w->size[k];
        high[k] = (w->first[k] + w->count[k]) * whole[k] / w->size[k];
    }
    GDALRasterIOExtraArg extra;
    INIT_RASTERIO_EXTRA_ARG(extra);
    extra.eResampleAlg = averages ? GRIORA_Average : GRIORA_NearestNeighbour;
    extra.bFloatingPointWindowValidity = TRUE;
    extra.dfXOff = low[0];
    extra.dfYOff = low[1];
    extra.dfXSize = high[0] - low[0];
    extra.dfYSize = high[1] - low[1];
    return GDALRasterIOEx(band, GF_Read, (int)low[0], (int)low[1], (int)ceil(high[0]) - (int)low[0],
                          (int)ceil(high[1]) - (int)low[1], to, w->count[0], w->count[1],
                          GDT_Float32, 4 * sizeof *to, (GSpacing)(4 * sizeof *to) * w->count[0],
                          &extra) == CE_None;
}

/* Leaves from 0 to 1 in each cell's fourth number. A cell is void only if every band says so: pure
 * red has no green, whatever stands for no data. */
static bool read_opacities(const wk_picture_bands *picture, const wk_picture_window *window,
                           float *cells, size_t count)
{
    const int flags = GDALGetMaskFlags(picture->bands[0]);
    const int masks = picture->alpha            ? 1
                      : flags & GMF_ALL_VALID   ? 0
                      : flags & GMF_PER_DATASET ? 1
                                                : picture->count;
    const float share = 1.0f / (picture->alpha ? (float)picture->opaque : 255.0f);
    for (int i = 0; i < masks; i++)
        if (!read_band(picture->alpha ? picture->alpha : GDALGetMaskBand(picture->bands[i]), window,
                       true, cells + i))
            return false;
    for (float *cell = cells; cell < cells + 4 * count; cell += 4) {
        cell[3] = masks == 0 ? 1.0f : 0.0f;
        for (int i = 0; i < masks; i++)
            cell[3] = fmaxf(cell[3], fminf(cell[i] * share, 1.0f));
    }
    return true;
}

static void colour_cell(const wk_picture_bands *picture, float cell[4])
{
    if (picture->count == 1)
        cell[1] = cell[2] = cell[0];
    if (isnan(cell[0] + cell[1] + cell[2]))
        cell[0] = cell[1] = cell[2] = cell[3] = 0.0f;
    if (picture->palette) {
        const GDALColorEntry *entry =
            GDALGetColorEntry(picture->palette, (int)wk_clamp(cell[0], -1.0, 65536.0));
        const GDALColorEntry colour = entry ? *entry : (GDALColorEntry){0};
        cell[0] = colour.c1;
        cell[1] = colour.c2;
        cell[2] = colour.c3;
        cell[3] *= (float)colour.c4 / 255.0f;
    }
    cell[3] *= 255.0f;
    for (int c = 0; c < 3; c++) {
        float value = cell[c] * (float)picture->scale + (float)picture->offset;
        value = value > 0.0f ? value : 0.0f;
        if (picture->is_linear)
            value = (float)wk_srgb_from_linear(value / WHITE_REFLECTANCE);
        cell[c] = cell[3] * (value < 1.0f ? value : 1.0f);
    }
}

wk_status wk_picture_bands_read(wk_picture_bands *picture, const wk_picture_window *window,
                                const float **out, wk_error *err)
{
    const size_t count = (size_t)window->count[0] * window->count[1];
    float *cells = wk_room_for(&picture->room, count, 4 * sizeof *cells);
    if (!cells)
        return WK_FAIL_MEMORY(err);
    bool is_read = read_opacities(picture, window, cells, count);
    for (int i = 0; i < picture->count; i++)
        is_read = is_read && read_band(picture->bands[i], window, !picture->palette, cells + i);
    if (!is_read)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: is damaged or cut short: %s", picture->path,
                       CPLGetLastErrorMsg());
    for (size_t i = 0; i < count; i++)
        colour_cell(picture, cells + 4 * i);
    *out = cells;
    return WK_OK;
}
