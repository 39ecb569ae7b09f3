/* The projection is taken to be linear across a particle, whose picture is then a Gaussian too
 * (Zwicker et al. 2001). */
#include "splats/puffs.h"

#include "base/numbers.h"
#include "base/vector.h"
#include "device/screen.h"

/* Half the length of an even rod, in standard deviations. */
#define HALF_ROD 1.7320508f

/* A projection, made linear around one ray. */
typedef struct glance {
    float centre[2];  /* of the particle */
    float rows[2][3]; /* pixels right and down, for each metre east, north and up */
    float climb;      /* of the ray */
    float distance_m; /* along it, to where it passes the particle */
} glance;

/* Around the ray of the picture that passes nearest. A particle beside or behind the eye then still
 * lays the right veil on the picture's edge. */
static bool glance_perspective(const wk_view_params *view, const wk_lit_particle *p, glance *g)
{
    float at_m[3];
    wk_straighten(view, p->offset_m, at_m);
    const float ahead_m = wk_dot(at_m, view->forward), per_ahead = 1.0f / wk_most(ahead_m, 1e-3f);
    const float aside_m[2] = {wk_dot(at_m, view->right), -wk_dot(at_m, view->up)};
    const float halves[2] = {0.5f * (float)view->width, 0.5f * (float)view->height};
    const float middles[2] = {view->centre[0], -view->centre[1]};
    const float scales[2] = {view->scale, view->scale_y};
    float slopes[2];
    for (int a = 0; a < 2; a++) {
        const float most = halves[a] * scales[a];
        slopes[a] = wk_least(wk_most(aside_m[a] * per_ahead, middles[a] - most), middles[a] + most);
    }
    const float cosine = 1.0f / sqrtf(1.0f + slopes[0] * slopes[0] + slopes[1] * slopes[1]);
    g->distance_m = (ahead_m + slopes[0] * aside_m[0] + slopes[1] * aside_m[1]) * cosine;
    g->climb = (view->forward[2] + slopes[0] * view->right[2] - slopes[1] * view->up[2]) * cosine;
    const float depth_m = wk_most(g->distance_m, p->sigma_m[0]) * cosine;
    const float per_m[2] = {1.0f / (depth_m * scales[0]), 1.0f / (depth_m * scales[1])};
    for (int a = 0; a < 2; a++)
        g->centre[a] = halves[a] + (slopes[a] - middles[a]) / scales[a] +
                       (aside_m[a] - slopes[a] * ahead_m) * per_m[a];
    for (int i = 0; i < 3; i++) {
        g->rows[0][i] = (view->right[i] - slopes[0] * view->forward[i]) * per_m[0];
        g->rows[1][i] = (-view->up[i] - slopes[1] * view->forward[i]) * per_m[1];
    }
    return true;
}

/* By differences, around the ray through the particle. */
static bool glance_otherwise(const wk_view_params *view, const wk_lit_particle *p, glance *g)
{
    wk_spot spot, beside;
    if (!wk_screen_spot(view, p->offset_m, &spot) || !(spot.distance_m > 0.01f))
        return false;
    const bool is_map = view->projection == VIEW_MAP;
    const float step_m = is_map ? view->scale : 0.003f * spot.distance_m;
    const float per_m = (is_map ? 1.0f : wk_least(spot.distance_m / p->sigma_m[0], 1.0f)) / step_m;
    *g = (glance){.centre = {spot.x, spot.y},
                  .climb = is_map ? -1.0f : p->offset_m[2] / spot.distance_m,
                  .distance_m = spot.distance_m};
    for (int i = 0; i < 3; i++) {
        float offset_m[3] = {p->offset_m[0], p->offset_m[1], p->offset_m[2]};
        offset_m[i] += step_m;
        wk_screen_spot(view, offset_m, &beside);
        const float right = beside.x - spot.x;
        g->rows[0][i] = (is_map ? right : remainderf(right, (float)view->width)) * per_m;
        g->rows[1][i] = (beside.y - spot.y) * per_m;
    }
    return true;
}

