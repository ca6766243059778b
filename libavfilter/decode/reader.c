/*
 * Cuts the input into parts. Two parts may overlap, and a packet whose frame is the other's is
 * marked to be discarded. At an open GOP, in the order of decoding:
 *
 *   packets     ... P  | K  L  L | P  B  B  P ...       K: keyframe     L: leading picture
 *   old part    ... P    K  L  L  (P  B)                (): decoded, but discarded
 *   new part            (K  L  L)  P  B  B  P ...
 *
 * The new part gets the leading pictures since H.264 counts them among its references. It cannot
 * decode them rightly, but no later picture uses their pixels.
 *
 * The old part gets the packets after its last only if the frames are timed by the order of
 * decoding, as in AVI: a frame then takes its time from the packet that pushes it out of the
 * decoder.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "keyframes.h"
#include "lookahead.h"
#include "reader.h"

/* A decoder fills and drains its pipeline once for each part, so a part is not to be tiny. */
#define MIN_PACKETS 16
/* Where each frame is coded by itself, this many pixels are enough. */
#define MIN_PIXELS (1 << 20)

typedef struct Reader {
    LFVInput *input;
    LFVQueue *queue;
    LFVLookahead ahead;
    LFVPacketFacts facts; ///< of the packet that was last read
    int64_t min_packets;

    int64_t nb_parts;
    LFVPart *part;
    int64_t nb_packets; ///< in that part
    LFVPart *old;       ///< the one before it, while the two overlap
    int in_leading;     ///< only leading pictures have come since the cut
    int tail;           ///< packets that the old part is yet to get after those
    int owes_headers;
} Reader;

static int put_copy(Reader *r, LFVPart *part, const AVPacket *packet, int flags)
{
    AVPacket *copy = av_packet_clone(packet);
    int ret = AVERROR(ENOMEM);

    if (copy) {
        copy->flags |= flags;
        ret = ff_lfv_queue_put_packet(r->queue, part, copy);
    }
    av_packet_free(&copy);
    return ret;
}

static void close_old_part(Reader *r)
{
    if (r->old && !r->in_leading && !r->tail) {
        ff_lfv_queue_close_part(r->queue, r->old);
        r->old = NULL;
    }
}

static LFVPartInfo describe_part(const Reader *r, int is_first)
{
    return (LFVPartInfo){ .is_first = is_first,
                          .lacks_references = r->facts.order.window > 0 &&
                                              r->input->info.par->codec_id == AV_CODEC_ID_H264,
                          .x264_build = r->ahead.cutter.x264_build };
}

static int start_part(Reader *r, const AVPacket *packet)
{
    const LFVPartInfo info = describe_part(r, !r->part);
    const int is_timed_by_dts = packet->dts != AV_NOPTS_VALUE && packet->pts <= packet->dts;

    r->old = r->part;
    r->in_leading = r->old && r->facts.kind == LFV_PACKET_OPEN_GOP;
    r->tail = r->old && is_timed_by_dts ? r->input->info.par->video_delay : 0;
    close_old_part(r);
    r->nb_parts++;
    r->nb_packets = 0;
    r->owes_headers |= !info.is_first;
    return ff_lfv_queue_add_part(r->queue, &r->part, &info);
}

static int wants_cut(const Reader *r)
{
    return r->part && !r->old && r->nb_packets >= r->min_packets;
}

static int route(Reader *r, AVPacket *packet)
{
    const enum LFVPacketKind kind = r->facts.kind;
    int ret = 0;

    if (kind == LFV_PACKET_HEADERS) {
        r->owes_headers = 1;
        return 0;
    }
    if (!r->part ||
        (wants_cut(r) && (kind == LFV_PACKET_CLOSED_GOP || kind == LFV_PACKET_OPEN_GOP)))
        ret = start_part(r, packet);
    else
        r->in_leading &= kind == LFV_PACKET_LEADING;
    if (ret >= 0 && r->in_leading) {
        ret = put_copy(r, r->old, packet, 0);
        packet->flags |= AV_PKT_FLAG_DISCARD;
    } else if (ret >= 0 && r->tail) {
        ret = put_copy(r, r->old, packet, AV_PKT_FLAG_DISCARD);
        r->tail--;
    }
    close_old_part(r);
    if (ret < 0 ||
        (r->owes_headers && (ret = ff_lfv_cutter_prime(&r->ahead.cutter, packet, &r->facts)) < 0))
        return ret;
    r->owes_headers = 0;
    r->nb_packets++;
    return ff_lfv_queue_put_packet(r->queue, r->part, packet);
}

