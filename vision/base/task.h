/*
 * An operation, and a task: that operation planned for one format and size at each input.
 * A task runs in C, or on the backend that it was made for.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BASE_TASK_H
#define LFV_VISION_BASE_TASK_H

#include "image.h"
#include "options.h"

typedef struct LFVTask LFVTask;

/** One frame's work. */
typedef struct LFVJob {
    LFVImage src[LFV_MAX_INPUTS];
    LFVImage dst[LFV_MAX_OUTPUTS];
    const void *data; ///< what else changes with the frame; the operation's header says what
} LFVJob;

typedef struct LFVOp {
    const char *name;
    const LFVOption *options;
    size_t params_size, plan_size;
    int nb_inputs; ///< 0 stands for 1
    /** In its place, where the parameters decide. */
    int (*count_inputs)(const void *params);
    int takes_float;
    int takes_mosaic;
    /** Without that: what takes its place if an input is float, or NULL. See floats.h. */
    const struct LFVFloats *for_floats;
    /** Set if plan() reads the colour tags of the inputs, and sets those of the outputs. */
    int converts_color;
    /**
     * Fills task->plan, which keeps no pointer into the parameters. Each number is in the range of
     * its option; text, and how options go together, are for plan() to check.
     * The task comes with one output like its first input, which plan() may change.
     */
    int (*plan)(LFVTask *task, const void *params);
    /** Set if plan() alone can change a running task, whose state then survives the change. */
    int replans_in_place;
    /** Set if a job depends on the jobs before it, so that no two can run at once. */
    int remembers_frames;
    /** Allocates what the C path needs; optional. */
    int (*prepare)(LFVTask *task);
    /** The C path. It allocates nothing and cannot fail. */
    void (*run)(LFVTask *task, const LFVJob *job);
    /**
     * In place of run() and of a launcher: finishes a job by lfv_task_run() of the children, on
     * whichever backend. prepare() is then called on each backend too.
     */
    int (*conduct)(LFVTask *task, const LFVJob *job);
} LFVOp;

/** Does slice index of count. */
typedef void LFVSlice(LFVTask *task, const void *arg, int index, int count);

typedef struct LFVThreads {
    int count;
    /** Calls slice count times, in any order or at once. NULL runs them in turn. */
    void (*execute)(void *opaque, LFVSlice *slice, LFVTask *task, const void *arg, int count);
    void *opaque;
} LFVThreads;

/** Where a task runs. Images are in that backend's memory. */
typedef struct LFVBackend {
    /** Starts the first job and any number of the next. Returns how many, or an error. */
    int (*submit)(LFVTask *task, const LFVJob *jobs, int count);
    /** Waits for a measurement's oldest job. NULL if submit() finishes each job itself. */
    int (*collect)(LFVTask *task);
    void (*run_child)(LFVTask *child, const LFVJob *job);
    int (*copy)(LFVTask *task, const LFVImage *dst, const LFVImage *src);
    int (*clear)(LFVTask *task, uint8_t *data, size_t size);
    void (*alloc_image)(LFVTask *task, LFVImage *image, const LFVSpec *spec);
    void (*release)(LFVTask *task);
} LFVBackend;

/** What a task is made for. */
typedef struct LFVSetup {
    LFVSpec in[LFV_MAX_INPUTS];
    LFVThreads threads;
    int depth; ///< the most jobs of a measurement that are to be in flight; 0 stands for 1
    int batch; ///< the most jobs that are to be submitted at once; 0 stands for 1
    struct LFVTiming *timing; ///< collects the time of each run; optional, and not with batches
} LFVSetup;

struct LFVTask {
    const LFVOp *op;
    LFVSpec in[LFV_MAX_INPUTS], out[LFV_MAX_OUTPUTS];
    int nb_inputs;
    int nb_outputs;     ///< pictures written by a run; a measurement may have none
    int reads_color;    ///< the plan holds only for the colour tags of in; plan() may set it
    int writes_numbers; ///< see lfv_task_output_numbers()
    LFVThreads threads;
    struct LFVTiming *timing;

    void *plan;
    struct LFVResult *result; ///< a measurement's: of the job last collected, until the next call

    int batch; ///< as in the set-up, or less if the task can make no use of so many

