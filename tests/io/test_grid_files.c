/* Gridded NetCDF, as the test writes it; and real files, against what grib_get_data, ncdump and
 * gdallocationinfo find in them. */
#include "io/grid_fixture.h"

#include <netcdf.h>
#include <zlib.h>

#define START_S 1717200000.0 /* 2024-06-01T00:00Z */
#define VALUES(...)                                                                                \
    (const double[]){__VA_ARGS__}, (int)(sizeof((double[]){__VA_ARGS__}) / sizeof(double))

/* Dimensions are listed as "time=2 lat=3". */
static int create(const char *path, const char *dimensions)
{
    int id;
    assert_int_equal(nc_create(path, NC_CLOBBER | NC_64BIT_OFFSET, &id), NC_NOERR);
    char list[256], *rest = list;
    snprintf(list, sizeof list, "%s", dimensions);
    for (const char *name; (name = strtok_r(NULL, "= ", &rest));)
        nc_def_dim(id, name, strtoul(rest, &rest, 10), &(int){0});
    return id;
}

/* Attributes are listed as "units=K;scale_factor=2". */
static void annotate(int id, int variable, const char *attributes)
{
    char list[512], *rest = list;
    snprintf(list, sizeof list, "%s", attributes);
    for (const char *name, *text;
         (name = strtok_r(NULL, "=", &rest)) && (text = strtok_r(NULL, ";", &rest));) {
        char *end;
        const double number = strtod(text, &end);
        if (*end || strcmp(name, "units") == 0)
            nc_put_att_text(id, variable, name, strlen(text), text);
        else
            nc_put_att_double(id, variable, name, NC_DOUBLE, 1, &number);
    }
}

/* The values repeat until they fill it. */
static void put(int id, const char *name, const char *dimensions, const char *attributes,
                const double *values, int count)
{
    char list[256], *rest = list;
    snprintf(list, sizeof list, "%s", dimensions);
    int ids[8], rank = 0, variable;
    size_t total = 1, length = 1;
    for (const char *own; (own = strtok_r(NULL, " ", &rest)); rank++) {
        assert_int_equal(nc_inq_dimid(id, own, &ids[rank]), NC_NOERR);
        nc_inq_dimlen(id, ids[rank], &length);
        total *= length;
    }
    nc_redef(id);
    assert_int_equal(nc_def_var(id, name, NC_DOUBLE, rank, ids, &variable), NC_NOERR);
    annotate(id, variable, attributes);
    nc_enddef(id);
    static double all[1 << 19];
    assert_true(total <= WK_COUNT(all));
    for (size_t i = 0; i < total; i++)
        all[i] = values[i % (size_t)count];
    assert_int_equal(nc_put_var_double(id, variable, all), NC_NOERR);
}

#define FLAT "Time south_north west_east"
#define SOLID "Time bottom_top south_north west_east"
#define FACES "Time bottom_top_stag south_north west_east"

/* Two times an hour apart, and two levels of four cells. */
static int create_wrf(const char *path, const double *lats, int lat_count, const double *lons,
                      int lon_count)
{
    const int id = create(path, "Time=2 bottom_top=2 bottom_top_stag=3 south_north=2 west_east=2 "
                                "south_north_stag=3 west_east_stag=3");
    annotate(id, NC_GLOBAL, "START_DATE=2024-06-01_00:00:00;BUCKET_MM=100");
    put(id, "XTIME", "Time", "", VALUES(0, 60));
    put(id, "XLAT", FLAT, "", lats, lat_count);
    put(id, "XLONG", FLAT, "", lons, lon_count);
    put(id, "PHB", FACES, "",
        VALUES(9000, 9000, 9000, 9000, 19000, 19000, 19000, 19000, 29000, 29000, 29000, 29000));
    put(id, "PH", FACES, "", VALUES(810, 810, 810, 810, 620, 620, 620, 620, 430, 430, 430, 430));
    put(id, "PB", SOLID, "", VALUES(84000, 84000, 84000, 84000, 74000, 74000, 74000, 74000));
    put(id, "P", SOLID, "", VALUES(1000));
    put(id, "T", SOLID, "", VALUES(-5));
    return id;
}

