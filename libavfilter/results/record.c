/*
 * Results as records in a frame's side data.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <stdlib.h>

#include "libavutil/intfloat.h"
#include "libavutil/intreadwrite.h"
#include "libavutil/log.h"
#include "libavutil/mem.h"

#include "lavfi_vision.h"
#include "record.h"

_Static_assert((int)LFV_KIND_CENTROID == LFV_RECORD_CENTROID &&
                   (int)LFV_KIND_BLOBS == LFV_RECORD_BLOBS,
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

/* libavutil removes side data only by type, so ours is first given a type that nothing has. */
void ff_lfv_record_remove(AVFrame *frame, int kind)
{
    const enum AVFrameSideDataType doomed = INT_MAX;

    for (int i = 0; i < frame->nb_side_data; i++)
        if (is_record(frame->side_data[i], kind))
            frame->side_data[i]->type = doomed;
    av_frame_remove_side_data(frame, doomed);
}

static av_always_inline uint8_t *put(uint8_t *at, LFVWide value, int bytes)
{
    uint8_t all[16];

    AV_WL64(all, (uint64_t)value);
    AV_WL64(all + 8, (uint64_t)(value / ((LFVWide)1 << 64)));
    return (uint8_t *)memcpy(at, all, bytes) + bytes;
}

/* The oldest that can hold it, so that programs built against an older header read all they can. */
static int version_for(const LFVResult *result)
{
    return result->features ? 3 : result->has_regions || result->has_merged ? 2 : 1;
}

/* What of a result fits into a record. */
typedef struct Contents {
    int count;             ///< of objects
    uint64_t lowest_rank;  ///< of an object that is listed
    uint64_t last_outline; ///< the highest outline_rank() of one that is there
    uint32_t nb_points, outlines_left_out;
    uint32_t size;
} Contents;

/* Larger objects rank higher, and of two alike the earlier one. */
static uint64_t rank_of(const LFVResult *result, int i)
{
    return result->objects[i].area << 32 | (UINT32_MAX - i);
}

/* Shorter outlines come first, so that as few as possible are left out. */
static uint64_t outline_rank(const LFVResult *result, int i)
{
    return (uint64_t)lfv_object_features(&result->objects[i])->outline_length << 32 | i;
}

static int has_outline(const LFVResult *result, const Contents *contents, int i)
{
    return lfv_object_features(&result->objects[i])->outline &&
           outline_rank(result, i) <= contents->last_outline;
}

static void choose_objects(Contents *contents, const LFVResult *result, uint64_t *ranks)
{
    for (int i = 0; i < result->nb_objects; i++)
        ranks[i] = rank_of(result, i);
    qsort(ranks, result->nb_objects, sizeof(*ranks), lfv_ascending);
    contents->lowest_rank = ranks[result->nb_objects - contents->count];
}

static void choose_outlines(Contents *contents, const LFVResult *result, uint64_t *ranks)
{
    const uint32_t room = (LFV_RECORD_MAX_SIZE - contents->size) / 4;
    int count = 0;

    for (int i = 0; i < result->nb_objects; i++) {
        const LFVFeatures *features = lfv_object_features(&result->objects[i]);

        if (rank_of(result, i) < contents->lowest_rank)
            continue;
        contents->outlines_left_out += features->outline_length > 0;
        if (features->outline)
            ranks[count++] = outline_rank(result, i);
    }
    qsort(ranks, count, sizeof(*ranks), lfv_ascending);
    for (int i = 0; i < count && contents->nb_points + (ranks[i] >> 32) <= room; i++) {
        contents->last_outline = ranks[i];
        contents->nb_points += ranks[i] >> 32;
        contents->outlines_left_out--;
    }
    contents->size += 4 * contents->nb_points;
}

