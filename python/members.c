/* An array is read through the buffer protocol, and a list or a tuple one object at a time.
 *
 * Even an array of int64 is copied, so that no other thread can change what the library reads
 * without the GIL. No buffer is held during a solve. */
#include "members.h"

#include "buffer.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

static bool allocate(members *read) {
    if (read->n > PY_SSIZE_T_MAX / sizeof(int64_t)) /* a broadcast array may be that long */
        return PyErr_NoMemory();
    read->bytes = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(read->n * sizeof(int64_t)));
    read->at = read->bytes ? PyBytes_AsString(read->bytes) : NULL;
    return read->bytes;
}

/* An array's type, from its format in the syntax of the struct module. */
typedef struct element {
    enum { OTHER, BOOLEAN, SIGNED, UNSIGNED, FLOATING } family;
    bool swapped; /* its byte order is not this machine's */
} element;

static element element_of(const char *format) {
    element type = {.family = OTHER};
    if (*format && strchr("@=<>!", *format)) {
        type.swapped = PY_LITTLE_ENDIAN ? *format == '>' || *format == '!' : *format == '<';
        format++;
    }
    if (strlen(format) == 1)
        type.family = strchr("bhilqn", *format)   ? SIGNED
                      : strchr("efd", *format)    ? FLOATING
                      : strchr("BHILQN", *format) ? UNSIGNED
                      : *format == '?'            ? BOOLEAN
                                                  : OTHER;
    return type;
}

/* The bits of an element, as an unsigned number in this machine's order. It may be unaligned. */
static inline uint64_t bits_at(const char *at, size_t width, bool swapped) {
    uint64_t bits = 0;
    /* The bytes go to the end that is least significant here. */
    memcpy((char *)&bits + (PY_LITTLE_ENDIAN ? 0 : 8 - width), at, width);
    return swapped ? __builtin_bswap64(bits) >> (64 - 8 * width) : bits;
}

/* IEEE 754's binary16 has a sign, 5 bits of exponent with a bias of 15, and 10 of fraction. */
static double from_half(uint64_t bits) {
    int exponent = (int)(bits >> 10 & 31);
    double fraction = (double)(bits & 1023);
    double size = exponent == 0   ? fraction * 0x1p-24
                  : exponent < 31 ? (1024 + fraction) * (1 << exponent) * 0x1p-25
                  : fraction == 0 ? INFINITY
                                  : NAN;
    return bits >> 15 ? -size : size;
}

static double real_of(uint64_t bits, size_t width) {
    union {
        uint64_t bits;
        double real;
    } wide = {.bits = bits};
    union {
        uint32_t bits;
        float real;
    } single = {.bits = (uint32_t)bits};
    return width == 8 ? wide.real : width == 4 ? single.real : from_half(bits);
}

/* Returns false for an unsigned number of 2^63 or more. */
__attribute__((always_inline)) static inline bool convert(const buffer *view, element type,
                                                          size_t width, const members *read) {
    const char *at = view->buf;
    Py_ssize_t stride = view->strides ? view->strides[0] : view->itemsize;
    Py_ssize_t n = (Py_ssize_t)read->n;
    int64_t *wholes = read->at;
    double *reals = read->at;
    size_t spare = 64 - 8 * width;
    uint64_t any = 0;
    if (type.family == FLOATING)
        for (Py_ssize_t i = 0; i < n; i++)
            reals[i] = real_of(bits_at(at + i * stride, width, type.swapped), width);
    else if (type.family == SIGNED)
        for (Py_ssize_t i = 0; i < n; i++)
            wholes[i] = (int64_t)(bits_at(at + i * stride, width, type.swapped) << spare) >> spare;
    else
        for (Py_ssize_t i = 0; i < n; i++) {
            uint64_t bits = bits_at(at + i * stride, width, type.swapped);
            wholes[i] = type.family == BOOLEAN ? bits != 0 : (int64_t)bits;
            any |= bits;
        }
    return any <= INT64_MAX;
}

