/*
 * What kernels are written in: the GPU's instructions, and what an older GPU does in place of those
 * that it lacks. LFV_ARCH is the compute capability times ten. It is tested by plain conditions,
 * because the tests' emulator runs every generation from one build.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_DEVICE_PTX_CUH
#define LFV_CUDA_DEVICE_PTX_CUH

#include "instructions.cuh"

/* Defines the kernel NAME_SUFFIX, which runs NAME<PARAMETER>(). */
#define KERNEL_INSTANCE(name, suffix, parameter, threads, Args) \
    KERNEL(threads) name##_##suffix(const Args a)               \
    {                                                           \
        name<parameter>(a);                                     \
    }

/*
 * Programmatic dependent launch (PDL): from Hopper on, a kernel starts while the one before it on
 * the stream still runs, and waits here for that one's end. Every kernel must call this before it
 * loads or stores what another may write or read.
 */
DEV void pdl_wait()
{
    if (LFV_ARCH >= 90)
        griddepcontrol();
}

/* Counts trailing zeros. */
DEV int ctz(u32 bits)
{
    return clz(brev(bits));
}

DEV u32 max_u16x2(u32 a, u32 b)
{
    return LFV_ARCH >= 90 ? native_max_u16x2(a, b)
                          : prmt(LFV_MAX(a << 16, b << 16), LFV_MAX(a, b), 0x7632);
}

DEV u32 min_u16x2(u32 a, u32 b)
{
    return LFV_ARCH >= 90 ? native_min_u16x2(a, b)
                          : prmt(LFV_MIN(a << 16, b << 16), LFV_MIN(a, b), 0x7632);
}

/* On the tensor cores, sum += a b for unsigned bytes: a is 16x32, b is 32x8, and sum is 16x8. */
DEV void mma_u8(u32 *sum, const Words<4> &a, u32 b0, u32 b1)
{
    if (LFV_ARCH >= 80) {
        mma_m16n8k32(sum, a, b0, b1);
    } else if (LFV_ARCH >= 75) {
        UNROLL
        for (int i = 0; i < 4; i++)
            mma_m8n8k16(&sum[i % 2 * 2], a.v[i], i < 2 ? b0 : b1);
    } else {
        trap(); /* the launchers take the direct kernels on such a GPU */
    }
}

/* All 32 threads of a warp must take part. */
#define REDUCTION(name, redux, combined)                \
    DEV u32 name(u32 a)                                 \
    {                                                   \
        if (LFV_ARCH >= 80) {                           \
            a = redux(a);                               \
        } else {                                        \
            UNROLL                                      \
            for (int step = 16; step; step /= 2) {      \
                u32 b = shfl(a, thread_index() ^ step); \
                a = (combined);                         \
            }                                           \
        }                                               \
        return a;                                       \
    }

REDUCTION(warp_sum, redux_add, a + b)
REDUCTION(warp_max, redux_max, LFV_MAX(a, b))
REDUCTION(warp_or, redux_or, a | b)

/*
 * Starts 16 bytes on their way to a shared_address(). cp_async_wait_all() and a barrier complete
 * the copy.
 */
DEV void cp_async_16(u32 to, u64 from)
{
    if (LFV_ARCH >= 80)
        native_cp_async_16(to, from);
    else
        store_shared_16(to, load_words<4>(from));
}

DEV void cp_async_wait_all()
{
    if (LFV_ARCH >= 80)
        native_cp_async_wait_all();
}

#endif /* LFV_CUDA_DEVICE_PTX_CUH */
