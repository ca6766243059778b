/*
 * CUDA devices in the primary context, which is where PyTorch and CuPy keep their arrays.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "core.h"

/* A driver that is missing becomes an exception, and is not printed. */
#define FFNV_LOG_FUNC(...)
#define FFNV_DEBUG_LOG_FUNC(...)
#include <ffnvcodec/dynlink_loader.h>

#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>

#define CAPSULE "lavfi_vision.gpu"

/* The driver is loaded once, and stays. */
static CudaFunctions *cu;
static CUresult (*synchronize_context)(void);

static PyObject *cuda_result(CUresult status)
{
    const char *text = "an unknown error of CUDA";

    if (status == CUDA_SUCCESS)
        Py_RETURN_NONE;
    cu->cuGetErrorString(status, &text);
    PyErr_SetString(PyExc_OSError, text);
    return NULL;
}

int core_to_gpu(PyObject *object, void *device)
{
    *(AVBufferRef **)device = object == Py_None ? NULL : PyCapsule_GetPointer(object, CAPSULE);
    return object == Py_None || *(AVBufferRef **)device;
}

static AVCUDADeviceContext *context_of(const AVBufferRef *device)
{
    return ((const AVHWDeviceContext *)device->data)->hwctx;
}

static void free_capsule(PyObject *capsule)
{
    AVBufferRef *device = PyCapsule_GetPointer(capsule, CAPSULE);

    av_buffer_unref(&device);
}

static void destroy_stream(AVHWDeviceContext *device)
{
    CUcontext unused;

    cu->cuCtxPushCurrent(((AVCUDADeviceContext *)device->hwctx)->cuda_ctx);
    cu->cuStreamDestroy(device->user_opaque);
    cu->cuCtxPopCurrent(&unused);
}

/* The context is never released, which spares each later graph its start. */
static CUresult enter_gpu(AVHWDeviceContext *device, int index, int makes_stream)
{
    AVCUDADeviceContext *cuda = device->hwctx;
    CUcontext unused;
    CUresult status;
    CUdevice id;

    if ((status = cu->cuInit(0)) || (status = cu->cuDeviceGet(&id, index)) ||
        (status = cu->cuDevicePrimaryCtxRetain(&cuda->cuda_ctx, id)) || !makes_stream ||
        (status = cu->cuCtxPushCurrent(cuda->cuda_ctx)))
        return status;
    if (!(status = cu->cuStreamCreate(&cuda->stream, CU_STREAM_NON_BLOCKING))) {
        device->user_opaque = cuda->stream;
        device->free = destroy_stream;
    }
    cu->cuCtxPopCurrent(&unused);
    return status;
}

static PyObject *open_gpu(PyObject *module, PyObject *args)
{
    AVBufferRef *device;
    PyObject *capsule;
    long long stream;
    CUresult status;
    int index, ret;

    if (!PyArg_ParseTuple(args, "iL", &index, &stream))
        return NULL;
    if (!cu && cuda_load_functions(&cu, NULL) < 0)
        return PyErr_Format(PyExc_OSError, "NVIDIA's driver, libcuda.so.1, cannot be loaded");
    synchronize_context = dlsym(cu->lib, "cuCtxSynchronize");
    if (!(device = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA)))
        return PyErr_NoMemory();
    context_of(device)->stream = (CUstream)(intptr_t)stream;
    WITHOUT_GIL(status = enter_gpu((AVHWDeviceContext *)device->data, index, stream < 0));
    ret = status ? 0 : av_hwdevice_ctx_init(device);
    capsule = status    ? cuda_result(status)
              : ret < 0 ? core_result(ret)
                        : PyCapsule_New(device, CAPSULE, free_capsule);
    if (!capsule) {
        av_buffer_unref(&device);
        return NULL;
    }
    return Py_BuildValue("NL", capsule, (long long)(intptr_t)context_of(device)->stream);
}

static CUresult join_streams(CUstream waiter, CUstream stream)
{
    CUevent event;
    CUresult status = cu->cuEventCreate(&event, CU_EVENT_DISABLE_TIMING);

    if (status)
        return status;
    if (!(status = cu->cuEventRecord(event, stream)))
        status = cu->cuStreamWaitEvent(waiter, event, 0);
    cu->cuEventDestroy(event);
    return status;
}

static CUresult wait_in_context(CUcontext context, intptr_t waiter, intptr_t stream)
{
    CUresult status = cu->cuCtxPushCurrent(context);

    if (status)
        return status;
    status = stream < 0   ? synchronize_context()
             : waiter < 0 ? cu->cuStreamSynchronize((CUstream)stream)
                          : join_streams((CUstream)waiter, (CUstream)stream);
    cu->cuCtxPopCurrent(&context);
    return status;
}

static PyObject *gpu_wait(PyObject *module, PyObject *args)
{
    long long waiter, stream;
    AVBufferRef *device;
    CUresult status;

    if (!PyArg_ParseTuple(args, "O&LL", core_to_gpu, &device, &waiter, &stream))
        return NULL;
    WITHOUT_GIL(status = wait_in_context(context_of(device)->cuda_ctx, waiter, stream));
    return cuda_result(status);
}

PyMethodDef core_gpu_functions[] = {
    { "open_gpu", open_gpu, METH_VARARGS },
    { "gpu_wait", gpu_wait, METH_VARARGS },
    { NULL },
};
