/* What the variables of a CF file are: by THREDDS's GRIB numbers, their names or their standard
 * names. */
#include "base/error.h"
#include "base/numbers.h"
#include "forecast/profile.h"
#include "io/grids/grib.h"
#include "io/grids/netcdf.h"

#include <netcdf.h>
#include <stdio.h>
#include <string.h>

/* The short names are those of ECMWF, CMIP and MERRA-2. */
static const struct variable_names {
    wk_grid_quantity quantity;
    bool has_level;
    const char *names;
} NAMES[] = {
    {WK_GRID_COVER, true,
     "cc cl ccl clc cloud tcc tcdc fraction_of_cloud_cover cloud_area_fraction_in_atmosphere_layer "
     "cloud_area_fraction cloud_volume_fraction_in_atmosphere_layer"},
    {WK_GRID_COVER, false, "clt clct cldtot total_cloud_cover"},
    {WK_GRID_LIQUID, true,
     "clwc clw clwmr ql qc specific_cloud_liquid_water_content "
     "mass_fraction_of_cloud_liquid_water_in_air mass_fraction_of_cloud_condensed_water_in_air "
     "cloud_liquid_water_mixing_ratio"},
    {WK_GRID_ICE, true,
     "ciwc cli icmr qi specific_cloud_ice_water_content mass_fraction_of_cloud_ice_in_air "
     "cloud_ice_mixing_ratio"},
    {WK_GRID_RAIN_WATER, true,
     "crwc rwmr qr specific_rain_water_content mass_fraction_of_rain_in_air"},
    {WK_GRID_SNOW_WATER, true,
     "cswc snmr qs specific_snow_water_content mass_fraction_of_snow_in_air"},
    {WK_GRID_HUMIDITY, true, "r rh hur rhum relhum relative_humidity"},
    {WK_GRID_HUMIDITY, false, "r2 hurs"},
    {WK_GRID_VAPOUR, true, "q qv hus shum specific_humidity"},
    {WK_GRID_VAPOUR, false, "sh2 huss qv2m"},
    {WK_GRID_DEWPOINT, true, "dpt dew_point_temperature"},
    {WK_GRID_DEWPOINT, false, "d2m 2d td_2m"},
    {WK_GRID_TEMPERATURE, true, "t ta air temperature air_temperature"},
    {WK_GRID_TEMPERATURE, false, "t2m 2t tas t_2m"},
    {WK_GRID_WIND_X, true, "u ua uwnd eastward_wind x_wind grid_eastward_wind"},
    {WK_GRID_WIND_X, false, "u10 10u uas u10m u_10m"},
    {WK_GRID_WIND_Y, true, "v va vwnd northward_wind y_wind grid_northward_wind"},
    {WK_GRID_WIND_Y, false, "v10 10v vas v10m v_10m"},
    {WK_GRID_ALTITUDE, true, "z zg gh hgt geopotential geopotential_height altitude"},
    {WK_GRID_ALTITUDE, false, "orog hsurf phis surface_altitude surface_geopotential"},
    {WK_GRID_PRESSURE, true, "pres pfull air_pressure"},
    {WK_GRID_PRESSURE, false, "sp ps surface_air_pressure"},
    {WK_GRID_LOG_PRESSURE, false, "lnsp"},
    {WK_GRID_LOW_COVER, false, "lcc clcl cll cldlow low_cloud_cover low_type_cloud_area_fraction"},
    {WK_GRID_MIDDLE_COVER, false,
     "mcc clcm clm cldmid medium_cloud_cover medium_type_cloud_area_fraction"},
    {WK_GRID_HIGH_COVER, false,
     "hcc clch clh cldhgh high_cloud_cover high_type_cloud_area_fraction"},
    {WK_GRID_CONVECTIVE_COVER, false, "convective_cloud_area_fraction"},
    {WK_GRID_FALL, false,
     "tp pr prate mtpr avg_tprate tprate tot_prec prectot total_precipitation precipitation_flux "
     "precipitation_amount lwe_precipitation_rate lwe_thickness_of_precipitation_amount"},
    {WK_GRID_STEADY_FALL, false, "lsp lsrr"},
    {WK_GRID_CONVECTIVE_FALL, false,
     "cp prc crr cprat acpcp convective_precipitation_flux convective_precipitation_amount"},
    {WK_GRID_SNOW_FALL, false,
     "sf prsn snowfall_flux snowfall_amount lwe_thickness_of_snowfall_amount"},
    {WK_GRID_SNOW_DEPTH, false, "sde snd surface_snow_thickness"},
    {WK_GRID_SNOW_MASS, false, "sd surface_snow_amount lwe_thickness_of_surface_snow_amount"},
    {WK_GRID_VISIBILITY, false, "vis visibility_in_air"},
    {WK_GRID_CAPE, false, "cape atmosphere_convective_available_potential_energy"},
    {WK_GRID_BOUNDARY_LAYER, false, "blh pblh atmosphere_boundary_layer_thickness"},
    {WK_GRID_MODEL_ECHO, false, "refc"},
    {WK_GRID_ECHO, false, "dbz dbzh reflectivity equivalent_reflectivity_factor"},
    {WK_GRID_BRIGHTNESS, false, "tb irwin_cdr brightness_temperature toa_brightness_temperature"},
};

