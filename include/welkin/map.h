/* What lies on the terrain: imagery, and features such as roads, buildings and names. As with
 * terrain, a source is asked for what the view needs, from one thread at a time. */
#ifndef WELKIN_MAP_H
#define WELKIN_MAP_H

#include <stdbool.h>
#include <stdint.h>
#include <welkin/terrain.h>

/* West is in -180 to 180, and east passes 180 across the antimeridian. */
typedef struct wk_geo_box {
    double south_deg, north_deg, west_deg, east_deg;
} wk_geo_box;

typedef struct wk_imagery_source {
    /* Writes four bytes for each point: red, green and blue in sRGB, each times the opacity, and
     * then the opacity. Where cells are larger than the data's they hold its mean. */
    wk_status (*read)(void *user, const wk_grid *grid, uint8_t *colours, wk_error *err);
    void (*release)(void *user); /* may be NULL */
    void *user;

    wk_geo_box bounds;
    double resolution_m; /* the spacing of the data */
} wk_imagery_source;

typedef enum wk_feature_kind {
    WK_FEATURE_AREA,
    WK_FEATURE_LINE,
    WK_FEATURE_BUILDING,
    WK_FEATURE_LABEL,
} wk_feature_kind;

typedef enum wk_finish {
    WK_FINISH_TINT, /* guessed trees stay on it */
    WK_FINISH_OPEN,
    WK_FINISH_WOOD, /* this and water have no colour of their own */
    WK_FINISH_WATER,
    WK_FINISH_PAVED,
    WK_FINISH_MARKED, /* paved, with a white line along its middle */
} wk_finish;

/* Colours are 0xRRGGBB in sRGB, and stand for albedos. */
typedef struct wk_feature_look {
    wk_feature_kind kind;
    wk_finish finish; /* of an area or a line */
    uint32_t colour;  /* of those, or of walls */
    double opacity;
    double width_m; /* of a line */

    double height_m; /* of a building, above its lowest ground */
    uint32_t roof_colour;
    bool is_roof_pitched; /* in its shading alone */

    const char *name, *detail; /* a label's two lines; the second may be NULL */
    double rank;               /* from 0 to 100; the higher of two labels that collide is drawn */
    bool is_peak;
} wk_feature_look;

/* A label has one point, and a line one part. The parts of an area or a building are rings that end
 * where they begin: its outline, and then its holes. */
typedef struct wk_feature {
    wk_feature_look look;
    const double *points_m; /* east and north of the anchor, in turn */
    const int *part_ends;   /* the number of points up to the end of each */
    int part_count;
} wk_feature;

/* The feature lasts only for the call. */
typedef wk_status (*wk_feature_visitor)(void *context, const wk_feature *feature, wk_error *err);

/* A label in a picture. */
typedef struct wk_label {
    wk_feature_look look;
    double unit_px;    /* the size of plain text in this picture */
    double x_px, y_px; /* of the point that it names, from the top left corner */
    double opacity;
} wk_label;

typedef struct wk_feature_source {
    /* Visits at least the features that touch a grid's rectangle, always in the same order. */
    wk_status (*read)(void *user, const wk_grid *region, wk_feature_visitor visit, void *context,
                      wk_error *err);
    /* The width and the height of a label, which stands centred on its point. With these two NULL,
     * no label is drawn. */
    wk_status (*measure_label)(void *user, const wk_label *label, double size_px[2], wk_error *err);
    /* Onto the pixels of WK_PASS_COLOR. */
    wk_status (*draw_label)(void *user, const wk_label *label, uint8_t *pixels, int width,
                            int height, wk_error *err);
    void (*release)(void *user); /* may be NULL */
    void *user;

    wk_geo_box bounds;
} wk_feature_source;

typedef enum wk_labelling {
    WK_LABELS_NONE,
    WK_LABELS_WHOLE,  /* each is drawn in full or not at all */
    WK_LABELS_FADING, /* for a film: each fades as it nears a ridge, a cloud or another label */
} wk_labelling;

#endif
