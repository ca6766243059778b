/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Small round features at sub-pixel places. The result is a list, as that of blobs is. */

#ifndef LFV_VISION_SPOTS_SPOTS_H
#define LFV_VISION_SPOTS_SPOTS_H

#include "noise.h"
#include "vision/blobs/blobs.h"

typedef struct LFVSpotsParams {
    LFVSelectionParams selection; ///< all but its weight
    int diameter;
    double sigma, separation, min_mass;
    int max_spots;
    int edge;
} LFVSpotsParams;

// clang-format off
#define LFV_SPOTS_OPTIONS(X) \
    X(INT,    "diameter",   "diameter of a spot in pixels; an odd number",                     diameter, 11, 3, 2 * LFV_SPOT_MAX_RADIUS + 1, RUNTIME) \
    X(BOOL,   "invert",     "spots are darker than their surroundings",      selection.invert, 0, RUNTIME) \
    X(DOUBLE, "sigma",      "standard deviation of the blur that removes noise",              sigma, 1, 0, LFV_SPOT_MAX_RADIUS / 4.0, RUNTIME) \
    X(STRING, "threshold",  "least height of a peak in the band-pass: a level, or noise", selection.threshold, "noise", RUNTIME) \
    X(DOUBLE, "separation", "least distance between spots (0: diameter + 1)", separation, 0, 0, 256, RUNTIME) \
    X(DOUBLE, "min_mass",   "smallest mass that counts",                     min_mass, 0, 0, INT32_MAX, RUNTIME) \
    X(INT,    "max_spots",  "keep this many of the heaviest (0: all)",        max_spots, 0, 0, LFV_MAX_BLOBS, RUNTIME) \
    LFV_ROI_OPTIONS(X, selection., RUNTIME) \
    LFV_OUTPUT_OPTION(X, selection., LFV_OUTPUT_PREVIEW) \
    LFV_EDGE_OPTION(X) \
    LFV_SNR_OPTION(X, selection.)
// clang-format on

typedef struct LFVSpotsPlan {
    LFVSelection sel;
    LFVResult result;
    LFVSpotMethod method;
    int max_spots;
    double threshold, min_mass; ///< as they were given; for threshold=noise, it is NaN

    /* For threshold=noise, which sets the method's min_peak for each picture. */
    uint32_t *samples; ///< y << 16 | x of each; else NULL
    int nb_samples;
    LFVNoiseMethod noise;

    /* The C path's memory. */
    uint32_t *weights;    ///< of the region's box
    uint32_t *blurred;    ///< the same, before the mean is subtracted; only with samples
    uint32_t *rows;       ///< the band-pass's, for each slice
    uint64_t *sums;       ///< a row of them for each slice
    uint32_t *masses;     ///< of each cell's spot, or 0
    uint32_t *left[2];    ///< the same, of those that a round of separation leaves
    LFVSpotPlace *places; ///< of each cell's spot
    uint64_t *keys;       ///< of the candidates
    LFVBitmap kept;       ///< for an output
} LFVSpotsPlan;

void lfv_spot_noise_plan(LFVTask *task, double snr);

/** After lfv_bandpass(): returns the min_peak for this picture. */
uint32_t lfv_spot_noise_measure(const LFVTask *task, const LFVImage *src);

void lfv_bandpass_prepare(LFVTask *task);

/** Fills plan->weights and plan->blurred. */
void lfv_bandpass(LFVTask *task, const LFVImage *src);

/**
 * Completes a result whose first count objects have lfv_spot_centre() as their id, in order, and
 * their sums of weights from the corner of the disk's square.
 */
void lfv_spots_finish(LFVTask *task, int count, int64_t candidates);

#endif /* LFV_VISION_SPOTS_SPOTS_H */
