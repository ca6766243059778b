/*
 * A chain of operations on a device, with enough frames to defeat its cache.
 * The benchmark and cuda-find-fastest-device check and time kernels through it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_WORKLOAD_H
#define LFV_TOOLS_WORKLOAD_H

#include "cuda/runtime/driver.h"

#define LFV_MAX_STAGES 3

enum LFVContent {
    LFV_CONTENT_NOISE,
    LFV_CONTENT_DISKS, ///< radius 20, every 96 pixels
    LFV_CONTENT_CHECKERBOARD,
    LFV_CONTENT_WHITE,
    LFV_CONTENT_LARGE_DISKS, ///< radius 40, every 128 pixels
    LFV_CONTENT_SPOTS,       ///< Gaussians of sigma 2 on faint noise; 10,000 at 3840x2160
    LFV_CONTENT_TEXTURE,     ///< lfv_texture() with faint noise
    LFV_CONTENT_NUCLEI,      ///< two disks of radius 13 that overlap, every 64 pixels
    LFV_CONTENT_LABELS,      ///< the same, with a level for each disk
};

/** Random detail of several sizes, from 0 to 1. */
double lfv_texture(double x, double y);

typedef struct LFVStage {
    const LFVOp *op;
    const void *params;
    const void *data; ///< of each job
} LFVStage;

/** Frames of one spec. */
typedef struct LFVPool {
    LFVSpec spec;
    size_t frame_size;
    CUdeviceptr device; ///< nb_frames of them
    uint8_t *host;      ///< one
} LFVPool;

/** The caller fills the first part, and keeps the device's context current. */
typedef struct LFVWorkload {
    LFVDevice *device;
    LFVSetup setup; ///< all inputs are as its first
    int content;
    LFVStage stage[LFV_MAX_STAGES]; ///< each reads the outputs of the one before
    size_t bytes;                   ///< of source frames to rotate through

    int nb_stages;
    LFVTask *task[LFV_MAX_STAGES];
    /** The first stage's inputs, and then each output of each stage. */
    LFVPool pool[LFV_MAX_INPUTS + LFV_MAX_STAGES * LFV_MAX_OUTPUTS];
    int nb_pools;
    int nb_frames, next;
    CUdeviceptr memory; ///< of all pools
    size_t task_memory; ///< that the tasks took on the device
    CUevent event[2];
    LFVError error;
} LFVWorkload;

int lfv_workload_open(LFVWorkload *work);
void lfv_workload_close(LFVWorkload *work);

/** A frame of a pool in device memory. */
LFVImage lfv_workload_frame(const LFVWorkload *work, int pool, int index);

/** Runs one frame here and in C, and fails if any byte or number differs. */
int lfv_workload_check(LFVWorkload *work);

/** Queues the stages on the next frame, or the next batch of the set-up's size. It takes an
 * LFVWorkload. */
int lfv_workload_queue(void *work);

/** The microseconds that the stream spends on one of count calls, made back to back. */
int lfv_workload_time(LFVWorkload *work, int (*queue)(void *arg), void *arg, int count,
                      double *time);

/** Whether two results agree in every field. */
int lfv_results_equal(const struct LFVResult *a, const struct LFVResult *b);

/** Sorts times, and returns the one that this fraction of them does not exceed. */
double lfv_quantile(double *times, int count, double fraction);

#endif /* LFV_TOOLS_WORKLOAD_H */
