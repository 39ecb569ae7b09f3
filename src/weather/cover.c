/* From FEW, SCT, BKN and OVC to shares of the sky. */
#include "base/numbers.h"
#include "weather/rules.h"

/* The classes are 1-2, 3-4, 5-7 and 8 oktas. A drawn layer's cover varies by about 0.03 from place
 * to place, so these ranges stay 0.06 inside the limits at which an observer would round. */
static const struct {
    double low, middle, high;
} classes[] = {
    [WK_FEW] = {0.11, 0.18, 0.24},
    [WK_SCATTERED] = {0.37, 0.44, 0.50},
    [WK_BROKEN] = {0.63, 0.75, 0.88},
    [WK_OVERCAST] = {1, 1, 1},
};

/* lean is from -1 to 1. */
static double within_class(wk_amount amount, double lean)
{
    const double end = lean < 0 ? classes[amount].low : classes[amount].high;
    return classes[amount].middle + fabs(lean) * (end - classes[amount].middle);
}

static double cover_alone(const wk_cloud_group *cloud, double lean)
{
    if (cloud->amount == WK_AMOUNT_UNKNOWN)
        return within_class(cloud->type.genus == WK_NO_GENUS ? WK_SCATTERED : WK_FEW, lean);
    if (isnan(cloud->oktas))
        return within_class(cloud->amount, lean);
    return wk_clamp((cloud->oktas + 0.4 * lean) / 8, classes[cloud->amount].low,
                    classes[cloud->amount].high);
}

/* Of a layer and all below it. Layers of one class rise through it in even steps. */
static double cover_so_far(const wk_cloud_group *clouds, int count, int index, double lean)
{
    const wk_amount amount = clouds[index].amount;
    int below = 0, others = 0;
    for (int i = 0; i < count; i++) {
        below += i < index && clouds[i].amount == amount;
        others += i != index && clouds[i].amount == amount;
    }
    if (others == 0)
        return within_class(amount, lean);
    return classes[amount].low + (classes[amount].high - classes[amount].low) * below / others;
}

void wk_own_covers(const wk_cloud_group *clouds, int count, bool are_cumulative, uint64_t seed,
                   double *covers)
{
    double open_sky = 1;
    for (int i = 0; i < count; i++) {
        const double lean = wk_guess_lean(seed, WK_GUESS_COVER, i);
        covers[i] = cover_alone(&clouds[i], lean);
        if (are_cumulative && clouds[i].amount != WK_AMOUNT_UNKNOWN) {
            /* An amount that is less than what lies below it can only be meant alone. */
            const double open_above = 1 - cover_so_far(clouds, count, i, lean);
            if (open_above < open_sky)
                covers[i] = 1 - open_above / open_sky;
        }
        open_sky *= 1 - covers[i];
    }
}
