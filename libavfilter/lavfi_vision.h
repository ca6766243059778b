/*
 * Reads the records that the measuring filters leave on frames. This header is all that it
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
#define LFV_RECORD_VERSION       4 /* the latest */
#define LFV_RECORD_HEADER_SIZE   72
#define LFV_RECORD_OBJECT_SIZE   144 /* in version 1 */
#define LFV_RECORD_OBJECT_SIZE_2 160
#define LFV_RECORD_OBJECT_SIZE_3 200
#define LFV_RECORD_MAX_SIZE      (512 * 1024) /* of a record that an encoder is given */
#define LFV_RECORD_NO_OUTLINE    UINT32_MAX

/* Records before version 4 do not describe their columns. They have as many of these as fit. */
#define LFV_RECORD_EARLY_COLUMNS                                                                \
    "id:i8,x1:i4,y1:i4,x2:i4,y2:i4,area:u8,mass:u8,m10:i8,m01:i8,m20:i16,m11:i16,m02:i16,x:f8," \
    "y:f8,angle:f8,major:f8,minor:f8,region:i4,merged:i4,peak_x:i4,peak_y:i4,perimeter:f8,"     \
    "hull_area:f8,mean:f8,min:u4,max:u4,outline_length:u4,outline_first:u4"
/* The members of LFVRecordObject are those, and every centroid and blob has the first ones. */
#define LFV_RECORD_MEMBERS          28
#define LFV_RECORD_REQUIRED_MEMBERS 17

enum LFVRecordKind {
    LFV_RECORD_CENTROID = 1,
    LFV_RECORD_BLOBS = 2,     /**< of blobs, spots and match */
    LFV_RECORD_TRANSFORM = 3, /**< of register; read its columns with lfv_record_value() */
    LFV_RECORD_FLOW = 4,      /**< of piv; the same */
    LFV_RECORD_CORNERS = 5,   /**< of corners; the same */
};

enum LFVRecordFlag {
    LFV_RECORD_TRACKED = 1,          /**< ids last from frame to frame */
    LFV_RECORD_PROJECTIONS = 2,      /**< the column sums and row sums are there */
    LFV_RECORD_REGIONS = 4,          /**< objects have a region */
    LFV_RECORD_MERGED = 8,           /**< objects say whether they share a blob */
    LFV_RECORD_SHAPE = 16,           /**< objects have a perimeter and a hull_area */
    LFV_RECORD_OUTLINES = 32,        /**< objects have an outline */
    LFV_RECORD_INTENSITY = 64,       /**< objects have a min, a mean and a max */
    LFV_RECORD_EXCERPT = 128,        /**< objects or outlines were left out to fit an encoder */
    LFV_RECORD_REAL_INTENSITY = 256, /**< the second input was float: see real_min and real_max */
    LFV_RECORD_SCORES = 512,         /**< blobs have the column score */
    LFV_RECORD_MATRIX = 1024,        /**< a transform has the columns m11, m12, m21 and m22 */
};

/** A checked view of a record's bytes. It is valid for as long as they are. */
typedef struct LFVRecord {
    const uint8_t *data;
    int kind;
    uint32_t flags;
    int width, height; /**< of the picture that the coordinates are in */
    int depth;         /**< bits in a level; 32 for floats, which add the column real_mass */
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
    const char *columns; /**< NAME:TYPE for each, with commas between them */
    const uint8_t *objects;
    int offsets[LFV_RECORD_MEMBERS]; /**< in an object, of each member of LFVRecordObject, or -1 */
} LFVRecord;

/** Where a column is in each object of a record. */
typedef struct LFVRecordColumn {
    char type; /**< i, u or f for a signed, an unsigned or a real number; 0 if it is not there */
    int size, offset;
} LFVRecordColumn;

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

/** For versions 1 to 3. Later ones describe their objects, and LFVRecord has the size. */
static inline size_t lfv_record_object_size(int version)
{
    return version == 1   ? LFV_RECORD_OBJECT_SIZE
           : version == 2 ? LFV_RECORD_OBJECT_SIZE_2
                          : LFV_RECORD_OBJECT_SIZE_3;
}

/**
 * Reads the description of the column after this one, which starts zeroed.
 * @return the next description, which is empty after the last; NULL if this one is malformed
 */