    /* A measurement's jobs go round a ring of slots. */
    int depth; ///< the number of slots; in C there are as many as a batch needs
    uint64_t submitted, collected;

    LFVTask *parent, *first_child, *next_sibling;
    const LFVBackend *backend;
    void *backend_state;
    struct LFVBlock *blocks;
    size_t allocated; ///< the bytes of those
    int out_of_memory;
    LFVError error; ///< why the last call failed
};

/** Makes a task that runs in C. */
int lfv_task_create(LFVTask **task, const LFVOp *op, const void *params, const LFVSetup *setup,
                    LFVError *err);
void lfv_task_free(LFVTask **task);

/** Changes the parameters of a task whose operation replans_in_place. */
int lfv_task_replan(LFVTask *task, const void *params);

/**
 * Starts up to task->batch jobs. Their pictures may go to later work on the same backend at once.
 * Each job of a measurement takes a slot, which must be free, and its sources must stay until it is
 * collected. After a failure, those that came before it are in flight.
 */
int lfv_task_submit(LFVTask *task, const LFVJob *jobs, int count);

/** Waits for the oldest job in flight, and leaves what it measured in task->result. */
int lfv_task_collect(LFVTask *task);

/** Submits a job, and collects it if it is a measurement. Nothing else may be in flight. */
int lfv_task_run(LFVTask *task, const LFVJob *job);

static inline int lfv_task_in_flight(const LFVTask *task)
{
    return (int)(task->submitted - task->collected);
}

/** The slot of the job that is submitted next. */
static inline int lfv_task_submit_slot(const LFVTask *task)
{
    return (int)(task->submitted % task->depth);
}

/** The slot of the job that is collected next. */
static inline int lfv_task_collect_slot(const LFVTask *task)
{
    return (int)(task->collected % task->depth);
}

/** Copies a picture of any size in the format of the first input. */
static inline int lfv_task_copy(LFVTask *task, const LFVImage *dst, const LFVImage *src)
{
    return task->backend->copy(task, dst, src);
}

/** Zeroes a whole frame of a task that writes_numbers, with the padding between its rows. */
int lfv_task_clear(LFVTask *task, const LFVImage *dst);

typedef int LFVPrepare(LFVTask *task, const void *arg);

/** For backends: plans a task, and hands it and each child to prepare(), which sets its backend. */
int lfv_task_create_on(LFVTask **task, const LFVOp *op, const void *params, const LFVSetup *setup,
                       LFVPrepare *prepare, const void *arg, LFVError *err);

/** For backends: a submit() that finishes the first job by the operation's conduct() or run(). */
int lfv_task_finish_on_host(LFVTask *task, const LFVJob *jobs, int count);

/**
 * For plans: plans another operation as a step of this one. The child is prepared on the task's
 * backend, and is freed with the task.
 * @param in a spec for each input of op
 */
int lfv_task_add_child(LFVTask *task, LFVTask **child, const LFVOp *op, const void *params,
                       const LFVSpec *in);

/** For C paths and launchers: runs a child within its parent's job, which fails if it does. */
static inline void lfv_task_run_child(LFVTask *child, const LFVJob *job)
{
    child->backend->run_child(child, job);
}

/** For plans: the output is gray16, and holds numbers that are no levels of the input. */
void lfv_task_output_numbers(LFVTask *task);

/** For plans: fails unless all inputs have one format and size. */
int lfv_task_check_alike(LFVTask *task);

/** Zeroed memory that lives as long as the task. NULL also fails the task's creation. */
void *lfv_task_alloc(LFVTask *task, size_t count, size_t size);
void lfv_task_alloc_image(LFVTask *task, LFVImage *image, const LFVSpec *spec);

/** Runs threads.count slices. */
void lfv_task_slices(LFVTask *task, LFVSlice *slice, const void *arg);

/** The first of n rows that belongs to slice index. */
static inline int lfv_slice_start(int n, int index, int count)
{
    return (int)((int64_t)n * index / count);
}

static inline LFVExtent lfv_task_extent(const LFVTask *task, int plane)
{
    return lfv_extent(&task->in->fmt, plane, task->in->w, task->in->h);
}

#endif /* LFV_VISION_BASE_TASK_H */
