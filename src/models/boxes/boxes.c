/* The model "boxes": particles that fill the user's boxes or a field of them, or that come from a
 * file or from the caller. */
#include "base/error.h"
#include "base/numbers.h"
#include "models/boxes/fill.h"
#include "models/boxes/ply.h"
#include "volumes/particle_grid.h"
#include "volumes/volume.h"

#include <stdlib.h>
#include <string.h>

#define MOST_PLACED 256
#define USUAL_EXTINCTION_PER_M 0.05

/* A field's boxes have about the volume of the ellipsoids that they stand for. They overlap, and
 * so are thinner than one alone. */
#define BOX_SHARE 0.68
#define FIELD_SHARE 0.8
#define LEAST_HALF_SHARE (1.0 / 280.0) /* of the extent */
#define LEAST_RADIUS_SHARE (1.0 / 400.0)
#define COVER_SIDE 768

/* Fine detail gathers the particles' faint fringes into wisps, which cover less. Counting columns
 * from this depth puts the request midway between the cover of the cells and that of the picture.
 */
#define FRAYED_DEPTH 0.27

typedef struct filling_keys {
    double count, radius_m, extinction_per_m, colour;
} filling_keys;

typedef struct placed {
    double centre_m[3], sides_m[3], heading_deg, cloud;
    filling_keys filling;
} placed;

typedef struct params {
    wk_key_file file;
    placed items[MOST_PLACED];
    int count;
    double width_m;
    filling_keys filling;
} params;

#define COLOUR_KEY(key, record)                                                                    \
    {                                                                                              \
        .name = (key), .offset = offsetof(record, filling.colour), .read_word = wk_parse_colour    \
    }
#define FILLING_KEYS(record)                                                                       \
    WK_NUMBER_KEY("count", record, filling.count, WK_INTEGER, 1, 1e6),                             \
        WK_NUMBER_KEY("size", record, filling.radius_m, WK_LENGTH, 1, 10e3),                       \
        WK_NUMBER_KEY("extinction", record, filling.extinction_per_m, WK_NUMBER, 1e-5, 1),         \
        COLOUR_KEY("color", record)

static const wk_key parts[] = {
    WK_NUMBER_KEY("east", placed, centre_m[0], WK_LENGTH, -300e3, 300e3),
    WK_NUMBER_KEY("north", placed, centre_m[1], WK_LENGTH, -300e3, 300e3),
    WK_NUMBER_KEY("altitude", placed, centre_m[2], WK_LENGTH, -500, 25000),
    WK_NUMBER_KEY("width", placed, sides_m[0], WK_LENGTH, 5, 40e3),
    WK_NUMBER_KEY("length", placed, sides_m[1], WK_LENGTH, 5, 40e3),
    WK_NUMBER_KEY("height", placed, sides_m[2], WK_LENGTH, 5, 20e3),
    WK_NUMBER_KEY("heading", placed, heading_deg, WK_ANGLE, -360, 360),
    FILLING_KEYS(placed),
    WK_NUMBER_KEY("cloud", placed, cloud, WK_INTEGER, 0, 1e6),
};

static const wk_key keys[] = {
    WK_FILE_KEY("file", params, file, WK_KEY_FILE),
    WK_LIST_KEY("box", params, items, count, parts, 4),
    WK_NUMBER_KEY("width", params, width_m, WK_LENGTH, 100, 30e3),
    FILLING_KEYS(params),
};

typedef struct state {
    const wk_model_setting *setting;
    wk_particle_cloud *cloud;
    wk_particle_grid grid;
} state;

/* Particles as they are made. */
typedef struct maker {
    const params *keys;
    const wk_model_setting *setting;
    uint64_t random;
    wk_particle_list list;
    float *column_depths; /* of a field */
    wk_status status;
    wk_error *err;
} maker;

static bool has_filling(const params *p)
{
    const filling_keys *f = &p->filling;
    return p->count > 0 || !isnan(f->count) || !isnan(f->radius_m) || !isnan(f->extinction_per_m);
}

static wk_status typical(const void *record, wk_model_typical *out, wk_error *err)
{
    (void)err;
    *out = wk_scatter_typical(((const params *)record)->width_m);
    return WK_OK;
}

/* A box's own keys come before the layer's. */
static wk_box_filling filling_of(const filling_keys *own, const filling_keys *layer)
{
    wk_box_filling filling = {
        .count = wk_given_or(own->count, layer->count),
        .radius_m = wk_given_or(own->radius_m, layer->radius_m),
        .extinction_per_m = wk_given_or(
            own->extinction_per_m, wk_given_or(layer->extinction_per_m, USUAL_EXTINCTION_PER_M)),
        .floor_m = -INFINITY};
    const double colour = wk_given_or(own->colour, wk_given_or(layer->colour, 0xffffff));
    for (int c = 0; c < 3; c++)
        filling.colour[c] = (float)wk_colour_channel(colour, c);
    return filling;
}

