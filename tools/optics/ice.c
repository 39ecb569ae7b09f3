/* Rays through hexagonal prisms of ice. A face is made rough by tilting it at random wherever a
 * ray meets it (Macke, Mueller and Raschke 1996). */
#include "base/numbers.h"
#include "light/particles.h"
#include "optics/optics.h"

#include <stdint.h>

#define FACES 8
#define ROUGH_SLOPE 0.5 /* the root mean square */
#define SUN_RADIUS_RAD 0.00465

typedef struct vector {
    double x, y, z;
} vector;

/* The sides lie at a distance of 1 from the axis, z. */
static const vector normals[FACES] = {
    {1, 0, 0},
    {0.5, 0.8660254037844386, 0},
    {-0.5, 0.8660254037844386, 0},
    {-1, 0, 0},
    {-0.5, -0.8660254037844386, 0},
    {0.5, -0.8660254037844386, 0},
    {0, 0, 1},
    {0, 0, -1},
};

typedef struct crystal {
    double half_length, slope, index;
    double rgb[3];
} crystal;

typedef struct path {
    vector at, direction;
    int face;
    double weight;
    uint64_t random;
} path;

/* Knuth's MMIX generator. */
static double uniform(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return ((double)(*state >> 12) + 0.5) * 0x1p-52;
}

static double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector mix(vector a, double of_a, vector b, double of_b)
{
    return (vector){a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b};
}

static vector random_direction(uint64_t *random)
{
    const double z = 2.0 * uniform(random) - 1.0, turn = 2.0 * WK_PI * uniform(random);
    return (vector){sqrt(1.0 - z * z) * cos(turn), sqrt(1.0 - z * z) * sin(turn), z};
}

static vector tilted(vector v, double slope, uint64_t *random)
{
    const vector any = random_direction(random), aside = mix(any, 1.0, v, -dot(any, v));
    const double length = sqrt(1.0 + slope * slope);
    return mix(v, 1.0 / length, aside, slope / (length * sqrt(dot(aside, aside))));
}

/* A ray that strikes the crystal, weighted by the area that its face shows. */
static path strike(const crystal *ice, uint64_t *random)
{
    const double side = 2.0 / sqrt(3.0), side_area = 2.0 * ice->half_length * side;
    path p = {.direction = random_direction(random)};
    const double u = uniform(random), v = uniform(random);
    if (uniform(random) * (side_area + side) < side_area) {
        p.at = (vector){1.0, side * (u - 0.5), ice->half_length * (2.0 * v - 1.0)};
    } else {
        /* By symmetry, one triangle of one end stands for all. */
        p.face = 6;
        p.at = (vector){sqrt(u), sqrt(u) * side * (v - 0.5), ice->half_length};
    }
    const double facing = dot(p.direction, normals[p.face]);
    p.direction = mix(p.direction, facing > 0.0 ? -1.0 : 1.0, p.direction, 0.0);
    p.weight = fabs(facing);
    p.random = *random ^ 0x9e3779b97f4a7c15u;
    return p;
}

typedef struct split {
    vector reflected, refracted;
    double reflectance;
} split;

/* Fresnel's equations, without polarisation. `normal` faces the ray. */
static split refract(vector direction, vector normal, double index_ratio)
{
    const double in = -dot(direction, normal);
    const double out = sqrt(fmax(1.0 - (1.0 - in * in) / (index_ratio * index_ratio), 0.0));
    const double s = (in - index_ratio * out) / (in + index_ratio * out);
    const double p = (index_ratio * in - out) / (index_ratio * in + out);
    return (split){mix(direction, 1.0, normal, 2.0 * in),
                   mix(direction, 1.0 / index_ratio, normal, in / index_ratio - out),
                   0.5 * (s * s + p * p)};
}

/* A tilt is drawn again until each ray leaves on its proper side of the face. */
static split meet_face(const crystal *ice, path *p, bool is_inside)
{
    const vector normal = mix(normals[p->face], is_inside ? -1.0 : 1.0, p->at, 0.0);
    const double index_ratio = is_inside ? 1.0 / ice->index : ice->index;
    for (int attempt = 0; ice->slope > 0.0 && attempt < 100; attempt++) {
        const double slope = ice->slope * sqrt(-log(uniform(&p->random)));
        const vector facet = tilted(normal, slope, &p->random);
        const split s = refract(p->direction, facet, index_ratio);
        if (dot(p->direction, facet) < 0.0 && dot(s.reflected, normal) > 0.0 &&
            (s.reflectance == 1.0 || dot(s.refracted, normal) < 0.0))
            return s;
    }
    return refract(p->direction, normal, index_ratio);
}

