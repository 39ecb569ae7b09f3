/* The light is kept on a plane across its way. The plane is worked a page at a time, so that its
 * fineness follows the particles, however far apart their clouds are. */
#include "splats/forward_light.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/room.h"
#include "base/vector.h"
#include "splats/clusters.h"

#define PAGE 128           /* texels; one more row and column repeat those of the next page */
#define MOST_PAGES 4000.0f /* along each side, so that a float can number them */
#define RUN 4              /* texels are worked in runs, which compilers turn into vectors */
#define PAGE_ROW (PAGE + RUN)

#define REACH 3.2f          /* standard deviations */
#define TEXEL_VARIANCE 0.3f /* the least that a particle is given, so that it misses no texel */
#define FAINTEST 1e-9f

/* A particle, or its copy in the next period, as the light sees it. */
typedef struct caster {
    float at[3]; /* across the light, twice, and along it; metres at first, and then texels */
    float sigma; /* along the first of those, which is level */
    float cross_section;
    int index; /* negative for a copy */
} caster;

typedef struct solver {
    const wk_forward_light *light;
    float axes[3][3];
    float tallness; /* of a particle on the plane */
    wk_room casters, visits, spare;
    size_t caster_count, visit_count;
    wk_bounds bounds;
    int page_columns;
    float page[PAGE + 1][PAGE_ROW];
} solver;

static void orient(solver *s)
{
    const float *to = s->light->toward, *scale = s->light->scale;
    const float level = hypotf(to[0], to[1]);
    const float x = level > 1e-6f ? to[0] / level : 1.0f, y = level > 1e-6f ? to[1] / level : 0.0f;
    const float axes[3][3] = {
        {-y, x, 0.0f}, {-x * to[2], -y * to[2], level}, {-to[0], -to[1], -to[2]}};
    for (int i = 0; i < 9; i++)
        s->axes[i / 3][i % 3] = axes[i / 3][i % 3];
    s->tallness = hypotf(to[2], level * scale[2] / scale[0]);
}

static bool add_caster(solver *s, const wk_cloud_particle *p, const float at_m[3], int index)
{
    caster *casters = wk_room_for(&s->casters, s->caster_count + 1, sizeof *casters);
    if (!casters)
        return false;
    const float *scale = s->light->scale;
    caster *c = &casters[s->caster_count++];
    for (int a = 0; a < 3; a++)
        c->at[a] = wk_dot(s->axes[a], at_m);
    c->sigma = WK_SIGMA_PER_RADIUS * p->radius_m * scale[0];
    c->cross_section =
        (float)wk_particle_cross_section_m2(p) * s->light->density * scale[0] * scale[1] * scale[2];
    c->index = index;
    wk_bounds_enclose(&s->bounds, c->at, c->at);
    return true;
}

/* Of the eight periods around, the copies whose shadows fall on the middle one. */
static bool add_copies(solver *s, const wk_particle_cloud *cloud, const wk_cloud_particle *p,
                       const float centre_m[3])
{
    const wk_forward_light *light = s->light;
    const float end_m = light->toward[2] > 0.0f ? cloud->all.low_m[2] : cloud->all.high_m[2];
    const float way_m =
        fabsf(centre_m[2] - end_m * light->scale[2]) / wk_most(fabsf(light->toward[2]), 1e-3f);
    for (int k = 0; k < 9; k++) {
        const int steps[2] = {k % 3 - 1, k / 3 - 1};
        float at_m[3] = {0.0f, 0.0f, centre_m[2]};
        bool shades = k != 4;
        for (int a = 0; a < 2; a++) {
            at_m[a] = centre_m[a] + (float)steps[a] * light->period_m[a];
            const float shadow_m = at_m[a] - way_m * light->toward[a];
            shades &= wk_least(at_m[a], shadow_m) < cloud->all.high_m[a] * light->scale[a] &&
                      wk_most(at_m[a], shadow_m) > cloud->all.low_m[a] * light->scale[a];
        }
        if (shades && !add_caster(s, p, at_m, -1))
            return false;
    }
    return true;
}

