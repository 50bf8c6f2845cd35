/* Packs the columns and the capacity, and checks their lengths.
 *
 * A part that is not plain numbers goes to its hook, which converts it or says what is wrong.
 * Each function returns a new reference, or NULL with an exception set. */
#include "packing.h"

#include "columns.h"
#include "limit.h"
#include "problems.h"

static PyObject *column_of(const module_state *state, PyObject *given, const char *noun) {
    PyObject *packed = pack_column(state, given, is_binary(state, given));
    if (packed || PyErr_Occurred())
        return packed;
    return PyObject_CallFunction(state->hooks[HOOK_COLUMN], "Os", given, noun);
}

static PyObject *counts_of(const module_state *state, PyObject *given) {
    PyObject *packed = given == Py_None ? Py_NewRef(Py_None) : pack_counts(state, given, true);
    if (packed || PyErr_Occurred())
        return packed;
    return PyObject_CallFunctionObjArgs(state->hooks[HOOK_COUNTS], given, NULL);
}

/* The parts of a packed problem, and its columns as they read. */
typedef struct parts {
    PyObject *values, *weights, *counts;
    column value_column, weight_column;
} parts;

static PyObject *capacity_of(const module_state *state, PyObject *given, const parts *packed,
                             PyObject *allow_negative) {
    bool negative = false;
    PyObject *limit = pack_limit(state, given, packed->weight_column.kind, false, &negative);
    if ((limit && !negative) || PyErr_Occurred())
        return limit;
    Py_XDECREF(limit);
    return PyObject_CallFunctionObjArgs(state->hooks[HOOK_CAPACITY], given, packed->weights,
                                        packed->counts, allow_negative, NULL);
}

/* Keeps a column that was just packed, or failed to be. */
static bool keep(PyObject *packed, PyObject **place, column *read) {
    *place = packed;
    return packed && read_column(packed, read);
}

/* For the fewest items, each is worth 1. With no weights, each weighs nothing. */
static bool pack_columns(const module_state *state, PyObject *values, PyObject *weights,
                         bool fewest, parts *packed) {
    column *v = &packed->value_column;
    column *w = &packed->weight_column;
    if (fewest)
        return keep(column_of(state, weights, "weight"), &packed->weights, w) &&
               keep(repeat_whole(1, w->n), &packed->values, v);
    return keep(column_of(state, values, "value"), &packed->values, v) &&
           keep(weights == Py_None ? repeat_whole(0, v->n) : column_of(state, weights, "weight"),
                &packed->weights, w);
}

static bool check_lengths(const parts *packed) {
    Py_ssize_t n = packed->value_column.n;
    Py_ssize_t counts = packed->counts == Py_None ? n : PyBytes_Size(packed->counts) / 8;
    if (packed->weight_column.n != n)
        return PyErr_Format(PyExc_ValueError, "there are %zd values but %zd weights", n,
                            packed->weight_column.n);
    return counts == n ||
           PyErr_Format(PyExc_ValueError, "there are %zd values but %zd counts", n, counts);
}

PyObject *core_pack(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
    enum { VALUES, WEIGHTS, CAPACITY, COUNTS, FEWEST, ALLOW_NEGATIVE, ARGUMENTS };
    const module_state *state = PyModule_GetState(module);
    parts packed = {0};
    PyObject *capacity = NULL;
    if (has_arguments(count, ARGUMENTS) &&
        pack_columns(state, arguments[VALUES], arguments[WEIGHTS], arguments[FEWEST] == Py_True,
                     &packed))
        packed.counts = counts_of(state, arguments[COUNTS]);
    if (packed.counts && check_lengths(&packed))
        capacity = capacity_of(state, arguments[CAPACITY], &packed, arguments[ALLOW_NEGATIVE]);
    PyObject *problem =
        capacity ? PyTuple_Pack(5, packed.values, packed.weights, capacity, packed.counts, Py_None)
                 : NULL;
    Py_XDECREF(packed.values);
    Py_XDECREF(packed.weights);
    Py_XDECREF(packed.counts);
    Py_XDECREF(capacity);
    return problem;
}
