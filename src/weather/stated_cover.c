/* The option "cover". */
#include "weather/genera.h"
#include "weather/rules.h"

/* Heaps seldom cover more, as the air sinks between them. */
#define MOST_HEAPED_COVER 0.6

/* Of the layers but fog, if each had its cover multiplied. */
static double total_with(const wk_weather *weather, double factor)
{
    double open_sky = 1.0;
    for (int i = 0; i < weather->layer_count; i++)
        if (weather->layers[i].genus != WK_FOG)
            open_sky *= 1.0 - fmin(factor * weather->layers[i].cover, 1.0);
    return 1.0 - open_sky;
}

static void bring_layer(double cover, wk_weather *weather, wk_note_list *assumed)
{
    const wk_genus genus = cover > MOST_HEAPED_COVER ? WK_STRATOCUMULUS : WK_CUMULUS;
    const wk_genus_traits *usual = wk_genus_traits_of(genus);
    if (wk_add_layer(weather, wk_typical_layer(genus, cover, weather->surface_m + usual->height_m,
                                               usual->depth_m)))
        wk_note(assumed, "%s: to give the cover", usual->name);
}

static double factor_for(double cover, const wk_weather *weather, double largest)
{
    double low = 0.0, high = 1.0 / largest;
    for (int i = 0; i < 30 && cover < 1.0; i++) {
        const double middle = 0.5 * (low + high);
        *(total_with(weather, middle) < cover ? &low : &high) = middle;
    }
    return cover < 1.0 ? low : high * (1.0 + 1e-12);
}

void wk_state_cover(double cover, wk_weather *weather, wk_note_list *assumed)
{
    double largest = 0.0;
    for (int i = 0; i < weather->layer_count; i++)
        if (weather->layers[i].genus != WK_FOG)
            largest = fmax(largest, weather->layers[i].cover);
    const double factor = largest > 0.0 ? factor_for(cover, weather, largest) : 0.0;
    int kept = 0;
    for (int i = 0; i < weather->layer_count; i++) {
        wk_layer layer = weather->layers[i];
        if (layer.genus != WK_FOG)
            layer.cover = fmin(factor * layer.cover, 1.0);
        if (weather->fall.layer == i)
            weather->fall.layer = layer.cover > 0.0 ? kept : -1;
        if (layer.cover > 0.0)
            weather->layers[kept++] = layer;
    }
    weather->layer_count = kept;
    if (largest == 0.0 && cover > 0.0)
        bring_layer(cover, weather, assumed);
    weather->total_cover = cover;
}
