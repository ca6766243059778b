/*
 * The benchmark: checks each result, and times it beside a plain copy in the same run.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "tools/formats.h"

typedef struct Bench {
    LFVDevice *device;
    const char *only;
    FILE *tsv;
} Bench;

typedef struct Table {
    const char *section;
    const BenchCase *cases;
    const char *format;
    int w, h;
    double allowance; ///< times each case's target; 0 for no targets
    int copy_h;       ///< where the output is larger: that of a copy which moves as many bytes
    int has_npp;
} Table;

static const Table tables[] = {
    { "targets", bench_targets, "gray", 3840, 2160, 1, .has_npp = 1 },
    { "frames", bench_targets, "nv12", 3840, 2160, 1.69 },
    { "frames", bench_targets, "p010", 3840, 2160, 4.84 },
    { "sizes", bench_targets, "gray", 1920, 1080, 0 },
    { "sizes", bench_targets, "gray", 3837, 2161, 0 },
    { "sizes", bench_targets, "gray", 7680, 4320, 0 },
    { "formats", bench_targets, "yuv420p", 3840, 2160, 0 },
    { "formats", bench_targets, "yuv444p16", 3840, 2160, 0 },
    { "formats", bench_targets, "bgr0", 3840, 2160, 0 },
    { "formats", bench_targets, "grayf32", 3840, 2160, 0 },
    { "corners", bench_odd_size, "gray", 3837, 2161, 1 },
    { "corners", bench_small_size, "gray", 1920, 1080, 1 },
    { "corners", bench_deep, "p016", 3840, 2160, 1 },
    { "corners", bench_rgb, "bgr0", 3840, 2160, 1 },
    { "corners", bench_float, "grayf32", 3840, 2160, 1 },
    { "sweep", bench_sweep, "gray", 3840, 2160, 1 },
    { "sweep", bench_sweep, "p016", 3840, 2160, 0 },
    { "objects", bench_objects, "gray", 3840, 2160, 1 },
    { "objects", bench_objects, "gray16", 3840, 2160, 0 },
    { "toolbox", bench_toolbox, "gray", 3840, 2160, 1, .has_npp = 1 },
    { "toolbox", bench_toolbox, "gray16", 3840, 2160, 3 },
    { "toolbox", bench_toolbox, "nv12", 3840, 2160, 0 },
    { "motion", bench_motion_small, "gray", 512, 512, 1 },
    { "motion", bench_motion_small, "gray16", 512, 512, 0 },
    { "motion", bench_motion, "gray", 1920, 1080, 1 },
    { "motion", bench_motion, "gray16", 1920, 1080, 0 },
    { "motion", bench_piv, "gray", 1024, 1024, 1 },
    { "motion", bench_piv, "gray16", 1024, 1024, 0 },
    { "cells", bench_cells, "gray", 3840, 2160, 1 },
    { "cells", bench_deep_cells, "gray16", 3840, 2160, 1 },
    { "cells", bench_corners, "gray", 1920, 1080, 1 },
    { "cells", bench_bayer, "bayer_rggb8", 3840, 2160, 1 },
    { "cells", bench_deep_bayer, "bayer_rggb16", 3840, 2160, 0 },
    { "convert", bench_to_rgb, "nv12", 3840, 2160, 1, 3960 },
    { "convert", bench_conversions, "nv12", 3840, 2160, 0 },
    { "convert", bench_conversions, "p010", 3840, 2160, 0 },
    { "convert", bench_conversions, "bgr0", 3840, 2160, 0 },
};

/*
 * Some cases mean nothing in some formats, or pass their limits. A task that is conducted from the
 * host waits for the GPU within each job, so its calls cannot be timed back to back.
 */
static int applies(const Table *t, const BenchCase *c)
{
    const LFVSpec spec = { *lfv_format_find(t->format), t->w, 64 };
    LFVSetup small = { .in = { spec, spec, spec } };
    LFVTask *task;
    LFVError err;
    int can_be_queued;

    if (c->converts_to)
        return 1;
    can_be_queued = lfv_task_create(&task, c->stage.op, c->stage.params, &small, &err) >= 0 &&
                    !task->op->conduct;
    lfv_task_free(&task);
    return can_be_queued;
}

static void print_cell(int width, int decimals, double value)
{
    if (value > 0)
        printf(" %*.*f", width, decimals, value);
    else
        printf(" %*s", width, "-");
}

