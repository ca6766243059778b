/*
 * Reads the records that centroid, blobs and spots leave on frames. This header is all that it
 * takes, in C or C++; it needs libavutil and nothing else. doc/records.md has the bytes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_LAVFI_VISION_H
#define LFV_LAVFI_VISION_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <libavutil/error.h>
#include <libavutil/frame.h>

#define LFV_RECORD_UUID          "\x6b\x1f\x52\xc7\x9d\x3a\x4e\x85\xb1\x64\x2c\xe9\x70\x0d\xa8\x36"
#define LFV_RECORD_VERSION       3 /* the latest */
#define LFV_RECORD_HEADER_SIZE   72
#define LFV_RECORD_OBJECT_SIZE   144 /* in version 1 */
#define LFV_RECORD_OBJECT_SIZE_2 160
#define LFV_RECORD_OBJECT_SIZE_3 200
#define LFV_RECORD_MAX_SIZE      (512 * 1024)
#define LFV_RECORD_NO_OUTLINE    UINT32_MAX

enum LFVRecordKind {
    LFV_RECORD_CENTROID = 1,
    LFV_RECORD_BLOBS = 2,
};

enum LFVRecordFlag {
    LFV_RECORD_TRACKED = 1,     /**< ids last from frame to frame */
    LFV_RECORD_PROJECTIONS = 2, /**< the column sums and row sums are there */
    LFV_RECORD_REGIONS = 4,     /**< objects have a region */
    LFV_RECORD_MERGED = 8,      /**< objects say whether they share a blob */
    LFV_RECORD_SHAPE = 16,      /**< objects have a perimeter and a hull_area */
    LFV_RECORD_OUTLINES = 32,   /**< objects have an outline */
    LFV_RECORD_INTENSITY = 64,  /**< objects have a min, a mean and a max */
};

/** A checked view of a record's bytes. It is valid for as long as they are. */
typedef struct LFVRecord {
    const uint8_t *data;
    int kind;
    uint32_t flags;
    int width, height; /**< of the picture that the coordinates are in */
    int depth;         /**< bits in a level */
    int nb_objects;    /**< for a centroid, 1 if it was found, or the regions in which it was */
    uint32_t left_out; /**< blobs within the area limits that are not listed */
    double threshold;
    uint64_t area;          /**< of a centroid */
    int32_t peak_x, peak_y; /**< of a centroid that was found, and has no regions */
    int version;
    size_t object_size;
    uint32_t outlines_left_out; /**< of listed objects, for want of room */
    uint32_t nb_points;         /**< in all outlines */
    const uint8_t *points;
} LFVRecord;

/** high * 2^64 + low */
typedef struct LFVRecordWide {
    uint64_t low;
    int64_t high;
} LFVRecordWide;

typedef struct LFVRecordObject {
    int64_t id;
    int32_t x1, y1, x2, y2; /**< inclusive */
    uint64_t area, mass;
    int64_t m10, m01;            /**< exact sums of weight times x, and y */
    LFVRecordWide m20, m11, m02; /**< and times xx, xy, yy */
    double x, y, angle, major, minor;
    int32_t region;              /**< its number, or 0 */
    int32_t merged;              /**< 1 if it shares a blob with others */
    int32_t peak_x, peak_y;      /**< of a centroid */
    double perimeter, hull_area; /**< NaN if they are not known */
    double mean;                 /**< of the second input; NaN if it is not known */
    uint32_t min, max;
    uint32_t outline_length; /**< its points, even if it is left out; 0 if it is not known */
    uint32_t outline_first;  /**< among the record's points, or LFV_RECORD_NO_OUTLINE */
} LFVRecordObject;

static inline uint64_t lfv_record_integer(const uint8_t *at, int bytes)
{
    uint64_t value = 0;

    while (bytes--)
        value = value << 8 | at[bytes];
    return value;
}

static inline double lfv_record_real(const uint8_t *at)
{
    uint64_t bits = lfv_record_integer(at, 8);
    double value;

    memcpy(&value, &bits, sizeof(value));
    return value;
}

/** The bytes at the start of a payload that are x265's UUID, which it puts before any other. */
static inline size_t lfv_record_wrapping(const uint8_t *data, size_t size)
{
    size_t skipped = 0;

    while (size - skipped >= 32 &&
           !memcmp(data + skipped,
                   "\x2c\xa2\xde\x09\xb5\x17\x47\xdb\xbb\x55\xa4\xfe\x7f\xc2\xfc\x4e", 16))
        skipped += 16;
    return skipped;
}

/** The kind that these bytes claim to be, in any version; 0 if they are someone else's. */
static inline int lfv_record_kind(const uint8_t *data, size_t size)
{
    size_t at = lfv_record_wrapping(data, size);

    return size - at >= 20 && !memcmp(data + at, LFV_RECORD_UUID, 16)
               ? (int)lfv_record_integer(data + at + 18, 2)
               : 0;
}

