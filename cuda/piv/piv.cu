/*
 * The steps of PIV around its correlations. vision/piv/method.h has the arithmetic.
 *
 * In deform_pair a thread takes a pixel of both pictures. In measure_vectors a few lanes take a
 * window, and look through its scores. In validate_vectors a thread takes a window.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/correlate/best.cuh"

KERNEL(LFV_PIV_THREADS) deform_pair(const LFVDeformArgs a)
{
    const int x = block_x() * LFV_DEFORM_W + thread_index() % LFV_DEFORM_W;
    const int y = block_y() * (LFV_PIV_THREADS / LFV_DEFORM_W) + thread_index() / LFV_DEFORM_W;

    pdl_wait();
    if (x < a.pictures->w && y < a.pictures->h)
        lfv_deform_pixel(lfv_plane_row(&a.deformed[0], y) + x, lfv_plane_row(&a.deformed[1], y) + x,
                         a.pictures,
                         lfv_half_ways(lfv_flow_at(&a.forecast, (float)x, (float)y), a.level),
                         (const LFVLanczosTaps *)a.taps, x, y, a.max_value);
}

KERNEL(LFV_PIV_THREADS) measure_vectors(const LFVVectorsArgs a)
{
    const int own = (block_x() * LFV_PIV_THREADS + thread_index()) / a.lanes,
              windows = a.pass.across * a.pass.down;
    const int window = LFV_MIN(own, windows - 1), places = lfv_correlation_places(&a.pass);
    const float *scores = (const float *)a.scores + (size_t)window * places;

    pdl_wait();
    const LFVFlow forecast =
        lfv_window_forecast(&a.forecast, &a.pass, window % a.pass.across, window / a.pass.across);
    const int best = best_place(scores, places, a.lanes);

    if (own >= windows || thread_index() & (a.lanes - 1))
        return;
    LFVVector vector = lfv_measure_vector(&a.pass, scores, best, forecast, a.level);

    if (a.is_outside && load_8(a.is_outside + window))
        vector.state = LFV_VECTOR_OUTSIDE;
    ((LFVVector *)a.measured)[window] = vector;
}

KERNEL(LFV_PIV_THREADS) validate_vectors(const LFVVectorsArgs a)
{
    const int window = block_x() * LFV_PIV_THREADS + thread_index();
    const int i = window % a.pass.across, j = window / a.pass.across;

    pdl_wait();
    if (j >= a.pass.down)
        return;
    LFVFlow flow = lfv_window_forecast(&a.forecast, &a.pass, i, j);
    const LFVVector vector =
        lfv_validate_vector(&flow, &a.pass, (const LFVVector *)a.measured, i, j);

    ((LFVFlow *)a.flow)[window] = flow;
    if (a.validated)
        ((LFVVector *)a.validated)[window] = vector;
}
