/* A bool is no position: a column of them is a flag for each item, given by mistake. Whatever is
 * declined here, _positions.py converts or refuses. */
#include "positions.h"

#include "members.h"

static bool read_position(const module_state *state, PyObject *given, Py_ssize_t n, size_t *at) {
    if (!is_integer(state, given) || PyBool_Check(given))
        return false;
    Py_ssize_t position = PyNumber_AsSsize_t(given, NULL);
    if (position == -1 && PyErr_Occurred() && PyErr_ExceptionMatches(PyExc_TypeError))
        PyErr_Clear(); /* a null, or an array of floats */
    *at = (size_t)position;
    return 0 <= position && position < n;
}

static bool read_positions(const module_state *state, PyObject *tuple, Py_ssize_t n, size_t *at) {
    for (Py_ssize_t i = 0, count = PyTuple_Size(tuple); i < count; i++)
        if (!read_position(state, PyTuple_GetItem(tuple, i), n, &at[i]))
            return false;
    return true;
}

static bool is_sequence(PyObject *given) { return PyList_Check(given) || PyTuple_Check(given); }

/* Bytes with room for `each` positions for every member of a tuple, which may be NULL. */
static PyObject *room_for(PyObject *tuple, Py_ssize_t each) {
    Py_ssize_t size = each * (Py_ssize_t)sizeof(size_t);
    return tuple ? PyBytes_FromStringAndSize(NULL, PyTuple_Size(tuple) * size) : NULL;
}

/* Another thread may change a list, so its members are held in a tuple. */
static PyObject *pack_sequence(const module_state *state, PyObject *sequence, Py_ssize_t n) {
    PyObject *tuple = PySequence_Tuple(sequence);
    PyObject *packed = room_for(tuple, 1);
    if (packed && !read_positions(state, tuple, n, (size_t *)PyBytes_AsString(packed)))
        Py_CLEAR(packed);
    Py_XDECREF(tuple);
    return packed;
}

/* A range of more than n numbers has a wrong one, and may be too long to list. */
static PyObject *pack_range(const module_state *state, PyObject *range, Py_ssize_t n) {
    Py_ssize_t length = PyObject_Size(range);
    if (length < 0 && PyErr_ExceptionMatches(PyExc_OverflowError))
        PyErr_Clear();
    return 0 <= length && length <= n ? pack_sequence(state, range, n) : NULL;
}

static PyObject *pack_array(const module_state *state, PyObject *array, Py_ssize_t n) {
    members read;
    if (!read_members(state, array, false, &read))
        return NULL;
    const size_t *positions = read.at;
    bool sound = !read.real && !read.truths;
    for (size_t i = 0; sound && i < read.n; i++)
        sound = positions[i] < (size_t)n;
    if (!sound)
        Py_CLEAR(read.bytes);
    return read.bytes;
}

PyObject *pack_positions(const module_state *state, PyObject *given, Py_ssize_t n) {
    return is_sequence(given)     ? pack_sequence(state, given, n)
           : PyRange_Check(given) ? pack_range(state, given, n)
                                  : pack_array(state, given, n);
}

PyObject *core_positions(PyObject *module, PyObject *arguments) {
    PyObject *given = NULL;
    Py_ssize_t n = 0;
    if (!PyArg_ParseTuple(arguments, "On", &given, &n))
        return NULL;
    return or_none(pack_positions(PyModule_GetState(module), given, n));
}

static bool read_pair(const module_state *state, PyObject *given, Py_ssize_t n, size_t *at) {
    PyObject *pair = is_sequence(given) ? PySequence_Tuple(given) : NULL;
    bool done = pair && PyTuple_Size(pair) == 2 && read_positions(state, pair, n, at);
    Py_XDECREF(pair);
    return done;
}

PyObject *core_pairs(PyObject *module, PyObject *arguments) {
    const module_state *state = PyModule_GetState(module);
    PyObject *pairs = NULL;
    Py_ssize_t n = 0;
    if (!PyArg_ParseTuple(arguments, "O!n", &PyTuple_Type, &pairs, &n))
        return NULL;
    PyObject *packed = room_for(pairs, 2);
    size_t *at = packed ? (size_t *)PyBytes_AsString(packed) : NULL;
    for (Py_ssize_t i = 0, count = PyTuple_Size(pairs); packed && i < count; i++)
        if (!read_pair(state, PyTuple_GetItem(pairs, i), n, at + 2 * i))
            Py_CLEAR(packed);
    return or_none(packed);
}
