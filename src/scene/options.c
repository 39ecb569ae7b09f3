/* The option table. A new option is a row here and a field of wk_settings. */
#include "scene/options.h"

#include "base/error.h"
#include "base/numbers.h"

#include <stdio.h>
#include <string.h>
#include <welkin/dome.h>

#define MAX_FRAME 1e9

static const char *const projections[] = {[WK_PERSPECTIVE] = "perspective",
                                          [WK_PANORAMA] = "panorama",
                                          [WK_FISHEYE] = "fisheye",
                                          [WK_MAP] = "map"};
static const char *const qualities[] = {[WK_QUALITY_DRAFT] = "draft",
                                        [WK_QUALITY_NORMAL] = "normal",
                                        [WK_QUALITY_HIGH] = "high",
                                        [WK_QUALITY_LIVE] = "live"};
static const char *const lightings[] = {[WK_LIGHTING_SINGLE] = "single",
                                        [WK_LIGHTING_FORWARD] = "forward",
                                        [WK_LIGHTING_MULTIPLE] = "multiple",
                                        [WK_LIGHTING_PATH] = "path"};
static const char *const skies[] = {
    [WK_SKY_PHYSICAL] = "physical", [WK_SKY_NONE] = "none", [WK_SKY_DOME] = "dome"};
static const char *const devices[] = {
    [WK_DEVICE_AUTO] = "auto", [WK_DEVICE_CPU] = "cpu", [WK_DEVICE_GPU] = "gpu"};
static const char *const passes[WK_PASS_COUNT] = {
    [WK_PASS_COLOR] = "color",
    [WK_PASS_CLASS] = "class",
    [WK_PASS_RADIANCE] = "radiance",
    [WK_PASS_DEPTH] = "depth",
    [WK_PASS_CLOUD_DEPTH] = "cloud-depth",
    [WK_PASS_CLOUD_OPTICAL_DEPTH] = "cloud-optical-depth",
    [WK_PASS_TRANSMITTANCE] = "transmittance",
    [WK_PASS_SUN_VISIBILITY] = "sun-visibility",
};
static const char *const tafs[] = {"prevailing", "worst"};
static const char *const switches[] = {"false", "true"};
static const char *const terrains[] = {
    [WK_TERRAIN_FLAT] = "flat", [WK_TERRAIN_BUILTIN] = "builtin", [WK_TERRAIN_AUTO] = "auto"};

wk_terrain_kind wk_terrain_kind_of(const char *value)
{
    int kind = WK_TERRAIN_FILE;
    wk_parse_choice("terrain", value, terrains, WK_COUNT(terrains), &kind, NULL);
    return (wk_terrain_kind)kind;
}

static bool is_terrain_word(const char *value)
{
    return wk_terrain_kind_of(value) != WK_TERRAIN_FILE;
}

static bool names_no_cloud_file(const char *value)
{
    return wk_cloud_file_length(value) == 0;
}

static bool is_standard_output(const char *value)
{
    return strcmp(value, "-") == 0;
}

static const char *check_size(const wk_settings *settings)
{
    return settings->width * settings->height > WK_MAX_PIXELS ? "at most 64 megapixels (8192x8192)"
                                                              : NULL;
}

/* 60x60km would be 60 m by 60 km. */
static const char *check_terrain_size(const wk_settings *settings)
{
    const double *size_m = settings->terrain.size_m;
    return fabs(log10(size_m[0] / size_m[1])) > 2.0
               ? "sides within a factor of 100, each with its own unit, like 60kmx40km"
               : NULL;
}

static const char *check_terrain_range(const wk_settings *settings)
{
    const double *range_m = settings->terrain.range_m;
    return range_m[0] == range_m[1] ? "two different heights" : NULL;
}

static const char *check_frames(const wk_settings *settings)
{
    return settings->last_frame < settings->first_frame ? "the first frame, then a later one"
                                                        : NULL;
}

