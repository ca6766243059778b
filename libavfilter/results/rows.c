/*
 * The text of a stats file.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <inttypes.h>
#include <string.h>

#include "libavutil/avstring.h"

#include "fields.h"
#include "rows.h"

/* A frame's result on its way to text. */
typedef struct Printer {
    AVBPrint *text;
    const LFVResult *result;
    LFVColumns columns;
    LFVRow row;
} Printer;

void ff_lfv_print_header(AVBPrint *text, int format, unsigned traits)
{
    LFVColumns columns;

    ff_lfv_list_columns(&columns, traits, LFV_IN_TEXT);
    for (int i = 0; format == LFV_STATS_CSV && i < columns.count; i++) {
        av_bprint_append_data(text, columns.list[i]->name, strlen(columns.list[i]->name));
        av_bprint_chars(text, i + 1 < columns.count ? ',' : '\n', 1);
    }
}

/* Files of release 1.0 end before the column skew. */
static int starts_with_header(const char *head, const char *header)
{
    const char *skew = strstr(header, ",skew\n");

    return av_strstart(head, header, NULL) ||
           (skew && !strncmp(head, header, skew - header) && head[skew - header] == '\n');
}

int ff_lfv_is_stats_text(const char *head)
{
    char key[16] = "";

    for (int kind = LFV_KIND_CENTROID; kind < LFV_NB_KINDS; kind++) {
        for (unsigned added = 0; added < LFV_TRAIT_OUTLINE; added += LFV_TRAIT_REGIONS) {
            AVBPrint header;

            av_bprint_init(&header, 0, AV_BPRINT_SIZE_AUTOMATIC);
            ff_lfv_print_header(&header, LFV_STATS_CSV, 1 << kind | added);
            if (starts_with_header(head, header.str))
                return 1;
        }
    }
    return av_sscanf(head, "{\"frame\":%*[0-9],\"pts_time\":%*[^,],\"%15[a-z]", key) == 1 &&
           av_match_name(key, "corners,found,regions,threshold,vectors");
}

static void print_csv(Printer *p, const LFVObject *objects, int count)
{
    char line[LFV_MAX_COLUMNS * LFV_FIELD_SIZE];
    /* The frame's own cells stay from line to line. */
    char *after_frame = ff_lfv_put_cells(line, p->columns.list, LFV_FRAME_COLUMNS, &p->row), *end;

    for (int k = 0; k < count; k++) {
        ff_lfv_fill_row(&p->row, p->result, &objects[k]);
        end = ff_lfv_put_cells(after_frame, p->columns.list + LFV_FRAME_COLUMNS,
                               p->columns.count - LFV_FRAME_COLUMNS, &p->row);
        end[-1] = '\n';
        av_bprint_append_data(p->text, line, end - line);
    }
}

static void print_members(const Printer *p, int first, int end)
{
    for (int i = first; i < end; i++) {
        LFVField field;

        ff_lfv_print_cell(&field, p->columns.list[i], &p->row);
        av_bprintf(p->text, "%s\"%s\":%s", i > first ? "," : "", p->columns.list[i]->name,
                   field.length ? field.text : "null");
    }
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

static void print_object(Printer *p, const LFVObject *object)
{
    ff_lfv_fill_row(&p->row, p->result, object);
    print_members(p, LFV_FRAME_COLUMNS, p->columns.count);
    if (p->result->features & LFV_FEATURE_OUTLINE)
        print_outline(p->text, object);
}

static void print_list(Printer *p, const char *name, const LFVObject *objects, int count)
{
    av_bprintf(p->text, "\"%s\":[", name);
    for (int i = 0; i < count; i++) {
        av_bprintf(p->text, i ? ",{" : "{");
        print_object(p, &objects[i]);
        av_bprintf(p->text, "}");
    }
    av_bprintf(p->text, "]");
}

static void print_json(Printer *p, const LFVObject *objects, int count)
{
    const LFVResult *result = p->result;

    av_bprintf(p->text, "{");
    print_members(p, 0, LFV_FRAME_COLUMNS);
    av_bprintf(p->text, ",");
    if (result->regions) {
        print_list(p, "regions", objects, count);
    } else if (result->kind == LFV_KIND_CENTROID || result->kind == LFV_KIND_TRANSFORM) {
        print_object(p, objects);
    } else if (!lfv_has_areas(result->kind)) {
        print_list(p, result->kind == LFV_KIND_FLOW ? "vectors" : "corners", objects, count);
    } else {
        LFVField threshold;

        ff_lfv_print_threshold(&threshold, result);
        av_bprintf(p->text, "\"threshold\":%s,\"left_out\":%" PRId64 ",", threshold.text,
                   result->left_out);
        print_list(p, "blobs", objects, count);
    }
    print_sums(p->text, "column_sums", result->column_sums, result->w);
    print_sums(p->text, "row_sums", result->row_sums, result->h);
    av_bprintf(p->text, "}\n");
}

void ff_lfv_print_rows(AVBPrint *text, int format, int64_t frame, double time,
                       const LFVResult *result)
{
    Printer printer = { text, result, .row = { .frame = frame, .pts_time = time } };

    ff_lfv_list_columns(&printer.columns, ff_lfv_traits(result), LFV_IN_TEXT);
    (format == LFV_STATS_CSV ? print_csv : print_json)(&printer, ff_lfv_objects_of_rows(result),
                                                       ff_lfv_count_rows(result));
}
