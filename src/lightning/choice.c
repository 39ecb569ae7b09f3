#include "lightning/choice.h"

#include "particles/chance.h"

#include <stddef.h>

/* Round figures for an ordinary storm. A severe one has ten times as many. */
static const double flashes_per_min[] = {[WK_ABSENT] = 0.0, [WK_NEARBY] = 4.0, [WK_HERE] = 8.0};

#define THINNEST_DEPTH 20.0
#define SHALLOWEST_M 1000.0
#define FARTHEST_M 200e3

/* Cumulonimbus, else the thickest deep layer; -1 for none. */
static int storm_layer(const wk_weather *weather)
{
    int chosen = -1;
    double best = 0.0;
    for (int i = 0; i < weather->layer_count; i++) {
        const wk_layer *layer = &weather->layers[i];
        const double merit = layer->optical_depth * (layer->genus == WK_CUMULONIMBUS ? 1e3 : 1.0);
        if (merit >= THINNEST_DEPTH && layer->top_m - layer->base_m >= SHALLOWEST_M &&
            merit > best) {
            chosen = i;
            best = merit;
        }
    }
    return chosen;
}

/* What the scene lacks for its lightning, or NULL. */
static const char *unmet_need(const wk_world *world, const wk_lightning *lightning)
{
    const wk_place eye = {world->camera.lat_deg, world->camera.lon_deg};
    if (lightning->layer < 0)
        return "a thick cloud at least 1 km deep, as in --weather storm";
    if (world->lighting == WK_LIGHTING_PATH)
        return "a lighting other than path";
    if (wk_distance_m(eye, (wk_place){lightning->lat_deg, lightning->lon_deg}) > FARTHEST_M)
        return "a place within 200 km of the camera";
    return NULL;
}

void wk_lightning_choose(const wk_lightning_spec *spec, wk_world *world, double start_s,
                         wk_notes *notes)
{
    const wk_nearness thunder = world->weather.thunder;
    wk_lightning lightning = {.flashes_per_min =
                                  spec->has_rate ? spec->flashes_per_min : flashes_per_min[thunder],
                              .strike = spec->strike,
                              .lat_deg = spec->has_place ? spec->place.lat_deg : NAN,
                              .lon_deg = spec->has_place ? spec->place.lon_deg : NAN,
                              .layer = storm_layer(&world->weather),
                              .key = wk_chance(world->seed, (int64_t)start_s),
                              .view = world->camera};
    if (lightning.flashes_per_min == 0.0 && lightning.strike == WK_STRIKE_NONE)
        return;
    const char *need = unmet_need(world, &lightning);
    if (need) {
        wk_note(&notes->warnings, "lightning is not drawn without %s", need);
        return;
    }
    if (!spec->has_rate && thunder != WK_ABSENT)
        wk_note(&notes->assumed, "lightning: %g flashes a minute", lightning.flashes_per_min);
    if (lightning.strike == WK_STRIKE_NONE && world->sun.elevation_deg < WK_LIGHTNING_NIGHT_DEG) {
        lightning.strike = WK_STRIKE_GROUND;
        wk_note(&notes->assumed, "lightning: a strike at the start, as it is night");
    }
    world->lightning = lightning;
}