static int choose_contents(Contents *contents, const LFVResult *result)
{
    const int outlines = result->features & LFV_FEATURE_OUTLINE;
    const int each = (int)lfv_record_object_size(version_for(result));
    const int fixed = LFV_RECORD_HEADER_SIZE + (outlines ? 8 : 0);
    const int count = FFMIN(result->nb_objects, (LFV_RECORD_MAX_SIZE - fixed) / each);
    uint64_t *ranks;

    *contents = (Contents){ .count = count,
                            .size = fixed + count * each +
                                    (result->row_sums ? 4 * (result->w + result->h) : 0) };
    if (count == result->nb_objects && !outlines)
        return 0;
    if (!(ranks = av_malloc_array(result->nb_objects + 1, sizeof(*ranks))))
        return AVERROR(ENOMEM);
    if (count < result->nb_objects)
        choose_objects(contents, result, ranks);
    if (outlines)
        choose_outlines(contents, result, ranks);
    av_free(ranks);
    return 0;
}

static uint8_t *put_header(uint8_t *at, const LFVResult *r, const Contents *contents)
{
    const int has_peak = r->kind == LFV_KIND_CENTROID && contents->count && !r->has_regions;
    const uint32_t flags = (r->tracked ? LFV_RECORD_TRACKED : 0) |
                           (r->row_sums ? LFV_RECORD_PROJECTIONS : 0) |
                           (r->has_regions ? LFV_RECORD_REGIONS : 0) |
                           (r->has_merged ? LFV_RECORD_MERGED : 0) | r->features << FEATURES_SHIFT;
    const uint32_t words[] = { contents->size,
                               flags,
                               r->w,
                               r->h,
                               r->depth,
                               contents->count,
                               (uint32_t)(r->left_out + r->nb_objects - contents->count) };

    memcpy(at, LFV_RECORD_UUID, sizeof(LFV_RECORD_UUID) - 1);
    at = put(put(at + 16, version_for(r), 2), r->kind, 2);
    for (int i = 0; i < LFV_COUNT(words); i++)
        at = put(at, words[i], 4);
    at = put(put(at, av_double2int(r->threshold), 8), r->area, 8);
    return put(put(at, has_peak ? r->objects->peak_x : 0, 4), has_peak ? r->objects->peak_y : 0, 4);
}

static uint8_t *put_object(uint8_t *at, const LFVResult *result, const LFVObject *o)
{
    const int has_peak = result->kind == LFV_KIND_CENTROID;
    const int32_t added[] = { o->region, o->merged, has_peak * o->peak_x, has_peak * o->peak_y };
    const int32_t box[] = { o->x1, o->y1, o->x2, o->y2 };
    const uint64_t sums[] = { o->area, o->mass, o->m10, o->m01 };
    const double shape[] = { o->x, o->y, o->angle, o->major, o->minor };

    at = put(at, o->id, 8);
    for (int i = 0; i < 4; i++)
        at = put(at, box[i], 4);
    for (int i = 0; i < 4; i++)
        at = put(at, sums[i], 8);
    at = put(put(put(at, o->m20, 16), o->m11, 16), o->m02, 16);
    for (int i = 0; i < 5; i++)
        at = put(at, av_double2int(shape[i]), 8);
    for (int i = 0; version_for(result) > 1 && i < 4; i++)
        at = put(at, added[i], 4);
    return at;
}

static uint8_t *put_features(uint8_t *at, const LFVFeatures *features, uint32_t outline_first)
{
    const double reals[] = { features->perimeter, features->hull_area, features->mean };
    const uint32_t words[] = { features->min, features->max, features->outline_length,
                               outline_first };

    for (int i = 0; i < LFV_COUNT(reals); i++)
        at = put(at, av_double2int(reals[i]), 8);
    for (int i = 0; i < LFV_COUNT(words); i++)
        at = put(at, words[i], 4);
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
                            const Contents *contents)
{
    size_t next = 0;

    for (int i = 0; i < result->nb_objects; i++) {
        const LFVFeatures *features;
        int outlined;

        if (rank_of(result, i) < contents->lowest_rank)
            continue;
        at = put_object(at, result, &result->objects[i]);
        if (!result->features)
            continue;
        features = lfv_object_features(&result->objects[i]);
        outlined = has_outline(result, contents, i);
        at = put_features(at, features, outlined ? next : LFV_RECORD_NO_OUTLINE);
        if (outlined) {
            put_outline(points + 4 * next, features->outline, features->outline_length);
            next += features->outline_length;
        }
    }
    return at;
}

