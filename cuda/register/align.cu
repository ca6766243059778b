/*
 * The steps of registration. vision/register/steps.h has the arithmetic.
 *
 *     start_alignment    a warp for each frame finds the best score of the search
 *     step_alignment     a warp takes a cell, and a block a group of them. The block that ends last
 *                        adds up all groups, and its first thread takes the step
 *     end_alignment      a thread for each frame hands its transform to the warp and to the host
 *
 * The host cannot know how many steps a frame needs, and so queues the most. Once the frame is
 * done, the others return at once.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/correlate/best.cuh"
#include "cuda/device/reduce.cuh"

KERNEL(32) start_alignment(const LFVAlignArgs a)
{
    const LFVCorrelation &search = a.method.search;
    const float *scores = (const float *)of_frame(a.scores);

    pdl_wait();
    const int best = best_place(scores, search.across * lfv_correlation_places(&search), 32);

    if (!thread_index())
        ((LFVAlignState *)of_frame(a.state))->alignment = lfv_align_start(&a.method, scores, best);
}

struct CellSums {
    LFVCellView view;
    float sums[LFV_NB_CELL_SUMS];
};

DEV void sum_cell(CellSums *result, const LFVAlignArgs &a, const LFVAlignment &s,
                  const LFVCell *cell)
{
    const LFVGrayPlane frame =
        lfv_pyramid_plane(&a.method.pyramid, (u16 *)of_frame(a.pyramid), s.level);
    const LFVCellView view = lfv_cell_view(&a.method, &s, cell, &frame);
    float sums[LFV_NB_CELL_SUMS] = {};

    UNROLL
    for (int first = 0; first < LFV_CELL_PIXELS; first += LFV_CELL_LANES) {
        const int k = first + lane_index(), offset = lfv_cell_offset(&view, &frame, k);

        lfv_cell_add(sums, 1,
                     lfv_cell_pixel(cell, &view, k, offset, lfv_two_levels(&frame, offset, 0),
                                    lfv_two_levels(&frame, offset, 1)));
    }
    UNROLL
    for (int apart = LFV_CELL_LANES / 2; apart; apart /= 2) {
        UNROLL
        for (int i = 0; i < LFV_NB_CELL_SUMS; i++)
            sums[i] += as_float(shfl(as_bits(sums[i]), thread_index() ^ apart));
    }
    if (lane_index())
        return;
    result->view = view;
    UNROLL
    for (int i = 0; i < LFV_NB_CELL_SUMS; i++)
        result->sums[i] = sums[i];
}

/* Leaves the totals of all groups at the start of shared memory. */
DEV void add_groups(const LFVAlignState *state, int nb_groups, int nb_totals)
{
    double sum = 0;

    for (int i = thread_index(); i < nb_groups * nb_totals; i += LFV_ALIGN_THREADS)
        shared<u64>(8 * (LFV_NB_TOTALS + i)) = load_volatile_64((u64)&state->totals[i]);
    syncthreads();
    if (thread_index() < nb_totals) {
        for (int group = 0; group < nb_groups; group++)
            sum += shared<double>(8 * (LFV_NB_TOTALS + group * nb_totals + thread_index()));
        shared<double>(8 * thread_index()) = sum;
    }
    syncthreads();
}

DEV void take_step(LFVAlignState *state, const LFVAlignMethod *m, int steps_left, int model)
{
    LFVAlignment s = state->alignment;

    lfv_align_step(&s, m, &shared<double>(0), steps_left, model);
    state->alignment = s;
    state->arrived = 0;
}

/* Out of line, so that the registers which it needs do not limit the blocks that sum. */
DEV_CALL void take_turning_step(LFVAlignState *state, const LFVAlignMethod *m, int steps_left)
{
    take_step(state, m, steps_left, m->model);
}

KERNEL_WITH_OCCUPANCY(LFV_ALIGN_THREADS, 2) step_alignment(const LFVAlignArgs a)
{
    const LFVAlignMethod &m = a.method;
    LFVAlignState *state = (LFVAlignState *)of_frame(a.state);
    LFVCellTerms *terms = &shared<LFVCellTerms>(0);
    CellSums *cells = &shared<CellSums>(LFV_CELL_GROUP * sizeof(LFVCellTerms));

    pdl_wait();
    const LFVAlignment s = state->alignment;

    if (s.status != LFV_ALIGN_GOING)
        return;
    const int nb_cells = m.first_cell[s.level + 1] - m.first_cell[s.level],
              nb_totals = lfv_nb_totals(&m);
    const int first = block_x() * LFV_CELL_GROUP,
              in_group = LFV_MIN(LFV_CELL_GROUP, nb_cells - first);

    if (warp_index() < in_group)
        sum_cell(&cells[warp_index()], a, s,
                 (const LFVCell *)a.cells + m.first_cell[s.level] + first + warp_index());
    syncthreads();
    if (thread_index() < in_group)
        lfv_cell_terms(&terms[thread_index()], cells[thread_index()].sums,
                       &cells[thread_index()].view);
    syncthreads();
    if (in_group > 0 && thread_index() < nb_totals)
        state->totals[block_x() * nb_totals + thread_index()] =
            lfv_group_total(terms, in_group, thread_index());
    if (!is_last_block((u64)&state->arrived))
        return;
    add_groups(state, LFV_DIV_UP(nb_cells, LFV_CELL_GROUP), nb_totals);
    if (thread_index())
        return;
    if (m.model == LFV_MODEL_TRANSLATION)
        take_step(state, &m, a.steps_left, LFV_MODEL_TRANSLATION);
    else
        take_turning_step(state, (const LFVAlignMethod *)a.method_copy, a.steps_left);
}

KERNEL(32) end_alignment(const LFVAlignArgs a)
{
    const auto alignment_of = [&](int frame) -> const LFVAlignment * {
        return &((const LFVAlignState *)(a.state.first + frame * a.state.stride))->alignment;
    };
    int found = block_z(); /* the latest frame of the launch that has a transform of its own */

    pdl_wait();
    if (thread_index())
        return;
    while (found >= 0 && alignment_of(found)->status != LFV_ALIGN_FOUND)
        found--;
    const LFVTransform transform = found < 0
                                       ? *(const LFVTransform *)a.last
                                       : lfv_aligned_transform(alignment_of(found), &a.method);

    ((LFVAlignState *)of_frame(a.state))->transform = transform;
    *(LFVRegistration *)of_frame(a.result) = { transform, alignment_of(block_z())->score,
                                               found == block_z() };
    if (block_z() == a.nb_frames - 1)
        *(LFVTransform *)a.next = transform;
}
