/*
 * Compiles a mask into the program that cuda/morphology/chords.cu runs.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_MORPHOLOGY_CHORD_PROGRAM_H
#define LFV_CUDA_MORPHOLOGY_CHORD_PROGRAM_H

#include "vision/morphology/morphology.h"
#include "cuda/runtime/launch.h"

/** Returns the program in device memory, for pixels of this many bytes. */
CUdeviceptr lfv_cuda_chord_program(LFVTask *task, const LFVStructElem *elem, int pixel);

#endif /* LFV_CUDA_MORPHOLOGY_CHORD_PROGRAM_H */
