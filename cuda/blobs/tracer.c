/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Launches trace.cu. */

#include "vision/blobs/blobs.h"
#include "tracer.h"

void lfv_cuda_tracer_prepare(LFVTask *task, LFVCudaTracer *t, LFVBlobsArgs *a)
{
    const LFVBlobsPlan *plan = task->plan;

    t->args.max_pairs = LFV_MIN(LFV_DIV_UP(task->in->w * task->in->h, 8), LFV_TRACE_PAIRS);
    t->args.ends = lfv_cuda_alloc_for_frames(task, plan->max_runs * sizeof(LFVRowEnds));
    lfv_readback_prepare(task, &t->traces, plan->max_blobs * sizeof(LFVKernelTrace));
    lfv_readback_prepare(task, &t->points, 2 * sizeof(LFVOutlinePoint) * t->args.max_pairs);
    t->args.points = t->points.device;
    a->traces = t->traces.device;
    LFV_FIND_KERNEL(task, t->reserve_rows, LFVTraceArgs, trace, "reserve_rows");
    LFV_FIND_KERNEL(task, t->list_ends, LFVTraceArgs, trace, "list_ends");
    LFV_FIND_KERNEL(task, t->trace_sides, LFVTraceArgs, trace, "trace_sides");
}

void lfv_cuda_tracer_queue(LFVTask *task, const LFVCudaTracer *t, const LFVBlobsArgs *a,
                           LFVGrid words)
{
    const int threads = LFV_BLOBS_THREADS, most = (int)a->max_blobs,
              each = sizeof(LFVKernelTrace) / 8;
    LFVTraceArgs args = t->args;

    args.blobs = *a;
    LFV_LAUNCH(task, t->reserve_rows, args, (LFVGrid){ LFV_DIV_UP(most, threads), 1, threads, 0 });
    LFV_LAUNCH(task, t->list_ends, args, words);
    LFV_LAUNCH(
        task, t->trace_sides, args,
        (LFVGrid){ LFV_MIN(LFV_DIV_UP(most, threads / 32), LFV_ENOUGH_BLOCKS), 1, threads, 0 });
    lfv_readback_queue(task, &t->traces,
                       (LFVReadbackArgs){ .count_at = LFV_LIST_MEMBER(a, kept), .each = each },
                       each * most);
    lfv_readback_queue(task, &t->points,
                       (LFVReadbackArgs){ .count_at = LFV_LIST_MEMBER(a, nb_pairs), .each = 1 },
                       (int)args.max_pairs);
}

int64_t lfv_cuda_tracer_collect(LFVTask *task, const LFVCudaTracer *t, const LFVCudaList *list,
                                int count)
{
    const LFVBlobsPlan *plan = task->plan;
    const LFVKernelTrace *by_place = lfv_readback_result(task, &t->traces);
    const LFVOutlinePoint *points = lfv_readback_result(task, &t->points);
    int64_t rows = 0;

    for (int i = 0; i < count; i++) {
        const LFVKernelTrace *trace = &by_place[(uint32_t)list->order[i]];
        const LFVObject *o = &plan->result.objects[i];

        plan->tracer.blobs[i].ready =
            (LFVReadyOutline){ trace->length ? points + 2 * trace->first_pair : NULL,
                               (int)trace->length, (int)trace->diagonals };
        rows += trace->length ? o->y2 - o->y1 + 1 : 0;
    }
    return rows;
}
