/*
 * The first keyframe of each stretch is kept. Whenever there are too many, the stretches double.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "keyframes.h"

/* A keyframe is decoded without the frames before it, so it must carry its time itself. */
static int64_t time_of(const LFVKeyframes *k, const LFVInput *in, const AVPacket *packet)
{
    const AVRational rate = in->info.frame_rate;

    if (in->options->rate.num && !in->info.is_pictures)
        return k->nb_packets;
    if (packet->pts != AV_NOPTS_VALUE || packet->dts != AV_NOPTS_VALUE)
        return packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
    return rate.num ? av_rescale_q(k->nb_packets, av_inv_q(rate), in->info.time_base)
                    : k->nb_packets;
}

static int is_wanted(const LFVInput *in, int64_t time)
{
    const LFVInputOptions *o = in->options;
    const AVRational unit = o->rate.num ? av_inv_q(o->rate) : in->info.time_base;

    return (!o->start || time >= av_rescale_q(o->start, AV_TIME_BASE_Q, unit)) &&
           (!o->duration || time < av_rescale_q(o->start + o->duration, AV_TIME_BASE_Q, unit));
}

/* An I-frame of H.264 can be decoded alone, even if the frames after it need earlier ones. */
static int stands_alone(const AVCodecParameters *par, const AVPacket *packet,
                        enum LFVPacketKind kind)
{
    return ff_lfv_is_keyframe(kind) ||
           (par->codec_id == AV_CODEC_ID_H264 && packet->flags & AV_PKT_FLAG_KEY);
}

static int starts_a_stretch(const LFVKeyframes *k, int64_t number)
{
    return !k->count || number >> k->shift != k->numbers[k->count - 1] >> k->shift;
}

static void double_stretches(LFVKeyframes *k)
{
    const int count = k->count;

    k->shift++;
    k->count = 0;
    for (int i = 0; i < count; i++) {
        if (starts_a_stretch(k, k->numbers[i])) {
            k->numbers[k->count] = k->numbers[i];
            k->packets[k->count++] = k->packets[i];
        } else {
            av_packet_free(&k->packets[i]);
        }
    }
}

int ff_lfv_keyframes_offer(LFVKeyframes *k, const LFVInput *in, const LFVCutter *cutter,
                           AVPacket *packet, const LFVPacketFacts *facts)
{
    const int64_t time = time_of(k, in, packet), number = k->nb_frames;
    int ret;

    if (facts->kind == LFV_PACKET_HEADERS || packet->flags & AV_PKT_FLAG_DISCARD)
        return 0;
    k->nb_packets++;
    if (!is_wanted(in, time))
        return 0;
    k->nb_frames++;
    if (!stands_alone(in->info.par, packet, facts->kind) || !starts_a_stretch(k, number))
        return 0;
    if ((ret = ff_lfv_cutter_prime(cutter, packet, facts)) < 0)
        return ret;
    if (!(k->packets[k->count] = av_packet_alloc()))
        return AVERROR(ENOMEM);
    packet->pts = packet->dts = time;
    av_packet_move_ref(k->packets[k->count], packet);
    k->numbers[k->count++] = number;
    while (k->count > in->options->keyframes)
        double_stretches(k);
    return 0;
}

void ff_lfv_keyframes_free(LFVKeyframes *k)
{
    while (k->count)
        av_packet_free(&k->packets[--k->count]);
}
