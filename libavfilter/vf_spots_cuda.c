/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* spots and spots_cuda */

#include "vision/spots/spots.h"
#include "results/measure.h"

typedef struct SpotsContext {
    LFVMeasureContext measure;
    LFVSpotsParams params;
} SpotsContext;

// clang-format off
#define OFFSET(x) offsetof(SpotsContext, params.x)
static const AVOption spots_options[] = {
    LFV_SPOTS_OPTIONS(LFV_AVOPTION)
    LFV_TRACK_OPTIONS,
    LFV_MEASURE_OPTIONS,
    { NULL }
};
// clang-format on

static av_cold int init(AVFilterContext *ctx)
{
    return ff_lfv_list_init(ctx, "spots", "min_mass");
}

static const LFVFilter spots_filter = {
    .op = &lfv_op_spots,
    .params = offsetof(SpotsContext, params),
    .init = init,
    .uninit = ff_lfv_measure_uninit,
    .complete = ff_lfv_measure_check,
    .deliver = ff_lfv_measure_deliver,
    .finish = ff_lfv_measure_finish,
};

LFV_DEFINE_PAIR_EXT(spots, "Locate and track small particles to a fraction of a pixel",
                    SpotsContext, ONE_INPUT, ONE_OUTPUT,
                    LFV_TIMELINE | AVFILTER_FLAG_METADATA_ONLY);
