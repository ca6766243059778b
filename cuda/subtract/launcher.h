/*
 * Launches the subtraction.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_SUBTRACT_LAUNCHER_H
#define LFV_CUDA_SUBTRACT_LAUNCHER_H

#include "cuda/runtime/planes.h"
#include "vision/subtract/subtract.h"

CUfunction lfv_cuda_subtract_kernel(LFVTask *task);
void lfv_cuda_subtract(LFVTask *task, CUfunction kernel, const LFVSubtraction *sub);

#endif /* LFV_CUDA_SUBTRACT_LAUNCHER_H */
