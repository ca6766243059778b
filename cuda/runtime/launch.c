/*
 * Kernels and memory for launchers.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "launch.h"

#define PROGRAMMATIC_STREAM_SERIALIZATION 6 /* a CUlaunchAttributeID */

/* The memory of each frame starts as an allocation of its own would. */
#define FRAME_ALIGNMENT 256

/* Pinning memory is slow, and a larger batch would not win back the time. */
#define COSTLY_BATCH_BYTES (48 << 20)

typedef struct LFVAllocation {
    struct LFVAllocation *next;
    CUdeviceptr device;
    void *pinned;
} LFVAllocation;

CUfunction lfv_cuda_find_kernel(LFVTask *task, const LFVKernelImage *module, const char *args_type,
                                const char *format, ...)
{
    LFVCudaTask *c = lfv_cuda(task);
    CUfunction kernel = NULL;
    char name[64], symbol[128];
    va_list args;

    va_start(args, format);
    vsnprintf(name, sizeof(name), format, args);
    va_end(args);
    /* void NAME(ARGS), as the Itanium C++ ABI spells it. */
    snprintf(symbol, sizeof(symbol), "_Z%zu%s%zu%s", strlen(name), name, strlen(args_type),
             args_type);
    if (!lfv_cuda_failed(task))
        c->status = lfv_device_kernel(c->device, &kernel, module, symbol, &task->error);
    return kernel;
}

void lfv_cuda_launch(LFVTask *task, CUfunction kernel, const void *args, LFVGrid grid)
{
    LFVCudaTask *c = lfv_cuda(task);
    const LFVDevice *dev = c->device;
    void *params[] = { (void *)args };

    if (!grid.w || !grid.h || c->status < 0)
        return;
    assert(grid.threads % 32 == 0 && grid.shared <= LFV_MAX_SHARED);
    /* Programmatic dependent launch: kernels of this generation call pdl_wait(). */
    if (dev->arch >= 90 && dev->driver.cuLaunchKernelEx) {
        LFVLaunchAttribute pdl = { PROGRAMMATIC_STREAM_SERIALIZATION, { 1 } };
        LFVLaunchConfig config = {
            { grid.w, grid.h, c->nb_frames },
            { grid.threads, 1, 1 },
            grid.shared,
            dev->stream,
            &pdl,
            1,
        };

        c->status = LFV_CU_EXTRA(&dev->driver, &task->error, cuLaunchKernelEx, &config, kernel,
                                 params, NULL);
    } else {
        LFV_TASK_CU(task, cuLaunchKernel, kernel, grid.w, grid.h, c->nb_frames, grid.threads, 1, 1,
                    grid.shared, dev->stream, params, NULL);
    }
}

void lfv_cuda_take_batches(LFVTask *task)
{
    lfv_cuda(task)->takes_batches = 1;
    /* Where jobs are to stay in flight, a whole batch may, while the next is submitted. */
    if (task->batch > 1)
        task->depth = task->batch + (task->depth > 1 ? LFV_MAX(task->depth - 1, task->batch) : 0);
    assert(task->depth <= LFV_MAX_SLOTS);
}

void lfv_cuda_take_costly_batches(LFVTask *task, size_t bytes)
{
    task->batch = LFV_CLIP((int)(COSTLY_BATCH_BYTES / bytes), 1, task->batch);
    lfv_cuda_take_batches(task);
}

void lfv_cuda_hand_over(LFVTask *task, const LFVLauncher *launcher)
{
    LFVCudaTask *c = lfv_cuda(task);

    c->launcher = launcher;
    if ((c->state = lfv_task_alloc(task, 1, launcher->state_size)))
        launcher->prepare(task, c->state);
}

static LFVAllocation *new_allocation(LFVTask *task)
{
    LFVAllocation *a = lfv_task_alloc(task, 1, sizeof(*a));

    if (!a || lfv_cuda_failed(task))
        return NULL;
    a->next = lfv_cuda(task)->allocations;
    lfv_cuda(task)->allocations = a;
    return a;
}

CUdeviceptr lfv_cuda_alloc(LFVTask *task, size_t size)
{
    LFVAllocation *a = size ? new_allocation(task) : NULL;

    if (!a)
        return 0;
    LFV_TASK_CU(task, cuMemAlloc, &a->device, size);
    LFV_TASK_CU(task, cuMemsetD8Async, a->device, 0, size, lfv_cuda(task)->device->stream);
    return a->device;
}

CUdeviceptr lfv_cuda_upload(LFVTask *task, const void *data, size_t size)
{
    CUdeviceptr memory = lfv_cuda_alloc(task, size);

    LFV_TASK_CU(task, cuMemcpyHtoDAsync, memory, data, size, lfv_cuda(task)->device->stream);
    /* The caller may reuse data at once. */
    LFV_TASK_CU(task, cuStreamSynchronize, lfv_cuda(task)->device->stream);
    return memory;
}

LFVFrameMemory lfv_cuda_alloc_for_frames(LFVTask *task, size_t size)
{
    const int frames = lfv_cuda(task)->takes_batches ? LFV_MIN(task->batch, LFV_LAUNCH_FRAMES) : 1;
    const size_t stride = LFV_ALIGN(size, FRAME_ALIGNMENT);

    return (LFVFrameMemory){ lfv_cuda_alloc(task, (frames - 1) * stride + size), stride };
}

LFVFrameMemory lfv_cuda_alloc_for_slots(LFVTask *task, size_t size)
{
    const size_t stride = LFV_ALIGN(size, FRAME_ALIGNMENT);
    LFVCudaTask *c = lfv_cuda(task);
    LFVAllocation *a = new_allocation(task);

    if (!a)
        return (LFVFrameMemory){ 0 };
    c->status = LFV_CU_EXTRA(&c->device->driver, &task->error, cuMemAllocHost, &a->pinned,
                             task->depth * stride);
    if (a->pinned)
        memset(a->pinned, 0, task->depth * stride);
    return (LFVFrameMemory){ (uintptr_t)a->pinned, stride };
}

void lfv_cuda_clear_frames(LFVTask *task, LFVFrameMemory memory, size_t size)
{
    const LFVCudaTask *c = lfv_cuda(task);

    LFV_TASK_CU(task, cuMemsetD8Async, memory.first, 0, (c->nb_frames - 1) * memory.stride + size,
                c->device->stream);
}

void lfv_cuda_free_all(LFVTask *task)
{
    const LFVDriver *driver = &lfv_cuda(task)->device->driver;

    for (const LFVAllocation *a = lfv_cuda(task)->allocations; a; a = a->next) {
        if (a->device)
            driver->cu->cuMemFree(a->device);
        if (a->pinned)
            driver->cuMemFreeHost(a->pinned);
    }
}
