#include "impostors/impostors.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/vector.h"

#define LEAST_BUDGET_BYTES ((size_t)64 << 10)
#define MOST_BUDGET_BYTES ((size_t)4 * WK_BUFFER_MAX_WORDS)

/* When those in view outgrow the budget, all are painted again with half the texels. */
#define COARSER 1.42f
#define MOST_COARSENESS 1000.0f

wk_status wk_impostors_reset(wk_impostors *impostors, const wk_impostor_desc *desc, wk_error *err)
{
    const size_t bytes = desc->budget_bytes ? desc->budget_bytes : (size_t)32 << 20;
    if (!(desc->angle_deg >= 0.0 && desc->angle_deg <= 30.0))
        return WK_FAIL(err, WK_ERR_ARGUMENT, "angle_deg is %g; expected 0 to 30", desc->angle_deg);
    if (!(desc->light_share >= 0.0 && desc->light_share <= 1.0))
        return WK_FAIL(err, WK_ERR_ARGUMENT, "light_share is %g; expected 0 to 1",
                       desc->light_share);
    if (bytes < LEAST_BUDGET_BYTES || bytes > MOST_BUDGET_BYTES)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "budget_bytes is %zu; expected 0, or %zu to %zu",
                       bytes, LEAST_BUDGET_BYTES, MOST_BUDGET_BYTES);
    wk_store_clear(&impostors->store);
    impostors->store.budget_words = bytes / 4 - IMAGE_PADDING;
    impostors->scene = (wk_impostor_scene){
        .angle_rad = (float)((desc->angle_deg > 0.0 ? desc->angle_deg : 1.0) * WK_RAD_PER_DEG),
        .light_share = desc->light_share > 0.0 ? (float)desc->light_share : 0.05f,
        .coarseness = 1.0f};
    return WK_OK;
}

/* Lists the clusters whose impostors no longer hold, and takes back their memory. Gives their
 * number, or -1 if memory runs out. */
static int find_stale(wk_impostors *impostors, const wk_cluster_view *view,
                      const wk_light_sample *lights)
{
    const wk_seen_cluster *seen = view->seen.items;
    wk_seen_cluster *stale =
        wk_room_for(&impostors->stale, (size_t)view->seen_count, sizeof *stale);
    int count = 0;
    for (int i = 0; i < view->seen_count; i++) {
        wk_impostor *impostor = wk_store_find(&impostors->store, &seen[i]);
        if (!impostor || !stale)
            return -1;
        if (wk_impostor_holds(impostor, &impostors->scene, &seen[i], &lights[i]))
            continue;
        wk_store_vacate(&impostors->store, impostor);
        impostor->light = lights[i];
        stale[count++] = seen[i];
    }
    return count;
}

/* *fits turns false if the budget runs out. */
static wk_status paint_stale(wk_impostors *impostors, wk_device *device, wk_cluster_view *view,
                             int count, bool *fits, wk_error *err)
{
    const wk_seen_cluster *stale = impostors->stale.items;
    const wk_lit_particle *particles = NULL;
    for (int i = 0, batch = 0; i < count && *fits; i++, batch--) {
        if (batch == 0) {
            batch = count - i;
            particles =
                wk_shade_batch(&view->shader, device, impostors->scene.params, &stale[i], &batch);
        }
        wk_impostor *impostor = wk_store_find(&impostors->store, &stale[i]);
        if (!particles || !wk_impostor_sketch(impostor, &impostors->scene, &stale[i], particles,
                                              &impostors->easel))
            return WK_FAIL_MEMORY(err);
        *fits = wk_store_house(&impostors->store, impostor);
        wk_impostor_paint(impostor, device, impostors->scene.params, &impostors->easel);
        particles += wk_cluster_of(&stale[i])->count;
        view->stats.particles_splatted += wk_cluster_of(&stale[i])->count;
        view->stats.painted++;
    }
    return WK_OK;
}

static wk_status paint_within_budget(wk_impostors *impostors, wk_device *device,
                                     wk_cluster_view *view, wk_error *err)
{
    const wk_light_sample *lights = wk_sample_light(&view->shader, device, impostors->scene.params,
                                                    view->seen.items, view->seen_count);
    while (impostors->scene.coarseness < MOST_COARSENESS) {
        const int count = lights ? find_stale(impostors, view, lights) : -1;
        if (count < 0)
            return WK_FAIL_MEMORY(err);
        bool fits = true;
        WK_TRY(paint_stale(impostors, device, view, count, &fits, err));
        if (fits)
            return WK_OK;
        wk_store_vacate_all(&impostors->store);
        impostors->scene.coarseness *= COARSER;
    }
    impostors->scene.coarseness = 1.0f;
    return WK_FAIL(err, WK_ERR_MEMORY,
                   "budget_bytes is %zu; expected enough for the impostors of %d clouds",
                   4 * (impostors->store.budget_words + IMAGE_PADDING), view->seen_count);
}

/* Once those in view would fit twice over at the next finer size. */
static void refine(wk_impostors *impostors, const wk_cluster_view *view)
{
    size_t words = 0;
    for (int i = 0; i < view->seen_count; i++)
        words += wk_store_find(&impostors->store, (wk_seen_cluster *)view->seen.items + i)->words;
    if (4 * words < impostors->store.budget_words)
        impostors->scene.coarseness = wk_most(impostors->scene.coarseness / COARSER, 1.0f);
}

static wk_status update(wk_impostors *impostors, wk_device *device, wk_cluster_view *view,
                        wk_error *err)
{
    wk_impostor_store *store = &impostors->store;
    store->frame++;
    store->evicted = 0;
    impostors->scene.seen = view->seen.items;
    impostors->scene.seen_count = view->seen_count;
    for (int i = 0; i < WK_MAX_LAYERS; i++)
        if (!wk_store_follow(store, i, &view->layers[i]))
            return WK_FAIL_MEMORY(err);
    if (view->seen_count > 0)
        wk_device_reserve(device, WK_BUFFER_impostors, store->budget_words + IMAGE_PADDING);
    WK_TRY(paint_within_budget(impostors, device, view, err));
    if (!wk_quads_gather(&impostors->quads, store, &impostors->scene.params->view, view->seen.items,
                         view->seen_count))
        return WK_FAIL_MEMORY(err);
    view->stats.evicted = store->evicted;
    view->stats.bytes = 4 * store->used_words;
    view->stats.coarseness = impostors->scene.coarseness;
    refine(impostors, view);
    return WK_OK;
}

wk_status wk_impostors_update(wk_impostors *impostors, wk_device *device, wk_cluster_view *view,
                              wk_error *err)
{
    const wk_status status = update(impostors, device, view, err);
    const wk_status finished = wk_device_finish(device, err);
    if (status != WK_OK || finished != WK_OK) {
        wk_store_clear(&impostors->store);
        impostors->quads.count = 0;
    }
    return finished != WK_OK ? finished : status;
}

void wk_impostors_release(wk_impostors *impostors)
{
    wk_store_release(&impostors->store);
    wk_quads_release(&impostors->quads);
    wk_easel_release(&impostors->easel);
    free(impostors->stale.items);
}
