/*
 * The text of a stats file.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "fields.h"
#include "rows.h"

void ff_lfv_print_header(AVBPrint *text, int format, const LFVResult *like)
{
    LFVField fields[LFV_MAX_FIELDS];
    int count = ff_lfv_fields(fields, like, NULL);

    if (format != LFV_STATS_CSV)
        return;
    av_bprintf(text, "frame,pts_time");
    for (int i = 0; i < count; i++)
        av_bprintf(text, ",%s", fields[i].name);
    av_bprintf(text, "\n");
}

/* It copies all of the field's text, which is quicker than a part. */
static char *put_cell(char *at, const LFVField *field)
{
    memcpy(at, field->text, sizeof(field->text));
    at[field->length] = ',';
    return at + field->length + 1;
}

static void print_csv(AVBPrint *text, const LFVField *frame, const LFVField *time,
                      const LFVResult *result, const LFVObject *object)
{
    LFVField fields[LFV_MAX_FIELDS];
    const int count = ff_lfv_fields(fields, result, object);
    char row[(2 + LFV_MAX_FIELDS) * sizeof(fields->text)],
        *end = put_cell(put_cell(row, frame), time);

    for (int i = 0; i < count; i++)
        end = put_cell(end, &fields[i]);
    end[-1] = '\n';
    av_bprint_append_data(text, row, end - row);
}

static void print_members(AVBPrint *text, const LFVResult *result, const LFVObject *object)
{
    LFVField fields[LFV_MAX_FIELDS];
    int count = ff_lfv_fields(fields, result, object);

    for (int i = 0; i < count; i++)
        av_bprintf(text, "%s\"%s\":%s", i ? "," : "", fields[i].name,
                   *fields[i].text ? fields[i].text : "null");
}

static void print_sums(AVBPrint *text, const char *name, const uint32_t *sums, int count)
{
    for (int i = 0; sums && i < count; i++) {
        if (!i)
            av_bprintf(text, ",\"%s\":[", name);
        av_bprintf(text, "%" PRIu32 "%c", sums[i], i + 1 < count ? ',' : ']');
    }
}

static void print_outline(AVBPrint *text, const LFVObject *o)
{
    const LFVFeatures *features = lfv_object_features(o);

    av_bprintf(text, ",\"outline\":%s", features->outline ? "[" : "null");
    for (uint32_t i = 0; features->outline && i < features->outline_length; i++)
        av_bprintf(text, "[%d,%d]%c", o->x1 + features->outline[i].x,
                   o->y1 + features->outline[i].y, i + 1 < features->outline_length ? ',' : ']');
}

static void print_list(AVBPrint *text, const char *name, const LFVResult *result,
                       const LFVObject *objects, int count)
{
    av_bprintf(text, "\"%s\":[", name);
    for (int i = 0; i < count; i++) {
        av_bprintf(text, i ? ",{" : "{");
        print_members(text, result, &objects[i]);
        if (result->features & LFV_FEATURE_OUTLINE)
            print_outline(text, &objects[i]);
        av_bprintf(text, "}");
    }
    av_bprintf(text, "]");
}

static void print_blobs(AVBPrint *text, const LFVResult *result)
{
    LFVField threshold;

    ff_lfv_print_level(&threshold, result->threshold);
    av_bprintf(text, "\"threshold\":%s,\"left_out\":%" PRId64 ",", threshold.text,
               result->left_out);
    print_list(text, "blobs", result, result->objects, result->nb_objects);
}

void ff_lfv_print_rows(AVBPrint *text, int format, int64_t frame, double time,
                       const LFVResult *result)
{
    const int centroid = result->kind == LFV_KIND_CENTROID;
    /* A centroid has its row, or one for each region, even if nothing was found. */
    const LFVObject *rows = result->regions ? result->regions : result->objects;
    const int count = centroid ? LFV_MAX(result->nb_regions, 1) : result->nb_objects;
    LFVField number = { 0 }, stamp = { 0 };

    if (!isnan(time))
        ff_lfv_print_fixed(&stamp, time, 6);
    if (format == LFV_STATS_CSV) {
        ff_lfv_print_whole(&number, frame);
        for (int i = 0; i < count; i++)
            print_csv(text, &number, &stamp, result, &rows[i]);
        return;
    }
    av_bprintf(text, "{\"frame\":%" PRId64 ",\"pts_time\":%s,", frame,
               isnan(time) ? "null" : stamp.text);
    if (result->regions)
        print_list(text, "regions", result, rows, count);
    else if (centroid)
        print_members(text, result, rows);
    else
        print_blobs(text, result);
    print_sums(text, "column_sums", result->column_sums, result->w);
    print_sums(text, "row_sums", result->row_sums, result->h);
    av_bprintf(text, "}\n");
}
