/*
 * A stream beside the graph's.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "side_stream.h"
#include "driver.h"

int lfv_side_stream_open(LFVSideStream *side, LFVDevice *dev, LFVError *err)
{
    int ret = lfv_device_enter(dev, err);

    *side = (LFVSideStream){ .device = dev, .main = dev->stream };
    if (ret < 0)
        return ret;
    ret = LFV_CU(&dev->driver, err, cuStreamCreate, (CUstream *)&side->stream,
                 CU_STREAM_NON_BLOCKING);
    if (ret >= 0) {
        dev->stream = side->stream;
        ret = LFV_CU(&dev->driver, err, cuEventCreate, (CUevent *)&side->event,
                     CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING);
    }
    return lfv_device_leave(dev, ret, err);
}

void lfv_side_stream_close(LFVSideStream *side)
{
    LFVDevice *dev = side->device;
    LFVError ignored;

    if (!dev)
        return;
    if (side->stream && lfv_device_enter(dev, &ignored) >= 0) {
        if (side->event)
            dev->driver.cu->cuEventDestroy(side->event);
        dev->driver.cu->cuStreamDestroy(side->stream);
        lfv_device_leave(dev, 0, &ignored);
    }
    dev->stream = side->main;
    *side = (LFVSideStream){ 0 };
}

int lfv_side_stream_begin(LFVSideStream *side, LFVError *err)
{
    const LFVDevice *dev = side->device;
    int ret = lfv_device_enter(dev, err);

    if (ret < 0)
        return ret;
    if ((ret = LFV_CU(&dev->driver, err, cuEventRecord, side->event, side->main)) >= 0)
        ret = LFV_CU(&dev->driver, err, cuStreamWaitEvent, side->stream, side->event, 0);
    return lfv_device_leave(dev, ret, err);
}

int lfv_side_stream_end(LFVSideStream *side, LFVError *err)
{
    const LFVDevice *dev = side->device;
    int ret = lfv_device_enter(dev, err);

    if (ret < 0)
        return ret;
    if ((ret = LFV_CU(&dev->driver, err, cuEventRecord, side->event, side->stream)) >= 0)
        ret = LFV_CU(&dev->driver, err, cuEventSynchronize, side->event);
    return lfv_device_leave(dev, ret, err);
}
