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
#include "vision/canny/canny.h"
#include "vision/centroid/centroid.h"
#include "vision/convert/convert.h"
#include "vision/convolve/convolve.h"
#include "vision/crop/crop.h"
#include "vision/distance/distance.h"
#include "vision/filter2d/filter2d.h"
#include "vision/lut/lut.h"
#include "vision/maskedmerge/maskedmerge.h"
#include "vision/median/median.h"
#include "vision/morphology/morphology.h"
#include "vision/spots/spots.h"
#include "vision/warp/warp.h"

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

const BenchCase bench_copy = { "copy", { &lfv_op_crop, &(LFVCropParams){ 0 } } };

const BenchCase bench_targets[] = {
    { "gaussian, sigma 1",  BLUR(1),               .target = 12.4 },
    { "gaussian, sigma 2",  BLUR(2),               .target = 12.4 },
    { "gaussian, sigma 8",  BLUR(8),               .target = 19 },
    { "gaussian, sigma 32", BLUR(32),              .target = 40 },
    { "dilate, square 3",   DILATE("3", RECT),     .target = 9.9 },
    { "dilate, square 15",  DILATE("15", RECT),    .target = 14.9 },
    { "dilate, square 31",  DILATE("31", RECT),    .target = 18.2 },
    { "dilate, disk 15",    DILATE("15", DISK),    .target = 20 },
    { "dilate, disk 31",    DILATE("31", DISK),    .target = 30 },
    { "binarize, fixed",    BINARIZE(NULL, 0),     .target = 8.7 },
    { "blend, difference",  BLEND(DIFFERENCE, 1),  .target = 10.9 },
    { "centroid",           CENTROID(NULL, BINARY), .target = 7.5 },
    { "centroid, 96 wells", WELLS("12x8"),         .target = 28.2 },
    { "blobs, disks",       BLOBS(8, BINARY, 1024), LFV_CONTENT_DISKS, 32 },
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
    { "separable, Sobel",            SEPARABLE("-1 0 1", "1 2 1"), .target = 11 },
    CASE("separable, 255x255",       SEPARABLE(TAPS255, TAPS255)),
    CASE("dilate, square 3",         DILATE("3", RECT)),
    CASE("dilate, square 7",         DILATE("7", RECT)),
    CASE("dilate, square 63",        DILATE("63", RECT)),
    CASE("dilate, square 255",       DILATE("255", RECT)),
    { "dilate, cross 3",             DILATE("3", CROSS), .target = 8.5 },
    CASE("dilate, disk 63",          DILATE("63", DISK)),
    { "dilate, disk 255",            DILATE("255", DISK), .target = 400 },
    CASE("tophat, square 41",        MORPH(TOPHAT, "41", RECT, 1)),
    { "binarize, Otsu",              BINARIZE("otsu", 0), .target = 16 },
    CASE_ON("binarize, Otsu, flat",  BINARIZE("otsu", 0), WHITE),
    { "binarize, window 31",         BINARIZE(NULL, 31), .target = 22 },
    CASE("binarize, window 1023",    BINARIZE(NULL, 1023)),
    { "background", { &lfv_op_background, &(LFVBackgroundParams){ 0.01 } }, LFV_CONTENT_NOISE, 0 },
    { "background, gain", { &lfv_op_background, &(LFVBackgroundParams){ .gain = 1 } }, LFV_CONTENT_NOISE, 0 },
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

const BenchCase bench_odd_size[] = {
    { "gaussian, sigma 8", BLUR(8), .target = 19 },
    { 0 },
};

const BenchCase bench_small_size[] = {
    { "blobs, disks", BLOBS(8, BINARY, 1024), LFV_CONTENT_DISKS, 20 },
    { 0 },
};

const BenchCase bench_deep[] = {
    { "gaussian, sigma 2",      BLUR(2),             .target = 40 },
    { "binarize, Otsu",         BINARIZE("otsu", 0), .target = 50 },
    { "scalespace, six sigmas", SCALES("1 1.4 2 2.8 4 5.6", LFV_SCALE_BLUR), .target = 250 },
    { 0 },
};

const BenchCase bench_rgb[] = {
    { "gaussian, sigma 2", BLUR(2), .target = 38 },
    { 0 },
};

const BenchCase bench_float[] = {
    { "gaussian, sigma 2",  BLUR(2),  .target = 45 },
    { "gaussian, sigma 32", BLUR(32), .target = 400 },
    { 0 },
};

#define DISTANCE      { &lfv_op_distance, &(LFVDistanceParams){ .scale = 1 } }
#define SPOTS(d)      { &lfv_op_spots, &(LFVSpotsParams){ { "2" }, .diameter = (d), .sigma = 1, .max_spots = LFV_MAX_BLOBS } }
#define SPOTS_BY_NOISE { &lfv_op_spots, &(LFVSpotsParams){ { "noise", .snr = 6 }, .diameter = 11, .sigma = 1, .max_spots = LFV_MAX_BLOBS } }
#define FEATURE(what) { &lfv_op_blobs, &(LFVBlobsParams){ .connectivity = 8, .max_blobs = 1024, what } }

const BenchCase bench_objects[] = {
    { "distance, large disks",      DISTANCE,  LFV_CONTENT_LARGE_DISKS, .target = 250 },
    { "spots, 10,000",              SPOTS(11), LFV_CONTENT_SPOTS, .target = 200 },
    CASE_ON("spots, default threshold", SPOTS_BY_NOISE, SPOTS),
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

#define MEDIAN(r)   { &lfv_op_median, &(LFVMedianParams){ r, 15, 0, 0.5 } }
#define MATRIX(m)   { &lfv_op_convolution, &(LFVConvolutionParams){ { m, m, m, m } } }
#define BOX(r)      { &lfv_op_avgblur, &(LFVAvgBlurParams){ r, 15 } }
#define GRADIENT(t) { &lfv_op_gradient, &(LFVGradientParams){ LFV_GRADIENT_##t, 15, 0.25 } }
#define UNSHARP(n)  { &lfv_op_unsharp, &(LFVUnsharpParams){ { n, n, n }, { n, n, n }, { 1, 1, 1 } } }
#define CANNY       { &lfv_op_canny, &(LFVCannyParams){ 50, 150 } }
#define WARP(...)   { &lfv_op_warp, &(LFVWarpParams){ __VA_ARGS__, .border = LFV_BORDER_ZERO } }
#define CROP(x)     { &lfv_op_crop, &(LFVCropParams){ 3824 }, &(LFVCropOrigin){ x } }
#define SEVEN       "1 -2 3 4 3 -2 1 "

const BenchCase bench_toolbox[] = {
    { "median, 3",         MEDIAN(1),  .target = 11 },
    { "median, 5",         MEDIAN(2),  .target = 35 },
    { "median, 7",         MEDIAN(3),  .target = 90 },
    { "median, 15",        MEDIAN(7),  .target = 700 },
    { "median, 63",        MEDIAN(31), .target = 3500, .only_for_bytes = 1 },
    { "convolution, 3",    MATRIX(SEVEN "1 2"), .target = 12 },
    { "convolution, 5",    MATRIX(FIVE FIVE FIVE FIVE FIVE), .target = 18 },
    { "convolution, 7",    MATRIX(SEVEN SEVEN SEVEN SEVEN SEVEN SEVEN SEVEN), .target = 30 },
    { "avgblur, 5",        BOX(2),     .target = 12 },
    { "avgblur, 31",       BOX(15),    .target = 20 },
    CASE("avgblur, 255",   BOX(127)),
    { "sobel",             GRADIENT(SOBEL), .target = 15 },
    CASE("prewitt",        GRADIENT(PREWITT)),
    { "scharr",            GRADIENT(SCHARR), .target = 15 },
    { "unsharp, 5",        UNSHARP(5), .target = 15 },
    CASE("unsharp, 13",    UNSHARP(13)),
    { "lut",               { &lfv_op_lut, &(LFVLutParams){ .reads_range = 0 } }, .target = 8.5 },
    { "maskedmerge",       { &lfv_op_maskedmerge, &(LFVMaskedMergeParams){ 15 } } },
    { "canny, disks",      CANNY, LFV_CONTENT_DISKS, .target = 100 },
    { "canny, noise",      CANNY, .target = 120 },
    { "warp, perspective", WARP(.matrix = "1.05 0.08 -60 -0.04 1.1 20 0.00001 0.00002 1"), .target = 30 },
    CASE("warp, 45 degrees", WARP(.matrix = "0.707 0.707 -201 -0.707 0.707 1674")),
    CASE("warp, Lanczos",  WARP(.matrix = "1.05 0.08 -60 -0.04 1.1 20", .interp = LFV_INTERP_LANCZOS)),
    CASE("warp, Lanczos shift", WARP(.matrix = "1 0 3.3 0 1 -2.6", .interp = LFV_INTERP_LANCZOS)),
    CASE("warp, lens",     WARP(.camera = "2500 2500 1920 1080", .distortion = "-0.3 0.1 0.001 0.001 0")),
    { "crop, from x = 16", CROP(16),   .target_copies = 1.3 },
    { "crop, from x = 7",  CROP(7),    .target_copies = 1.3 },
    { 0 },
};

#define CONVERT(format) "convert, to " format, { &lfv_op_convert, &(LFVConvertParams){ .matrix = LFV_MATRIX_UNSPECIFIED } }, .converts_to = format

const BenchCase bench_to_rgb[] = {
    { CONVERT("bgr0"), .target_copies = 1.3 },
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
