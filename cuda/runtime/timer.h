/*
 * Times a task's frames on the GPU, into task->timing. Each does nothing without one.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_RUNTIME_TIMER_H
#define LFV_CUDA_RUNTIME_TIMER_H

#include "vision/base/task.h"

void lfv_timer_prepare(LFVTask *task);
void lfv_timer_start(LFVTask *task);
void lfv_timer_stop(LFVTask *task);

/** Collects the last frames, and frees the events. */
void lfv_timer_release(LFVTask *task);

#endif /* LFV_CUDA_RUNTIME_TIMER_H */