static bool read_buffer(const buffer *view, members *read) {
    element type = element_of(view->format ? view->format : "B");
    size_t width = (size_t)view->itemsize;
    if (view->ndim != 1 || width == 0 || type.family == OTHER)
        return false;
    *read =
        (members){.n = (size_t)view->len / width, .truths = type.family == BOOLEAN, .width = width};
    /* An empty column counts as integers, as an empty list does, unless it is of doubles. */
    read->real = type.family == FLOATING && (read->n > 0 || (width == 8 && !type.swapped));
    /* Each width gets its own loops, in which an element is a single load. */
    return allocate(read) && (width == 8   ? convert(view, type, 8, read)
                              : width == 4 ? convert(view, type, 4, read)
                              : width == 2 ? convert(view, type, 2, read)
                                           : width == 1 && convert(view, type, 1, read));
}

static bool read_array(PyObject *array, members *read) {
    buffer view;
    if (!get_buffer(array, &view)) {
        /* NumPy has no buffer for dates, say. Such a column may still give a list. */
        if (PyErr_Occurred() &&
            (PyErr_ExceptionMatches(PyExc_TypeError) || PyErr_ExceptionMatches(PyExc_ValueError) ||
             PyErr_ExceptionMatches(PyExc_BufferError)))
            PyErr_Clear();
        return false;
    }
    bool done = read_buffer(&view, read);
    release_buffer(&view);
    return done;
}

static bool read_whole(PyObject *member, int64_t *whole) {
    int overflow = 0;
    if (!PyLong_CheckExact(member) && !PyLong_Check(member))
        return false;
    *whole = PyLong_AsLongLongAndOverflow(member, &overflow);
    return !overflow;
}

/* Doubles hold every integer up to 2^53. */
static bool read_real(PyObject *member, bool none_is_infinite, double *real) {
    int64_t whole = 0;
    if (PyFloat_Check(member))
        *real = PyFloat_AsDouble(member);
    else if (member == Py_None && none_is_infinite)
        *real = INFINITY;
    else if (read_whole(member, &whole) && -(1LL << 53) <= whole && whole <= 1LL << 53)
        *real = (double)whole;
    else
        return false;
    return true;
}

/* At the first member that is no integer, it starts again with doubles. */
static bool read_tuple(PyObject *tuple, bool none_is_infinite, members *read) {
    Py_ssize_t n = PyTuple_Size(tuple);
    Py_ssize_t i = 0;
    *read = (members){.n = (size_t)n, .width = 8};
    if (!allocate(read))
        return false;
    while (i < n && read_whole(PyTuple_GetItem(tuple, i), (int64_t *)read->at + i))
        i++;
    read->real = i < n;
    for (i = 0; read->real && i < n; i++)
        if (!read_real(PyTuple_GetItem(tuple, i), none_is_infinite, (double *)read->at + i))
            return false;
    return true;
}

/* Another thread may change a list, so its members are held in a tuple. */
static bool read_sequence(PyObject *sequence, bool none_is_infinite, members *read) {
    PyObject *tuple = PySequence_Tuple(sequence);
    bool done = tuple && read_tuple(tuple, none_is_infinite, read);
    Py_XDECREF(tuple);
    return done;
}

/* A masked array has a mask, which its buffer lacks. A column of pandas has a method of that name,
 * and keeps its array in `values`. */
static bool read_maskable(const module_state *state, PyObject *column, members *read) {
    PyObject *array = PyObject_GetAttr(column, state->names[NAME_VALUES]);
    if (!array && PyErr_ExceptionMatches(PyExc_AttributeError))
        PyErr_Clear();
    bool done =
        array && !PyObject_HasAttr(array, state->names[NAME_MASK]) && read_array(array, read);
    Py_XDECREF(array);
    return done;
}

bool read_members(const module_state *state, PyObject *column, bool none_is_infinite,
                  members *read) {
    bool done = false;
    *read = (members){0};
    if (PyList_Check(column) || PyTuple_Check(column))
        done = read_sequence(column, none_is_infinite, read);
    else if (PyObject_HasAttr(column, state->names[NAME_MASK]))
        done = read_maskable(state, column, read);
    else if (!PyBytes_Check(column)) /* which is text */
        done = read_array(column, read);
    if (!done)
        Py_CLEAR(read->bytes);
    return done;
}
