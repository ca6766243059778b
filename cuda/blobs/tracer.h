/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The host's side of trace.cu. */

#ifndef LFV_CUDA_BLOBS_TRACER_H
#define LFV_CUDA_BLOBS_TRACER_H

#include "list.h"

typedef struct LFVCudaTracer {
    LFVTraceArgs args;
    LFV_KERNEL(LFVTraceArgs) reserve_rows, list_ends, trace_sides;
    LFVReadback traces, points;
} LFVCudaTracer;

/** Sets a->traces. */
void lfv_cuda_tracer_prepare(LFVTask *task, LFVCudaTracer *tracer, LFVBlobsArgs *a);

/** @param words a thread for each word of the picture */
void lfv_cuda_tracer_queue(LFVTask *task, const LFVCudaTracer *tracer, const LFVBlobsArgs *a,
                           LFVGrid words);

/** Hands the outlines of a collected list to the plan's tracer, and returns their blobs' runs. */
int64_t lfv_cuda_tracer_collect(LFVTask *task, const LFVCudaTracer *tracer, const LFVCudaList *list,
                                int count);

#endif /* LFV_CUDA_BLOBS_TRACER_H */
