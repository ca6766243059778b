/*
 * cuda/device/instructions.cuh for the CPU, after the PTX manual. It is included first, and takes
 * that file's place by its include guard.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_DEVICE_INSTRUCTIONS_CUH
#define LFV_CUDA_DEVICE_INSTRUCTIONS_CUH

#include "cuda/device/types.cuh"
#include "emulator.h"

#define LFV_ARCH (emulator.launch.arch)

#define DEV                                    static inline
#define DEV_CALL                               static __attribute__((noinline, unused))
#define METHOD                                 inline
#define KERNEL(threads)                        static void
#define KERNEL_WITH_OCCUPANCY(threads, blocks) static void
#define UNROLL
#define NO_UNROLL
#define UNROLL_4

template <class Args>
DEV void run_with(void (*kernel)(Args), const void *args)
{
    kernel(*(const Args *)args);
}

/* tests/stand-in/list-kernels writes one of these for each kernel. */
#define EMULATE(name, symbol, max_threads)                                                 \
    static __attribute__((constructor)) void register_##name()                             \
    {                                                                                      \
        static EmulatedKernel kernel = { symbol, max_threads,                              \
                                         [](const void *args) { run_with(name, args); } }; \
                                                                                           \
        emulator_register(&kernel);                                                        \
    }

#define REQUIRE(condition, fault)              \
    do {                                       \
        if (__builtin_expect(!(condition), 0)) \
            emulator_fault(fault);             \
    } while (0)

#define REQUIRE_ARCH(arch) REQUIRE(LFV_ARCH >= (arch), "an instruction of a later GPU")

/* Defines an instruction that is one expression. */
#define INSTRUCTION(Type, name, parameters, result) \
    DEV Type name parameters                        \
    {                                               \
        return result;                              \
    }

INSTRUCTION(int, thread_index, (), emulator.thread)
INSTRUCTION(int, block_threads, (), emulator.launch.threads)
INSTRUCTION(int, block_x, (), emulator.block_x)
INSTRUCTION(int, block_y, (), emulator.block_y)
INSTRUCTION(int, block_z, (), emulator.block_z)
INSTRUCTION(int, grid_w, (), emulator.launch.grid_w)
INSTRUCTION(int, grid_h, (), emulator.launch.grid_h)
INSTRUCTION(void, syncthreads, (), (void)emulator_barrier(0))
INSTRUCTION(bool, syncthreads_any, (bool vote), emulator_barrier(vote))
INSTRUCTION(int, opt_barrier, (int v), v)
INSTRUCTION(void, trap, (), emulator_fault("a trap"))

/* Only one thread runs at a time, and all that it does takes effect at once. */
INSTRUCTION(void, threadfence, (), void())
INSTRUCTION(void, prefetch_l2, (u64 at), void())

DEV void griddepcontrol()
{
    REQUIRE_ARCH(90);
}

/* Arithmetic. */

INSTRUCTION(u32, unsigned_byte, (u64 bytes, int i), u8(bytes >> 8 * i))
INSTRUCTION(u32, signed_byte, (u64 bytes, int i), int8_t(bytes >> 8 * i))

DEV u32 prmt(u32 a, u32 b, u32 c)
{
    const u64 bytes = (u64)b << 32 | a;
    u32 d = 0;

#pragma GCC unroll 4
    for (int i = 0; i < 4; i++, c >>= 4)
        d |= (u32)u8(signed_byte(bytes, c & 7) >> (c & 8)) << 8 * i;
    return d;
}

#define DP2A(name, byte, first)                   \
    INSTRUCTION(u32, name, (u32 a, u32 b, u32 c), \
                c + (a & 0xFFFF) * byte(b, first) + (a >> 16) * byte(b, first + 1))

DP2A(dp2a_lo, unsigned_byte, 0)
DP2A(dp2a_hi, unsigned_byte, 2)
DP2A(dp2a_lo_signed, signed_byte, 0)
DP2A(dp2a_hi_signed, signed_byte, 2)

