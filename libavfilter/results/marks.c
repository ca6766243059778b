/*
 * All that a result leaves on a frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/avstring.h"
#include "libavutil/mem.h"

#include "base/host.h"
#include "attached.h"
#include "fields.h"
#include "marks.h"
#include "record.h"

#define BOXES       AV_FRAME_DATA_DETECTION_BBOXES
#define BOXED_KINDS (1 << LFV_KIND_CENTROID | 1 << LFV_KIND_BLOBS)

static const char *key_prefix(int kind)
{
    static const char *const prefixes[LFV_NB_KINDS] = { [LFV_KIND_CENTROID] = "lavfi.centroid.",
                                                        [LFV_KIND_BLOBS] = "lavfi.blobs.",
                                                        [LFV_KIND_TRANSFORM] = "lavfi.register.",
                                                        [LFV_KIND_FLOW] = "lavfi.piv.",
                                                        [LFV_KIND_CORNERS] = "lavfi.corners." };

    return prefixes[kind];
}

static int remove_keys(AVDictionary **metadata, int kind)
{
    const AVDictionaryEntry *entry;
    int ret = 0;

    while (ret >= 0 &&
           (entry = av_dict_get(*metadata, key_prefix(kind), NULL, AV_DICT_IGNORE_SUFFIX)))
        ret = av_dict_set(metadata, entry->key, NULL, 0);
    return ret;
}

/** The keys of one kind of result, which all start alike. */
typedef struct Keys {
    AVDictionary **metadata;
    char text[48];
    size_t prefix_length;
} Keys;

/* Each key must be new, so that the search for an earlier value is spared. */
static int add_key(Keys *keys, const char *name, const LFVField *value)
{
    if (!value->length)
        return 0;
    av_strlcpy(keys->text + keys->prefix_length, name, sizeof(keys->text) - keys->prefix_length);
    return av_dict_set(keys->metadata, keys->text, value->text, AV_DICT_MULTIKEY);
}

static int add_row_keys(Keys *keys, const LFVResult *result)
{
    LFVColumns columns;
    LFVRow row;
    int ret = 0;

    ff_lfv_list_columns(&columns, ff_lfv_traits(result), LFV_IN_TEXT);
    ff_lfv_fill_row(&row, result, result->nb_objects ? result->objects : NULL);
    for (int i = LFV_FRAME_COLUMNS; ret >= 0 && i < columns.count; i++) {
        LFVField field;

        ff_lfv_print_cell(&field, columns.list[i], &row);
        ret = add_key(keys, columns.list[i]->name, &field);
    }
    return ret;
}

int ff_lfv_marks_attach(AVFrame *frame, const LFVResult *result)
{
    Keys keys = { &frame->metadata };
    LFVField count;
    int ret;

    if ((ret = ff_lfv_record_write(frame, result)) < 0 ||
        (ret = remove_keys(&frame->metadata, result->kind)) < 0)
        return ret;
    keys.prefix_length = av_strlcpy(keys.text, key_prefix(result->kind), sizeof(keys.text));
    if (result->kind == LFV_KIND_TRANSFORM ||
        (result->kind == LFV_KIND_CENTROID && !result->has_regions))
        return add_row_keys(&keys, result);
    ff_lfv_print_whole(&count, result->nb_objects);
    return add_key(&keys, "count", &count);
}

static const AVDetectionBBoxHeader *boxes_of(const AVFrame *frame)
{
    const AVFrameSideData *sd = av_frame_get_side_data(frame, BOXES);

    return sd ? (const AVDetectionBBoxHeader *)sd->data : NULL;
}

/* The kind of a box as a bit, with bit 0 for other people's. */
static int kind_bit(const AVDetectionBBox *box)
{
    if (!strcmp(box->detect_label, "centroid"))
        return 1 << LFV_KIND_CENTROID;
    return av_strstart(box->detect_label, "blob ", NULL) ? 1 << LFV_KIND_BLOBS : 1;
}

const AVDetectionBBox *ff_lfv_next_foreign_box(const AVFrame *frame, unsigned *index)
{
    const AVDetectionBBoxHeader *boxes = boxes_of(frame);

    while (boxes && *index < boxes->nb_bboxes) {
        const AVDetectionBBox *box = av_get_detection_bbox(boxes, (*index)++);

        if (!(kind_bit(box) & BOXED_KINDS))
            return box;
    }
    return NULL;
}

static void append_boxes(AVDetectionBBoxHeader *to, const AVDetectionBBoxHeader *from, int kinds)
{
    for (uint32_t i = 0; from && i < from->nb_bboxes; i++)
        if (kind_bit(av_get_detection_bbox(from, i)) & kinds)
            *av_get_detection_bbox(to, to->nb_bboxes++) = *av_get_detection_bbox(from, i);
}

