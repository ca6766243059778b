/*
 * Six Gaussians on six streams in turn, each call timed by itself.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "bench.h"
#include "tools/formats.h"
#include "tools/threads.h"
#include "vision/base/timing.h"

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
    static LFVWorkload work[STREAMS][2];
    const BenchCase *cases[] = { &bench_targets[1], &bench_copy };
    LFVDevice *lane[STREAMS];
    CUstream stream[STREAMS];
    double first[2] = { 0 };
    LFVError err;

    for (int i = 0; i < STREAMS; i++) {
        bench_require(
            LFV_CU(&device->driver, &err, cuStreamCreate, &stream[i], CU_STREAM_NON_BLOCKING),
            &err);
        bench_require(lfv_device_attach(&lane[i], device->context, stream[i], &err), &err);
        for (int k = 0; k < 2; k++) {
            work[i][k] =
                (LFVWorkload){ .device = lane[i],
                               .setup = { .in = { { *lfv_format_find("gray"), 3840, 2160 } },
                                          .threads = lfv_all_processors() },
                               .stage = { cases[k]->stage },
                               .bytes = BENCH_BYTES / STREAMS };
            bench_require(lfv_workload_open(&work[i][k]), &work[i][k].error);
        }
    }
    /* The two take turns, so that whatever disturbs the machine meets both alike. */
    for (int i = -STREAMS; i < CALLS; i++) {
        for (int k = 0; k < 2; k++) {
            LFVWorkload *own = &work[(i + STREAMS) % STREAMS][k];
            double start = lfv_now();

            bench_require(
                lfv_workload_time(own, lfv_workload_queue, own, 1, &times[k][LFV_MAX(i, 0)]),
                &own->error);
            start = lfv_now() - start;
            if (i < 0)
                first[k] = LFV_MAX(first[k], start);
        }
    }
    printf("\nLatency in us, %d calls on %d streams, gray 3840x2160\n", CALLS, STREAMS);
    printf("%-20s %10s %8s %8s %8s %8s\n", "", "first call", "median", "99.9%", "worst", "spread");
    for (int k = 0; k < 2; k++)
        report(cases[k]->name, first[k], times[k]);

    for (int i = 0; i < STREAMS; i++) {
        for (int k = 0; k < 2; k++) {
            bench_require(lfv_workload_check(&work[i][k]), &work[i][k].error);
            lfv_workload_close(&work[i][k]);
        }
        lfv_device_free(&lane[i]);
        device->driver.cu->cuStreamDestroy(stream[i]);
    }
}