#define DP4A(name, byte_of)                                      \
    DEV u32 name(u32 a, u32 b, u32 c)                            \
    {                                                            \
        _Pragma("GCC unroll 4") for (int i = 0; i < 4; i++) c += \
            unsigned_byte(a, i) * byte_of(b, i);                 \
        return c;                                                \
    }

DP4A(dp4a, unsigned_byte)
DP4A(dp4a_signed, signed_byte)

DEV u32 brev(u32 a)
{
    a = (a & 0x55555555) << 1 | (a >> 1 & 0x55555555);
    a = (a & 0x33333333) << 2 | (a >> 2 & 0x33333333);
    return __builtin_bswap32((a & 0x0F0F0F0F) << 4 | (a >> 4 & 0x0F0F0F0F));
}

INSTRUCTION(u32, funnel_shift_right, (u32 a, u32 b, u32 c), ((u64)b << 32 | a) >> c % 32)
INSTRUCTION(float, add_rn, (float a, float b), (a + b))
INSTRUCTION(double, add_rn, (double a, double b), (a + b))
INSTRUCTION(float, mul_rn, (float a, float b), (a * b))
INSTRUCTION(double, mul_rn, (double a, double b), (a * b))
INSTRUCTION(int, clz, (u32 a), a ? __builtin_clz(a) : 32)
INSTRUCTION(int, popc, (u32 a), __builtin_popcount(a))
INSTRUCTION(float, rcp_approx, (float a), 1 / a)
INSTRUCTION(float, as_float, (u32 a), __builtin_bit_cast(float, a))
INSTRUCTION(u32, as_bits, (float a), __builtin_bit_cast(u32, a))

/* A NaN gives way to the other operand, and -0 is less than 0. */
INSTRUCTION(bool, is_below, (float a, float b), a < b || (a == b && as_bits(a) > as_bits(b)))
INSTRUCTION(float, max_float, (float a, float b), __builtin_isnan(a) || is_below(a, b) ? b : a)
INSTRUCTION(float, min_float, (float a, float b), __builtin_isnan(a) || is_below(b, a) ? b : a)

#define HALVES(name, pick)                                                  \
    DEV u32 name(u32 a, u32 b)                                              \
    {                                                                       \
        REQUIRE_ARCH(90);                                                   \
        return pick(a >> 16, b >> 16) << 16 | pick(a & 0xFFFF, b & 0xFFFF); \
    }

HALVES(native_max_u16x2, LFV_MAX)
HALVES(native_min_u16x2, LFV_MIN)

/* Exchanges in a warp. */

INSTRUCTION(Lane &, own_lane, (), emulator.lanes[(unsigned)emulator.thread % EMULATED_WARP])

DEV const u32 *exchange_words(Exchange *exchange, int arch, u32 a, u32 b = 0)
{
    Lane &lane = own_lane();

    REQUIRE_ARCH(arch);
    lane.a[0] = a;
    lane.b[0] = b;
    emulator_exchange(exchange);
    return lane.result;
}

INSTRUCTION(u32, shfl, (u32 v, int lane), *exchange_words(exchange_shuffle, 0, v, lane))
INSTRUCTION(u32, ballot_sync, (bool vote), *exchange_words(exchange_ballot, 0, vote))
INSTRUCTION(u32, redux_add, (u32 a), *exchange_words(exchange_add, 80, a))
INSTRUCTION(u32, redux_max, (u32 a), *exchange_words(exchange_max, 80, a))
INSTRUCTION(u32, redux_or, (u32 a), *exchange_words(exchange_or, 80, a))

DEV void mma_m8n8k16(u32 *sum, u32 a, u32 b)
{
    const u32 *product = exchange_words(exchange_m8n8k16, 75, a, b);

    for (int i = 0; i < 2; i++)
        sum[i] += product[i];
}

