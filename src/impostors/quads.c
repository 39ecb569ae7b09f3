#include "impostors/quads.h"

#include "base/numbers.h"
#include "base/vector.h"
#include "splats/puffs.h"

/* A slice, where it stands in this frame. */
typedef struct quad {
    wk_impostor *impostor;
    int slice;
    float corner_m[3];
} quad;

typedef struct image_record {
    float distance_m, per_m;
    float map[3][3];
    float brightest;
    int32_t first, columns, rows, unused;
} image_record;

_Static_assert(sizeof(image_record) == sizeof(float) * SPLAT_WORDS &&
                   offsetof(image_record, first) == sizeof(float) * IMAGE_FIRST,
               "kernels and the host lay out records alike");

bool wk_quads_gather(wk_quads *quads, wk_impostor_store *store, const wk_view_params *view,
                     const wk_seen_cluster *seen, int count)
{
    quads->count = 0;
    for (int i = 0; i < count; i++) {
        wk_impostor *impostor = wk_store_find(store, &seen[i]);
        const size_t most = (size_t)quads->count + WK_MOST_SLICES;
        quad *items = wk_room_for(&quads->items, most, sizeof *items);
        wk_ranked *ranks = wk_room_for(&quads->ranks, 2 * most, sizeof *ranks);
        if (!impostor || !items || !ranks)
            return false;
        float centre_m[3];
        wk_straighten(view, seen[i].offset_m, centre_m);
        for (int k = 0; k < impostor->slice_count; k++, quads->count++) {
            const wk_slice *slice = &impostor->slices[k];
            items[quads->count] = (quad){.impostor = impostor, .slice = k};
            for (int a = 0; a < 3; a++)
                items[quads->count].corner_m[a] = centre_m[a] + slice->corner_m[a];
            ranks[quads->count] = (wk_ranked){wk_most(wk_length(centre_m) + slice->behind_m, 0.0f),
                                              (uint32_t)quads->count};
        }
    }
    wk_ranked *ranks = quads->ranks.items;
    if (quads->count > 0)
        wk_sort_ranked(ranks, ranks + quads->count, (size_t)quads->count);
    return true;
}

static const quad *quad_at(const wk_quads *quads, int rank)
{
    return (quad *)quads->items.items + ((wk_ranked *)quads->ranks.items)[rank].index;
}

static const wk_slice *slice_of(const quad *q)
{
    return &q->impostor->slices[q->slice];
}

/* Clockwise from the top left. */
static void find_corner(const quad *q, int corner, float at_m[3])
{
    const wk_slice *slice = slice_of(q);
    const float right = corner == 1 || corner == 2 ? (float)slice->size[0] : 0.0f;
    const float down = corner >= 2 ? (float)slice->size[1] : 0.0f;
    for (int a = 0; a < 3; a++)
        at_m[a] = q->corner_m[a] + right * slice->texel_m[0][a] + down * slice->texel_m[1][a];
}

/* To a band's column and row, each times the depth, and the depth. */
static void to_band(const wk_view_params *view, const float way_m[3], double to[3])
{
    to[2] = wk_dot(way_m, view->forward);
    to[0] = wk_dot(way_m, view->right) / view->scale + (0.5 * view->width - 0.5) * to[2];
    to[1] = -wk_dot(way_m, view->up) / view->scale +
            (0.5 * view->height - 0.5 - view->band_top) * to[2];
}

/* The inverse of the matrix that takes a texel to the band. */
static void invert_projection(const wk_view_params *view, const quad *q, float map[3][3])
{
    double m[3][3];
    to_band(view, slice_of(q)->texel_m[0], m[0]);
    to_band(view, slice_of(q)->texel_m[1], m[1]);
    to_band(view, q->corner_m, m[2]);
    double cofactors[3][3], determinant = 0.0;
    for (int a = 0; a < 3; a++)
        m[2][a] += 0.5 * (m[0][a] + m[1][a]);
    for (int i = 0; i < 3; i++) {
        const double *p = m[(i + 1) % 3], *r = m[(i + 2) % 3];
        for (int a = 0; a < 3; a++)
            cofactors[i][a] = p[(a + 1) % 3] * r[(a + 2) % 3] - p[(a + 2) % 3] * r[(a + 1) % 3];
        determinant += m[i][0] * cofactors[i][0];
    }
    for (int i = 0; i < 9; i++)
        map[i / 3][i % 3] = (float)(cofactors[i / 3][i % 3] / determinant);
}

static bool outline_quad(const wk_view_params *view, const quad *q, wk_splat_outline *outline)
{
    float low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    int behind = 0;
    for (int corner = 0; corner < 4; corner++) {
        float at_m[3];
        double at[3];
        find_corner(q, corner, at_m);
        to_band(view, at_m, at);
        behind += at[2] <= 0.0;
        for (int a = 0; a < 2; a++) {
            const float pixel = (float)wk_clamp(at[a] / at[2], -1e5, 1e5);
            low[a] = wk_least(low[a], at[2] > 0.0 ? pixel : -1e5f);
            high[a] = wk_most(high[a], at[2] > 0.0 ? pixel : 1e5f);
        }
    }
    return behind < 4 && wk_outline_box(low, high, view, outline);
}