static inline size_t lfv_record_object_size(int version)
{
    return version == 1   ? LFV_RECORD_OBJECT_SIZE
           : version == 2 ? LFV_RECORD_OBJECT_SIZE_2
                          : LFV_RECORD_OBJECT_SIZE_3;
}

/** Whether the outlines that are there follow one another, and come to so many points. */
static inline int lfv_record_outlines_add_up(const uint8_t *objects, uint64_t count,
                                             uint64_t nb_points)
{
    uint64_t next = 0;

    for (; count; count--, objects += LFV_RECORD_OBJECT_SIZE_3) {
        const uint64_t first = lfv_record_integer(objects + 196, 4);

        if (first == LFV_RECORD_NO_OUTLINE)
            continue;
        if (first != next)
            return 0;
        next += lfv_record_integer(objects + 192, 4);
    }
    return next == nb_points;
}

/**
 * Checks the payload of an unregistered SEI message, from its UUID on.
 * @return 0; AVERROR(ENOENT) if it is someone else's; AVERROR_PATCHWELCOME if it is of a later
 *         version; AVERROR_INVALIDDATA if it is cut short or does not add up
 */
static inline int lfv_record_parse(LFVRecord *record, const uint8_t *data, size_t size)
{
    uint64_t version, flags, width, height, depth, count, object_size, expected, nb_points = 0;
    int kind = lfv_record_kind(data, size);
    size_t skipped = lfv_record_wrapping(data, size);

    if (skipped) {
        data += skipped;
        size -= skipped;
    }
    memset(record, 0, sizeof(*record));
    if (size < 16 || memcmp(data, LFV_RECORD_UUID, 16) != 0)
        return AVERROR(ENOENT);
    version = size < 18 ? 0 : lfv_record_integer(data + 16, 2);
    if (version > LFV_RECORD_VERSION)
        return AVERROR_PATCHWELCOME;
    if (!version || size < LFV_RECORD_HEADER_SIZE || size > LFV_RECORD_MAX_SIZE)
        return AVERROR_INVALIDDATA;
    flags = lfv_record_integer(data + 24, 4);
    width = lfv_record_integer(data + 28, 4);
    height = lfv_record_integer(data + 32, 4);
    depth = lfv_record_integer(data + 36, 4);
    count = lfv_record_integer(data + 40, 4);
    if (version == 1)
        flags &= ~(uint64_t)(LFV_RECORD_REGIONS | LFV_RECORD_MERGED);
    if (version < 3)
        flags &= ~(uint64_t)(LFV_RECORD_SHAPE | LFV_RECORD_OUTLINES | LFV_RECORD_INTENSITY);
    object_size = lfv_record_object_size((int)version);
    expected = LFV_RECORD_HEADER_SIZE + count * object_size +
               (flags & LFV_RECORD_PROJECTIONS ? 4 * (width + height) : 0);
    if (flags & LFV_RECORD_OUTLINES) {
        nb_points = expected + 8 <= size ? lfv_record_integer(data + expected + 4, 4) : 0;
        expected += 8 + 4 * nb_points;
    }
    if (size != expected || size != lfv_record_integer(data + 20, 4) || width - 1 >= INT32_MAX ||
        height - 1 >= INT32_MAX || depth - 1 >= 16 ||
        (kind != LFV_RECORD_BLOBS &&
         (kind != LFV_RECORD_CENTROID || (count > 1 && !(flags & LFV_RECORD_REGIONS)))))
        return AVERROR_INVALIDDATA;
    if (version > 2 && !lfv_record_outlines_add_up(data + LFV_RECORD_HEADER_SIZE, count, nb_points))
        return AVERROR_INVALIDDATA;

    if (flags & LFV_RECORD_OUTLINES) {
        record->nb_points = (uint32_t)nb_points;
        record->points = data + size - 4 * nb_points;
        record->outlines_left_out = (uint32_t)lfv_record_integer(record->points - 8, 4);
    }
    record->data = data;
    record->kind = kind;
    record->flags = (uint32_t)flags;
    record->width = (int)width;
    record->height = (int)height;
    record->depth = (int)depth;
    record->nb_objects = (int)count;
    record->left_out = (uint32_t)lfv_record_integer(data + 44, 4);
    record->threshold = lfv_record_real(data + 48);
    record->area = lfv_record_integer(data + 56, 8);
    record->peak_x = (int32_t)lfv_record_integer(data + 64, 4);
    record->peak_y = (int32_t)lfv_record_integer(data + 68, 4);
    record->version = (int)version;
    record->object_size = (size_t)object_size;
    return 0;
}

/** Finds a frame's record of one kind. Returns as lfv_record_parse(): AVERROR(ENOENT) for none. */
static inline int lfv_record_find(LFVRecord *record, const AVFrame *frame, int kind)
{
    for (int i = 0; i < frame->nb_side_data; i++) {
        const AVFrameSideData *sd = frame->side_data[i];

        if (sd->type == AV_FRAME_DATA_SEI_UNREGISTERED &&
            lfv_record_kind(sd->data, sd->size) == kind)
            return lfv_record_parse(record, sd->data, sd->size);
    }
    memset(record, 0, sizeof(*record));
    return AVERROR(ENOENT);
}

