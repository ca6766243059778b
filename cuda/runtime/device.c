/*
 * Loads the driver, and the kernels that suit a device.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "driver.h"

/* Values of CUresult that nv-codec-headers lacks. */
#define OUT_OF_MEMORY     2
#define INVALID_IMAGE     200
#define NO_BINARY_FOR_GPU 209
#define INVALID_SOURCE    300

/* All modules are built for the same GPUs, so any one tells what there is. */
extern const LFVKernelImage lfv_module_readback[];

typedef struct LFVModule {
    struct LFVModule *next;
    const LFVKernelImage *images;
    CUmodule handle;
} LFVModule;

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

/* Machine code runs within its major version, and PTX on anything later. Machine code wins. */
static const LFVKernelImage *best_image(const LFVDevice *dev, const LFVKernelImage *image,
                                        int only_ptx)
{
    const LFVKernelImage *best = NULL;

    for (; image->data; image++) {
        if (image->arch > dev->capability || (only_ptx && !image->is_ptx))
            continue;
        if (dev->variant.arch ? image->is_ptx && image->arch == dev->variant.arch
                              : image->is_ptx || image->arch / 10 == dev->capability / 10)
            if (!best || image->is_ptx <= best->is_ptx)
                best = image;
    }
    return best;
}

int lfv_device_force(LFVDevice *dev, const LFVVariant *variant)
{
    const LFVKernelImage *image;

    dev->variant = *variant;
    image = best_image(dev, lfv_module_readback, 0);
    dev->arch = image ? image->arch : 0;
    return image ? 0 : -1;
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
        for (const LFVModule *m = dev->modules; m; m = m->next)
            dev->driver.cu->cuModuleUnload(m->handle);
        if (dev->owns_context && dev->stream)
            dev->driver.cu->cuStreamDestroy(dev->stream);
        lfv_device_leave(dev, 0, &ignored);
    }
    while (dev->modules) {
        LFVModule *m = dev->modules;

        dev->modules = m->next;
        free(m);
    }
    if (dev->owns_context)
        dev->driver.cu->cuCtxDestroy(dev->context);
    cuda_free_functions(&dev->driver.cu);
    free(dev);
    *pdev = NULL;
}

static int refuse_kernels(const LFVDevice *dev, const char *cause, LFVError *err)
{
    int version = 0, oldest = lfv_module_readback[0].arch;

    if (!oldest)
        return lfv_fail(err, ENOSYS, "This build has no CUDA kernels; build with nvcc or clang");
    dev->driver.cu->cuDriverGetVersion(&version);
    return lfv_fail(err, ENOSYS,
                    "The kernels will not load on this GPU (compute capability %d.%d) with this "
                    "driver (CUDA %d.%d): %s. They need capability %d.%d or later, and a driver as "
                    "new as their compiler. Update the driver, or rebuild with "
                    "--with-kernels=clang, which serves older drivers and GPUs from 6.1",
                    dev->capability / 10, dev->capability % 10, version / 1000, version % 1000 / 10,
                    cause, oldest / 10, oldest % 10);
}

static int is_refusal_of_image(CUresult result)
{
    return (int)result == INVALID_IMAGE || (int)result == NO_BINARY_FOR_GPU ||
           (int)result == INVALID_SOURCE;
}

/* Puts the module at the head of the device's list. */
static int load_module(LFVDevice *dev, const LFVKernelImage *images, LFVError *err)
{
    const LFVKernelImage *image = best_image(dev, images, 0), *ptx = best_image(dev, images, 1);
    LFVModule *m;
    LFVError cause;
    CUresult result;
    int ret;

    if (!image)
        return refuse_kernels(dev, "the GPU is too old", err);
    if (!(m = malloc(sizeof(*m))))
        return lfv_fail(err, ENOMEM, "Out of memory");
    *m = (LFVModule){ .next = dev->modules, .images = images };
    result = dev->driver.cu->cuModuleLoadData(&m->handle, image->data);
    /* Some GPUs, such as a Jetson's, run no machine code but their own. */
    if (is_refusal_of_image(result) && ptx && ptx != image)
        result = dev->driver.cu->cuModuleLoadData(&m->handle, ptx->data);
    if ((ret = lfv_driver_check(&dev->driver, result, "cuModuleLoadData", &cause)) < 0) {
        free(m);
        return ret == -ENOMEM ? lfv_fail(err, ENOMEM, "%s", cause.text)
                              : refuse_kernels(dev, cause.text, err);
    }
    dev->modules = m;
    return 0;
}

int lfv_device_kernel(LFVDevice *dev, CUfunction *function, const LFVKernelImage *module,
                      const char *name, LFVError *err)
{
    int ret;

    for (const LFVModule *m = dev->modules; m; m = m->next)
        if (m->images == module)
            return LFV_CU(&dev->driver, err, cuModuleGetFunction, function, m->handle, name);
    ret = load_module(dev, module, err);
    return ret < 0 ? ret : lfv_device_kernel(dev, function, module, name, err);
}
