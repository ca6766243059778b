/*
 * Pinned memory, and copies to and from it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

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

int lfv_staging_upload(LFVStaging *ring, const LFVFormat *fmt, const LFVImage *dst,
                       const LFVImage *src, LFVError *err)
{
    const LFVDevice *dev = ring->device;
    int ret = lfv_device_enter(dev, err);

    if (ret < 0)
        return ret;
    if ((ret = queue_copy(dev, fmt, dst, src, 1, err)) >= 0 && !ring->caller_waits)
        ret =
            LFV_CU(&dev->driver, err, cuEventRecord, ring->slot[ring->current].copied, dev->stream);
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
