/*
 * The text of a summary file.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <inttypes.h>
#include <math.h>

#include "libavutil/avstring.h"

#include "fields.h"
#include "summary_text.h"

#define TIME_DECIMALS 6

/* Stored summaries have the first of these, the first two, or all three. */
static const char *const groups[] = {
    "id,region,first_time,last_time,frames,seconds,distance,mean_speed",
    ",unseen_seconds,still_seconds,entries",
    ",bin_start",
};

typedef struct Printer {
    AVBPrint *text;
    const LFVSummary *summary;
    const LFVSummaryOptions *options;
    int length_decimals;
} Printer;

void ff_lfv_summary_print_header(AVBPrint *text, const LFVSummaryOptions *options)
{
    av_bprintf(text, "%s%s%s\n", groups[0], groups[1], options->bin ? groups[2] : "");
}

int ff_lfv_is_summary_text(const char *head)
{
    for (int i = 0; i < LFV_COUNT(groups) && av_strstart(head, groups[i], &head); i++)
        if (*head == '\n')
            return 1;
    return 0;
}

static void print_number(AVBPrint *text, double value, int decimals)
{
    LFVField field = { 0 };

    if (isfinite(value))
        ff_lfv_print_fixed(&field, value, decimals);
    av_bprintf(text, ",%s", field.text);
}

static int print_row(void *printer, void *element)
{
    const Printer *p = printer;
    const LFVSummaryRow *row = element;
    const int is_timed = !p->summary->is_untimed && !isnan(row->seconds + row->unseen_seconds) &&
                         !(row->frames && isnan(row->first_time));
    const double scale = p->options->scale;
    const double speed = scale * (row->distance - row->distance_away) / row->seconds;

    if (ff_lfv_summary_row_is_void(p->summary, row))
        return 0;
    if (row->id != LFV_NO_ID)
        av_bprintf(p->text, "%d", row->id);
    av_bprintf(p->text, ",%d", row->region);
    print_number(p->text, row->first_time, TIME_DECIMALS);
    print_number(p->text, row->last_time, TIME_DECIMALS);
    av_bprintf(p->text, ",%" PRId64, row->frames);
    print_number(p->text, is_timed ? row->seconds : NAN, TIME_DECIMALS);
    print_number(p->text, scale * row->distance, p->length_decimals);
    print_number(p->text, is_timed ? speed : NAN, p->length_decimals);
    print_number(p->text, is_timed ? row->unseen_seconds : NAN, TIME_DECIMALS);
    print_number(p->text, is_timed ? row->still_seconds : NAN, TIME_DECIMALS);
    print_number(p->text, is_timed || !p->options->min_stay ? (double)row->entries : NAN, 0);
    if (p->options->bin)
        print_number(p->text, (double)row->bin * p->options->bin, TIME_DECIMALS);
    av_bprintf(p->text, "\n");
    return 0;
}

void ff_lfv_summary_print_rows(AVBPrint *text, const LFVSummary *summary,
                               const LFVSummaryOptions *options)
{
    Printer printer = { text, summary, options, .length_decimals = 4 };

    /* A pixel may be a micron, and the unit a metre. */
    while (20 * options->scale * pow(10, printer.length_decimals - 4) < 1)
        printer.length_decimals++;
    av_tree_enumerate(summary->rows, &printer, NULL, print_row);
}