static wk_status fill_placed(maker *m)
{
    for (const placed *item = m->keys->items; item < m->keys->items + m->keys->count; item++) {
        wk_shape box = {.angles_deg = {wk_given_or(item->heading_deg, 0.0)},
                        .cloud = (int)wk_given_or(item->cloud, 0.0)};
        for (int a = 0; a < 3; a++) {
            box.centre_m[a] = item->centre_m[a];
            box.half_m[a] = 0.5 * wk_given_or(item->sides_m[a], item->sides_m[0]);
        }
        const wk_box_filling filling = filling_of(&item->filling, &m->keys->filling);
        WK_TRY(wk_box_fill(&box, &filling, &m->random, &m->list, m->err));
    }
    return WK_OK;
}

/* Given particles are copied, since base, top and color change them. */
static wk_status copy_particles(maker *m, const wk_particle_cloud *cloud, double *radius_um)
{
    WK_TRY(wk_particle_list_reserve(&m->list, cloud->desc.count, m->err));
    const wk_box_filling tint = filling_of(&m->keys->filling, &m->keys->filling);
    for (int i = 0; i < cloud->desc.count; i++) {
        m->list.particles[i] = cloud->particles[i];
        for (int c = 0; c < 3; c++)
            m->list.particles[i].colour[c] *= tint.colour[c];
    }
    m->list.count = cloud->desc.count;
    *radius_um = cloud->desc.radius_um;
    return WK_OK;
}

static wk_status read_particles(maker *m, double *radius_um)
{
    const wk_key_file *file = &m->keys->file;
    if (has_filling(m->keys) || (m->setting->particles && *file->path))
        return WK_FAIL(m->err, WK_ERR_ARGUMENT,
                       "cloud has its particles, and keys that make others; expected no file, box, "
                       "count, size or extinction beside them");
    if (m->setting->particles)
        return copy_particles(m, m->setting->particles, radius_um);
    wk_particle_cloud *cloud;
    wk_error cause;
    wk_status status =
        wk_ply_decode(file->bytes, file->size, &m->setting->notes->assumed, &cloud, &cause);
    if (status != WK_OK)
        return WK_FAIL(m->err, status, "%.250s: %s", file->path, cause.message);
    status = copy_particles(m, cloud, radius_um);
    wk_particle_cloud_destroy(cloud);
    return status;
}

/* Their own base and top are a radius beyond the outermost centres. Only the centres move. */
static void lift_particles(const wk_model_setting *setting, wk_particle_list *list)
{
    double low_m = INFINITY, high_m = -INFINITY;
    for (const wk_cloud_particle *p = list->particles; p < list->particles + list->count; p++) {
        low_m = fmin(low_m, p->centre_m[2] - p->radius_m);
        high_m = fmax(high_m, p->centre_m[2] + p->radius_m);
    }
    const wk_lift lift = wk_lift_of(setting, low_m, high_m);
    for (wk_cloud_particle *p = list->particles; p < list->particles + list->count; p++)
        p->centre_m[2] = (float)(lift.base_m + lift.stretch * (p->centre_m[2] - low_m));
}

static double take_shapes(void *user, const wk_shape *shapes, int count)
{
    maker *m = user;
    const double extent_m = m->setting->extent_m, cell_m = extent_m / COVER_SIDE;
    const int before = m->list.count;
    wk_box_filling filling = filling_of(&m->keys->filling, &m->keys->filling);
    filling.extinction_per_m *= FIELD_SHARE;
    filling.floor_m = m->setting->base_m;
    filling.least_m = LEAST_RADIUS_SHARE * extent_m;
    for (int i = 0; i < count && m->status == WK_OK; i++) {
        wk_shape box = shapes[i];
        for (int a = 0; a < 3; a++)
            box.half_m[a] *= BOX_SHARE;
        const double top_m = box.centre_m[2] + box.half_m[2];
        const double low_m = fmin(filling.floor_m + 0.5 * filling.least_m, top_m - box.half_m[2]);
        box.half_m[2] = fmin(box.half_m[2], 0.5 * (top_m - low_m));
        box.centre_m[2] = top_m - box.half_m[2];
        m->status = wk_box_fill(&box, &filling, &m->random, &m->list, m->err);
    }
    if (m->status != WK_OK)
        return 1.0;
    /* In a single level 1 m tall, extinction is optical depth. */
    const wk_particle_grid map = {{COVER_SIDE, COVER_SIDE, 1}, {0}, {cell_m, cell_m, 1.0}, true};
    wk_particles_deposit(m->list.particles + before, m->list.count - before, WK_UNCOLOURED, &map,
                         m->setting->pool, m->column_depths);
    return wk_columns_cover(m->setting, m->column_depths, COVER_SIDE * COVER_SIDE,
                            m->setting->detail == 0 ? WK_COVERED_DEPTH : FRAYED_DEPTH);
}

