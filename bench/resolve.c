/* What wk_scene_resolve costs as a call for each frame, while the camera flies at 100 m/s.
 * Usage: bench_resolve [QUALITY [FRAMES]] */
#include "base/numbers.h"
#include "scenes.h"

#define MOST_FRAMES 900
#define FPS 30.0
#define SPEED_DEG_S 0.0009
#define GFS "weather=@/models/gfs_0p25_poland_20200804_12z_f00"

static const char *const scenes[][2] = {
    {"preset, flat", "weather=storm|terrain=flat"},
    {"METAR, SRTM", "weather=KSEA 211953Z 24012KT 10SM SCT040 SCT250 21/11 A3004|"
                    "terrain=@/terrain/N46W122.hgt|at=46.935,-121.5005"},
    {"GFS, SRTM", GFS "0.grib2|" GFS "6.grib2|terrain=@/terrain/N49E019.hgt|at=49.307,19.935"},
    {"ellipsoids", "cloud=ellipsoids|terrain=flat"},
    {"automaton", "cloud=automaton|terrain=flat"},
    {"lattice", "cloud=lattice|terrain=flat"},
};

static void fly(wk_scene *scene, int frames, double *costs_ms)
{
    wk_error err;
    const wk_world *world = load_world(scene);
    wk_camera camera = world->camera;
    camera.altitude_m += 1000.0;
    for (int frame = -2; frame < frames; frame++) {
        camera.lat_deg += SPEED_DEG_S / FPS;
        const double start_s = cpu_s();
        wk_scene_seek_video(scene, (frame + 2) / FPS);
        must(wk_scene_move_camera(scene, &camera, &err), &err);
        must(wk_scene_resolve(scene, &world, &err), &err);
        costs_ms[frame < 0 ? 0 : frame] = 1e3 * (cpu_s() - start_s);
    }
}

int main(int argc, char **argv)
{
    const int frames =
        argc > 2 ? (int)wk_clamp(strtod(argv[2], NULL), 1, MOST_FRAMES) : MOST_FRAMES;
    printf("%-14s %8s %8s %8s %8s  CPU ms a frame\n", "", "median", "mean", "99%", "most");
    for (int i = 0; i < WK_COUNT(scenes); i++) {
        wk_scene *scene;
        wk_error err;
        must(wk_scene_create(&scene, &err), &err);
        must(wk_scene_set(scene, "quality", argc > 1 ? argv[1] : "live", &err), &err);
        if (set_options(scene, scenes[i][1])) {
            double costs_ms[MOST_FRAMES], sum_ms = 0.0;
            fly(scene, frames, costs_ms);
            qsort(costs_ms, (size_t)frames, sizeof *costs_ms, wk_compare_doubles);
            for (int frame = 0; frame < frames; frame++)
                sum_ms += costs_ms[frame];
            printf("%-14s %8.3f %8.3f %8.3f %8.3f\n", scenes[i][0], costs_ms[frames / 2],
                   sum_ms / frames, costs_ms[frames * 99 / 100], costs_ms[frames - 1]);
        }
        wk_scene_destroy(scene);
    }
    return 0;
}
