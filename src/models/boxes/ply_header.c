#include "models/boxes/ply_header.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/quantity.h"
#include "models/boxes/ply.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define MAX_WORDS 5
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static const wk_ply_type types[] = {
    {"char", "int8", 1, true, false},    {"uchar", "uint8", 1, false, false},
    {"short", "int16", 2, true, false},  {"ushort", "uint16", 2, false, false},
    {"int", "int32", 4, true, false},    {"uint", "uint32", 4, false, false},
    {"int64", "int64", 8, true, false},  {"uint64", "uint64", 8, false, false},
    {"float", "float32", 4, true, true}, {"double", "float64", 8, true, true},
};

static const char *const field_names[WK_PLY_UNUSED][3] = {
    {"x"},
    {"y"},
    {"z"},
    {"radius", "pscale"},
    {"density", "extinction"},
    {"red", "r", "diffuse_red"},
    {"green", "g", "diffuse_green"},
    {"blue", "b", "diffuse_blue"},
    {"cloud"},
};

typedef struct line {
    char text[256];               /* its start, as a comment may be any length */
    const char *words[MAX_WORDS]; /* empty past the last */
} line;

const char *wk_ply_field_name(wk_ply_field field)
{
    return field_names[field][0];
}

static bool is(const char *word, const char *name)
{
    return name && strcasecmp(word, name) == 0;
}

/* Returns where the line ends. */
static const char *split_line(const char *start, line *l)
{
    const size_t length = strcspn(start, "\r\n");
    const size_t kept = length < sizeof l->text ? length : sizeof l->text - 1;
    memcpy(l->text, start, kept);
    l->text[kept] = '\0';
    char *rest = l->text;
    for (int i = 0; i < MAX_WORDS; i++) {
        const char *word = strtok_r(NULL, " \t", &rest);
        l->words[i] = word ? word : "";
    }
    return start + length;
}

static wk_status read_format(const line *l, wk_ply_header *header, wk_error *err)
{
    static const char *const names[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    int index;
    double version;
    WK_TRY(wk_parse_choice("the format", l->words[1], names, WK_COUNT(names), &index, err));
    header->encoding = (wk_ply_encoding)index;
    if (!wk_scan_number(l->words[2], &version) || version != 1.0)
        return WK_FAIL(err, WK_ERR_INPUT, "the version is %.20s; expected 1.0", l->words[2]);
    return WK_OK;
}

static wk_status read_comment(const line *l, wk_ply_header *header, wk_error *err)
{
    double format;
    if (is(l->words[1], "welkin_radius_um"))
        return wk_parse_quantity(l->words[1], l->words[2], WK_MICRONS, 0.1, 1000.0,
                                 &header->radius_um, err);
    if (!is(l->words[1], "welkin_format"))
        return WK_OK;
    WK_TRY(wk_parse_quantity(l->words[1], l->words[2], WK_INTEGER, 1.0, 1e9, &format, err));
    if (format > WK_PLY_FORMAT)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "welkin_format is %.0f, from a later welkin; expected at most %d", format,
                       WK_PLY_FORMAT);
    return WK_OK;
}

static wk_status read_element(const line *l, wk_ply_header *header, wk_error *err)
{
    if (header->element_count == WK_PLY_MAX_ELEMENTS)
        return WK_FAIL(err, WK_ERR_INPUT, "there are too many elements; expected at most %d",
                       WK_PLY_MAX_ELEMENTS);
    wk_ply_element *element = &header->elements[header->element_count++];
    snprintf(element->name, sizeof element->name, "%.31s", l->words[1]);
    element->properties = header->properties + header->property_count;
    if (!header->vertices && is(element->name, "vertex"))
        header->vertices = element;
    return wk_parse_quantity("the count", l->words[2], WK_INTEGER, 0.0, 1e15, &element->count, err);
}

static wk_status read_type(const char *word, const wk_ply_type **type, wk_error *err)
{
    for (*type = types; *type < types + WK_COUNT(types); ++*type)
        if (is(word, (*type)->name) || is(word, (*type)->sized_name))
            return WK_OK;
    return WK_FAIL(err, WK_ERR_INPUT,
                   "the type is %.40s; expected char, uchar, short, ushort, int, uint, float or "
                   "double",
                   word);
}

