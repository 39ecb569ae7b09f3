/* The framing of GRIB 1 and 2 (WMO Manual on Codes, FM 92). Walking it here finds each field
 * without reading its data, and keeps a damaged length from ecCodes, which trusts them. */
#include "base/error.h"
#include "base/hash.h"
#include "io/grids/grib.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define MOST_MESSAGE_BYTES ((int64_t)1 << 30)

/* Code table 5.0. */
enum {
    SIMPLE = 0,
    GROUPS = 2,
    DIFFERENCES = 3,
    JPEG_2000 = 40,
    PNG = 41,
    CCSDS = 42
};

wk_status wk_grib_open(const wk_grid_file *file, wk_grib_source *source, wk_error *err)
{
    *source = (wk_grib_source){file, file->path ? open(file->path, O_RDONLY | O_CLOEXEC) : -1};
    return file->path && source->descriptor < 0 ? WK_FAIL(err, WK_ERR_INPUT, "%s", strerror(errno))
                                                : WK_OK;
}

void wk_grib_close(const wk_grib_source *source)
{
    if (source->descriptor >= 0)
        close(source->descriptor);
}

static bool read_at(const wk_grib_source *source, int64_t at, int64_t size, void *bytes)
{
    if (at < 0 || size < 0 || at + size > (int64_t)source->file->size)
        return false;
    if (source->descriptor >= 0)
        return pread(source->descriptor, bytes, (size_t)size, at) == size;
    memcpy(bytes, source->file->bytes + at, (size_t)size);
    return true;
}

/* Of up to 7 bytes; -1 past the end. */
static int64_t number_at(const wk_grib_source *source, int64_t at, int size)
{
    unsigned char bytes[8];
    return read_at(source, at, size, bytes) ? wk_big_endian(bytes, size) : -1;
}

static bool has_mark(const wk_grib_source *source, int64_t at, const char *mark)
{
    char bytes[4];
    return read_at(source, at, 4, bytes) && memcmp(bytes, mark, 4) == 0;
}

static wk_status fail_at(int64_t at, wk_error *err)
{
    return WK_FAIL(err, WK_ERR_INPUT, "the GRIB message at byte %lld " WK_GRIB_DAMAGED,
                   (long long)at);
}

/* Headings and padding may lie between messages. -1 if there is no other. */
static int64_t find_message(const wk_grib_source *source, int64_t at)
{
    char bytes[4096];
    const int64_t end = (int64_t)source->file->size;
    for (; at + 4 <= end; at += sizeof bytes - 3) {
        const int64_t size = end - at < (int64_t)sizeof bytes ? end - at : (int64_t)sizeof bytes;
        const char *mark =
            read_at(source, at, size, bytes) ? memmem(bytes, (size_t)size, "GRIB", 4) : NULL;
        if (mark)
            return at + (mark - bytes);
    }
    return -1;
}

static wk_status visit_edition_1(const wk_grib_source *source, int64_t start, int64_t *end,
                                 wk_grib_visit *visit, void *user, wk_error *err)
{
    const int64_t flags = number_at(source, start + 15, 1);
    const int64_t least[] = {28, 32, 6};
    int64_t at = start + 8, headers = 0;
    for (int section = 0; section < 3; section++) {
        const bool is_there = section == 0 || flags & (0x100 >> section);
        const int64_t length = is_there ? number_at(source, at, 3) : 0;
        if (is_there && length < least[section])
            return fail_at(start, err);
        at += length;
        headers = section < 2 ? at - start : headers;
    }
    int64_t length = number_at(source, start + 4, 3), data = number_at(source, at, 3);
    /* ECMWF counts the length of a large message in 120s. */
    if (length & 0x800000 && data < 120)
        length = (length & 0x7fffff) * 120 - data + 4;
    else if (data < 11 || at + data + 4 > start + length)
        return fail_at(start, err);
    *end = start + length;
    if (*end < at + 15 || !has_mark(source, *end - 4, "7777"))
        return fail_at(start, err);
    return visit(user, (int64_t[WK_GRID_ADDRESS_WORDS]){start, headers, length}, err);
}

