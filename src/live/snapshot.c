#include "live/snapshot.h"

#include "base/error.h"
#include "base/numbers.h"
#include "terrain/scroll.h"

#include <string.h>

/* The arguments of a read. */
typedef struct reading {
    const wk_snapshot *snapshot;
    wk_grid grid;
    void *to;
    wk_feature_visitor visit;
} reading;

static wk_status ask(wk_task errand, reading r, wk_error *err)
{
    return r.snapshot->crew ? wk_crew_ask(r.snapshot->crew, errand, &r, err) : errand(&r, err);
}

static wk_status do_heights(void *context, wk_error *err)
{
    const reading *r = context;
    const wk_terrain_source *source = &r->snapshot->users_terrain;
    return source->read(source->user, &r->grid, r->to, err);
}

static wk_status do_level(void *context, wk_error *err)
{
    const reading *r = context;
    const wk_terrain_source *source = &r->snapshot->users_terrain;
    return (source->read_level ? source->read_level : source->read)(source->user, &r->grid, r->to,
                                                                    err);
}

static wk_status do_colours(void *context, wk_error *err)
{
    const reading *r = context;
    const wk_imagery_source *source = &r->snapshot->users_imagery;
    return source->read(source->user, &r->grid, r->to, err);
}

static wk_status do_features(void *context, wk_error *err)
{
    const reading *r = context;
    const wk_feature_source *source = &r->snapshot->users_features;
    return source->read(source->user, &r->grid, r->visit, r->to, err);
}

static wk_status read_heights(void *user, const wk_grid *grid, float *heights_m, wk_error *err)
{
    return ask(do_heights, (reading){user, *grid, heights_m, NULL}, err);
}

/* In strips of whole blocks, each of which takes a small part of a frame. */
static wk_status read_level(void *user, const wk_grid *grid, float *heights_m, wk_error *err)
{
    reading r = {user, *grid, heights_m, NULL};
    if (!r.snapshot->crew)
        return do_level(&r, err);
    const long side = wk_block_side(grid->cell_m), first = lround(grid->y_m / grid->cell_m);
    for (int row = 0; row < grid->rows; row += r.grid.rows) {
        const long into_block = ((first + row) % side + side) % side;
        r.grid.rows = (int)fmin((double)(side - into_block), grid->rows - row);
        r.grid.y_m = grid->y_m + row * grid->cell_m;
        r.to = heights_m + (size_t)row * grid->columns;
        WK_TRY(ask(do_level, r, err));
    }
    return WK_OK;
}

static wk_status read_colours(void *user, const wk_grid *grid, uint8_t *colours, wk_error *err)
{
    return ask(do_colours, (reading){user, *grid, colours, NULL}, err);
}

static wk_status read_features(void *user, const wk_grid *region, wk_feature_visitor visit,
                               void *context, wk_error *err)
{
    return ask(do_features, (reading){user, *region, context, visit}, err);
}

static void stand_in_for_sources(wk_snapshot *s)
{
    wk_world *world = &s->world;
    if (world->terrain) {
        s->terrain = s->users_terrain = *world->terrain;
        s->terrain.read = read_heights;
        s->terrain.read_level = read_level;
        s->terrain.user = s;
        world->terrain = &s->terrain;
    }
    if (world->imagery) {
        s->imagery = s->users_imagery = *world->imagery;
        s->imagery.read = read_colours;
        s->imagery.user = s;
        world->imagery = &s->imagery;
    }
    if (world->features) {
        s->features = s->users_features = *world->features;
        s->features.read = read_features;
        s->features.user = s;
        world->features = &s->features;
    }
}

/* Particles give a volume its colours, if they have any; wk_world_is_live leaves those out. */
static wk_status copy_volume(wk_volume **kept, wk_volume_use *use, wk_error *err)
{
    if (!*kept || !use->data || wk_volume_fingerprint(*kept) != wk_volume_fingerprint(use->data)) {
        wk_volume_destroy(*kept);
        *kept = NULL;
        if (use->data)
            WK_TRY(wk_volume_copy(use->data, kept, err));
    }
    use->data = *kept;
    use->particles = NULL;
    use->model = use->model ? "" : NULL;
    return WK_OK;
}

wk_status wk_snapshot_take(wk_snapshot *s, const wk_world *world, wk_crew *crew, wk_error *err)
{
    s->world = *world;
    s->world.emitters = NULL;
    s->world.emitter_count = 0;
    s->crew = crew;
    stand_in_for_sources(s);
    for (int i = 0; i < world->weather.layer_count; i++)
        WK_TRY(copy_volume(&s->volumes[i], &s->world.weather.layers[i].volume, err));
    if (world->source.cloudscape) {
        WK_TRY(wk_cloudscape_copy(&s->cloudscape, world->source.cloudscape, err));
        s->world.source.cloudscape = &s->cloudscape;
    }
    return WK_OK;
}

void wk_snapshot_age(wk_snapshot *s, double seconds)
{
    s->world.time_s += seconds;
    s->world.elapsed_s += seconds;
    for (int i = 0; s->world.source.cloudscape && i < s->cloudscape.count; i++) {
        wk_stratum *stratum = &s->cloudscape.strata[i];
        const double from_rad = stratum->layer.wind_from_deg * WK_RAD_PER_DEG;
        stratum->drift_m[0] -= sin(from_rad) * stratum->layer.wind_speed_m_s * seconds;
        stratum->drift_m[1] -= cos(from_rad) * stratum->layer.wind_speed_m_s * seconds;
    }
}

void wk_snapshot_release(wk_snapshot *s)
{
    for (int i = 0; i < WK_MAX_LAYERS; i++)
        wk_volume_destroy(s->volumes[i]);
    wk_cloudscape_release(&s->cloudscape);
}
