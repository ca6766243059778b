/*
 * Every instruction and attribute that the kernels name, for ptx.cuh. There are no toolkit headers,
 * so that nvcc and clang compile the same source. A function is named after its PTX instruction or
 * its CUDA intrinsic. tests/stand-in/instructions.cuh defines each of them for the CPU.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_DEVICE_INSTRUCTIONS_CUH
#define LFV_CUDA_DEVICE_INSTRUCTIONS_CUH

#include "types.cuh"

#define DEV      static inline __attribute__((device, always_inline))
#define DEV_CALL static __attribute__((device, noinline, unused))
#define METHOD   inline __attribute__((device, always_inline))
/*
 * A kernel takes one structure. It has C++ linkage, so that its symbol holds that structure's name,
 * and a launcher that expects another does not find it.
 */
#define KERNEL(threads) __attribute__((global, launch_bounds(threads))) void
/* The same, with few enough registers that this many blocks fit on a multiprocessor. */
#define KERNEL_WITH_OCCUPANCY(threads, blocks) \
    __attribute__((global, launch_bounds(threads, LFV_MIN(blocks, 1024 / (threads))))) void
#define UNROLL    _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#define UNROLL_4  _Pragma("unroll 4")

extern __attribute__((shared, aligned(16))) u8 shared_memory[];

#define SPECIAL_REGISTER(name, reg)              \
    DEV int name()                               \
    {                                            \
        int v;                                   \
        asm("mov.u32 %0, %%" reg ";" : "=r"(v)); \
        return v;                                \
    }

SPECIAL_REGISTER(thread_index, "tid.x")
SPECIAL_REGISTER(block_threads, "ntid.x")
SPECIAL_REGISTER(block_x, "ctaid.x")
SPECIAL_REGISTER(block_y, "ctaid.y")
SPECIAL_REGISTER(block_z, "ctaid.z")
SPECIAL_REGISTER(grid_w, "nctaid.x")
SPECIAL_REGISTER(grid_h, "nctaid.y")

DEV void syncthreads()
{
    asm volatile("bar.sync 0;" ::: "memory");
}

/* Other blocks see this thread's earlier stores and atomics before its later ones. */
DEV void threadfence()
{
    asm volatile("membar.gl;" ::: "memory");
}

/* Also tells whether vote is true in any thread of the block. */
DEV bool syncthreads_any(bool vote)
{
    u32 any = vote;

    asm volatile(
        "{ .reg .pred p; setp.ne.u32 p, %0, 0; bar.red.or.pred p, 0, p; selp.u32 %0, 1, 0, p; }"
        : "+r"(any)::"memory");
    return any;
}

/* From 9.0. */
DEV void griddepcontrol()
{
    asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
}

/* An optimisation barrier: nothing computed from v is hoisted out of a loop, to fill registers. */
DEV int opt_barrier(int v)
{
    asm volatile("" : "+r"(v));
    return v;
}

/* Arithmetic. */

#define OPERATION_3(name, instruction)                                          \
    DEV u32 name(u32 a, u32 b, u32 c)                                           \
    {                                                                           \
        u32 d;                                                                  \
        asm(instruction " %0, %1, %2, %3;" : "=r"(d) : "r"(a), "r"(b), "r"(c)); \
        return d;                                                               \
    }

#define OPERATION_2(name, Type, reg, instruction)                      \
    DEV Type name(Type a, Type b)                                      \
    {                                                                  \
        Type d;                                                        \
        asm(instruction " %0, %1, %2;" : "=" reg(d) : reg(a), reg(b)); \
        return d;                                                      \
    }

#define OPERATION_1(name, Out, out, In, in, instruction)  \
    DEV Out name(In a)                                    \
    {                                                     \
        Out d;                                            \
        asm(instruction " %0, %1;" : "=" out(d) : in(a)); \
        return d;                                         \
    }

