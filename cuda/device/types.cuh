/*
 * The types that kernels compute with.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_DEVICE_TYPES_CUH
#define LFV_CUDA_DEVICE_TYPES_CUH

#include "cuda/runtime/args.h"

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef float f32;

template <class Sample>
constexpr bool is_float = Sample(0.5) != 0;

template <int N>
struct alignas(4 * N) Words {
    u32 v[N];
};

#endif /* LFV_CUDA_DEVICE_TYPES_CUH */
