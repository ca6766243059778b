/*
 * Picks keyframes from all through an input, whose length is not known until it has been read.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_DECODE_KEYFRAMES_H
#define LFV_FILTER_DECODE_KEYFRAMES_H

#include "cuts.h"
#include "input.h"

#define LFV_MAX_KEYFRAMES 256

/** Starts zeroed. */
typedef struct LFVKeyframes {
    AVPacket *packets[LFV_MAX_KEYFRAMES + 1];
    int64_t numbers[LFV_MAX_KEYFRAMES + 1]; ///< of their frames, from the option start on
    int count;
    int shift; ///< the frames are divided into stretches of 2^shift, each with one keyframe
    int64_t nb_packets; ///< that have been offered
    int64_t nb_frames;  ///< those of them that start and duration let through
} LFVKeyframes;

/** Must see every packet, in order. It may take the packet's contents. */
int ff_lfv_keyframes_offer(LFVKeyframes *k, const LFVInput *input, const LFVCutter *cutter,
                           AVPacket *packet, const LFVPacketFacts *facts);

void ff_lfv_keyframes_free(LFVKeyframes *k);

#endif /* LFV_FILTER_DECODE_KEYFRAMES_H */
