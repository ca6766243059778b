/*
 * A stand-in for the CUDA driver, for tests only: host memory, several devices, and a failure on
 * demand. Each call does its work before it returns, and emulator.h runs this project's kernels.
 *
 * LFV_STAND_IN lists its devices, a letter each; the default is "gg".
 *   g  good      o  of compute capability 3.5      m  out of memory
 *   w  it gives wrong results, as it runs no kernels
 *   b  broken: no context can be made              d  its driver rejects every module
 *   j  it rejects machine code, as a Jetson may    t, x  of 7.5, with and without tensor cores
 * LFV_STAND_IN_FAIL=NAME:N fails the Nth call of one function. fail_at counts all calls instead,
 * which suits a single thread only: under several, the frame pool grows at varying moments.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TESTS_STAND_IN_STAND_IN_H
#define LFV_TESTS_STAND_IN_STAND_IN_H

#include <dlfcn.h>
#include <stdatomic.h>

/** Exported as lfv_stand_in. */
typedef struct LFVStandIn {
    atomic_int calls;
    int fail_at;        ///< the call that is to fail, from 1
    const char *failed; ///< its name, once it has
    int skips_kernels;  ///< for tests of the host's code, which would only wait for them
    void (*on_load)(const char *image);
    void (*on_launch)(const char *symbol);

    atomic_int objects;   ///< contexts, memory, modules, events and streams that exist
    atomic_int abandoned; ///< those that were left to the end of their context
    atomic_int misuses;   ///< calls without their context, or outside their memory or limits
    atomic_int depth;     ///< of all context stacks together
    atomic_int created, launches, waits;
    atomic_size_t allocated; ///< bytes of device memory, freed or not
} LFVStandIn;

/** Whether the driver that this process has loaded is the stand-in. */
static inline int is_emulated(void)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);

    return driver && dlsym(driver, "lfv_stand_in");
}

/** The end of the name of a test that has run kernels. tests/run counts it. */
static inline const char *emulation_note(void)
{
    return is_emulated() ? " (emulated)" : "";
}

#endif /* LFV_TESTS_STAND_IN_STAND_IN_H */
