/*
 * Runs the random cases in C with every instruction set that the CPU has, and on every kernel
 * variant that the GPU can run.
 *
 * usage: harness [-n CASES] [-s FIRST_SEED] [-v VARIANT] [SUITE...]
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "harness.h"
#include "tests/stand-in/stand-in.h"
#include "tools/workload.h"

/* The emulator takes long over a batch, so it gets only small pictures. */
#define EMULATED_BATCH_PIXELS 2000

typedef struct Gpu {
    const char *name;
    LFVVariant variant;
    LFVDevice *device;
    const char *absent; ///< why there is no device
    LFVTask *task;
    int ran, batched, failed;
} Gpu;

static Gpu gpus[] = {
    { .name = "best" },
    { .name = "general", .variant = { .two_pass = 1, .strips = 1, .no_rect = 1, .large = 1 } },
    { .name = "no-mma", .variant = { .no_mma = 1, .strips = 1 } },
    { .name = "sm_80", .variant.arch = 80 },
    { .name = "sm_75", .variant.arch = 75 },
    { .name = "sm_61", .variant.arch = 61 },
};

/* The instruction sets below the CPU's best. Each is held to that, and it to the reference. */
static struct {
    const char *name;
    LFVTask *task;
    int failed;
} lesser[] = { [LFV_ISA_BASELINE] = { "baseline" }, [LFV_ISA_AVX2] = { "AVX2" } };

static int batched_in_c;

#define CU(function, ...) LFV_CU(&gpu->device->driver, &gpu->task->error, function, __VA_ARGS__)

/* A copy of a picture with all of its guard bytes, at the same alignment. */
static int upload(Gpu *gpu, CUdeviceptr *memory, LFVImage *image, const Picture *picture,
                  const uint8_t *bytes)
{
    if (CU(cuMemAlloc, memory, picture->size) < 0)
        return -1;
    *image = picture_image_at(picture, (uint8_t *)(uintptr_t)*memory);
    return CU(cuMemcpyHtoDAsync, *memory, bytes, picture->size, gpu->device->stream);
}

/* The pictures are the sources and the outputs after the C path; before has their earlier bytes. */
static int run_on_gpu(Gpu *gpu, const Case *c, const LFVTask *twin, LFVJob job,
                      const Picture *pictures, uint8_t *const *before)
{
    CUdeviceptr memory[MAX_PICTURES] = { 0 };
    const int count = twin->nb_inputs + twin->nb_outputs;
    int ret = lfv_device_enter(gpu->device, &gpu->task->error), same = 1;

    for (int i = 0; ret >= 0 && i < count; i++)
        ret = upload(gpu, &memory[i], image_of(twin, &job, i), &pictures[i], before[i]);
    if (ret >= 0 && (ret = lfv_task_run(gpu->task, &job)) >= 0)
        ret = CU(cuStreamSynchronize, gpu->device->stream);
    for (int i = 0; ret >= 0 && i < count; i++) {
        uint8_t *got = must(malloc(pictures[i].size + 1));

        ret = CU(cuMemcpyDtoH, got, memory[i], pictures[i].size);
        same &= ret < 0 || same_bytes(c, got, pictures[i].memory, pictures[i].size);
        gpu->device->driver.cu->cuMemFree(memory[i]);
        free(got);
    }
    ret = lfv_device_leave(gpu->device, ret, &gpu->task->error);
    EXPECT(ret >= 0, "%s: %s", gpu->name, gpu->task->error.text);
    EXPECT(same && (!twin->result || lfv_results_equal(twin->result, gpu->task->result)),
           "%s differs from C", gpu->name);
    return 0;
}

