/*
 * The packets of H.264 and MPEG-4 do not say which pictures lead a keyframe: those that are decoded
 * after it, but shown before it. That follows from the order in which pictures are shown.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_DECODE_ORDER_H
#define LFV_FILTER_DECODE_ORDER_H

#include "libavcodec/avcodec.h"
#include "libavcodec/codec_par.h"

#include "bytes.h"

typedef struct LFVPictureOrder {
    int is_known;  ///< the packet is one whole frame, and the rest is set
    int64_t place; ///< it is higher for a frame that is shown later
    /**
     * Above 0 for a keyframe, if no frame that is shown from it on depends on earlier ones. Once so
     * many frames have come that are shown after it, no more can lead it.
     */
    int window;
} LFVPictureOrder;

/* order_h264.c */

/** It starts as zeros. */
typedef struct LFVH264Order {
    AVCodecParserContext *parser;
    AVCodecContext *codec;
    int has_begun;
    int highest; ///< picture order count since the last keyframe
} LFVH264Order;

/** Whether a NAL unit of SEI promises exact frames from its own on, if decoding starts there. */
int ff_lfv_is_exact_recovery_point(LFVBytes sei);

/**
 * Must see every packet. Without memory, or without FFmpeg's parser, no order is known.
 * @param recovers the packet is a reference picture, and an exact recovery point
 */
LFVPictureOrder ff_lfv_h264_order(LFVH264Order *state, const AVCodecParameters *par,
                                  const AVPacket *packet, int recovers);
void ff_lfv_h264_order_uninit(LFVH264Order *state);

/* order_mpeg4.c */

/** It starts as zeros. */
typedef struct LFVMpeg4Order {
    int64_t nb_references;
    int last_is_known;
    int has_headers, states_delay;
    uint32_t headers_crc;
    int is_unsafe; ///< a new decoder might not do as one that has seen the stream so far
} LFVMpeg4Order;

/** Must see every packet. */
LFVPictureOrder ff_lfv_mpeg4_order(LFVMpeg4Order *state, const AVCodecParameters *par,
                                   const AVPacket *packet);

#endif /* LFV_FILTER_DECODE_ORDER_H */
