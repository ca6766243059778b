/*
 * Six Gaussians on six streams in turn, each call timed by itself.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "bench.h"
#include "vision/base/timing.h"
#include "tools/formats.h"

#define STREAMS 6
#define CALLS   20000

static void report(const char *name, double first, double *times)
{
    double median = lfv_quantile(times, CALLS, 0.5), tail = lfv_quantile(times, CALLS, 0.999);

    printf("%-20s %10.1f %8.1f %8.1f %8.1f %8.1f\n", name, first, median, tail, times[CALLS - 1],
           tail - median);
}

void bench_latency(LFVDevice *device)
{
    static double times[2][CALLS];
    LFVWorkload blur[STREAMS];
    LFVDevice *lane[STREAMS];
    CUstream stream[STREAMS];
    BenchFloor floor;
    double first[2] = { 0 };
    LFVError err;

    bench_floor_open(&floor, device, "gray", 3840, 2160);
    for (int i = 0; i < STREAMS; i++) {
        bench_require(
            LFV_CU(&device->driver, &err, cuStreamCreate, &stream[i], CU_STREAM_NON_BLOCKING),
            &err);
        bench_require(lfv_device_attach(&lane[i], device->context, stream[i], &err), &err);
        blur[i] = (LFVWorkload){ .device = lane[i],
                                 .setup = floor.work.setup,
                                 .stage = { bench_targets[1].stage },
                                 .bytes = BENCH_BYTES / STREAMS };
        bench_require(lfv_workload_open(&blur[i]), &blur[i].error);
    }
    /* The two take turns, so that whatever disturbs the machine meets both alike. */
    for (int i = -STREAMS; i < CALLS; i++) {
        LFVWorkload *work = &blur[(i + STREAMS) % STREAMS];

        floor.work.device = work->device;
        for (int copy = 0; copy < 2; copy++) {
            double start = lfv_now();

            bench_require(lfv_workload_time(work, copy ? bench_floor_queue : lfv_workload_queue,
                                            copy ? (void *)&floor : work, 1,
                                            &times[copy][LFV_MAX(i, 0)]),
                          &work->error);
            start = lfv_now() - start;
            if (i < 0)
                first[copy] = LFV_MAX(first[copy], start);
        }
    }
    printf("\nLatency in us, %d calls on %d streams, gray 3840x2160\n", CALLS, STREAMS);
    printf("%-20s %10s %8s %8s %8s %8s\n", "", "first call", "median", "99.9%", "worst", "spread");
    report(bench_targets[1].name, first[0], times[0]);
    report("copy kernel", first[1], times[1]);

    floor.work.device = device;
    lfv_workload_close(&floor.work);
    for (int i = 0; i < STREAMS; i++) {
        bench_require(lfv_workload_check(&blur[i]), &blur[i].error);
        lfv_workload_close(&blur[i]);
        lfv_device_free(&lane[i]);
        device->driver.cu->cuStreamDestroy(stream[i]);
    }
}
