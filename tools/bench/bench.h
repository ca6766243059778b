/*
 * The benchmark's cases, and its parts.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_BENCH_BENCH_H
#define LFV_TOOLS_BENCH_BENCH_H

#include <stdio.h>

#include "tools/workload.h"

#define BENCH_BYTES 300000000 /* of source frames: several times any L2 cache */

typedef struct BenchCase {
    const char *name;
    LFVStage stage;
    int content;
    double target;           ///< in microseconds, for a 4K plane of bytes on an H100; 0 for none
    double target_copies;    ///< in its place, as a multiple of the copy's time
    int only_for_bytes;      ///< deeper formats have no target
    const char *converts_to; ///< the output's format, for a conversion
    int batch;               ///< frames in each call; 0 stands for 1
    /** Completes the parameters with what depends on the pictures. They last until its next call.
     */
    const void *(*complete)(const void *params, const LFVSpec *in);
} BenchCase;

/** Each ends with a NULL name. */
extern const BenchCase bench_targets[], bench_sweep[], bench_objects[], bench_toolbox[],
    bench_to_rgb[], bench_conversions[];
/** Cases with a target of their own in one size or format. */
extern const BenchCase bench_odd_size[], bench_small_size[], bench_deep[], bench_rgb[],
    bench_float[];

/** Cases that have their sizes in their targets. */
extern const BenchCase bench_motion_small[], bench_motion[], bench_piv[], bench_cells[],
    bench_deep_cells[], bench_corners[], bench_bayer[], bench_deep_bayer[];

/** Ends the program if ret is an error. */
void bench_require(int ret, const LFVError *err);

/** Opens a workload of one stage, and checks its result. */
void bench_open(LFVWorkload *work, LFVDevice *device, const char *format, int w, int h,
                const BenchCase *c);

/** The median of several rounds through the workload's frames. */
double bench_median(LFVWorkload *work, int (*queue)(void *arg), void *arg);

/** The floor: a copy, whose kernel is launched as all others are. */
extern const BenchCase bench_copy;

/** NPP's time for the nearest equivalent, by its fastest route; 0 if there is none. */
double bench_npp(LFVWorkload *work, const BenchCase *c);

void bench_latency(LFVDevice *device);

#endif /* LFV_TOOLS_BENCH_BENCH_H */
