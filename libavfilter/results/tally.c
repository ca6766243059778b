/*
 * The closing line of a measuring filter.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/common.h"
#include "libavutil/log.h"
#include "libavutil/mem.h"

#include "tally.h"

#define BINS (32 << LFV_AREA_BITS)
/* What fills more of the picture than this is seldom the object. */
#define MAX_PERCENT 25

int ff_lfv_tally_add(LFVTally *tally, const LFVResult *result)
{
    if (!tally->areas && !(tally->areas = av_calloc(BINS, sizeof(*tally->areas))))
        return AVERROR(ENOMEM);
    for (int i = 0; !lfv_has_areas(result->kind) && i < result->nb_objects; i++)
        tally->valid += result->objects[i].is_valid;
    for (int i = 0; lfv_has_areas(result->kind) && i < result->nb_objects; i++) {
        const unsigned area = (unsigned)result->objects[i].area;
        const int shift = av_log2(area >> (LFV_AREA_BITS - 1) | 1);

        tally->areas[shift << LFV_AREA_BITS | area >> shift]++;
    }
    tally->kind = result->kind;
    tally->has_scores = result->has_scores;
    tally->frames++;
    tally->frames_found += result->nb_objects > 0;
    tally->objects += result->nb_objects;
    tally->pixels = (int64_t)result->w * result->h;
    return 0;
}

static int64_t median_area(const LFVTally *tally)
{
    int64_t seen = 0;
    int bin = 0;

    while (2 * (seen += tally->areas[bin]) < tally->objects)
        bin++;
    return (int64_t)(bin % (1 << LFV_AREA_BITS)) << (bin >> LFV_AREA_BITS);
}

static void tell_of_areas(void *log, const LFVTally *tally)
{
    const int64_t area = median_area(tally), percent = 100 * area / tally->pixels;

    av_log(log, AV_LOG_INFO,
           "Found something in %" PRId64 "%% of %" PRId64 " frames, with a median area of %" PRId64
           ".\n",
           100 * tally->frames_found / tally->frames, tally->frames, area);
    if (!tally->objects)
        av_log(log, AV_LOG_WARNING, "Nothing was found in any frame. Check %s.\n",
               tally->has_scores ? "the template, min_score and the region"
                                 : "threshold, invert, the region and any limits of area; "
                                   "output=preview shows what passes");
    else if (percent > MAX_PERCENT && !tally->has_scores)
        av_log(log, AV_LOG_WARNING,
               "What was found covers %" PRId64
               "%% of the picture, and may be the background. Check "
               "threshold and invert, or set a region. A picture of 16 bits may hold levels "
               "that were scaled up from fewer.\n",
               percent);
}

static void tell_of_transforms(void *log, const LFVTally *tally)
{
    if (tally->valid == tally->frames)
        av_log(log, AV_LOG_INFO, "All %" PRId64 " frames were registered.\n", tally->frames);
    else
        av_log(log, AV_LOG_WARNING,
               "%" PRId64 " of %" PRId64
               " frames did not match the reference, and were moved as the frame before them was. "
               "Unless they are blank, check max_shift and model, or give a reference with file.\n",
               tally->frames - tally->valid, tally->frames);
}

static void tell_of_flow(void *log, const LFVTally *tally)
{
    if (!tally->objects) {
        av_log(log, AV_LOG_WARNING,
               "No vector was measured. That needs at least two frames, and a window whose centre "
               "is in the "
               "region.\n");
        return;
    }
    av_log(log, 2 * tally->valid < tally->objects ? AV_LOG_WARNING : AV_LOG_INFO,
           "%" PRId64 "%% of %" PRId64 " vectors are valid.%s\n",
           100 * tally->valid / tally->objects, tally->objects,
           2 * tally->valid < tally->objects ? " Check max_shift and pairs, or raise window." : "");
}

static void tell_of_corners(void *log, const LFVTally *tally)
{
    if (tally->objects)
        av_log(log, AV_LOG_INFO, "Found %" PRId64 " corners a frame, on average.\n",
               tally->objects / tally->frames);
    else
        av_log(log, AV_LOG_WARNING,
               "No corner was found in any frame. Check quality and the region.\n");
}

void ff_lfv_tally_close(void *log, LFVTally *tally)
{
    if (lfv_has_areas(tally->kind))
        tell_of_areas(log, tally);
    else if (tally->kind == LFV_KIND_TRANSFORM)
        tell_of_transforms(log, tally);
    else if (tally->kind == LFV_KIND_FLOW)
        tell_of_flow(log, tally);
    else if (tally->kind == LFV_KIND_CORNERS)
        tell_of_corners(log, tally);
    av_freep(&tally->areas);
}
