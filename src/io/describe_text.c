/* A scene described for people. */
#include "base/error.h"
#include "base/timestamp.h"
#include "scene/options.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <welkin/io.h>

static void print_label(FILE *out, const char *label)
{
    fprintf(out, "%-15s", label);
}

static void print_camera(FILE *out, const wk_camera *camera)
{
    print_label(out, "Camera");
    fprintf(out, "%.5f, %.5f; %.0f m above ground that is %.0f m above sea level\n",
            camera->lat_deg, camera->lon_deg, camera->altitude_m - camera->ground_m,
            camera->ground_m);
    print_label(out, "Direction");
    fprintf(out, "heading %.1f, pitch %.1f, roll %.1f degrees\n", camera->heading_deg,
            camera->pitch_deg, camera->roll_deg);
    print_label(out, "Picture");
    fprintf(out, "%dx%d, %s", camera->width, camera->height,
            wk_option_word("projection", (int)camera->projection));
    if (camera->projection == WK_PERSPECTIVE)
        fprintf(out, ", %g degrees wide", camera->fov_deg);
    if (camera->projection == WK_MAP)
        fprintf(out, ", %g km wide", camera->extent_m / 1e3);
    fputc('\n', out);
}

static void print_terrain(FILE *out, const wk_terrain_source *terrain)
{
    print_label(out, "Terrain");
    if (terrain)
        fprintf(out, "%s; latitude %.3f to %.3f, longitude %.3f to %.3f; cells of %.4g m\n",
                terrain->name, terrain->south_deg, terrain->north_deg, terrain->west_deg,
                remainder(terrain->east_deg, 360.0), terrain->resolution_m);
    else
        fputs("flat\n", out);
}

static void print_value(FILE *out, const char *label, double value, const char *unit)
{
    print_label(out, label);
    if (isnan(value))
        fputs("unknown\n", out);
    else
        fprintf(out, "%g %s\n", round(value * 10.0) / 10.0, unit);
}

static void print_air(FILE *out, const wk_weather *weather)
{
    if (*weather->station) {
        print_label(out, "Station");
        fprintf(out, "%s, %.0f m above sea level\n", weather->station, weather->surface_m);
    }
    print_value(out, "Visibility", round(weather->visibility_m),
                weather->visibility_is_lower_bound ? "m or more" : "m");
    print_value(out, "Temperature", weather->temperature_c, "C");
    print_value(out, "Dew point", weather->dewpoint_c, "C");
    char unit[64] = "m/s";
    if (!isnan(weather->wind_from_deg))
        snprintf(unit, sizeof unit, "m/s from %.0f degrees", weather->wind_from_deg);
    print_value(out, "Wind", weather->wind_speed_m_s, unit);
}

static void print_present_weather(FILE *out, const wk_weather *weather)
{
    const wk_fall *fall = &weather->fall;
    print_label(out, "Precipitation");
    fputs(wk_precipitation_name(weather->precipitation), out);
    if (weather->precipitation_mm_h > 0.0)
        fprintf(out, ", %.3g mm/h, %s%s", weather->precipitation_mm_h,
                wk_fall_manner_name(fall->manner), fall->is_freezing ? ", freezing" : "");
    else if (fall->manner != WK_FALL_NONE)
        fprintf(out, "; %s in sight",
                fall->manner == WK_FALL_VIRGA ? "virga" : wk_precipitation_name(fall->kind));
    if (weather->recent != WK_PRECIPITATION_NONE)
        fprintf(out, "; recent %s", wk_precipitation_name(weather->recent));
    if (weather->thunder != WK_ABSENT)
        fputs(weather->thunder == WK_HERE ? "; thunder" : "; thunder nearby", out);
    fputc('\n', out);
    if (fall->manner != WK_FALL_NONE)
        print_value(out, "Melting level", round(fall->melting_m), "m above sea level");
    if (!isnan(weather->snow_depth_m))
        print_value(out, "Lying snow", 100.0 * weather->snow_depth_m, "cm");
    if (weather->low.kind != WK_LOW_NONE) {
        print_label(out, "On the ground");
        fprintf(out, "%s, %.3g m deep\n", wk_low_kind_name(weather->low.kind),
                weather->low.depth_m);
    }
}

