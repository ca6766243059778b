/*
 * Where the rows of a conversion lie, in the frame that this block works on.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_CONVERT_ROWS_CUH
#define LFV_CUDA_CONVERT_ROWS_CUH

#include "args.h"
#include "cuda/device/plane.cuh"

DEV u64 source_row(const LFVConvertArgs &a, const LFVKernelChannel &channel, int y)
{
    return channel.at + a.batch.src[block_z()] + (int64_t)y * channel.pitch;
}

DEV u64 output_row(const LFVConvertArgs &a, int y)
{
    return a.dst + a.batch.dst[block_z()] + (int64_t)y * a.dst_pitch;
}

#endif /* LFV_CUDA_CONVERT_ROWS_CUH */
