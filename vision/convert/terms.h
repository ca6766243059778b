/*
 * The arithmetic of a conversion, for both processors.
 *
 * Each component that an output plane needs is first resampled to that plane's grid, exactly, in
 * 64ths of a level. Each channel of the plane is then an affine function of those sources, in fixed
 * point, which is rounded once.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_CONVERT_TERMS_H
#define LFV_VISION_CONVERT_TERMS_H

#include "vision/base/common.h"

#define LFV_RESAMPLE_TAPS 5
#define LFV_RESAMPLE_UNIT 8 /* what the weights along one axis add up to */
#define LFV_SOURCE_UNIT   (LFV_RESAMPLE_UNIT * LFV_RESAMPLE_UNIT)

/* Beyond the input's depth. Rounding a gain then moves a result by 1/128 level at most. */
#define LFV_CONVERT_FRACTION_BITS 12

/** A polyphase filter along one axis. Samples beyond the edge replicate the last one. */
typedef struct LFVResampling {
    int32_t log2_up, log2_down; ///< of the ratio of the sample rates; at least one is 0
    int32_t first, taps;
    uint8_t weight[4][LFV_RESAMPLE_TAPS]; ///< by phase
} LFVResampling;

/** One component of the input. */
typedef struct LFVConvertSource {
    int32_t plane, channel;
    int32_t w, h; ///< in samples
    LFVResampling x, y;
} LFVConvertSource;

typedef struct LFVConvertChannel {
    int64_t bias;
    int32_t gain[4]; ///< of each source
} LFVConvertChannel;

/** How to make one plane of the output. */
typedef struct LFVConvertPlane {
    int32_t nb_sources;
    int32_t fraction_bits; ///< of gains and biases
    LFVConvertSource source[4];
    LFVConvertChannel channel[4];
} LFVConvertPlane;

/** The input sample, of n, under a tap of output sample i. */
LFV_INLINE int lfv_resample_index(const LFVResampling *r, int i, int tap, int n)
{
    const int index = (i >> r->log2_up << r->log2_down) + r->first + tap;

    return LFV_CLIP(index, 0, n - 1);
}

LFV_INLINE int lfv_resample_weight(const LFVResampling *r, int i, int tap)
{
    return r->weight[i & ((1 << r->log2_up) - 1)][tap];
}

/** The output level, from the sum of a channel's bias and its sources times their gains. */
LFV_INLINE uint32_t lfv_convert_level(int64_t sum, int fraction_bits, int max_value)
{
    const int level = (int)(sum >> fraction_bits);

    return LFV_CLIP(level, 0, max_value);
}

/** Where the rate doubles: the weight of the sample before (0), at (1) or after (2) an output's
 * own. */
LFV_INLINE uint32_t lfv_doubling_weight(const LFVResampling *r, int phase, int which)
{
    return r->first ? r->weight[phase][which] : which ? r->weight[phase][which - 1] : 0;
}

/** A channel of 8-bit RGB, from 8-bit luma and resampled chroma. */
LFV_INLINE uint32_t lfv_rgb_level(const LFVConvertChannel *channel, int luma, int u, int v)
{
    const int32_t *gain = channel->gain;
    const int sum =
        (int)channel->bias + gain[0] * LFV_SOURCE_UNIT * luma + gain[1] * u + gain[2] * v;
    const int level = sum >> (LFV_CONVERT_FRACTION_BITS + 8);

    return LFV_CLIP(level, 0, 255);
}

#endif /* LFV_VISION_CONVERT_TERMS_H */