static void print_volume(FILE *out, const wk_volume_use *use)
{
    const int *size = wk_volume_contents(use->data)->size;
    print_label(out, "");
    fprintf(out, "%s%s of %dx%dx%d cells, each %.0fx%.0fx%.0f m%s\n", use->model ? use->model : "",
            use->model ? ": a volume" : "a volume", size[0], size[1], size[2], use->cell_m[0],
            use->cell_m[1], use->cell_m[2], use->is_periodic ? ", repeated" : "");
}

static void print_clouds(FILE *out, const wk_weather *weather)
{
    print_value(out, "Cloud cover", round(100.0 * weather->total_cover), "%");
    for (int i = 0; i < weather->layer_count; i++) {
        const wk_layer *layer = &weather->layers[i];
        char label[32];
        snprintf(label, sizeof label, "Layer %d", i + 1);
        print_label(out, label);
        fprintf(out, "%s%s%s, %.0f %%, from %.0f to %.0f m above sea level\n",
                wk_genus_name(layer->genus), layer->species ? " " : "",
                layer->species ? wk_species_name(layer->species) : "", 100.0 * layer->cover,
                layer->base_m, layer->top_m);
        if (layer->volume.data)
            print_volume(out, &layer->volume);
    }
}

static void print_source(FILE *out, const wk_weather_source *source)
{
    if (!source->cloudscape)
        return;
    print_label(out, "Source");
    fputs(source->name, out);
    if (!isnan(source->issued_s))
        fprintf(out, ", issued %s", wk_format_timestamp(source->issued_s).text);
    if (source->last_s > source->first_s)
        fprintf(out, ", for %s to %s", wk_format_timestamp(source->first_s).text,
                wk_format_timestamp(source->last_s).text);
    fputc('\n', out);
    if (*source->credit) {
        print_label(out, "");
        fprintf(out, "%s\n", source->credit);
    }
}

static void print_scene(FILE *out, const wk_scene *scene, const wk_world *world)
{
    const wk_timestamp time = wk_format_timestamp(world->time_s);
    print_label(out, "Time");
    fprintf(out, "%s\n", time.text);
    print_label(out, "Sun");
    fprintf(out, "azimuth %.1f, elevation %.1f degrees\n", world->sun.azimuth_deg,
            world->sun.elevation_deg);
    print_label(out, "Moon");
    fprintf(out, "azimuth %.1f, elevation %.1f degrees, %.0f %% lit\n", world->moon.azimuth_deg,
            world->moon.elevation_deg, 100.0 * world->moon.lit_fraction);
    print_camera(out, &world->camera);
    print_terrain(out, world->terrain);
    print_source(out, &world->source);
    print_air(out, &world->weather);
    print_present_weather(out, &world->weather);
    print_clouds(out, &world->weather);
    for (int i = 0; wk_scene_assumption(scene, i); i++)
        fprintf(out, "%s  %s\n", i ? "" : "\nAssumed\n", wk_scene_assumption(scene, i));
}

wk_status wk_scene_describe_text(wk_scene *scene, char **text, wk_error *err)
{
    *text = NULL;
    const wk_world *world;
    WK_TRY(wk_scene_resolve(scene, &world, err));
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return WK_FAIL_MEMORY(err);
    const locale_t before = uselocale(plain);
    size_t size;
    FILE *out = open_memstream(text, &size);
    if (out)
        print_scene(out, scene, world);
    uselocale(before);
    freelocale(plain);

    if (out && fclose(out) == 0)
        return WK_OK;
    free(*text);
    *text = NULL;
    return WK_FAIL_MEMORY(err);
}
