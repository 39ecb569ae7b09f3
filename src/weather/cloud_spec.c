/* The --cloud option: KIND[:key=value,...]. */
#include "base/error.h"
#include "base/numbers.h"
#include "models/model.h"
#include "weather/genera.h"
#include "weather/rules.h"
#include "weather/species.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MIN_ALTITUDE_M (-500.0)
#define MAX_ALTITUDE_M 25000.0
#define MIN_DEPTH_M 10.0

enum {
    BASE,
    TOP,
    COVER,
    OPTICAL_DEPTH,
    RADIUS,
    KEY_COUNT
};

#define KEY(key, field, ...)                                                                       \
    {                                                                                              \
        .name = key, offsetof(wk_cloud_spec, field), __VA_ARGS__                                   \
    }

static wk_status read_genus(const char *what, const char *text, double *value, wk_error *err)
{
    wk_genus genus;
    WK_TRY(wk_genus_parse(what, text, &genus, err));
    *value = genus;
    return WK_OK;
}

static const char *const draws[] = {"volume", "particles", NULL};
static const char *const ups[] = {"z", "y", NULL};

static const wk_key keys[] = {
    KEY("species", species, .read_word = wk_read_species),
    KEY("water", water_g_m3, WK_WATER, 1e-4, 10, NULL),
    /* From here on they serve models too, */
    KEY("cover", cover, WK_FRACTION, 0, 1, NULL),
    /* from here on volumes too, */
    KEY("base", base_m, WK_LENGTH, MIN_ALTITUDE_M, MAX_ALTITUDE_M - MIN_DEPTH_M, NULL),
    KEY("top", top_m, WK_LENGTH, MIN_ALTITUDE_M + MIN_DEPTH_M, MAX_ALTITUDE_M, NULL),
    /* (cover counts only what is deeper than 0.1) */
    KEY("optical-depth", optical_depth, WK_NUMBER, 0.125, 2000, NULL),
    KEY("radius", radius_um, WK_MICRONS, WK_LEAST_RADIUS_UM, WK_MOST_CRYSTAL_UM, NULL),
    /* and from here on only volumes. */
    KEY("periodic", volume.periodic, .read_word = wk_read_switch),
    KEY("detail", volume.detail, .read_word = wk_read_switch),
    KEY("east", volume.east_m, WK_LENGTH, -5000e3, 5000e3, NULL),
    KEY("north", volume.north_m, WK_LENGTH, -5000e3, 5000e3, NULL),
    KEY("turn", volume.turn_deg, WK_ANGLE, -360, 360, NULL),
    KEY("lat", volume.lat_deg, WK_ANGLE, -90, 90, NULL),
    KEY("lon", volume.lon_deg, WK_ANGLE, -180, 360, NULL),
    KEY("scale", volume.scale, WK_NUMBER, 0.001, 1000, NULL),
    KEY("density", volume.density, WK_NUMBER, 1e-6, 1e6, NULL),
    KEY("genus", volume.genus, .read_word = read_genus),
    KEY("age", volume.age_s, WK_DURATION, 0, 1e6, NULL),
    KEY("drift", volume.drift, .read_word = wk_read_switch),
    KEY("draw", volume.draws_particles, .words = draws),
    /* The last FILE_KEYS do not serve models. */
    KEY("time", volume.time, WK_INTEGER, 0, 1e9, NULL),
    KEY("grid", volume.grid, .type = WK_KEY_NAME, .item_size = sizeof((wk_volume_spec *)0)->grid),
    KEY("unit", volume.unit_m, WK_LENGTH, 0.001, 100e3, NULL),
    KEY("up", volume.is_y_up, .words = ups),
};
#define GENUS_KEYS 7
#define FIRST_MODEL_KEY 2
#define FIRST_VOLUME_KEY 3
#define FILE_KEYS 4

static const wk_key model_keys[] = {KEY("extent", volume.extent_m, WK_LENGTH, 100, 1000e3, NULL)};

/* The model whose name starts the text. */
static const wk_model *named_model(const char *text)
{
    size_t length = strcspn(text, ":");
    while (length && text[length - 1] == ' ')
        length--;
    const wk_model *model;
    for (int i = 0; (model = wk_model_at(i)); i++)
        if (strlen(model->name) == length && strncasecmp(text, model->name, length) == 0)
            break;
    return model;
}

const wk_model *wk_cloud_model(const char *text)
{
    const size_t length = wk_cloud_file_length(text);
    const wk_model *model;
    for (int i = 0; (model = wk_model_at(i)); i++) {
        const char *suffix = model->file_suffix;
        if (suffix && length > strlen(suffix) &&
            strncasecmp(text + length - strlen(suffix), suffix, strlen(suffix)) == 0)
            return model;
    }
    return named_model(text);
}

/* A genus is a word. Keys follow a file's last colon, unless that is part of its name, as in
 * out_12:00.nc. */
