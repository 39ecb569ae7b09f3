/* The body of a PLY file. */
#include "base/error.h"
#include "base/numbers.h"
#include "base/quantity.h"
#include "models/boxes/ply.h"
#include "models/boxes/ply_header.h"
#include "volumes/particle_cloud.h"

#include <float.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
#define SPACES " \t\r\n"

/* Particles that are a radius apart add up to about twice their density: that of cumulus. */
#define USUAL_DENSITY_PER_M 0.03
#define LONE_RADIUS_M 100.0

typedef struct reader {
    wk_ply_header header;
    const char *next, *end;
    const wk_ply_element *element;
    size_t row;
    wk_error *err;
} reader;

static wk_status fail_short(const reader *r)
{
    return WK_FAIL(r->err, WK_ERR_INPUT, "is cut short in %s %zu; expected %.0f of them",
                   r->element->name, r->row, r->element->count);
}

static double binary_value(const char *bytes, const wk_ply_type *type, bool is_big_endian)
{
    uint64_t bits = 0;
    for (int i = 0; i < type->bytes; i++)
        bits = bits << 8 | (unsigned char)bytes[is_big_endian ? i : type->bytes - 1 - i];
    const union {
        uint32_t bits;
        float real;
    } narrow = {(uint32_t)bits};
    const union {
        uint64_t bits;
        double real;
    } wide = {bits};
    if (type->is_real)
        return type->bytes == 4 ? narrow.real : wide.real;
    const uint64_t sign = type->is_signed ? (uint64_t)1 << (8 * type->bytes - 1) : 0;
    return bits & sign ? -1.0 - (double)(~bits & (sign - 1)) : (double)bits;
}

/* With no place for the value, it is only passed over, and need not be a number. */
static wk_status read_value(reader *r, const wk_ply_type *type, double *value)
{
    if (r->header.encoding != WK_PLY_ASCII) {
        if (r->end - r->next < type->bytes)
            return fail_short(r);
        if (value)
            *value = binary_value(r->next, type, r->header.encoding == WK_PLY_BIG_ENDIAN);
        r->next += type->bytes;
        return WK_OK;
    }
    const char *word = r->next + strspn(r->next, BLANKS);
    r->next = word + strcspn(word, SPACES);
    if (word == r->end)
        return fail_short(r);
    if (word == r->next)
        return WK_FAIL(r->err, WK_ERR_INPUT, "%s %zu has too few values; expected %d on its line",
                       r->element->name, r->row, r->element->property_count);
    if (value && wk_scan_number(word, value) != r->next)
        return WK_FAIL(r->err, WK_ERR_INPUT, "%s %zu has %.*s; expected a number", r->element->name,
                       r->row, r->next - word < 40 ? (int)(r->next - word) : 40, word);
    return WK_OK;
}

static wk_status skip_list(reader *r, const wk_ply_property *property)
{
    double count;
    WK_TRY(read_value(r, property->count_type, &count));
    if (!(count >= 0.0 && count <= (double)(r->end - r->next)))
        return WK_FAIL(r->err, WK_ERR_INPUT,
                       "%s %zu has a list of %g values; expected no more than the file holds",
                       r->element->name, r->row, count);
    for (size_t i = 0; i < (size_t)count; i++)
        WK_TRY(read_value(r, property->type, NULL));
    return WK_OK;
}

/* Whole numbers are sRGB, as other programs write them: 16 bits if unsigned and that wide, else 8.
 */
static double linear_colour(double value, const wk_ply_type *type)
{
    if (type->is_real)
        return value;
    return wk_linear_from_srgb(value / (type->bytes == 2 && !type->is_signed ? 65535.0 : 255.0));
}

static wk_status read_row(reader *r, double values[WK_PLY_UNUSED])
{
    const bool is_ascii = r->header.encoding == WK_PLY_ASCII;
    r->next += is_ascii ? strspn(r->next, SPACES) : 0;
    for (int i = 0; i < r->element->property_count; i++) {
        const wk_ply_property *property = &r->element->properties[i];
        double *value = property->field == WK_PLY_UNUSED ? NULL : &values[property->field];
        WK_TRY(property->count_type ? skip_list(r, property)
                                    : read_value(r, property->type, value));
        if (value && property->field >= WK_PLY_RED && property->field <= WK_PLY_BLUE)
            *value = linear_colour(*value, property->type);
    }
    if (is_ascii && !strchr("\r\n", r->next[strspn(r->next, BLANKS)]))
        return WK_FAIL(r->err, WK_ERR_INPUT, "%s %zu has too many values; expected %d on its line",
                       r->element->name, r->row, r->element->property_count);
    return WK_OK;
}

