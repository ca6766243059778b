/*
 * The arguments of match_peaks.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_MATCH_ARGS_H
#define LFV_CUDA_MATCH_ARGS_H

#include "cuda/runtime/args.h"
#include "vision/match/peaks.h"

#define LFV_PEAKS_THREADS 128

typedef struct LFVPeaksArgs {
    LFVPeakMethod method;
    LFVFrameMemory scores;
    uint64_t inside;      ///< the words of an LFVBitmap
    LFVFrameMemory count; ///< a word, which starts as 0
    LFVFrameMemory list;  ///< so many LFVPeaks in any order, in host memory
} LFVPeaksArgs;

#endif /* LFV_CUDA_MATCH_ARGS_H */
