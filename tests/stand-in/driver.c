/*
 * The stand-in's functions, built as libcuda.so.1.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cuda/runtime/driver.h"
#include "emulator.h"
#include "stand-in.h"

enum {
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    NO_DEVICE = 100,
    INVALID_CONTEXT = 201,
    NO_BINARY_FOR_GPU = 209,
    UNSUPPORTED_PTX = 222,
    NOT_FOUND = 500,
    LAUNCH_FAILED = 719,
    NOT_SUPPORTED = 801,
};

typedef struct Object {
    struct Object *next, *context;
    size_t size;
    int device;
    int goes_with_context;
    _Alignas(256) uint8_t data[];
} Object;

LFVStandIn lfv_stand_in;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Object *objects;
static _Thread_local Object *stack[64];
static _Thread_local int depth;

static const char *devices(void)
{
    const char *list = getenv("LFV_STAND_IN");

    return list ? list : "gg";
}

static int misuse(int error)
{
    lfv_stand_in.misuses++;
    return error;
}

static int count_call(const char *name)
{
    static atomic_int namesakes;
    const char *fail = getenv("LFV_STAND_IN_FAIL");
    size_t length = strlen(name);
    int named = fail && !strncmp(fail, name, length) && fail[length] == ':' &&
                ++namesakes == strtol(fail + length + 1, NULL, 10);

    if (++lfv_stand_in.calls != lfv_stand_in.fail_at && !named)
        return 0;
    lfv_stand_in.failed = name;
    return LAUNCH_FAILED;
}

#define CALL                      \
    do {                          \
        if (count_call(__func__)) \
            return LAUNCH_FAILED; \
    } while (0)

#define CALL_IN_CONTEXT                     \
    do {                                    \
        CALL;                               \
        if (!depth)                         \
            return misuse(INVALID_CONTEXT); \
    } while (0)

static Object *create(Object *context, size_t size)
{
    Object *o = NULL;

    if (posix_memalign((void **)&o, _Alignof(Object), sizeof(*o) + size))
        abort();
    /* A real driver's new memory is not zeroed either. */
    if (!lfv_stand_in.skips_kernels)
        memset(o->data, 0xA5, size);
    pthread_mutex_lock(&lock);
    *o = (Object){ .next = objects, .context = context, .size = size };
    objects = o;
    pthread_mutex_unlock(&lock);
    lfv_stand_in.objects++;
    lfv_stand_in.created++;
    return o;
}

/* Removes the object of this handle and, if it is a context, what is left in it. */
static int discard(const void *handle, const Object *context)
{
    int found = 0;

    pthread_mutex_lock(&lock);
    for (Object **link = &objects; *link;) {
        Object *o = *link;
        int orphan = o->context && o->context->data == handle;

        if (!orphan && (o->data != handle || o->context != context)) {
            link = &o->next;
            continue;
        }
        *link = o->next;
        found |= !orphan;
        lfv_stand_in.abandoned += orphan && !o->goes_with_context;
        lfv_stand_in.objects--;
        free(o);
    }
    pthread_mutex_unlock(&lock);
    return found ? 0 : misuse(INVALID_VALUE);
}

/* A release that is told to fail still releases, since its caller can do nothing more. */
static int release(const char *name, const void *handle)
{
    int error = depth ? discard(handle, stack[depth - 1]) : misuse(INVALID_CONTEXT);

    return count_call(name) ? LAUNCH_FAILED : error;
}

/* The object of the current context that holds an address. */
static AddressRange find_allocation(uint64_t at)
{
    AddressRange found = { 0 };

    pthread_mutex_lock(&lock);
    for (const Object *o = objects; o && !found.size; o = o->next)
        if (o->context == stack[depth - 1] && at - (uintptr_t)o->data < o->size)
            found = (AddressRange){ (uintptr_t)o->data, o->size };
    pthread_mutex_unlock(&lock);
    return found;
}

/* Whether these bytes lie in one object of the current context. */
static int owned(uintptr_t at, size_t size)
{
    const AddressRange range = find_allocation(at);

    return at - range.start + size <= range.size;
}

static char current_kind(void)
{
    return devices()[stack[depth - 1]->device];
}

