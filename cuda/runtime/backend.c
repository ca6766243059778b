/*
 * Runs tasks on a GPU: the context, the wait for a result, and teardown.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <assert.h>
#include <errno.h>

#include "vision/ops.h"
#include "planes.h"
#include "timer.h"

#define DECLARE_LAUNCHER(name, family) extern const LFVLauncher lfv_launcher_##family;
LFV_OPS(DECLARE_LAUNCHER)

static const LFVLauncher *launcher_of(const LFVOp *op)
{
#define MATCH(name, family)   \
    if (op == &lfv_op_##name) \
        return &lfv_launcher_##family;
    LFV_OPS(MATCH)
    return NULL;
}

static void prepare_conductor(LFVTask *task, void *state)
{
    task->op->prepare(task);
}

/* An operation that conducts its children launches nothing by itself. */
static const LFVLauncher conductor = { .prepare = prepare_conductor };

static int enter(LFVTask *task)
{
    LFVCudaTask *c = lfv_cuda(task);

    if (c->status >= 0)
        c->status = lfv_device_enter(c->device, &task->error);
    return c->status;
}

static int leave(LFVTask *task)
{
    LFVCudaTask *c = lfv_cuda(task);

    return c->status = lfv_device_leave(c->device, c->status, &task->error);
}

/* Records done after the job, unless that is NULL. */
static int queue(LFVTask *task, const LFVJob *job, CUevent done)
{
    LFVCudaTask *c = lfv_cuda(task);

    if (enter(task) < 0)
        return c->status;
    lfv_timer_start(task);
    c->launcher->queue(task, c->state, job);
    lfv_timer_stop(task);
    if (done)
        LFV_TASK_CU(task, cuEventRecord, done, c->device->stream);
    return leave(task);
}

/* Whether a picture lies as the first does, but for a whole number of chunks. */
static int find_distance(int64_t *distance, const LFVFormat *fmt, const LFVImage *image,
                         const LFVImage *first)
{
    *distance = (int64_t)((uintptr_t)image->data[0] - (uintptr_t)first->data[0]);
    for (int p = 0; p < fmt->nb_planes; p++)
        if (image->pitch[p] != first->pitch[p] ||
            (int64_t)((uintptr_t)image->data[p] - (uintptr_t)first->data[p]) != *distance)
            return 0;
    return *distance % 16 == 0;
}

/* Describes as many of the jobs as can share their launches. Their slots do not wrap around. */
static int describe_batch(LFVTask *task, const LFVJob *jobs, int count)
{
    LFVKernelBatch *batch = &lfv_cuda(task)->batch;
    const int room = task->result ? task->depth - lfv_task_submit_slot(task) : count;
    const int most = LFV_MIN(LFV_MIN(count, room), LFV_LAUNCH_FRAMES);
    int n = 1;

    assert(count == 1 || (task->nb_inputs == 1 && task->nb_outputs <= 1));
    while (n < most && find_distance(&batch->src[n], &task->in->fmt, jobs[n].src, jobs->src) &&
           (!task->nb_outputs ||
            find_distance(&batch->dst[n], &task->out->fmt, jobs[n].dst, jobs->dst)))
        n++;
    return n;
}

/* Returns how many of the jobs it has queued. */
static int queue_batch(LFVTask *task, const LFVJob *jobs, int count, CUevent done)
{
    LFVCudaTask *c = lfv_cuda(task);
    int nb_frames, ret;

    c->nb_frames = describe_batch(task, jobs, count);
    ret = queue(task, jobs, done);
    nb_frames = c->nb_frames;
    c->nb_frames = 1;
    return ret < 0 ? ret : nb_frames;
}

static int cuda_submit(LFVTask *task, const LFVJob *jobs, int count)
{
    LFVCudaTask *c = lfv_cuda(task);
    const int slot = lfv_task_submit_slot(task),
              ret = queue_batch(task, jobs, count, c->done[slot]);

    for (int i = 0; task->result && i < ret; i++)
        c->is_first[slot + i] = !i;
    return ret;
}

/*
 * An event, because a wait for the stream would take in all that has been queued since, and in
 * FFmpeg's contexts would sleep for longer than the kernels run.
 */
static int wait_for(LFVTask *task, CUevent done)
{
    const LFVDevice *device = lfv_cuda(task)->device;
    int ret = lfv_device_enter(device, &task->error);

    if (ret < 0)
        return ret;
    ret = LFV_CU(&device->driver, &task->error, cuEventSynchronize, done);
    return lfv_device_leave(device, ret, &task->error);
}

/* A job that was queued whole is good if its event says so, whatever has failed since. */
static int cuda_collect(LFVTask *task)
{
    LFVCudaTask *c = lfv_cuda(task);
    const int slot = lfv_task_collect_slot(task);

    if (c->is_first[slot])
        c->wait_status = wait_for(task, c->done[slot]);
    if (c->wait_status < 0)
        return c->status = c->wait_status;
    c->launcher->collect(task, c->state);
    return 0;
}

int lfv_cuda_task_queue(LFVTask *task, const LFVJob *jobs, int count)
{
    int ret = 0;

    assert(!lfv_task_in_flight(task) && count <= task->batch);
    task->submitted = task->collected = 0; /* lest the end of the ring split a batch */
    for (int done = 0; ret >= 0 && done < count; done += ret)
        ret = queue_batch(task, jobs + done, count - done, NULL);
    return LFV_MIN(ret, 0);
}