/* The pictures and before are as for run_on_gpu(). */
static int run_with_isa(int isa, const Case *c, const LFVTask *best, LFVJob job,
                        const Picture *pictures, uint8_t *const *before)
{
    uint8_t *memory[MAX_PICTURES] = { NULL };
    const Picture *outputs = pictures + best->nb_inputs;
    const int count = best->nb_outputs;
    int same;

    for (int i = 0; i < count; i++) {
        memory[i] = must(malloc(outputs[i].size));
        memcpy(memory[i], before[best->nb_inputs + i], outputs[i].size);
        job.dst[i] = picture_image_at(&outputs[i], memory[i]);
    }
    lfv_limit_isa(isa);
    lfv_task_run(lesser[isa].task, &job);
    lfv_limit_isa(LFV_ISA_AVX512);
    same = !best->result || lfv_results_equal(best->result, lesser[isa].task->result);
    for (int i = 0; i < count; i++) {
        same &= same_bytes(c, memory[i], outputs[i].memory, outputs[i].size);
        free(memory[i]);
    }
    EXPECT(same, "%s differs from the best instruction set", lesser[isa].name);
    return 0;
}

/* Returns whether the C path failed. */
static int run_frame(const Suite *suite, Case *c, LFVTask *task, uint64_t layout, int flipped)
{
    LFVJob job = { .data = c->data };
    Picture pictures[MAX_PICTURES] = { 0 };
    uint8_t *before[MAX_PICTURES] = { NULL };
    const int inputs = task->nb_inputs, count = inputs + task->nb_outputs;
    int failed;

    for (int i = 0; i < count; i++) {
        picture_alloc(c, &pictures[i], i < inputs ? &task->in[i] : &task->out[i - inputs],
                      layout + (i && one_in(c, 12)), flipped);
        if (i < inputs)
            picture_paint(c, &pictures[i]);
        before[i] = memcpy(must(malloc(pictures[i].size)), pictures[i].memory, pictures[i].size);
        *image_of(task, &job, i) = pictures[i].image;
    }
    lfv_task_run(task, &job);
    failed = suite->verify(c, task, &job);
    for (int isa = 0; isa < lfv_isa(); isa++)
        lesser[isa].failed += run_with_isa(isa, c, task, job, pictures, before);
    for (Gpu *gpu = gpus; gpu < gpus + LFV_COUNT(gpus); gpu++) {
        if (gpu->task) {
            gpu->failed += run_on_gpu(gpu, c, task, job, pictures, before);
            gpu->ran++;
        }
    }
    for (int i = 0; i < count; i++) {
        if (i < inputs ? memcmp(before[i], pictures[i].memory, pictures[i].size) != 0
                       : picture_guards_differ(&pictures[i], before[i])) {
            printf("# picture %d was written where it should not be\n", i);
            failed = 1;
        }
        free(pictures[i].memory);
        free(before[i]);
    }
    return failed;
}

static int variant_failures(void)
{
    int count = 0;

    for (int i = 0; i < LFV_COUNT(gpus); i++)
        count += gpus[i].failed;
    for (int i = 0; i < LFV_COUNT(lesser); i++)
        count += lesser[i].failed;
    return count;
}

static int run_case(const Subject *subject, int seed)
{
    static Case c;
    int failed = 0, earlier = variant_failures(), flipped;
    uint64_t layout;
    LFVSetup setup;
    LFVTask *task;
    LFVError err;

    choose_case(subject, &c, seed);
    setup = setup_of(&c);
    setup.threads.count = pick(&c, 1, 5);
    setup.depth = 1 + seed % 3;
    flipped = one_in(&c, 12);
    layout = lfv_random(&c.seed);
    EXPECT(lfv_task_create(&task, subject->op, c.params, &setup, &err) >= 0, "seed %d: %s", seed,
           err.text);
    for (int isa = 0; isa < lfv_isa(); isa++)
        EXPECT(lfv_task_create(&lesser[isa].task, subject->op, c.params, &setup, &err) >= 0, "%s",
               err.text);
    for (Gpu *gpu = gpus; gpu < gpus + LFV_COUNT(gpus); gpu++) {
        /* The longest pictures are mostly padding, which takes the emulator seconds. */
        if (gpu != gpus && LFV_MAX(c.w, c.h) > LFV_MAX_SIDE / 8 && is_emulated())
            break;
        if (gpu->device && !flipped && lfv_cuda_reads(subject->op, &c.fmt) &&
            lfv_cuda_holds(&task->out->fmt) &&
            lfv_cuda_task_create(&gpu->task, gpu->device, subject->op, c.params, &setup, &err) <
                0) {
            printf("# %s: %s\n", gpu->name, err.text);
            gpu->failed++;
        }
    }
    for (int i = 0; i < c.nb_frames; i++)
        failed |= run_frame(subject->suite, &c, task, layout + i, flipped);
    if (seed % 5 == 0 && !subject->op->remembers_frames)
        failed |= verify_batches(&c, subject->op, NULL, &batched_in_c);
    /* Between them, the first two variants have all kernels that take batches. */
    for (Gpu *gpu = gpus; gpu < gpus + 2; gpu++)
        if (gpu->task && (!is_emulated() || c.w * c.h < EMULATED_BATCH_PIXELS))
            gpu->failed += verify_batches(&c, subject->op, gpu->device, &gpu->batched);
    if (failed || variant_failures() > earlier)
        printf("# in %s, %s %dx%d: repeat with -s %d -n 1 %s\n", subject->name, c.fmt.name, c.w,
               c.h, seed, subject->name);
    for (int i = 0; i < LFV_COUNT(gpus); i++)
        lfv_task_free(&gpus[i].task);
    for (int i = 0; i < LFV_COUNT(lesser); i++)
        lfv_task_free(&lesser[i].task);
    lfv_task_free(&task);
    free_case(&c);
    return failed;
}

