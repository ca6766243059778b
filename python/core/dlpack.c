/*
 * Reads and makes the capsules of DLPack, with and without a version. The structures are its ABI.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "core.h"

#include <libavutil/mem.h>

#define PLAIN_NAME     "dltensor"
#define VERSIONED_NAME "dltensor_versioned"
#define READ_ONLY      1
#define MAX_AXES       3

typedef struct Tensor {
    uint8_t *data;
    int32_t device_type, device_index;
    int32_t nb_axes;
    uint8_t type_code, bits;
    uint16_t lanes;
    int64_t *shape, *strides; ///< strides count elements, and are NULL for C order
    uint64_t byte_offset;
} Tensor;

typedef struct Plain {
    Tensor tensor;
    void *context;
    void (*deleter)(struct Plain *self);
} Plain;

typedef struct Versioned {
    uint32_t major, minor;
    void *context;
    void (*deleter)(struct Versioned *self);
    uint64_t flags;
    Tensor tensor;
} Versioned;

typedef struct Export {
    union {
        Plain plain;
        Versioned versioned;
    };
    PyObject *owner;
    int64_t shape[MAX_AXES], strides[MAX_AXES];
} Export;

static PyObject *to_tuple(const int64_t *numbers, int count)
{
    PyObject *tuple = numbers || !count ? PyTuple_New(count) : Py_NewRef(Py_None);

    for (int i = 0; tuple && numbers && i < count; i++) {
        PyObject *number = PyLong_FromLongLong(numbers[i]);

        if (!number || PyTuple_SetItem(tuple, i, number) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

/* The capsule is not consumed, so its memory lasts as long as it does. */
static PyObject *read_tensor(PyObject *module, PyObject *capsule)
{
    const int is_versioned = PyCapsule_IsValid(capsule, VERSIONED_NAME);
    const void *managed = PyCapsule_GetPointer(capsule, is_versioned ? VERSIONED_NAME : PLAIN_NAME);
    const Tensor *t;

    if (!managed)
        return NULL;
    if (is_versioned && ((const Versioned *)managed)->major != 1)
        return PyErr_Format(PyExc_BufferError, "the array has a DLPack version other than 1");
    t = is_versioned ? &((const Versioned *)managed)->tensor : &((const Plain *)managed)->tensor;
    return Py_BuildValue("KiiNN", (unsigned long long)(uintptr_t)t->data + t->byte_offset,
                         t->type_code, t->bits * t->lanes, to_tuple(t->shape, t->nb_axes),
                         to_tuple(t->strides, t->nb_axes));
}

static void free_export(Export *export)
{
    core_release(export->owner, NULL);
    av_free(export);
}

static void delete_plain(Plain *self)
{
    free_export(self->context);
}

static void delete_versioned(Versioned *self)
{
    free_export(self->context);
}

/* A consumer renames the capsule, and then calls the deleter itself. */
static void free_unconsumed(PyObject *capsule)
{
    if (PyCapsule_IsValid(capsule, PLAIN_NAME) || PyCapsule_IsValid(capsule, VERSIONED_NAME))
        free_export(PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule)));
}

static PyObject *make_tensor(PyObject *module, PyObject *args)
{
    long long shape[MAX_AXES], strides[MAX_AXES];
    unsigned long long address;
    int is_read_only, is_versioned;
    Tensor t = { .lanes = 1 };
    PyObject *owner, *capsule;
    Export *export;

    if (!PyArg_ParseTuple(args, "OK(ii)bb(LLL)(LLL)pp", &owner, &address, &t.device_type,
                          &t.device_index, &t.type_code, &t.bits, &shape[0], &shape[1], &shape[2],
                          &strides[0], &strides[1], &strides[2], &is_read_only, &is_versioned))
        return NULL;
    if (!(export = av_mallocz(sizeof(*export))))
        return PyErr_NoMemory();
    for (int i = 0; i < MAX_AXES; i++) {
        export->shape[i] = shape[i];
        export->strides[i] = strides[i];
    }
    t.data = (uint8_t *)(uintptr_t)address;
    t.nb_axes = shape[2] > 1 ? 3 : 2;
    t.shape = export->shape;
    t.strides = export->strides;
    if (is_versioned)
        export->versioned =
            (Versioned){ 1, 0, export, delete_versioned, is_read_only * READ_ONLY, t };
    else
        export->plain = (Plain){ t, export, delete_plain };
    export->owner = Py_NewRef(owner);
    capsule = PyCapsule_New(export, is_versioned ? VERSIONED_NAME : PLAIN_NAME, free_unconsumed);
    if (!capsule)
        free_export(export);
    return capsule;
}

PyMethodDef core_dlpack_functions[] = {
    { "read_tensor", read_tensor, METH_O },
    { "make_tensor", make_tensor, METH_VARARGS },
    { NULL },
};
