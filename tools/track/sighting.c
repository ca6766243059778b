/*
 * Reads a frame's records, and finds each object's outline and its last row.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <libavutil/mem.h>

#include "libavfilter/lavfi_vision.h"
#include "vision/track/nearest.h"
#include "heading.h"
#include "sighting.h"

#define NEAREST_OUTLINES 4

static void *make_room(void *list, unsigned *size, int count, size_t each)
{
    return must(av_fast_realloc(list, size, (count + 1) * each));
}

static void read_rows(Sighting *s, const LFVRecord *record)
{
    s->rows = make_room(s->rows, &s->rows_size, record->nb_objects, sizeof(*s->rows));
    s->moment.nb_rows = record->nb_objects;
    for (int i = 0; i < record->nb_objects; i++) {
        Row *row = &s->rows[i], *last;
        LFVRecordObject o;

        lfv_record_object(&o, record, i);
        *row = (Row){ s->moment.frame,      o.id,           s->moment.time,
                      { o.x, o.y },         (float)o.area,  (float)(4 * o.major),
                      (float)(4 * o.minor), (float)o.angle, o.merged,
                      .heading = NAN };
        last = by_id(&s->last_rows, o.id, sizeof(*last));
        if (last->area) {
            row->gap = (int)FFMIN(row->frame - last->frame, INT32_MAX);
            row->dx = (float)(o.x - last->at.x);
            row->dy = (float)(o.y - last->at.y);
            row->turn = row->angle - last->angle;
        }
        *last = *row;
    }
}

static void read_outlines(Sighting *s, const LFVRecord *record)
{
    s->outlines =
        make_room(s->outlines, &s->outlines_size, record->nb_objects, sizeof(*s->outlines));
    s->tree = make_room(s->tree, &s->tree_size, record->nb_objects, sizeof(*s->tree));
    s->nb_outlines = record->nb_objects;
    for (int i = 0; i < record->nb_objects; i++) {
        LFVRecordObject o;

        lfv_record_object(&o, record, i);
        s->outlines[i] = (Outline){ { o.x, o.y },
                                    { o.x1, o.y1, o.x2 - o.x1 + 1, o.y2 - o.y1 + 1 },
                                    (double)o.mass };
        s->tree[i] = (LFVIndexedPoint){ { o.x, o.y }, i };
    }
    lfv_kd_build(s->tree, s->nb_outlines);
}

static Outline *outline_around(const Sighting *s, LFVPoint at)
{
    const LFVNeighbours near =
        lfv_kd_nearest(s->tree, s->nb_outlines, at, INFINITY, NEAREST_OUTLINES);

    for (int k = 0; k < near.count; k++) {
        const Rectangle box = s->outlines[near.index[k]].box;

        if (at.x >= box.x && at.x <= box.x + box.w - 1 && at.y >= box.y &&
            at.y <= box.y + box.h - 1)
            return &s->outlines[near.index[k]];
    }
    return NULL;
}

/* An outline whose bulk is not the object's has taken in a neighbour or a shadow, and tells
 * nothing. */
static int is_own(const Outline *outline, const Row *row)
{
    return outline->nb_objects == 1 &&
           lfv_squared_distance(outline->at, row->at) < row->length * row->length / 16;
}

Status sighting_read(Sighting *s, const AVFrame *found, const AVFrame *faint)
{
    const AVDictionaryEntry *registered =
        av_dict_get(found->metadata, "lavfi.register.found", NULL, 0);
    LFVRecord objects, outlines = { 0 };
    Outline *outline;

    if (lfv_record_find(&objects, found, LFV_RECORD_BLOBS) < 0 ||
        (faint && lfv_record_find(&outlines, faint, LFV_RECORD_BLOBS) < 0))
        return complain(STATUS_ERROR, "Frame %" PRId64 " has no record that can be read.",
                        s->moment.frame);
    s->is_unsteadied = registered && *registered->value == '0';
    read_rows(s, &objects);
    read_outlines(s, &outlines);
    for (Row *row = s->rows; faint && row < s->rows + s->moment.nb_rows; row++)
        if ((outline = outline_around(s, row->at)))
            outline->nb_objects++;
    for (Row *row = s->rows; faint && row < s->rows + s->moment.nb_rows; row++)
        if ((outline = outline_around(s, row->at)) && is_own(outline, row))
            row->lopsidedness =
                (float)lopsidedness_of(outline->at, outline->box, row->angle, row->length);
    return STATUS_DONE;
}

void sighting_free(Sighting *s)
{
    av_freep(&s->rows);
    av_freep(&s->outlines);
    av_freep(&s->tree);
    by_id_free(&s->last_rows);
}
