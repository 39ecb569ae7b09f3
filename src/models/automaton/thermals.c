#include "models/automaton/thermals.h"

#include "base/numbers.h"

#define BUDS 6
#define BUD_SCALE 0.52f /* the most, of the parent's radius */
#define LEAST_BUD 3.0f  /* anything smaller is lost in the smoothing */
#define LEAST_SEEN 1.0f /* and this fills no cell */
#define MOST_GENERATIONS 5
#define LEAST_RADIUS 3.5

/* The number of clouds of a radius falls as this power of it. */
#define SIZE_POWER 2.3

/* The ground that a cloud covers, in the mean over its life, over the square of its radius. */
#define FOOTPRINT 1.3
#define BARE_FOOTPRINT 0.9 /* without buds */

/* The share of an ellipsoid's radius that fills with cloud. */
#define FILLED 0.8f

typedef struct puff {
    float centre[3];
    float radius[3]; /* as grown; buds sit on this */
    float strength;  /* scales what is drawn, so a dying cloud falls into pieces */
    float size;      /* the most that its radius can be, which decides whether it buds */
    uint64_t name;
    int generation;
} puff;

typedef struct sky {
    const wk_thermals *thermals;
    double step;
    float lean;  /* of the present cloud: cells downwind for each level up */
    float stray; /* the radii that its first buds may lie further out */
    float levels_per_cell;
    wk_steer *next;
} sky;

/* Takes a number from 0 to 1 out of the bits, which hold six. */
static float take(uint64_t *bits)
{
    const float share = ((float)(*bits & 1023) + 0.5f) * (1.0f / 1024.0f);
    *bits >>= 10;
    return share;
}

static float ease(float t)
{
    t = t < 0.0f ? 0.0f : t > 1.0f ? 1.0f : t;
    return t * (2.0f - t);
}

/* The share of its present life that a thing has lived. Its name changes with each life. */
static float age_of(double lives, uint64_t *name)
{
    const int64_t life = (int64_t)lives;
    *name += (uint64_t)life << 32;
    *name = wk_random_bits(name);
    return (float)(lives - (double)life);
}

static bool has_buds(const wk_thermals *t, const puff *p)
{
    return t->has_buds && p->size * BUD_SCALE >= LEAST_BUD && p->generation < MOST_GENERATIONS;
}

static void write_steer(sky *s, const puff *p)
{
    const wk_cells_desc *grid = s->thermals->grid;
    wk_steer *steer = s->next;
    bool is_seen = true;
    for (int a = 0; a < 3; a++) {
        const float side = a < 2 && grid->is_periodic ? (float)grid->size[a] : 0.0f;
        const float at = p->centre[a] + (a == 0 ? s->lean * p->centre[2] : 0.0f);
        const float radius = p->radius[a] * p->strength;
        steer->centre[a] = at < 0.0f ? at + side : at >= side ? at - side : at;
        steer->radius[a] = radius;
        is_seen &= radius >= LEAST_SEEN;
    }
    s->next += is_seen;
}

/* A point that goes round a circle, nearly evenly, as turns goes from 0 to 1. */
static void around(float turns, float point[2])
{
    const float t = 4.0f * turns - 2.0f, x = 1.0f - fabsf(t), y = copysignf(1.0f - fabsf(x), t);
    const float per_length = 1.0f / sqrtf(x * x + y * y);
    point[0] = x * per_length;
    point[1] = y * per_length;
}

