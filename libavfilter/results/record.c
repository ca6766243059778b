/*
 * Results as records in a frame's side data.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/avassert.h"
#include "libavutil/intfloat.h"
#include "libavutil/intreadwrite.h"
#include "libavutil/log.h"
#include "libavutil/mem.h"

#include "base/host.h"
#include "columns.h"
#include "excerpt.h"
#include "lavfi_vision.h"
#include "record.h"

_Static_assert((int)LFV_KIND_CENTROID == LFV_RECORD_CENTROID &&
                   (int)LFV_KIND_BLOBS == LFV_RECORD_BLOBS &&
                   (int)LFV_KIND_TRANSFORM == LFV_RECORD_TRANSFORM &&
                   (int)LFV_KIND_FLOW == LFV_RECORD_FLOW &&
                   (int)LFV_KIND_CORNERS == LFV_RECORD_CORNERS,
               "kinds");

/* Where an LFVFeature is among a record's flags. */
#define FEATURES_SHIFT 4
#define ALL_FEATURES   (LFV_RECORD_SHAPE | LFV_RECORD_OUTLINES | LFV_RECORD_INTENSITY)

_Static_assert(LFV_FEATURE_SHAPE << FEATURES_SHIFT == LFV_RECORD_SHAPE &&
                   LFV_FEATURE_OUTLINE << FEATURES_SHIFT == LFV_RECORD_OUTLINES &&
                   LFV_FEATURE_INTENSITY << FEATURES_SHIFT == LFV_RECORD_INTENSITY,
               "features");

static int is_record(const AVFrameSideData *sd, int kind)
{
    return sd->type == AV_FRAME_DATA_SEI_UNREGISTERED &&
           lfv_record_kind(sd->data, sd->size) == kind;
}

void ff_lfv_record_remove(AVFrame *frame, int kind)
{
    for (int i = 0; i < frame->nb_side_data; i++)
        if (is_record(frame->side_data[i], kind))
            frame->side_data[i]->type = LFV_SIDE_DATA_TO_REMOVE;
    av_frame_remove_side_data(frame, LFV_SIDE_DATA_TO_REMOVE);
}

/* The columns of a result's records. */
typedef struct Layout {
    LFVColumns columns;
    size_t object_size;
    size_t fixed_size; ///< of all but the objects and the points of their outlines
} Layout;

static void lay_out(Layout *layout, const LFVResult *result)
{
    ff_lfv_list_columns(&layout->columns, ff_lfv_traits(result), LFV_IN_RECORD);
    layout->object_size = 0;
    layout->fixed_size = LFV_RECORD_HEADER_SIZE +
                         (result->row_sums ? 4 * (result->w + result->h) : 0) +
                         (result->features & LFV_FEATURE_OUTLINE ? 8 : 0);
    for (int i = 0; i < layout->columns.count; i++) {
        layout->object_size += layout->columns.list[i]->size;
        layout->fixed_size += strlen(layout->columns.list[i]->description) + 1;
    }
}

static size_t record_size(const Layout *layout, const LFVExcerpt *part)
{
    return layout->fixed_size + part->nb_objects * layout->object_size +
           4 * (size_t)part->nb_points;
}

static av_always_inline uint8_t *put(uint8_t *at, uint64_t value, int bytes)
{
    uint8_t all[8];

    AV_WL64(all, value);
    return (uint8_t *)memcpy(at, all, bytes) + bytes;
}

static uint8_t *put_header(uint8_t *at, const LFVResult *r, const LFVExcerpt *part, size_t size)
{
    const int has_peak = r->kind == LFV_KIND_CENTROID && part->nb_objects && !r->has_regions;
    const int is_excerpt =
        r->is_excerpt || part->nb_objects < r->nb_objects || part->last_outline != UINT64_MAX;
    const uint32_t flags =
        (r->tracked ? LFV_RECORD_TRACKED : 0) | (r->row_sums ? LFV_RECORD_PROJECTIONS : 0) |
        (r->has_regions ? LFV_RECORD_REGIONS : 0) | (r->has_merged ? LFV_RECORD_MERGED : 0) |
        r->features << FEATURES_SHIFT | (is_excerpt ? LFV_RECORD_EXCERPT : 0) |
        (r->has_real_intensity ? LFV_RECORD_REAL_INTENSITY : 0) |
        (r->has_scores ? LFV_RECORD_SCORES : 0) | (r->has_matrix ? LFV_RECORD_MATRIX : 0);
    const uint32_t left_out = (uint32_t)(r->left_out + r->nb_objects - part->nb_objects);
    const uint32_t words[] = { size, flags, r->w, r->h, r->depth, part->nb_objects, left_out };

    memcpy(at, LFV_RECORD_UUID, sizeof(LFV_RECORD_UUID) - 1);
    at = put(put(at + 16, LFV_RECORD_VERSION, 2), r->kind, 2);
    for (int i = 0; i < LFV_COUNT(words); i++)
        at = put(at, words[i], 4);
    at = put(put(at, av_double2int(r->threshold), 8), r->area, 8);
    return put(put(at, has_peak ? r->objects->peak_x : 0, 4), has_peak ? r->objects->peak_y : 0, 4);
}