static inline const char *lfv_record_next_column(LFVRecordColumn *column, const char *text)
{
    text += strcspn(text, ":,");
    if (text[0] != ':' || !text[1])
        return NULL;
    column->offset += column->size;
    column->type = text[1];
    column->size = 0;
    for (text += 2; *text >= '0' && *text <= '9' && column->size < 100; text++)
        column->size = 10 * column->size + *text - '0';
    if (!column->size || column->offset > 0xFFFF || (*text && *text != ','))
        return NULL;
    return *text ? text + 1 : text;
}

/**
 * Finds a column by its name, which ends at a colon or at the end of the string.
 * @return 0, or AVERROR(ENOENT) if the record does not have it
 */
static inline int lfv_record_find_column(LFVRecordColumn *column, const LFVRecord *record,
                                         const char *name)
{
    const size_t length = strcspn(name, ":");

    memset(column, 0, sizeof(*column));
    for (const char *text = record->columns; text && *text;) {
        const int matches = !strncmp(text, name, length) && text[length] == ':';

        text = lfv_record_next_column(column, text);
        if (matches && (size_t)column->offset < record->object_size)
            return 0;
    }
    memset(column, 0, sizeof(*column));
    return AVERROR(ENOENT);
}

/** Checks the descriptions of version 4, and sets the size of an object. */
static inline int lfv_record_describe(LFVRecord *record, size_t size)
{
    const uint8_t *start = record->data + LFV_RECORD_HEADER_SIZE;
    const uint8_t *end = (const uint8_t *)memchr(start, 0, size - LFV_RECORD_HEADER_SIZE);
    const char *text = end ? (const char *)start : NULL;
    LFVRecordColumn column = { 0, 0, 0 };

    while (text && *text)
        text = lfv_record_next_column(&column, text);
    if (!text || !column.size)
        return AVERROR_INVALIDDATA;
    record->columns = (const char *)start;
    record->objects = end + 1;
    record->object_size = (size_t)column.offset + column.size;
    return 0;
}

/** Finds the column of each member of LFVRecordObject. Other kinds may use a name otherwise. */
static inline int lfv_record_find_members(LFVRecord *record)
{
    const int is_known = record->kind == LFV_RECORD_CENTROID || record->kind == LFV_RECORD_BLOBS;
    const char *text = LFV_RECORD_EARLY_COLUMNS;
    LFVRecordColumn member = { 0, 0, 0 }, found;

    for (int i = 0; text && i < LFV_RECORD_MEMBERS; i++) {
        const int is_there = lfv_record_find_column(&found, record, text) >= 0;
        int fits;

        text = lfv_record_next_column(&member, text);
        fits = is_there && found.type == member.type && found.size == member.size;
        if (is_there && !fits && is_known)
            return AVERROR_PATCHWELCOME;
        if (!is_there && is_known && i < LFV_RECORD_REQUIRED_MEMBERS)
            return AVERROR_INVALIDDATA;
        record->offsets[i] = fits ? found.offset : -1;
    }
    return 0;
}

/** Whether the outlines that are there follow one another, and come to the record's points. */
static inline int lfv_record_outlines_add_up(const LFVRecord *record)
{
    const int length_at = record->offsets[LFV_RECORD_MEMBERS - 2],
              first_at = record->offsets[LFV_RECORD_MEMBERS - 1];
    uint64_t next = 0;

    for (int i = 0; length_at >= 0 && first_at >= 0 && i < record->nb_objects; i++) {
        const uint8_t *object = record->objects + i * record->object_size;
        const uint64_t first = lfv_record_integer(object + first_at, 4);

        if (first == LFV_RECORD_NO_OUTLINE)
            continue;
        if (first != next)
            return 0;
        next += lfv_record_integer(object + length_at, 4);
    }
    return next == record->nb_points;
}

