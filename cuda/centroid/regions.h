/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Launches the centroids of many regions. */

#ifndef LFV_CUDA_CENTROID_REGIONS_H
#define LFV_CUDA_CENTROID_REGIONS_H

#include "args.h"
#include "cuda/runtime/readback.h"

/** The centroid's launcher hands a task with regions over to this one. */
extern const LFVLauncher lfv_region_centroids;

static inline LFVObject lfv_object_of_totals(const LFVCentroidTotals *totals)
{
    LFVObject o = lfv_object_in_box(totals->box);

    o.area = totals->area;
    o.m11 = ((LFVWide)totals->m11_high << 24) + totals->m11_low;
    return o;
}

#endif /* LFV_CUDA_CENTROID_REGIONS_H */
