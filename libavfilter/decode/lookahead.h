/*
 * Reads packets with their kinds. For some keyframes, only the packets that follow tell whether the
 * stream can be cut there.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_DECODE_LOOKAHEAD_H
#define LFV_FILTER_DECODE_LOOKAHEAD_H

#include "cuts.h"
#include "input.h"

#define LFV_MAX_LOOKAHEAD 64

/** It starts as zeros, but for the input and a cutter that has been initialised. */
typedef struct LFVLookahead {
    LFVInput *input;
    LFVCutter cutter;
    AVPacket *packets[LFV_MAX_LOOKAHEAD];
    LFVPacketFacts facts[LFV_MAX_LOOKAHEAD];
    int count;
    int status; ///< the end or the error that is behind those packets
    LFVError error;
} LFVLookahead;

/**
 * Replaces the packet by the next, as ff_lfv_input_read() gives it.
 * @param wants_cut without this, nothing is read ahead, so that the input can still seek
 */
int ff_lfv_lookahead_read(LFVLookahead *ahead, AVPacket *packet, LFVPacketFacts *facts,
                          int wants_cut, LFVError *err);

void ff_lfv_lookahead_uninit(LFVLookahead *ahead);

#endif /* LFV_FILTER_DECODE_LOOKAHEAD_H */
