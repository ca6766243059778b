/*
 * A batch must give the bytes and the results of its jobs, run one by one.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "harness.h"
#include "tools/workload.h"

typedef struct Trial {
    Case *c;
    LFVDevice *device;
    LFVTask *task, *single;
    uint64_t layout;
} Trial;

/** A job in the pictures' own memory, and the copies of that memory which the batch works on. */
typedef struct Frame {
    LFVJob job;
    Picture pictures[MAX_PICTURES];
    uint8_t *copies[MAX_PICTURES];
} Frame;

#define CU(function, ...) LFV_CU(&t->device->driver, &t->task->error, function, __VA_ARGS__)

static int nb_pictures(const Trial *t)
{
    return t->task->nb_inputs + t->task->nb_outputs;
}

static uint8_t *copy_of(const Trial *t, const Picture *picture)
{
    CUdeviceptr memory = 0;

    if (!t->device)
        return memcpy(must(malloc(picture->size)), picture->memory, picture->size);
    if (CU(cuMemAlloc, &memory, picture->size) < 0 ||
        CU(cuMemcpyHtoDAsync, memory, picture->memory, picture->size, t->device->stream) < 0 ||
        CU(cuStreamSynchronize, t->device->stream) < 0)
        return NULL;
    return (uint8_t *)(uintptr_t)memory;
}

/* Now and then a picture lies otherwise than the rest, and so splits a launch. */
static LFVJob make_frame(const Trial *t, Frame *frame)
{
    const int inputs = t->task->nb_inputs;
    LFVJob copied = frame->job = (LFVJob){ .data = t->c->data };

    for (int i = 0; i < nb_pictures(t); i++) {
        Picture *picture = &frame->pictures[i];

        picture_alloc(t->c, picture, i < inputs ? &t->task->in[i] : &t->task->out[i - inputs],
                      t->layout + one_in(t->c, 24), 0);
        if (i < inputs)
            picture_paint(t->c, picture);
        frame->copies[i] = must(copy_of(t, picture));
        *image_of(t->task, &frame->job, i) = picture->image;
        *image_of(t->task, &copied, i) = picture_image_at(picture, frame->copies[i]);
    }
    return copied;
}

/* It frees both. */
static int is_like_its_copy(const Trial *t, Picture *picture, uint8_t *copy)
{
    uint8_t *got = t->device ? must(malloc(picture->size)) : copy;
    int same = 1;

    if (t->device)
        same = CU(cuMemcpyDtoH, got, (uintptr_t)copy, picture->size) >= 0 &&
               CU(cuMemFree, (uintptr_t)copy) >= 0;
    same = same && same_bytes(t->c, got, picture->memory, picture->size);
    free(got);
    free(picture->memory);
    return same;
}

static int run_batch(const Trial *t, int size)
{
    static Frame frames[LFV_MAX_BATCH];
    LFVJob jobs[LFV_MAX_BATCH];
    int same = 1;

    for (int k = 0; k < size; k++)
        jobs[k] = make_frame(t, &frames[k]);
    EXPECT(lfv_task_submit(t->task, jobs, size) >= 0 &&
               (!t->device || CU(cuStreamSynchronize, t->device->stream) >= 0),
           "%s", t->task->error.text);
    for (int k = 0; k < size; k++) {
        lfv_task_run(t->single, &frames[k].job);
        if (t->task->result)
            same &= lfv_task_collect(t->task) >= 0 &&
                    lfv_results_equal(t->single->result, t->task->result);
        for (int i = 0; i < nb_pictures(t); i++)
            same &= is_like_its_copy(t, &frames[k].pictures[i], frames[k].copies[i]);
    }
    EXPECT(same, "a batch of %d %s differs from single jobs", size,
           t->device ? "on the GPU" : "in C");
    return 0;
}

int verify_batches(Case *c, const LFVOp *op, LFVDevice *device, int *count)
{
    Trial t = { c, device, .layout = lfv_random(&c->seed) };
    LFVSetup setup = setup_of(c);
    const int most = one_in(c, 12) ? LFV_MAX_BATCH : pick(c, 2, 4);
    const int sizes[] = { 1, most, pick(c, 2, most) };
    int failed = 0;
    LFVError err;

    EXPECT(lfv_task_create(&t.single, op, c->params, &setup, &err) >= 0, "%s", err.text);
    setup.batch = most;
    setup.depth = pick(c, 1, 2);
    EXPECT(device ? lfv_cuda_task_create(&t.task, device, op, c->params, &setup, &err) >= 0 &&
                        lfv_device_enter(device, &err) >= 0
                  : lfv_task_create(&t.task, op, c->params, &setup, &err) >= 0,
           "%s", err.text);
    for (int i = 0; !failed && t.task->batch > 1 && i < LFV_COUNT(sizes); i++) {
        const int size = LFV_MIN(sizes[i], t.task->batch);

        failed = run_batch(&t, size);
        *count += size;
    }
    if (device)
        lfv_device_leave(device, 0, &err);
    lfv_task_free(&t.task);
    lfv_task_free(&t.single);
    return failed;
}
