/* Numbers as people type them, with or without a unit, in any locale. */
#ifndef WK_BASE_QUANTITY_H
#define WK_BASE_QUANTITY_H

#include <stdbool.h>
#include <stddef.h>
#include <welkin/words.h>

/* A bare number is in the first unit. Units may be in any letter case, and follow a space. */
typedef enum wk_dimension {
    WK_NUMBER,   /* no unit */
    WK_INTEGER,  /* no unit, no fraction */
    WK_FRACTION, /* a plain number, or % */
    WK_LENGTH,   /* m, km, cm, mm, in, ft, mi, sm, nm (nautical miles) */
    WK_MICRONS,  /* um */
    WK_WATER,    /* g/m3 */
    WK_SPEED,    /* m/s, kt, km/h, mph */
    WK_ANGLE,    /* degrees, rad */
    WK_DURATION, /* s, ms, min, h, d; or a fraction, like 1/125 */
    WK_RATE,     /* mm/h, in/h */
} wk_dimension;

/* Reads the decimal number that text starts with. Returns what follows it, or NULL if there is no
 * finite number. */
const char *wk_scan_number(const char *text, double *value);

/* Reads all of text, which may have spaces around it, as a value from low to high in the first
 * unit. Fails with WK_ERR_ARGUMENT and "<what> is <text>; expected ...", leaving *value alone. */
wk_status wk_parse_quantity(const char *what, const char *text, wk_dimension dimension, double low,
                            double high, double *value, wk_error *err);

/* Reads text as one of count words, in any letter case. A failure lists the words and suggests
 * the nearest. */
wk_status wk_parse_choice(const char *what, const char *text, const char *const *words, int count,
                          int *index, wk_error *err);

/* Reads hexadecimal sRGB, with or without its #, as one number. The second gives its red, green or
 * blue as a linear value. */
wk_status wk_parse_colour(const char *what, const char *text, double *colour, wk_error *err);
double wk_colour_channel(double colour, int channel);

/* The word that text is most likely a mistyping of, or NULL if none is close. */
const char *wk_nearest_word(const char *text, const char *const *words, int count);

#endif