static wk_status fill_field(maker *m)
{
    wk_scatter *scatter;
    WK_TRY(wk_scatter_create(m->setting, m->keys->width_m, LEAST_HALF_SHARE * m->setting->extent_m,
                             &scatter, m->err));
    m->column_depths = calloc((size_t)COVER_SIDE * COVER_SIDE, sizeof(float));
    if (m->column_depths)
        wk_scatter_run(scatter, take_shapes, m);
    else
        m->status = WK_FAIL_MEMORY(m->err);
    free(m->column_depths);
    wk_scatter_destroy(scatter);
    return m->status;
}

static wk_status make_particles(maker *m, wk_model_box *box)
{
    const bool is_given = *m->keys->file.path || m->setting->particles;
    box->is_placed = box->is_whole = is_given || m->keys->count > 0;
    box->is_periodic = !box->is_placed;
    if (box->is_periodic) {
        box->turn_deg = WK_SCATTER_TURN_DEG;
        return fill_field(m);
    }
    WK_TRY(wk_scatter_refuse_keys(m->setting, m->keys->width_m, is_given ? "particles" : "box",
                                  m->err));
    WK_TRY(is_given ? read_particles(m, &box->radius_um) : fill_placed(m));
    if (m->list.count > 0 && (m->setting->has.base || m->setting->has.top))
        lift_particles(m->setting, &m->list);
    return WK_OK;
}

/* A base or a top is a face of the grid, so the cloud is level there. */
static void lay_out(state *s, wk_model_box *box)
{
    const wk_model_setting *setting = s->setting;
    double low_m[3], high_m[3];
    for (int a = 0; a < 3; a++) {
        low_m[a] = box->is_periodic ? -0.5 * setting->extent_m : s->cloud->all.low_m[a];
        high_m[a] = box->is_periodic ? 0.5 * setting->extent_m : s->cloud->all.high_m[a];
    }
    const bool is_free = !box->is_periodic && s->cloud->desc.count > 0;
    low_m[2] = is_free && !setting->has.base ? fmax(low_m[2], WK_VOLUME_LOWEST_M) : setting->base_m;
    high_m[2] =
        is_free && !setting->has.top ? fmin(high_m[2], WK_VOLUME_HIGHEST_M - 1.0) : setting->top_m;
    /* Finer cells than those that measured the cover would change it. */
    const double least_cell_m = box->is_periodic ? setting->extent_m / COVER_SIDE : 0.0;
    s->grid = wk_particle_grid_fit(s->cloud, low_m, high_m, least_cell_m);
    s->grid.is_periodic = box->is_periodic;
    memcpy(box->size, s->grid.size, sizeof box->size);
    memcpy(box->corner_m, s->grid.corner_m, sizeof box->corner_m);
    memcpy(box->cell_m, s->grid.cell_m, sizeof box->cell_m);
}

static wk_status create(const void *record, const wk_model_setting *setting, wk_model_box *box,
                        void **out, wk_error *err)
{
    state *s = *out = calloc(1, sizeof *s);
    if (!s)
        return WK_FAIL_MEMORY(err);
    s->setting = setting;
    maker m = {.keys = record, .setting = setting, .random = ~setting->seed, .err = err};
    const wk_status status = make_particles(&m, box);
    WK_TRY(wk_particle_list_finish(&m.list, box->radius_um, status, &s->cloud, err));
    lay_out(s, box);
    return WK_OK;
}

static void destroy(void *record)
{
    wk_particle_cloud_destroy(((state *)record)->cloud);
    free(record);
}

static void draw(void *record, float *extinction_per_m)
{
    const state *s = record;
    wk_particles_deposit(s->cloud->particles, s->cloud->desc.count, WK_UNCOLOURED, &s->grid,
                         s->setting->pool, extinction_per_m);
}

static const wk_particle_cloud *particles(const void *record)
{
    return ((const state *)record)->cloud;
}

const wk_model wk_boxes_model = {
    .name = "boxes",
    .keys = keys,
    .key_count = WK_COUNT(keys),
    .params_size = sizeof(params),
    .file_suffix = ".ply",
    .typical = typical,
    .create = create,
    .destroy = destroy,
    .draw = draw,
    .particles = particles,
};
