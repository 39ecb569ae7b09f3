/* Volume files as other programs write them. */
#include "base/numbers.h"
#include "io/scratch.h"
#include "support/scene.h"

#include <netcdf.h>
#include <welkin/io.h>

static int file;
static char notes[2048];

#define NC(call) assert_int_equal(call, NC_NOERR)
#define VALUES(...) ((const double[]){__VA_ARGS__})

static int id_of(const char *name)
{
    int variable = NC_GLOBAL;
    if (name)
        NC(nc_inq_varid(file, name, &variable));
    return variable;
}

static void set_text(const char *variable, const char *name, const char *text)
{
    NC(nc_put_att_text(file, id_of(variable), name, strlen(text), text));
}

static void set_number(const char *variable, const char *name, double value)
{
    NC(nc_put_att_double(file, id_of(variable), name, NC_DOUBLE, 1, &value));
}

/* Each dimension is named by one letter. */
static void add(const char *name, nc_type type, const char *along, const char *unit,
                const double *values)
{
    int dimensions[4], variable;
    for (int d = 0; along[d]; d++)
        NC(nc_inq_dimid(file, (char[]){along[d], '\0'}, &dimensions[d]));
    NC(nc_def_var(file, name, type, (int)strlen(along), dimensions, &variable));
    if (unit)
        set_text(name, "units", unit);
    if (values)
        NC(nc_put_var_double(file, variable, values));
}

static void add_axis(const char *name, size_t count, const char *unit, const double *centres)
{
    int dimension;
    NC(nc_def_dim(file, name, count, &dimension));
    if (centres)
        add(name, NC_DOUBLE, name, unit, centres);
}

static void begin(void)
{
    NC(nc_create("v.nc", NC_NETCDF4, &file));
}

/* Most files hold this cloud: 3 by 2 by 2 cells, in thousandths per metre. */
static const double counts[12] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0};

static void begin_grid(void)
{
    begin();
    add_axis("x", 3, "m", VALUES(0, 50, 100));
    add_axis("y", 2, "m", VALUES(-20, 20));
    add_axis("z", 2, "m", VALUES(1000, 1100));
}

static void keep_note(void *user, wk_note_kind kind, const char *line)
{
    (void)user, (void)kind;
    CPLStrlcat(notes, line, sizeof notes);
}

/* Valid until the next call. */
static const wk_volume_desc *open_at(const char *path, int time)
{
    static wk_volume *volume;
    wk_error err;
    wk_volume_destroy(volume);
    *notes = '\0';
    CHECK_OK(wk_volume_open(path, &(wk_volume_file_desc){.time = time, .note = keep_note}, &volume,
                            &err),
             &err);
    return wk_volume_contents(volume);
}

static const wk_volume_desc *finish(void)
{
    NC(nc_close(file));
    return open_at("v.nc", 0);
}

static void check_cloud(const wk_volume_desc *desc)
{
    const double corner_m[3] = {-25, -40, 950}, cell_m[3] = {50, 40, 100};
    for (int a = 0; a < 3; a++) {
        assert_int_equal(desc->size[a], a == 0 ? 3 : 2);
        CHECK_NEAR(desc->corner_m[a], corner_m[a], 1e-6);
        CHECK_NEAR(desc->cell_m[a], cell_m[a], 1e-6);
    }
    for (int i = 0; i < 12; i++)
        CHECK_NEAR(desc->extinction_per_m[i], 1e-3 * counts[i], 1e-8 * counts[i]);
}

static void check_refused(const char *path, const char *part)
{
    wk_error err;
    wk_volume *volume;
    check_failure(wk_volume_open(path, NULL, &volume, &err), &err, part);
    check_contains(err.message, path);
}

static void finish_refused(const char *part)
{
    NC(nc_close(file));
    check_refused("v.nc", part);
}

static void test_units_in_any_spelling(void **state)
{
    (void)state;
    const char *const units[] = {"km-1", "1/km", "km^-1", " km**-1 ", "0.001 m-1"};
    for (int i = 0; i < WK_COUNT(units); i++) {
        begin_grid();
        add("Extinction", NC_FLOAT, "zyx", units[i], counts);
        check_cloud(finish());
    }
}

