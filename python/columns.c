/* Packs a column as a tuple: its kind, which _numbers.py lists; its bytes; and None. In columns
 * that Python packs, the third may be a list of the caller's Decimals. */
#include "columns.h"

#include "members.h"
#include "short_decimals.h"

#include <math.h>
#include <pannier.h>
#include <string.h>

static bool are_whole(const double *reals, size_t n) {
    size_t i = 0;
    while (i < n && fabs(reals[i]) <= 0x1p53 && reals[i] == floor(reals[i]))
        i++;
    return i == n;
}

/* NULL, with no exception, if some double is not short. */
static PyObject *short_decimals_of(const double *reals, size_t n) {
    PyObject *decimals = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(n * sizeof(pannier_decimal)));
    if (decimals && !find_short_decimals(reals, n, (pannier_decimal *)PyBytes_AsString(decimals)))
        Py_CLEAR(decimals);
    return decimals;
}

/* Narrow floats become the doubles that print as they do, if all of them are short enough. */
static bool widen(const members *read) {
    double *wide = PyMem_Malloc(read->n * sizeof *wide);
    if (!wide)
        return PyErr_NoMemory();
    if (widen_as_printed(read->at, read->n, read->width, wide))
        memcpy(read->at, wide, read->n * sizeof *wide);
    PyMem_Free(wide);
    return !PyErr_Occurred();
}

/* Takes over the bytes. */
static PyObject *column_of_kind(int kind, PyObject *bytes) {
    PyObject *letter = PyUnicode_FromOrdinal(kind);
    PyObject *packed = letter ? PyTuple_Pack(3, letter, bytes, Py_None) : NULL;
    Py_XDECREF(letter);
    Py_DECREF(bytes);
    return packed;
}

PyObject *pack_column(const module_state *state, PyObject *given, bool binary) {
    members read;
    if (!read_members(state, given, false, &read))
        return NULL;
    /* Whole floats mean the same either way. */
    if (!read.real || binary || are_whole(read.at, read.n))
        return column_of_kind(read.real ? 'd' : 'q', read.bytes);
    PyObject *decimals =
        read.width == sizeof(double) || widen(&read) ? short_decimals_of(read.at, read.n) : NULL;
    if (!decimals && !PyErr_Occurred())
        return column_of_kind('d', read.bytes);
    Py_DECREF(read.bytes);
    return decimals ? column_of_kind('f', decimals) : NULL;
}

PyObject *core_column(PyObject *module, PyObject *arguments) {
    PyObject *given = NULL;
    int binary = 0;
    if (!PyArg_ParseTuple(arguments, "Op", &given, &binary))
        return NULL;
    return or_none(pack_column(PyModule_GetState(module), given, binary));
}

PyObject *repeat_whole(int64_t whole, Py_ssize_t n) {
    PyObject *one = PyBytes_FromStringAndSize((const char *)&whole, sizeof whole);
    PyObject *all = one ? PySequence_Repeat(one, n) : NULL;
    Py_XDECREF(one);
    return all ? column_of_kind('q', all) : NULL;
}

/* Makes them integers in place. Returns false unless each is whole and not negative. */
static bool make_counts(const members *read) {
    for (size_t i = 0; read->real && i < read->n; i++) {
        double real = ((double *)read->at)[i];
        if (!(real >= 0 && real == floor(real)))
            return false;
        int64_t count = real < 0x1p63 ? (int64_t)real : PANNIER_UNLIMITED;
        memcpy((int64_t *)read->at + i, &count, sizeof count);
    }
    int64_t signs = 0;
    for (size_t i = 0; i < read->n; i++)
        signs |= ((int64_t *)read->at)[i];
    return signs >= 0;
}

PyObject *pack_counts(const module_state *state, PyObject *given, bool none_is_infinite) {
    members read;
    if (read_members(state, given, none_is_infinite, &read) && !make_counts(&read))
        Py_CLEAR(read.bytes);
    return read.bytes;
}

PyObject *core_counts(PyObject *module, PyObject *arguments) {
    PyObject *given = NULL;
    int none_is_infinite = 0;
    if (!PyArg_ParseTuple(arguments, "Op", &given, &none_is_infinite))
        return NULL;
    return or_none(pack_counts(PyModule_GetState(module), given, none_is_infinite));
}

PyObject *core_short_decimals(PyObject *module, PyObject *reals) {
    char *bytes = NULL;
    Py_ssize_t size = 0;
    (void)module;
    if (PyBytes_AsStringAndSize(reals, &bytes, &size) != 0)
        return NULL;
    size_t n = (size_t)size / sizeof(double);
    /* Whole numbers are short, and need no decimals: they get empty bytes. */
    return or_none(short_decimals_of((double *)bytes, are_whole((double *)bytes, n) ? 0 : n));
}

PyObject *core_widened(PyObject *module, PyObject *arguments) {
    double narrow = 0;
    double wide = 0;
    Py_ssize_t width = 0;
    (void)module;
    if (!PyArg_ParseTuple(arguments, "dn", &narrow, &width))
        return NULL;
    bool found = widen_as_printed(&narrow, 1, (size_t)width, &wide);
    return or_none(found ? PyFloat_FromDouble(wide) : NULL);
}
