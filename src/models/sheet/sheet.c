/* The model "sheet": a level layer whose opacity is clamp((T - T1) / D) (Gardner 1985). */
#include "base/error.h"
#include "base/numbers.h"
#include "base/random.h"
#include "models/model.h"
#include "models/texture.h"
#include "weather/genera.h"

#include <stdlib.h>

#define COVERED_DEPTH 0.1
#define BINS 4096 /* of T, from -1 to 1 */
#define BEND_TERMS 5
#define BEND_FALLOFF 0.5

typedef struct preset {
    wk_model_typical typical;
    double optical_depth; /* the mean of covered columns */
    double stretch, bend, offset, softness;
    double waves, falloff; /* of Perlin's texture: in the extent, across the wind; and its own */
    int side, levels;
} preset;

/* Three and seven levels just fill one and two layers of bricks. */
static const char *const preset_names[] = {"cirrus", "stratus", NULL};
static const preset presets[] = {
    {{WK_CIRRUS, 10000, 150, 0.5, 56e3}, 0.4, 6.0, 0.35, 1.0, 0.6, 12, 0.85, 1280, 3},
    {{WK_STRATUS, 2000, 300, 1.0, 40e3}, 12.0, 1.0, 0.0, 2.0, 0.6, 8, 0.62, 640, 7},
};

typedef struct params {
    double genus, texture, wavelength_m, stretch, bend, terms, offset, threshold, softness;
} params;

static const wk_key keys[] = {
    WK_WORD_KEY("genus", params, genus, preset_names),
    WK_WORD_KEY("texture", params, texture, wk_texture_names),
    WK_NUMBER_KEY("wavelength", params, wavelength_m, WK_LENGTH, 50, 500e3),
    WK_NUMBER_KEY("stretch", params, stretch, WK_NUMBER, 1, 16),
    WK_NUMBER_KEY("bend", params, bend, WK_NUMBER, 0, 2),
    WK_NUMBER_KEY("terms", params, terms, WK_INTEGER, 1, WK_TEXTURE_MAX_TERMS),
    WK_NUMBER_KEY("offset", params, offset, WK_NUMBER, 0, 100),
    WK_NUMBER_KEY("threshold", params, threshold, WK_NUMBER, -10, 1),
    WK_NUMBER_KEY("softness", params, softness, WK_NUMBER, 0.01, 10),
};

/* The grid's y runs with the wind, and fibres lie along it. */
typedef struct state {
    const wk_model_setting *setting;
    wk_model_box box;
    wk_texture texture, bending;
    double bend_cells;
    float *values; /* T in each column */
    double threshold, softness;
    double full_depth; /* optical, at an opacity of 1 */
    float *extinction_per_m;
} state;

static const preset *preset_of(const params *p)
{
    return &presets[(int)wk_given_or(p->genus, 0.0)];
}

static wk_status typical(const void *record, wk_model_typical *out, wk_error *err)
{
    (void)err;
    *out = preset_of(record)->typical;
    return WK_OK;
}

/* Fills WK_PATCH_SIDE rows or fewer, which lie `row` apart. A sheet is the plane z = 0. */
static void fill_rows(const state *s, const wk_texture *texture, int first_row, int rows, float *to)
{
    const int row = s->box.size[0];
    wk_texture_patch patch;
    for (int from = 0; from < row; from += WK_PATCH_SIDE) {
        const double first_m[3] = {(from + 0.5) * s->box.cell_m[0],
                                   (first_row + 0.5) * s->box.cell_m[1], 0.0};
        const int count[3] = {(int)fmin(row - from, WK_PATCH_SIDE), rows, 1};
        wk_texture_patch_fill(&patch, texture, first_m, s->box.cell_m, count);
        for (int j = 0; j < rows; j++)
            wk_texture_row(&patch, j, 0, 0, count[0], to + j * row + from);
    }
}

/* Replaces each of the values, a smooth noise, by the texture that far across the fibres. */
static void bend_row(const state *s, const float *straight, float *values)
{
    const int count = s->box.size[0];
    for (int i = 0; i < count; i++) {
        const double at = i + 32.0 * count + s->bend_cells * values[i];
        const int left = (int)at % count, right = left + 1 < count ? left + 1 : 0;
        values[i] = straight[left] + (float)(at - (int)at) * (straight[right] - straight[left]);
    }
}