/** Reads the fields that every version starts with. The record has its data, kind and version. */
static inline int lfv_record_read_header(LFVRecord *record, size_t size)
{
    /* The flags that versions 1, 2 and 3 have. */
    static const uint32_t early_flags[] = { 3, 15, 127 };
    const uint8_t *data = record->data;
    const uint64_t width = lfv_record_integer(data + 28, 4),
                   height = lfv_record_integer(data + 32, 4),
                   depth = lfv_record_integer(data + 36, 4),
                   count = lfv_record_integer(data + 40, 4);
    const int is_early = record->version < 4;

    record->flags = (uint32_t)lfv_record_integer(data + 24, 4) &
                    (is_early ? early_flags[record->version - 1] : UINT32_MAX);
    if (size != lfv_record_integer(data + 20, 4) || width - 1 >= INT32_MAX ||
        height - 1 >= INT32_MAX || depth - 1 >= (is_early ? 16u : 32u) || count > INT32_MAX ||
        !record->kind || (is_early && record->kind > LFV_RECORD_BLOBS) ||
        (record->kind == LFV_RECORD_CENTROID && count > 1 && !(record->flags & LFV_RECORD_REGIONS)))
        return AVERROR_INVALIDDATA;
    record->width = (int)width;
    record->height = (int)height;
    record->depth = (int)depth;
    record->nb_objects = (int)count;
    record->left_out = (uint32_t)lfv_record_integer(data + 44, 4);
    record->threshold = lfv_record_real(data + 48);
    record->area = lfv_record_integer(data + 56, 8);
    record->peak_x = (int32_t)lfv_record_integer(data + 64, 4);
    record->peak_y = (int32_t)lfv_record_integer(data + 68, 4);
    if (!is_early)
        return lfv_record_describe(record, size);
    record->columns = LFV_RECORD_EARLY_COLUMNS;
    record->objects = data + LFV_RECORD_HEADER_SIZE;
    record->object_size = lfv_record_object_size(record->version);
    return 0;
}

/** Checks that the objects, the projections and the outlines fill the record. */
static inline int lfv_record_read_body(LFVRecord *record, size_t size)
{
    uint64_t end = (uint64_t)(record->objects - record->data) +
                   (uint64_t)record->nb_objects * record->object_size;

    if (record->flags & LFV_RECORD_PROJECTIONS)
        end += 4 * ((uint64_t)record->width + record->height);
    if (record->flags & LFV_RECORD_OUTLINES) {
        if (end + 8 > size)
            return AVERROR_INVALIDDATA;
        record->outlines_left_out = (uint32_t)lfv_record_integer(record->data + end, 4);
        record->nb_points = (uint32_t)lfv_record_integer(record->data + end + 4, 4);
        record->points = record->data + end + 8;
        end += 8 + 4 * (uint64_t)record->nb_points;
    }
    return end == size && lfv_record_outlines_add_up(record) ? 0 : AVERROR_INVALIDDATA;
}

/**
 * Checks the payload of an unregistered SEI message, from its UUID on.
 * @return 0; AVERROR(ENOENT) if it is someone else's; AVERROR_PATCHWELCOME if it is of a later
 *         version; AVERROR_INVALIDDATA if it is cut short or does not add up
 */
static inline int lfv_record_parse(LFVRecord *record, const uint8_t *data, size_t size)
{
    const size_t skipped = lfv_record_wrapping(data, size);
    int ret = AVERROR_INVALIDDATA;

    memset(record, 0, sizeof(*record));
    if (size - skipped < 16 || memcmp(data + skipped, LFV_RECORD_UUID, 16) != 0)
        return AVERROR(ENOENT);
    record->kind = lfv_record_kind(data, size);
    record->data = data + skipped;
    size -= skipped;
    record->version = size < 18 ? 0 : (int)lfv_record_integer(record->data + 16, 2);
    if (record->version > LFV_RECORD_VERSION)
        ret = AVERROR_PATCHWELCOME;
    else if (record->version && size >= LFV_RECORD_HEADER_SIZE &&
             (ret = lfv_record_read_header(record, size)) >= 0 &&
             (ret = lfv_record_find_members(record)) >= 0)
        ret = lfv_record_read_body(record, size);
    if (ret < 0)
        memset(record, 0, sizeof(*record));
    return ret;
}

/**
 * Finds a frame's record of one kind: the whole one, which comes before any excerpt.
 * @return as lfv_record_parse(); AVERROR(ENOENT) for none
 */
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

/** Copies a number of 4, 8 or 16 bytes into a member of that size. */
static inline void lfv_record_load(void *member, size_t size, const uint8_t *at)
{
    if (size == 4) {
        const uint32_t bits = (uint32_t)lfv_record_integer(at, 4);

        memcpy(member, &bits, sizeof(bits));
    } else if (size == 8) {
        const uint64_t bits = lfv_record_integer(at, 8);

        memcpy(member, &bits, sizeof(bits));
    } else {
        *(LFVRecordWide *)member = lfv_record_wide(at);
    }
}