/* clang-format off */
#define WORDS(list) .words = (list), .word_count = WK_COUNT(list)
#define PART(kind, field, label) \
    {.type = WK_PART_##kind, .offset = offsetof(wk_settings, field), .name = (label)}
#define QUANTITY(field, label, dimension, low, high) \
    {WK_PART_QUANTITY, offsetof(wk_settings, field), label, dimension, low, high}
#define DOME_COLOURS(period, index, value) \
    {{"dome-" period, .form = "ZENITH,HORIZON", .default_value = (value), \
      .help = "The dome's colours for " period ", as hexadecimal sRGB."}, \
     .parts = {PART(COLOUR, dome.colours[index].zenith, "zenith"), \
               PART(COLOUR, dome.colours[index].horizon, "horizon")}}

static const wk_option_row rows[] = {
    {{"weather", .form = "TEXT|FILE", .max_repeats = 1000, .reads_file = true,
      .help = "A METAR or TAF in quotes; files of reports or forecasts; live, to fetch them; or a "
              "preset such as clear, fair, overcast or fog."},
     .parts = {PART(TEXT, weather, NULL)}, .is_inline = wk_weather_is_text},
    {{"station", .form = "ID",
      .help = "Draws this station's reports alone. By default, those near the camera are blended."},
     .parts = {PART(TEXT, station, NULL)}},
    {{"taf", .form = "prevailing|worst", WORDS(tafs), .default_value = "prevailing",
      .help = "worst also draws a TAF's TEMPO and PROB groups, where they make the weather worse."},
     .parts = {PART(WORD, taf_is_worst, NULL)}},
    {{"cloud", .form = "GENUS|MODEL|FILE[:KEY=VALUE,...]", .max_repeats = WK_MAX_LAYERS, .reads_file = true,
      .help = "Adds a layer. Keys include base and top, above sea level, and cover, from 0 to 1. "
              "The models are ellipsoids, sheet, boxes, automaton and lattice. "
              "A file holds a volume: periodic=1 repeats it, and detail=1 adds fine relief."},
     .parts = {PART(CLOUD, clouds, NULL)}, .is_inline = names_no_cloud_file},
    {{"cover", .form = "SHARE",
      .help = "Of the sky, by all the weather's clouds, from 0 to 1. Overrides the weather, and "
              "brings a cloud if it has none. The layers of --cloud keep their own."},
     .parts = {QUANTITY(cover, NULL, WK_FRACTION, 0, 1)}},
    {{"rain", .form = "RATE",
      .help = "Rain at the camera, in mm/h. Overrides the weather, and brings a cloud if none can "
              "give it."},
     .parts = {QUANTITY(fall.rain_mm_h, NULL, WK_RATE, 0, 300)}},
    {{"snow", .form = "RATE",
      .help = "Snow at the camera, in mm/h of water, as for rain. It makes the air freeze."},
     .parts = {QUANTITY(fall.snow_mm_h, NULL, WK_RATE, 0, 50)}},
    {{"snow-depth", .form = "DEPTH",
      .help = "Fresh snow on the ground and the trees, like 20cm. 0 takes away all snow. By "
              "default, from the weather."},
     .parts = {QUANTITY(ground.snow_depth_m, NULL, WK_LENGTH, 0, 10)}},
    {{"snow-line", .form = "ALTITUDE",
      .help = "Snow lies above this height over the sea. By default, from the weather and the "
              "season."},
     .parts = {QUANTITY(ground.snow_line_m, NULL, WK_LENGTH, -1000, 10e3)}},
    {{"wetness", .form = "SHARE",
      .help = "Of the ground: 0 is dry, 0.5 soaked, and 1 full of puddles. By default, from the "
              "weather."},
     .parts = {QUANTITY(ground.wetness, NULL, WK_FRACTION, 0, 1)}},
    {{"lightning", .form = "auto|off|RATE|now|sheet|LAT,LON", .default_value = "auto",
      .help = "Flashes a minute, or a strike at the start: in view, within the cloud, or at a place. "
              "auto follows the weather's thunder, and by night begins with a strike."},
     .parts = {PART(LIGHTNING, lightning, NULL)}},
    {{"visibility", .form = "DISTANCE",
      .help = "How far light goes at the surface before 5% is left. Overrides the weather."},
     .parts = {QUANTITY(visibility_m, NULL, WK_LENGTH, 1, 500e3)}},
    {{"aerosol", .form = "KEY=VALUE,...",
      .help = "The particles in the air: optical depth at 550 nm, angstrom exponent, asymmetry g "
              "and albedo, like depth=0.1,angstrom=1.3. By default, from the weather."},
     .parts = {PART(AEROSOL, aerosol, NULL)}},
    {{"wind", .form = "FROM,SPEED",
      .help = "Where the wind blows from, clockwise from true north, and how fast. Overrides the "
              "weather."},
     .parts = {QUANTITY(wind_from_deg, "from", WK_ANGLE, 0, 360),
               QUANTITY(wind_speed_m_s, "speed", WK_SPEED, 0, 150)}},

    {{"at", .form = "LAT,LON[,HEIGHT]",
      .help = "The camera: 2 m above the ground unless a height is given, which is above sea level "
              "if written as 2500msl. By default, the station, else a good view of the terrain."},
     .parts = {PART(LATITUDE, at.place.lat_deg, "latitude"),
               PART(LONGITUDE, at.place.lon_deg, "longitude"), PART(HEIGHT, at.height, "height")},
     .last_part_is_optional = true, .rival = "flight"},
    {{"look", .form = "HEADING,PITCH[,ROLL]",
      .help = "Heading clockwise from true north, pitch up, roll right side down. By default, "
              "toward high ground, else with the sun to the side."},
     .parts = {QUANTITY(heading_deg, "heading", WK_ANGLE, -360, 360),
               QUANTITY(pitch_deg, "pitch", WK_ANGLE, -90, 90),
               QUANTITY(roll_deg, "roll", WK_ANGLE, -360, 360)},
     .last_part_is_optional = true, .rival = "look-at"},
    {{"look-at", .form = "LAT,LON[,HEIGHT]",
      .help = "The point in the middle of the picture: on the ground unless a height is given."},
     .parts = {PART(LATITUDE, look_at.place.lat_deg, "latitude"),
               PART(LONGITUDE, look_at.place.lon_deg, "longitude"),
               PART(HEIGHT, look_at.height, "height")},
     .last_part_is_optional = true, .rival = "look"},
    {{"origin", .form = "LAT,LON[,HEADING]",
      .help = "Lays the weather out as for a camera here, so that no cloud changes with --at, "
              "--look or --flight. By default, the camera."},
     .parts = {PART(LATITUDE, origin.lat_deg, "latitude"),
               PART(LONGITUDE, origin.lon_deg, "longitude"),
               QUANTITY(origin_heading_deg, "heading", WK_ANGLE, -360, 360)},
     .last_part_is_optional = true},
    {{"projection", .form = "perspective|panorama|fisheye|map", WORDS(projections),
      .default_value = "perspective",
      .help = "A panorama spans 360 by 180 degrees. A fisheye is equidistant over 180 degrees, by "
              "default at the zenith with north up. A map looks straight down, north up."},
     .parts = {PART(WORD, projection, NULL)}},
    {{"fov", .form = "DEGREES", .default_value = "60",
      .help = "The horizontal field of view of a perspective."},
     .parts = {QUANTITY(fov_deg, NULL, WK_ANGLE, 0.1, 170)}},
    {{"extent", .form = "DISTANCE", .default_value = "40km",
      .help = "The width of a map, or of exported clouds."},
     .parts = {QUANTITY(extent_m, NULL, WK_LENGTH, 10, 1000e3)}},
    {{"cell", .form = "WIDTH[,HEIGHT]",
      .help = "The size of the cells of exported clouds. By default, 500 span the extent."},
     .parts = {QUANTITY(cell_m, "width", WK_LENGTH, 1, 100e3),
               QUANTITY(level_m, "height", WK_LENGTH, 1, 1000)},
     .last_part_is_optional = true},

    {{"time", .form = "ISO8601",
      .help = "With Z or an offset, like 2025-06-21T19:53Z. By default, the time of the report, "
              "else a summer afternoon."},
     .parts = {PART(TIME, time_s, NULL)}},
    {{"elapsed", .form = "TIME",
      .help = "Draws the weather this long after --time, as a film would: models have grown, and "
              "a shower has moved on."},
     .parts = {QUANTITY(elapsed_s, NULL, WK_DURATION, -1e8, 1e8)}},
    {{"sun", .form = "AZIMUTH,ELEVATION", .help = "Overrides the sun's position."},
     .parts = {QUANTITY(sun_azimuth_deg, "azimuth", WK_ANGLE, -360, 360),
               QUANTITY(sun_elevation_deg, "elevation", WK_ANGLE, -90, 90)}},

    {{"flight", .form = "FILE", .reads_file = true,
      .help = "The camera's path: keyframes in YAML, or a GPX track or GeoJSON line with heights "
              "above sea level, which is flown evenly and facing forward."},
     .parts = {PART(TEXT, flight, NULL)}, .rival = "at"},
    {{"duration", .form = "TIME", .help = "How long a film or a simulation lasts."},
     .parts = {QUANTITY(duration_s, NULL, WK_DURATION, 0.001, 1e6)}},
    {{"interval", .form = "TIME",
      .help = "Between the times that a simulation saves. By default 10 s, over 10 minutes."},
     .parts = {QUANTITY(interval_s, NULL, WK_DURATION, 0.001, 1e6)}},
    {{"fps", .form = "N", .default_value = "24", .help = "Frames in a second of video."},
     .parts = {QUANTITY(fps, NULL, WK_NUMBER, 0.001, 1000)}},
    {{"speed", .form = "X", .default_value = "1",
      .help = "Seconds of weather in a second of video. 0 holds the weather still."},
     .parts = {QUANTITY(speed, NULL, WK_NUMBER, 0, 1e6)}},
    {{"frames", .form = "FIRST[:LAST]",
      .help = "Draws only these frames of a film, both included. The film's first is 0."},
     .parts = {QUANTITY(first_frame, "first", WK_INTEGER, 0, MAX_FRAME),
               QUANTITY(last_frame, "last", WK_INTEGER, 0, MAX_FRAME)},
     .last_part_is_optional = true, .separators = ":,", .check = check_frames},
    {{"resume", .form = "[true|false]", WORDS(switches), .is_switch = true,
      .help = "Keeps what an earlier run of the same command wrote, and does the rest."},
     .parts = {PART(WORD, resumes, NULL)}},

    {{"terrain", .form = "FILE|auto|flat|builtin", WORDS(terrains), .reads_file = true,
      .max_repeats = 10000,
      .help = "Elevation rasters, a folder of tiles or a height map; auto downloads what the view "
              "needs. By default, built-in mountains when no place is known, else flat ground at "
              "the station's elevation, or at 0."},
     .parts = {PART(TEXT, terrain.name, NULL)}, .is_inline = is_terrain_word},
    {{"terrain-crs", .form = "CRS",
      .help = "The file's coordinate system, like EPSG:32632, if it has none or a wrong one."},
     .parts = {PART(TEXT, terrain.crs, NULL)}},
    {{"terrain-unit", .form = "UNIT",
      .help = "The unit of the file's heights, such as m, ft or us-ft. Overrides the file's own."},
     .parts = {PART(TEXT, terrain.unit, NULL)}},
    {{"terrain-encoding", .form = "terrarium|mapbox",
      .help = "How a colour picture holds heights."},
     .parts = {PART(TEXT, terrain.encoding, NULL)}},
    {{"terrain-tile", .form = "Z/X/Y", .help = "Which Web Mercator tile the file is."},
     .parts = {PART(TEXT, terrain.tile, NULL)}},
    {{"terrain-size", .form = "WIDTH[xLENGTH]",
      .help = "The size of a height map from west to east, and from south to north if its cells "
              "are not square."},
     .parts = {QUANTITY(terrain.size_m[0], "width", WK_LENGTH, 1, 5000e3),
               QUANTITY(terrain.size_m[1], "length", WK_LENGTH, 1, 5000e3)},
     .last_part_is_optional = true, .separators = ",xX", .check = check_terrain_size},
    {{"terrain-range", .form = "LOW,HIGH",
      .help = "The heights of black and of white in a height map."},
     .parts = {QUANTITY(terrain.range_m[0], "low", WK_LENGTH, -12e3, 12e3),
               QUANTITY(terrain.range_m[1], "high", WK_LENGTH, -12e3, 12e3)},
     .check = check_terrain_range},
    {{"terrain-centre", .form = "LAT,LON",
      .help = "Where the middle of a height map lies. By default, under the camera if that is "
              "placed, else at 46,8."},
     .parts = {PART(LATITUDE, terrain.centre.lat_deg, "latitude"),
               PART(LONGITUDE, terrain.centre.lon_deg, "longitude")}},
    {{"imagery", .form = "FILE", .reads_file = true,
      .help = "A georeferenced picture, like a satellite's, to drape over the ground."},
     .parts = {PART(TEXT, imagery, NULL)}},
    {{"features", .form = "FILE", .max_repeats = WK_MOST_FEATURE_FILES, .reads_file = true,
      .help = "Roads, rivers, areas, buildings, and named peaks and places, as GeoJSON or another "
              "vector format."},
     .parts = {PART(TEXT, features, NULL)}},
    {{"labels", .form = "true|false", WORDS(switches), .default_value = "true",
      .help = "Whether the names of peaks and places are written."},
     .parts = {PART(WORD, has_labels, NULL)}},

    {{"size", .form = "WIDTHxHEIGHT", .default_value = "1280x720", .help = "In pixels."},
     .parts = {QUANTITY(width, "width", WK_INTEGER, 1, WK_MAX_SIDE),
               QUANTITY(height, "height", WK_INTEGER, 1, WK_MAX_SIDE)},
     .separators = ",xX", .check = check_size},
    {{"quality", .form = "live|draft|normal|high", WORDS(qualities), .default_value = "normal",
      .help = "Trades time for detail. live is for real time: a frame reuses the "
"work of earlier ones."},
     .parts = {PART(WORD, quality, NULL)}},
    {{"exposure", .form = "auto|EV", .default_value = "auto",
      .help = "A number fixes the exposure, in stops brighter than that for sunny daylight."},
     .parts = {{WK_PART_QUANTITY_OR_AUTO, offsetof(wk_settings, exposure_ev), NULL, WK_NUMBER,
                -30, 30}}},
    {{"shutter", .form = "TIME", .default_value = "1/200",
      .help = "Drops and flakes are streaks as long as their travel in this time. It changes no "
              "brightness."},
     .parts = {QUANTITY(shutter_s, NULL, WK_DURATION, 0, WK_LONGEST_SHUTTER_S)}},
    {{"aperture", .form = "DIAMETER", .default_value = "2mm",
      .help = "Of the lens, which is focused far away: drops and flakes are blurred by this much."},
     .parts = {QUANTITY(aperture_m, NULL, WK_LENGTH, 0, WK_WIDEST_APERTURE_M)}},
    {{"drop-contrast", .form = "X", .default_value = "3",
      .help = "How boldly near drops and flakes are drawn: 1 is as faintly as a camera records "
              "them, and 0 leaves only their haze. The picture's mean stays the same."},
     .parts = {QUANTITY(drop_contrast, NULL, WK_NUMBER, 0, WK_MOST_DROP_CONTRAST)}},
    {{"lighting", .form = "single|forward|multiple|path", WORDS(lightings),
      .default_value = "multiple",
      .help = "How clouds are lit: by light scattered once, also forward, or in every way. "
              "path traces light exactly: it is slow and noisy, and the reference for the others."},
     .parts = {PART(WORD, lighting, NULL)}},
    {{"samples", .form = "N",
      .help = "Paths for each pixel with --lighting path. By default 16, 64 or 512, by quality."},
     .parts = {QUANTITY(samples, NULL, WK_INTEGER, 1, 1e7)}},
    {{"orders", .form = "N",
      .help = "With --lighting path, counts only light scattered or reflected at most"
              " this many times."},
     .parts = {QUANTITY(orders, NULL, WK_INTEGER, 1, 1e9)}},
    {{"sky", .form = "physical|dome|none", WORDS(skies), .default_value = "physical",
      .help = "dome is painted in your colours. none is vacuum, for validation: the sun has an "
              "irradiance of 1 in each channel, and its disc is not drawn."},
     .parts = {PART(WORD, sky, NULL)}},
    DOME_COLOURS("night", WK_DOME_NIGHT, "14285a,50709e"),
    DOME_COLOURS("dawn", WK_DOME_DAWN, "1e68a8,ffd8a8"),
    DOME_COLOURS("day", WK_DOME_DAY, "0066c4,c4e8f6"),
    DOME_COLOURS("dusk", WK_DOME_DUSK, "104c80,ffb858"),
    {{"dome-sun", .form = "MIN,MAX", .default_value = "0.85,1.5",
      .help = "Scales the dome at 90 degrees or more from the sun, and toward it."},
     .parts = {QUANTITY(dome.sun_min, "min", WK_NUMBER, 0, 100),
               QUANTITY(dome.sun_max, "max", WK_NUMBER, 0, 100)}},
    {{"dome-luminance", .form = "NIGHT,DAY", .default_value = "0.2,1",
      .help = "Scales the dome by night and by day."},
     .parts = {QUANTITY(dome.night_luminance, "night", WK_NUMBER, 0, 100),
               QUANTITY(dome.day_luminance, "day", WK_NUMBER, 0, 100)}},
    {{"dome-rings", .form = "N", .default_value = "32",
      .help = "How many rings of vertices an exported dome has below its zenith."},
     .parts = {QUANTITY(dome_rings, NULL, WK_INTEGER, 1, WK_MAX_DOME_RINGS)}},
    {{"ground-albedo", .form = "ALBEDO",
      .help = "Makes all ground grey and matt, reflecting this share of light, from 0 to 1."},
     .parts = {QUANTITY(ground_albedo, NULL, WK_FRACTION, 0, 1)}},
    {{"phase", .form = "mie|hg:G", .default_value = "mie",
      .help = "How clouds scatter: as their droplets or ice do, or by Henyey and Greenstein's "
              "function with the asymmetry G."},
     .parts = {PART(PHASE, phase, NULL)}},
    {{"pass", .form = "NAME", WORDS(passes), .default_value = "color", .max_repeats = 64,
      .help = "What to draw: color, class, or as floats radiance, depth, cloud-depth, "
              "cloud-optical-depth, transmittance or sun-visibility."},
     .parts = {PART(WORD_SET, passes, NULL)}},
    {{"caption", .form = "[true|false]", WORDS(switches), .is_switch = true,
      .help = "Adds a strip with the place, the time, the weather and its source."},
     .parts = {PART(WORD, has_caption, NULL)}},
    {{"title", .form = "TEXT", .help = "What the caption calls the place."},
     .parts = {PART(TEXT, title, NULL)}},
    {{"seed", .form = "N", .default_value = "0",
      .help = "Another seed gives other clouds for the same weather, and varies what was assumed."},
     .parts = {QUANTITY(seed, NULL, WK_INTEGER, 0, 0x1p53 - 1)}},

    {{"device", .form = "auto|cpu|gpu", WORDS(devices), .default_value = "auto",
      .help = "auto never picks a GPU that runs in software; gpu takes any."},
     .parts = {PART(WORD, device, NULL)}},
    {{"threads", .form = "N", .default_value = "0",
      .help = "0 is one for each core. Never changes the picture."},
     .parts = {QUANTITY(threads, NULL, WK_INTEGER, 0, 1024)}},
    {{"stats", .form = "FILE", .writes_file = true,
      .help = "Where to write time and memory use, as JSON; - is standard output."},
     .parts = {PART(TEXT, stats, NULL)}, .is_inline = is_standard_output},
    {{"output", .letter = 'o', .form = "FILE", .writes_file = true,
      .help = "The picture: .png, .jpg, .tif or .exr. {pass} stands for the name of each pass, and "
              "%d or %04d for the number of each frame. A video is .mp4, .webm or .gif."},
     .parts = {PART(TEXT, output, NULL)}},
};
/* clang-format on */

const wk_option_row *wk_option_row_at(int index)
{
    return index >= 0 && index < WK_COUNT(rows) ? &rows[index] : NULL;
}

const wk_option *wk_option_at(int index)
{
    const wk_option_row *row = wk_option_row_at(index);
    return row ? &row->option : NULL;
}

wk_status wk_option_row_find(const char *name, const wk_option_row **out, wk_error *err)
{
    char dashed[64];
    snprintf(dashed, sizeof dashed, "%s", name);
    for (char *c = dashed; (c = strchr(c, '_')); c++)
        *c = '-';

    const char *names[WK_COUNT(rows)];
    for (int i = 0; i < WK_COUNT(rows); i++)
        names[i] = rows[i].option.name;
    int index;
    if (wk_parse_choice("option", dashed, names, WK_COUNT(rows), &index, NULL) == WK_OK) {
        *out = &rows[index];
        return WK_OK;
    }
    const char *nearest = wk_nearest_word(dashed, names, WK_COUNT(rows));
    if (nearest)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "%.80s is not an option; did you mean %s?", name,
                       nearest);
    return WK_FAIL(err, WK_ERR_ARGUMENT, "%.80s is not an option; welkin --help lists them", name);
}

wk_status wk_option_find(const char *name, const wk_option **out, wk_error *err)
{
    const wk_option_row *row;
    WK_TRY(wk_option_row_find(name, &row, err));
    *out = &row->option;
    return WK_OK;
}

int wk_option_part_count(const wk_option_row *row)
{
    int count = 0;
    while (count < WK_MAX_PARTS && row->parts[count].type != WK_PART_NONE)
        count++;
    return count;
}

bool wk_option_names_file(const wk_option_row *row, const char *value)
{
    return (row->option.reads_file || row->option.writes_file) &&
           !(row->is_inline && row->is_inline(value));
}

const char *wk_option_word(const char *name, int index)
{
    const wk_option *option;
    if (wk_option_find(name, &option, NULL) != WK_OK || index < 0 || index >= option->word_count)
        return "unknown";
    return option->words[index];
}

const char *wk_pass_name(wk_pass pass)
{
    return wk_option_word("pass", (int)pass);
}
