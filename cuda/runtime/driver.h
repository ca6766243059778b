/*
 * The CUDA driver, and the state of a device.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_RUNTIME_DRIVER_H
#define LFV_CUDA_RUNTIME_DRIVER_H

#include <ffnvcodec/dynlink_cuda.h>

#include "vision/base/error.h"

/* The loader reports through our messages, and never prints. */
#define FFNV_LOG_FUNC(err, format, ...)       lfv_fail(err, 0, format, __VA_ARGS__)
#define FFNV_DEBUG_LOG_FUNC(err, format, ...) ((void)0)
#include <ffnvcodec/dynlink_loader.h>

#include "device.h"

/** CUlaunchAttribute and CUlaunchConfig, which nv-codec-headers lacks. */
typedef struct LFVLaunchAttribute {
    int id;
    _Alignas(8) int value[16];
} LFVLaunchAttribute;

typedef struct LFVLaunchConfig {
    unsigned grid[3], block[3], shared;
    CUstream stream;
    LFVLaunchAttribute *attributes;
    unsigned nb_attributes;
} LFVLaunchConfig;

typedef struct LFVDriver {
    CudaFunctions *cu;
    /* What that table lacks. */
    CUresult(CUDAAPI *cuMemAllocHost)(void **memory, size_t size);
    CUresult(CUDAAPI *cuMemFreeHost)(void *memory);
    CUresult(CUDAAPI *cuMemGetInfo)(size_t *available, size_t *total);
    CUresult(CUDAAPI *cuEventElapsedTime)(float *milliseconds, CUevent start, CUevent end);
    /** NULL before CUDA 11.8. */
    CUresult(CUDAAPI *cuLaunchKernelEx)(const LFVLaunchConfig *config, CUfunction function,
                                        void **args, void **extra);
} LFVDriver;

/** One compiled form of a .cu file. A module is an array of them that ends with zeros. */
typedef struct LFVKernelImage {
    const void *data;
    int32_t arch;
    int32_t is_ptx;
} LFVKernelImage;

struct LFVDevice {
    LFVDriver driver;
    CUcontext context;
    CUstream stream;
    int owns_context;
    int capability;       ///< of the GPU, times ten
    int arch;             ///< of the kernels that it runs
    int has_tensor_cores; ///< for 8-bit integers
    LFVVariant variant;
    struct LFVModule *modules; ///< those that have been loaded
};

static inline int lfv_device_may_use_mma(const LFVDevice *device)
{
    return device->arch >= 75 && device->has_tensor_cores && !device->variant.no_mma;
}

int lfv_driver_load(LFVDriver *driver, LFVError *err);

/** Turns the result of a driver call into 0, or into an error that names the call. */
int lfv_driver_check(const LFVDriver *driver, CUresult result, const char *call, LFVError *err);

/** Calls a function of nv-codec-headers' table, or one of ours. */
#define LFV_CU(driver, err, function, ...) \
    lfv_driver_check(driver, (driver)->cu->function(__VA_ARGS__), #function, err)
#define LFV_CU_EXTRA(driver, err, function, ...) \
    lfv_driver_check(driver, (driver)->function(__VA_ARGS__), #function, err)

/** Makes the device's context current. After a success, lfv_device_leave() must follow. */
int lfv_device_enter(const LFVDevice *device, LFVError *err);

/** Returns ret if that is an error already. */
int lfv_device_leave(const LFVDevice *device, int ret, LFVError *err);

/** Finds a kernel, and loads its module if need be. The context must be current. */
int lfv_device_kernel(LFVDevice *device, CUfunction *function, const LFVKernelImage *module,
                      const char *name, LFVError *err);

/** @param is_current whether the context is, without which only the host's memory can be freed */
void lfv_device_free_modules(LFVDevice *device, int is_current);

#endif /* LFV_CUDA_RUNTIME_DRIVER_H */
