/* A radix sort: floats that are not negative are in the order of their bits. */
#include "splats/sort.h"

#include <string.h>

#define DIGITS 4

static unsigned digit_of(float key, int place)
{
    uint32_t bits;
    memcpy(&bits, &key, sizeof bits);
    return (bits & 0x7fffffff) >> 8 * place & 255;
}

void wk_sort_ranked(wk_ranked *items, wk_ranked *spare, size_t count)
{
    _Static_assert(DIGITS % 2 == 0, "the last pass ends in `items`");
    uint32_t starts[DIGITS][256] = {{0}};
    for (size_t i = 0; i < count; i++)
        for (int place = 0; place < DIGITS; place++)
            starts[place][digit_of(items[i].key, place)]++;
    for (int place = 0; place < DIGITS; place++) {
        uint32_t *next = starts[place];
        for (uint32_t digit = 0, sum = 0; digit < 256; digit++) {
            sum += next[digit];
            next[digit] = sum - next[digit];
        }
        const wk_ranked *from = place % 2 ? spare : items;
        wk_ranked *to = place % 2 ? items : spare;
        for (size_t i = 0; i < count; i++)
            to[next[digit_of(from[i].key, place)]++] = from[i];
    }
}