static void test_wrf_is_read_at_the_centres_of_its_cells(void **state)
{
    const int id = create_wrf("wrfout", VALUES(47, 47, 47.1, 47.1), VALUES(8, 8.15));
    put(id, "QCLOUD", SOLID, "", VALUES(2e-4));
    put(id, "U", "Time bottom_top south_north west_east_stag", "", VALUES(0, 10, 40));
    put(id, "V", "Time bottom_top south_north_stag west_east", "", VALUES(2, 2, 4, 4, 20, 20));
    put(id, "RAINNC", FLAT, "", VALUES(99, 99, 99, 99, 1, 1, 1, 1));
    put(id, "I_RAINNC", FLAT, "", VALUES(0, 0, 0, 0, 1, 1, 1, 1));
    nc_close(id);
    const wk_outlook *outlook = open_files(*state, OPTIONS("wrfout"));
    const wk_column *column = column_at(outlook, time_at(outlook, START_S + HOUR_S), 47, 8);
    assert_int_equal(column->level_count, 2);
    CHECK_NEAR(column->ground_m, 1000, 0.01);
    CHECK_NEAR(column->levels[0].altitude_m, 1500, 0.01);
    CHECK_NEAR(column->levels[0].wind_east_m_s, 5, 0.01);
    CHECK_NEAR(column->levels[0].wind_north_m_s, 3, 0.01);
    CHECK_NEAR(column->levels[0].temperature_k, 295 * pow(0.85, 2.0 / 7), 0.01);
    CHECK_NEAR(column->fall_mm_h, 2, 1e-4);
}

/* The points are 10 km apart on a Lambert map that is tangent at 38.5 N, about 97.5 W. */
static void test_wrf_wind_is_turned_to_true_north(void **state)
{
    const double turn = -22.5 * WK_RAD_PER_DEG * sin(38.5 * WK_RAD_PER_DEG);
    double lats[4], lons[4];
    for (int k = 0; k < 4; k++) {
        const double x_m = k % 2 ? 1e4 : 0, y_m = k < 2 ? 0 : 1e4;
        const wk_place at =
            wk_unproject((wk_place){38.5, -120}, (wk_offset){x_m * cos(turn) + y_m * sin(turn),
                                                             y_m * cos(turn) - x_m * sin(turn)});
        lats[k] = at.lat_deg;
        lons[k] = at.lon_deg;
    }
    const int id = create_wrf("lambert", lats, 4, lons, 4);
    put(id, "CLDFRA", SOLID, "", VALUES(0.5));
    put(id, "U10", FLAT, "", VALUES(0));
    put(id, "V10", FLAT, "", VALUES(10));
    nc_close(id);
    CHECK_NEAR(wind_from_deg(column_at(open_files(*state, OPTIONS("lambert")), 0, 38.5, -120)), 166,
               0.1);
}

/* 0.2 g/kg in 1000 m of air at 850 hPa, as droplets of 10 um, in the north-east cell alone. */
static void test_small_cells_are_drawn_as_they_are(void **state)
{
    const int id = create_wrf("les", VALUES(47, 47, 47.005, 47.005), VALUES(8, 8.007));
    put(id, "QCLOUD", SOLID, "", VALUES(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2e-4, 0, 0, 0, 0));
    nc_close(id);
    open_files(*state, OPTIONS("les"));
    wk_world world = resolved(*state);
    assert_int_equal(world.weather.layer_count, 0);
    CHECK_NEAR(world.camera.ground_m, 1000, 0.01);

    world = world_with(*state, OPTIONS("time=2024-06-01T01:00Z"));
    const wk_layer *layer = world.weather.layers;
    const double air_kg_m3 = 85000 / (287.05 * 295 * pow(0.85, 2.0 / 7));
    assert_int_equal(world.weather.layer_count, 1);
    CHECK_NEAR(layer->base_m, 1000, 0.1);
    CHECK_NEAR(layer->top_m, 2000, 0.1);
    CHECK_NEAR(layer->cover, 0.25, 1e-9);
    CHECK_NEAR(layer->optical_depth, 1.5 * 2e-4 * air_kg_m3 * 1000 / (1000 * 10e-6), 0.01);
    const wk_volume_desc *desc = wk_volume_contents(layer->volume.data);
    assert_true(desc->extinction_per_m[3] > 0);
    CHECK_NEAR(desc->lat_deg, 47.0025, 1e-5);
    CHECK_NEAR(desc->cell_m[1], 556, 1);
    CHECK_NEAR(desc->turn_deg, 0, 0.1);
}