static uint8_t *put_descriptions(uint8_t *at, const LFVColumns *columns)
{
    for (int i = 0; i < columns->count; i++) {
        const size_t length = strlen(columns->list[i]->description);

        at = (uint8_t *)memcpy(at, columns->list[i]->description, length) + length;
        *at++ = i + 1 < columns->count ? ',' : 0;
    }
    return at;
}

static uint8_t *put_row(uint8_t *at, const LFVColumns *columns, const LFVRow *row)
{
    for (int i = 0; i < columns->count; i++) {
        const void *value = (const char *)row + columns->list[i]->offset;

        if (columns->list[i]->size == 4)
            at = put(at, AV_RN32(value), 4);
        else if (columns->list[i]->size == 8)
            at = put(at, AV_RN64(value), 8);
        else
            at = put(put(at, (uint64_t)((const LFVWide *)value)[0], 8),
                     (uint64_t)(((const LFVWide *)value)[0] >> 64), 8);
    }
    return at;
}

static void put_outline(uint8_t *at, const LFVOutlinePoint *outline, size_t length)
{
    _Static_assert(sizeof(*outline) == 4, "a point is as in a record, but for the byte order");

    memcpy(at, outline, 4 * length);
    for (size_t i = 0; AV_HAVE_BIGENDIAN && i < 2 * length; i++)
        AV_WL16(at + 2 * i, AV_RN16(at + 2 * i));
}

/* Their outlines go to points. */
static uint8_t *put_objects(uint8_t *at, uint8_t *points, const LFVResult *result,
                            const LFVColumns *columns, const LFVExcerpt *part)
{
    uint32_t next = 0;
    LFVRow row;

    for (int i = 0; i < result->nb_objects; i++) {
        if (!ff_lfv_excerpt_has_object(part, result, i))
            continue;
        ff_lfv_fill_row(&row, result, &result->objects[i]);
        row.outline_first = LFV_RECORD_NO_OUTLINE;
        if (ff_lfv_excerpt_has_outline(part, result, i)) {
            row.outline_first = next;
            put_outline(points + 4 * (size_t)next, row.features.outline,
                        row.features.outline_length);
            next += row.features.outline_length;
        }
        at = put_row(at, columns, &row);
    }
    return at;
}

static int add_record(AVFrame *frame, const LFVResult *r, const Layout *layout,
                      const LFVExcerpt *part)
{
    const size_t size = record_size(layout, part);
    AVFrameSideData *sd = av_frame_new_side_data(frame, AV_FRAME_DATA_SEI_UNREGISTERED, size);
    uint8_t *at, *points;

    if (!sd)
        return AVERROR(ENOMEM);
    points = sd->data + size - 4 * (size_t)part->nb_points;
    at = put_descriptions(put_header(sd->data, r, part, size), &layout->columns);
    at = put_objects(at, points, r, &layout->columns, part);
    for (int i = 0; r->row_sums && i < r->w + r->h; i++)
        at = put(at, i < r->w ? r->column_sums[i] : r->row_sums[i - r->w], 4);
    if (r->features & LFV_FEATURE_OUTLINE)
        at = put(put(at, part->outlines_left_out, 4), part->nb_points, 4);
    av_assert0(at == points);
    return 0;
}

int ff_lfv_record_write(AVFrame *frame, const LFVResult *result)
{
    LFVExcerpt part = ff_lfv_whole_result(result);
    Layout layout;
    int ret = 0;

    lay_out(&layout, result);
    ff_lfv_record_remove(frame, result->kind);
    if (record_size(&layout, &part) > LFV_RECORD_MAX_SIZE) {
        /* Without that patch, an encoder would take the whole record too, and crash. */
        if (!LFV_MISSING_LARGE_SEI)
            ret = add_record(frame, result, &layout, &part);
        if (ret >= 0)
            ret = ff_lfv_choose_excerpt(&part, result, LFV_RECORD_MAX_SIZE - layout.fixed_size,
                                        layout.object_size);
    }
    return ret < 0 ? ret : add_record(frame, result, &layout, &part);
}

/* Leaves a row's value as it is if the record lacks the column. */
static void get_row(LFVRow *row, const LFVColumns *columns, const LFVRecordColumn *stored,
                    const uint8_t *object)
{
    for (int i = 0; i < columns->count; i++) {
        void *value = (char *)row + columns->list[i]->offset;
        const uint8_t *at = object + stored[i].offset;

        if (stored[i].type != columns->list[i]->type || stored[i].size != columns->list[i]->size)
            continue;
        if (stored[i].size == 4)
            AV_WN32(value, AV_RL32(at));
        else if (stored[i].size == 8)
            AV_WN64(value, AV_RL64(at));
        else
            *(LFVWide *)value = (LFVWide)AV_RL64(at + 8) << 64 | AV_RL64(at);
    }
}

