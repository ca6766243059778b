/*
 * Finds the packets at which a stream can be cut, so that a decoder which starts there gives the
 * frames of one that has seen everything before. Where that is in doubt, there is no cut.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_DECODE_CUTS_H
#define LFV_FILTER_DECODE_CUTS_H

#include "libavutil/bprint.h"

#include "order.h"

enum LFVPacketKind {
    LFV_PACKET_PLAIN,
    LFV_PACKET_HEADERS,    ///< holds no picture; ff_lfv_cutter_prime() carries on what it has
    LFV_PACKET_KEYFRAME,   ///< decoding can start here, but that alone does not make it a cut
    LFV_PACKET_CLOSED_GOP, ///< nothing from here on depends on what came before
    LFV_PACKET_OPEN_GOP,   ///< the same, but for any leading pictures
    LFV_PACKET_LEADING,    ///< follows a keyframe, but is shown before it
};

typedef struct LFVPacketFacts {
    enum LFVPacketKind kind;
    LFVPictureOrder order;
    int parameter_bytes; ///< of the cutter's parameter sets, those that had come by then
} LFVPacketFacts;

typedef struct LFVCutter {
    const AVCodecParameters *par;
    int length_size;         ///< of the field before each NAL unit; 0 with start codes
    AVBPrint parameter_sets; ///< all that have come in packets, in order and ready to be sent
    struct {
        unsigned offset, size;
    } latest[3];    ///< of the last VPS, SPS and PPS in there
    int nb_sps;     ///< how many of those in there are an SPS
    int x264_build; ///< from the first packet, or -1; old builds must be decoded with their bugs
    int is_unsafe;  ///< the decoder has been told something that a new one could not be
    LFVH264Order h264;
    LFVMpeg4Order mpeg4;
} LFVCutter;

/** Whether a stream of this codec can have cuts at all. */
int ff_lfv_can_cut(const AVCodecParameters *par);

/** Whether each frame of this codec is coded by itself. */
int ff_lfv_is_intra_only(const AVCodecParameters *par);

/** Whether decoding can start at a packet of this kind. */
int ff_lfv_is_keyframe(enum LFVPacketKind kind);

void ff_lfv_cutter_init(LFVCutter *cutter, const AVCodecParameters *par);
void ff_lfv_cutter_uninit(LFVCutter *cutter);

/** Says that the next packet will not be the one after the last. */
void ff_lfv_cutter_jump(LFVCutter *cutter);

/** Must see every packet, in order. */
LFVPacketFacts ff_lfv_cutter_classify(LFVCutter *cutter, const AVPacket *packet);

/** Puts the parameter sets before a packet's data, since a stream may have them only once. */
int ff_lfv_cutter_prime(const LFVCutter *cutter, AVPacket *packet, const LFVPacketFacts *facts);

#endif /* LFV_FILTER_DECODE_CUTS_H */
