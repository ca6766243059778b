/*
 * Where a stream can be cut.
 *
 * H.264 is cut at IDR pictures, and at I-frames that the stream marks as exact recovery points.
 * After any other keyframe, as with intra-refresh, frames may depend on what came before. Those
 * recovery points, and the keyframes of MPEG-4, become cuts only in lookahead.c. MPEG-2 is never
 * cut.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <stdlib.h>

#include "libavcodec/codec_desc.h"
#include "libavcodec/h264.h"
#include "libavcodec/hevc/hevc.h"
#include "libavutil/intreadwrite.h"

#include "cuts.h"

/* Each part is sent all parameter sets, so a stream that keeps making new ones is cut no more. */
#define MAX_PARAMETER_BYTES (64 << 10)
/* From this build on, x264 writes what the standard says. */
#define FIRST_SOUND_X264 151
/* FFV1 opens with its keyframe bit, range coded at even odds. */
#define FFV1_KEYFRAME 0x7F80
/* These bits of an H.264 NAL unit are 0 unless other pictures may refer to it. */
#define NAL_REF_IDC 0x60

enum {
    VPS,
    SPS,
    PPS
};

int ff_lfv_is_intra_only(const AVCodecParameters *par)
{
    const AVCodecDescriptor *desc = avcodec_descriptor_get(par->codec_id);

    /* PNG is not listed as one, for the sake of a variant whose packets are no keyframes. */
    return par->codec_id == AV_CODEC_ID_PNG || (desc && desc->props & AV_CODEC_PROP_INTRA_ONLY);
}

static int is_interlaced(const AVCodecParameters *par)
{
    return par->field_order > AV_FIELD_PROGRESSIVE;
}

int ff_lfv_can_cut(const AVCodecParameters *par)
{
    switch (par->codec_id) {
    case AV_CODEC_ID_AV1:
    case AV_CODEC_ID_FFV1:
    case AV_CODEC_ID_H264:
    case AV_CODEC_ID_VP8:
    case AV_CODEC_ID_VP9:
        return 1;
    /* These may have a packet for each field. */
    case AV_CODEC_ID_HEVC:
    case AV_CODEC_ID_MJPEG:
    case AV_CODEC_ID_MPEG4:
        return !is_interlaced(par);
    default:
        return ff_lfv_is_intra_only(par);
    }
}

int ff_lfv_is_keyframe(enum LFVPacketKind kind)
{
    return kind == LFV_PACKET_KEYFRAME || kind == LFV_PACKET_CLOSED_GOP ||
           kind == LFV_PACKET_OPEN_GOP;
}

void ff_lfv_cutter_init(LFVCutter *c, const AVCodecParameters *par)
{
    const uint8_t *extra = par->extradata;

    *c = (LFVCutter){ .par = par, .x264_build = -1, .is_unsafe = !ff_lfv_can_cut(par) };
    av_bprint_init(&c->parameter_sets, 0, MAX_PARAMETER_BYTES);
    /* These are avcC and hvcC records, and not start codes. */
    if (par->codec_id == AV_CODEC_ID_H264 && par->extradata_size > 4 && extra[0] == 1)
        c->length_size = (extra[4] & 3) + 1;
    if (par->codec_id == AV_CODEC_ID_HEVC && par->extradata_size > 21 && AV_RB24(extra) > 1)
        c->length_size = (extra[21] & 3) + 1;
}

void ff_lfv_cutter_uninit(LFVCutter *c)
{
    av_bprint_finalize(&c->parameter_sets, NULL);
    ff_lfv_h264_order_uninit(&c->h264);
}

void ff_lfv_cutter_jump(LFVCutter *c)
{
    c->h264.highest = INT_MIN;
}

static int take_sized_unit(LFVBytes *rest, LFVBytes *unit, int length_size)
{
    size_t size = 0;

    if (rest->size < (size_t)length_size)
        return 0;
    for (int i = 0; i < length_size; i++)
        size = size << 8 | rest->data[i];
    *rest = ff_lfv_bytes_after(*rest, length_size);
    *unit = (LFVBytes){ rest->data, FFMIN(size, rest->size) };
    *rest = ff_lfv_bytes_after(*rest, unit->size);
    return 1;
}

