/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arguments and tile sizes of the spot kernels. */

#ifndef LFV_CUDA_SPOTS_ARGS_H
#define LFV_CUDA_SPOTS_ARGS_H

#include "vision/spots/noise.h"
#include "cuda/blobs/args.h"

#define LFV_BAND_TILE     32 /* pixels on a side */
#define LFV_CELLS_OF_WARP 8
#define LFV_SPOTS_WARPS   (LFV_BLOBS_THREADS / 32)

/* The shared memory of the band-pass: two words for each horizontal pass, and then the levels. */
#define LFV_BAND_PITCH        (LFV_BAND_TILE + 2 * LFV_SPOT_MAX_RADIUS) /* levels */
#define LFV_BAND_PASSES(halo) (8 * LFV_BAND_TILE * (LFV_BAND_TILE + 2 * (halo)))
#define LFV_BAND_SHARED(halo) \
    (LFV_BAND_PASSES(halo) + 2 * LFV_BAND_PITCH * (LFV_BAND_TILE + 2 * (halo)))

/** The spot of cell n passes through the list of blobs as node 16 n, with its mass for an area. */
typedef struct LFVSpotsArgs {
    LFVBlobsArgs list; ///< with the plane, and its gray values
    LFVSpotMethod method;
    LFVFrameMemory weights;  ///< a word for each pixel of the region's box
    LFVFrameMemory blurred;  ///< the same before the mean is subtracted, or none
    LFVFrameMemory places;   ///< an LFVSpotPlace for each cell
    LFVFrameMemory rivals;   ///< for each cell, its mass if it is a rival in this round
    LFVFrameMemory left;     ///< the same for the next round of separation; none after the last
    LFVFrameMemory kept;     ///< as in LFVOutputArgs, or none
    LFVFrameMemory min_peak; ///< a word that takes the place of the method's, or none
    int32_t kept_pitch;
    int32_t kept_x; ///< the bit of the box's first column
} LFVSpotsArgs;

/* The shared memory of spot_noise: a scan's, a peak for each measure, and the bins of each. */
#define LFV_NOISE_PEAKS_AT LFV_SCAN_SCRATCH
#define LFV_NOISE_BINS_AT  (LFV_NOISE_PEAKS_AT + 4 * LFV_NB_NOISE_MEASURES)
#define LFV_NOISE_SHARED   (LFV_NOISE_BINS_AT + 4 * LFV_NB_NOISE_MEASURES * LFV_NOISE_BINS)

typedef struct LFVSpotNoiseArgs {
    LFVKernelPlane plane;
    LFVKernelGray gray;
    LFVSpotMethod method;
    LFVNoiseMethod noise;
    LFVFrameMemory blurred;  ///< as in LFVSpotsArgs
    uint64_t samples;        ///< y << 16 | x of each
    LFVFrameMemory min_peak; ///< receives a word
    int32_t nb_samples, w;
    LFVKernelBatch batch;
} LFVSpotNoiseArgs;

#endif /* LFV_CUDA_SPOTS_ARGS_H */
