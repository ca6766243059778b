/*
 * Row functions: the inner loops of the C paths. Each is plain C, which the compiler vectorises
 * once for each instruction set. A call goes through its table, by the flags of this CPU.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BASE_CPU_H
#define LFV_VISION_BASE_CPU_H

#include "common.h"

/** Each includes those before it. */
enum LFVIsa {
    LFV_ISA_BASELINE, ///< all that there is, but on x86-64
    LFV_ISA_AVX2,
    LFV_ISA_AVX512,
};

/** The best that this CPU has, within the limit. */
int lfv_isa(void);

/** For tests, while no task runs. */
void lfv_limit_isa(int highest);

/*
 * For the few loops that are written by hand. Their callers ask lfv_isa() first. One in both widths
 * (see vectors.h) returns how much it has done, so that plain C can do the rest.
 */
#define LFV_DECLARE_WITH_VECTORS(name, parameters) \
    int name##_avx2 parameters;                    \
    int name##_avx512 parameters
#if defined(__x86_64__)
#define LFV_HAVE_AVX2 1
#define LFV_AVX2      __attribute__((target("avx2")))
#define LFV_AVX512    __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl")))
#define LFV_WITH_VECTORS(name, ...)                           \
    (lfv_isa() == LFV_ISA_AVX512 ? name##_avx512(__VA_ARGS__) \
     : lfv_isa() == LFV_ISA_AVX2 ? name##_avx2(__VA_ARGS__)   \
                                 : 0)
#else
#define LFV_HAVE_AVX2               0
#define LFV_WITH_VECTORS(name, ...) (0 ? name##_avx2(__VA_ARGS__) : 0)
#endif

// clang-format off
/**
 * Stands in place of the head of a static function's definition.
 * @param parameters in brackets, as they are declared
 * @param arguments  in brackets, their names
 */
#if defined(__x86_64__)
#define LFV_ROW_FUNCTION(Type, name, parameters, arguments) \
    LFV_INLINE Type name##_body parameters; \
    static Type name##_baseline parameters { return name##_body arguments; } \
    LFV_AVX2 static Type name##_avx2 parameters { return name##_body arguments; } \
    LFV_AVX512 static Type name##_avx512 parameters { return name##_body arguments; } \
    static Type name parameters \
    { \
        static __typeof__(name) *const table[] = { name##_baseline, name##_avx2, name##_avx512 }; \
        return table[lfv_isa()] arguments; \
    } \
    LFV_INLINE Type name##_body parameters
#else
#define LFV_ROW_FUNCTION(Type, name, parameters, arguments) static Type name parameters
#endif
// clang-format on

/*
 * For rows of 8-bit or 16-bit samples in the host's byte order. A loop is written once, in an
 * LFV_INLINE function whose first parameter is the bytes of a sample, and is compiled for each.
 */
#define LFV_FOR_BYTES(bytes, function, ...) \
    ((bytes) == 1 ? function(1, __VA_ARGS__) : function(2, __VA_ARGS__))

typedef uint16_t __attribute__((may_alias, aligned(1))) LFVSample16;

LFV_INLINE uint32_t lfv_sample(int bytes, const void *row, int x)
{
    return bytes == 1 ? ((const uint8_t *)row)[x] : ((const LFVSample16 *)row)[x];
}

LFV_INLINE void lfv_set_sample(int bytes, void *row, int x, uint32_t level)
{
    if (bytes == 1)
        ((uint8_t *)row)[x] = level;
    else
        ((LFVSample16 *)row)[x] = level;
}

#endif /* LFV_VISION_BASE_CPU_H */