size_t wk_cloud_file_length(const char *text)
{
    char kind[96];
    wk_genus genus;
    wk_species species;
    snprintf(kind, sizeof kind, "%.*s", (int)strcspn(text, ":"), text);
    if (named_model(text) || wk_kind_parse("", kind, &genus, &species, NULL) == WK_OK)
        return 0;
    const char *colon = strrchr(text, ':');
    const bool has_keys =
        colon && !strchr(colon, '/') && (strchr(colon, '=') || !strpbrk(colon, ".0123456789"));
    const size_t length = has_keys ? (size_t)(colon - text) : strlen(text);
    const bool is_word = strcspn(text, "._0123456789") >= length || memchr(text, '=', length);
    return is_word && !memchr(text, '/', length) ? 0 : length;
}

static void name_volume(const char *text, size_t length, wk_volume_spec *spec)
{
    const char *slash = memrchr(text, '/', length - 1), *name = slash ? slash + 1 : text;
    snprintf(spec->name, sizeof spec->name, "%.*s", (int)(text + length - name), name);
}

static wk_status check_volume(const wk_cloud_spec *spec, wk_error *err)
{
    if (!isnan(spec->optical_depth) && !isnan(spec->volume.density))
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "cloud has optical-depth and density; expected one of the two");
    if (isnan(spec->volume.lat_deg) != isnan(spec->volume.lon_deg))
        return WK_FAIL(err, WK_ERR_ARGUMENT, "cloud has only one of lat and lon; expected both");
    return WK_OK;
}

static wk_status check_depth(const wk_cloud_spec *spec, wk_error *err)
{
    if (spec->top_m < spec->base_m + MIN_DEPTH_M)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "cloud top is %.0f m; expected at least %.0f m above its base of %.0f m",
                       spec->top_m, MIN_DEPTH_M, spec->base_m);
    return WK_OK;
}

static wk_status parse_volume(const char *text, size_t length, wk_cloud_spec *spec, wk_error *err)
{
    name_volume(text, length, &spec->volume);
    WK_TRY(wk_keys_parse("cloud", text + length + (text[length] == ':'), keys + FIRST_VOLUME_KEY,
                         WK_COUNT(keys) - FIRST_VOLUME_KEY, spec, err));
    return check_volume(spec, err);
}

/* A file in place of the model's name is the value of its first file key. */
static wk_status take_file(const char *text, size_t length, const wk_model *model, void *params,
                           wk_error *err)
{
    const wk_key *key = model->keys;
    while (!wk_key_is_file(key))
        key++;
    wk_key_file *file = (wk_key_file *)((char *)params + key->offset);
    if (*file->path || length >= sizeof file->path)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "cloud is %.200s; expected one file, with a name under %d characters", text,
                       WK_MAX_KEY_PATH);
    memcpy(file->path, text, length);
    return WK_OK;
}

static wk_status parse_model(const char *text, wk_cloud_spec *spec, void *params, wk_error *err)
{
    const wk_model *model = spec->model;
    const size_t file_length = wk_cloud_file_length(text);
    const size_t length = file_length ? file_length : strcspn(text, ":");
    name_volume(file_length ? text : model->name, file_length ? length : strlen(model->name),
                &spec->volume);
    const wk_key_table tables[] = {
        {model->keys, model->key_count, params},
        {model_keys, WK_COUNT(model_keys), spec},
        {keys + FIRST_MODEL_KEY, WK_COUNT(keys) - FILE_KEYS - FIRST_MODEL_KEY, spec}};
    WK_TRY(wk_key_tables_parse("cloud", text + length + (text[length] == ':'), tables,
                               WK_COUNT(tables), err));
    if (file_length)
        WK_TRY(take_file(text, length, model, params, err));
    WK_TRY(check_volume(spec, err));
    WK_TRY(check_depth(spec, err));
    return model->typical(params, &(wk_model_typical){0}, err);
}

wk_status wk_model_spec_parse(const char *text, wk_cloud_spec *spec, void **params, wk_error *err)
{
    *spec = (wk_cloud_spec){.model = wk_cloud_model(text)};
    *params = calloc(1, spec->model->params_size + 1);
    const wk_status status = *params ? parse_model(text, spec, *params, err) : WK_FAIL_MEMORY(err);
    if (status != WK_OK) {
        free(*params);
        *params = NULL;
    }
    return status;
}

/* A word that is no genus may be a model's name, mistyped. */
static wk_status suggest_model(const char *kind, wk_error *err)
{
    const wk_model *model;
    for (int i = 0; (model = wk_model_at(i)); i++)
        if (wk_nearest_word(kind, &model->name, 1))
            return WK_FAIL(err, WK_ERR_ARGUMENT,
                           "cloud is %s; expected a genus, a model or a file; did you mean %s?",
                           kind, model->name);
    return WK_OK;
}

