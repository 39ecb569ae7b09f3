/* A channel is crooked at every scale, as a line is whose midpoints are pushed aside again and
 * again by a share of their span. Branches lead down and out, and die in the air. */
#include "lightning/channel.h"

#include "base/numbers.h"
#include "particles/chance.h"

#include <stdbool.h>

/* Turns the line by about 16 degrees from one stretch to the next, at any scale. */
#define CROOKEDNESS 0.085

/* Over longer spans the field draws it toward the ground. */
#define STRAIGHT_M 800.0

#define MOST_LIMBS 256
#define TRUNK_STRETCHES (WK_TRUNK_JOINTS - 1)
#define TRUNK_BRANCHES 15
#define JOINTS_PER_TWIG 21

typedef struct {
    uint64_t key;
    int root;  /* the joint that it leaves */
    int count; /* of its own joints, which start at `first` */
    int first;
    double length_m, brightness;
} limb;

static double normal(uint64_t key, int salt)
{
    return wk_chance_normal(wk_chance(key, salt));
}

/* Places the joints between two, which are a power of two apart in a row that starts with `root`.
 */
static void crook(wk_joint *joints, const limb *l, int from, int to)
{
    if (to - from < 2)
        return;
    const int middle = (from + to) / 2;
    const float *a = joints[from ? l->first + from - 1 : l->root].position_m;
    const float *b = joints[l->first + to - 1].position_m;
    const double span_m = wk_span_m(a, b);
    /* Most bends are slight, and a few are kinks. */
    const double push_m =
        CROOKEDNESS * fmin(span_m, STRAIGHT_M) * exp(0.4 * normal(l->key, 4 * middle + 3));
    for (int i = 0; i < 3; i++)
        joints[l->first + middle - 1].position_m[i] =
            (float)(0.5 * (a[i] + b[i]) +
                    (i == 2 ? 0.6 : 1.0) * push_m * normal(l->key, 4 * middle + i));
    crook(joints, l, from, middle);
    crook(joints, l, middle, to);
}

static void lay_limb(wk_channel *channel, const limb *l, const double tip_m[3])
{
    wk_joint *joints = channel->joints + l->first;
    for (int k = 0; k < l->count; k++) {
        const double fade = l->root == 0 ? 1.0 : 1.0 - (double)k / l->count;
        joints[k] = (wk_joint){.before = k ? l->first + k - 1 : l->root,
                               .brightness = (float)(l->brightness * fade)};
    }
    for (int i = 0; i < 3; i++)
        joints[l->count - 1].position_m[i] = (float)tip_m[i];
    crook(channel->joints, l, 0, l->count);
    channel->count += l->count;
}

/* A branch keeps the way of its parent, but turned aside and drawn down. */
static void aim_branch(const wk_joint *joints, const limb *parent, limb *branch, double tip_m[3])
{
    const float *from = joints[parent->root].position_m;
    const float *to = joints[parent->first + parent->count - 1].position_m;
    const float *root_m = joints[branch->root].position_m;
    const double bearing = 2.0 * WK_PI * wk_chance_part(branch->key, 2);
    const double spread = 0.8 + 1.2 * wk_chance_part(branch->key, 3);
    double way[3] = {spread * sin(bearing), spread * cos(bearing), -0.25};
    for (int i = 0; i < 3; i++)
        way[i] += (to[i] - from[i]) / parent->length_m;
    const double size = hypot(hypot(way[0], way[1]), way[2]);
    branch->length_m = fmin(branch->length_m, 0.8 * root_m[2] * size / fmax(-way[2], 0.01));
    for (int i = 0; i < 3; i++)
        tip_m[i] = root_m[i] + branch->length_m * way[i] / size;
}

/* Adds a limb's branches to the list, and gives its new length. */
static int sprout(wk_channel *channel, const limb *parent, limb limbs[MOST_LIMBS], int count)
{
    const bool is_trunk = parent->root == 0;
    const int branches = is_trunk ? TRUNK_BRANCHES : parent->count / JOINTS_PER_TWIG;
    for (int b = 0; b < branches && count < MOST_LIMBS; b++) {
        const uint64_t key = wk_chance(parent->key, -1 - b);
        const double along = 0.06 + 0.8 * (b + wk_chance_part(key, 0)) / branches;
        const double vigour = pow(wk_chance_part(key, 1), 2.0);
        limb branch = {.key = key,
                       .root = parent->first + (int)(along * parent->count),
                       .first = channel->count,
                       .length_m = parent->length_m * (1.2 - along) * (0.1 + 0.6 * vigour)};
        branch.brightness = channel->joints[branch.root].brightness *
                            (is_trunk ? 0.008 + 0.09 * vigour * vigour : 0.15 + 0.45 * vigour);
        double tip_m[3];
        aim_branch(channel->joints, parent, &branch, tip_m);
        const double stretches = 0.6 * TRUNK_STRETCHES * branch.length_m / limbs[0].length_m;
        branch.count = (int)exp2(round(log2(fmax(stretches, 1.0))));
        if (branch.count < 4 || channel->count + branch.count > WK_MOST_JOINTS)
            continue;
        lay_limb(channel, &branch, tip_m);
        limbs[count++] = branch;
    }
    return count;
}

/* Generation by generation, so that it is only twigs for which there is no room. */
void wk_channel_grow(uint64_t key, const double top_m[3], wk_channel *channel)
{
    channel->count = 1;
    channel->joints[0] = (wk_joint){{(float)top_m[0], (float)top_m[1], (float)top_m[2]}, -1, 1.0f};
    limb limbs[MOST_LIMBS] = {{.key = key,
                               .count = TRUNK_STRETCHES,
                               .first = 1,
                               .length_m = hypot(hypot(top_m[0], top_m[1]), top_m[2]),
                               .brightness = 1.0}};
    lay_limb(channel, limbs, (const double[3]){0.0, 0.0, 0.0});
    for (int i = 0, count = 1; i < count; i++)
        count = sprout(channel, &limbs[i], limbs, count);
}