/* Takes the next NAL unit off the front of rest. Returns 0 if there is none. */
static int next_unit(const LFVCutter *c, LFVBytes *rest, LFVBytes *unit)
{
    if (!(c->length_size ? take_sized_unit(rest, unit, c->length_size)
                         : ff_lfv_take_start_coded(rest, unit)))
        return 0;
    while (unit->size && !unit->data[unit->size - 1])
        unit->size--;
    return 1;
}

static void keep_parameter_set(LFVCutter *c, int type, LFVBytes unit)
{
    AVBPrint *sets = &c->parameter_sets;
    const int prefix_size = c->length_size ? c->length_size : 4;
    uint8_t prefix[4];

    if (!av_bprint_is_complete(sets) ||
        (c->latest[type].size == unit.size &&
         !memcmp(sets->str + c->latest[type].offset, unit.data, unit.size)))
        return;
    AV_WB32(prefix, c->length_size ? unit.size : 1);
    av_bprint_append_data(sets, (const char *)prefix + 4 - prefix_size, prefix_size);
    c->latest[type].offset = sets->len;
    c->latest[type].size = unit.size;
    av_bprint_append_data(sets, (const char *)unit.data, unit.size);
    c->nb_sps += type == SPS;
    /* Sets that refer to a new one are read anew, even if their bytes are the same. */
    while (++type <= PPS)
        c->latest[type].size = 0;
    c->is_unsafe |= !av_bprint_is_complete(sets);
}

static void note_x264_build(LFVCutter *c, LFVBytes unit)
{
    static const char tag[] = "x264 - core ";
    const uint8_t *at = ff_lfv_find_bytes(unit, tag, strlen(tag));
    /* A packet's padding ends the text. */
    const int build = at ? (int)strtol((const char *)at + strlen(tag), NULL, 10) : 0;

    if (build <= 0)
        return;
    if (c->x264_build < 0)
        c->x264_build = build;
    c->is_unsafe |= build != c->x264_build && FFMIN(build, c->x264_build) < FIRST_SOUND_X264;
}

static LFVPacketFacts classify_h264(LFVCutter *c, const AVPacket *packet)
{
    LFVBytes rest = { packet->data, packet->size };
    LFVPacketFacts facts = { LFV_PACKET_PLAIN };
    int slices = 0, sets = 0, is_recovery_point = 0, recovers = 0;

    for (LFVBytes unit; next_unit(c, &rest, &unit);) {
        const int type = unit.size ? unit.data[0] & 31 : H264_NAL_UNSPECIFIED;

        if (type == H264_NAL_SPS || type == H264_NAL_PPS) {
            keep_parameter_set(c, type == H264_NAL_SPS ? SPS : PPS, unit);
            sets++;
        } else if (type == H264_NAL_SEI) {
            note_x264_build(c, unit);
            is_recovery_point |= ff_lfv_is_exact_recovery_point(unit);
        } else if (type >= H264_NAL_SLICE && type <= H264_NAL_IDR_SLICE && !slices++) {
            /* The top bit says that the slice starts at the first macroblock. */
            const int is_first = unit.size > 1 && unit.data[1] & 0x80;

            if (is_first && type == H264_NAL_IDR_SLICE)
                facts.kind = LFV_PACKET_CLOSED_GOP;
            else
                recovers = is_first && is_recovery_point && unit.data[0] & NAL_REF_IDC;
        }
    }
    facts.order = ff_lfv_h264_order(&c->h264, c->par, packet, recovers);
    if (facts.order.window)
        facts.kind = LFV_PACKET_KEYFRAME;
    if (sets && !slices)
        facts.kind = LFV_PACKET_HEADERS;
    return facts;
}

/* An IDR picture counts as open too: it may have leading pictures, or discard earlier ones. */
static enum LFVPacketKind classify_hevc(LFVCutter *c, LFVBytes rest)
{
    enum LFVPacketKind kind = LFV_PACKET_PLAIN;
    int slices = 0;

