/*
 * What centroid and blobs share: their options, and where their results go.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_MEASURE_H
#define LFV_FILTER_RESULTS_MEASURE_H

#include "vision/threshold/selection.h"
#include "base/filter.h"
#include "rows.h"
#include "stats.h"

/** The start of the private context. */
typedef struct LFVMeasureContext {
    LFVContext base;
    char *stats_file;
    int stats_format;
    int stats_anew;
    int bboxes;
    int projections;
    int track;
    LFVTrackParams tracking;

    LFVStats *stats;
    LFVSeries own_series; ///< without a stats file
    int64_t left_out;
} LFVMeasureContext;

int ff_lfv_measure(AVFilterContext *ctx, const AVFrame *in, LFVJob *job, AVFrame **out);
void ff_lfv_measure_uninit(AVFilterContext *ctx);

// clang-format off
#define LFV_MEASURE(field) offsetof(LFVMeasureContext, field)
#define LFV_SELECT(at, field) ((at) + offsetof(LFVSelectionParams, field))

/** @param at the offset of an LFVSelectionParams */
#define LFV_MEASURE_OPTIONS(at) \
    { "threshold", "values above it pass: a level, or otsu (default half range)", LFV_SELECT(at, threshold), AV_OPT_TYPE_STRING, { .str = NULL }, 0, 0, LFV_RUNTIME }, \
    { "invert", "values up to the threshold pass instead", LFV_SELECT(at, invert), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, LFV_RUNTIME }, \
    { "weight", "what a passing pixel weighs", LFV_SELECT(at, weight), AV_OPT_TYPE_INT, { .i64 = LFV_WEIGHT_BINARY }, 0, LFV_WEIGHT_EXCESS, LFV_RUNTIME, .unit = "weight" }, \
    LFV_CONST("binary",    "1",                               LFV_WEIGHT_BINARY,    "weight"), \
    LFV_CONST("intensity", "its value",                       LFV_WEIGHT_INTENSITY, "weight"), \
    LFV_CONST("excess",    "its distance from the threshold", LFV_WEIGHT_EXCESS,    "weight"), \
    { "roi_x", "left edge of the region", LFV_SELECT(at, roi_x), AV_OPT_TYPE_INT, { .i64 = 0 }, -LFV_MAX_SIDE, LFV_MAX_SIDE, LFV_RUNTIME }, \
    { "roi_y", "top edge of the region",  LFV_SELECT(at, roi_y), AV_OPT_TYPE_INT, { .i64 = 0 }, -LFV_MAX_SIDE, LFV_MAX_SIDE, LFV_RUNTIME }, \
    { "roi_w", "width of the region (0: to the edge)",  LFV_SELECT(at, roi_w), AV_OPT_TYPE_INT, { .i64 = 0 }, 0, 2 * LFV_MAX_SIDE, LFV_RUNTIME }, \
    { "roi_h", "height of the region (0: to the edge)", LFV_SELECT(at, roi_h), AV_OPT_TYPE_INT, { .i64 = 0 }, 0, 2 * LFV_MAX_SIDE, LFV_RUNTIME }, \
    { "roi_shape", "shape of the region", LFV_SELECT(at, roi_shape), AV_OPT_TYPE_INT, { .i64 = LFV_REGION_RECT }, 0, LFV_REGION_ELLIPSE, LFV_RUNTIME, .unit = "roi_shape" }, \
    LFV_CONST("rect",    "the rectangle",          LFV_REGION_RECT,    "roi_shape"), \
    LFV_CONST("ellipse", "the ellipse inside it",  LFV_REGION_ELLIPSE, "roi_shape"), \
    { "stats_file", "write the results to this file (-: standard output)", LFV_MEASURE(stats_file), AV_OPT_TYPE_STRING, { .str = NULL }, 0, 0, LFV_FIXED }, \
    { "stats_format", "format of the stats file", LFV_MEASURE(stats_format), AV_OPT_TYPE_INT, { .i64 = LFV_STATS_CSV }, 0, LFV_STATS_JSONL, LFV_FIXED, .unit = "stats_format" }, \
    LFV_CONST("csv",   "a header, and a row for each object", LFV_STATS_CSV,   "stats_format"), \
    LFV_CONST("jsonl", "a JSON object for each frame",        LFV_STATS_JSONL, "stats_format"), \
    { "stats_mode", "what to do with a file that this process has written", LFV_MEASURE(stats_anew), AV_OPT_TYPE_INT, { .i64 = 0 }, 0, 1, LFV_FIXED, .unit = "stats_mode" }, \
    LFV_CONST("continue", "go on with its rows, frame numbers and ids", 0, "stats_mode"), \
    LFV_CONST("new",      "start it again",                             1, "stats_mode"), \
    { "bboxes", "attach boxes, for drawbox", LFV_MEASURE(bboxes), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, LFV_RUNTIME }
// clang-format on

#endif /* LFV_FILTER_RESULTS_MEASURE_H */
