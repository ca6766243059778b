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
    /** For a measurement: fills task->result from the finished job of lfv_task_collect_slot(). */
    void (*collect)(LFVTask *task, void *state);
    int takes_planar_rgb; ///< as it filters each plane by itself
} LFVLauncher;

/** The type of a kernel that takes Args. */
#define LFV_KERNEL(Args)     \
    union {                  \
        CUfunction function; \
        const Args *takes;   \
    }

/** A task's backend_state. */
typedef struct LFVCudaTask {
    LFVDevice *device;
    const LFVLauncher *launcher;
    void *state; ///< the launcher's
    int status;
    struct LFVAllocation *allocations;
    LFV_KERNEL(LFVKernelFrame) copy[2]; ///< of chunks as they are, and shifted

    int takes_batches;
    /* The jobs that are being queued. A launcher sees only the first. */
    int nb_frames;
    LFVKernelBatch batch;

    /* For each slot of a measurement. Jobs that were queued together have the event of the first.
     */
    CUevent done[LFV_MAX_SLOTS];
    uint8_t is_first[LFV_MAX_SLOTS];
    int wait_status; ///< of the last of those events that was waited for
    struct LFVTimer *timer;
} LFVCudaTask;

/** So many blocks fill a large GPU. A kernel that loops over its work needs no more. */
#define LFV_ENOUGH_BLOCKS 1056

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

#define LFV_ASSERT_TAKES(kernel, Args)                                              \
    _Static_assert(__builtin_types_compatible_p(__typeof__(*(kernel).takes), Args), \
                   "the kernel takes another structure")

/**
 * Sets an LFV_KERNEL(Args) to a kernel of the file MODULE.cu, whose name is given as for printf().
 * It does not compile with another Args than the variable's, nor find a kernel that takes another.
 */
#define LFV_FIND_KERNEL(task, kernel, Args, module, ...)                                         \
    do {                                                                                         \
        extern const LFVKernelImage lfv_module_##module[];                                       \
                                                                                                 \
        LFV_ASSERT_TAKES(kernel, Args);                                                          \
        (kernel).function = lfv_cuda_find_kernel(task, lfv_module_##module, #Args, __VA_ARGS__); \
    } while (0)

/** Launches on an LFVGrid, unless that is empty. args must be of the type that the kernel takes. */
#define LFV_LAUNCH(task, kernel, args, ...)                             \
    do {                                                                \
        LFV_ASSERT_TAKES(kernel, __typeof__(args));                     \
        lfv_cuda_launch(task, (kernel).function, &(args), __VA_ARGS__); \
    } while (0)

CUfunction lfv_cuda_find_kernel(LFVTask *task, const LFVKernelImage *module, const char *args_type,
                                const char *format, ...) __attribute__((format(printf, 4, 5)));
void lfv_cuda_launch(LFVTask *task, CUfunction kernel, const void *args, LFVGrid grid);

/**
 * For prepare(), before anything is allocated for frames or slots: says that each launch can cover
 * a batch of frames. All kernels must then find their frame by block_z(), and write no memory that
 * frames share.
 */
void lfv_cuda_take_batches(LFVTask *task);

/** The same, for jobs that each take this much memory whatever the size of their pictures. */
void lfv_cuda_take_costly_batches(LFVTask *task, size_t bytes);

/** For queue(), before any launch: leaves all jobs but the first for later calls. */
static inline void lfv_cuda_take_first_job(LFVTask *task)
{
    lfv_cuda(task)->nb_frames = 1;
}

/** For prepare(): lets another launcher have the task. */
void lfv_cuda_hand_over(LFVTask *task, const LFVLauncher *launcher);

/* Memory that lives as long as the task. */
CUdeviceptr lfv_cuda_alloc(LFVTask *task, size_t size); ///< zeroed
CUdeviceptr lfv_cuda_upload(LFVTask *task, const void *data, size_t size);
LFVFrameMemory lfv_cuda_alloc_for_frames(LFVTask *task, size_t size); ///< zeroed
LFVFrameMemory lfv_cuda_alloc_for_slots(LFVTask *task, size_t size);  ///< pinned, on the host
void lfv_cuda_free_all(LFVTask *task);

/** The same memory from this byte on. */
static inline LFVFrameMemory lfv_frame_memory_from(LFVFrameMemory memory, size_t offset)
{
    return (LFVFrameMemory){ memory.first + offset, memory.stride };
}

/** Of memory for slots: that of the jobs which are being queued. */
static inline LFVFrameMemory lfv_cuda_submitted_slots(const LFVTask *task, LFVFrameMemory slots)
{
    return lfv_frame_memory_from(slots, lfv_task_submit_slot(task) * slots.stride);
}

/** Of memory for slots: that of the job which is being collected. */
static inline const void *lfv_cuda_collected_slot(const LFVTask *task, LFVFrameMemory slots)
{
    return (const void *)(uintptr_t)(slots.first + lfv_task_collect_slot(task) * slots.stride);
}

/** Queues the zeroing of so many bytes, for each of the jobs that are being queued. */
void lfv_cuda_clear_frames(LFVTask *task, LFVFrameMemory memory, size_t size);

#endif /* LFV_CUDA_RUNTIME_LAUNCH_H */