static int create_era5(const char *path, const char *dimensions)
{
    const int id = create(path, dimensions);
    annotate(id, NC_GLOBAL, "GRIB_centre=ecmf");
    put(id, "valid_time", "valid_time", "units=seconds since 1970-01-01;standard_name=time",
        VALUES(START_S, START_S + 6 * HOUR_S));
    put(id, "latitude", "latitude", "units=degrees_north", VALUES(48, 47));
    put(id, "longitude", "longitude", "units=degrees_east", VALUES(0, 90, 180, 270));
    return id;
}

static void test_levels_and_surface_come_from_two_files(void **state)
{
    int id = create_era5("levels", "valid_time=2 pressure_level=3 latitude=2 longitude=4");
    put(id, "pressure_level", "pressure_level", "units=hPa", VALUES(500, 700, 850));
    put(id, "cc", "valid_time latitude longitude pressure_level", "units=(0 - 1)",
        VALUES(0.1, 0.2, 0.3));
    put(id, "z", "valid_time latitude longitude pressure_level", "units=m**2 s**-2",
        VALUES(55000, 30000, 14709.975));
    nc_close(id);
    id = create_era5("surface", "valid_time=2 expver=2 latitude=2 longitude=4");
    put(id, "tp", "valid_time latitude longitude", "units=m", VALUES(0.002));
    put(id, "z", "latitude longitude", "units=m**2 s**-2", VALUES(980.665, 0, 0, 2941.995));
    put(id, "t2m", "valid_time latitude longitude expver", "units=degC", VALUES(NAN, 15));
    nc_close(id);
    const wk_outlook *outlook = open_files(*state, OPTIONS("surface", "levels"));
    const wk_column *column = column_at(outlook, outlook->time_count - 1, 47.5, -45);
    CHECK_NEAR(outlook->times_s[outlook->usual_time], START_S, 0);
    CHECK_NEAR(column->ground_m, 200, 0.01);
    CHECK_NEAR(column->temperature_k, 288.15, 0.01);
    CHECK_NEAR(column->fall_mm_h, 2, 1e-4);
    CHECK_NEAR(column->levels[0].pressure_pa, 85000, 0);
    CHECK_NEAR(column->levels[0].altitude_m, 1500, 0.01);
    CHECK_NEAR(column->levels[0].cloud_fraction, 0.3, 1e-6);

    char bytes[4096];
    FILE *plain = fopen("levels", "rb");
    assert_non_null(plain);
    const size_t size = fread(bytes, 1, sizeof bytes, plain);
    fclose(plain);
    gzFile zipped = gzopen("zipped", "wb");
    gzwrite(zipped, bytes, (unsigned)size);
    gzclose(zipped);
    CHECK_NEAR(column_at(open_files(*state, OPTIONS("zipped")), 0, 47, 0)->levels[2].cloud_fraction,
               0.1, 1e-6);
    assert_int_equal(truncate("levels", (off_t)size - 100), 0);
    check_refused(*state, "levels", "cut short");
}