/** @return 0, or AVERROR(ERANGE) unless 0 <= index < record->nb_objects */
static inline int lfv_record_object(LFVRecordObject *object, const LFVRecord *record, int index)
{
    /* In the order of LFV_RECORD_EARLY_COLUMNS. */
#define LFV_MEMBER(name)                    \
    {                                       \
        &object->name, sizeof(object->name) \
    }
    const struct {
        void *at;
        size_t size;
    } members[LFV_RECORD_MEMBERS] = {
        LFV_MEMBER(id),
        LFV_MEMBER(x1),
        LFV_MEMBER(y1),
        LFV_MEMBER(x2),
        LFV_MEMBER(y2),
        LFV_MEMBER(area),
        LFV_MEMBER(mass),
        LFV_MEMBER(m10),
        LFV_MEMBER(m01),
        LFV_MEMBER(m20),
        LFV_MEMBER(m11),
        LFV_MEMBER(m02),
        LFV_MEMBER(x),
        LFV_MEMBER(y),
        LFV_MEMBER(angle),
        LFV_MEMBER(major),
        LFV_MEMBER(minor),
        LFV_MEMBER(region),
        LFV_MEMBER(merged),
        LFV_MEMBER(peak_x),
        LFV_MEMBER(peak_y),
        LFV_MEMBER(perimeter),
        LFV_MEMBER(hull_area),
        LFV_MEMBER(mean),
        LFV_MEMBER(min),
        LFV_MEMBER(max),
        LFV_MEMBER(outline_length),
        LFV_MEMBER(outline_first),
    };
#undef LFV_MEMBER

    memset(object, 0, sizeof(*object));
    object->perimeter = object->hull_area = object->mean = NAN;
    object->outline_first = LFV_RECORD_NO_OUTLINE;
    if (index < 0 || index >= record->nb_objects)
        return AVERROR(ERANGE);
    object->peak_x = record->peak_x;
    object->peak_y = record->peak_y;
    for (int i = 0; i < LFV_RECORD_MEMBERS; i++)
        if (record->offsets[i] >= 0)
            lfv_record_load(members[i].at, members[i].size,
                            record->objects + index * record->object_size + record->offsets[i]);
    return 0;
}

/**
 * Reads any column of an object, even one that is newer than this header.
 * @return NaN if there is no such object, or the column is no number of up to 8 bytes
 */
static inline double lfv_record_value(const LFVRecord *record, const LFVRecordColumn *column,
                                      int index)
{
    const uint8_t *at;
    uint64_t bits, sign;

    if (index < 0 || index >= record->nb_objects || column->size < 1 || column->size > 8)
        return NAN;
    at = record->objects + index * record->object_size + column->offset;
    bits = lfv_record_integer(at, column->size);
    sign = (uint64_t)1 << (8 * column->size - 1);
    return column->type == 'u'                        ? (double)bits
           : column->type == 'i'                      ? (double)(int64_t)((bits ^ sign) - sign)
           : column->type == 'f' && column->size == 8 ? lfv_record_real(at)
                                                      : NAN;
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
    const size_t start = (size_t)record->nb_objects * record->object_size;

    if (!(record->flags & LFV_RECORD_PROJECTIONS) || index < 0 || index >= count)
        return AVERROR(ERANGE);
    return (int64_t)lfv_record_integer(record->objects + start + 4 * ((size_t)skip + index), 4);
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

#define LFV_TABLE_UUID "\xd3\x58\x0c\x7e\x41\xa9\x4b\x26\x8f\x17\x95\xe4\x6a\xb2\x3d\xc1"

/** The bytes of a table before its first cell, or 0 if this side data is not a table. */
static inline size_t lfv_table_header_size(const AVFrameSideData *sd)
{
    const uint8_t *end;

    if (sd->type != AV_FRAME_DATA_SEI_UNREGISTERED || sd->size < 16 || sd->size % 8 ||
        memcmp(sd->data, LFV_TABLE_UUID, 16) != 0 ||
        !(end = (const uint8_t *)memchr(sd->data + 16, 0, sd->size - 16)))
        return 0;
    return (size_t)(end - sd->data) / 8 * 8 + 8;
}

/** The table that the option attach_table has left on a frame, or NULL. */
static inline AVFrameSideData *lfv_table_find(const AVFrame *frame)
{
    for (int i = 0; i < frame->nb_side_data; i++)
        if (lfv_table_header_size(frame->side_data[i]))
            return frame->side_data[i];
    return NULL;
}

#ifdef __cplusplus
}
#endif

#endif /* LFV_LAVFI_VISION_H */