/* One block holds the objects, then their features, and then the points of their outlines. */
static int read_objects(LFVResult *result, const LFVRecord *r)
{
    const size_t nb_features = result->features ? r->nb_objects : 0;
    LFVRecordColumn stored[LFV_MAX_COLUMNS];
    LFVColumns columns;
    LFVFeatures *features;
    LFVOutlinePoint *points;

    result->objects = av_mallocz((r->nb_objects + 1) * sizeof(LFVObject) +
                                 nb_features * sizeof(*features) + r->nb_points * sizeof(*points));
    if (!result->objects)
        return AVERROR(ENOMEM);
    features = (LFVFeatures *)(result->objects + r->nb_objects + 1);
    points = (LFVOutlinePoint *)(features + nb_features);
    for (size_t i = 0; i < r->nb_points; i++)
        points[i] = (LFVOutlinePoint){ AV_RL16(r->points + 4 * i), AV_RL16(r->points + 4 * i + 2) };

    ff_lfv_list_columns(&columns, ff_lfv_traits(result), LFV_IN_RECORD);
    for (int i = 0; i < columns.count; i++)
        lfv_record_find_column(&stored[i], r, columns.list[i]->name);
    for (int i = 0; i < r->nb_objects; i++) {
        LFVRow row = { .outline_first = LFV_RECORD_NO_OUTLINE,
                       .object = { .peak_x = r->peak_x, .peak_y = r->peak_y } };

        row.features = *lfv_object_features(&row.object);
        get_row(&row, &columns, stored, r->objects + i * r->object_size);
        if (row.features.outline_length && row.outline_first != LFV_RECORD_NO_OUTLINE)
            row.features.outline = points + row.outline_first;
        if (row.object.mass)
            result->mass_unit = row.real_mass / (double)row.object.mass;
        if (nb_features) {
            features[i] = row.features;
            row.object.features = &features[i];
        }
        result->objects[result->nb_objects++] = row.object;
    }
    return 1;
}

int ff_lfv_record_read(void *log, LFVResult *result, const AVFrame *frame, int kind)
{
    LFVRecord r;
    int ret = lfv_record_find(&r, frame, kind);

    *result = (LFVResult){ .kind = kind };
    if (ret == AVERROR(ENOENT))
        return 0;
    if (ret < 0) {
        av_log(log, AV_LOG_ERROR, "A frame's record is %s.\n",
               ret == AVERROR_PATCHWELCOME ? "from a later version of lavfi-vision" : "damaged");
        return ret;
    }
    *result = (LFVResult){ .kind = kind,
                           .w = r.width,
                           .h = r.height,
                           .depth = r.depth,
                           .threshold = r.threshold,
                           .tracked = !!(r.flags & LFV_RECORD_TRACKED),
                           .left_out = r.left_out,
                           .is_excerpt = !!(r.flags & LFV_RECORD_EXCERPT),
                           .has_real_intensity = !!(r.flags & LFV_RECORD_REAL_INTENSITY),
                           .has_scores = !!(r.flags & LFV_RECORD_SCORES),
                           .has_matrix = kind == LFV_KIND_TRANSFORM && r.flags & LFV_RECORD_MATRIX,
                           .area = r.area,
                           .has_regions = !!(r.flags & LFV_RECORD_REGIONS),
                           .has_merged = !!(r.flags & LFV_RECORD_MERGED),
                           .features = (int)(r.flags & ALL_FEATURES) >> FEATURES_SHIFT };
    return read_objects(result, &r);
}

int ff_lfv_record_copy(AVFrame *dst, const AVFrame *src, int kind)
{
    int found = 0, ret = 0;

    for (int i = 0; ret >= 0 && i < src->nb_side_data; i++) {
        if (!is_record(src->side_data[i], kind))
            continue;
        if (!found)
            ff_lfv_record_remove(dst, kind);
        found = 1;
        ret = av_frame_side_data_clone(&dst->side_data, &dst->nb_side_data, src->side_data[i], 0);
    }
    return ret < 0 ? ret : found;
}

void ff_lfv_record_watch(LFVRecordWatch *watch, const AVFrame *frame)
{
    watch->had_frame = 1;
    for (int i = 0; frame && i < frame->nb_side_data; i++)
        for (int kind = LFV_KIND_CENTROID; kind < LFV_NB_KINDS; kind++)
            watch->had_record |= is_record(frame->side_data[i], kind);
}

void ff_lfv_record_watch_close(void *log, const LFVRecordWatch *watch)
{
    if (watch->had_frame && !watch->had_record)
        av_log(
            log, AV_LOG_WARNING,
            "No frame had a record. Put a measuring filter, such as blobs, before this filter; for "
            "copymarks, on its second input, with the same timestamps.\n");
}