static void test_order_direction_and_time(void **state)
{
    (void)state;
    begin();
    add_axis("t", 2, "s", VALUES(0, 60));
    add_axis("z", 2, "km", VALUES(1.1, 1.0));
    add_axis("y", 2, "metres", VALUES(20, -20));
    add_axis("x", 3, NULL, VALUES(0, 50, 100));
    double values[24] = {0};
    for (int n = 0; n < 12; n++)
        values[12 + n] = counts[(1 - n % 2) * 6 + (1 - n / 2 % 2) * 3 + n / 4];
    add("extinction", NC_DOUBLE, "txyz", "km-1", values);
    CHECK_NEAR(finish()->extinction_per_m[4], 0.0, 0.0);
    check_contains(notes, "first of its 2 times");
    check_cloud(open_at("v.nc", 1));
    wk_error err;
    wk_volume *volume;
    check_failure(wk_volume_open("v.nc", &(wk_volume_file_desc){.time = 2}, &volume, &err), &err,
                  "time is 2");
}

static void test_packed_missing_and_negative_values(void **state)
{
    (void)state;
    double packed[12];
    for (int i = 0; i < 12; i++)
        packed[i] = 100 * counts[i] - 500;
    packed[0] = 9999;
    packed[11] = -600;
    begin_grid();
    add("extinction", NC_SHORT, "zyx", "m-1", NULL);
    NC(nc_def_var_fill(file, id_of("extinction"), 0, &(short){9999}));
    NC(nc_def_var_chunking(file, id_of("extinction"), NC_CHUNKED, (size_t[]){2, 1, 2}));
    set_number("extinction", "scale_factor", 1e-5);
    set_number("extinction", "add_offset", 5e-3);
    NC(nc_put_var_double(file, id_of("extinction"), packed));
    check_cloud(finish());
    check_contains(notes, "1 missing values");
    check_contains(notes, "1 values of extinction are negative");
}

/* 3 LWC / (2 rho r): 1 g/m3 of 15 um droplets gives 0.1 per metre. */
static void test_water_and_radius(void **state)
{
    (void)state;
    double water[12];
    for (int i = 0; i < 12; i++)
        water[i] = counts[i] * (i < 6 ? 1e-5 : 2e-5);
    begin_grid();
    add("lwc", NC_DOUBLE, "zyx", "kg/m3", water);
    add("reff", NC_DOUBLE, "z", "m", VALUES(15e-6, 30e-6));
    const wk_volume_desc *desc = finish();
    check_cloud(desc);
    CHECK_NEAR(desc->radius_um, (15.0 * 15 + 40.0 * 30) / 55, 1e-4);

    /* Air at 1000 m weighs 1.112 kg/m3 in the standard atmosphere. */
    begin_grid();
    add("qc", NC_DOUBLE, "zyx", "kg kg-1", water);
    CHECK_NEAR(finish()->extinction_per_m[1], 1.5 * 0.01112 / 10, 2e-6);
    check_contains(notes, "no reff");
}

static void test_uneven_levels_and_bounds(void **state)
{
    (void)state;
    for (int has_bounds = 0; has_bounds < 2; has_bounds++) {
        begin();
        add_axis("x", 1, "m", VALUES(0));
        add_axis("y", 1, "m", VALUES(0));
        add_axis("z", 3, "m", VALUES(510, 550, 680));
        add_axis("n", 2, NULL, NULL);
        add("edges", NC_DOUBLE, "zn", NULL, VALUES(500, 520, 520, 580, 580, 780));
        if (has_bounds)
            set_text("z", "bounds", "edges");
        add("extinction", NC_FLOAT, "zyx", "m-1", VALUES(0.1, 0.01, 0.02));
        const wk_volume_desc *desc = finish();
        const float *per_m = desc->extinction_per_m;
        const double top_m = desc->corner_m[2] + 3 * desc->cell_m[2];
        assert_non_null(desc->levels_m);
        CHECK_NEAR(per_m[0] * (530 - desc->corner_m[2]) + per_m[1] * 85.0 +
                       per_m[2] * (top_m - 615),
                   has_bounds ? 2 + 0.6 + 4 : 4 + 0.85 + 2.6, 1e-5);
    }
}

/* UTM zone 32 at 47 N: 100 km east of its meridian, the grid is turned by atan(tan 1.315 sin 47)
 * and its scale is 0.99972. */