/* What UDUNITS does not know. */
static const char *const SPELLINGS[][2] = {
    {"(0 - 1)", "1"}, {"(0-1)", "1"},   {"0-1", "1"},  {"fraction", "1"},
    {"~", "1"},       {"Numeric", "1"}, {"gpm", "m"},  {"m of water equivalent", "m"},
    {"mb", "hPa"},    {"degK", "K"},    {"C", "degC"},
};

/* Other kinds of unit that a quantity comes in. */
static const struct {
    wk_grid_quantity first, last;
    const char *unit;
    double scale;
    wk_grid_statistic statistic;
} MEASURES[] = {
    {WK_GRID_FALL, WK_GRID_SNOW_FALL, "mm", 1, WK_GRID_SUM},
    {WK_GRID_FALL, WK_GRID_SNOW_FALL, "kg m-2", 1, WK_GRID_SUM},
    {WK_GRID_FALL, WK_GRID_SNOW_FALL, "mm s-1", 1, WK_GRID_INSTANT},
    {WK_GRID_FALL, WK_GRID_SNOW_FALL, "kg m-2 s-1", 1, WK_GRID_INSTANT},
    {WK_GRID_SNOW_MASS, WK_GRID_SNOW_MASS, "kg m-2", 1, WK_GRID_INSTANT},
    {WK_GRID_ALTITUDE, WK_GRID_ALTITUDE, "m2 s-2", 1 / WK_GRAVITY_M_S2, WK_GRID_INSTANT},
};

static bool read_unit(const wk_netcdf *file, int variable, wk_grid_field *field)
{
    const wk_netcdf_text stated = wk_netcdf_attribute(file, variable, "units");
    const char *own = wk_grid_meanings[field->quantity].unit, *unit = stated.text;
    for (int i = 0; i < WK_COUNT(SPELLINGS); i++)
        unit = strcasecmp(stated.text, SPELLINGS[i][0]) == 0 ? SPELLINGS[i][1] : unit;
    for (int i = 0; i < WK_COUNT(MEASURES); i++)
        if (field->quantity >= MEASURES[i].first && field->quantity <= MEASURES[i].last &&
            wk_netcdf_convert(file, unit, MEASURES[i].unit, &field->scale, &field->offset)) {
            field->scale *= MEASURES[i].scale;
            field->statistic = MEASURES[i].statistic;
            return true;
        }
    field->scale = 1;
    field->offset = 0;
    if (wk_grid_is_fall(field->quantity))
        return false;
    return !*unit || strcasecmp(unit, own) == 0 || (!strcmp(own, "dBZ") && !strcmp(unit, "dB")) ||
           wk_netcdf_convert(file, unit, own, &field->scale, &field->offset);
}

/* "VAR_0-1-8_L1_I6_Hour_S1" in GRIB 2, or "VAR_7-0-2-61_L1" with the centre and table of GRIB 1.
 * Its level, if it has one, is among its coordinates. */
static void identify_thredds(const char *id, wk_grid_field *field, bool *has_level)
{
    int numbers[4] = {0}, count = 0;
    char *at = (char *)id + 3;
    while (count < 4 && *at == (count ? '-' : '_'))
        numbers[count++] = (int)wk_clamp((double)strtol(at + 1, &at, 10), 0, 999);
    wk_grib_code code = {7,           numbers[0], numbers[1], numbers[2], .second_surface = 255,
                         .level = 0.5};
    code.surface =
        strncmp(at, "_L", 2) == 0 ? (int)wk_clamp((double)strtol(at + 2, &at, 10), 0, 255) : 255;
    if (count == 4) {
        const int kind = code.surface;
        code = (wk_grib_code){.centre = numbers[0],
                              .discipline = WK_GRIB_WMO_TABLES,
                              .category = numbers[2],
                              .number = numbers[3]};
        wk_grib_translate_1(kind, 2, &code);
    }
    bool is_amount;
    wk_grid_field found = {0};
    wk_grib_identify(&code, &found, &is_amount);
    const char *statistic = strstr(at, "_S");
    if (strstr(at, "_layer") || code.surface == 104 ||
        (statistic && strtol(statistic + 2, NULL, 10) > 1))
        return;
    field->quantity = found.quantity;
    *has_level = found.vertical != WK_GRID_SURFACE;
}

