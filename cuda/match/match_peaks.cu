/*
 * Lists the peaks among a template's scores. A thread takes a cell of 4x4 places.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/plane.cuh"

KERNEL(LFV_PEAKS_THREADS) list_peaks(const LFVPeaksArgs a)
{
    const int column = block_x() * LFV_PEAKS_THREADS + thread_index();

    pdl_wait();
    if (column >= a.method.across)
        return;
    const LFVPeak peak = lfv_peak_in_cell(&a.method, (const float *)of_frame(a.scores),
                                          (const u32 *)a.inside, column, block_y());

    if (peak.score > 0)
        ((LFVPeak *)of_frame(a.list))[atomic_add(of_frame(a.count), 1)] = peak;
}
