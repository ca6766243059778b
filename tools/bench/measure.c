/*
 * How the benchmark checks and times a case.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <stdlib.h>

#include "bench.h"
#include "vision/convert/convert.h"
#include "tools/formats.h"
#include "tools/threads.h"

#define ROUNDS   9
#define ROUND_US 4000 /* slow cases get fewer frames a round */

void bench_require(int ret, const LFVError *err)
{
    if (ret < 0) {
        fprintf(stderr, "bench: %s\n", err->text);
        exit(1);
    }
}

void bench_open(LFVWorkload *work, LFVDevice *device, const char *format, int w, int h,
                const BenchCase *c)
{
    LFVConvertParams conversion = { .matrix = LFV_MATRIX_UNSPECIFIED };

    *work = (LFVWorkload){ .device = device,
                           .setup = { .in = { { *lfv_format_find(format), w, h } },
                                      .threads = lfv_all_processors(),
                                      .batch = c->batch },
                           .content = c->content,
                           .stage = { c->stage },
                           .bytes = BENCH_BYTES };
    if (c->converts_to) {
        conversion.format = lfv_format_find(c->converts_to);
        work->stage->params = &conversion;
    }
    if (c->complete)
        work->stage->params = c->complete(c->stage.params, work->setup.in);
    bench_require(lfv_workload_open(work), &work->error);
    bench_require(lfv_workload_check(work), &work->error);
}

double bench_median(LFVWorkload *work, int (*queue)(void *arg), void *arg)
{
    double times[ROUNDS];
    int count;

    bench_require(lfv_workload_time(work, queue, arg, 2, &times[0]), &work->error);
    count = (int)LFV_CLIP(ROUND_US / times[0], 2, 200);
    for (int i = 0; i < ROUNDS; i++)
        bench_require(lfv_workload_time(work, queue, arg, count, &times[i]), &work->error);
    return lfv_quantile(times, ROUNDS, 0.5) / work->task[0]->batch;
}
