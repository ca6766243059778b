/*
 * The order of H.264 pictures, and the recovery points at which an open GOP starts.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavcodec/h264.h"
#include "libavcodec/sei.h"

#include "order.h"

/* The message opens with recovery_frame_cnt, which is the bit 1 for 0, and exact_match_flag. */
#define EXACT_AT_ONCE 0xC0

/** Reads a NAL unit without the bytes that keep start codes out of it. */
typedef struct Payload {
    LFVBytes rest;
    int zeros; ///< that have just been read
} Payload;

/* Returns -1 at the end. */
static int next_byte(Payload *p)
{
    const int is_escaped = p->zeros >= 2 && p->rest.size && *p->rest.data == 3;
    int byte;

    if (p->rest.size <= (size_t)is_escaped)
        return -1;
    byte = p->rest.data[is_escaped];
    p->rest = ff_lfv_bytes_after(p->rest, 1 + is_escaped);
    p->zeros = byte ? 0 : is_escaped ? 1 : p->zeros + 1;
    return byte;
}

/* The type or the size of a message. */
static int64_t next_number(Payload *p)
{
    int64_t sum = 0;
    int byte;

    while ((byte = next_byte(p)) == 255)
        sum += byte;
    return byte < 0 ? -1 : sum + byte;
}

int ff_lfv_is_exact_recovery_point(LFVBytes sei)
{
    Payload p = { ff_lfv_bytes_after(sei, 1) };

    for (;;) {
        const int64_t type = next_number(&p);
        int64_t size = next_number(&p);

        if (size < 0)
            return 0;
        if (type == SEI_TYPE_RECOVERY_POINT)
            return size && next_byte(&p) >= EXACT_AT_ONCE;
        while (size && next_byte(&p) >= 0)
            size--;
    }
}

static void open_parser(LFVH264Order *s, const AVCodecParameters *par)
{
    s->has_begun = 1;
    s->highest = INT_MIN;
    if (!(s->codec = avcodec_alloc_context3(NULL)) ||
        avcodec_parameters_to_context(s->codec, par) < 0 ||
        !(s->parser = av_parser_init(AV_CODEC_ID_H264)))
        return;
    s->parser->flags |= PARSER_FLAG_COMPLETE_FRAMES;
    /* Whatever it finds wrong, the decoder will report. */
    s->codec->log_level_offset = AV_LOG_TRACE;
}

LFVPictureOrder ff_lfv_h264_order(LFVH264Order *s, const AVCodecParameters *par,
                                  const AVPacket *packet, int recovers)
{
    LFVPictureOrder order = { 0 };
    uint8_t *unused_data;
    int unused_size, count;

    if (!s->has_begun)
        open_parser(s, par);
    if (!s->parser || !packet->size)
        return order;
    av_parser_parse2(s->parser, s->codec, &unused_data, &unused_size, packet->data, packet->size,
                     AV_NOPTS_VALUE, AV_NOPTS_VALUE, -1);
    count = s->parser->output_picture_number;
    order.is_known = s->parser->picture_structure == AV_PICTURE_STRUCTURE_FRAME;
    order.place = count;
    /* A frame that is decoded before the keyframe must not be shown after it. */
    if (order.is_known && recovers && s->parser->pict_type == AV_PICTURE_TYPE_I &&
        count > s->highest)
        order.window = H264_MAX_DPB_FRAMES;
    s->highest = s->parser->key_frame ? count : FFMAX(s->highest, count);
    return order;
}

void ff_lfv_h264_order_uninit(LFVH264Order *s)
{
    av_parser_close(s->parser);
    avcodec_free_context(&s->codec);
    *s = (LFVH264Order){ 0 };
}
