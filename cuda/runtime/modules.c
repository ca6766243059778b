/*
 * Loads the kernels that suit a device.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "driver.h"

/* Values of CUresult that nv-codec-headers lacks. */
#define INVALID_IMAGE     200
#define NO_BINARY_FOR_GPU 209
#define INVALID_SOURCE    300

/* All modules are built for the same GPUs, so any one tells what there is. */
extern const LFVKernelImage lfv_module_readback[];

typedef struct LFVModule {
    struct LFVModule *next;
    const LFVKernelImage *images;
    CUmodule handle;
    char *ptx; ///< what is left of that with only one kernel, or NULL if the module is whole
} LFVModule;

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

static const char *find_entry(const char *ptx, const char *name)
{
    static const char start[] = "\n.visible .entry ";

    for (; (ptx = strstr(ptx, start)); ptx++)
        if (!name || (!strncmp(ptx + strlen(start), name, strlen(name)) &&
                      ptx[strlen(start) + strlen(name)] == '('))
            break;
    return ptx;
}

/* The driver takes seconds to compile all kernels of a file, so it is given only the one that is
 * needed. */
static char *with_only_kernel(const char *ptx, const char *name)
{
    const char *wanted = find_entry(ptx, name);
    char *text = malloc(strlen(ptx) + 1), *end = text;

    if (!text)
        return NULL;
    for (const char *entry = ptx; (entry = find_entry(entry, NULL));) {
        /* Only the end of a function has a brace at the start of a line. */
        const char *after = strstr(entry, "\n}") + 2;
        const size_t kept = (entry == wanted ? after : entry) - ptx;

        memcpy(end, ptx, kept);
        end += kept;
        ptx = entry = after;
    }
    memcpy(end, ptx, strlen(ptx) + 1);
    return text;
}

/* A test that forces a variant goes on to use all kernels. */
static CUresult load_image(const LFVDevice *dev, LFVModule *m, const LFVKernelImage *image,
                           const char *name)
{
    if (image->is_ptx && !dev->variant.arch)
        m->ptx = with_only_kernel(image->data, name);
    return dev->driver.cu->cuModuleLoadData(&m->handle, m->ptx ? m->ptx : image->data);
}

/* Puts the module at the head of the device's list. */
static int load_module(LFVDevice *dev, const LFVKernelImage *images, const char *name,
                       LFVError *err)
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
    result = load_image(dev, m, image, name);
    /* Some GPUs, such as a Jetson's, run no machine code but their own. */
    if (is_refusal_of_image(result) && ptx && ptx != image)
        result = load_image(dev, m, ptx, name);
    if ((ret = lfv_driver_check(&dev->driver, result, "cuModuleLoadData", &cause)) < 0) {
        free(m->ptx);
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
    const LFVModule *m = dev->modules;
    int ret;

    while (m && (m->images != module || (m->ptx && !find_entry(m->ptx, name))))
        m = m->next;
    if (!m) {
        if ((ret = load_module(dev, module, name, err)) < 0)
            return ret;
        m = dev->modules;
    }
    assert(m);
    return LFV_CU(&dev->driver, err, cuModuleGetFunction, function, m->handle, name);
}

void lfv_device_free_modules(LFVDevice *dev, int is_current)
{
    while (dev->modules) {
        LFVModule *m = dev->modules;

        if (is_current)
            dev->driver.cu->cuModuleUnload(m->handle);
        dev->modules = m->next;
        free(m->ptx);
        free(m);
    }
}