DEV void mma_m16n8k32(u32 *sum, const Words<4> &a, u32 b0, u32 b1)
{
    const u32 *product;

    for (int i = 1; i < 4; i++)
        own_lane().a[i] = a.v[i];
    own_lane().b[1] = b1;
    product = exchange_words(exchange_m16n8k32, 80, a.v[0], b0);
    for (int i = 0; i < 4; i++)
        sum[i] += product[i];
}

/* Global memory. */

DEV_CALL void check_global(u64 at, unsigned size)
{
    REQUIRE(!(at & (size - 1)), "a misaligned access");
    for (const AddressRange &range : emulator.recent)
        if (at >= range.start && at + size <= range.start + range.size)
            return;
    emulator_check_access(at, size);
}

template <class T>
DEV T &global(u64 at)
{
    check_global(at, sizeof(T));
    return *(T *)at;
}

#define ACCESS(suffix, Type, Stored)                               \
    INSTRUCTION(Type, load_##suffix, (u64 at), global<Stored>(at)) \
    INSTRUCTION(void, store_##suffix, (u64 at, Type v), void(global<Stored>(at) = v))

ACCESS(8, u32, u8)
ACCESS(16, u32, u16)
ACCESS(32, u32, u32)
ACCESS(64, u64, u64)
ACCESS(double, double, double)
ACCESS(volatile, u32, u32)
ACCESS(volatile_64, u64, u64)

template <int N>
DEV Words<N> load_words(u64 at)
{
    return global<Words<N>>(at);
}

template <int N>
DEV void store_words(u64 at, const Words<N> &w)
{
    global<Words<N>>(at) = w;
}

/* Replaces old, the word at a place, and returns it. */
#define ATOMIC(Type, name, parameters, place, replacement) \
    DEV Type name parameters                               \
    {                                                      \
        Type &word = place, old = word;                    \
                                                           \
        word = (replacement);                              \
        return old;                                        \
    }

ATOMIC(u32, atomic_add, (u64 at, u32 v), global<u32>(at), old + v)
ATOMIC(u64, atomic_add_64, (u64 at, u64 v), global<u64>(at), old + v)
ATOMIC(u32, atomic_max, (u64 at, u32 v), global<u32>(at), LFV_MAX(old, v))
ATOMIC(u32, atomic_or, (u64 at, u32 v), global<u32>(at), old | v)
ATOMIC(u32, atomic_cas, (u64 at, u32 expected, u32 v), global<u32>(at), old == expected ? v : old)

/* Shared memory. An address is the offset. */

template <class T>
DEV T &shared(int offset)
{
    REQUIRE((u32)offset % alignof(T) == 0 && (u32)offset + sizeof(T) <= emulator.launch.shared_size,
            "a misaligned access to shared memory, or one beyond its end");
    return *(T *)(emulator.shared + offset);
}

INSTRUCTION(u32, shared_address, (int offset), offset)
INSTRUCTION(void, shared_atomic_add, (int offset, u32 v), void(shared<u32>(offset) += v))
INSTRUCTION(void, store_shared_16, (u32 to, const Words<4> &w), void(shared<Words<4>>(to) = w))
ATOMIC(u32, shared_atomic_min, (int offset, u32 v), shared<u32>(offset), LFV_MIN(old, v))

DEV Words<4> ldmatrix_x4(u32 row)
{
    const Words<4> own = shared<Words<4>>(row);
    const u32 *words;

    for (int i = 1; i < 4; i++)
        own_lane().a[i] = own.v[i];
    words = exchange_words(exchange_matrices, 75, own.v[0]);
    return { { words[0], words[1], words[2], words[3] } };
}

DEV void shared_increment_if(int offset, bool condition)
{
    if (condition)
        shared_atomic_add(offset, 1);
}

DEV void native_cp_async_16(u32 to, u64 from)
{
    REQUIRE_ARCH(80);
    store_shared_16(to, load_words<4>(from));
}

DEV void native_cp_async_wait_all()
{
    REQUIRE_ARCH(80);
}

#endif /* LFV_CUDA_DEVICE_INSTRUCTIONS_CUH */
