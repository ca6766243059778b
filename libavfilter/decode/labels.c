/*
 * Reads the labels of a palette picture, and of a TIFF with 32 bits, which comes as floats.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/log.h"

#include "labels.h"

#define RGB_MASK 0xFFFFFF
#define GRAY_ONE 0x010101

/*
 * A label is its index in the palette. Programs that shrink files give a gray picture a palette
 * too, and put the colours in any order, so grays keep their levels, and black is always 0.
 */
static void label_palette(const AVFrame *frame, uint8_t labels[AVPALETTE_COUNT])
{
    const uint32_t *palette = (const uint32_t *)frame->data[1];
    uint8_t is_used[AVPALETTE_COUNT] = { 0 };
    int is_gray = 1;

    for (ptrdiff_t y = 0; y < frame->height; y++)
        for (int x = 0; x < frame->width; x++)
            is_used[frame->data[0][y * frame->linesize[0] + x]] = 1;
    for (int i = 0; i < AVPALETTE_COUNT; i++)
        is_gray &= !is_used[i] || (palette[i] & RGB_MASK) == (palette[i] & 0xFF) * GRAY_ONE;
    for (int i = 0; i < AVPALETTE_COUNT; i++)
        labels[i] = is_gray ? (uint8_t)palette[i] : i;
    for (int i = 1; !is_gray && palette[0] & RGB_MASK && i < AVPALETTE_COUNT; i++) {
        if (is_used[i] && !(palette[i] & RGB_MASK)) {
            labels[0] = i;
            labels[i] = 0;
        }
    }
}

static int copy_labels(void *log, const char *filename, AVFrame *gray, const AVFrame *frame)
{
    const int has_palette = frame->format == AV_PIX_FMT_PAL8;
    uint8_t labels[AVPALETTE_COUNT];

    if (has_palette)
        label_palette(frame, labels);
    for (ptrdiff_t y = 0; y < frame->height; y++) {
        const uint8_t *src = frame->data[0] + y * frame->linesize[0];
        uint16_t *dst = (uint16_t *)(gray->data[0] + y * gray->linesize[0]);

        for (int x = 0; x < frame->width; x++) {
            const double label = has_palette ? (double)labels[src[x]] : ((const float *)src)[x];

            if (!(label >= 0 && label <= UINT16_MAX) || label != (int)label) {
                av_log(log, AV_LOG_ERROR,
                       "'%s' has the label %g. Labels must be whole numbers from 0 to 65535.\n",
                       filename, label);
                return AVERROR(EINVAL);
            }
            dst[x] = (uint16_t)label;
        }
    }
    return 0;
}

int ff_lfv_labels_to_gray(void *log, const char *filename, AVFrame *frame)
{
    AVFrame *gray;
    int ret;

    if (frame->format != AV_PIX_FMT_PAL8 && frame->format != AV_PIX_FMT_GRAYF32)
        return 0;
    if (!(gray = av_frame_alloc()))
        return AVERROR(ENOMEM);
    gray->format = AV_PIX_FMT_GRAY16;
    gray->width = frame->width;
    gray->height = frame->height;
    gray->color_range = AVCOL_RANGE_JPEG;
    if ((ret = av_frame_get_buffer(gray, 0)) >= 0 &&
        (ret = copy_labels(log, filename, gray, frame)) >= 0) {
        av_frame_unref(frame);
        av_frame_move_ref(frame, gray);
    }
    av_frame_free(&gray);
    return ret;
}