/* As cfgrib and xarray save a forecast. */
static void test_steps_and_scalar_coordinates(void **state)
{
#define SCALARS ";coordinates=heightAboveGround time valid_time"
    const int id = create("cfgrib", "step=2 isobaricInhPa=2 latitude=2 longitude=2");
    put(id, "heightAboveGround", "", "units=m", VALUES(2));
    put(id, "time", "",
        "units=seconds since 1970-01-01T00:00:00;standard_name=forecast_reference_time",
        VALUES(START_S));
    put(id, "step", "step", "units=hours", VALUES(3, 6));
    put(id, "valid_time", "step", "units=hours since 2024-06-01", VALUES(3, 6));
    put(id, "isobaricInhPa", "isobaricInhPa", "units=hPa", VALUES(850, 500));
    put(id, "latitude", "latitude", "", VALUES(48, 47));
    put(id, "longitude", "longitude", "", VALUES(8, 9));
    put(id, "r", "step latitude longitude isobaricInhPa", "units=%" SCALARS, VALUES(90, 40));
    put(id, "tcc", "step latitude longitude", "units=%" SCALARS, VALUES(60));
    put(id, "tp", "latitude longitude step", "units=kg m**-2" SCALARS, VALUES(3, 15));
    nc_close(id);
    const wk_outlook *outlook = open_files(*state, OPTIONS("cfgrib"));
    const wk_column *column = column_at(outlook, time_at(outlook, START_S + 4.5 * HOUR_S), 47, 8);
    CHECK_NEAR(outlook->issued_s, START_S, 0);
    CHECK_NEAR(column->total_cover, 0.6, 1e-6);
    CHECK_NEAR(column->fall_mm_h, 4, 1e-5);
    CHECK_NEAR(level_at(column, 50000)->humidity, 0.4, 1e-6);
}

static void test_thredds_has_projections_and_intervals(void **state)
{
    const int id = create("thredds", "time=2 bound=2 y=2 x=2");
    put(id, "time", "time", "units=Hour since 2024-06-01T00:00:00Z;bounds=time_bounds",
        VALUES(3, 6));
    put(id, "time_bounds", "time bound", "", VALUES(0, 3, 0, 6));
    put(id, "x", "x", "units=km", VALUES(0, 40));
    put(id, "y", "y", "units=km", VALUES(0, 40));
    put(id, "map", "",
        "grid_mapping_name=lambert_conformal_conic;standard_parallel=25;latitude_of_projection_"
        "origin=25;longitude_of_central_meridian=265",
        VALUES(0));
    put(id, "Total_precipitation", "time y x",
        "units=kg.m-2;grid_mapping=map;Grib_Variable_Id=VAR_0-1-8_L1_Imixed_S1",
        VALUES(6, 6, 6, 6, 9, 9, 9, 9));
    put(id, "Total_cloud_cover", "time y x",
        "units=%;grid_mapping=map;Grib_Variable_Id=VAR_0-6-1_L214", VALUES(0, 0, 100, 100));
    nc_close(id);
    const wk_outlook *outlook = open_files(*state, OPTIONS("thredds"));
    const wk_column *column =
        column_at(outlook, time_at(outlook, START_S + 4.5 * HOUR_S), 25 + 10e3 / 111199, -95);
    CHECK_NEAR(column->fall_mm_h, 1, 1e-4);
    CHECK_NEAR(column->low_cover, 0.25, 1e-3);
}

