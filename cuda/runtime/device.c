/*
 * Loads the driver, and opens a device.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "driver.h"

/* A value of CUresult that nv-codec-headers lacks. */
#define OUT_OF_MEMORY 2

int lfv_driver_load(LFVDriver *driver, LFVError *err)
{
    LFVError cause = { "Out of memory" };

    *driver = (LFVDriver){ 0 };
    if (cuda_load_functions(&driver->cu, &cause) < 0)
        return lfv_fail(err, ENODEV, "No usable NVIDIA driver: %.*s",
                        (int)strcspn(cause.text, "\n"), cause.text);
    /* Every driver that has the table above has the first four of these. */
    *(void **)&driver->cuMemAllocHost = dlsym(driver->cu->lib, "cuMemAllocHost_v2");
    *(void **)&driver->cuMemFreeHost = dlsym(driver->cu->lib, "cuMemFreeHost");
    *(void **)&driver->cuMemGetInfo = dlsym(driver->cu->lib, "cuMemGetInfo_v2");
    *(void **)&driver->cuEventElapsedTime = dlsym(driver->cu->lib, "cuEventElapsedTime");
    *(void **)&driver->cuLaunchKernelEx = dlsym(driver->cu->lib, "cuLaunchKernelEx");
    return 0;
}

int lfv_driver_check(const LFVDriver *driver, CUresult result, const char *call, LFVError *err)
{
    const char *name = NULL, *text = NULL;

    if (result == CUDA_SUCCESS)
        return 0;
    driver->cu->cuGetErrorName(result, &name);
    driver->cu->cuGetErrorString(result, &text);
    return lfv_fail(err, (int)result == OUT_OF_MEMORY ? ENOMEM : EIO, "%s failed: %s (%s)", call,
                    text ? text : "unknown error", name ? name : "no name");
}

int lfv_device_enter(const LFVDevice *dev, LFVError *err)
{
    return LFV_CU(&dev->driver, err, cuCtxPushCurrent, dev->context);
}

int lfv_device_leave(const LFVDevice *dev, int ret, LFVError *err)
{
    CUcontext popped;
    CUresult result = dev->driver.cu->cuCtxPopCurrent(&popped);

    return ret < 0 ? ret : lfv_driver_check(&dev->driver, result, "cuCtxPopCurrent", err);
}

/* No attribute tells that the GTX 16 series and its kin of compute capability 7.5 have none. */
static int has_tensor_cores(int capability, const char *name)
{
    if (capability != 75)
        return capability > 75;
    return strstr(name, "RTX") || strstr(name, "Tesla") || strstr(name, "GRID") ||
           strstr(name, "T4G");
}

static int identify(LFVDevice *dev, LFVError *err)
{
    const LFVDriver *driver = &dev->driver;
    int major = 0, minor = 0, ret;
    char name[256] = "";
    CUdevice id;

    if ((ret = lfv_device_enter(dev, err)) < 0)
        return ret;
    if ((ret = LFV_CU(driver, err, cuCtxGetDevice, &id)) >= 0 &&
        (ret = LFV_CU(driver, err, cuDeviceGetName, name, sizeof(name), id)) >= 0)
        ret = LFV_CU(driver, err, cuDeviceComputeCapability, &major, &minor, id);
    dev->capability = 10 * major + minor;
    dev->has_tensor_cores = has_tensor_cores(dev->capability, name);
    lfv_device_force(dev, &(LFVVariant){ 0 });
    return lfv_device_leave(dev, ret, err);
}

static int new_device(LFVDevice **dev, LFVError *err)
{
    *dev = calloc(1, sizeof(**dev));
    if (!*dev) {
        lfv_fail(err, ENOMEM, "Out of memory");
        return -ENOMEM;
    }
    return lfv_driver_load(&(*dev)->driver, err);
}

int lfv_device_attach(LFVDevice **dev, void *context, void *stream, LFVError *err)
{
    int ret = new_device(dev, err);

    if (ret >= 0) {
        (*dev)->context = context;
        (*dev)->stream = stream;
        ret = identify(*dev, err);
    }
    if (ret < 0)
        lfv_device_free(dev);
    return ret;
}

static int make_context(LFVDevice *dev, int index, LFVError *err)
{
    const LFVDriver *driver = &dev->driver;
    CUdevice id;
    int ret;

    if ((ret = LFV_CU(driver, err, cuInit, 0)) < 0 ||
        (ret = LFV_CU(driver, err, cuDeviceGet, &id, index)) < 0 ||
        (ret = LFV_CU(driver, err, cuCtxCreate, &dev->context, 0, id)) < 0)
        return ret;
    dev->owns_context = 1;
    ret = LFV_CU(driver, err, cuStreamCreate, &dev->stream, CU_STREAM_NON_BLOCKING);
    return lfv_device_leave(dev, ret, err);
}

int lfv_device_open(LFVDevice **dev, int index, LFVError *err)
{
    int ret;

    if ((ret = new_device(dev, err)) < 0 || (ret = make_context(*dev, index, err)) < 0 ||
        (ret = identify(*dev, err)) < 0)
        lfv_device_free(dev);
    return ret;
}

int lfv_device_new_stream(const LFVDevice *dev, void **stream, LFVError *err)
{
    const int ret = lfv_device_enter(dev, err);

    if (ret < 0)
        return ret;
    return lfv_device_leave(dev, LFV_CU(&dev->driver, err, cuStreamCreate, (CUstream *)stream, 0),
                            err);
}

void lfv_device_free(LFVDevice **pdev)
{
    LFVDevice *dev = *pdev;
    LFVError ignored;

    if (!dev)
        return;
    if (dev->context && lfv_device_enter(dev, &ignored) >= 0) {
        if (dev->owns_context && dev->stream)
            dev->driver.cu->cuStreamDestroy(dev->stream);
        lfv_device_free_modules(dev, 1);
        lfv_device_leave(dev, 0, &ignored);
    }
    lfv_device_free_modules(dev, 0);
    if (dev->owns_context)
        dev->driver.cu->cuCtxDestroy(dev->context);
    cuda_free_functions(&dev->driver.cu);
    free(dev);
    *pdev = NULL;
}