static void cuda_run_child(LFVTask *child, const LFVJob *job)
{
    LFVCudaTask *c = lfv_cuda(child), *parent = lfv_cuda(child->parent);

    if (parent->status < 0)
        return;
    c->launcher->queue(child, c->state, job);
    if ((parent->status = c->status) < 0)
        child->parent->error = child->error;
}

static int cuda_copy(LFVTask *task, const LFVImage *dst, const LFVImage *src)
{
    if (enter(task) < 0)
        return lfv_cuda(task)->status;
    lfv_cuda_copy_others(task, dst, src, 0);
    return leave(task);
}

static int cuda_clear(LFVTask *task, uint8_t *data, size_t size)
{
    if (enter(task) < 0)
        return lfv_cuda(task)->status;
    LFV_TASK_CU(task, cuMemsetD8Async, (uintptr_t)data, 0, size, lfv_cuda(task)->device->stream);
    return leave(task);
}

static void cuda_release(LFVTask *task)
{
    LFVCudaTask *c = lfv_cuda(task);
    CudaFunctions *cu = c->device->driver.cu;

    if (lfv_device_enter(c->device, &task->error) < 0)
        return;
    cu->cuStreamSynchronize(c->device->stream);
    lfv_timer_release(task);
    for (int i = 0; i < task->depth && c->done[i]; i++)
        cu->cuEventDestroy(c->done[i]);
    lfv_cuda_free_all(task);
    leave(task);
}

/* A child may have formats of its parent's making, which no frame has. */
static int takes_formats(const LFVTask *task)
{
    int takes = 1;

    for (int i = 0; i < task->nb_inputs; i++)
        takes &= lfv_cuda_reads(task->op, &task->in[i].fmt);
    for (int i = 0; i < task->nb_outputs; i++)
        takes &= lfv_cuda_holds(&task->out[i].fmt);
    return takes || task->parent;
}

#define BACKEND(submit_by, collect_by)                                               \
    {                                                                                \
        .submit = (submit_by), .collect = (collect_by), .run_child = cuda_run_child, \
        .copy = cuda_copy, .clear = cuda_clear, .alloc_image = lfv_cuda_alloc_image, \
        .release = cuda_release                                                      \
    }

static const LFVBackend launching = BACKEND(cuda_submit, cuda_collect);
static const LFVBackend conducting = BACKEND(lfv_task_finish_on_host, NULL);

static int cuda_prepare(LFVTask *task, const void *device)
{
    LFVCudaTask *c = lfv_task_alloc(task, 1, sizeof(*c));

    if (!c)
        return -ENOMEM;
    c->launcher = task->op->conduct ? &conductor : launcher_of(task->op);
    if (!c->launcher || !takes_formats(task))
        return lfv_fail(&task->error, ENOSYS, "%s does not support this pixel format on a GPU",
                        task->op->name);
    c->device = (LFVDevice *)device;
    c->state = lfv_task_alloc(task, 1, c->launcher->state_size);
    task->backend_state = c;
    if (!c->state || enter(task) < 0)
        return c->status;
    task->backend = task->op->conduct ? &conducting : &launching;
    c->nb_frames = 1;

    LFV_FIND_KERNEL(task, c->copy[0], LFVKernelFrame, copy, "copy_planes");
    LFV_FIND_KERNEL(task, c->copy[1], LFVKernelFrame, copy, "copy_shifted_planes");
    if (c->launcher->prepare)
        c->launcher->prepare(task, c->state);
    if (!c->takes_batches)
        task->batch = 1;
    for (int i = 0; task->result && i < task->depth; i++)
        LFV_TASK_CU(task, cuEventCreate, &c->done[i], CU_EVENT_DISABLE_TIMING);
    lfv_timer_prepare(task);
    LFV_TASK_CU(task, cuStreamSynchronize, c->device->stream);
    return leave(task);
}

int lfv_cuda_takes(const LFVFormat *fmt)
{
    for (int p = 0; p < fmt->nb_planes; p++) {
        int pixel = fmt->plane[p].channels * fmt->bytes;

        if (pixel == 3 || pixel > 4)
            return 0;
    }
    return !fmt->swapped && !fmt->palette && fmt->plane[0].channels == (fmt->rgb ? 4 : 1);
}

int lfv_cuda_holds(const LFVFormat *fmt)
{
    return lfv_cuda_takes(fmt) || (lfv_is_planar_rgb(fmt) && !fmt->swapped);
}

int lfv_cuda_reads(const LFVOp *op, const LFVFormat *fmt)
{
    const LFVLauncher *launcher = launcher_of(op);

    if (op == &lfv_op_convert && fmt->rgb)
        return fmt->mosaic || !fmt->swapped;
    return launcher && launcher->takes_planar_rgb ? lfv_cuda_holds(fmt) : lfv_cuda_takes(fmt);
}

int lfv_cuda_task_create(LFVTask **task, LFVDevice *device, const LFVOp *op, const void *params,
                         const LFVSetup *setup, LFVError *err)
{
    return lfv_task_create_on(task, op, params, setup, cuda_prepare, device, err);
}
