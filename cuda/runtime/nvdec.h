/*
 * What a GPU has for decoding video.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_RUNTIME_NVDEC_H
#define LFV_CUDA_RUNTIME_NVDEC_H

#include "device.h"

/**
 * The number of NVDEC engines that can decode such pictures: 0 if there is none, or no library.
 * @param codec FFmpeg's name
 */
int lfv_nvdec_engines(LFVDevice *device, const char *codec, const LFVSpec *pictures);

int lfv_device_free_memory(LFVDevice *device, size_t *bytes, LFVError *err);

#endif /* LFV_CUDA_RUNTIME_NVDEC_H */