static void print_row(const Bench *b, const Table *t, const char *name, double time, double copy,
                      double target, double npp, size_t memory)
{
    printf("%-26s %9.1f %7.2f", name, time, time / copy);
    print_cell(7, 1, target);
    print_cell(9, 1, npp);
    printf(" %7.0f%s\n", (double)memory / (1 << 20), target > 0 && time > target ? "  MISSED" : "");
    fflush(stdout);
    if (b->tsv)
        fprintf(b->tsv, "%s\t%s\t%d\t%d\t%.2f\t%.3f\t%g\t%.2f\t%zu\n", name, t->format, t->w, t->h,
                time, time / copy, target, npp, memory);
}

static double target_of(const Table *t, const BenchCase *c, double copy)
{
    if (c->only_for_bytes && lfv_format_find(t->format)->bytes > 1)
        return 0;
    return (c->target + c->target_copies * copy) * t->allowance;
}

static void run_table(const Bench *b, const Table *t)
{
    LFVWorkload floor;
    double copy;
    const LFVFormat *fmt = lfv_format_find(t->format);
    const char *gray = fmt->bytes > 1 ? "gray16" : "gray";

    bench_open(&floor, b->device, fmt->mosaic ? gray : t->format, t->w,
               t->copy_h ? t->copy_h : t->h, &bench_copy);
    bench_median(&floor, lfv_workload_queue, &floor); /* wakes the clocks */
    copy = bench_median(&floor, lfv_workload_queue, &floor);
    printf("\n%-9s %5dx%-10d %9s %7s %7s %9s %7s\n", t->format, t->w, t->h, "us", "x copy",
           "target", "NPP us", "MiB");
    print_row(b, t, bench_copy.name, copy, copy, 0, 0, 0);
    lfv_workload_close(&floor);

    for (const BenchCase *c = t->cases; c->name; c++) {
        LFVWorkload work;
        double time;

        if ((b->only && !strstr(c->name, b->only)) || !applies(t, c))
            continue;
        bench_open(&work, b->device, t->format, t->w, t->h, c);
        time = bench_median(&work, lfv_workload_queue, &work);
        print_row(b, t, c->name, time, copy, target_of(t, c, copy),
                  t->has_npp ? bench_npp(&work, c) : 0, work.task_memory);
        lfv_workload_close(&work);
    }
}

static void run_section(const Bench *b, const char *section)
{
    int found = !strcmp(section, "latency");

    if (found)
        bench_latency(b->device);
    for (int i = 0; i < LFV_COUNT(tables); i++) {
        if (!strcmp(tables[i].section, section)) {
            run_table(b, &tables[i]);
            found = 1;
        }
    }
    if (!found) {
        fprintf(stderr, "bench: no section is called '%s'\n", section);
        exit(2);
    }
}

int main(int argc, char **argv)
{
    static const char *const all[] = { "latency", "targets", "frames", "sizes",
                                       "formats", "corners", "sweep",  "objects",
                                       "toolbox", "convert", "motion", "cells" };
    const char *tsv = NULL;
    int index = 0, version = 0, option;
    char name[128] = "";
    Bench b = { 0 };
    LFVError err;
    CUdevice id = 0;

    while ((option = getopt(argc, argv, "d:k:o:")) != -1) {
        if (option == 'd') {
            index = (int)strtol(optarg, NULL, 10);
        } else if (option == 'k') {
            b.only = optarg;
        } else if (option == 'o') {
            tsv = optarg;
        } else {
            fprintf(stderr, "usage: bench [-d DEVICE] [-k PART_OF_NAME] [-o FILE.tsv] "
                            "[latency|targets|frames|sizes|formats|corners|sweep|objects|toolbox|"
                            "convert|motion|cells]...\n");
            return 2;
        }
    }
    bench_require(lfv_device_open(&b.device, index, &err), &err);
    bench_require(lfv_device_enter(b.device, &err), &err);
    if (tsv && !(b.tsv = fopen(tsv, "w")))
        bench_require(lfv_fail(&err, EIO, "%s: %s", tsv, strerror(errno)), &err);
    if (b.tsv)
        fprintf(b.tsv, "case\tformat\twidth\theight\tus\tx_copy\ttarget_us\tnpp_us\tbytes\n");
    b.device->driver.cu->cuCtxGetDevice(&id);
    b.device->driver.cu->cuDeviceGetName(name, sizeof(name), id);
    b.device->driver.cu->cuDriverGetVersion(&version);
    printf("%s, CUDA %d.%d driver\n", name, version / 1000, version % 1000 / 10);

    for (int i = 0; optind == argc && i < LFV_COUNT(all); i++)
        run_section(&b, all[i]);
    for (int i = optind; i < argc; i++)
        run_section(&b, argv[i]);
    lfv_device_leave(b.device, 0, &err);
    lfv_device_free(&b.device);
    return b.tsv && fclose(b.tsv);
}
