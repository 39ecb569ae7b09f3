/* From a layer's map to its volume. */
#ifndef WK_KERNELS_CLOUDS_FORMS_H
#define WK_KERNELS_CLOUDS_FORMS_H

#include "kernels/clouds/hulls.h"
#include "kernels/clouds/ice.h"

#define is_form(feature, wanted) (uses(feature) && LAYER.form == (wanted))

/* The place on the map that a point's cloud comes from. */
FN v3 place_on_map(int index, v3 p)
{
    if (is_form(FEATURE_ICE, FORM_STREAKS))
        return tuft_above(index, p);
    vf upwind_m = LAYER.lean * (p.z - LAYER.base_m);
    return v3_of(p.x - upwind_m * LAYER.wind[0], p.y - upwind_m * LAYER.wind[1], p.z);
}

FN cloud cloud_from_map(int index, pattern map, v3 p, vf width_m, vm live)
{
    if (is_form(FEATURE_ICE, FORM_VEIL))
        return veil_at(index, map, p, width_m, live);
    if (is_form(FEATURE_ICE, FORM_STREAKS))
        return streaks_at(index, map, p);
    vf height_m = p.z - LAYER.base_m;
    hull h;
    if (LAYER.form == FORM_HEAP)
        h = heap_hull(index, map, height_m);
    else if (is_form(FEATURE_LENSES, FORM_LENS))
        h = lens_hull(index, map, height_m);
    else
        h = deck_hull(index, map, height_m);
    return carve(index, h, p, width_m, live);
}

#endif