static void identify(const wk_netcdf *file, int variable, wk_grid_field *field, bool *has_level)
{
    const wk_netcdf_text id = wk_netcdf_attribute(file, variable, "Grib_Variable_Id");
    if (strncmp(id.text, "VAR_", 4) == 0) {
        field->follows_grid = true;
        identify_thredds(id.text, field, has_level);
        return;
    }
    const wk_netcdf_text standard = wk_netcdf_attribute(file, variable, "standard_name");
    const wk_netcdf_text names[] = {wk_netcdf_name(file, variable), standard};
    field->follows_grid =
        wk_is_listed(standard.text, "x_wind y_wind grid_eastward_wind grid_northward_wind") ||
        wk_netcdf_number(file, variable, "GRIB_uvRelativeToGrid", 0) == 1;
    for (int k = 0; k < 2; k++)
        for (int i = 0; i < WK_COUNT(NAMES) && !field->quantity; i++)
            if (wk_is_listed(names[k].text, NAMES[i].names)) {
                field->quantity = NAMES[i].quantity;
                *has_level = NAMES[i].has_level;
            }
}

/* GOES tells its channel's wavelength. */
static bool is_infrared_window(const wk_netcdf *file)
{
    double *wave_um = wk_nc_read_all(file, wk_netcdf_find(file, "band_wavelength"));
    const bool is_window = !wave_um || (*wave_um >= 10 && *wave_um <= 12.6);
    free(wave_um);
    return is_window;
}

static wk_status survey_variable(wk_grid_index *index, int number, const wk_netcdf *file,
                                 int variable)
{
    wk_grid_field field = {.file = number};
    wk_nc_shape shape;
    bool has_level = false;
    if (wk_nc_shape_of(file, variable, &shape) && shape.rank >= 2)
        identify(file, variable, &field, &has_level);
    const wk_netcdf_text methods = wk_netcdf_attribute(file, variable, "cell_methods");
    if (!field.quantity || strstr(methods.text, "time: max") || strstr(methods.text, "time: min") ||
        (field.quantity == WK_GRID_BRIGHTNESS && !is_infrared_window(file)))
        return WK_OK;
    WK_TRY(wk_cf_read_map(index, file, variable, &shape, &field.map));
    if (!field.map)
        return WK_OK;
    if (!read_unit(file, variable, &field)) {
        wk_grid_note(&index->notes->warnings,
                     "%.60s: %.60s is left out, as its unit is \"%.30s\"; expected one like %s",
                     index->files[number].name, wk_netcdf_name(file, variable).text,
                     wk_netcdf_attribute(file, variable, "units").text,
                     wk_grid_meanings[field.quantity].unit);
        return WK_OK;
    }
    if (field.statistic == WK_GRID_INSTANT &&
        (strstr(methods.text, "time: mean") ||
         strstr(wk_netcdf_attribute(file, variable, "Grib_Variable_Id").text, "_S0")))
        field.statistic = WK_GRID_MEAN;
    field.address[WK_NC_VARIABLE] = variable;
    field.address[WK_NC_X] = shape.x;
    field.address[WK_NC_Y] = shape.y;
    return wk_cf_add_slices(index, file, &shape, field, has_level);
}

/* The Climate Data Store's files do not name ERA5, but have ECMWF's marks and no forecast steps. */
static void name_source(const wk_netcdf *file, wk_grid_file *own)
{
    char history[4096] = "";
    size_t length = 0;
    if (!nc_inq_attlen(file->id, NC_GLOBAL, "history", &length) && length < sizeof history)
        nc_get_att_text(file->id, NC_GLOBAL, "history", history);
    const bool is_ecmwf =
        strstr(history, "grib_to_netcdf") ||
        wk_is_listed(wk_netcdf_attribute(file, NC_GLOBAL, "GRIB_centre").text, "ecmf");
    const wk_netcdf_text process = wk_netcdf_attribute(
        file, NC_GLOBAL,
        "Analysis_or_forecast_generating_process_identifier_defined_by_originating_centre");
    const bool is_gfs =
        strstr(process.text, "GFS") || strstr(process.text, "Global Forecast System");
    const bool is_era5 = is_ecmwf && wk_netcdf_find(file, "step forecast_period") < 0;
    snprintf(own->source, sizeof own->source, "%s",
             is_era5    ? "ERA5"
             : is_ecmwf ? "ECMWF"
             : is_gfs   ? "GFS"
                        : "NetCDF");
    own->credit = is_era5    ? "Copernicus Climate Change Service"
                  : is_ecmwf ? "ECMWF"
                  : is_gfs   ? "NOAA/NCEP"
                             : NULL;
}

wk_status wk_cf_survey(wk_grid_index *index, int number, const wk_netcdf *file)
{
    name_source(file, &index->files[number]);
    int count = 0;
    nc_inq_nvars(file->id, &count);
    for (int variable = 0; variable < count; variable++)
        WK_TRY(survey_variable(index, number, file, variable));
    return WK_OK;
}
