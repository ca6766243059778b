/*
 * What the benchmark times.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "bench.h"
#include "vision/background/background.h"
#include "vision/binarize/binarize.h"
#include "vision/blend/blend.h"
#include "vision/blobs/blobs.h"
#include "vision/base/border.h"
#include "vision/centroid/centroid.h"
#include "vision/convert/convert.h"
#include "vision/convolve/convolve.h"
#include "vision/distance/distance.h"
#include "vision/morphology/morphology.h"
#include "vision/spots/spots.h"

// clang-format off
#define GAUSSIAN(s, b)   { &lfv_op_gaussian, &(LFVGaussianParams){ s, -1, 0, -1, b, 15 } }
#define BLUR(s)          GAUSSIAN(s, LFV_BORDER_MIRROR)
#define SCALES(s, m)     { &lfv_op_scalespace, &(LFVScalespaceParams){ s, NULL, m, LFV_BORDER_MIRROR, 15 } }
#define SEPARABLE(r, c)  { &lfv_op_separable, &(LFVSeparableParams){ r, c, -1, -1, 1, 0, LFV_BORDER_MIRROR, 15 } }
#define MORPH(m, n, s, i) { &lfv_op_morphology, \
                           &(LFVMorphParams){ LFV_MORPH_##m, n, LFV_SHAPE_##s, NULL, -1, -1, i, LFV_BORDER_IGNORE, 7 } }
#define DILATE(n, s)     MORPH(DILATE, n, s, 1)
#define BINARIZE(t, w)   { &lfv_op_binarize, &(LFVBinarizeParams){ .threshold = (t), .window = (w) } }
#define CENTROID(t, w)   { &lfv_op_centroid, &(LFVSelectionParams){ .threshold = (t), .weight = LFV_WEIGHT_##w } }
#define WELLS(g)         { &lfv_op_centroid, &(LFVSelectionParams){ .roi = { .shape = LFV_REGION_ELLIPSE, .grid = (g) } } }
#define BLOBS(c, w, n)   { &lfv_op_blobs, &(LFVBlobsParams){ { .weight = LFV_WEIGHT_##w }, c, 1, 0, n } }
#define BLEND(m, o)      { &lfv_op_blend, &(LFVBlendParams){ .all_mode = LFV_BLEND_##m, .opacity = { o, o, o, o }, .all_opacity = 1 } }

#define FIVE   "1 -2 3 -2 1 "
#define TAPS35 FIVE FIVE FIVE FIVE FIVE FIVE FIVE
#define TAPS255 TAPS35 TAPS35 TAPS35 TAPS35 TAPS35 TAPS35 TAPS35 FIVE FIVE

const BenchCase bench_targets[] = {
    { "gaussian, sigma 1",  BLUR(1),               .target = 1.5 },
    { "gaussian, sigma 2",  BLUR(2),               .target = 1.5 },
    { "gaussian, sigma 8",  BLUR(8),               .target = 2.3 },
    { "gaussian, sigma 32", BLUR(32),              .target = 10 },
    { "dilate, square 3",   DILATE("3", RECT),     .target = 1.2 },
    { "dilate, square 15",  DILATE("15", RECT),    .target = 1.8 },
    { "dilate, square 31",  DILATE("31", RECT),    .target = 2.2 },
    { "dilate, disk 15",    DILATE("15", DISK),    .target = 3.5 },
    { "dilate, disk 31",    DILATE("31", DISK),    .target = 6 },
    { "binarize, fixed",    BINARIZE(NULL, 0),     .target = 1.05 },
    { "blend, difference",  BLEND(DIFFERENCE, 1),  .target = 1.32 },
    { "centroid",           CENTROID(NULL, BINARY), .target = 1.4 },
    { "centroid, 96 wells", WELLS("12x8"),         .target = 3.4 },
    { "blobs, disks",       BLOBS(8, BINARY, 1024), LFV_CONTENT_DISKS, 10 },
    { 0 },
};

#define CASE(label, what)        { label, what, LFV_CONTENT_NOISE, 0 }
#define CASE_ON(label, what, on) { label, what, LFV_CONTENT_##on, 0 }

const BenchCase bench_sweep[] = {
    CASE("gaussian, sigma 2",        BLUR(2)),
    CASE("gaussian, sigma 2, wrap",  GAUSSIAN(2, LFV_BORDER_WRAP)),
    CASE("gaussian, sigma 4",        BLUR(4)),
    CASE("gaussian, sigma 11",       BLUR(11)),
    CASE("gaussian, sigma 16",       BLUR(16)),
    CASE("gaussian, sigma 256",      BLUR(256)),
    CASE("scalespace, six sigmas",   SCALES("1 1.4 2 2.8 4 5.6", LFV_SCALE_BLUR)),
    CASE("scalespace, five DoGs",    SCALES("1 1.4 2 2.8 4 5.6", LFV_SCALE_DOG)),
    CASE("separable, Sobel",         SEPARABLE("-1 0 1", "1 2 1")),
    CASE("separable, 255x255",       SEPARABLE(TAPS255, TAPS255)),
    CASE("dilate, square 3",         DILATE("3", RECT)),
    CASE("dilate, square 7",         DILATE("7", RECT)),
    CASE("dilate, square 63",        DILATE("63", RECT)),
    CASE("dilate, square 255",       DILATE("255", RECT)),
    CASE("dilate, cross 3",          DILATE("3", CROSS)),
    CASE("dilate, disk 63",          DILATE("63", DISK)),
    CASE("dilate, disk 255",         DILATE("255", DISK)),
    CASE("tophat, square 41",        MORPH(TOPHAT, "41", RECT, 1)),
    CASE("binarize, Otsu",           BINARIZE("otsu", 0)),
    CASE_ON("binarize, Otsu, flat",  BINARIZE("otsu", 0), WHITE),
    CASE("binarize, window 31",      BINARIZE(NULL, 31)),
    CASE("binarize, window 1023",    BINARIZE(NULL, 1023)),
    { "background", { &lfv_op_background, &(LFVBackgroundParams){ 0.01 } }, LFV_CONTENT_NOISE, 0 },
    CASE("blend, normal, half",      BLEND(NORMAL, 0.5)),
    CASE("blend, multiply",          BLEND(MULTIPLY, 1)),
    CASE("blend, divide",            BLEND(DIVIDE, 1)),
    CASE("centroid, intensity",      CENTROID(NULL, INTENSITY)),
    CASE("centroid, 1536 wells",     WELLS("48x32")),
    CASE("centroid, noise",          CENTROID("noise", BINARY)),
    { "centroid, preview", { &lfv_op_centroid, &(LFVSelectionParams){ .output = LFV_OUTPUT_PREVIEW } }, LFV_CONTENT_NOISE, 0 },
    CASE("centroid, Otsu",           CENTROID("otsu", BINARY)),
    CASE_ON("blobs, disks, intensity", BLOBS(8, INTENSITY, 1024), DISKS),
    CASE_ON("blobs, all white",      BLOBS(8, BINARY, 1024), WHITE),
    CASE("blobs, noise",             BLOBS(8, BINARY, 1024)),
    CASE("blobs, noise, 65536 kept", BLOBS(4, BINARY, 65536)),
    CASE_ON("blobs, checkerboard, 4", BLOBS(4, BINARY, 1024), CHECKERBOARD),
    CASE_ON("blobs, checkerboard, 8", BLOBS(8, BINARY, 1024), CHECKERBOARD),
    { 0 },
};

#define DISTANCE      { &lfv_op_distance, &(LFVDistanceParams){ .scale = 1 } }
#define SPOTS(d)      { &lfv_op_spots, &(LFVSpotsParams){ .diameter = (d), .sigma = 1, .threshold = 2, .max_spots = LFV_MAX_BLOBS } }
#define FEATURE(what) { &lfv_op_blobs, &(LFVBlobsParams){ .connectivity = 8, .max_blobs = 1024, what } }

/* The targets are 250 and 200 us, where the copy takes 8.3. */
const BenchCase bench_objects[] = {
    { "distance, large disks",      DISTANCE,  LFV_CONTENT_LARGE_DISKS, 30 },
    { "spots, 10,000",              SPOTS(11), LFV_CONTENT_SPOTS, 24 },
    CASE("distance, noise",         DISTANCE),
    CASE_ON("distance, all white",  DISTANCE, WHITE),
    CASE("spots, noise",            SPOTS(11)),
    CASE("spots, noise, 63 across", SPOTS(63)),
    CASE_ON("blobs, large disks",   BLOBS(8, BINARY, 1024), LARGE_DISKS),
    CASE_ON("blobs, outlines",      FEATURE(.outline = 1), LARGE_DISKS),
    CASE_ON("blobs, second input",  FEATURE(.intensity = 1), LARGE_DISKS),
    CASE_ON("blobs, labels",        FEATURE(.selection.output = LFV_OUTPUT_LABELS), LARGE_DISKS),
    { 0 },
};

#define CONVERT(format) "convert, to " format, { &lfv_op_convert, &(LFVConvertParams){ .matrix = LFV_MATRIX_UNSPECIFIED } }, .converts_to = format

const BenchCase bench_to_rgb[] = {
    { CONVERT("bgr0"), .target = 1.3 },
    { 0 },
};

const BenchCase bench_conversions[] = {
    { CONVERT("gray") },
    { CONVERT("gray16") },
    { CONVERT("nv12") },
    { CONVERT("yuv420p") },
    { CONVERT("bgr0") },
    { 0 },
};
// clang-format on
