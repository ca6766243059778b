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

static int cuda_submit(LFVTask *task, const LFVJob *job)
{
    return queue(task, job, lfv_cuda(task)->done[lfv_task_submit_slot(task)]);
}

/* A job that was queued whole is good if its event says so, whatever has failed since. */
static int cuda_collect(LFVTask *task)
{
    LFVCudaTask *c = lfv_cuda(task);
    CUevent done = c->done[lfv_task_collect_slot(task)];
    int ret = lfv_device_enter(c->device, &task->error);

    /*
     * An event, because a wait for the stream would take in all that has been queued since, and
     * in FFmpeg's contexts would sleep for longer than the kernels run.
     */
    if (ret >= 0) {
        ret = LFV_CU(&c->device->driver, &task->error, cuEventSynchronize, done);
        ret = lfv_device_leave(c->device, ret, &task->error);
    }
    if (ret < 0)
        return c->status = ret;
    c->launcher->collect(task, c->state);
    return 0;
}

int lfv_cuda_task_queue(LFVTask *task, const LFVJob *job)
{
    assert(!lfv_task_in_flight(task));
    return queue(task, job, NULL);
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
        takes &= lfv_cuda_takes(&task->in[i].fmt);
    for (int i = 0; i < task->nb_outputs; i++)
        takes &= lfv_cuda_takes(&task->out[i].fmt);
    return takes || task->parent;
}

static int cuda_prepare(LFVTask *task, const void *device)
{
    static const LFVBackend backend = {
        .submit = cuda_submit,
        .collect = cuda_collect,
        .run_child = cuda_run_child,
        .copy = cuda_copy,
        .clear = cuda_clear,
        .alloc_image = lfv_cuda_alloc_image,
        .release = cuda_release,
    };
    LFVCudaTask *c = lfv_task_alloc(task, 1, sizeof(*c));

    if (!c)
        return -ENOMEM;
    c->launcher = task->op->conduct ? &conductor : launcher_of(task->op);
    if (!c->launcher || !takes_formats(task))
        return lfv_fail(&task->error, ENOSYS, "%s has no kernel for this format", task->op->name);
    c->device = (LFVDevice *)device;
    c->state = lfv_task_alloc(task, 1, c->launcher->state_size);
    task->backend_state = c;
    if (!c->state || enter(task) < 0)
        return c->status;
    task->backend = &backend;

    LFV_FIND_KERNEL(task, c->copy[0], LFVKernelFrame, copy, "copy_planes");
    LFV_FIND_KERNEL(task, c->copy[1], LFVKernelFrame, copy, "copy_shifted_planes");
    if (c->launcher->prepare)
        c->launcher->prepare(task, c->state);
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

int lfv_cuda_task_create(LFVTask **task, LFVDevice *device, const LFVOp *op, const void *params,
                         const LFVSetup *setup, LFVError *err)
{
    return lfv_task_create_on(task, op, params, setup, cuda_prepare, device, err);
}
