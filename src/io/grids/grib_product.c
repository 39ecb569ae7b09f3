/* What a GRIB field is, and for what time. These few octets are read here, since a handle of
 * ecCodes takes a third of a millisecond and a file may have 100,000 fields. Octets count from 1,
 * as in the WMO Manual on Codes. */
#include "base/numbers.h"
#include "base/timestamp.h"
#include "io/grids/grib.h"

static int octets(const unsigned char *section, int first, int count)
{
    return (int)wk_big_endian(section + first - 1, count);
}

/* A sign and a magnitude; NaN if every bit is set. */
static double signed_octets(const unsigned char *section, int first, int count)
{
    const int64_t bits = wk_big_endian(section + first - 1, count),
                  sign = (int64_t)1 << (8 * count - 1);
    return bits == 2 * sign - 1 ? NAN : (double)(bits & sign ? sign - bits : bits);
}

static double scaled(const unsigned char *section, int first)
{
    return signed_octets(section, first + 1, 4) /
           pow(10, wk_given_or(signed_octets(section, first, 1), 0));
}

/* Code table 4.4, and GRIB 1's table 4. */
static double unit_s(int unit, int edition)
{
    static const double units_s[] = {60, 3600, 86400, [10] = 10800, 21600, 43200, 900, 1800};
    if (unit == (edition == 1 ? 254 : 13))
        return 1;
    return unit < WK_COUNT(units_s) && units_s[unit] > 0 ? units_s[unit] : NAN;
}

static double date_s(int year, const unsigned char *from_month)
{
    return wk_midnight_s(year, from_month[0], from_month[1]) + 3600.0 * from_month[2] +
           60.0 * from_month[3];
}

static wk_grib_product product_of_1(const unsigned char *section)
{
    const int table = octets(section, 4, 1), centre = octets(section, 5, 1);
    const bool is_ecmwf = (centre == 98 || octets(section, 26, 1) == 98) && table >= 128;
    wk_grib_product product = {
        .code = {.centre = centre,
                 .discipline = is_ecmwf ? WK_GRIB_ECMWF_TABLES : WK_GRIB_WMO_TABLES,
                 .category = table,
                 .number = octets(section, 9, 1)},
        .process = octets(section, 6, 1),
        .run_s = date_s(100 * (octets(section, 25, 1) - 1) + octets(section, 13, 1), section + 13),
        .wave_um = NAN,
    };
    wk_grib_translate_1(octets(section, 10, 1), octets(section, 11, 2), &product.code);

    const double unit = unit_s(octets(section, 18, 1), 1);
    const int kind = octets(section, 21, 1);
    const int lead = kind == 1 ? 0 : octets(section, 19, kind == 10 ? 2 : 1);
    product.start_s = product.end_s = product.run_s + (lead ? lead * unit : 0);
    if (kind >= 2 && kind <= 4) {
        product.end_s = product.run_s + octets(section, 20, 1) * unit;
        product.statistic = kind == 4 ? WK_GRID_SUM : WK_GRID_MEAN;
    }
    product.is_plain = kind <= 4 || kind == 10;
    product.has_coefficients = section[7] & 0x80 && section[octets(section, 1, 3) + 3] > 0;
    return product;
}

/* Where each template has what varies between them; 0 if it has none. Others are of probabilities,
 * percentiles and the like. */
static const struct layout {
    int number, length;
    int lead, surface, derivation, statistic, wave;
} LAYOUTS[] = {
    {0, 34, 18, 23, 0, 0, 0},  {1, 37, 18, 23, 0, 0, 0},   {2, 36, 18, 23, 35, 0, 0},
    {8, 58, 18, 23, 0, 47, 0}, {11, 61, 18, 23, 0, 50, 0}, {12, 60, 18, 23, 35, 49, 0},
    {15, 37, 18, 23, 0, 0, 0}, {30, 24, 0, 0, 0, 0, 20},   {31, 25, 0, 0, 0, 0, 21},
    {32, 34, 18, 0, 0, 0, 30},
};

static wk_grib_product product_of_2(const unsigned char *message, const unsigned char *section)
{
    const unsigned char *identity = message + 16;
    wk_grib_product product = {
        .code = {octets(identity, 6, 2), octets(message, 7, 1), octets(section, 10, 1),
                 octets(section, 11, 1), 255, 255, 0, 0},
        .run_s = date_s(octets(identity, 13, 2), identity + 14),
        .wave_um = NAN,
        .has_coefficients = octets(section, 6, 2) > 0,
    };
    const struct layout *at = LAYOUTS, *end = LAYOUTS + WK_COUNT(LAYOUTS);
    while (at < end && at->number != octets(section, 8, 2))
        at++;
    if (at == end || wk_big_endian(section, 4) < at->length)
        return product;
    const double lead = at->lead ? wk_given_or(signed_octets(section, at->lead + 1, 4), 0) : 0;
    product.process = octets(section, 14, 1);
    product.start_s = product.end_s =
        product.run_s + (lead != 0 ? lead * unit_s(octets(section, at->lead, 1), 2) : 0);
    product.is_plain = !at->derivation || octets(section, at->derivation, 1) <= 1;
    if (at->surface) {
        product.code.surface = octets(section, at->surface, 1);
        product.code.level = scaled(section, at->surface + 1);
        product.code.second_surface = octets(section, at->surface + 6, 1);
        product.code.second_level = scaled(section, at->surface + 7);
    }
    if (at->statistic) {
        /* NCEP has left that of its means missing. */
        const int statistic = octets(section, at->statistic, 1);
        product.is_plain &= statistic <= 1 || statistic == 255;
        product.statistic = statistic == 1 ? WK_GRID_SUM : WK_GRID_MEAN;
        product.end_s += signed_octets(section, at->statistic + 3, 4) *
                         unit_s(octets(section, at->statistic + 2, 1), 2);
    }
    if (at->wave)
        product.wave_um = 1e6 / scaled(section, at->wave);
    return product;
}

wk_grib_product wk_grib_product_of(const wk_grib_bytes *message)
{
    return message->bytes[7] == 1 ? product_of_1(message->bytes + 8)
                                  : product_of_2(message->bytes, message->bytes + message->product);
}
