/*
 * Runs the kernels' own source on the CPU. Blocks run one after another, and the threads of a block
 * are coroutines, which give way to each other only at barriers and at exchanges in a warp. So it
 * shows what the source computes, and nothing about races, ptxas or speed.
 *
 * It aborts where a GPU would fault or hang: at a global address that is misaligned or outside
 * every allocation, at shared memory that the launch did not ask for, and at an exchange that part
 * of a warp stays away from.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TESTS_STAND_IN_EMULATOR_H
#define LFV_TESTS_STAND_IN_EMULATOR_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(hidden)

#define EMULATED_WARP        32
#define EMULATED_MAX_THREADS 1024
#define EMULATED_MAX_SHARED  (48 << 10)

typedef struct AddressRange {
    uint64_t start, size;
} AddressRange;

typedef struct EmulatedKernel {
    const char *symbol;
    int max_threads;               ///< of a block
    void (*run)(const void *args); ///< one thread
    const struct EmulatedKernel *next;
} EmulatedKernel;

typedef struct EmulatedLaunch {
    const EmulatedKernel *kernel;
    const void *args;
    int arch; ///< the compute capability, times ten, for which the kernel was built
    int grid_w, grid_h, grid_depth, threads;
    unsigned shared_size;
    /** The allocation that holds an address; its size is 0 if there is none. */
    AddressRange (*find_allocation)(uint64_t at);
} EmulatedLaunch;

/** The operands that one thread brings to an exchange in its warp, and then its results. */
typedef struct Lane {
    uint32_t a[4], b[2], result[4];
} Lane;

/** Sets the results of a warp's 32 lanes. */
typedef void Exchange(Lane *lanes);

/* In exchanges.c. These take a[0], which the shuffle fetches from the lane b[0]. */
Exchange exchange_shuffle, exchange_ballot, exchange_add, exchange_max, exchange_or;
/* Each lane brings one row, in all of a. */
Exchange exchange_matrices;
/* These give the product alone, without a sum to start from. */
Exchange exchange_m8n8k16, exchange_m16n8k32;

/** The state of the one launch that runs at a time. */
typedef struct Emulator {
    EmulatedLaunch launch;
    int block_x, block_y, block_z, thread;
    Lane lanes[EMULATED_WARP];
    AddressRange recent[8]; ///< the allocations that were last used
    __attribute__((aligned(16))) uint8_t shared[EMULATED_MAX_SHARED];
} Emulator;

extern Emulator emulator;

/** For each kernel, as the library is loaded. */
void emulator_register(EmulatedKernel *kernel);

/** The kernel with this C++ symbol, or NULL if it is not one of this project's. */
const EmulatedKernel *emulator_find(const char *symbol);

/** Returns when all blocks have run. Any thread may call it. */
void emulator_launch(const EmulatedLaunch *launch);

/* The rest is for the thread of a kernel. */

/** Waits for the block, and returns whether any of its threads has voted. */
int emulator_barrier(int vote);

/** Waits until the warp has filled emulator.lanes, and the exchange has run on them. */
void emulator_exchange(Exchange *exchange);

/** Aborts unless these bytes lie in one allocation, which becomes the most recent one. */
void emulator_check_access(uint64_t at, unsigned size);

__attribute__((noreturn)) void emulator_fault(const char *what);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* LFV_TESTS_STAND_IN_EMULATOR_H */