/* Gives the frame a list of its own, with its boxes of these kinds and room for more. */
static AVDetectionBBoxHeader *rewrite_boxes(AVFrame *frame, int kinds, uint32_t more)
{
    const AVDetectionBBoxHeader *old = boxes_of(frame);
    size_t size;
    AVDetectionBBoxHeader *boxes =
        av_detection_bbox_alloc((old ? old->nb_bboxes : 0) + more, &size);
    AVBufferRef *buffer = boxes ? av_buffer_create((uint8_t *)boxes, size, NULL, NULL, 0) : NULL;

    if (!buffer) {
        av_free(boxes);
        return NULL;
    }
    av_strlcpy(boxes->source, old ? old->source : "lavfi-vision", sizeof(boxes->source));
    boxes->nb_bboxes = 0;
    append_boxes(boxes, old, kinds);
    av_frame_remove_side_data(frame, BOXES);
    if (av_frame_new_side_data_from_buf(frame, BOXES, buffer))
        return boxes;
    av_buffer_unref(&buffer);
    return NULL;
}

/* A frame with nothing in it gets an empty list, without which drawbox would complain. */
int ff_lfv_boxes_attach(AVFrame *frame, const LFVResult *result, int wanted)
{
    int count = wanted ? result->nb_objects : 0;
    AVDetectionBBoxHeader *boxes;

    if (!wanted && !boxes_of(frame))
        return 0;
    if (!(boxes = rewrite_boxes(frame, ~(1 << result->kind), count)))
        return AVERROR(ENOMEM);
    for (const LFVObject *o = result->objects; o < result->objects + count; o++) {
        AVDetectionBBox *box = av_get_detection_bbox(boxes, boxes->nb_bboxes++);
        LFVField id;

        /* The rest of a new box is zeros. */
        box->x = o->x1;
        box->y = o->y1;
        box->w = o->x2 - o->x1 + 1;
        box->h = o->y2 - o->y1 + 1;
        box->detect_confidence = (AVRational){ 1, 1 };
        ff_lfv_print_whole(&id, o->id);
        av_strlcpy(box->detect_label, result->kind == LFV_KIND_BLOBS ? "blob " : "centroid",
                   sizeof(box->detect_label));
        if (result->kind == LFV_KIND_BLOBS)
            av_strlcat(box->detect_label, id.text, sizeof(box->detect_label));
    }
    return 0;
}

int ff_lfv_marks_are_new(const AVFrame *frame, int kind)
{
    return !!av_dict_get(frame->metadata, key_prefix(kind), NULL, AV_DICT_IGNORE_SUFFIX);
}

int ff_lfv_marks_read(void *log, LFVRecordWatch *watch, LFVResult *result, const AVFrame *frame,
                      int kind)
{
    const int ret = ff_lfv_record_read(log, result, frame, kind);

    if (ret <= 0 || !result->is_excerpt)
        return ret;
    if (LFV_MISSING_LARGE_SEI && ff_lfv_marks_are_new(frame, kind))
        return ff_lfv_lacks_patch(log, LFV_MISSING_LARGE_SEI, "A record of more than 512 KiB",
                                  kind == LFV_KIND_FLOW      ? "raise window, or lower overlap"
                                  : kind == LFV_KIND_CORNERS ? "lower max_corners"
                                                             : "lower max_blobs");
    if (!watch->had_excerpt)
        av_log(log, AV_LOG_WARNING,
               "A record in this video was shortened when it was encoded, and lacks its smaller "
               "objects or its "
               "longer outlines. Measure the video again to have them all.\n");
    watch->had_excerpt = 1;
    return ret;
}

int ff_lfv_marks_remove(AVFrame *frame, int kind)
{
    const int ret = ff_lfv_boxes_attach(frame, &(LFVResult){ .kind = kind }, 0);

    ff_lfv_record_remove(frame, kind);
    return ret < 0 ? ret : remove_keys(&frame->metadata, kind);
}

int ff_lfv_boxes_move(AVFrame *frame, int dx, int dy)
{
    AVDetectionBBoxHeader *boxes;

    if (!boxes_of(frame))
        return 0;
    if (!(boxes = rewrite_boxes(frame, ~0, 0)))
        return AVERROR(ENOMEM);
    for (uint32_t i = 0; i < boxes->nb_bboxes; i++) {
        av_get_detection_bbox(boxes, i)->x += dx;
        av_get_detection_bbox(boxes, i)->y += dy;
    }
    return 0;
}

int ff_lfv_marks_copy(AVFrame *dst, const AVFrame *src)
{
    const AVDetectionBBoxHeader *from = boxes_of(src);
    /* Other people's boxes on both frames have come down both branches of one split. */
    int taken = boxes_of(dst) ? BOXED_KINDS : ~0, replaced = 0, ret = 0;
    AVDetectionBBoxHeader *boxes;

    for (int kind = LFV_KIND_CENTROID; kind < LFV_NB_KINDS; kind++) {
        if ((ret = ff_lfv_record_copy(dst, src, kind)) < 0)
            return ret;
        if (ret)
            remove_keys(&dst->metadata, kind);
        replaced |= ret << kind;
    }
    if ((ret = av_dict_copy(&dst->metadata, src->metadata, 0)) < 0 ||
        (ret = ff_lfv_table_copy(dst, src)) < 0 || (!from && !boxes_of(dst)))
        return ret;
    if (!(boxes = rewrite_boxes(dst, ~replaced, from ? from->nb_bboxes : 0)))
        return AVERROR(ENOMEM);
    append_boxes(boxes, from, taken);
    return 0;
}