static inline LFVRecordWide lfv_record_wide(const uint8_t *at)
{
    LFVRecordWide wide = { lfv_record_integer(at, 8), (int64_t)lfv_record_integer(at + 8, 8) };

    return wide;
}

/** @return 0, or AVERROR(ERANGE) unless 0 <= index < record->nb_objects */
static inline int lfv_record_object(LFVRecordObject *object, const LFVRecord *record, int index)
{
    const uint8_t *at;

    memset(object, 0, sizeof(*object));
    object->perimeter = object->hull_area = object->mean = NAN;
    object->outline_first = LFV_RECORD_NO_OUTLINE;
    if (index < 0 || index >= record->nb_objects)
        return AVERROR(ERANGE);
    at = record->data + LFV_RECORD_HEADER_SIZE + (size_t)index * record->object_size;
    object->id = (int64_t)lfv_record_integer(at, 8);
    object->x1 = (int32_t)lfv_record_integer(at + 8, 4);
    object->y1 = (int32_t)lfv_record_integer(at + 12, 4);
    object->x2 = (int32_t)lfv_record_integer(at + 16, 4);
    object->y2 = (int32_t)lfv_record_integer(at + 20, 4);
    object->area = lfv_record_integer(at + 24, 8);
    object->mass = lfv_record_integer(at + 32, 8);
    object->m10 = (int64_t)lfv_record_integer(at + 40, 8);
    object->m01 = (int64_t)lfv_record_integer(at + 48, 8);
    object->m20 = lfv_record_wide(at + 56);
    object->m11 = lfv_record_wide(at + 72);
    object->m02 = lfv_record_wide(at + 88);
    object->x = lfv_record_real(at + 104);
    object->y = lfv_record_real(at + 112);
    object->angle = lfv_record_real(at + 120);
    object->major = lfv_record_real(at + 128);
    object->minor = lfv_record_real(at + 136);
    if (record->version == 1) {
        object->peak_x = record->peak_x;
        object->peak_y = record->peak_y;
        return 0;
    }
    object->region = (int32_t)lfv_record_integer(at + 144, 4);
    object->merged = (int32_t)lfv_record_integer(at + 148, 4);
    object->peak_x = (int32_t)lfv_record_integer(at + 152, 4);
    object->peak_y = (int32_t)lfv_record_integer(at + 156, 4);
    if (record->version == 2)
        return 0;
    object->perimeter = lfv_record_real(at + 160);
    object->hull_area = lfv_record_real(at + 168);
    object->mean = lfv_record_real(at + 176);
    object->min = (uint32_t)lfv_record_integer(at + 184, 4);
    object->max = (uint32_t)lfv_record_integer(at + 188, 4);
    object->outline_length = (uint32_t)lfv_record_integer(at + 192, 4);
    object->outline_first = (uint32_t)lfv_record_integer(at + 196, 4);
    return 0;
}

/**
 * Reads a point of an object's outline, in the picture's coordinates.
 * @return 0, or AVERROR(ERANGE) past its last point, or if the record does not have it
 */
static inline int lfv_record_outline_point(int64_t *x, int64_t *y, const LFVRecord *record,
                                           const LFVRecordObject *object, uint32_t index)
{
    const uint64_t point = (uint64_t)object->outline_first + index;

    *x = *y = 0;
    if (index >= object->outline_length || point >= record->nb_points)
        return AVERROR(ERANGE);
    *x = object->x1 + (int64_t)lfv_record_integer(record->points + 4 * point, 2);
    *y = object->y1 + (int64_t)lfv_record_integer(record->points + 4 * point + 2, 2);
    return 0;
}

static inline int64_t lfv_record_sum(const LFVRecord *record, int skip, int index, int count)
{
    size_t start = LFV_RECORD_HEADER_SIZE + (size_t)record->nb_objects * record->object_size;

    if (!(record->flags & LFV_RECORD_PROJECTIONS) || index < 0 || index >= count)
        return AVERROR(ERANGE);
    return (int64_t)lfv_record_integer(record->data + start + 4 * ((size_t)skip + index), 4);
}

/** @return the sum of a column's weights, or AVERROR(ERANGE) if the record does not have it */
static inline int64_t lfv_record_column_sum(const LFVRecord *record, int x)
{
    return lfv_record_sum(record, 0, x, record->width);
}

/** @return the sum of a row's weights, or AVERROR(ERANGE) if the record does not have it */
static inline int64_t lfv_record_row_sum(const LFVRecord *record, int y)
{
    return lfv_record_sum(record, record->width, y, record->height);
}

#ifdef __cplusplus
}
#endif

#endif /* LFV_LAVFI_VISION_H */