/* Too large a value stays one, for the particle cloud to refuse. */
static float narrowed(double value)
{
    return fabs(value) > FLT_MAX ? (float)copysign(INFINITY, value) : (float)value;
}

static wk_cloud_particle particle_of(const double values[WK_PLY_UNUSED])
{
    const double cloud = values[WK_PLY_CLOUD];
    wk_cloud_particle p = {.radius_m = narrowed(values[WK_PLY_RADIUS]),
                           .density_per_m = narrowed(values[WK_PLY_DENSITY]),
                           .cloud = fabs(cloud) <= INT32_MAX ? (int)cloud : -1};
    for (int a = 0; a < 3; a++) {
        p.centre_m[a] = narrowed(values[WK_PLY_X + a]);
        p.colour[a] = narrowed(values[WK_PLY_RED + a]);
    }
    return p;
}

/* Each row takes a byte at least, so no count makes this slow. */
static wk_status read_body(reader *r, wk_cloud_particle *particles)
{
    const wk_ply_header *header = &r->header;
    double values[WK_PLY_UNUSED] = {0, 0, 0, LONE_RADIUS_M, USUAL_DENSITY_PER_M, 1, 1, 1, 0};
    for (int e = 0; e < header->element_count; e++) {
        r->element = &header->elements[e];
        const size_t rows = r->element->property_count ? (size_t)r->element->count : 0;
        for (r->row = 0; r->row < rows; r->row++) {
            WK_TRY(read_row(r, values));
            if (r->element == header->vertices)
                particles[r->row] = particle_of(values);
        }
    }
    r->next += strspn(r->next, SPACES);
    if (r->next < r->end)
        return WK_FAIL(r->err, WK_ERR_INPUT,
                       "has %td bytes after all that its header counts; expected none",
                       r->end - r->next);
    return WK_OK;
}

/* The side of the cubes, one to a particle, that would fill the box around their centres. */
static double spacing_m(const wk_cloud_particle *particles, int count)
{
    double sides_m[3], spacing = 1.0;
    for (int a = 0; a < 3; a++) {
        float low_m = INFINITY, high_m = -INFINITY;
        for (int i = 0; i < count; i++) {
            low_m = fminf(low_m, particles[i].centre_m[a]);
            high_m = fmaxf(high_m, particles[i].centre_m[a]);
        }
        sides_m[a] = high_m - low_m;
    }
    if (!(sides_m[0] + sides_m[1] + sides_m[2] > 0.0))
        return LONE_RADIUS_M;
    for (int i = 0; i < 100; i++)
        spacing =
            cbrt((sides_m[0] + spacing) * (sides_m[1] + spacing) * (sides_m[2] + spacing) / count);
    return wk_clamp(spacing, WK_PARTICLE_MIN_RADIUS_M, WK_PARTICLE_MAX_RADIUS_M);
}

static void assume_the_rest(const wk_ply_header *header, wk_cloud_particle *particles, int count,
                            wk_note_list *assumed)
{
    if (!header->has[WK_PLY_RADIUS]) {
        const float radius_m = (float)spacing_m(particles, count);
        for (int i = 0; i < count; i++)
            particles[i].radius_m = radius_m;
        if (assumed)
            wk_note(assumed, "radius of the particles: %.3g m, from their spacing", radius_m);
    }
    if (!header->has[WK_PLY_DENSITY] && assumed)
        wk_note(assumed, "density of the particles: %g per metre, as in cumulus",
                USUAL_DENSITY_PER_M);
}

wk_status wk_ply_decode(const char *bytes, size_t size, wk_note_list *assumed,
                        wk_particle_cloud **out, wk_error *err)
{
    *out = NULL;
    reader r = {.end = bytes + size, .err = err};
    WK_TRY(wk_ply_read_header(bytes, size, &r.header, err));
    WK_TRY(wk_particle_cloud_check_count(r.header.vertices->count, err));
    const wk_particle_cloud_desc desc = {.count = (int)r.header.vertices->count,
                                         .radius_um = r.header.radius_um};
    wk_cloud_particle *particles = calloc((size_t)desc.count + 1, sizeof *particles);
    if (!particles)
        return WK_FAIL_MEMORY(err);
    r.next = r.header.body;
    const wk_status status = read_body(&r, particles);
    if (status != WK_OK) {
        free(particles);
        return status;
    }
    assume_the_rest(&r.header, particles, desc.count, assumed);
    return wk_particle_cloud_adopt(&desc, particles, out, err);
}
