/*
 * Tasks on an NVIDIA GPU. This header needs none of CUDA's, and the driver is loaded at run time.
 * Every function leaves the caller's current context as it found it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_RUNTIME_DEVICE_H
#define LFV_CUDA_RUNTIME_DEVICE_H

#include "vision/base/task.h"

typedef struct LFVDevice LFVDevice;

/** Holds back what a GPU can do, so that tests reach the kernels that others would run. */
typedef struct LFVVariant {
    int arch;     ///< take the PTX written for this compute capability; 0: the best code there is
    int two_pass; ///< convolve short kernels as long ones
    int no_mma;   ///< convolve without the tensor cores
    int strips;   ///< make both passes in the narrowest strips
    int no_rect;  ///< treat a rectangle or a disk as any other mask
    int large;    ///< take the blocks that suit a large picture
} LFVVariant;

/** Works in a CUcontext and on a CUstream, which the caller keeps alive. */
int lfv_device_attach(LFVDevice **device, void *context, void *stream, LFVError *err);

/** Makes a context and a stream on the device with this index. */
int lfv_device_open(LFVDevice **device, int index, LFVError *err);

/** All of its tasks must have been freed. */
void lfv_device_free(LFVDevice **device);

/** A stream that keeps in step with the default one, and that lasts as long as the context. */
int lfv_device_new_stream(const LFVDevice *device, void **stream, LFVError *err);

/** Call before the first task. Returns 0, or -1 if this build or this GPU lacks that PTX. */
int lfv_device_force(LFVDevice *device, const LFVVariant *variant);

/** Whether all operations have kernels for a format. */
int lfv_cuda_takes(const LFVFormat *fmt);

/** Whether kernels can write it: it is one of those, or planar RGB. */
int lfv_cuda_holds(const LFVFormat *fmt);

/** Whether one operation has kernels that read it. */
int lfv_cuda_reads(const LFVOp *op, const LFVFormat *fmt);

/**
 * Makes a task whose images are in device memory. Running it allocates and loads nothing, and only
 * lfv_task_collect() waits for the GPU. After a failure, every later job fails the same way.
 */
int lfv_cuda_task_create(LFVTask **task, LFVDevice *device, const LFVOp *op, const void *params,
                         const LFVSetup *setup, LFVError *err);

/** For timing: queues the kernels of jobs, but takes no slots, so that their results are lost. */
int lfv_cuda_task_queue(LFVTask *task, const LFVJob *jobs, int count);

#endif /* LFV_CUDA_RUNTIME_DEVICE_H */
