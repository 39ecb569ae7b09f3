/* A column's cloud as a stack of slabs, from the best that it has. */
#ifndef WK_FORECAST_SLABS_H
#define WK_FORECAST_SLABS_H

#include "base/numbers.h"
#include "forecast/profile.h"

#define WK_MAX_SLABS (WK_MAX_LEVELS + 8)

typedef struct wk_slab {
    double base_m, top_m;
    double amount;
    double liquid_kg_m2, ice_kg_m2; /* means over the cell */
} wk_slab;

typedef struct wk_slabs {
    bool has_water;   /* otherwise every slab's is 0 */
    bool has_heights; /* rather than typical ones */
    bool is_known;    /* the data say something of cloud */
    int count;
    wk_slab slabs[WK_MAX_SLABS]; /* from low to high */
} wk_slabs;

/* Amounts of cloud add where covers overlap at random. */
static inline double wk_amount_of_cover(double cover)
{
    return -log(1 - wk_clamp(cover, 0, 0.999));
}

static inline double wk_cover_of_amount(double amount)
{
    const double cover = 1 - exp(-amount);
    return cover > 0.998 ? 1 : cover;
}

/* Slabs that touch overlap as much as they can, and others at random. */
double wk_overlapped_amount(const wk_slab *slabs, int count);

/* Rain that falls steadily deepens cloud whose depth is not known. */
void wk_slabs_of(const wk_profile *profile, double cell_m, double steady_mm_h, wk_slabs *slabs,
                 wk_note_list *assumed);

/* The parts of that. The first adds a slab for each level, if the levels tell of cloud, and returns
 * whether their amounts are only estimates. The second fits slabs to an infrared picture. */
bool wk_slabs_of_levels(const wk_profile *profile, double cell_m, wk_slabs *slabs,
                        wk_note_list *assumed);
void wk_slabs_see_infrared(const wk_profile *profile, wk_slabs *slabs, wk_note_list *assumed);

#endif
