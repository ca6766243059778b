/*
 * The launcher of a conversion from a Bayer mosaic.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_CONVERT_MOSAIC_H
#define LFV_CUDA_CONVERT_MOSAIC_H

#include "cuda/runtime/launch.h"

extern const LFVLauncher lfv_mosaic_launcher;

#endif /* LFV_CUDA_CONVERT_MOSAIC_H */