static void test_hybrid_levels_follow_their_formula(void **state)
{
    const int id = create("hybrid", "time=1 lev=2 rlat=2 rlon=2");
    put(id, "time", "time", "units=days since 2024-06-01", VALUES(0.5));
    put(id, "rlon", "rlon", "units=degrees", VALUES(-0.1, 0.1));
    put(id, "rlat", "rlat", "units=degrees", VALUES(-0.1, 0.1));
    put(id, "pole", "",
        "grid_mapping_name=rotated_latitude_longitude;grid_north_pole_latitude=40;grid_north_pole_"
        "longitude=-170",
        VALUES(0));
    put(id, "lev", "lev", "formula_terms=ap: ap b: b ps: ps", VALUES(0.5, 0.9));
    put(id, "ap", "lev", "", VALUES(20000, 5000));
    put(id, "b", "lev", "", VALUES(0.3, 0.85));
    put(id, "ps", "time rlat rlon", "units=hPa;grid_mapping=pole", VALUES(900));
    put(id, "cl", "time rlat rlon lev", "units=%;grid_mapping=pole", VALUES(10, 60));
    nc_close(id);
    const wk_column *column = column_at(open_files(*state, OPTIONS("hybrid")), 0, 50, 10);
    CHECK_NEAR(column->levels[0].pressure_pa, 5000 + 0.85 * 90000, 0.1);
    CHECK_NEAR(column->levels[0].cloud_fraction, 0.6, 1e-6);
}

/* A plane stays one when cells are merged, whatever part was loaded before. */
static void test_fine_grids_are_merged_and_read_by_parts(void **state)
{
    enum {
        COLUMNS = 1500,
        ROWS = 300
    };
    static double lons[COLUMNS], lats[ROWS], covers[ROWS][COLUMNS];
    for (int j = 0; j < ROWS; j++)
        for (int i = 0; i < COLUMNS; i++) {
            lons[i] = remainder(170 + 0.02 * i, 360);
            lats[j] = 0.02 * j;
            covers[j][i] = 0.02 * i / 60 + lats[j] / 12;
        }
    const int id = create("fine", "time=1 lat=300 lon=1500");
    put(id, "time", "time", "units=hours since 2024-06-01", VALUES(0));
    put(id, "lat", "lat", "", lats, ROWS);
    put(id, "lon", "lon", "", lons, COLUMNS);
    put(id, "clt", "time lat lon", "", *covers, ROWS * COLUMNS);
    nc_close(id);
    const wk_outlook *outlook = open_files(*state, OPTIONS("fine"));
    assert_true(
        has_line(&((wk_scene *)*state)->outlook_notes.assumed, "merged into means over 4.4 km"));
    const float first = column_at(outlook, 0, 3.21, 172.34)->total_cover;
    uint64_t seed = 5;
    for (int i = 0; i < 20; i++) {
        const double east_deg = 0.1 + 29.7 * test_random(&seed),
                     lat_deg = 0.1 + 5.7 * test_random(&seed);
        CHECK_NEAR(column_at(outlook, 0, lat_deg, remainder(170 + east_deg, 360))->total_cover,
                   east_deg / 60 + lat_deg / 12, 1e-5);
    }
    CHECK_NEAR(column_at(outlook, 0, 3.21, 172.34)->total_cover, first, 0);
}

static void test_refusals_list_what_a_file_has(void **state)
{
    const int id = create_era5("dry", "valid_time=2 latitude=2 longitude=4");
    put(id, "t2m", "valid_time latitude longitude", "units=K", VALUES(288));
    put(id, "sst", "valid_time latitude longitude", "units=K", VALUES(288));
    nc_close(id);
    check_refused(*state, "dry", "dry has t2m, sst; expected cloud cover");
    write_text("download", "PK\3\4");
    check_refused(*state, "download", "packed with zip");
}

#define SURFACE(member) 0, offsetof(wk_column, member)
#define LEVEL(pressure_pa, member) pressure_pa, offsetof(wk_level, member)

