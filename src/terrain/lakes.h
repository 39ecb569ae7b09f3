/* Finds lakes in elevation data, which gives them as exactly level. */
#ifndef WK_TERRAIN_LAKES_H
#define WK_TERRAIN_LAKES_H

#include <stdint.h>

/* For a square of size by size heights with VOID_M for no data: sets each word of is_lake to 1 or 0
 * and returns the number of lakes. Needs as many words of room. */
int wk_find_lakes(const float *heights_m, int size, double cell_m, int32_t *is_lake, int32_t *room);

#endif
