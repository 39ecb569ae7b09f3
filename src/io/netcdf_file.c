#include "io/netcdf_file.h"

#include "base/error.h"
#include "base/numbers.h"
#include "io/netcdf_classic.h"

#include <errno.h>
#include <netcdf.h>
#include <netcdf_mem.h>
#include <stdio.h>
#include <string.h>
#include <udunits2.h>

#define DAMAGED "the file is damaged or cut short"

static double bytes_of(int id, nc_type type)
{
    size_t bytes = 0;
    nc_inq_type(id, type, NULL, &bytes);
    return (double)bytes;
}

bool wk_is_netcdf(const char *bytes, size_t size)
{
    return size >= 4 && (memcmp(bytes, "CDF\1", 4) == 0 || memcmp(bytes, "CDF\2", 4) == 0 ||
                         memcmp(bytes, "CDF\5", 4) == 0 || memcmp(bytes, "\211HDF", 4) == 0);
}

static wk_status check_header(const char *path, char *bytes, size_t size, wk_error *err)
{
    FILE *stream = path ? fopen(path, "rbe") : fmemopen(bytes, size, "rb");
    if (!stream)
        return WK_FAIL(err, WK_ERR_INPUT, "cannot be read: %s", strerror(errno));
    const wk_status status = wk_netcdf_classic_check(stream, size);
    fclose(stream);
    if (status == WK_ERR_MEMORY)
        return WK_FAIL_MEMORY(err);
    return status == WK_OK ? WK_OK : WK_FAIL(err, status, "cannot be read: " DAMAGED);
}

wk_status wk_netcdf_open_data(const char *path, char *bytes, size_t size, wk_netcdf *file,
                              wk_error *err)
{
    *file = (wk_netcdf){.id = -1, .err = err};
    WK_TRY(check_header(path, bytes, size, err));
    int id;
    WK_TRY(wk_netcdf_check(
        file, NC_GLOBAL,
        path ? nc_open(path, NC_NOWRITE, &id)
             : nc_open_mem("memory", NC_NOWRITE, size + WK_NETCDF_SLACK_BYTES, bytes, &id)));
    file->id = id;
    return WK_OK;
}

wk_status wk_netcdf_load_units(wk_netcdf *file)
{
    const ut_error_message_handler handler = ut_set_error_message_handler(ut_ignore);
    file->units = ut_read_xml(NULL);
    ut_set_error_message_handler(handler);
    return file->units
               ? WK_OK
               : WK_FAIL(file->err, WK_ERR_INPUT, "cannot be read without UDUNITS' table of units");
}

wk_status wk_netcdf_open(const char *path, size_t size, wk_netcdf *file, wk_error *err)
{
    WK_TRY(wk_netcdf_open_data(path, NULL, size, file, err));
    return wk_netcdf_load_units(file);
}

void wk_netcdf_close(wk_netcdf *file)
{
    if (file->id >= 0)
        nc_close(file->id);
    if (file->units)
        ut_free_system(file->units);
}

wk_status wk_netcdf_check(const wk_netcdf *file, int variable, int result)
{
    if (result == NC_NOERR)
        return WK_OK;
    return WK_FAIL(file->err, WK_ERR_INPUT, "%s%scannot be read: %s",
                   wk_netcdf_name(file, variable).text, variable == NC_GLOBAL ? "" : " ",
                   result == NC_EHDFERR ? DAMAGED : nc_strerror(result));
}

wk_netcdf_text wk_netcdf_name(const wk_netcdf *file, int variable)
{
    wk_netcdf_text name = {""};
    if (variable != NC_GLOBAL)
        nc_inq_varname(file->id, variable, name.text);
    return name;
}

wk_netcdf_text wk_netcdf_attribute(const wk_netcdf *file, int variable, const char *name)
{
    wk_netcdf_text value = {""};
    nc_type type;
    size_t length;
    char *string;
    if (nc_inq_att(file->id, variable, name, &type, &length) != NC_NOERR)
        return value;
    if (type == NC_CHAR && length < sizeof value.text) {
        nc_get_att_text(file->id, variable, name, value.text);
    } else if (type == NC_STRING && length == 1 &&
               nc_get_att_string(file->id, variable, name, &string) == NC_NOERR) {
        snprintf(value.text, sizeof value.text, "%s", string ? string : "");
        nc_free_string(1, &string);
    }
    ut_trim(value.text, UT_UTF8);
    return value;
}

