/*
 * What a launcher is, and what it calls. The context is current throughout.
 * The first failure sticks to the task and makes later calls do nothing, so a launcher checks none.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_RUNTIME_LAUNCH_H
#define LFV_CUDA_RUNTIME_LAUNCH_H

#include "args.h"
#include "driver.h"

/* What a block may have on every GPU, without asking. */
#define LFV_MAX_SHARED (48 << 10)

typedef struct LFVLauncher {
    size_t state_size;
    /** Finds kernels and allocates; the task is planned. */
    void (*prepare)(LFVTask *task, void *state);
    void (*queue)(LFVTask *task, void *state, const LFVJob *job);
    /** For a measurement: fills task->result once the queued work is done. */
    void (*collect)(LFVTask *task, void *state);
} LFVLauncher;

extern const LFVKernelImage lfv_module_mma_two_pass[], lfv_module_mma_fused[],
    lfv_module_centroid[], lfv_module_chords[], lfv_module_direct[], lfv_module_draw[],
    lfv_module_ccl_merge[], lfv_module_moments[], lfv_module_otsu[], lfv_module_background[],
    lfv_module_binarize[], lfv_module_copy[], lfv_module_subtract[], lfv_module_readback[],
    lfv_module_rect[], lfv_module_square[], lfv_module_radix_select[], lfv_module_ccl_local[],
    lfv_module_local_mean[];

/** A task's backend_state. */
typedef struct LFVCudaTask {
    LFVDevice *device;
    const LFVLauncher *launcher;
    void *state; ///< the launcher's
    int status;
    struct LFVAllocation *allocations;
    CUfunction copy;
    CUevent done;
    struct LFVTimer *timer;
} LFVCudaTask;

typedef struct LFVGrid {
    int w, h; ///< in blocks
    int threads;
    int shared; ///< bytes
} LFVGrid;

static inline LFVCudaTask *lfv_cuda(const LFVTask *task)
{
    return task->backend_state;
}

static inline int lfv_cuda_failed(const LFVTask *task)
{
    return lfv_cuda(task)->status < 0 || task->out_of_memory;
}

/** Calls a function of the driver's table, unless the task has failed. */
#define LFV_TASK_CU(task, function, ...)                                                        \
    do {                                                                                        \
        if (!lfv_cuda_failed(task))                                                             \
            lfv_cuda(task)->status =                                                            \
                LFV_CU(&lfv_cuda(task)->device->driver, &(task)->error, function, __VA_ARGS__); \
    } while (0)

CUfunction lfv_cuda_kernel(LFVTask *task, const LFVKernelImage *module, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/** Does nothing for an empty grid. */
void lfv_cuda_launch(LFVTask *task, CUfunction kernel, LFVGrid grid, const void *args);

/* Memory that lives as long as the task. */
CUdeviceptr lfv_cuda_alloc(LFVTask *task, size_t size); ///< zeroed
CUdeviceptr lfv_cuda_upload(LFVTask *task, const void *data, size_t size);
void *lfv_cuda_alloc_pinned(LFVTask *task, size_t size);
void lfv_cuda_free_all(LFVTask *task);

#endif /* LFV_CUDA_RUNTIME_LAUNCH_H */