static void test_real_files_have_the_values_that_other_tools_find(void **state)
{
    static const struct {
        const char *name, *time;
        double lat_deg, lon_deg, pressure_pa;
        size_t offset;
        double value, tolerance;
    } cases[] = {
        {"models/gfs_0p25_poland_20200721_12z_f000.grib2", "2020-07-21T12:00Z", 49.25, 19.75,
         SURFACE(fall_mm_h), 0.0004 * 3600, 1e-3},
        {"models/gfs_0p25_poland_20200804_12z_f006.grib2", "2020-08-04T18:00Z", 49.25, 19.75,
         SURFACE(temperature_k), 287.3, 0.01},
        {"models/gfs_2p5_global_20111008_00z_f072.grib2", "2011-10-11T00:00Z", 47.5, -105,
         LEVEL(50000, wind_north_m_s), -0.5, 0.01},
        {"models/nam_awip211_20070124_00z_f012.grib2", "2007-01-24T12:00Z", 50.71853, 246.39818,
         SURFACE(temperature_k), 274.804, 0.01},
        {"models/hrrr_20201214_00z_f012_apcp.grib2", "2020-12-14T12:00Z", 24.34531, 271.91744,
         SURFACE(fall_mm_h), 10.171, 0.02},
        {"models/ifs_open_20260310_00z_surface.grib2", "2026-03-10T00:00Z", 45, -30,
         SURFACE(total_cover), 0.726562, 1e-5},
        {"models/wrfout_katrina_20050828.nc", "2005-08-28T21:00Z", 24.45059, -90.30422,
         SURFACE(temperature_k), 302.7414, 1e-3},
        {"models/wrfout_tibet_20081026_no_cloud.nc", "2008-10-26T15:00Z", 27.00201, 91.7674,
         SURFACE(temperature_k), 286.1223, 1e-3},
        {"models/era5_calabria_20230516_18z.nc", "2023-05-16T18:00Z", 39.54, 16.14,
         LEVEL(50000, temperature_k), 860 * 0.00113312604 + 252.9235324, 1e-3},
        {"models/era5_atlantic_cirrus_20190101.nc", "2019-01-01T05:00Z", 54, -28.5,
         LEVEL(25000, temperature_k), -11844 * 0.000936803451 + 228.3915757, 1e-3},
        {"models/gfs_thredds_20101026_12z.nc", "2010-10-26T12:00Z", 45, -95, LEVEL(90000, humidity),
         0.98, 1e-4},
        {"satellite/mrms_reflectivity_20230406_1200.grib2.gz", "2023-04-06T12:00Z", 34.505, -90.505,
         SURFACE(reflectivity_dbz), 41.5, 0.01},
        /* The coldest count, 204, is at the top of a storm. */
        {"satellite/meteosat9_ir108_20090921_00z.grib2", "2009-09-21T00:00Z", 46.14652, 11.11302,
         SURFACE(brightness_k), 220, 2},
        /* Column 470 of row 680 has the count 190; its place is by the polar stereographic
           formulae. */
        {"satellite/nhem_ir_composite_20151208_2100.gini", "2015-12-08T21:00Z", 51.647876,
         -118.814889, SURFACE(brightness_k), 418 - 190, 0.05},
    };
    for (int i = 0; i < WK_COUNT(cases); i++) {
        const wk_outlook *outlook = open_files(*state, OPTIONS(test_data(cases[i].name)));
        double time_s = NAN;
        wk_parse_timestamp("", cases[i].time, &time_s, NULL);
        const wk_column *column =
            column_at(outlook, time_at(outlook, time_s), cases[i].lat_deg, cases[i].lon_deg);
        const void *record = cases[i].pressure_pa > 0
                                 ? (const void *)level_at(column, cases[i].pressure_pa)
                                 : column;
        CHECK_NEAR(*(const float *)((const char *)record + cases[i].offset), cases[i].value,
                   cases[i].tolerance);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_wrf_is_read_at_the_centres_of_its_cells),
        SCENE_TEST(test_wrf_wind_is_turned_to_true_north),
        SCENE_TEST(test_small_cells_are_drawn_as_they_are),
        SCENE_TEST(test_levels_and_surface_come_from_two_files),
        SCENE_TEST(test_steps_and_scalar_coordinates),
        SCENE_TEST(test_thredds_has_projections_and_intervals),
        SCENE_TEST(test_hybrid_levels_follow_their_formula),
        SCENE_TEST(test_fine_grids_are_merged_and_read_by_parts),
        SCENE_TEST(test_refusals_list_what_a_file_has),
        SCENE_TEST(test_real_files_have_the_values_that_other_tools_find),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
