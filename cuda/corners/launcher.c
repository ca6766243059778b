/*
 * Corners on the GPU. The host chooses among the candidates.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "args.h"
#include "cuda/pyramid/builder.h"
#include "cuda/runtime/readback.h"
#include "vision/corners/corners.h"

typedef struct State {
    LFVCudaPyramid pyramid;
    LFVFrameMemory gray[2]; ///< of the frames in turn, if corners are tracked
    int later;
    LFVSearchArgs search;
    LFVReadback totals, list;
    LFVFrameMemory points;
    LFV_KERNEL(LFVSearchArgs) find_peaks, list_candidates;
    LFV_KERNEL(LFVFollowArgs) follow;
} State;

static void prepare(LFVTask *task, void *state)
{
    const LFVCornersPlan *plan = task->plan;
    const size_t list_size = sizeof(uint64_t) * lfv_most_candidates(task->in);
    State *s = state;

    lfv_cuda_take_batches(task);
    lfv_cuda_pyramid_prepare(task, &s->pyramid, &plan->method.pyramid);
    for (int i = 0; i <= plan->result.tracked; i++)
        s->gray[i] = lfv_cuda_pyramid_alloc(task, &s->pyramid);
    lfv_readback_prepare(task, &s->totals, sizeof(LFVCornerTotals));
    lfv_readback_prepare(task, &s->list, list_size);
    s->search = (LFVSearchArgs){ .bitmap_pitch = plan->inside.pitch,
                                 .quality = plan->quality,
                                 .totals = s->totals.device,
                                 .list = s->list.device };
    s->search.inside = lfv_cuda_upload(task, plan->inside.words, plan->inside.size);
    s->search.peaks = lfv_cuda_alloc_for_frames(task, list_size);
    LFV_FIND_KERNEL(task, s->find_peaks, LFVSearchArgs, corner_search, "find_peaks");
    LFV_FIND_KERNEL(task, s->list_candidates, LFVSearchArgs, corner_search, "list_candidates");
    if (!plan->result.tracked)
        return;
    s->points = lfv_cuda_alloc_for_slots(task, plan->max_corners * sizeof(LFVFollowed));
    LFV_FIND_KERNEL(task, s->follow, LFVFollowArgs, corner_follow, "follow_corners");
}

static void queue_following(LFVTask *task, const State *s)
{
    const LFVCornersPlan *plan = task->plan;
    const LFVFollowArgs args = { plan->method, s->gray[!s->later].first, s->gray[s->later].first,
                                 s->points.first };
    const int side = plan->method.window;

    memcpy((void *)(uintptr_t)s->points.first, plan->points,
           plan->nb_points * sizeof(*plan->points));
    LFV_LAUNCH(task, s->follow, args,
               (LFVGrid){ plan->nb_points, 1, LFV_FOLLOW_THREADS,
                          LFV_FOLLOW_SCRATCH + 4 * ((side + 2) * (side + 2) + 2 * side * side) });
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    const LFVCornersPlan *plan = task->plan;
    const int most = (int)lfv_most_candidates(task->in), threads = LFV_SEARCH_THREADS;
    State *s = state;
    LFVSearchArgs args = s->search;

    s->later ^= plan->result.tracked;
    args.gray = lfv_cuda_pyramid_plane(&s->pyramid, s->gray[s->later], 0);
    lfv_cuda_pyramid_queue(task, &s->pyramid, s->gray[s->later], job->src);
    LFV_LAUNCH(task, s->find_peaks, args,
               (LFVGrid){ LFV_DIV_UP(task->in->w, LFV_SEARCH_W),
                          LFV_DIV_UP(task->in->h, LFV_SEARCH_H), threads, LFV_SEARCH_SHARED });
    LFV_LAUNCH(task, s->list_candidates, args,
               (LFVGrid){ LFV_DIV_UP(most, threads), 1, threads, 0 });
    if (plan->nb_points)
        queue_following(task, s);
    lfv_readback_queue(task, &s->list, (LFVReadbackArgs){ .count_at = s->totals.device, .each = 1 },
                       most);
    lfv_readback_queue(task, &s->totals, (LFVReadbackArgs){ .words = 1, .clear = 1 }, 1);
}

static void collect(LFVTask *task, void *state)
{
    const LFVCornersPlan *plan = task->plan;
    const State *s = state;
    const LFVCornerTotals *totals = lfv_readback_result(task, &s->totals);

    if (plan->nb_points)
        memcpy(plan->points, lfv_cuda_collected_slot(task, s->points),
               plan->nb_points * sizeof(*plan->points));
    lfv_corners_finish(task, lfv_readback_result(task, &s->list), (int)totals->count);
}

const LFVLauncher lfv_launcher_corners = { sizeof(State), prepare, queue, collect };
