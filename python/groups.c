/* A dict gives each label its number. The members of a group are often neighbours, and then only
 * the first is looked up. */
#include "groups.h"

#include "members.h"

typedef struct numbering {
    PyObject *numbers; /* a dict, by label */
    PyObject *is_blank;
} numbering;

/* Gives a new label the next number, or -1 if it is blank, which no int is. */
static bool number_label(const numbering *by, PyObject *label, int64_t *group) {
    PyObject *known = PyDict_GetItemWithError(by->numbers, label);
    if (known)
        *group = PyLong_AsLongLong(known);
    if (known || PyErr_Occurred())
        return known;
    PyObject *blank = PyLong_CheckExact(label)
                          ? Py_NewRef(Py_False)
                          : PyObject_CallFunctionObjArgs(by->is_blank, label, NULL);
    *group = blank == Py_True ? -1 : PyDict_Size(by->numbers);
    PyObject *number = blank ? PyLong_FromLongLong(*group) : NULL;
    bool added = number && PyDict_SetItem(by->numbers, label, number) == 0;
    Py_XDECREF(blank);
    Py_XDECREF(number);
    return added;
}

/* A label's __eq__ may change the list, so its members are held in a tuple. */
static PyObject *number_list(const numbering *by, PyObject *list) {
    PyObject *labels = PySequence_Tuple(list);
    Py_ssize_t n = labels ? PyTuple_Size(labels) : 0;
    PyObject *packed = labels ? PyBytes_FromStringAndSize(NULL, n * 8) : NULL;
    int64_t *groups = packed ? (int64_t *)PyBytes_AsString(packed) : NULL;
    for (Py_ssize_t i = 0; packed && i < n; i++)
        if (i > 0 && PyTuple_GetItem(labels, i) == PyTuple_GetItem(labels, i - 1))
            groups[i] = groups[i - 1];
        else if (!number_label(by, PyTuple_GetItem(labels, i), &groups[i]))
            Py_CLEAR(packed);
    Py_XDECREF(labels);
    return packed;
}

/* The numbers replace the labels in place. Other arrays are declined, since a message would name
 * True as 1. */
static PyObject *number_array(const numbering *by, const module_state *state, PyObject *array) {
    members read;
    if (PyTuple_Check(array) || !read_members(state, array, false, &read))
        return NULL;
    int64_t *groups = read.at;
    int64_t last = 0;
    bool sound = !read.real && !read.truths;
    for (size_t i = 0; sound && i < read.n; i++) {
        if (i > 0 && groups[i] == last) {
            groups[i] = groups[i - 1];
            continue;
        }
        last = groups[i];
        PyObject *label = PyLong_FromLongLong(last);
        sound = label && number_label(by, label, &groups[i]);
        Py_XDECREF(label);
    }
    if (!sound)
        Py_CLEAR(read.bytes);
    return read.bytes;
}

PyObject *core_groups(PyObject *module, PyObject *arguments) {
    PyObject *given = NULL;
    numbering by = {0};
    if (!PyArg_UnpackTuple(arguments, "groups", 2, 2, &given, &by.is_blank))
        return NULL;
    by.numbers = PyDict_New();
    if (!by.numbers)
        return NULL;
    PyObject *packed = PyList_Check(given) ? number_list(&by, given)
                                           : number_array(&by, PyModule_GetState(module), given);
    PyObject *both = packed ? Py_BuildValue("NN", packed, PyDict_Keys(by.numbers)) : NULL;
    Py_DECREF(by.numbers);
    return or_none(both);
}
