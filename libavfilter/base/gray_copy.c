/*
 * A copy of a picture's gray values on the host.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/mem.h"

#include "cuda/runtime/transfer.h"
#include "gray_copy.h"

int ff_lfv_copy_gray(LFVGrayPlane *plane, const LFVFormat *fmt, const LFVImage *image)
{
    av_free(plane->levels);
    *plane = (LFVGrayPlane){ av_calloc(lfv_plane_size(image->w, image->h), sizeof(*plane->levels)),
                             image->w, image->h };
    if (!plane->levels)
        return AVERROR(ENOMEM);
    lfv_plane_read(plane, fmt, image);
    return 0;
}

int ff_lfv_copy_input_gray(AVFilterContext *ctx, LFVGrayPlane *plane, const LFVImage *picture)
{
    const LFVContext *s = ctx->priv;
    const LFVFormat *fmt = &s->setup.in->fmt;
    LFVImage on_host;
    uint8_t *memory;
    LFVError err;
    int ret;

    if (!s->cuda)
        return ff_lfv_copy_gray(plane, fmt, picture);
    if (!(memory = av_malloc(lfv_image_layout(&on_host, fmt, picture->w, picture->h, NULL))))
        return AVERROR(ENOMEM);
    lfv_image_layout(&on_host, fmt, picture->w, picture->h, memory);
    if ((ret = ff_lfv_report(ctx, lfv_download(s->device, fmt, &on_host, picture, &err), &err)) >=
        0)
        ret = ff_lfv_copy_gray(plane, fmt, &on_host);
    av_free(memory);
    return ret;
}
