/* A scene's imagery and features. */
#include "base/error.h"
#include "base/numbers.h"
#include "map/map.h"
#include "scene/resolve.h"

#include <string.h>

#define OVER_ROOFS_M 120.0

void wk_scene_set_imagery(wk_scene *scene, const wk_imagery_source *source)
{
    wk_scene_forget_start(scene);
    if (scene->imagery.release)
        scene->imagery.release(scene->imagery.user);
    scene->imagery = source ? *source : (wk_imagery_source){0};
    memset(&scene->imagery_notes, 0, sizeof scene->imagery_notes);
}

void wk_scene_set_features(wk_scene *scene, const wk_feature_source *source)
{
    wk_scene_forget_start(scene);
    if (scene->features.release)
        scene->features.release(scene->features.user);
    scene->features = source ? *source : (wk_feature_source){0};
    memset(&scene->feature_notes, 0, sizeof scene->feature_notes);
}

static wk_place centre_of(wk_geo_box b)
{
    return (wk_place){0.5 * (b.south_deg + b.north_deg),
                      remainder(0.5 * (b.west_deg + b.east_deg), 360.0)};
}

void wk_stand_on_map(const wk_scene *scene, wk_resolver *resolver)
{
    wk_settings *settings = &resolver->settings;
    if ((!scene->imagery.read && !scene->features.read) || !isnan(settings->at.place.lat_deg) ||
        resolver->choice.has_place || scene->terrain.read ||
        (settings->terrain.name &&
         wk_terrain_kind_of(settings->terrain.name) == WK_TERRAIN_BUILTIN))
        return;
    settings->at =
        (wk_point){centre_of(scene->imagery.read ? scene->imagery.bounds : scene->features.bounds),
                   {OVER_ROOFS_M, false}};
    wk_note(&resolver->notes->assumed, "camera: over the middle of the %s",
            scene->imagery.read ? "imagery" : "features");
}

static void warn_if_far(const wk_resolver *resolver, const char *option, wk_geo_box b)
{
    const wk_camera *camera = &resolver->world->camera;
    const double middle_deg = 0.5 * (b.west_deg + b.east_deg);
    const wk_place nearest = {wk_clamp(camera->lat_deg, b.south_deg, b.north_deg),
                              wk_clamp(middle_deg + remainder(camera->lon_deg - middle_deg, 360.0),
                                       b.west_deg, b.east_deg)};
    const double distance_m = wk_distance_m(wk_camera_place(camera), nearest);
    if (distance_m > (camera->projection == WK_MAP ? camera->extent_m : WK_FEATURE_REACH_M))
        wk_note(&resolver->notes->warnings,
                "--%s lies %.0f km from the camera, at latitude %.3f to %.3f, longitude %.3f to "
                "%.3f",
                option, 1e-3 * distance_m, b.south_deg, b.north_deg, b.west_deg,
                remainder(b.east_deg, 360.0));
}

wk_status wk_choose_map(const wk_scene *scene, wk_resolver *resolver, wk_error *err)
{
    const wk_settings *settings = &resolver->settings;
    wk_world *world = resolver->world;
    if (settings->imagery && !scene->imagery.read)
        return WK_FAIL(err, WK_ERR_INPUT, "imagery %s is not open; call wk_scene_load first",
                       settings->imagery);
    if (settings->features && !scene->features.read)
        return WK_FAIL(err, WK_ERR_INPUT, "features %s is not open; call wk_scene_load first",
                       settings->features);
    if (scene->imagery.read) {
        world->imagery = &scene->imagery;
        wk_notes_add(resolver->notes, &scene->imagery_notes);
        warn_if_far(resolver, "imagery", scene->imagery.bounds);
    }
    if (scene->features.read) {
        world->features = &scene->features;
        wk_notes_add(resolver->notes, &scene->feature_notes);
        warn_if_far(resolver, "features", scene->features.bounds);
    }
    world->labels = !settings->has_labels                  ? WK_LABELS_NONE
                    : wk_scene_film(scene).frame_count > 0 ? WK_LABELS_FADING
                                                           : WK_LABELS_WHOLE;
    if (world->lighting == WK_LIGHTING_PATH && (world->imagery || world->features))
        wk_note(&resolver->notes->warnings,
                "--lighting path leaves out imagery, and all features but labels");
    return WK_OK;
}
