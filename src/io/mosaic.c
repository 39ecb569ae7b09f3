#include "io/mosaic.h"

#include "base/error.h"
#include "base/numbers.h"

#define MOST_DATASETS 16
#define MOST_HELD_BYTES 48e6

/* Parts whose cells differ by less than this are joined as equals. */
#define TIER_RATIO 1.5

wk_status wk_mosaic_create(const wk_terrain_file_desc *desc, wk_mosaic **out, wk_error *err)
{
    wk_mosaic *mosaic = *out = calloc(1, sizeof **out);
    if (!mosaic)
        return WK_FAIL_MEMORY(err);
    mosaic->desc = *desc;
    mosaic->desc.tile = NULL;
    const char **texts[] = {&mosaic->desc.crs, &mosaic->desc.unit, &mosaic->desc.encoding};
    bool is_copied = true;
    for (int i = 0; i < WK_COUNT(texts); i++)
        if (*texts[i] && !(*texts[i] = strdup(*texts[i])))
            is_copied = false;
    return is_copied ? WK_OK : WK_FAIL_MEMORY(err);
}

void wk_mosaic_destroy(wk_mosaic *mosaic)
{
    if (!mosaic)
        return;
    for (int i = 0; i < mosaic->count; i++) {
        wk_dem_close(mosaic->parts[i].dem);
        free(mosaic->parts[i].path);
    }
    wk_dem_close(mosaic->whole);
    wk_fetcher_close(&mosaic->remote.fetcher);
    free((void *)mosaic->desc.crs);
    free((void *)mosaic->desc.unit);
    free((void *)mosaic->desc.encoding);
    free(mosaic->room.items);
    free(mosaic->groups);
    free(mosaic);
}

wk_status wk_mosaic_add(wk_mosaic *mosaic, wk_mosaic_part part, wk_error *err)
{
    if (mosaic->count == WK_MOST_PARTS)
        return WK_FAIL(err, WK_ERR_INPUT, "the terrain has too many tiles; expected at most %d",
                       WK_MOST_PARTS);
    wk_mosaic_part *parts = wk_room_for(&mosaic->room, mosaic->count + 1, sizeof part);
    if (!parts)
        return WK_FAIL_MEMORY(err);
    mosaic->parts = parts;
    if (part.path && !(part.path = strdup(part.path)))
        return WK_FAIL_MEMORY(err);
    part.order = mosaic->count;
    parts[mosaic->count++] = part;
    return WK_OK;
}

/* In steps of a tenth, so that like tiles keep their order, in which neighbours are together. */
static int finest_first(const void *a, const void *b)
{
    const wk_mosaic_part *x = a, *y = b;
    const long steps = lround(10.0 * log(x->resolution_m)) - lround(10.0 * log(y->resolution_m));
    return steps != 0 ? (int)steps : x->order - y->order;
}

/* The narrower of the boxes that do not cross 180 and 0 degrees. */
static wk_box box_around(const wk_mosaic_part *parts, int count)
{
    wk_box boxes[2];
    for (int k = 0; k < 2; k++) {
        wk_box *all = &boxes[k];
        *all = (wk_box){INFINITY, -INFINITY, INFINITY, -INFINITY};
        for (int i = 0; i < count; i++) {
            const wk_box *box = &parts[i].box;
            const double turn_deg = k == 1 && box->west_deg < 0.0 ? 360.0 : 0.0;
            *all =
                (wk_box){fmin(all->south_deg, box->south_deg), fmax(all->north_deg, box->north_deg),
                         fmin(all->west_deg, box->west_deg + turn_deg),
                         fmax(all->east_deg, box->east_deg + turn_deg)};
        }
    }
    wk_box box =
        boxes[boxes[1].east_deg - boxes[1].west_deg < boxes[0].east_deg - boxes[0].west_deg - 1e-9];
    const double width_deg = fmin(box.east_deg - box.west_deg, 360.0);
    box.west_deg = width_deg == 360.0 ? -180.0 : remainder(box.west_deg, 360.0);
    box.east_deg = box.west_deg + width_deg;
    return box;
}