static wk_status visit_edition_2(const wk_grib_source *source, int64_t start, int64_t *end,
                                 wk_grib_visit *visit, void *user, wk_error *err)
{
    static const int least[] = {0, 21, 5, 14, 11, 11, 6, 5};
    *end = start + number_at(source, start + 9, 7);
    if (*end < start + 41 || !has_mark(source, *end - 4, "7777"))
        return fail_at(start, err);
    int64_t address[WK_GRID_ADDRESS_WORDS] = {start}, last = 0, bitmap = 0;
    for (int64_t at = start + 16; at < *end - 4;) {
        const int64_t head = number_at(source, at, 5), length = head >> 8, section = head & 255;
        const bool follows = section == last + 1 || (last == 1 && section == 3) ||
                             (last == 7 && section >= 2 && section <= 4);
        if (!follows || section > 7 || length < least[section] || at + length > *end - 4 ||
            length > MOST_MESSAGE_BYTES)
            return fail_at(start, err);
        if (section >= 3)
            address[section - 2] = at;
        const int64_t indicator = section == 6 ? number_at(source, at + 5, 1) : -1;
        bitmap = indicator == 0 ? at : bitmap;
        if (indicator == 254 && bitmap)
            address[WK_GRIB_BITMAP] = bitmap;
        if (section == 7)
            WK_TRY(visit(user, address, err));
        last = section;
        at += length;
    }
    return last == 7 ? WK_OK : fail_at(start, err);
}

wk_status wk_grib_each_field(const wk_grib_source *source, wk_grib_visit *visit, void *user,
                             wk_error *err)
{
    for (int64_t start, end = 0; (start = find_message(source, end)) >= 0;) {
        const int64_t edition = number_at(source, start + 7, 1);
        end = start + 4;
        if (edition < 0)
            return fail_at(start, err);
        if (edition == 1 || edition == 2)
            WK_TRY((edition == 1 ? visit_edition_1 : visit_edition_2)(source, start, &end, visit,
                                                                      user, err));
    }
    return WK_OK;
}

/* libpng would print its complaint, and ecCodes trusts the picture's size. */
static bool is_sound_png(const unsigned char *png, int64_t size, int64_t value_count)
{
    if (size < 33 || memcmp(png, "\211PNG\r\n\032\n", 8) != 0 ||
        (double)wk_big_endian(png + 16, 4) * (double)wk_big_endian(png + 20, 4) !=
            (double)value_count)
        return size == 0;
    for (int64_t at = 8; at + 12 <= size;) {
        const int64_t length = wk_big_endian(png + at, 4);
        if (at + length + 12 > size || (int64_t)crc32(0, png + at + 4, (uInt)length + 4) !=
                                           wk_big_endian(png + at + 8 + length, 4))
            return false;
        if (memcmp(png + at + 4, "IEND", 4) == 0)
            return true;
        at += length + 12;
    }
    return false;
}

/* One plain component, of the right size (ITU-T T.800, A.5.1). */
static bool is_sound_jpeg(const unsigned char *bytes, int64_t size, int64_t value_count)
{
    const unsigned char *start = memmem(bytes, (size_t)size, "\xff\x4f\xff\x51", 4);
    if (!start || start + 45 > bytes + size)
        return size == 0;
    return (double)wk_big_endian(start + 8, 4) * (double)wk_big_endian(start + 12, 4) ==
               (double)value_count &&
           wk_big_endian(start + 16, 4) + wk_big_endian(start + 20, 4) == 0 &&
           wk_big_endian(start + 40, 2) == 1 && start[42] < 32 &&
           wk_big_endian(start + 43, 2) == 0x101;
}

/* Templates 5.0 to 5.42: the widths in bits, and the number of groups. */
static bool is_sound_packing(const unsigned char *packing, const unsigned char *data, int64_t count)
{
    const int64_t kind = wk_big_endian(packing + 9, 2), length = wk_big_endian(packing, 4);
    const int64_t size = wk_big_endian(data, 4) - 5;
    const int bits = length > 19 ? packing[19] : 255;
    switch (kind) {
    case SIMPLE:
        return bits <= 64;
    case GROUPS:
    case DIFFERENCES:
        return length >= (kind == GROUPS ? 47 : 49) && bits <= 32 &&
               wk_big_endian(packing + 31, 4) <= count && packing[35] + packing[36] <= 32 &&
               packing[46] <= 32 && (kind == GROUPS || packing[48] <= 4);
    case JPEG_2000:
        return bits == 0 || (bits <= 32 && is_sound_jpeg(data + 5, size, count));
    case PNG:
        return bits == 0 || (bits <= 32 && is_sound_png(data + 5, size, count));
    default:
        return kind != CCSDS || bits <= 32;
    }
}

