/* They are packed into bytes, which an executor can send to another process. */
#include "options.h"

#include <math.h>
#include <string.h>

/* As the library takes them, with 0 for no limit. */
typedef struct packed_options {
    int64_t threads, memory_limit;
    double time_limit, gap;
    uint64_t flags;
} packed_options;

/* None gives 0, and a number too large for a Py_ssize_t the largest. */
static bool read_positive(PyObject *given, const char *name, int64_t *number) {
    *number = 0;
    if (given == Py_None)
        return true;
    if (!PyIndex_Check(given)) {
        PyObject *type = PyObject_GetAttrString((PyObject *)Py_TYPE(given), "__name__");
        if (type)
            PyErr_Format(PyExc_TypeError, "%s must be an int, not %S", name, type);
        Py_XDECREF(type);
        return false;
    }
    *number = PyNumber_AsSsize_t(given, NULL);
    if (*number < 1 && !PyErr_Occurred())
        PyErr_Format(PyExc_ValueError, "%s must be at least 1, not %S", name, given);
    return *number >= 1;
}

static bool read_real(PyObject *given, double *real) {
    *real = PyFloat_AsDouble(given);
    return *real != -1 || !PyErr_Occurred();
}

static bool read_time_limit(PyObject *given, double *seconds) {
    if (given == Py_None)
        return true;
    PyObject *zero = PyLong_FromLong(0);
    int sound = zero ? PyObject_RichCompareBool(given, zero, Py_GE) : -1;
    Py_XDECREF(zero);
    if (sound == 0)
        PyErr_Format(PyExc_ValueError, "time_limit must not be negative or NaN, but is %S", given);
    if (sound != 1 || !read_real(given, seconds))
        return false;
    *seconds = fmax(*seconds, 1e-9);
    return true;
}

PyObject *core_options(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
    enum { THREADS, TIME_LIMIT, MEMORY_LIMIT, GAP, FLAGS, ARGUMENTS };
    packed_options packed = {0};
    (void)module;
    if (!has_arguments(count, ARGUMENTS) ||
        !read_time_limit(arguments[TIME_LIMIT], &packed.time_limit) ||
        !read_positive(arguments[THREADS], "threads", &packed.threads) ||
        !read_positive(arguments[MEMORY_LIMIT], "memory_limit", &packed.memory_limit) ||
        !read_real(arguments[GAP], &packed.gap))
        return NULL;
    packed.flags = PyLong_AsUnsignedLong(arguments[FLAGS]);
    return PyErr_Occurred() ? NULL
                            : PyBytes_FromStringAndSize((const char *)&packed, sizeof packed);
}

PyObject *core_positive(PyObject *module, PyObject *arguments) {
    PyObject *given = NULL;
    const char *name = NULL;
    int64_t number = 0;
    (void)module;
    if (!PyArg_ParseTuple(arguments, "Os", &given, &name) || !read_positive(given, name, &number))
        return NULL;
    return PyLong_FromLongLong(number);
}

bool read_options(PyObject *packed, pannier_options *options) {
    packed_options given;
    if (PyBytes_Size(packed) != sizeof given)
        return PyErr_Format(PyExc_TypeError, "these are not packed options");
    memcpy(&given, PyBytes_AsString(packed), sizeof given);
    /* The last two are kept back from the time limit, to make a Selection of each runner-up. They
     * are at least twice what that was measured to take. */
    *options =
        (pannier_options){.size = sizeof *options,
                          .threads = given.threads < INT32_MAX ? (int32_t)given.threads : INT32_MAX,
                          .time_limit = given.time_limit,
                          .memory_limit = (size_t)given.memory_limit,
                          .gap = given.gap,
                          .flags = given.flags,
                          .rank_seconds = 16e-6,
                          .rank_item_seconds = 0.3e-6};
#ifdef PN_ONE_THREAD
    if (options->threads > 1)
        return PyErr_WarnEx(PyExc_RuntimeWarning,
                            "pannier was built without OpenMP, and runs on one thread", 1) == 0;
#endif
    return true;
}