/* `lives` counts those of a usual bud of this size, since step 0. */
static void grow_bud(const sky *s, const puff *parent, int index, double lives, puff *restrict bud)
{
    uint64_t name = parent->name + (uint64_t)index, bits = wk_random_bits(&name);
    const float pace = 0.8f + 0.4f * take(&bits);
    const float age = age_of(lives * pace + take(&bits), &name);
    bits = name;

    /* Half of them spread the cloud sideways, the first ones furthest, and half build it up. */
    float outward[2];
    around(((float)index + 1.8f * take(&bits)) * (1.0f / (BUDS + 0.8f)), outward);
    const bool rises = index % 2;
    const float up = rises ? 0.45f + 0.55f * take(&bits) : 0.45f * take(&bits) - 0.15f;
    const float stray = rises || parent->generation > 1 ? 0.3f : s->stray;
    const float out = 0.6f + 0.25f * age + stray * take(&bits), aside = sqrtf(1.0f - up * up);
    const float scale = BUD_SCALE * (0.65f + 0.35f * take(&bits)) * ease(4.0f * age);
    for (int a = 0; a < 2; a++) {
        bud->centre[a] = parent->centre[a] + parent->radius[a] * out * aside * outward[a];
        bud->radius[a] = parent->radius[a] * scale;
    }
    /* Those on top are round, and the rest as flat as the parent, if it is the flatter. */
    const float round = bud->radius[1] * s->levels_per_cell, like = parent->radius[2] * scale;
    bud->radius[2] = rises || like > round ? 0.6f * round + 0.4f * like : like;
    const float height = parent->centre[2] + parent->radius[2] * parent->strength * out * up;
    const float highest = (float)s->thermals->grid->size[2] - FILLED * bud->radius[2];
    bud->centre[2] = height < highest ? height : highest;
    bud->strength = parent->strength * ease(4.0f * (1.0f - age));
    bud->size = parent->size * BUD_SCALE;
    bud->name = name;
    bud->generation = parent->generation + 1;
}

static void write_cloud(sky *s, const puff *root)
{
    const wk_thermals *t = s->thermals;
    puff waiting[BUDS * MOST_GENERATIONS];
    waiting[0] = *root;
    write_steer(s, root);
    for (int count = has_buds(t, root); count > 0;) {
        const puff p = waiting[--count];
        const double life = 0.5 * t->most_life * sqrt(p.size * BUD_SCALE / t->most_radius);
        for (int i = 0; i < BUDS; i++) {
            grow_bud(s, &p, i, s->step / life, &waiting[count]);
            write_steer(s, &waiting[count]);
            count += has_buds(t, &waiting[count]);
        }
    }
}

static double least_radius(const wk_thermals *t)
{
    return fmin(LEAST_RADIUS, 0.5 * t->most_radius);
}

/* The integral of the radius to a power, over all clouds' radii. */
static double moment(const wk_thermals *t, double power)
{
    const double exponent = power + 1.0 - SIZE_POWER;
    return (pow(t->most_radius, exponent) - pow(least_radius(t), exponent)) / exponent;
}

/* Clouds that fall at random leave a share exp(-their area) of the ground clear. */
static int count_clouds(const wk_thermals *t)
{
    const double area = -log(1.0 - fmin(t->cover, 0.995)) * t->grid->size[0] * t->grid->size[1];
    const double footprint = t->has_buds ? FOOTPRINT : BARE_FOOTPRINT;
    return t->placed_count ? 0 : (int)ceil(area / footprint * moment(t, 0.0) / moment(t, 2.0));
}

/* Sizes are spread evenly by rank, and not drawn, which holds the cover steady. */
typedef struct ranks {
    int count;
    double first, apart; /* of the radius to the power of 1 - SIZE_POWER */
} ranks;

static ranks rank_clouds(const wk_thermals *t)
{
    const int count = count_clouds(t);
    const double largest = pow(t->most_radius, 1.0 - SIZE_POWER);
    const double apart = (pow(least_radius(t), 1.0 - SIZE_POWER) - largest) / wk_most(count, 1);
    return (ranks){count, largest + 0.5 * apart, apart};
}

static float size_of_rank(ranks r, int rank)
{
    return (float)pow(r.first + r.apart * rank, 1.0 / (1.0 - SIZE_POWER));
}

/* Long waves that slowly shift: two that gather clouds, and one that lines them along the wind. */
static float updraught_at(const wk_thermals *t, const float share[2], double step)
{
    static const float waves[3][3] = {{2, 1, 0.11f}, {-1, 3, -0.07f}, {0, 5, 0.05f}};
    uint64_t bits = t->grid->seed >> 10;
    float sum = 0.0f;
    for (int i = 0; i < WK_COUNT(waves); i++) {
        const double turns = take(&bits) + waves[i][0] * share[0] + waves[i][1] * share[1] +
                             waves[i][2] * step / t->most_life;
        sum += (float)fabs(turns - floor(turns) - 0.5);
    }
    return sum;
}