static void cross_crystal(const crystal *ice, path *p)
{
    double nearest = INFINITY;
    for (int face = 0; face < FACES; face++) {
        const double closing = dot(p->direction, normals[face]);
        const double gap = (face < 6 ? 1.0 : ice->half_length) - dot(p->at, normals[face]);
        if (closing > 0.0 && gap < nearest * closing) {
            nearest = gap / closing;
            p->face = face;
        }
    }
    p->at = mix(p->at, 1.0, p->direction, nearest);
}

/* Angles are taken from the middle of the sun, which `sunward` leads away from. */
static void follow(const crystal *ice, path p, vector sunward, wk_phase *sums)
{
    split s = meet_face(ice, &p, false);
    add_light(sums, dot(s.reflected, sunward), ice->rgb, p.weight * s.reflectance);
    p.weight *= 1.0 - s.reflectance;
    p.direction = s.refracted;
    for (int bounce = 0; bounce < 40 && p.weight > 2e-4; bounce++) {
        cross_crystal(ice, &p);
        s = meet_face(ice, &p, true);
        if (s.reflectance < 1.0)
            add_light(sums, dot(s.refracted, sunward), ice->rgb, p.weight * (1.0 - s.reflectance));
        p.weight *= s.reflectance;
        p.direction = s.reflected;
    }
}

/* Every band follows the same rays, so their noise has no colour. */
static void trace(crystal ice, double wavelength_nm, int rays, wk_phase *sums)
{
    /* Cauchy's law, through 1.3196 at 400 nm and 1.3070 at 700. */
    ice.index = 1.3009 + 2990.0 / (wavelength_nm * wavelength_nm);
    uint64_t random = 1;
    for (int i = 0; i < rays; i++) {
        /* From thick plates to columns three times as long as they are wide. */
        ice.half_length = 0.7 * pow(5.0, uniform(&random));
        const path p = strike(&ice, &random);
        const double off_centre_rad = SUN_RADIUS_RAD * sqrt(uniform(&random));
        follow(&ice, p, tilted(p.direction, off_centre_rad, &random), sums);
    }
}

/* Spreads the noise of the rays over neighbouring columns, from a column on. */
static void denoise(wk_phase *phase, int first, int passes)
{
    for (int k = 0; k < 3 * passes; k++) {
        double *per_sr = phase->per_sr[k % 3];
        for (int i = first + k / 3 % 2; i + 1 < PHASE_COLUMNS; i += 2) {
            const double near_sr = wk_phase_column_sr(i), far_sr = wk_phase_column_sr(i + 1);
            const double flow = 0.5 * (per_sr[i] - per_sr[i + 1]) / (near_sr + far_sr);
            per_sr[i] -= flow * far_sr;
            per_sr[i + 1] += flow * near_sr;
        }
    }
}

void smooth_prism_phase(int rays, wk_phase *phase)
{
    *phase = (wk_phase){0};
    for (int band = 0; band < BANDS; band++) {
        crystal ice = {0};
        band_colour(band, ice.rgb);
        trace(ice, band_nm(band), rays, phase);
    }
    sums_to_phase(phase);
    denoise(phase, PHASE_COLUMNS / 3, 30); /* beyond the halos */
}

/* Roughness hides dispersion, so one wavelength serves. */
void rough_prism_phase(int rays, wk_phase *phase)
{
    *phase = (wk_phase){0};
    trace((crystal){.slope = ROUGH_SLOPE, .rgb = {1.0, 1.0, 1.0}}, 550.0, rays, phase);
    sums_to_phase(phase);
    denoise(phase, 0, 100);
}

void prism_phases(int rays, wk_phase *rough, wk_phase *mixed)
{
    rough_prism_phase(rays, rough);
    smooth_prism_phase(rays, mixed);
    wk_phase_blend(mixed, rough, 1.0 - MOST_SMOOTH_SHARE);
}