wk_status wk_mosaic_index(wk_mosaic *mosaic, wk_terrain_source *extent, wk_error *err)
{
    wk_mosaic_part *parts = mosaic->parts;
    const int count = mosaic->count;
    mosaic->groups = calloc(count / WK_GROUP_PARTS + 1, sizeof *mosaic->groups);
    if (!mosaic->groups)
        return WK_FAIL_MEMORY(err);
    qsort(parts, count, sizeof *parts, finest_first);
    for (int i = 0; i < count; i += WK_GROUP_PARTS)
        mosaic->groups[i / WK_GROUP_PARTS] = box_around(parts + i, MIN(WK_GROUP_PARTS, count - i));
    wk_tier *tier = &mosaic->tiers[mosaic->tier_count++];
    for (int i = 0; i < count; i++) {
        if (parts[i].resolution_m > TIER_RATIO * parts[tier->first].resolution_m &&
            mosaic->tier_count < WK_COUNT(mosaic->tiers)) {
            tier = &mosaic->tiers[mosaic->tier_count++];
            tier->first = i;
        }
        tier->end = i + 1;
    }

    const wk_box all = box_around(parts, count), finest = box_around(parts, mosaic->tiers[0].end);
    const double shrink = cos(0.5 * (finest.south_deg + finest.north_deg) * WK_RAD_PER_DEG);
    extent->south_deg = all.south_deg;
    extent->north_deg = all.north_deg;
    extent->west_deg = all.west_deg;
    extent->east_deg = all.east_deg;
    extent->resolution_m = parts[0].resolution_m * (mosaic->is_pyramid ? shrink : 1.0);
    return WK_OK;
}

static void close_part(wk_mosaic *mosaic, wk_mosaic_part *part)
{
    wk_dem_close(part->dem);
    part->dem = NULL;
    part->is_shed = false;
    for (int i = 0; i < mosaic->open_count; i++)
        if (mosaic->open_parts[i] == part)
            mosaic->open_parts[i] = mosaic->open_parts[--mosaic->open_count];
}

/* Each is what a part takes of something that is limited. */
typedef double cost(const wk_mosaic_part *part);

static double datasets_of(const wk_mosaic_part *part)
{
    return part->dem->dataset && !part->dem->is_window;
}

static double bytes_of(const wk_mosaic_part *part)
{
    const wk_dem_level *summary = &part->dem->levels[part->dem->summary];
    return part->is_shed ? 0.0 : 4.0 / 3.0 * sizeof(float) * summary->columns * summary->rows;
}

static double places_of(const wk_mosaic_part *part)
{
    (void)part;
    return 1.0;
}

/* If the open parts cost more than that, the one of them that was used longest ago. */
static wk_mosaic_part *excess(const wk_mosaic *mosaic, cost *cost_of, double most)
{
    wk_mosaic_part *oldest = NULL;
    for (int i = 0; i < mosaic->open_count; i++) {
        wk_mosaic_part *part = mosaic->open_parts[i];
        most -= cost_of(part);
        if (cost_of(part) > 0.0 && (!oldest || part->used < oldest->used))
            oldest = part;
    }
    return most < 0.0 ? oldest : NULL;
}

/* Distant parts are many, and need only their coarsest levels. Those are given up last. */
static void economise(wk_mosaic *mosaic)
{
    for (wk_mosaic_part *part; (part = excess(mosaic, datasets_of, MOST_DATASETS));)
        wk_dem_close_dataset(part->dem);
    for (wk_mosaic_part *part; (part = excess(mosaic, bytes_of, MOST_HELD_BYTES));) {
        wk_dem_shed_levels(part->dem);
        part->is_shed = true;
    }
    for (wk_mosaic_part *part; (part = excess(mosaic, places_of, WK_MOST_OPEN_PARTS));)
        close_part(mosaic, part);
}

wk_status wk_mosaic_check(wk_mosaic *mosaic, wk_mosaic_part *part, wk_status status, wk_error *err)
{
    wk_remote *remote = &mosaic->remote;
    if (remote->status != WK_OK)
        status = WK_FAIL(err, remote->status, "%s", remote->failure.message);
    else if (status != WK_OK && part->dem && part->dem->remote)
        wk_fetch_forget(part->dem->path);
    remote->status = WK_OK;
    if (status != WK_OK)
        close_part(mosaic, part);
    return status;
}

wk_status wk_mosaic_ready(wk_mosaic *mosaic, wk_mosaic_part *part, double cell_m, wk_error *err)
{
    part->used = ++mosaic->clock;
    if (part->is_sea || (part->dem && wk_dem_level_for(part->dem, cell_m)->heights_m))
        return WK_OK;
    if (part->is_shed)
        close_part(mosaic, part);
    if (part->dem && part->dem->dataset)
        return WK_OK;
    const bool is_new = !part->dem;
    wk_status status =
        is_new ? mosaic->open(mosaic, part, err) : wk_dem_open_dataset(part->dem, err);
    if (status == WK_OK && is_new && part->dem)
        status = wk_dem_load(part->dem, err);
    WK_TRY(wk_mosaic_check(mosaic, part, status, err));
    if (is_new && part->dem)
        mosaic->open_parts[mosaic->open_count++] = part;
    economise(mosaic);
    return WK_OK;
}