static void test_grid_mapping(void **state)
{
    (void)state;
    begin();
    add_axis("x", 3, "km", VALUES(599.95, 600, 600.05));
    add_axis("y", 2, "km", VALUES(5205.98, 5206.02));
    add_axis("z", 2, "m", VALUES(1000, 1100));
    add("extinction", NC_FLOAT, "zyx", "km-1", counts);
    set_text("extinction", "grid_mapping", "crs");
    add("crs", NC_INT, "", NULL, NULL);
    set_text("crs", "grid_mapping_name", "transverse_mercator");
    set_number("crs", "longitude_of_central_meridian", 9);
    set_number("crs", "latitude_of_projection_origin", 0);
    set_number("crs", "scale_factor_at_central_meridian", 0.9996);
    set_number("crs", "false_easting", 500);
    const wk_volume_desc *desc = finish();
    assert_true(desc->has_place);
    CHECK_NEAR(desc->lat_deg, 47.0, 0.001);
    CHECK_NEAR(desc->lon_deg, 10.315, 0.001);
    CHECK_NEAR(desc->turn_deg, 0.962, 0.002);
    CHECK_NEAR(desc->cell_m[0], 50 / 0.99972, 0.002);

    begin();
    add_axis("x", 3, "degrees_east", VALUES(254.99, 255, 255.01));
    add_axis("y", 2, "degrees_north", VALUES(60.005, 59.995));
    add_axis("z", 2, "m", VALUES(1000, 1100));
    add("extinction", NC_FLOAT, "zyx", "km-1", counts);
    desc = finish();
    CHECK_NEAR(desc->lon_deg, -105.0, 1e-9);
    CHECK_NEAR(desc->cell_m[0], 558.0, 0.1);
    CHECK_NEAR(desc->cell_m[1], 1114.1, 0.1);
}

static void test_bad_netcdf_is_named(void **state)
{
    (void)state;
    begin_grid();
    finish_refused("expected a variable extinction");
    static const struct {
        const char *variable, *name, *text, *part;
    } cases[] = {
        {"extinction", "units", "K", "extinction is in K"},
        {"extinction", "units", "m", "extinction is in m"},
        {"extinction", "units", "mm-1", "expected 0 to 100 per metre"},
        {"extinction", "grid_mapping", "lost", "grid mapping lost"},
        {"z", "units", "hPa", "z is in hPa"},
        {"z", "positive", "down", "positive down"},
        {NULL, "welkin_format", "3", "newer welkin"},
    };
    for (int i = 0; i < WK_COUNT(cases); i++) {
        begin_grid();
        add("extinction", NC_FLOAT, "zyx", "km-1", counts);
        set_text(cases[i].variable, cases[i].name, cases[i].text);
        finish_refused(cases[i].part);
    }
    begin_grid();
    add("extinction", NC_FLOAT, "zyx", "km-1", counts);
    NC(nc_put_var_double(file, id_of("x"), VALUES(0, 30, 100)));
    finish_refused("expected even steps");
    assert_int_equal(truncate("v.nc", 2000), 0);
    check_refused("v.nc", "cut short");

    begin();
    add_axis("x", 100000, "m", NULL);
    add_axis("y", 2, "m", VALUES(0, 1));
    add_axis("z", 2, "m", VALUES(0, 1));
    add("extinction", NC_FLOAT, "zyx", "m-1", NULL);
    NC(nc_close(file));
    check_refused("v.nc", "no coordinates");
    NC(nc_open("v.nc", NC_WRITE, &file));
    add("x", NC_FLOAT, "x", "m", NULL);
    finish_refused("100000x2x2");
}

static void test_classic_files_whole_and_cut_short(void **state)
{
    (void)state;
    const int formats[] = {0, NC_64BIT_OFFSET, NC_64BIT_DATA};
    for (int i = 0; i < WK_COUNT(formats); i++) {
        int dimensions[3], variables[4];
        const char *const names[] = {"z", "y", "x", "extinction"};
        const double *const values[] = {VALUES(1000, 1100), VALUES(-20, 20), VALUES(0, 50, 100),
                                        counts};
        NC(nc_create("v.nc", formats[i], &file));
        for (int d = 0; d < 3; d++) {
            NC(nc_def_dim(file, names[d], d == 2 ? 3 : 2, &dimensions[d]));
            NC(nc_def_var(file, names[d], NC_DOUBLE, 1, &dimensions[d], &variables[d]));
        }
        NC(nc_def_var(file, names[3], NC_DOUBLE, 3, dimensions, &variables[3]));
        set_text("extinction", "units", "km-1");
        set_text(NULL, "history", "A header that is longer than the data that follow it.");
        NC(nc_enddef(file));
        for (int v = 0; v < 4; v++)
            NC(nc_put_var_double(file, variables[v], values[v]));
        check_cloud(finish());
        VSIStatBufL facts;
        assert_int_equal(VSIStatL("v.nc", &facts), 0);
        assert_int_equal(truncate("v.nc", facts.st_size - 8), 0);
        check_refused("v.nc", "cut short");
    }
}

