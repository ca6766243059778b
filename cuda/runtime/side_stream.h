/*
 * A stream beside the graph's, for a thread that makes frames. A stream runs its work in order, so
 * on the graph's own a decoder that waits for NVDEC or the bus would hold up every other.
 *
 * Frames carry no fence, so the two are joined like this:
 *
 *   graph's stream   ... reads a frame --+                      +-- reads it anew ...
 *                                        | begin                | (the host has waited)
 *   side stream                          +-- writes it -- end --+
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_RUNTIME_SIDE_STREAM_H
#define LFV_CUDA_RUNTIME_SIDE_STREAM_H

#include "device.h"

typedef struct LFVSideStream {
    LFVDevice *device;
    void *main, *stream; ///< CUstreams
    void *event;
} LFVSideStream;

/** Moves a device that has no task yet to a new stream. Close it even if this fails. */
int lfv_side_stream_open(LFVSideStream *side, LFVDevice *device, LFVError *err);
void lfv_side_stream_close(LFVSideStream *side);

/** What is queued from now on runs after all that the main stream has so far. */
int lfv_side_stream_begin(LFVSideStream *side, LFVError *err);

/** Sleeps until all that has been queued is done. */
int lfv_side_stream_end(LFVSideStream *side, LFVError *err);

#endif /* LFV_CUDA_RUNTIME_SIDE_STREAM_H */