void wk_quads_draw(wk_quads *quads, wk_device *device, wk_params *params)
{
    const size_t most = (size_t)quads->count;
    image_record *records = wk_device_room(device, &quads->tiles.records, most, sizeof *records);
    wk_splat_outline *outlines =
        wk_device_room(device, &quads->tiles.outlines, most, sizeof *outlines);
    size_t count = 0;
    for (int rank = 0; rank < quads->count && records && outlines; rank++) {
        const quad *q = quad_at(quads, rank);
        const wk_slice *slice = slice_of(q);
        if (!outline_quad(&params->view, q, &outlines[count]))
            continue;
        records[count] = (image_record){.distance_m = ((wk_ranked *)quads->ranks.items)[rank].key,
                                        .per_m = 1.0f / wk_most(slice->thickness_m, 1.0f),
                                        .brightest = slice->brightest,
                                        .first = (int32_t)(q->impostor->first + slice->first),
                                        .columns = slice->size[0],
                                        .rows = slice->size[1]};
        invert_projection(&params->view, q, records[count++].map);
    }
    if (count > 0)
        wk_tiles_draw(device, WK_KERNEL_composite_impostors, params, &quads->tiles, count);
}

static size_t texel_count(const quad *q)
{
    return (size_t)slice_of(q)->size[0] * slice_of(q)->size[1];
}

static void read_image(wk_quads *quads, wk_device *device, const wk_view_params *view,
                       const quad *q, float *pixels)
{
    const size_t count = texel_count(q);
    uint32_t *texels = wk_device_room(device, &quads->texels, count, sizeof *texels);
    if (!texels)
        return;
    wk_device_read(device, WK_BUFFER_impostors, q->impostor->first + slice_of(q)->first, count,
                   texels);
    for (size_t i = 0; i < 4 * count; i++) {
        const float root = (float)(texels[i / 4] >> 8 * (i % 4) & 255) / 255.0f;
        pixels[i] = root * root * (i % 4 < 3 ? slice_of(q)->brightest * view->unit[i % 4] : 1.0f);
    }
}

static wk_impostor_quad describe(const quad *q, double turn_deg)
{
    wk_impostor_quad to = {.id = wk_image_id(q->impostor, q->slice),
                           .width = slice_of(q)->size[0],
                           .height = slice_of(q)->size[1]};
    const double c = cos(turn_deg * WK_RAD_PER_DEG), s = sin(turn_deg * WK_RAD_PER_DEG);
    for (int corner = 0; corner < 4; corner++) {
        float at_m[3];
        find_corner(q, corner, at_m);
        to.corners_m[corner][0] = (float)(at_m[0] * c - at_m[1] * s);
        to.corners_m[corner][1] = (float)(at_m[0] * s + at_m[1] * c);
        to.corners_m[corner][2] = at_m[2];
    }
    return to;
}

void wk_quads_hand_over(wk_quads *quads, wk_impostor_store *store, wk_device *device,
                        const wk_view_params *view, double turn_deg, wk_impostor_list *list)
{
    size_t texels = 0;
    for (int rank = 0; rank < quads->count; rank++)
        texels += quad_at(quads, rank)->impostor->is_handed ? 0 : texel_count(quad_at(quads, rank));
    float *pixels = wk_device_room(device, &quads->pixels, 4 * texels, sizeof *pixels);
    wk_impostor_quad *to = wk_device_room(device, &quads->handed, (size_t)quads->count, sizeof *to);
    if (!pixels || !to)
        return;
    for (int i = 0; i < quads->count; i++) {
        const quad *q = quad_at(quads, quads->count - 1 - i);
        to[i] = describe(q, turn_deg);
        if (q->impostor->is_handed)
            continue;
        read_image(quads, device, view, q, pixels);
        to[i].pixels = pixels;
        pixels += 4 * texel_count(q);
    }
    for (int rank = 0; rank < quads->count; rank++) {
        wk_impostor *impostor = quad_at(quads, rank)->impostor;
        wk_store_drop_images(store, impostor, impostor->slice_count);
        impostor->handed_slices = impostor->slice_count;
        impostor->is_handed = true;
    }
    *list = (wk_impostor_list){to, quads->count, store->dropped.items, store->dropped_count, {0}};
    for (int c = 0; c < 3; c++)
        list->gain[c] = view->gain[c] / view->unit[c];
    store->dropped_count = 0;
}

void wk_quads_release(wk_quads *quads)
{
    free(quads->items.items);
    free(quads->ranks.items);
    free(quads->handed.items);
    free(quads->texels.items);
    free(quads->pixels.items);
    wk_tiles_release(&quads->tiles);
}
