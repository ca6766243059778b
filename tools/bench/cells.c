/*
 * What the benchmark times of blobs for cells, and of corners, clahe, Bayer and lenses.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "bench.h"
#include "vision/clahe/clahe.h"
#include "vision/convert/convert.h"
#include "vision/corners/corners.h"
#include "vision/warp/warp.h"

// clang-format off
#define BLOBS(...)   { &lfv_op_blobs, &(LFVBlobsParams){ .connectivity = 8, .min_area = 1, __VA_ARGS__ } }
#define CLAHE        { &lfv_op_clahe, &(LFVClaheParams){ 2, "8x8" } }
#define CORNERS(...) { &lfv_op_corners, &(LFVCornersParams){ .max_corners = 1000, .quality = 0.01, .min_distance = 7, \
                       .window = 21, .levels = 3, __VA_ARGS__ } }, LFV_CONTENT_TEXTURE
#define LENS(k, ...) { &lfv_op_warp, &(LFVWarpParams){ .camera = "3000 3000 1920 1080", .distortion = (k), \
                       .border = LFV_BORDER_ZERO, __VA_ARGS__ } }
#define RATIONAL     "0.4 -0.1 0.001 -0.002 0.02 0.6 -0.05 0.03"

const BenchCase bench_cells[] = {
    { "blobs of 4,080 nuclei", BLOBS(), LFV_CONTENT_NUCLEI },
    { "  fill_holes",          BLOBS(.fill_holes = 1), LFV_CONTENT_NUCLEI },
    { "  split",               BLOBS(.split = 0.5), LFV_CONTENT_NUCLEI, .target = 400 },
    { "  split, fill_holes",   BLOBS(.split = 0.5, .fill_holes = 1), LFV_CONTENT_NUCLEI, .target = 400 },
    { "clahe",                 CLAHE, LFV_CONTENT_TEXTURE, .target = 25 },
    { "clahe of noise",        CLAHE, .target = 25 },
    { "lens, 5 coefficients",  LENS("-0.2 0.05 0.001 -0.002 0.01") },
    { "lens, 8",               LENS(RATIONAL) },
    { "lens, 14",              LENS(RATIONAL " 0.002 -0.001 0.001 0.0005 0.01 -0.02") },
    { "lens, fisheye",         LENS("-0.05 0.02 -0.01 0.002", .lens = LFV_LENS_FISHEYE) },
    { 0 },
};

const BenchCase bench_deep_cells[] = {
    { "blobs of 4,080 labels", BLOBS(.labels = 1), LFV_CONTENT_LABELS, .target = 50 },
    { "clahe",                 CLAHE, LFV_CONTENT_TEXTURE },
    { 0 },
};

const BenchCase bench_corners[] = {
    { "corners",                   CORNERS(), .target = 80 },
    { "corners, tracked at rest",  CORNERS(.track = 1), .target = 200 },
    { 0 },
};

const BenchCase bench_bayer[] = {
    { "to bgr0", { &lfv_op_convert }, .target = 25, .converts_to = "bgr0" },
    { "to gbrp", { &lfv_op_convert }, .target = 25, .converts_to = "gbrp" },
    { "to gray", { &lfv_op_convert }, .converts_to = "gray" },
    { 0 },
};

const BenchCase bench_deep_bayer[] = {
    { "to gbrp16", { &lfv_op_convert }, .converts_to = "gbrp16" },
    { 0 },
};
// clang-format on