static wk_ply_field field_named(const char *word)
{
    for (wk_ply_field field = 0; field < WK_PLY_UNUSED; field++)
        for (int i = 0; i < WK_COUNT(field_names[field]); i++)
            if (is(word, field_names[field][i]))
                return field;
    return WK_PLY_UNUSED;
}

static wk_status read_property(const line *l, wk_ply_header *header, wk_error *err)
{
    if (header->element_count == 0 || header->property_count == WK_PLY_MAX_PROPERTIES)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "this property has no place; expected at most %d, each after its element",
                       WK_PLY_MAX_PROPERTIES);
    wk_ply_element *element = &header->elements[header->element_count - 1];
    wk_ply_property *property = &header->properties[header->property_count++];
    element->property_count++;
    property->field = WK_PLY_UNUSED;
    if (is(l->words[1], "list")) {
        WK_TRY(read_type(l->words[2], &property->count_type, err));
        return read_type(l->words[3], &property->type, err);
    }
    WK_TRY(read_type(l->words[1], &property->type, err));
    const wk_ply_field field = field_named(l->words[2]);
    if (element != header->vertices || field == WK_PLY_UNUSED)
        return WK_OK;
    if (header->has[field])
        return WK_FAIL(err, WK_ERR_INPUT, "vertices have their %s twice; expected it once",
                       wk_ply_field_name(field));
    header->has[field] = true;
    property->field = field;
    return WK_OK;
}

static wk_status read_line(const line *l, wk_ply_header *header, wk_error *err)
{
    const char *keyword = l->words[0];
    if (is(keyword, "format"))
        return read_format(l, header, err);
    if (is(keyword, "comment") || is(keyword, "obj_info"))
        return read_comment(l, header, err);
    if (is(keyword, "element"))
        return read_element(l, header, err);
    if (is(keyword, "property"))
        return read_property(l, header, err);
    if (!*keyword)
        return WK_OK;
    return WK_FAIL(
        err, WK_ERR_INPUT,
        "it starts with %.40s; expected format, comment, element, property or end_header", keyword);
}

static wk_status check_whole(const wk_ply_header *header, bool has_format, wk_error *err)
{
    if (!has_format || !header->vertices)
        return WK_FAIL(err, WK_ERR_INPUT, "its header has no line \"%s\"; expected one",
                       has_format ? "element vertex" : "format");
    for (wk_ply_field field = WK_PLY_X; field <= WK_PLY_Z; field++)
        if (!header->has[field])
            return WK_FAIL(err, WK_ERR_INPUT, "its vertices have no %s; expected x, y and z",
                           wk_ply_field_name(field));
    return WK_OK;
}

wk_status wk_ply_read_header(const char *bytes, size_t size, wk_ply_header *header, wk_error *err)
{
    const char *start = bytes + (strncmp(bytes, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0);
    line l;
    const char *end = split_line(start + strspn(start, " \t\r\n"), &l);
    if (!is(l.words[0], "ply"))
        return WK_FAIL(err, WK_ERR_INPUT, "%s; expected a PLY file, whose first line is \"ply\"",
                       size ? "has an unknown format" : "is empty");
    /* Where lines end with CR alone, an LF after the last is the first byte of a binary body. */
    const bool ends_with_cr = end[0] == '\r' && end[1] != '\n';
    bool has_format = false;
    for (int number = 2; *end; number++) {
        start = end + 1 + (!ends_with_cr && end[0] == '\r' && end[1] == '\n');
        if (is(l.words[0], "end_header")) {
            header->body = start;
            return check_whole(header, has_format, err);
        }
        end = split_line(start, &l);
        has_format |= is(l.words[0], "format");
        wk_error cause;
        if (*end && !is(l.words[0], "end_header") && read_line(&l, header, &cause) != WK_OK)
            return WK_FAIL(err, WK_ERR_INPUT, "line %d: %.300s", number, cause.message);
    }
    return WK_FAIL(err, WK_ERR_INPUT, "is cut short or damaged; expected a line \"end_header\"");
}