/* Byte permute: each hex digit of c picks a byte of b:a; with 8 added, that byte's sign. */
OPERATION_3(prmt, "prmt.b32")
OPERATION_3(funnel_shift_right, "shf.r.wrap.b32")
OPERATION_3(dp4a, "dp4a.u32.u32")
OPERATION_3(dp2a_lo, "dp2a.lo.u32.u32")
OPERATION_3(dp2a_hi, "dp2a.hi.u32.u32")
/* In these the bytes of b are signed, and those of a are not. */
OPERATION_3(dp4a_signed, "dp4a.u32.s32")
OPERATION_3(dp2a_lo_signed, "dp2a.lo.u32.s32")
OPERATION_3(dp2a_hi_signed, "dp2a.hi.u32.s32")
/* With the rounding named, no compiler fuses these. */
OPERATION_2(add_rn, float, "f", "add.rn.f32")
OPERATION_2(add_rn, double, "d", "add.rn.f64")
OPERATION_2(mul_rn, float, "f", "mul.rn.f32")
OPERATION_2(mul_rn, double, "d", "mul.rn.f64")
OPERATION_2(max_float, float, "f", "max.f32")
OPERATION_2(min_float, float, "f", "min.f32")
OPERATION_1(clz, int, "r", u32, "r", "clz.b32")
OPERATION_1(popc, int, "r", u32, "r", "popc.b32")
OPERATION_1(brev, u32, "r", u32, "r", "brev.b32")
OPERATION_1(rcp_approx, float, "f", float, "f", "rcp.approx.ftz.f32")
OPERATION_1(as_float, float, "f", u32, "r", "mov.b32")
OPERATION_1(as_bits, u32, "r", float, "f", "mov.b32")

/* From 9.0. */
OPERATION_2(native_max_u16x2, u32, "r", "max.u16x2")
OPERATION_2(native_min_u16x2, u32, "r", "min.u16x2")

/* From 8.0. */
DEV void mma_m16n8k32(u32 *sum, const Words<4> &a, u32 b0, u32 b1)
{
    asm volatile("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 "
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+r"(sum[0]), "+r"(sum[1]), "+r"(sum[2]), "+r"(sum[3])
                 : "r"(a.v[0]), "r"(a.v[1]), "r"(a.v[2]), "r"(a.v[3]), "r"(b0), "r"(b1));
}

/* From 7.5. */
DEV void mma_m8n8k16(u32 *sum, u32 a, u32 b)
{
    asm volatile("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+r"(sum[0]), "+r"(sum[1])
                 : "r"(a), "r"(b));
}

DEV void trap()
{
    asm volatile("trap;");
}

/* Exchanges in a warp, in which all 32 threads must take part. */

DEV u32 shfl(u32 v, int lane)
{
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(v) : "r"(lane));
    return v;
}

DEV u32 ballot_sync(bool vote)
{
    u32 bits;

    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                 : "=r"(bits)
                 : "r"((u32)vote));
    return bits;
}

#define REDUX(name, instruction)                                          \
    DEV u32 name(u32 a)                                                   \
    {                                                                     \
        asm volatile("redux.sync." instruction " %0, %0, -1;" : "+r"(a)); \
        return a;                                                         \
    }

/* From 8.0. */
REDUX(redux_add, "add.u32")
REDUX(redux_max, "max.u32")
REDUX(redux_or, "or.b32")

/* Global memory. */

#define LOAD(name, Type, reg, form)                                   \
    DEV Type name(u64 at)                                             \
    {                                                                 \
        Type v;                                                       \
        asm volatile("ld." form " %0, [%1];" : "=" reg(v) : "l"(at)); \
        return v;                                                     \
    }

#define STORE(name, Type, reg, form)                             \
    DEV void name(u64 at, Type v)                                \
    {                                                            \
        asm volatile("st." form " [%0], %1;" ::"l"(at), reg(v)); \
    }

LOAD(load_8, u32, "r", "global.u8")
LOAD(load_16, u32, "r", "global.u16")
LOAD(load_32, u32, "r", "global.u32")
LOAD(load_64, u64, "l", "global.u64")
LOAD(load_double, double, "d", "global.f64")
STORE(store_8, u32, "r", "global.u8")
STORE(store_16, u32, "r", "global.u16")
STORE(store_32, u32, "r", "global.u32")
STORE(store_64, u64, "l", "global.u64")
STORE(store_double, double, "d", "global.f64")
/* For a word that other blocks change meanwhile. */
LOAD(load_volatile, u32, "r", "volatile.global.u32")
LOAD(load_volatile_64, u64, "l", "volatile.global.u64")
STORE(store_volatile, u32, "r", "volatile.global.u32")

/* Starts a sector on its way into L2. That cache is coherent, so this may precede pdl_wait(). */
DEV void prefetch_l2(u64 at)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(at));
}

