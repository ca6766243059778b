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

static uint8_t *put(uint8_t *at, LFVWide value, int bytes)
{
    for (int i = 0; i < bytes; i++, value >>= 8)
        *at++ = (uint8_t)value;
    return at;
}

/* The oldest that can hold it, so that programs built against an older header read all they can. */
static int version_for(const LFVResult *result)
{
    return result->has_regions || result->has_merged ? 2 : 1;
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

/* Larger objects rank higher, and of two alike the earlier one. */
static uint64_t rank_of(const LFVResult *result, int i)
{
    return result->objects[i].area << 32 | (UINT32_MAX - i);
}

static int descending(const void *a, const void *b)
{
    return FFDIFFSIGN(*(const uint64_t *)b, *(const uint64_t *)a);
}

static int lowest_rank_kept(const LFVResult *result, int count, uint64_t *lowest)
{
    uint64_t *ranks = av_malloc_array(result->nb_objects, sizeof(*ranks));

    if (!ranks)
        return AVERROR(ENOMEM);
    for (int i = 0; i < result->nb_objects; i++)
        ranks[i] = rank_of(result, i);
    qsort(ranks, result->nb_objects, sizeof(*ranks), descending);
    *lowest = ranks[count - 1];
    av_free(ranks);
    return 0;
}

int ff_lfv_record_write(AVFrame *frame, const LFVResult *r)
{
    const int each = version_for(r) > 1 ? LFV_RECORD_OBJECT_SIZE_2 : LFV_RECORD_OBJECT_SIZE;
    const int count = FFMIN(r->nb_objects, (LFV_RECORD_MAX_SIZE - LFV_RECORD_HEADER_SIZE) / each);
    const int has_peak = r->kind == LFV_KIND_CENTROID && count && !r->has_regions;
    const uint32_t size =
        LFV_RECORD_HEADER_SIZE + count * each + (r->row_sums ? 4 * (r->w + r->h) : 0);
    const uint32_t flags =
        (r->tracked ? LFV_RECORD_TRACKED : 0) | (r->row_sums ? LFV_RECORD_PROJECTIONS : 0) |
        (r->has_regions ? LFV_RECORD_REGIONS : 0) | (r->has_merged ? LFV_RECORD_MERGED : 0);
    const uint32_t words[] = {
        size, flags, r->w, r->h, r->depth, count, (uint32_t)(r->left_out + r->nb_objects - count)
    };
    uint64_t lowest = 0;
    AVFrameSideData *sd;
    uint8_t *at;
    int ret;

    if (count < r->nb_objects && (ret = lowest_rank_kept(r, count, &lowest)) < 0)
        return ret;
    ff_lfv_record_remove(frame, r->kind);
    sd = av_frame_new_side_data(frame, AV_FRAME_DATA_SEI_UNREGISTERED, size);
    if (!sd)
        return AVERROR(ENOMEM);
    memcpy(sd->data, LFV_RECORD_UUID, sizeof(LFV_RECORD_UUID) - 1);
    at = put(put(sd->data + 16, version_for(r), 2), r->kind, 2);
    for (int i = 0; i < LFV_COUNT(words); i++)
        at = put(at, words[i], 4);
    at = put(put(at, av_double2int(r->threshold), 8), r->area, 8);
    at = put(put(at, has_peak ? r->objects->peak_x : 0, 4), has_peak ? r->objects->peak_y : 0, 4);
    for (int i = 0; i < r->nb_objects; i++)
        if (rank_of(r, i) >= lowest)
            at = put_object(at, r, &r->objects[i]);
    for (int i = 0; r->row_sums && i < r->w + r->h; i++)
        at = put(at, i < r->w ? r->column_sums[i] : r->row_sums[i - r->w], 4);
    return 0;
}

static LFVWide join(LFVRecordWide wide)
{
    return (LFVWide)wide.high << 64 | wide.low;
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
                           .has_merged = !!(r.flags & LFV_RECORD_MERGED) };
    result->objects = av_calloc(r.nb_objects + 1, sizeof(*result->objects));
    if (!result->objects)
        return AVERROR(ENOMEM);
    for (LFVRecordObject o; lfv_record_object(&o, &r, result->nb_objects) >= 0;)
        result->objects[result->nb_objects++] =
            (LFVObject){ o.id,        o.x1,     o.y1,     o.x2,    o.y2,        o.area,
                         o.mass,      o.m10,    o.m01,    NULL,    join(o.m20), join(o.m11),
                         join(o.m02), o.x,      o.y,      o.angle, o.major,     o.minor,
                         o.region,    o.merged, o.peak_x, o.peak_y };
    return 1;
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
