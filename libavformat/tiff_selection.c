/*
 * Turns a user's choice of channel, slice and position into a series of pages.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/common.h"
#include "libavutil/error.h"
#include "libavutil/log.h"

#include "tiff_layout.h"

typedef struct Axis {
    const char *option, *plural; ///< time has no option
    int64_t size;
    int choice;
} Axis;

enum {
    POSITION = LFV_AXES,
    NB_NAMED
};

static int refuse(void *log, const Axis *axes, const Axis *wrong)
{
    AVBPrint list;

    av_bprint_init(&list, 0, AV_BPRINT_SIZE_AUTOMATIC);
    for (const Axis *axis = axes; axis < axes + NB_NAMED; axis++)
        if (axis->size > 1)
            av_bprintf(&list, "%s%" PRId64 " %s", list.len ? ", " : "", axis->size, axis->plural);
    if (wrong->size == 1)
        av_log(log, AV_LOG_ERROR, "%s: the file does not describe several %s.\n", wrong->option,
               wrong->plural);
    else
        av_log(log, AV_LOG_ERROR,
               "The stack has %s. Choose a %s from 1 to %" PRId64
               ", as with %s=1, or give %s=all.\n",
               list.str, wrong->option, wrong->size, wrong->option, wrong->option);
    return AVERROR(EINVAL);
}

/* The axis that changes most slowly, of those that have any length; time if none has. */
static int slowest_axis(const LFVTiffLayout *layout)
{
    for (int i = LFV_AXES - 1; i >= 0; i--)
        if (layout->size[layout->order[i]] > 1)
            return layout->order[i];
    return LFV_AXIS_TIME;
}

int ff_lfv_tiff_select(void *log, LFVTiffSelection *selection, const LFVTiffLayout *layout,
                       const LFVTiffChoice *choice, int channels_in_a_page)
{
    const Axis axes[NB_NAMED] = {
        { "channel", "channels", (int64_t)layout->size[LFV_AXIS_CHANNEL] * channels_in_a_page,
          choice->channel },
        { "slice", "slices", layout->size[LFV_AXIS_SLICE], choice->slice },
        { NULL, "time points", layout->size[LFV_AXIS_TIME], LFV_ALL },
        { "position", "positions", layout->positions, choice->position },
    };
    const int takes_all =
        choice->channel == LFV_ALL || choice->slice == LFV_ALL || choice->position == LFV_ALL;
    const int slowest = slowest_axis(layout), channel = choice->channel - 1;
    int nb_long = 0, nb_free = 0;

    for (int i = 0; i < NB_NAMED; i++) {
        nb_long += axes[i].size > 1;
        nb_free += axes[i].size > 1 && axes[i].choice <= 0;
    }
    for (int i = 0; i < NB_NAMED; i++) {
        /* The only axis of a stack is played like time, but for channels that share a page. */
        const int must_choose =
            i == POSITION ||
            (!takes_all && (nb_long > 1 || (i == LFV_AXIS_CHANNEL && channels_in_a_page > 1)));

        if (axes[i].choice > axes[i].size ||
            (axes[i].choice == LFV_UNCHOSEN && axes[i].size > 1 && must_choose))
            return refuse(log, axes, &axes[i]);
    }
    *selection = (LFVTiffSelection){
        .index = { channel < 0 ? LFV_ALL : channel / channels_in_a_page,
                   choice->slice > 0 ? choice->slice - 1 : LFV_ALL, LFV_ALL },
        .channels = channels_in_a_page,
        .channel = channel < 0 ? LFV_ALL : channel % channels_in_a_page,
        .open_axis = -1,
    };
    /* Pages may have been appended to a stack since it was described. */
    if (!layout->nb_runs && selection->index[slowest] == LFV_ALL &&
        (slowest == LFV_AXIS_TIME || nb_long == 1))
        selection->open_axis = slowest;
    if (nb_free <= 1 && (nb_long <= 1 || layout->size[LFV_AXIS_TIME] > 1))
        selection->interval = layout->interval;
    return 0;
}

/* The last run that starts at the plane or before it, or -1. */
static int find_run(const LFVTiffLayout *layout, int64_t plane)
{
    int low = -1, high = layout->nb_runs;

    while (high - low > 1) {
        const int middle = low + (high - low) / 2;

        *(layout->runs[middle].plane <= plane ? &low : &high) = middle;
    }
    return low;
}

static int locate_in_runs(void *log, LFVTiffPlace *place, const LFVTiffLayout *layout,
                          int64_t plane, int64_t frame)
{
    const int i = find_run(layout, plane);

    if (i >= 0 && plane < layout->runs[i].plane + layout->runs[i].count) {
        place->file = layout->runs[i].file;
        place->page = layout->runs[i].page + plane - layout->runs[i].plane;
        place->is_promised = 1;
        return 0;
    }
    if (i == layout->nb_runs - 1) {
        av_log(log, AV_LOG_WARNING,
               "The recording was stopped after %" PRId64 " frames, before its planned end.\n",
               frame);
        return AVERROR_EOF;
    }
    av_log(log, AV_LOG_ERROR, "Frame %" PRId64 " is missing from the OME description.\n",
           frame + 1);
    return AVERROR(ENOENT);
}

int ff_lfv_tiff_locate(void *log, LFVTiffPlace *place, const LFVTiffLayout *layout,
                       const LFVTiffSelection *selection, int64_t frame)
{
    int64_t rest = frame;
    /* A description may claim sizes whose product no integer holds. */
    double plane = 0, stride = 1;

    *place = (LFVTiffPlace){ .channel = selection->channel };
    if (selection->channel == LFV_ALL) {
        place->channel = (int)(rest % selection->channels);
        rest /= selection->channels;
    }
    for (int i = 0; i < LFV_AXES; i++) {
        const int axis = layout->order[i];
        const int64_t size = axis == selection->open_axis ? INT64_MAX : layout->size[axis];
        int64_t index = selection->index[axis];

        if (index == LFV_ALL) {
            index = rest % size;
            rest /= size;
        }
        plane += (double)index * stride;
        stride *= layout->size[axis];
    }
    if (rest)
        return AVERROR_EOF;
    place->page = (int64_t)FFMIN(plane, INT_MAX);
    place->is_promised = place->page < layout->promised;
    return layout->nb_runs ? locate_in_runs(log, place, layout, place->page, frame) : 0;
}
