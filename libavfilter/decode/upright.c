/*
 * Shows a picture as its container says.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/display.h"
#include "libavutil/hwcontext.h"
#include "libavutil/intreadwrite.h"

#include "decode.h"

void ff_lfv_add_container_crop(AVFrame *frame, const AVCodecParameters *par)
{
    const AVPacketSideData *crop = av_packet_side_data_get(
        par->coded_side_data, par->nb_coded_side_data, AV_PKT_DATA_FRAME_CROPPING);

    if (!crop || crop->size < 16)
        return;
    frame->crop_top += AV_RL32(crop->data);
    frame->crop_bottom += AV_RL32(crop->data + 4);
    frame->crop_left += AV_RL32(crop->data + 8);
    frame->crop_right += AV_RL32(crop->data + 12);
}

/* The matrix takes (x, y) to (m[0] x + m[3] y, m[1] x + m[4] y). */
static const char *choose_filters(const int32_t *m, char *text, size_t size)
{
    static const char *const flips[] = { NULL, "hflip", "vflip", "hflip,vflip" };
    static const char *const turns[] = { "transpose=cclock_flip", "transpose=clock",
                                         "transpose=cclock", "transpose=clock_flip" };
    const double clockwise = -round(av_display_rotation_get(m));

    if (isnan(clockwise))
        return NULL;
    if (fmod(clockwise, 180) == 0)
        return flips[(m[0] < 0) + 2 * (m[4] < 0)];
    if (fmod(clockwise, 90) == 0)
        return turns[(m[3] < 0) + 2 * (m[1] < 0)];
    snprintf(text, size, "rotate=%d*PI/180", ((int)clockwise + 360) % 360);
    return text;
}

static int download(AVFrame **frame)
{
    AVFrame *host = av_frame_alloc();
    int ret = host ? av_hwframe_transfer_data(host, *frame, 0) : AVERROR(ENOMEM);

    if (ret >= 0 && (ret = av_frame_copy_props(host, *frame)) >= 0)
        FFSWAP(AVFrame *, host, *frame);
    av_frame_free(&host);
    return ret;
}

int ff_lfv_turn_upright(LFVStockChain *chain, LFVUploader *up, AVFrame **frame)
{
    const AVFrameSideData *matrix = av_frame_get_side_data(*frame, AV_FRAME_DATA_DISPLAYMATRIX);
    const char *filters;
    char text[32];
    int ret;

    if (!matrix || matrix->size < 9 * sizeof(int32_t))
        return 0;
    filters = choose_filters((const int32_t *)matrix->data, text, sizeof(text));
    av_frame_remove_side_data(*frame, AV_FRAME_DATA_DISPLAYMATRIX);
    if (!filters)
        return 0;
    if ((*frame)->hw_frames_ctx &&
        ((ret = ff_lfv_uploader_finish(up)) < 0 || (ret = download(frame)) < 0))
        return ret;
    return ff_lfv_stock_filter(chain, *frame, filters);
}
