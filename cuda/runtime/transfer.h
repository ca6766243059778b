/*
 * Moves pictures between host and device at the speed of the bus, which takes pinned (page-locked)
 * host memory. All copies are on the device's stream, and so in order with its kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_RUNTIME_TRANSFER_H
#define LFV_CUDA_RUNTIME_TRANSFER_H

#include "device.h"

#define LFV_STAGING_SLOTS 8

/** A ring of pinned buffers: the host fills one while earlier ones cross the bus. */
typedef struct LFVStaging {
    LFVDevice *device;
    int nb_slots;     ///< in use
    int caller_waits; ///< for the stream, at least once in each turn of the ring
    struct LFVStagingSlot {
        uint8_t *memory;
        size_t size;
        void *copied; ///< the CUevent after its last upload, unless the caller waits
    } slot[LFV_STAGING_SLOTS];
    int current;
} LFVStaging;

int lfv_pinned_alloc(LFVDevice *device, uint8_t **memory, size_t size, LFVError *err);
void lfv_pinned_free(LFVDevice *device, uint8_t *memory);

/** Goes on to the next buffer, and sleeps until it is free. */
int lfv_staging_next(LFVStaging *ring, uint8_t **memory, size_t size, LFVError *err);

/** Whether this address lies in the buffer that was given last. */
int lfv_staging_holds(const LFVStaging *ring, const uint8_t *address);

/** Copies a plane to pinned memory, in which its rows start at multiples of 64 bytes. */
void lfv_stage_plane(const LFVFormat *fmt, int plane, const LFVImage *dst, const LFVImage *src);

/** Queues the upload of a picture that lies in the buffer that was given last. Any thread may. */
int lfv_staging_upload(const LFVStaging *ring, const LFVFormat *fmt, const LFVImage *dst,
                       const LFVImage *src, LFVError *err);

/** Says that all uploads from that buffer have been queued. */
int lfv_staging_done(LFVStaging *ring, LFVError *err);

void lfv_staging_uninit(LFVStaging *ring);

/** Copies a picture to host memory, and waits for it. */
int lfv_download(LFVDevice *device, const LFVFormat *fmt, const LFVImage *dst, const LFVImage *src,
                 LFVError *err);

#endif /* LFV_CUDA_RUNTIME_TRANSFER_H */