static int capability(char kind)
{
    return kind == 'o' ? 35 : strchr("tx", kind) ? 75 : 90;
}

#define EXPORT(name, ...)  \
    int name(__VA_ARGS__); \
    int name(__VA_ARGS__)

EXPORT(cuInit, unsigned flags)
{
    CALL;
    return *devices() ? 0 : NO_DEVICE;
}

EXPORT(cuDriverGetVersion, int *version)
{
    *version = 12000;
    return 0;
}

EXPORT(cuGetErrorName, int error, const char **name)
{
    *name = "STAND_IN_ERROR";
    return 0;
}

EXPORT(cuGetErrorString, int error, const char **text)
{
    *text = error == OUT_OF_MEMORY ? "out of memory"
            : error == NO_DEVICE   ? "no CUDA-capable device is detected"
                                   : "simulated failure";
    return 0;
}

EXPORT(cuDeviceGetCount, int *count)
{
    CALL;
    *count = (int)strlen(devices());
    return 0;
}

EXPORT(cuDeviceGet, int *device, int index)
{
    CALL;
    *device = index;
    return index >= 0 && index < (int)strlen(devices()) ? 0 : INVALID_VALUE;
}

EXPORT(cuDeviceGetName, char *name, int size, int device)
{
    snprintf(name, size, "%s %d", devices()[device] == 't' ? "Stand-in RTX" : "Stand-in", device);
    return 0;
}

EXPORT(cuDeviceGetUuid, CUuuid *uuid, int device)
{
    memset(uuid, 0xA0 + device, sizeof(*uuid));
    return 0;
}

/* The bus runs the other way, as nvidia-smi's order may. */
EXPORT(cuDeviceGetPCIBusId, char *text, int size, int device)
{
    snprintf(text, size, "0000:%02X:00.0", 0x90 - device);
    return 0;
}

EXPORT(cuDeviceGetAttribute, int *value, int attribute, int device)
{
    CALL;
    *value = attribute == CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT ? 256 : 1;
    return 0;
}

EXPORT(cuDeviceComputeCapability, int *major, int *minor, int device)
{
    CALL;
    *major = capability(devices()[device]) / 10;
    *minor = capability(devices()[device]) % 10;
    return 0;
}

static Object *object_of(void *handle)
{
    return (Object *)((uint8_t *)handle - offsetof(Object, data));
}

static void push(Object *context)
{
    stack[depth++] = context;
    lfv_stand_in.depth++;
}

EXPORT(cuCtxCreate_v2, void **context, unsigned flags, int device)
{
    CALL;
    if (devices()[device] == 'b')
        return LAUNCH_FAILED;
    push(create(NULL, 0));
    stack[depth - 1]->device = device;
    *context = stack[depth - 1]->data;
    return 0;
}

/* It is never released. */
EXPORT(cuDevicePrimaryCtxRetain, void **context, int device)
{
    static void *primary[16];

    CALL;
    if (!primary[device]) {
        Object *created = create(NULL, 0);

        created->device = device;
        primary[device] = created->data;
    }
    *context = primary[device];
    return 0;
}

EXPORT(cuCtxDestroy_v2, void *context)
{
    return discard(context, NULL);
}

EXPORT(cuCtxPushCurrent_v2, void *context)
{
    CALL;
    push(object_of(context));
    return 0;
}

EXPORT(cuCtxPopCurrent_v2, void **context)
{
    if (!depth)
        return misuse(INVALID_CONTEXT);
    *context = stack[--depth]->data;
    lfv_stand_in.depth--;
    return count_call(__func__);
}

EXPORT(cuCtxGetCurrent, void **context)
{
    *context = depth ? stack[depth - 1]->data : NULL;
    return 0;
}

EXPORT(cuCtxGetDevice, int *device)
{
    CALL_IN_CONTEXT;
    *device = stack[depth - 1]->device;
    return 0;
}

EXPORT(cuMemGetInfo_v2, size_t *available, size_t *total)
{
    CALL_IN_CONTEXT;
    *available = *total = (size_t)1 << 32;
    pthread_mutex_lock(&lock);
    for (const Object *o = objects; o; o = o->next)
        *available -= LFV_MIN(*available, o->size);
    pthread_mutex_unlock(&lock);
    return 0;
}

