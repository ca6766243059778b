/*
 * The arguments of align.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_REGISTER_ARGS_H
#define LFV_CUDA_REGISTER_ARGS_H

#include "cuda/runtime/args.h"
#include "vision/register/steps.h"

#define LFV_ALIGN_THREADS (LFV_CELL_GROUP * LFV_CELL_LANES)
#define LFV_ALIGN_GROUPS  (LFV_MAX_CELLS / LFV_CELL_GROUP)
/* The totals of all groups, and then their sums. The sums and terms of a group take less. */
#define LFV_ALIGN_SHARED ((LFV_ALIGN_GROUPS + 1) * LFV_NB_TOTALS * 8)

/** Of each frame of a launch. */
typedef struct LFVAlignState {
    LFVTransform transform; ///< for the warp
    LFVAlignment alignment;
    uint32_t arrived; ///< blocks of a step
    double totals[LFV_ALIGN_GROUPS * LFV_NB_TOTALS];
} LFVAlignState;

typedef struct LFVAlignArgs {
    LFVAlignMethod method;
    uint64_t method_copy; ///< in global memory, for a function that is called
    uint64_t cells;
    LFVFrameMemory pyramid, scores;
    LFVFrameMemory state;
    int32_t steps_left;

    /* For the last kernel. */
    uint64_t last,
        next; ///< the LFVTransform that was kept before this launch, and that for the next
    LFVFrameMemory result; ///< an LFVRegistration, in host memory
    int32_t nb_frames;
} LFVAlignArgs;

#endif /* LFV_CUDA_REGISTER_ARGS_H */