/* Leaves the values alone unless the attribute has that many. */
static void read_numbers(const wk_netcdf *file, int variable, const char *name, size_t count,
                         double *values)
{
    size_t length;
    if (nc_inq_attlen(file->id, variable, name, &length) == NC_NOERR && length == count)
        nc_get_att_double(file->id, variable, name, values);
}

double wk_netcdf_number(const wk_netcdf *file, int variable, const char *name, double otherwise)
{
    read_numbers(file, variable, name, 1, &otherwise);
    return otherwise;
}

int wk_netcdf_find(const wk_netcdf *file, const char *names)
{
    int count = 0;
    nc_inq_nvars(file->id, &count);
    for (int variable = 0; variable < count; variable++)
        if (wk_is_listed(wk_netcdf_name(file, variable).text, names))
            return variable;
    for (int variable = 0; variable < count; variable++)
        if (wk_is_listed(wk_netcdf_attribute(file, variable, "standard_name").text, names))
            return variable;
    return -1;
}

bool wk_netcdf_convert(const wk_netcdf *file, const char *stated, const char *unit, double *scale,
                       double *offset)
{
    const ut_error_message_handler handler = ut_set_error_message_handler(ut_ignore);
    ut_unit *from = ut_parse(file->units, stated, UT_UTF8);
    ut_unit *to = ut_parse(file->units, unit, UT_UTF8);
    cv_converter *converter = from && to ? ut_get_converter(from, to) : NULL;
    *offset = converter ? cv_convert_double(converter, 0.0) : NAN;
    *scale = converter ? cv_convert_double(converter, 1.0) - *offset : NAN;
    cv_free(converter);
    ut_free(from);
    ut_free(to);
    ut_set_error_message_handler(handler);
    /* UDUNITS also converts a unit into its reciprocal. */
    return isfinite(*scale);
}

double wk_netcdf_factor(const wk_netcdf *file, int variable, const char *unit)
{
    wk_netcdf_text stated = wk_netcdf_attribute(file, variable, "units");
    if (!*stated.text)
        return 1.0;
    char *epoch = strcasestr(stated.text, " since ");
    if (epoch)
        *epoch = '\0';
    double scale, offset;
    return wk_netcdf_convert(file, stated.text, unit, &scale, &offset) && offset == 0.0 ? scale
                                                                                        : NAN;
}

wk_netcdf_coding wk_netcdf_coding_of(const wk_netcdf *file, int variable, double factor)
{
    /* What was never written. Bytes use their whole range. */
    static const double fills[] = {[NC_NAT] = NAN,
                                   [NC_BYTE] = NAN,
                                   [NC_CHAR] = NAN,
                                   [NC_SHORT] = NC_FILL_SHORT,
                                   [NC_INT] = NC_FILL_INT,
                                   [NC_FLOAT] = NC_FILL_FLOAT,
                                   [NC_DOUBLE] = NC_FILL_DOUBLE,
                                   [NC_UBYTE] = NAN};
    nc_type type = NC_NAT;
    nc_inq_vartype(file->id, variable, &type);
    double range[2] = {-INFINITY, INFINITY};
    read_numbers(file, variable, "valid_range", 2, range);
    const bool is_unsigned =
        wk_is_listed(wk_netcdf_attribute(file, variable, "_Unsigned").text, "true");
    wk_netcdf_coding coding = {
        .fill = wk_netcdf_number(file, variable, "_FillValue",
                                 type < WK_COUNT(fills) && !is_unsigned ? fills[type] : NAN),
        .missing = wk_netcdf_number(file, variable, "missing_value", NAN),
        .lowest = wk_netcdf_number(file, variable, "valid_min", range[0]),
        .highest = wk_netcdf_number(file, variable, "valid_max", range[1]),
        .wrap = is_unsigned ? exp2(8.0 * bytes_of(file->id, type)) : 0.0,
        .scale = factor * wk_netcdf_number(file, variable, "scale_factor", 1.0),
        .offset = factor * wk_netcdf_number(file, variable, "add_offset", 0.0),
    };
    coding.highest += coding.highest < 0.0 ? coding.wrap : 0.0;
    if (type == NC_FLOAT)
        coding.missing = (float)coding.missing; /* which is often written as a double */
    return coding;
}