static int run_suite(const Subject *subject, int first, int count)
{
    int failed = 0;
    char name[160];

    for (int seed = first; seed < first + LFV_SHIFT_UP(count, subject->suite->thinning) &&
                           failed + variant_failures() < 8;
         seed++)
        failed += run_case(subject, seed);
    snprintf(name, sizeof(name), "harness %s: C against its reference, %d frames in batches",
             subject->name, batched_in_c);
    batched_in_c = 0;
    failed = report(name, failed);
    snprintf(name, sizeof(name), "harness %s: the ranges of its options", subject->name);
    failed |= report(name, verify_ranges(subject));
    for (int isa = 0; isa < lfv_isa(); isa++) {
        snprintf(name, sizeof(name), "harness %s: C with %s instructions", subject->name,
                 lesser[isa].name);
        failed |= report(name, lesser[isa].failed);
        lesser[isa].failed = 0;
    }
    for (Gpu *gpu = gpus; gpu < gpus + LFV_COUNT(gpus); gpu++) {
        snprintf(name, sizeof(name), "harness %s: CUDA %s against C, %d frames and %d in batches%s",
                 subject->name, gpu->name, gpu->ran, gpu->batched, emulation_note());
        if (gpu->device)
            failed |= report(name, gpu->failed || (!gpu->ran && count > 9));
        else if (gpu->absent)
            printf("SKIP harness %s: CUDA %s (%s)\n", subject->name, gpu->name, gpu->absent);
        gpu->ran = gpu->batched = gpu->failed = 0;
    }
    return failed;
}

int main(int argc, char **argv)
{
    int count = 200, first = 1, failed = 0, option;
    const char *only = NULL;
    LFVDevice *device;
    LFVError err;

    while ((option = getopt(argc, argv, "n:s:v:")) != -1) {
        if (option == '?')
            return 2;
        if (option == 'v')
            only = optarg;
        else
            *(option == 'n' ? &count : &first) = (int)strtol(optarg, NULL, 10);
    }
    lfv_device_open(&device, 0, &err);
    for (Gpu *gpu = gpus; gpu < gpus + LFV_COUNT(gpus); gpu++) {
        if (only && strcmp(only, gpu->name) != 0)
            continue;
        gpu->absent = device ? "not in this build, or too new for this GPU" : "no GPU";
        if (device && lfv_device_attach(&gpu->device, device->context, device->stream, &err) >= 0 &&
            lfv_device_force(gpu->device, &gpu->variant) < 0)
            lfv_device_free(&gpu->device);
    }
    for (const Subject *subject = subjects; subject->op; subject++) {
        int wanted = optind == argc;

        for (int k = optind; k < argc; k++)
            wanted |= !strcmp(argv[k], subject->name);
        if (wanted)
            failed |= run_suite(subject, first, count);
    }
    for (int i = 0; i < LFV_COUNT(gpus); i++)
        lfv_device_free(&gpus[i].device);
    lfv_device_free(&device);
    return failed;
}