/* The better of two places, unless the sky is too full for gaps. */
static void choose_place(const wk_thermals *t, double birth_step, puff *p)
{
    uint64_t state = ~p->name, bits = wk_random_bits(&state);
    float places[2][2];
    for (int i = 0; i < 4; i++)
        places[i / 2][i % 2] = take(&bits);
    const bool moves =
        take(&bits) > 1.3 * t->cover - 0.3 &&
        updraught_at(t, places[1], birth_step) > updraught_at(t, places[0], birth_step);
    for (int a = 0; a < 2; a++)
        p->centre[a] = places[moves][a] * (float)t->grid->size[a];
}

static void write_random_cloud(sky *s, int rank, float size)
{
    const wk_thermals *t = s->thermals;
    const float share = size / (float)t->most_radius, levels = (float)t->grid->size[2];
    puff p = {.size = size, .name = wk_dice_stream(t->grid->seed, UINT64_C(1) << 62, rank)};
    /* Clouds of like size are at unlike ages, by the golden ratio. */
    const double life = t->most_life * (0.25 + 0.75 * sqrtf(share));
    const double offset = 0.618034 * rank + (double)(t->grid->seed % 1024) / 1024.0;
    const float age = age_of(s->step / life + offset, &p.name);
    uint64_t bits = p.name;
    const float grown = ease(age / 0.35f), stretch = 0.8f + 0.2f * take(&bits);
    const bool is_long = take(&bits) < 0.7f;
    const float tall = levels * sqrtf(share * sqrtf(share)) * (0.45f + 0.35f * take(&bits));
    p.radius[0] = 0.9f * size * grown * (is_long ? 1.0f : stretch * stretch);
    p.radius[1] = 0.9f * size * grown * (is_long ? stretch * stretch : 1.0f);
    p.radius[2] = fmaxf(fminf(tall, 3.0f * size * s->levels_per_cell), 4.5f) * ease(age / 0.5f);
    choose_place(t, life * (floor(s->step / life + offset) - offset), &p);
    p.centre[2] = 0.15f * p.radius[2];
    p.strength = ease((1.0f - age) / 0.35f);
    /* Shear tilts a cloud for as long as its air takes to rise through it. */
    const double most_lean = fmin(t->flatness, 0.25 * t->grid->size[0] / levels);
    s->lean = (float)wk_clamp(t->grid->shear * 0.3 * life * age, -most_lean, most_lean);
    write_cloud(s, &p);
}

static puff placed_puff(const wk_thermals *t, int index)
{
    const wk_steer *steer = &t->placed[index];
    puff p = {.strength = 1.0f,
              .size = fmaxf(steer->radius[0], steer->radius[1]),
              .name = wk_dice_stream(t->grid->seed, UINT64_C(1) << 61, index)};
    for (int a = 0; a < 3; a++) {
        p.centre[a] = steer->centre[a];
        p.radius[a] = steer->radius[a];
    }
    return p;
}

int wk_thermals_at(const wk_thermals *thermals, int64_t step, wk_steer *steers)
{
    sky s = {.thermals = thermals,
             .step = (double)(step - step % WK_THERMALS_HOLD),
             .stray = thermals->placed_count ? 0.35f : 0.6f,
             .levels_per_cell = (float)(1.0 / thermals->flatness),
             .next = steers};
    for (int i = 0; i < thermals->placed_count; i++) {
        const puff p = placed_puff(thermals, i);
        write_cloud(&s, &p);
    }
    const ranks r = rank_clouds(thermals);
    for (int rank = 0; rank < r.count; rank++)
        write_random_cloud(&s, rank, size_of_rank(r, rank));
    return (int)(s.next - steers);
}

void wk_thermals_measure(const wk_thermals *thermals, int *count, size_t *stamp_room)
{
    const ranks r = rank_clouds(thermals);
    const int *sides = thermals->grid->size;
    *count = 0;
    *stamp_room = 0;
    for (int i = 0; i < thermals->placed_count + r.count; i++) {
        puff p = r.count ? (puff){.size = size_of_rank(r, i)} : placed_puff(thermals, i);
        for (int puffs = 1;; p.generation++, puffs *= BUDS) {
            const float most[3] = {p.size, p.size, (float)sides[2]};
            *count += puffs;
            *stamp_room += puffs * wk_stamps_needed(most, sides);
            if (!has_buds(thermals, &p))
                break;
            p.size *= BUD_SCALE;
        }
    }
}