template <int N>
DEV Words<N> load_words(u64 at)
{
    Words<N> w;

    if constexpr (N == 4)
        asm volatile("ld.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(w.v[0]), "=r"(w.v[1]), "=r"(w.v[2]), "=r"(w.v[3])
                     : "l"(at));
    else if constexpr (N == 2)
        asm volatile("ld.global.v2.u32 {%0, %1}, [%2];" : "=r"(w.v[0]), "=r"(w.v[1]) : "l"(at));
    else
        w.v[0] = load_32(at);
    return w;
}

template <int N>
DEV void store_words(u64 at, const Words<N> &w)
{
    if constexpr (N == 4)
        asm volatile("st.global.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(at), "r"(w.v[0]), "r"(w.v[1]),
                     "r"(w.v[2]), "r"(w.v[3]));
    else if constexpr (N == 2)
        asm volatile("st.global.v2.u32 [%0], {%1, %2};" ::"l"(at), "r"(w.v[0]), "r"(w.v[1]));
    else
        store_32(at, w.v[0]);
}

/* Each returns the value that it found. */
#define ATOMIC(name, Type, reg, instruction)                                              \
    DEV Type name(u64 at, Type v)                                                         \
    {                                                                                     \
        asm volatile("atom.global." instruction " %0, [%1], %0;" : "+" reg(v) : "l"(at)); \
        return v;                                                                         \
    }

ATOMIC(atomic_add, u32, "r", "add.u32")
ATOMIC(atomic_add_64, u64, "l", "add.u64")
ATOMIC(atomic_max, u32, "r", "max.u32")
ATOMIC(atomic_or, u32, "r", "or.b32")

DEV u32 atomic_cas(u64 at, u32 expected, u32 v)
{
    asm volatile("atom.global.cas.b32 %0, [%1], %2, %0;" : "+r"(v) : "l"(at), "r"(expected));
    return v;
}

/* Shared memory, by offset. */

template <class T>
DEV T &shared(int offset)
{
    return *(T *)(shared_memory + offset);
}

DEV u32 shared_address(int offset)
{
    u32 base;

    asm("{ .reg .u64 t; cvta.to.shared.u64 t, %1; cvt.u32.u64 %0, t; }"
        : "=r"(base)
        : "l"(shared_memory));
    return base + offset;
}

DEV void shared_atomic_add(int offset, u32 v)
{
    asm volatile("red.shared.add.u32 [%0], %1;" ::"r"(shared_address(offset)), "r"(v) : "memory");
}

/* Under a predicate, where an if would be a branch. */
DEV void shared_increment_if(int offset, bool condition)
{
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p red.shared.add.u32 [%0], 1; }" ::"r"(
                     shared_address(offset)),
                 "r"((u32)condition)
                 : "memory");
}

/* Returns the value that it found. */
DEV u32 shared_atomic_min(int offset, u32 v)
{
    asm volatile("atom.shared.min.u32 %0, [%1], %0;"
                 : "+r"(v)
                 : "r"(shared_address(offset))
                 : "memory");
    return v;
}

/*
 * From 7.5, for a whole warp. Each eight lanes give the shared_address() of the rows of one matrix,
 * which have 16 bytes. Of each matrix, a lane gets the word lane % 4 of the row lane / 4.
 */
DEV Words<4> ldmatrix_x4(u32 row)
{
    Words<4> w;

    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(w.v[0]), "=r"(w.v[1]), "=r"(w.v[2]), "=r"(w.v[3])
                 : "r"(row)
                 : "memory");
    return w;
}

/* This and native_cp_async_16() take a shared_address(). */
DEV void store_shared_16(u32 to, const Words<4> &w)
{
    asm volatile("st.shared.v4.u32 [%0], {%1, %2, %3, %4};" ::"r"(to), "r"(w.v[0]), "r"(w.v[1]),
                 "r"(w.v[2]), "r"(w.v[3])
                 : "memory");
}

/* From 8.0. */
DEV void native_cp_async_16(u32 to, u64 from)
{
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from) : "memory");
}

DEV void native_cp_async_wait_all()
{
    asm volatile("cp.async.wait_all;" ::: "memory");
}

#endif /* LFV_CUDA_DEVICE_INSTRUCTIONS_CUH */