static bool gather_casters(solver *s, const wk_particle_cloud *cloud)
{
    s->bounds = wk_bounds_empty();
    for (int i = 0; i < cloud->desc.count; i++) {
        const wk_cloud_particle *p = &cloud->particles[i];
        float centre_m[3];
        for (int a = 0; a < 3; a++)
            centre_m[a] = p->centre_m[a] * s->light->scale[a];
        if (!add_caster(s, p, centre_m, i) ||
            (s->light->period_m[0] > 0.0f && !add_copies(s, cloud, p, centre_m)))
            return false;
    }
    return true;
}

/* A mean particle covers some 60 texels; more if there are few. */
static void lay_out_plane(solver *s)
{
    caster *casters = s->casters.items;
    const float *low_m = s->bounds.low_m, *high_m = s->bounds.high_m;
    double sum_m2 = 0.0;
    for (size_t i = 0; i < s->caster_count; i++)
        sum_m2 += casters[i].sigma * casters[i].sigma * s->tallness;
    const double count = (double)s->caster_count;
    const float wanted_m = (float)(sqrt(sum_m2 / count) * wk_clamp(sqrt(count / 3e5), 0.2, 0.85));
    const float width_m = wk_most(high_m[0] - low_m[0], high_m[1] - low_m[1]);
    const float per_m = 1.0f / wk_most(wanted_m, width_m / (MOST_PAGES * PAGE));
    for (size_t i = 0; i < s->caster_count; i++) {
        for (int a = 0; a < 3; a++)
            casters[i].at[a] = (casters[i].at[a] - low_m[a]) * per_m;
        casters[i].sigma *= per_m;
        casters[i].cross_section *= per_m * per_m;
    }
    s->page_columns = (int)((high_m[0] - low_m[0]) * per_m) / PAGE + 1;
}

static float variance_of(const solver *s, const caster *c, int axis)
{
    const float sigma = axis ? c->sigma * s->tallness : c->sigma;
    return wk_most(sigma * sigma, TEXEL_VARIANCE);
}

/* Notes each page that a caster touches, by its number. */
static bool add_visits(solver *s, uint32_t index)
{
    const caster *c = (caster *)s->casters.items + index;
    int first[2], last[2];
    for (int a = 0; a < 2; a++) {
        const float reach = REACH * sqrtf(variance_of(s, c, a));
        const float end = a ? MOST_PAGES : (float)(s->page_columns - 1);
        first[a] = (int)wk_most(c->at[a] - reach - 1.0f, 0.0f) / PAGE;
        last[a] = (int)wk_least((c->at[a] + reach) / PAGE, end);
    }
    for (int row = first[1]; row <= last[1]; row++) {
        for (int column = first[0]; column <= last[0]; column++) {
            wk_ranked *visits = wk_room_for(&s->visits, s->visit_count + 1, sizeof *visits);
            if (!visits)
                return false;
            visits[s->visit_count++] = (wk_ranked){(float)(row * s->page_columns + column), index};
        }
    }
    return true;
}

/* By page, and within a page along the light. */
static bool order_visits(solver *s)
{
    const caster *casters = s->casters.items;
    const size_t count = s->caster_count;
    wk_ranked *ranks = wk_room_for(&s->spare, 2 * count, sizeof *ranks);
    if (!ranks)
        return false;
    for (size_t i = 0; i < count; i++)
        ranks[i] = (wk_ranked){casters[i].at[2], (uint32_t)i};
    wk_sort_ranked(ranks, ranks + count, count);
    for (size_t i = 0; i < count; i++)
        if (!add_visits(s, ranks[i].index))
            return false;
    if (!wk_room_for(&s->spare, s->visit_count, sizeof *ranks))
        return false;
    wk_sort_ranked(s->visits.items, s->spare.items, s->visit_count);
    return true;
}