/* Whether the counts of points, of the bitmap's set bits and of packed values agree. */
static bool is_consistent(const unsigned char *grid, const unsigned char *packing,
                          const unsigned char *bitmap, const unsigned char *data)
{
    const int64_t points = wk_big_endian(grid + 6, 4), packed = wk_big_endian(packing + 5, 4);
    int64_t present = points;
    if (bitmap[5] == 0) {
        if (8 * (wk_big_endian(bitmap, 4) - 6) < points)
            return false;
        for (int64_t i = 0; i < points; i++)
            present -= !(bitmap[6 + i / 8] & 0x80 >> i % 8);
    }
    return (bitmap[5] == 0 || bitmap[5] == 255) && packed == present &&
           is_sound_packing(packing, data, packed);
}

/* ecCodes may read on past damaged data, by as much as its values could take. Those pages of zeros
 * cost nothing unless it does. */
static wk_status allocate(wk_grib_bytes *message, int64_t size, int64_t points, wk_error *err)
{
    message->bytes =
        calloc((size_t)(size + 16 * (int64_t)fmin((double)points, WK_GRID_MOST_POINTS) + 4096), 1);
    message->size = (size_t)size;
    return message->bytes ? WK_OK : WK_FAIL_MEMORY(err);
}

static wk_status assemble_1(const wk_grib_source *source, const int64_t *address, bool has_data,
                            wk_grib_bytes *message, wk_error *err)
{
    const int64_t start = address[WK_GRIB_MESSAGE], headers = address[WK_GRIB_1_HEADERS];
    WK_TRY(allocate(message, has_data ? address[WK_GRIB_1_LENGTH] : headers, 0, err));
    if (!read_at(source, start, (int64_t)message->size, message->bytes))
        return fail_at(start, err);
    /* The grid's own description, without the levels' coefficients that only some fields have. */
    const int64_t grid = 8 + wk_big_endian(message->bytes + 8, 3);
    if (grid > headers)
        return fail_at(start, err);
    const int kind = message->bytes[grid + 5];
    message->grid_key = grid == headers ? message->bytes[14]
                                        : wk_hash(WK_HASH_START, message->bytes + grid + 5,
                                                  kind == 0 || kind == 4 || kind == 5 ? 23 : 37);
    return WK_OK;
}

wk_status wk_grib_assemble(const wk_grib_source *source,
                           const int64_t address[WK_GRID_ADDRESS_WORDS], bool has_data,
                           wk_grib_bytes *message, wk_error *err)
{
    *message = (wk_grib_bytes){0};
    if (!address[WK_GRIB_DATA])
        return assemble_1(source, address, has_data, message, err);
    /* The first is the indicator and the identification. Local sections are left out. */
    const int64_t start = address[WK_GRIB_MESSAGE];
    const int count = has_data ? WK_GRID_ADDRESS_WORDS : WK_GRIB_PACKING;
    int64_t offsets[WK_GRID_ADDRESS_WORDS + 1] = {0};
    for (int i = 0; i < count; i++) {
        const int64_t length = number_at(source, i ? address[i] : start + 16, 4);
        if (length < 5 || length > MOST_MESSAGE_BYTES)
            return fail_at(start, err);
        offsets[i + 1] = offsets[i] + length + (i ? 0 : 16);
    }
    WK_TRY(allocate(message, offsets[count] + 4,
                    has_data ? number_at(source, address[WK_GRIB_GRID] + 6, 4) : 0, err));
    unsigned char *bytes = message->bytes;
    for (int i = 0; i < count; i++)
        if (!read_at(source, address[i], offsets[i + 1] - offsets[i], bytes + offsets[i]))
            return fail_at(start, err);
    for (int i = 0; i < 8; i++)
        bytes[15 - i] = (unsigned char)((uint64_t)message->size >> 8 * i);
    for (int i = 0; i < 4; i++)
        bytes[offsets[count] + i] = '7';
    message->product = (size_t)offsets[WK_GRIB_PRODUCT];
    message->grid_key = wk_hash(WK_HASH_START, bytes + offsets[WK_GRIB_GRID],
                                (size_t)(offsets[WK_GRIB_PRODUCT] - offsets[WK_GRIB_GRID]));
    return !has_data ||
                   is_consistent(bytes + offsets[WK_GRIB_GRID], bytes + offsets[WK_GRIB_PACKING],
                                 bytes + offsets[WK_GRIB_BITMAP], bytes + offsets[WK_GRIB_DATA])
               ? WK_OK
               : fail_at(start, err);
}