static float covariance(const glance *g, int i, int j, const float sigma_m[2])
{
    const float *a = g->rows[i], *b = g->rows[j];
    return (a[0] * b[0] + a[1] * b[1]) * sigma_m[0] * sigma_m[0] +
           a[2] * b[2] * sigma_m[1] * sigma_m[1];
}

/* From the eigenvectors of a covariance. */
static void set_axes(float xx, float xy, float yy, wk_splat *puff)
{
    const float half = 0.5f * (xx - yy), spread = sqrtf(half * half + xy * xy);
    const float major = 0.5f * (xx + yy) + spread;
    puff->width = sqrtf(wk_most(major - 2.0f * spread, 1e-6f * major));
    const float x = half > 0.0f ? half + spread : xy, y = half > 0.0f ? xy : spread - half;
    const float factor = spread > 1e-4f * major ? sqrtf(major / (x * x + y * y)) : 0.0f;
    puff->axis[0] = x * factor;
    puff->axis[1] = y * factor;
}

static bool misses(float centre, float variance, int size)
{
    const float beyond = wk_most(wk_most(-centre, centre - (float)size), 0.0f);
    return beyond * beyond > GAUSSIAN_REACH * GAUSSIAN_REACH * (variance + 1.0f);
}

bool wk_puff_of(const wk_view_params *view, const wk_lit_particle *p, wk_splat *puff)
{
    glance g;
    if (p->density_per_m == 0.0f ||
        !(view->projection == VIEW_PERSPECTIVE ? glance_perspective(view, p, &g)
                                               : glance_otherwise(view, p, &g)))
        return false;
    const float xx = covariance(&g, 0, 0, p->sigma_m), yy = covariance(&g, 1, 1, p->sigma_m);
    if (misses(g.centre[0], xx, view->width) || misses(g.centre[1], yy, view->height))
        return false;

    /* Along the ray it counts as an even rod, of which the part behind the eye is cut off. */
    const float steep = g.climb * g.climb, level_m = p->sigma_m[0], upright_m = p->sigma_m[1];
    const float along_m = level_m * upright_m /
                          sqrtf((1.0f - steep) * upright_m * upright_m + steep * level_m * level_m);
    const float from_m = wk_most(g.distance_m - HALF_ROD * along_m, 0.0f);
    const float length_m = wk_least(g.distance_m + HALF_ROD * along_m, 2.0f * HALF_ROD * along_m);
    *puff = (wk_splat){.shape = WK_SPLAT_PUFF,
                       .centre = {g.centre[0], g.centre[1]},
                       .radiance = {p->radiance[0], p->radiance[1], p->radiance[2]},
                       .opacity = p->density_per_m * length_m *
                                  (sqrtf(2.0f * (float)WK_PI) / (2.0f * HALF_ROD)),
                       .distance_m = from_m + 0.5f * length_m,
                       .thickness_m = length_m};
    set_axes(xx, covariance(&g, 0, 1, p->sigma_m), yy, puff);
    return length_m > 0.0f;
}

bool wk_puffs_add(const wk_view_params *view, const wk_lit_particle *particles, int count,
                  wk_splats *splats)
{
    wk_splat *next = wk_splats_extend(splats, 2 * (size_t)count);
    if (!next)
        return false;
    const float width = (float)view->width;
    for (int i = 0; i < count; i++) {
        if (!wk_puff_of(view, &particles[i], next))
            continue;
        wk_splat copy = *next++;
        /* A panorama's sides meet. */
        copy.centre[0] += copy.centre[0] < 0.5f * width ? width : -width;
        if (view->projection == VIEW_PANORAMA &&
            !misses(copy.centre[0], copy.axis[0] * copy.axis[0] + copy.width * copy.width,
                    view->width))
            *next++ = copy;
    }
    splats->count = (size_t)(next - splats->items);
    return true;
}
