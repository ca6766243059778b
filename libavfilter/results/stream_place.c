/*
 * Tells a graph that was rebuilt in mid-stream from one that starts on another video.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "libavutil/avstring.h"

#include "base/roles.h"
#include "stream_place.h"

void ff_lfv_find_stream_place(LFVStreamPlace *place, const AVFilterContext *ctx)
{
    AVFilterLink *link = ctx->inputs[0];

    while (link->src->nb_inputs)
        link = link->src->inputs[0];
    *place = (LFVStreamPlace){
        .is_open = ff_lfv_has_role(link->src, LFV_TAKES_FROM_APPLICATION),
        .source = { link->w, link->h, link->format, link->colorspace, link->color_range,
                    ctx->graph->nb_filters },
    };
    if (ff_filter_link(link)->hw_frames_ctx)
        place->source.pool = (uintptr_t)ff_filter_link(link)->hw_frames_ctx->data;
    av_strlcpy(place->filter, av_x_if_null(ctx->name, ""), sizeof(place->filter));
}

int ff_lfv_is_same_filter(const LFVStreamPlace *a, const LFVStreamPlace *b)
{
    return pthread_equal(a->thread, b->thread) && !strcmp(a->filter, b->filter);
}

int ff_lfv_stream_goes_on(const LFVStreamPlace *earlier, const LFVStreamPlace *later)
{
    return earlier->is_open && later->is_open && ff_lfv_is_same_filter(earlier, later) &&
           later->time > earlier->time &&
           memcmp(&earlier->source, &later->source, sizeof(later->source)) != 0;
}
