/*
 * Launches matrix.cu, for any launcher.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_FILTER2D_MATRIX_H
#define LFV_CUDA_FILTER2D_MATRIX_H

#include "args.h"
#include "cuda/runtime/planes.h"
#include "vision/filter2d/filter2d.h"

typedef struct LFVCudaMatrix {
    LFV_KERNEL(LFVMatrixArgs) kernel;
    LFVMatrixArgs args;
} LFVCudaMatrix;

/** As it stands in the names of kernels. */
const char *lfv_finish_name(int finish);

LFVDivision lfv_division_by_area(const LFVStencil *stencil);

/** Takes those of the plan's filters that fit in a matrix. */
void lfv_cuda_matrix_prepare(LFVTask *task, LFVCudaMatrix *m, const LFVFilter2dPlan *plan);

/** Writes the planes that have a channel in planes. */
void lfv_cuda_matrix_queue(LFVTask *task, LFVCudaMatrix *m, const LFVJob *job, int border,
                           int planes);

#endif /* LFV_CUDA_FILTER2D_MATRIX_H */
