/*
 * The emulator's scheduler. Each warp runs in turn, lane after lane, until all of its threads are
 * at a barrier or have ended.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "emulator.h"

#define STACK_SIZE (64 << 10)
/* What a kernel finds in shared memory that it has not written. */
#define RUBBISH 0xA5

/* For a function that switches stacks: its callers may assume nothing about what it leaves alone.
 */
#if __has_attribute(noipa)
#define OPAQUE __attribute__((noipa))
#else
#define OPAQUE __attribute__((noinline))
#endif

enum State {
    READY,
    AT_EXCHANGE,
    AT_BARRIER,
    ENDED,
};

/* For __builtin_setjmp(). swapcontext() makes a system call, and would take most of the time. */
typedef void *Place[5];

typedef struct Thread {
    Place place; ///< it stays from launch to launch
    enum State state;
    Exchange *exchange; ///< that it waits at
} Thread;

Emulator emulator;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const EmulatedKernel *kernels;
static Thread threads[EMULATED_MAX_THREADS];
/* They are not all a power of two apart, or they would contend for a few lines of the cache. */
static char stacks[EMULATED_MAX_THREADS][STACK_SIZE + 320];
static Place scheduler;
static int started; ///< how many threads have a stack

static int votes, outcome;

void emulator_register(EmulatedKernel *kernel)
{
    kernel->next = kernels;
    kernels = kernel;
}

const EmulatedKernel *emulator_find(const char *symbol)
{
    const EmulatedKernel *kernel = kernels;

    while (kernel && strcmp(kernel->symbol, symbol) != 0)
        kernel = kernel->next;
    return kernel;
}

void emulator_fault(const char *what)
{
    fprintf(stderr, "Emulated kernel %s, block (%d, %d), thread %d: %s.\n",
            emulator.launch.kernel->symbol, emulator.block_x, emulator.block_y, emulator.thread,
            what);
    abort();
}

void emulator_check_access(uint64_t at, unsigned size)
{
    const AddressRange range = emulator.launch.find_allocation(at);

    if (at - range.start + size > range.size)
        emulator_fault("an access outside every allocation");
    memmove(emulator.recent + 1, emulator.recent, sizeof(emulator.recent) - sizeof(range));
    emulator.recent[0] = range;
}

/* It may not share a function with __builtin_setjmp(). */
static OPAQUE __attribute__((noreturn)) void jump(Place to)
{
    __builtin_longjmp(to, 1);
}

static OPAQUE void switch_stacks(Place from, Place to)
{
    if (!__builtin_setjmp(from))
        jump(to);
}

/* Gives the turn to the first thread from index on that has not ended. Returns 0 if the warp has
 * none. */
static inline int find_turn(int index, int warp_start)
{
    while (index < warp_start + EMULATED_WARP && threads[index].state == ENDED)
        index++;
    if (index == warp_start + EMULATED_WARP)
        return 0;
    emulator.thread = index;
    return 1;
}

/* Switching stacks is the emulator's largest cost, so only a warp's last lane goes to the
 * scheduler. */
static inline void give_way(enum State state)
{
    const int index = emulator.thread;

    threads[index].state = state;
    if (find_turn(index + 1, index & -EMULATED_WARP))
        switch_stacks(threads[index].place, threads[emulator.thread].place);
    else
        switch_stacks(threads[index].place, scheduler);
}

int emulator_barrier(int vote)
{
    votes |= vote;
    give_way(AT_BARRIER);
    return outcome;
}

void emulator_exchange(Exchange *exchange)
{
    threads[emulator.thread].exchange = exchange;
    give_way(AT_EXCHANGE);
}

static void run_thread(void)
{
    switch_stacks(threads[started].place, scheduler);
    for (;;) {
        emulator.launch.kernel->run(emulator.launch.args);
        give_way(ENDED);
    }
}

/* Gives the next thread its stack. It comes back at once, and waits for its first turn. */
static OPAQUE void start_thread(void)
{
    ucontext_t context;

    if (__builtin_setjmp(scheduler))
        return;
    getcontext(&context);
    context.uc_stack = (stack_t){ .ss_sp = stacks[started], .ss_size = sizeof(*stacks) };
    makecontext(&context, run_thread, 0);
    setcontext(&context);
    abort();
}

/* Returns whether any of its threads waits at a barrier. */
static int run_warp(int first)
{
    Thread *const warp = threads + first;

    while (find_turn(first, first)) {
        int exchanging = 0, agreeing = 0, waiting = 0;

        switch_stacks(scheduler, threads[emulator.thread].place);
        for (int lane = 0; lane < EMULATED_WARP; lane++) {
            exchanging += warp[lane].state == AT_EXCHANGE;
            agreeing += warp[lane].exchange == warp->exchange;
            waiting |= warp[lane].state == AT_BARRIER;
        }
        if (!exchanging)
            return waiting;
        if (exchanging < EMULATED_WARP || agreeing < EMULATED_WARP)
            emulator_fault("only part of the warp takes part in an exchange");
        warp->exchange(emulator.lanes);
    }
    return 0;
}

static void run_block(void)
{
    int waiting;

    memset(emulator.shared, RUBBISH, emulator.launch.shared_size);
    for (int i = 0; i < emulator.launch.threads; i++)
        threads[i].state = READY;
    do {
        waiting = votes = 0;
        for (int first = 0; first < emulator.launch.threads; first += EMULATED_WARP)
            waiting |= run_warp(first);
        outcome = votes;
    } while (waiting);
}

void emulator_launch(const EmulatedLaunch *launch)
{
    pthread_mutex_lock(&lock);
    for (; started < launch->threads; started++)
        start_thread();
    emulator.launch = *launch;
    memset(emulator.recent, 0, sizeof(emulator.recent));
    for (emulator.block_z = 0; emulator.block_z < launch->grid_depth; emulator.block_z++)
        for (emulator.block_y = 0; emulator.block_y < launch->grid_h; emulator.block_y++)
            for (emulator.block_x = 0; emulator.block_x < launch->grid_w; emulator.block_x++)
                run_block();
    pthread_mutex_unlock(&lock);
}
