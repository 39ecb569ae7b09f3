/* CPU time and peak memory of the command over small and very large terrain, which it makes in a
 * temporary folder.
 *
 * bench_terrain WELKIN still [OPTION...]    a picture over each kind of terrain
 * bench_terrain WELKIN flight [OPTION...]   more and more frames of a flight of 900 km */
#include "base/numbers.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal_utils.h>
#include <ogr_srs_api.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    per_degree = 3600,
    degrees = 17, /* of the folder of tiles, each way */
    /* A level is written this many of its cells from the middle, which is more than a view reads.
     */
    written_reach = 2048
};

/* Ranges that repeat every degree. Each wave is left out of cells too coarse for it. */
static void fill_waves(double first_deg, double cell_deg, int count, float *waves)
{
    for (int i = 0; i < count; i++) {
        waves[i] = 0.0f;
        for (int k = 3; k * cell_deg < 0.25; k = 2 * k + 1)
            waves[i] += (float)(sin(2.0 * WK_PI * k * (first_deg + i * cell_deg) + k) / k);
    }
}

static void write_middle(GDALRasterBandH band, double side_deg)
{
    static float waves[2 * written_reach], row_m[2 * written_reach];
    const int side = GDALGetRasterBandXSize(band), count = MIN(side, 2 * written_reach);
    const int first = (side - count) / 2;
    fill_waves((first + 0.5 - 0.5 * side) * side_deg / side, side_deg / side, count, waves);
    for (int y = 0; y < count; y++) {
        for (int x = 0; x < count; x++)
            row_m[x] = 1500.0f + 1000.0f * (waves[x] + waves[y]) + 1500.0f * waves[x] * waves[y];
        if (GDALRasterIO(band, GF_Write, first, first + y, count, 1, row_m, count, 1, GDT_Float32,
                         0, 0) != CE_None)
            exit(EXIT_FAILURE);
    }
}

/* Centred on 8.5 N, 8.5 E. */
static GDALDatasetH create(const char *format, const char *path, int side, char **options)
{
    GDALDatasetH file =
        GDALCreate(GDALGetDriverByName(format), path, side, side, 1, GDT_Int16, options);
    const double cell = 1.0 / per_degree, half = 0.5 * side * cell;
    GDALSetGeoTransform(file, (double[]){8.5 - half, cell, 0.0, 8.5 + half, 0.0, -cell});
    GDALSetProjection(file, SRS_WKT_WGS84_LAT_LONG);
    write_middle(GDALGetRasterBand(file, 1), 2.0 * half);
    return file;
}

static void write_geotiff(const char *path, int side)
{
    char *options[] = {"TILED=YES", "SPARSE_OK=YES", "COMPRESS=DEFLATE",
                       "ZLEVEL=1",  "PREDICTOR=2",   "BIGTIFF=YES",
                       NULL};
    GDALDatasetH file = create("GTiff", path, side, options);
    int factors[] = {2, 4, 8, 16, 32, 64};
    if (GDALBuildOverviews(file, "NONE", WK_COUNT(factors), factors, 0, NULL, NULL, NULL) !=
        CE_None)
        exit(EXIT_FAILURE);
    for (int i = 0; i < WK_COUNT(factors); i++)
        write_middle(GDALGetOverview(GDALGetRasterBand(file, 1), i), 1.0 * side / per_degree);
    GDALClose(file);
}

/* Every tile is a link to one file. */
static void write_tiles(void)
{
    GDALDatasetH tile = create("MEM", "", per_degree + 1, NULL);
    GDALClose(GDALCreateCopy(GDALGetDriverByName("SRTMHGT"), "N08E008.hgt", tile, 0, 0, 0, 0));
    GDALClose(tile);
    mkdir("tiles", 0700);
    char **names = NULL;
    for (int i = 0; i < degrees * degrees; i++) {
        names = CSLAddString(names, CPLSPrintf("tiles/N%02dE%03d.hgt", i / degrees, i % degrees));
        if (link("N08E008.hgt", names[i]) != 0)
            exit(EXIT_FAILURE);
    }
    GDALClose(GDALBuildVRT("tiles.vrt", CSLCount(names), NULL, (const char **)names, NULL, NULL));
    CSLDestroy(names);
}

/* The files are made by a child, since a process inherits its parent's peak of memory. */
static bool write_files(bool is_flight)
{
    const pid_t child = fork();
    if (child == 0) {
        GDALAllRegister();
        write_tiles();
        if (!is_flight) {
            write_geotiff("6000.tif", 6000);
            write_geotiff("60000.tif", 60000);
        }
        FILE *file = fopen("flight.yaml", "w");
        _exit(!file ||
              fputs("[{time: 0, at: [5, 5, 4000msl]}, {time: 80, at: [11, 10.6, 4000msl]}]", file) <
                  0 ||
              fclose(file) != 0);
    }
    int status;
    return waitpid(child, &status, 0) == child && status == 0;
}

static bool measure(const char *program, const char *label, const char *options, char **more)
{
    char **arguments = CSLInsertString(CSLTokenizeString(options), 0, program);
    arguments = CSLInsertStrings(arguments, -1, more);
    pid_t child;
    int status = 1;
    struct rusage usage = {0};
    if (posix_spawn(&child, program, NULL, NULL, arguments, environ) == 0)
        wait4(child, &status, 0, &usage);
    CSLDestroy(arguments);
    printf("%-12s %7.2f CPU s %6ld MB\n", label,
           (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
               1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec),
           usage.ru_maxrss / 1024);
    fflush(stdout);
    return status == 0;
}

int main(int argc, char **argv)
{
    char program[PATH_MAX], folder[] = "/tmp/welkin-bench-XXXXXX";
    if (argc < 3 || !realpath(argv[1], program) || !mkdtemp(folder) || chdir(folder) != 0) {
        fputs("usage: bench_terrain WELKIN still|flight [OPTION...]\n", stderr);
        return 2;
    }
    const bool is_flight = strcmp(argv[2], "flight") == 0;
    const char *const stills[] = {"6000.tif", "60000.tif", "tiles", "tiles.vrt"};
    const char *const frames[] = {"0:0", "0:99", "0:499", "0:1999"};
    bool is_well = write_files(is_flight);
    for (int i = 0; i < 4 && is_well; i++) {
        const char *label = is_flight ? frames[i] : stills[i];
        char options[256];
        snprintf(options, sizeof options,
                 is_flight ? "render --terrain tiles --flight flight.yaml --fps 25 --frames %s "
                             "--weather clear --size 32x18 --quality draft -o f%%d.png"
                           : "render --terrain %s --at 8.5,8.5,1000 --look 30,0 -o still.png",
                 label);
        is_well = measure(program, label, options, argv + 3);
    }
    return VSIRmdirRecursive(folder) != 0 || !is_well;
}