int ff_lfv_record_write(AVFrame *frame, const LFVResult *r)
{
    Contents contents;
    AVFrameSideData *sd;
    uint8_t *at;
    const int ret = choose_contents(&contents, r);

    if (ret < 0)
        return ret;
    ff_lfv_record_remove(frame, r->kind);
    sd = av_frame_new_side_data(frame, AV_FRAME_DATA_SEI_UNREGISTERED, contents.size);
    if (!sd)
        return AVERROR(ENOMEM);
    at = put_header(sd->data, r, &contents);
    at = put_objects(at, sd->data + contents.size - 4 * (size_t)contents.nb_points, r, &contents);
    for (int i = 0; r->row_sums && i < r->w + r->h; i++)
        at = put(at, i < r->w ? r->column_sums[i] : r->row_sums[i - r->w], 4);
    if (r->features & LFV_FEATURE_OUTLINE)
        put(put(at, contents.outlines_left_out, 4), contents.nb_points, 4);
    return 0;
}

static LFVWide join(LFVRecordWide wide)
{
    return (LFVWide)wide.high << 64 | wide.low;
}

/* One block holds the objects, then their features, and then the points of their outlines. */
static int read_objects(LFVResult *result, const LFVRecord *r)
{
    const size_t nb_features = result->features ? r->nb_objects : 0;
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
    for (LFVRecordObject o; lfv_record_object(&o, r, result->nb_objects) >= 0;) {
        const int outlined = o.outline_length && o.outline_first != LFV_RECORD_NO_OUTLINE;

        if (nb_features)
            *features = (LFVFeatures){ o.perimeter,
                                       o.hull_area,
                                       o.mean,
                                       o.min,
                                       o.max,
                                       o.outline_length,
                                       outlined ? points + o.outline_first : NULL };
        result->objects[result->nb_objects++] = (LFVObject){
            o.id,        o.x1,        o.y1,        o.x2,     o.y2,
            o.area,      o.mass,      o.m10,       o.m01,    nb_features ? features++ : NULL,
            join(o.m20), join(o.m11), join(o.m02), o.x,      o.y,
            o.angle,     o.major,     o.minor,     o.region, o.merged,
            o.peak_x,    o.peak_y
        };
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
                           .area = r.area,
                           .has_regions = !!(r.flags & LFV_RECORD_REGIONS),
                           .has_merged = !!(r.flags & LFV_RECORD_MERGED),
                           .features = (int)(r.flags & ALL_FEATURES) >> FEATURES_SHIFT };
    return read_objects(result, &r);
}

int ff_lfv_record_copy(AVFrame *dst, const AVFrame *src, int kind)
{
    for (int i = 0; i < src->nb_side_data; i++) {
        if (is_record(src->side_data[i], kind)) {
            int ret;

            ff_lfv_record_remove(dst, kind);
            ret =
                av_frame_side_data_clone(&dst->side_data, &dst->nb_side_data, src->side_data[i], 0);
            return ret < 0 ? ret : 1;
        }
    }
    return 0;
}

void ff_lfv_record_watch(LFVRecordWatch *watch, const AVFrame *frame)
{
    watch->had_frame = 1;
    for (int i = 0; frame && i < frame->nb_side_data; i++)
        watch->had_record |= is_record(frame->side_data[i], LFV_KIND_CENTROID) ||
                             is_record(frame->side_data[i], LFV_KIND_BLOBS);
}

void ff_lfv_record_watch_close(void *log, const LFVRecordWatch *watch)
{
    if (watch->had_frame && !watch->had_record)
        av_log(log, AV_LOG_WARNING,
               "No frame had a record. Put centroid, blobs or spots before this filter; for "
               "copymarks, on its second input, with the same timestamps.\n");
}