static void texture_band(void *record, int band)
{
    const state *s = record;
    const size_t row = (size_t)s->box.size[0], columns = row * s->box.size[1];
    const int first = band * WK_PATCH_SIDE, rows = (int)fmin(s->box.size[1] - first, WK_PATCH_SIDE);
    float *values = s->values + first * row, *straight = values + columns;
    fill_rows(s, &s->texture, first, rows, s->bend_cells > 0.0 ? straight : values);
    if (s->bend_cells == 0.0)
        return;
    fill_rows(s, &s->bending, first, rows, values);
    for (int j = 0; j < rows; j++)
        bend_row(s, straight + j * row, values + j * row);
}

static double opacity_of(const state *s, double value)
{
    const double opacity = (value - s->threshold) / s->softness;
    return opacity < 0.0 ? 0.0 : opacity < 1.0 ? opacity : 1.0;
}

static double bin_value(double bin)
{
    return 2.0 * bin / BINS - 1.0;
}

/* The T that a share of columns exceed. */
static double quantile(const double shares[BINS], double share)
{
    int bin = BINS - 1;
    for (; bin > 0 && (shares[bin] == 0.0 || shares[bin] < share - 1e-9); bin--)
        share -= shares[bin];
    return bin_value(bin + 1.0 - fmin(share / fmax(shares[bin], 1e-12), 1.0));
}

static double mean_covered_depth(const state *s, const double shares[BINS])
{
    double sum = 0.0, covered = 0.0;
    for (int bin = 0; bin < BINS; bin++) {
        const double depth = s->full_depth * opacity_of(s, bin_value(bin + 0.5));
        sum += depth > COVERED_DEPTH ? depth * shares[bin] : 0.0;
        covered += depth > COVERED_DEPTH ? shares[bin] : 0.0;
    }
    return covered > 0.0 ? sum / covered : 0.0;
}

/* Finds the depth at full opacity that gives the mean, and with it T1, unless that is given. A
 * closed sheet keeps well clear of a hole. */
static void calibrate(state *s, double threshold, double optical_depth)
{
    const int columns = s->box.size[0] * s->box.size[1];
    double shares[BINS] = {0};
    for (int i = 0; i < columns; i++) {
        const int bin = (int)((s->values[i] + 1.0f) * (0.5f * BINS));
        shares[bin < 0 ? 0 : bin < BINS ? bin : BINS - 1] += 1.0 / columns;
    }
    const double cover = s->setting->cover, edge = quantile(shares, cover);
    const double margin = cover < 1.0 ? 0.0 : 0.1 * s->softness;
    double low = optical_depth, high = 1000.0 * optical_depth;
    for (int i = 0; i < 24; i++) {
        s->full_depth = sqrt(low * high);
        s->threshold =
            wk_given_or(threshold, edge - margin - s->softness * COVERED_DEPTH / s->full_depth);
        *(mean_covered_depth(s, shares) < optical_depth ? &low : &high) = s->full_depth;
    }
    if (cover == 0.0)
        s->full_depth = 0.0;
}

/* Whole numbers of periods must fit the box, and the spectral texture's is two wavelengths. */
static wk_status set_textures(const params *p, state *s, double stretch, wk_error *err)
{
    const preset *usual = preset_of(p);
    const double extent_m = s->setting->extent_m, least_m = 4.0 * s->box.cell_m[0];
    if (p->wavelength_m < least_m || p->wavelength_m > extent_m)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "cloud wavelength is %g m; expected %.0f to %g m, for an extent of %g m",
                       p->wavelength_m, ceil(least_m), extent_m, extent_m);
    uint64_t random = s->setting->seed;
    wk_texture *t = &s->texture;
    *t = (wk_texture){.kind = (wk_texture_kind)wk_given_or(p->texture, WK_TEXTURE_PERLIN),
                      .offset = wk_given_or(p->offset, usual->offset),
                      .falloff = usual->falloff,
                      .seed = (uint32_t)wk_random_bits(&random)};
    const double unit = t->kind == WK_TEXTURE_SPECTRAL ? 2.0 : 1.0;
    const double waves = wk_given_or(extent_m / p->wavelength_m, usual->waves / unit);
    for (int a = 0; a < 2; a++) {
        t->period[a] = (int)(unit * fmax(round(waves / unit / (a ? stretch : 1.0)), 1.0));
        t->wavelength_m[a] = extent_m / t->period[a];
        t->origin_m[a] = extent_m * wk_random(&random);
    }
    t->terms = (int)wk_given_or(p->terms, wk_texture_terms(t->wavelength_m[0], s->box.cell_m[0]));
    s->bending = (wk_texture){.kind = WK_TEXTURE_PERLIN,
                              .terms = BEND_TERMS,
                              .wavelength_m = {0.5 * extent_m, 0.5 * extent_m},
                              .offset = 1.0,
                              .falloff = BEND_FALLOFF,
                              .seed = (uint32_t)wk_random_bits(&random),
                              .period = {2, 2}};
    s->bend_cells = 0.25 * s->box.size[0] * wk_given_or(p->bend, usual->bend);
    return WK_OK;
}

