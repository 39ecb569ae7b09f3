/* The attributes of a feature, as text. */
#ifndef WK_IO_FEATURE_TAGS_H
#define WK_IO_FEATURE_TAGS_H

#include <ogr_api.h>
#include <stdbool.h>

#define WK_MOST_TAGS 128

typedef struct wk_tags {
    int count;
    const char *keys[WK_MOST_TAGS], *values[WK_MOST_TAGS];
    size_t used;
    char text[8192];
} wk_tags;

/* Those that are not empty, with the ones that GDAL packs into other_tags. They last as long as the
 * feature's layer. */
void wk_tags_read(OGRFeatureH feature, wk_tags *tags);

/* The value of the first of some keys, which are between spaces and in any letter case; or NULL.
 * "no" counts as absent. */
const char *wk_tag(const wk_tags *tags, const char *keys);

/* Reads "12", "12,5 m", "1,250 ft" or "40'" as metres. NaN unless it is from low to high. */
double wk_tag_number(const wk_tags *tags, const char *keys, double low, double high);

#endif
