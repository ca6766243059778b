/*
 * Gray planes in kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_PYRAMID_PLANE_CUH
#define LFV_CUDA_PYRAMID_PLANE_CUH

#include "args.h"
#include "cuda/device/plane.cuh"

/* That of the frame of the batch that this block works on. */
DEV LFVGrayPlane of_frame(const LFVKernelGrayPlane &plane)
{
    return { (u16 *)of_frame(plane.levels), plane.w, plane.h };
}

#endif /* LFV_CUDA_PYRAMID_PLANE_CUH */
