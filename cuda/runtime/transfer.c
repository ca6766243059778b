/*
 * Pinned memory, and copies to and from it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "transfer.h"
#include "driver.h"

int lfv_pinned_alloc(LFVDevice *dev, uint8_t **memory, size_t size, LFVError *err)
{
    int ret = lfv_device_enter(dev, err);

    *memory = NULL;
    if (ret < 0)
        return ret;
    ret = LFV_CU_EXTRA(&dev->driver, err, cuMemAllocHost, (void **)memory, size);
    if ((ret = lfv_device_leave(dev, ret, err)) < 0) {
        lfv_pinned_free(dev, *memory);
        *memory = NULL;
    }
    return ret;
}

void lfv_pinned_free(LFVDevice *dev, uint8_t *memory)
{
    LFVError ignored;

    if (memory && lfv_device_enter(dev, &ignored) >= 0) {
        dev->driver.cuMemFreeHost(memory);
        lfv_device_leave(dev, 0, &ignored);
    }
}

static int wait_for_slot(LFVDevice *dev, struct LFVStagingSlot *slot, LFVError *err)
{
    int ret = lfv_device_enter(dev, err);

    if (ret < 0)
        return ret;
    if (slot->copied)
        ret = LFV_CU(&dev->driver, err, cuEventSynchronize, slot->copied);
    else
        ret = LFV_CU(&dev->driver, err, cuEventCreate, (CUevent *)&slot->copied,
                     CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING);
    return lfv_device_leave(dev, ret, err);
}

int lfv_staging_next(LFVStaging *ring, uint8_t **memory, size_t size, LFVError *err)
{
    struct LFVStagingSlot *slot;
    int ret;

    ring->current = (ring->current + 1) % ring->nb_slots;
    slot = &ring->slot[ring->current];
    ret = ring->caller_waits ? 0 : wait_for_slot(ring->device, slot, err);
    if (ret >= 0 && slot->size < size) {
        lfv_pinned_free(ring->device, slot->memory);
        ret = lfv_pinned_alloc(ring->device, &slot->memory, size, err);
        slot->size = ret < 0 ? 0 : size;
    }
    *memory = slot->memory;
    return ret;
}

int lfv_staging_holds(const LFVStaging *ring, const uint8_t *address)
{
    const struct LFVStagingSlot *slot = &ring->slot[ring->current];

    return (uintptr_t)address - (uintptr_t)slot->memory < slot->size;
}

/*
 * Non-temporal stores. An ordinary one must first take the line from the cache of whichever core
 * wrote it last, which on a large machine halves the rate.
 */
void lfv_stage_plane(const LFVFormat *fmt, int plane, const LFVImage *dst, const LFVImage *src)
{
#ifdef __SSE2__
    const LFVExtent e = lfv_extent(fmt, plane, src->w, src->h);
    const int lines = e.bytes & ~63;

    for (int y = 0; y < e.h; y++) {
        const uint8_t *from = lfv_row(src, plane, y),
                      *next = lfv_row(src, plane, LFV_MIN(y + 1, e.h - 1));
        uint8_t *to = lfv_row(dst, plane, y);

        for (int x = 0; x < lines; x += 64) {
            __builtin_prefetch(next + x, 0, 2);
            for (int i = x; i < x + 64; i += 16)
                _mm_stream_si128((__m128i *)(to + i), _mm_loadu_si128((const __m128i *)(from + i)));
        }
        memcpy(to + lines, from + lines, e.bytes - lines);
    }
    _mm_sfence();
#else
    lfv_copy_plane(fmt, plane, dst, src);
#endif
}

static int queue_copy(const LFVDevice *dev, const LFVFormat *fmt, const LFVImage *dst,
                      const LFVImage *src, int to_device, LFVError *err)
{
    int ret = 0;

    for (int p = 0; ret >= 0 && p < fmt->nb_planes; p++) {
        const LFVExtent e = lfv_extent(fmt, p, src->w, src->h);
        /* Of each two addresses, the driver reads the one that the memory type names. */
        const CUDA_MEMCPY2D copy = {
            .srcMemoryType = to_device ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
            .srcHost = src->data[p],
            .srcDevice = (uintptr_t)src->data[p],
            .srcPitch = src->pitch[p],
            .dstMemoryType = to_device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST,
            .dstHost = dst->data[p],
            .dstDevice = (uintptr_t)dst->data[p],
            .dstPitch = dst->pitch[p],
            .WidthInBytes = e.bytes,
            .Height = e.h,
        };

        ret = LFV_CU(&dev->driver, err, cuMemcpy2DAsync, &copy, dev->stream);
    }
    return ret;
}

int lfv_staging_upload(const LFVStaging *ring, const LFVFormat *fmt, const LFVImage *dst,
                       const LFVImage *src, LFVError *err)
{
    const LFVDevice *dev = ring->device;
    int ret = lfv_device_enter(dev, err);

    return ret < 0 ? ret : lfv_device_leave(dev, queue_copy(dev, fmt, dst, src, 1, err), err);
}

int lfv_staging_done(LFVStaging *ring, LFVError *err)
{
    const LFVDevice *dev = ring->device;
    int ret = ring->caller_waits ? 0 : lfv_device_enter(dev, err);

    if (ret < 0 || ring->caller_waits)
        return ret;
    ret = LFV_CU(&dev->driver, err, cuEventRecord, ring->slot[ring->current].copied, dev->stream);
    return lfv_device_leave(dev, ret, err);
}

void lfv_staging_uninit(LFVStaging *ring)
{
    LFVDevice *dev = ring->device;
    LFVError ignored;

    if (dev && lfv_device_enter(dev, &ignored) >= 0) {
        dev->driver.cu->cuStreamSynchronize(dev->stream);
        for (int i = 0; i < LFV_COUNT(ring->slot); i++) {
            if (ring->slot[i].copied)
                dev->driver.cu->cuEventDestroy(ring->slot[i].copied);
            lfv_pinned_free(dev, ring->slot[i].memory);
        }
        lfv_device_leave(dev, 0, &ignored);
    }
    *ring = (LFVStaging){ 0 };
}

int lfv_download(LFVDevice *dev, const LFVFormat *fmt, const LFVImage *dst, const LFVImage *src,
                 LFVError *err)
{
    int ret = lfv_device_enter(dev, err);

    if (ret < 0)
        return ret;
    if ((ret = queue_copy(dev, fmt, dst, src, 0, err)) >= 0)
        ret = LFV_CU(&dev->driver, err, cuStreamSynchronize, dev->stream);
    return lfv_device_leave(dev, ret, err);
}