    for (LFVBytes unit; next_unit(c, &rest, &unit);) {
        const int type = unit.size > 1 ? unit.data[0] >> 1 & 63 : HEVC_NAL_UNSPEC63;

        if (type >= HEVC_NAL_VPS && type <= HEVC_NAL_PPS)
            keep_parameter_set(c, VPS + type - HEVC_NAL_VPS, unit);
        if (type >= HEVC_NAL_VPS || slices++)
            continue;
        if (type >= HEVC_NAL_BLA_W_LP && type <= HEVC_NAL_CRA_NUT)
            kind = LFV_PACKET_OPEN_GOP;
        else if (type >= HEVC_NAL_RADL_N && type <= HEVC_NAL_RASL_R)
            kind = LFV_PACKET_LEADING;
    }
    return kind;
}

static int changes_decoder(const AVPacket *packet)
{
    return av_packet_get_side_data(packet, AV_PKT_DATA_NEW_EXTRADATA, NULL) ||
           av_packet_get_side_data(packet, AV_PKT_DATA_PALETTE, NULL) ||
           av_packet_get_side_data(packet, AV_PKT_DATA_PARAM_CHANGE, NULL);
}

static LFVPacketFacts classify(LFVCutter *c, const AVPacket *packet)
{
    const LFVBytes all = { packet->data, packet->size };
    int is_key = packet->flags & AV_PKT_FLAG_KEY;

    switch (c->par->codec_id) {
    case AV_CODEC_ID_H264:
        return classify_h264(c, packet);
    case AV_CODEC_ID_HEVC:
        return (LFVPacketFacts){ classify_hevc(c, all) };
    case AV_CODEC_ID_MPEG4:
        return (LFVPacketFacts){ .order = ff_lfv_mpeg4_order(&c->mpeg4, c->par, packet) };
    case AV_CODEC_ID_FFV1:
        is_key = all.size > 1 && AV_RB16(all.data) >= FFV1_KEYFRAME;
        break;
    case AV_CODEC_ID_MJPEG:
        /* Without quantisation tables, a picture uses those of an earlier one. */
        is_key = !!ff_lfv_find_bytes(all, "\xFF\xDB", 2);
        break;
    default:
        break;
    }
    return (LFVPacketFacts){ is_key ? LFV_PACKET_CLOSED_GOP : LFV_PACKET_PLAIN };
}

LFVPacketFacts ff_lfv_cutter_classify(LFVCutter *c, const AVPacket *packet)
{
    const int believes_container = !ff_lfv_can_cut(c->par) || c->par->codec_id == AV_CODEC_ID_MPEG4;
    LFVPacketFacts facts = { 0 };

    if (!(c->is_unsafe |= changes_decoder(packet)))
        facts = classify(c, packet);
    /*
     * Where frames are timed by the order of decoding, as in AVI, their times depend on how many
     * the decoder holds back. That is the most that any SPS so far has asked for.
     */
    c->is_unsafe |= c->nb_sps > 1 && packet->pts == AV_NOPTS_VALUE && packet->dts != AV_NOPTS_VALUE;
    if (c->is_unsafe)
        facts = (LFVPacketFacts){ LFV_PACKET_PLAIN };
    if (believes_container && packet->flags & AV_PKT_FLAG_KEY)
        facts.kind = LFV_PACKET_KEYFRAME;
    if (av_bprint_is_complete(&c->parameter_sets))
        facts.parameter_bytes = (int)c->parameter_sets.len;
    return facts;
}

int ff_lfv_cutter_prime(const LFVCutter *c, AVPacket *packet, const LFVPacketFacts *facts)
{
    const int added = facts->parameter_bytes, size = packet->size;
    int ret;

    if (!added)
        return 0;
    if ((ret = av_packet_make_writable(packet)) < 0 || (ret = av_grow_packet(packet, added)) < 0)
        return ret;
    memmove(packet->data + added, packet->data, size);
    memcpy(packet->data, c->parameter_sets.str, added);
    return 0;
}
