/*
 * crop and vflip make views of a CUDA frame: one sets its crop fields, the other negates its
 * pitches. Most filters and encoders understand neither, so each view is copied into a frame of its
 * own.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/hwcontext.h"
#include "libavutil/imgutils.h"

#include "filters.h"
#include "hooks.h"

static AVHWFramesContext *cuda_pool(AVFilterLink *link)
{
    const AVBufferRef *pool = ff_filter_link(link)->hw_frames_ctx;

    return link->type == AVMEDIA_TYPE_VIDEO && link->format == AV_PIX_FMT_CUDA && pool
               ? (AVHWFramesContext *)pool->data
               : NULL;
}

const AVPixFmtDescriptor *ff_lfv_hook_layout(AVFilterLink *link)
{
    return av_pix_fmt_desc_get(cuda_pool(link) ? cuda_pool(link)->sw_format : link->format);
}

static int comes_from(const AVFilterLink *link, const char *filter)
{
    return !strcmp(link->src->filter->name, filter);
}

static int carries_views(AVFilterLink *link)
{
    return cuda_pool(link) && (comes_from(link, "crop") || comes_from(link, "vflip"));
}

/* The pool is as large as the input's, since a command may change the size of a crop. */
int ff_lfv_hook_config_link(AVFilterLink *link)
{
    const AVHWFramesContext *theirs = cuda_pool(link);
    AVHWFramesContext *own;
    AVBufferRef *pool;
    int ret;

    if (!carries_views(link))
        return 0;
    if (!(pool = av_hwframe_ctx_alloc(theirs->device_ref)))
        return AVERROR(ENOMEM);
    own = (AVHWFramesContext *)pool->data;
    own->format = AV_PIX_FMT_CUDA;
    own->sw_format = theirs->sw_format;
    own->width = theirs->width;
    own->height = theirs->height;
    if ((ret = av_hwframe_ctx_init(pool)) >= 0)
        ret = av_buffer_replace(&ff_filter_link(link)->hw_frames_ctx, pool);
    av_buffer_unref(&pool);
    return ret;
}

static void clear_crop_fields(AVFrame *frame)
{
    frame->crop_left = frame->crop_right = frame->crop_top = frame->crop_bottom = 0;
}

/* Points a frame at the picture that its crop fields leave. */
static int apply_crop_fields(AVFilterLink *link, AVFrame *frame)
{
    int ret;

    if (comes_from(link, "crop")) {
        frame->crop_right = frame->width - frame->crop_left - link->w;
        frame->crop_bottom = frame->height - frame->crop_top - link->h;
    } else if (frame->linesize[0] < 0) {
        FFSWAP(size_t, frame->crop_top, frame->crop_bottom);
    }
    frame->format = cuda_pool(link)->sw_format;
    ret = av_frame_apply_cropping(frame, AV_FRAME_CROP_UNALIGNED);
    frame->format = AV_PIX_FMT_CUDA;
    return ret;
}

static int copy_view(AVFilterLink *link, AVFrame *view)
{
    AVFrame *copy = av_frame_alloc();
    int ret = copy ? apply_crop_fields(link, view) : AVERROR(ENOMEM);

    if (ret >= 0 &&
        (ret = av_hwframe_get_buffer(ff_filter_link(link)->hw_frames_ctx, copy, 0)) >= 0 &&
        (ret = av_frame_copy_props(copy, view)) >= 0) {
        copy->width = view->width;
        copy->height = view->height;
        ret = av_hwframe_transfer_data(copy, view, 0);
    }
    if (ret >= 0) {
        av_frame_unref(view);
        av_frame_move_ref(view, copy);
    } else {
        av_log(link->src, AV_LOG_ERROR, "Cannot copy a CUDA frame: %s.\n", av_err2str(ret));
    }
    av_frame_free(&copy);
    return ret;
}

int ff_lfv_hook_frame(AVFilterLink *link, AVFrame *frame)
{
    /* scale_cuda has obeyed the crop fields of a frame that it has scaled, yet copies them. */
    if (comes_from(link, "scale_cuda") && cuda_pool(link) != cuda_pool(link->src->inputs[0]))
        clear_crop_fields(frame);
    /* overlay_cuda and bilateral_cuda give a frame the size of its pool, which may be larger. */
    if (frame->width >= link->w && frame->height >= link->h &&
        (frame->width > link->w || frame->height > link->h) &&
        ff_lfv_is_stock_cuda_filter(link->src)) {
        frame->width = link->w;
        frame->height = link->h;
    }
    return carries_views(link) && frame->hw_frames_ctx ? copy_view(link, frame) : 0;
}