/* Defines a pair of calls that make and release an object, whose handle is its memory. */
#define OBJECT(make, unmake, Extra, size, refusal)      \
    EXPORT(make, void **handle, Extra extra)            \
    {                                                   \
        CALL_IN_CONTEXT;                                \
        if ((refusal) != 0)                             \
            return refusal;                             \
        *handle = create(stack[depth - 1], size)->data; \
        return 0;                                       \
    }                                                   \
    EXPORT(unmake, void *handle)                        \
    {                                                   \
        return release(__func__, handle);               \
    }

static size_t counted(size_t size)
{
    lfv_stand_in.allocated += size;
    return size;
}

OBJECT(cuMemAlloc_v2, cuMemFree_v2, size_t, counted(extra),
       (current_kind() == 'm' ? OUT_OF_MEMORY : 0))
OBJECT(cuMemAllocHost_v2, cuMemFreeHost, size_t, extra, 0)
OBJECT(cuEventCreate, cuEventDestroy_v2, unsigned, 1, 0)

/* The one stream that is made without flags belongs to FFmpeg's device, which never destroys it. */
EXPORT(cuStreamCreate, void **handle, unsigned flags)
{
    Object *stream;

    CALL_IN_CONTEXT;
    stream = create(stack[depth - 1], 1);
    stream->goes_with_context = !flags;
    *handle = stream->data;
    return 0;
}

EXPORT(cuStreamDestroy_v2, void *handle)
{
    return release(__func__, handle);
}

static int check_handle(const void *handle)
{
    return owned((uintptr_t)handle, 1) ? 0 : misuse(INVALID_VALUE);
}

/* The handles 0, 1 and 2 are the default streams, which every context has. */
static int check_stream(void *stream)
{
    return (uintptr_t)stream <= 2 ? 0 : check_handle(stream);
}

typedef struct Function {
    char symbol[128];
    const EmulatedKernel *kernel; ///< NULL for one of FFmpeg's own
    int arch;
} Function;

typedef struct Module {
    const char *image;
    int arch, count;
    Function functions[64];
} Module;

static int is_machine_code(const char *image)
{
    return !strncmp(image, "\177ELF", 4);
}

static int arch_of(const char *image)
{
    static const char target[] = ".target sm_";
    const char *at = is_machine_code(image) ? NULL : strstr(image, target);

    return at ? (int)strtol(at + strlen(target), NULL, 10) : capability(current_kind());
}

EXPORT(cuModuleLoadData, Module **module, const char *image)
{
    CALL_IN_CONTEXT;
    if (current_kind() == 'd')
        return UNSUPPORTED_PTX;
    if (current_kind() == 'j' && is_machine_code(image))
        return NO_BINARY_FOR_GPU;
    *module = (Module *)create(stack[depth - 1], sizeof(Module))->data;
    **module = (Module){ .image = image, .arch = arch_of(image) };
    if (lfv_stand_in.on_load)
        lfv_stand_in.on_load(image);
    return 0;
}

EXPORT(cuModuleUnload, void *module)
{
    return release(__func__, module);
}

/* Names are checked against PTX, from which any machine code was made. */
EXPORT(cuModuleGetFunction, Function **function, Module *module, const char *name)
{
    char entry[sizeof((*function)->symbol) + 16];
    int i = 0;

    CALL_IN_CONTEXT;
    if (check_handle(module))
        return INVALID_VALUE;
    snprintf(entry, sizeof(entry), ".entry %s(", name);
    if (!is_machine_code(module->image) && !strstr(module->image, entry))
        return misuse(NOT_FOUND);
    while (i < module->count && strcmp(module->functions[i].symbol, name) != 0)
        i++;
    if (i == LFV_COUNT(module->functions))
        abort();
    *function = &module->functions[i];
    if (i == module->count) {
        module->functions[module->count++] =
            (Function){ .kernel = emulator_find(name), .arch = module->arch };
        snprintf((*function)->symbol, sizeof((*function)->symbol), "%s", name);
    }
    return 0;
}

