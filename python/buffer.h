/* The buffer protocol, for a module that keeps to the stable ABI of Python 3.10.
 *
 * Py_buffer and its functions joined that ABI in 3.11, unchanged. So the struct and the slots that
 * fill and release it are the same in every version, and 3.10 only hides their declarations. Once
 * 3.10 is dropped, PyObject_GetBuffer and PyBuffer_Release replace this file. */
#ifndef BUFFER_H
#define BUFFER_H

#include <Python.h>

#include <stdbool.h>

/* Py_buffer. */
typedef struct buffer {
    void *buf;
    PyObject *obj;
    Py_ssize_t len, itemsize;
    int readonly, ndim;
    char *format;                /* NULL for unsigned bytes */
    Py_ssize_t *shape, *strides; /* strides may be NULL for contiguous memory */
    Py_ssize_t *suboffsets;
    void *internal;
} buffer;

enum {
    SLOT_GET_BUFFER = 1,     /* Py_bf_getbuffer */
    SLOT_RELEASE_BUFFER = 2, /* Py_bf_releasebuffer */
    STRIDES_AND_FORMAT = 28  /* PyBUF_RECORDS_RO */
};

typedef int get_function(PyObject *exporter, buffer *view, int flags);
typedef void release_function(PyObject *exporter, buffer *view);

/* Returns false if the object has no buffers, or with an exception set if it refuses one. */
static inline bool get_buffer(PyObject *exporter, buffer *view) {
    get_function *get =
        __extension__(get_function *) PyType_GetSlot(Py_TYPE(exporter), SLOT_GET_BUFFER);
    return get && get(exporter, view, STRIDES_AND_FORMAT) == 0;
}

static inline void release_buffer(buffer *view) {
    if (!view->obj)
        return;
    release_function *release =
        __extension__(release_function *) PyType_GetSlot(Py_TYPE(view->obj), SLOT_RELEASE_BUFFER);
    if (release)
        release(view->obj, view);
    Py_CLEAR(view->obj);
}

#endif