/* Fills in a Gaussian of area 1 from texel span[0] to span[1], and zeros to the end of the run. */
static void sample_profile(float centre, float variance, float profile[PAGE_ROW], int span[2])
{
    const float reach = REACH * sqrtf(variance),
                peak = 1.0f / sqrtf(2.0f * (float)WK_PI * variance);
    span[0] = (int)wk_most(centre - reach + 1.0f, 0.0f);
    span[1] = (int)wk_least(centre + reach, PAGE);
    /* From one sample to the next, the ratio itself changes by a constant ratio. */
    const float x = (float)span[0] - centre, turn = expf(-1.0f / variance);
    float value = peak * expf(-0.5f * x * x / variance), ratio = expf(-(x + 0.5f) / variance);
    for (int i = span[0]; i <= span[1]; i++) {
        profile[i] = value;
        value *= ratio;
        ratio *= turn;
    }
    for (int i = 1; i < RUN && span[0] <= span[1]; i++)
        profile[span[1] + i] = 0.0f;
}

/* exp(-depth) to 0.001. */
static float transmittance_of(float depth)
{
    const float x = 0.25f * depth;
    const float root = 1.0f / (1.0f + x * (1.0f + x * (0.5f + x * (1.0f / 6.0f))));
    return root * root * (root * root);
}

static void cast_shadow(solver *s, const caster *c, float x, float y)
{
    float across[PAGE_ROW], down[PAGE_ROW];
    int columns[2], rows[2];
    sample_profile(x, variance_of(s, c, 0), across, columns);
    sample_profile(y, variance_of(s, c, 1), down, rows);
    const float kept = s->light->kept;
    for (int row = rows[0]; row <= rows[1]; row++) {
        const float depth = c->cross_section * down[row];
        for (int column = columns[0]; column <= columns[1]; column += RUN) {
            float *light = &s->page[row][column];
            for (int i = 0; i < RUN; i++) {
                const float through = transmittance_of(wk_least(depth * across[column + i], 40.0f));
                light[i] = wk_most(light[i] * (through + kept * (1.0f - through)), FAINTEST);
            }
        }
    }
}

static float light_at(const solver *s, float x, float y)
{
    const int column = (int)x, row = (int)y;
    const float *near = &s->page[row][column], *far = &s->page[row + 1][column];
    const float a = near[0] + (x - (float)column) * (near[1] - near[0]);
    const float b = far[0] + (x - (float)column) * (far[1] - far[0]);
    return a + (y - (float)row) * (b - a);
}

static void pass_light(solver *s, float *shares)
{
    const wk_ranked *visits = s->visits.items;
    for (size_t i = 0; i < s->visit_count; i++) {
        if (i == 0 || visits[i].key != visits[i - 1].key)
            for (int row = 0; row <= PAGE; row++)
                for (int column = 0; column < PAGE_ROW; column++)
                    s->page[row][column] = 1.0f;
        const caster *c = (caster *)s->casters.items + visits[i].index;
        const div_t page = div((int)visits[i].key, s->page_columns);
        const float x = c->at[0] - (float)(page.rem * PAGE);
        const float y = c->at[1] - (float)(page.quot * PAGE);
        if (c->index >= 0 && x >= 0.0f && x < PAGE && y >= 0.0f && y < PAGE)
            shares[c->index] = light_at(s, x, y);
        cast_shadow(s, c, x, y);
    }
}

static bool solve(solver *s, const wk_particle_cloud *cloud, float *shares)
{
    orient(s);
    if (!gather_casters(s, cloud))
        return false;
    lay_out_plane(s);
    if (!order_visits(s))
        return false;
    pass_light(s, shares);
    return true;
}

wk_status wk_forward_light_solve(const wk_particle_cloud *cloud, const wk_forward_light *light,
                                 float *shares, wk_error *err)
{
    if (cloud->desc.count == 0)
        return WK_OK;
    solver *s = calloc(1, sizeof *s);
    if (!s)
        return WK_FAIL_MEMORY(err);
    s->light = light;
    const bool is_solved = solve(s, cloud, shares);
    free(s->casters.items);
    free(s->visits.items);
    free(s->spare.items);
    free(s);
    return is_solved ? WK_OK : WK_FAIL_MEMORY(err);
}