EXPORT(cuLaunchKernel, const Function *function, unsigned gx, unsigned gy, unsigned gz, unsigned bx,
       unsigned by, unsigned bz, unsigned shared, void *stream, void **args, void **extra)
{
    CALL_IN_CONTEXT;
    lfv_stand_in.launches++;
    if (check_handle(function))
        return INVALID_VALUE;
    if (!function->kernel)
        return NOT_SUPPORTED;
    if (!gx || !gy || !gz || gy > 65535 || by * bz != 1 || !bx || bx % EMULATED_WARP ||
        (int)bx > function->kernel->max_threads || shared > EMULATED_MAX_SHARED)
        return misuse(INVALID_VALUE);
    if (lfv_stand_in.on_launch)
        lfv_stand_in.on_launch(function->symbol);
    if (!lfv_stand_in.skips_kernels && current_kind() != 'w')
        emulator_launch(&(EmulatedLaunch){ function->kernel, args[0], function->arch, gx, gy, gz,
                                           bx, shared, find_allocation });
    return 0;
}

EXPORT(cuLaunchKernelEx, const LFVLaunchConfig *c, void *function, void **args, void **extra)
{
    return cuLaunchKernel(function, c->grid[0], c->grid[1], c->grid[2], c->block[0], c->block[1],
                          c->block[2], c->shared, c->stream, args, extra);
}

EXPORT(cuEventRecord, void *event, void *stream)
{
    CALL_IN_CONTEXT;
    return check_handle(event);
}

EXPORT(cuEventSynchronize, void *event)
{
    CALL_IN_CONTEXT;
    lfv_stand_in.waits++;
    return check_handle(event);
}

EXPORT(cuStreamWaitEvent, void *stream, void *event, unsigned flags)
{
    CALL_IN_CONTEXT;
    return check_stream(stream) | check_handle(event);
}

EXPORT(cuEventElapsedTime, float *milliseconds, void *start, void *end)
{
    CALL_IN_CONTEXT;
    *milliseconds = 0.025f;
    return check_handle(start) | check_handle(end);
}

EXPORT(cuStreamSynchronize, void *stream)
{
    CALL_IN_CONTEXT;
    lfv_stand_in.waits++;
    return check_stream(stream);
}

EXPORT(cuMemsetD8Async, void *dst, unsigned char value, size_t size, void *stream)
{
    CALL_IN_CONTEXT;
    if (!owned((uintptr_t)dst, size))
        return misuse(INVALID_VALUE);
    memset(dst, value, size);
    return 0;
}

#define COPY(name, on_device)                             \
    EXPORT(name, void *dst, const void *src, size_t size) \
    {                                                     \
        CALL_IN_CONTEXT;                                  \
        if (!owned((uintptr_t)(on_device), size))         \
            return misuse(INVALID_VALUE);                 \
        memcpy(dst, src, size);                           \
        return 0;                                         \
    }

COPY(cuMemcpyHtoDAsync_v2, dst)
COPY(cuMemcpyDtoDAsync_v2, dst)
COPY(cuMemcpyDtoH_v2, src)

EXPORT(cuMemcpy2DAsync_v2, const CUDA_MEMCPY2D *c, void *stream)
{
    int from_device = c->srcMemoryType == CU_MEMORYTYPE_DEVICE,
        to_device = c->dstMemoryType == CU_MEMORYTYPE_DEVICE;
    const uint8_t *src = from_device ? (const void *)(uintptr_t)c->srcDevice : c->srcHost;
    uint8_t *dst = to_device ? (void *)(uintptr_t)c->dstDevice : c->dstHost;

    CALL_IN_CONTEXT;
    if (c->WidthInBytes > LFV_MIN(c->srcPitch, c->dstPitch) ||
        LFV_MAX(c->srcPitch, c->dstPitch) > INT32_MAX ||
        (from_device && !owned(c->srcDevice, (c->Height - 1) * c->srcPitch + c->WidthInBytes)) ||
        (to_device && !owned(c->dstDevice, (c->Height - 1) * c->dstPitch + c->WidthInBytes)))
        return misuse(INVALID_VALUE);
    for (size_t y = 0; y < c->Height; y++)
        memcpy(dst + y * c->dstPitch, src + y * c->srcPitch, c->WidthInBytes);
    return 0;
}
