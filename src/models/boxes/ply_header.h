/* What the header of a PLY file says of its body. */
#ifndef WK_MODELS_BOXES_PLY_HEADER_H
#define WK_MODELS_BOXES_PLY_HEADER_H

#include <stdbool.h>
#include <stddef.h>
#include <welkin/status.h>

#define WK_PLY_MAX_ELEMENTS 64
#define WK_PLY_MAX_PROPERTIES 512 /* over all elements */

typedef enum wk_ply_encoding {
    WK_PLY_ASCII,
    WK_PLY_LITTLE_ENDIAN,
    WK_PLY_BIG_ENDIAN,
} wk_ply_encoding;

/* In the order in which they are written. */
typedef enum wk_ply_field {
    WK_PLY_X,
    WK_PLY_Y,
    WK_PLY_Z,
    WK_PLY_RADIUS,
    WK_PLY_DENSITY,
    WK_PLY_RED,
    WK_PLY_GREEN,
    WK_PLY_BLUE,
    WK_PLY_CLOUD,
    WK_PLY_UNUSED,
} wk_ply_field;

typedef struct wk_ply_type {
    const char *name, *sized_name;
    int bytes;
    bool is_signed, is_real;
} wk_ply_type;

typedef struct wk_ply_property {
    const wk_ply_type *type;
    const wk_ply_type *count_type; /* of a list; else NULL */
    wk_ply_field field;
} wk_ply_property;

typedef struct wk_ply_element {
    char name[32];
    double count;
    const wk_ply_property *properties;
    int property_count;
} wk_ply_element;

typedef struct wk_ply_header {
    wk_ply_encoding encoding;
    double radius_um; /* 0 if it is not stated */
    wk_ply_element elements[WK_PLY_MAX_ELEMENTS];
    wk_ply_property properties[WK_PLY_MAX_PROPERTIES];
    int element_count, property_count;
    const wk_ply_element *vertices;
    bool has[WK_PLY_UNUSED];
    const char *body;
} wk_ply_header;

const char *wk_ply_field_name(wk_ply_field field);

/* A zero must follow the bytes. The header comes zeroed. */
wk_status wk_ply_read_header(const char *bytes, size_t size, wk_ply_header *header, wk_error *err);

#endif