static wk_status parse_genus(const char *text, wk_cloud_spec *spec, wk_error *err)
{
    const size_t length = strcspn(text, ":");
    char kind[96];
    snprintf(kind, sizeof kind, "%.*s", (int)length, text);
    if (strcmp(kind, WK_GIVEN_VOLUME) == 0)
        return parse_volume(text, length, spec, err);
    WK_TRY(suggest_model(kind, err));
    wk_species named;
    WK_TRY(wk_kind_parse("cloud", kind, &spec->genus, &named, err));
    WK_TRY(
        wk_keys_parse("cloud", text + length + (text[length] == ':'), keys, GENUS_KEYS, spec, err));
    spec->species = wk_given_or(spec->species, named);
    WK_TRY(wk_species_check(spec->genus, (wk_species)spec->species, err));
    if (!isnan(spec->water_g_m3) && !isnan(spec->optical_depth))
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "cloud has optical-depth and water; expected one of the two");
    if (!wk_genus_is_ice(spec->genus) && spec->radius_um > WK_MOST_DROPLET_UM)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "cloud radius is %.0f um; expected at most %.0f um for the droplets of %s",
                       ceil(spec->radius_um), WK_MOST_DROPLET_UM, wk_genus_name(spec->genus));
    if (spec->genus == WK_FOG && spec->cover < 1)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "cloud is %s; expected no cover, as fog is unbroken (stratus can have gaps)",
                       text);
    return WK_OK;
}

wk_status wk_cloud_spec_parse(const char *text, wk_cloud_spec *spec, wk_error *err)
{
    if (wk_cloud_model(text)) {
        void *params;
        WK_TRY(wk_model_spec_parse(text, spec, &params, err));
        free(params);
        return WK_OK;
    }
    *spec = (wk_cloud_spec){.cover = NAN};
    const size_t file_length = wk_cloud_file_length(text);
    WK_TRY(file_length ? parse_volume(text, file_length, spec, err) : parse_genus(text, spec, err));
    return check_depth(spec, err);
}

/* Under a given top, a cloud is as deep as is typical, or reaches down to its typical height if
 * that is nearer. Fog always reaches the ground. */
static double typical_base_m(const wk_cloud_spec *spec, const wk_genus_traits *traits,
                             double surface_m)
{
    const double usual_m = surface_m + traits->height_m, hanging_m = spec->top_m - traits->depth_m;
    if (spec->top_m < usual_m + MIN_DEPTH_M)
        return spec->top_m - fmin(traits->depth_m, 1000);
    return spec->genus == WK_FOG ? usual_m : fmax(usual_m, hanging_m);
}

/* A sheet that closes the sky still does. */
static wk_genus_traits guess_traits(const wk_cloud_spec *spec, uint64_t seed)
{
    wk_genus_traits traits = *wk_species_traits_of(spec->genus, (wk_species)spec->species);
    const int genus = (int)spec->genus;
    const double deeper = wk_guess_factor(seed, WK_GUESS_DEPTH, genus);
    if (traits.cover < 1)
        traits.cover = fmin(traits.cover * wk_guess_factor(seed, WK_GUESS_COVER, genus), 0.95);
    traits.height_m *= wk_guess_factor(seed, WK_GUESS_BASE, genus);
    traits.depth_m *= deeper;
    traits.optical_depth *= deeper * wk_guess_factor(seed, WK_GUESS_EXTINCTION, genus);
    traits.radius_um *= wk_guess_factor(seed, WK_GUESS_RADIUS, genus);
    return traits;
}

wk_layer wk_cloud_spec_layer(const wk_cloud_spec *spec, double surface_m, uint64_t seed,
                             wk_note_list *assumed)
{
    const wk_genus_traits guessed = guess_traits(spec, seed), *traits = &guessed;
    wk_layer layer = {spec->genus,
                      spec->cover,
                      spec->base_m,
                      spec->top_m,
                      spec->optical_depth,
                      spec->radius_um,
                      .species = (wk_species)spec->species};
    const bool is_left_out[KEY_COUNT] = {
        isnan(layer.base_m), isnan(layer.top_m), isnan(layer.cover),
        isnan(layer.optical_depth) && isnan(spec->water_g_m3), isnan(layer.radius_um)};
    if (is_left_out[BASE])
        layer.base_m = typical_base_m(spec, traits, surface_m);
    if (is_left_out[TOP])
        layer.top_m = fmin(layer.base_m + traits->depth_m, MAX_ALTITUDE_M);
    if (is_left_out[COVER])
        layer.cover = traits->cover;
    if (is_left_out[OPTICAL_DEPTH])
        layer.optical_depth =
            wk_typical_optical_depth(spec->genus, traits, layer.top_m - layer.base_m);
    if (is_left_out[RADIUS])
        layer.radius_um = traits->radius_um;
    if (!isnan(spec->water_g_m3))
        layer.optical_depth =
            wk_clamp(wk_optical_depth_of_water(&layer, spec->water_g_m3), 0.125, 2000);

    static const char *const names[KEY_COUNT] = {"base", "top", "cover", "optical depth", "radius"};
    char list[64] = "";
    for (int key = 0; key < KEY_COUNT; key++) {
        const size_t used = strlen(list);
        if (is_left_out[key])
            snprintf(list + used, sizeof list - used, "%s%s", used ? ", " : "", names[key]);
    }
    if (*list)
        wk_note(assumed, "%s of the added %s: typical for its kind", list, traits->name);
    return layer;
}