static void lay_out(const preset *usual, state *s, double stretch)
{
    const wk_model_setting *setting = s->setting;
    const wk_wind wind = wk_wind_at(setting->weather, setting->base_m);
    const double narrowing = fmin(sqrt(stretch), 1.6);
    s->box = (wk_model_box){
        .size = {(int)(usual->side * narrowing), (int)(usual->side / narrowing), usual->levels},
        .corner_m = {-0.5 * setting->extent_m, -0.5 * setting->extent_m, setting->base_m},
        .cell_m[2] = (setting->top_m - setting->base_m) / usual->levels,
        .turn_deg = atan2(wind.toward[0], wind.toward[1]) / WK_RAD_PER_DEG,
        .is_periodic = true,
        .is_smooth = true};
    for (int a = 0; a < 2; a++) {
        s->box.size[a] = (int)fmin(s->box.size[a], setting->extent_m);
        s->box.cell_m[a] = setting->extent_m / s->box.size[a];
    }
}

static wk_status create(const void *record, const wk_model_setting *setting, wk_model_box *box,
                        void **out, wk_error *err)
{
    const params *p = record;
    const preset *usual = preset_of(p);
    if (setting->has.cover && !isnan(p->threshold))
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "cloud has cover and threshold; expected one of the two");
    state *s = *out = calloc(1, sizeof *s);
    if (!s)
        return WK_FAIL_MEMORY(err);
    s->setting = setting;
    s->softness = wk_given_or(p->softness, usual->softness);
    const double stretch = wk_given_or(p->stretch, usual->stretch);
    lay_out(usual, s, stretch);
    *box = s->box;
    WK_TRY(set_textures(p, s, stretch, err));
    s->values = malloc(2 * sizeof(float) * box->size[0] * box->size[1]);
    if (!s->values)
        return WK_FAIL_MEMORY(err);
    wk_pool_run(setting->pool, texture_band, s, (box->size[1] - 1) / WK_PATCH_SIDE + 1);
    calibrate(s, p->threshold, wk_given_or(setting->optical_depth, usual->optical_depth));
    return WK_OK;
}

static void destroy(void *record)
{
    free(((state *)record)->values);
    free(record);
}

/* The share of a column's optical depth below a height, when that is spread evenly about 0. */
static float share_below(float height, float per_thickness)
{
    const float share = 0.5f + height * per_thickness;
    return share < 0.0f ? 0.0f : share < 1.0f ? share : 1.0f;
}

/* A column is thicker where it is more opaque, which gives the sheet a relief for the light. */
static void draw_row(void *record, int row)
{
    const state *s = record;
    const int *size = s->box.size;
    const float *values = s->values + (size_t)row * size[0];
    const float full_per_m = (float)fmin(s->full_depth / s->box.cell_m[2], 100.0);
    float depths[WK_VOLUME_MAX_SIDE], per_thickness[WK_VOLUME_MAX_SIDE];
    for (int i = 0; i < size[0]; i++) {
        const float opacity = (float)opacity_of(s, values[i]);
        depths[i] = full_per_m * opacity;
        per_thickness[i] = 1.0f / ((float)size[2] * (0.25f + 0.75f * sqrtf(opacity)));
    }
    for (int k = 0; k < size[2]; k++) {
        float *cells = s->extinction_per_m + ((size_t)k * size[1] + row) * size[0];
        const float below = (float)k - 0.5f * (float)size[2];
        for (int i = 0; i < size[0]; i++)
            cells[i] = depths[i] * (share_below(below + 1.0f, per_thickness[i]) -
                                    share_below(below, per_thickness[i]));
    }
}

static void draw(void *record, float *extinction_per_m)
{
    state *s = record;
    s->extinction_per_m = extinction_per_m;
    wk_pool_run(s->setting->pool, draw_row, s, s->box.size[1]);
}

const wk_model wk_sheet_model = {
    .name = "sheet",
    .keys = keys,
    .key_count = WK_COUNT(keys),
    .params_size = sizeof(params),
    .typical = typical,
    .create = create,
    .destroy = destroy,
    .draw = draw,
};
