#include "models/lattice/presets.h"

#include <stddef.h>

const char *const wk_lattice_preset_names[] = {
    "cumulus", "cumulonimbus", "stratocumulus", "altocumulus", "cirrocumulus", "rolls", NULL};

static const wk_sounding fair = {.depth_m = 1700,
                                 .floor_k = 292,
                                 .base = 0.22f,
                                 .neutral = 0.72f,
                                 .excess_k = 1.5f,
                                 .skew = 1,
                                 .inversion_k = 5,
                                 .mixed = 0.97f,
                                 .humidity = {0.93f, 0.8f, 0.6f},
                                 .floor_hold = 0.01f,
                                 .stirring = 0.002f};

static const wk_sounding stormy = {.depth_m = 12000,
                                   .floor_k = 294,
                                   .base = 0.105f,
                                   .neutral = 0.77f,
                                   .excess_k = 6,
                                   .skew = 1.9f,
                                   .inversion_k = 80,
                                   .mixed = 0.85f,
                                   .humidity = {0.75f, 0.4f, 0.4f},
                                   .floor_hold = 0.08f,
                                   .rainout = 0.016f,
                                   .stirring = 0.001f};

/* Advection alone spreads heat and vapour more than enough. */
#define TOWERING(lift_per_k, billows)                                                              \
    {                                                                                              \
        .viscosity = 0.02f, .pressure = 0.15f, .stiffness = 0.7f, .lift = (lift_per_k),            \
        .condensation = 0.3f, .latent_heat = 2.2f, .wind_hold = 0.02f, .billowing = (billows)      \
    }

/* Buoyancy favours small cells, and lift large ones. */
#define CELLULAR(buoyancy_per_k, lift_per_k)                                                       \
    {                                                                                              \
        .viscosity = 0.1f, .pressure = 0.15f, .stiffness = 0.6f, .heat_diffusion = 0.1f,           \
        .vapour_diffusion = 0.1f, .buoyancy = (buoyancy_per_k), .lift = (lift_per_k),              \
        .condensation = 0.3f, .latent_heat = 0.2f, .wind_hold = 0.02f                              \
    }

static const wk_lattice_preset presets[] = {
    {.genus = WK_CUMULUS,
     .form = WK_LATTICE_HEAPS,
     .cells = {160, 160},
     .levels = 28,
     .tiles = 2,
     .base = 0.29f,
     .top = 0.9f,
     .depth_m = 800,
     .cover = 0.3,
     .cell_m = 58,
     .speed_m_s = 14,
     .shear = 0.06,
     .coarse_steps = 360,
     .steps = 120,
     .patchiness = 0.05f,
     .thermal_cells = 16,
     .source = {0.01f, 0.01f, 0.003f},
     .rules = TOWERING(0.01f, 0.01f),
     .sounding = &fair},
    {.genus = WK_CUMULONIMBUS,
     .form = WK_LATTICE_STORM,
     .cells = {128, 96},
     .levels = 48,
     .tiles = 1,
     .base = 0.105f,
     .top = 0.9f,
     .depth_m = 10000,
     .cover = 0.25,
     .cell_m = 320,
     .speed_m_s = 60,
     .shear = 0.1,
     .coarse_steps = 520,
     .steps = 150,
     .thermal_cells = 14,
     .source = {0.1f, 0.23f, 0.015f},
     .rules = TOWERING(0.0015f, 0.007f),
     .sounding = &stormy},
    {.genus = WK_STRATOCUMULUS,
     .form = WK_LATTICE_CELLS,
     .cells = {160, 160},
     .levels = 8,
     .tiles = 3,
     .base = 0.125f,
     .top = 1,
     .depth_m = 300,
     .cover = 0.88,
     .cell_m = 36,
     .speed_m_s = 8,
     .steps = 400,
     .patchiness = 0.4f,
     .thermal_cells = 10,
     .source = {0.1f, 0.3f, 0},
     .warming = 1.5f,
     .softness = 0.5f,
     .rules = CELLULAR(0.1f, 0.005f)},
    {.genus = WK_ALTOCUMULUS,
     .form = WK_LATTICE_CELLS,
     .cells = {160, 160},
     .levels = 6,
     .tiles = 5,
     .base = 0.17f,
     .top = 1,
     .depth_m = 200,
     .cover = 0.65,
     .cell_m = 22,
     .speed_m_s = 6,
     .steps = 400,
     .patchiness = 0.4f,
     .thermal_cells = 10,
     .source = {0.03f, 0.1f, 0},
     .warming = 0.7f,
     .softness = 2,
     .rules = CELLULAR(0.07f, 0.02f)},
    {.genus = WK_CIRROCUMULUS,
     .form = WK_LATTICE_CELLS,
     .cells = {160, 160},
     .levels = 6,
     .tiles = 6,
     .base = 0.17f,
     .top = 0.84f,
     .depth_m = 70,
     .cover = 0.55,
     .cell_m = 16,
     .speed_m_s = 4,
     .shear = 0.12,
     .steps = 400,
     .patchiness = 1.1f,
     .thermal_cells = 8,
     .source = {0.01f, 0.03f, 0},
     .warming = 1.2f,
     .softness = 4,
     .rules = CELLULAR(0.12f, 0.008f)},
    {.genus = WK_STRATOCUMULUS,
     .form = WK_LATTICE_CELLS,
     .cells = {160, 160},
     .levels = 8,
     .tiles = 3,
     .base = 0.125f,
     .top = 1,
     .depth_m = 300,
     .cover = 0.75,
     .cell_m = 40,
     .speed_m_s = 8,
     .shear = 0.4,
     .steps = 400,
     .patchiness = 0.25f,
     .thermal_cells = 10,
     .source = {0.08f, 0.25f, 0},
     .warming = 0.5f,
     .softness = 0.5f,
     .rules = CELLULAR(0.05f, 0.01f)},
};

const wk_lattice_preset *wk_lattice_preset_at(int index)
{
    return &presets[index];
}