static void test_a_written_file_reads_back_and_can_be_edited(void **state)
{
    (void)state;
    begin_grid();
    add("extinction", NC_FLOAT, "zyx", "km-1", counts);
    wk_error err;
    wk_volume *volume;
    CHECK_OK(wk_volume_create(finish(), &volume, &err), &err);
    CHECK_OK(wk_volume_write("v.nc", volume, &err), &err);
    wk_volume_destroy(volume);
    NC(nc_open("v.nc", NC_WRITE, &file));
    set_text(NULL, "comment", "edited");
    check_cloud(finish());
}

static void test_text_fields(void **state)
{
    (void)state;
    const char *const texts[] = {
        "# a cloud\n2,1,2 # nx,ny,nz\n0.05,0.04\n1.0,1.1\ni,j,k,lwc,reff\n1,0,1,0.5,15\n",
        "\357\273\277A title\r\n2, 1, 2\r\n\r\n0.05, 0.04\r\n1.0, 1.1\r\nX,Y,Z,LWC,Reff\r\n"
        "1,0,1,0.5,15",
        "2 parameter LWC file\n2 1 2\n0.05 0.04\n0.95 1.05\n1.15\n280 279 278\n"
        "1 1 1 0.0 0.0\n2 1 2 0.5 15\n\n",
    };
    for (int i = 0; i < WK_COUNT(texts); i++) {
        write_text("v", texts[i]);
        const wk_volume_desc *desc = open_at("v", 0);
        assert_memory_equal(desc->extinction_per_m, ((float[]){0, 0, 0, 0.05f}), sizeof(float[4]));
        CHECK_NEAR(desc->corner_m[0], -50.0, 1e-9);
        CHECK_NEAR(desc->corner_m[2], 950.0, 1e-9);
        CHECK_NEAR(desc->cell_m[2], 100.0, 1e-9);
        CHECK_NEAR(desc->radius_um, 15.0, 1e-9);
    }
    const char *const bad[][2] = {
        {"", "is empty"},
        {"Dear reader\n", "is not a cloud volume"},
        {"2,1,2\n0.05,0.04\n", "ends after line 2; expected 2 altitudes"},
        {"2,1,2\n0.05,0.04\n1,1.1\ni,j,k,lwc,reff\n2,0,1,0.5,15\n", "line 5"},
        {"2,1,2\n0.05,0.04\n1,1.1\ni,j,k,lwc,reff\n1,0,1,0.5\n", "line 5"},
        {"2,1,2\n0.05,0.04\n1,1.1\ni,j,k,reff,lwc\n", "the heading"},
        {"1e9,1,2\n", "1000000000x1x2"},
    };
    for (int i = 0; i < WK_COUNT(bad); i++) {
        write_text("v", bad[i][0]);
        check_refused("v", bad[i][1]);
    }
    check_refused("absent.nc", "no such file");
    check_refused(".", "expected a file");
}

static double mean_depth(const wk_volume_desc *desc)
{
    const int columns = desc->size[0] * desc->size[1];
    double sum = 0.0;
    for (int i = 0; i < columns * desc->size[2]; i++)
        sum += desc->extinction_per_m[i];
    return sum * desc->cell_m[2] / columns;
}

/* The means are sums of the files' rows, taken with awk. */
static void test_published_fields(void **state)
{
    (void)state;
    CHECK_NEAR(mean_depth(open_at(test_data("les/rico122x106x39.txt"), 0)), 0.806864, 1e-5);
    CHECK_NEAR(mean_depth(open_at(test_data("les/i3rc_les_stcu.lwc"), 0)), 6.79855, 1e-4);
    CHECK_NEAR(mean_depth(open_at(test_data("les/i3rc/mmcr_tau_32km_020898"), 0)), 19.50877, 1e-4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_units_in_any_spelling),
        cmocka_unit_test(test_order_direction_and_time),
        cmocka_unit_test(test_packed_missing_and_negative_values),
        cmocka_unit_test(test_water_and_radius),
        cmocka_unit_test(test_uneven_levels_and_bounds),
        cmocka_unit_test(test_grid_mapping),
        cmocka_unit_test(test_bad_netcdf_is_named),
        cmocka_unit_test(test_classic_files_whole_and_cut_short),
        cmocka_unit_test(test_a_written_file_reads_back_and_can_be_edited),
        cmocka_unit_test(test_text_fields),
        cmocka_unit_test(test_published_fields),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