static int read_packet(Reader *r, AVPacket *packet, LFVError *err)
{
    return ff_lfv_lookahead_read(&r->ahead, packet, &r->facts, wants_cut(r), err);
}

/* Not every packet that a seek lands on is one from which all later frames can be decoded. */
static int is_sound_start(const Reader *r, const AVPacket *packet)
{
    const LFVInput *in = r->input;
    const int64_t time = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;

    if (time == AV_NOPTS_VALUE ||
        av_compare_ts(time, in->info.time_base, in->options->start, AV_TIME_BASE_Q) > 0)
        return 0;
    return ff_lfv_is_keyframe(r->facts.kind);
}

/* The file's first packet is read even before a seek, for what only it tells the cutter. */
static int read_first_packet(Reader *r, AVPacket *packet, LFVError *err)
{
    int ret = read_packet(r, packet, err);

    if (ret < 0 || !ff_lfv_input_seek(r->input))
        return ret;
    ff_lfv_cutter_jump(&r->ahead.cutter);
    if ((ret = read_packet(r, packet, err)) >= 0 && is_sound_start(r, packet)) {
        r->owes_headers = 1;
        return ret;
    }
    ff_lfv_cutter_uninit(&r->ahead.cutter);
    ff_lfv_cutter_init(&r->ahead.cutter, r->input->info.par);
    if ((ret = ff_lfv_input_rewind(r->input)) < 0)
        return lfv_fail(err, -ret, "The input cannot be opened again");
    return read_packet(r, packet, err);
}

static int64_t min_packets(const AVCodecParameters *par)
{
    const int64_t pixels = FFMAX((int64_t)par->width * par->height, 1);

    return ff_lfv_is_intra_only(par) ? av_clip64(MIN_PIXELS / pixels, 1, MIN_PACKETS) : MIN_PACKETS;
}

/* Each keyframe is a part. None is queued before the input has ended. */
static int route_keyframes(Reader *r, AVPacket *packet, LFVError *err)
{
    LFVKeyframes k = { 0 };
    int ret = 0;

    while (ret >= 0 &&
           (ret = ff_lfv_keyframes_offer(&k, r->input, &r->ahead.cutter, packet, &r->facts)) >= 0)
        ret = read_packet(r, packet, err);
    r->input->info.nb_frames = k.nb_frames;
    for (int i = 0; ret == AVERROR_EOF && i < k.count; i++, r->nb_parts++) {
        const LFVPartInfo info = { .x264_build = r->ahead.cutter.x264_build };

        if ((ret = ff_lfv_queue_add_part(r->queue, &r->part, &info)) >= 0 &&
            (ret = ff_lfv_queue_put_packet(r->queue, r->part, k.packets[i])) >= 0) {
            ff_lfv_queue_close_part(r->queue, r->part);
            ret = AVERROR_EOF;
        }
    }
    ff_lfv_keyframes_free(&k);
    return ret;
}

void ff_lfv_read_parts(LFVInput *input, LFVQueue *queue, int may_cut)
{
    Reader r = { input, queue, .ahead.input = input,
                 .min_packets = may_cut ? min_packets(input->info.par) : INT64_MAX };
    LFVError err = { "Out of memory" };
    AVPacket *packet = av_packet_alloc();
    int ret;

    ff_lfv_cutter_init(&r.ahead.cutter, input->info.par);
    ret = packet ? read_first_packet(&r, packet, &err) : AVERROR(ENOMEM);
    if (ret >= 0 && input->options->keyframes)
        ret = route_keyframes(&r, packet, &err);
    while (ret >= 0 && (ret = route(&r, packet)) >= 0)
        ret = read_packet(&r, packet, &err);
    av_log(input->log, AV_LOG_VERBOSE, "The input was cut into %" PRId64 " parts.\n", r.nb_parts);
    ff_lfv_queue_end(queue, ret, &err);
    ff_lfv_lookahead_uninit(&r.ahead);
    av_packet_free(&packet);
}
