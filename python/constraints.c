/* Packs each constraint that is a dict of plain numbers. Any other goes to its hook, which converts
 * it or says what is wrong.
 *
 * Each function for a part returns a new reference, or NULL. A NULL with no exception set means
 * that the constraint is left to the hook. */
#include "constraints.h"

#include "columns.h"
#include "limit.h"
#include "positions.h"
#include "problems.h"

/* A constraint's values, borrowed from its dict. Those that it lacks are None. */
typedef struct keys {
    PyObject *items, *coefficients, *min, *max, *name;
} keys;

/* Returns false if the dict has another key too. */
static bool read_keys(const module_state *state, PyObject *dict, keys *read) {
    const attribute names[] = {NAME_ITEMS, KEY_COEFFICIENTS, KEY_MIN, KEY_MAX, KEY_NAME};
    PyObject **places[] = {&read->items, &read->coefficients, &read->min, &read->max, &read->name};
    Py_ssize_t found = 0;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        PyObject *own = PyDict_GetItemWithError(dict, state->names[names[i]]);
        if (!own && PyErr_Occurred())
            return false;
        *places[i] = own ? own : Py_None;
        found += own != NULL;
    }
    return found == PyDict_Size(dict);
}

static Py_ssize_t count_of(PyObject *items) {
    return PyBytes_Size(items) / (Py_ssize_t)sizeof(size_t);
}

/* Whether they may be a flag for each of the n items, which the hook decides. */
static bool could_be_flags(PyObject *items, Py_ssize_t n) {
    const size_t *positions = (const size_t *)PyBytes_AsString(items);
    bool flags = count_of(items) == n;
    for (Py_ssize_t i = 0; flags && i < n; i++)
        flags = positions[i] <= 1;
    return flags;
}

/* Sets `kind` to that of the coefficients, if there are any. */
static PyObject *coefficients_of(const module_state *state, PyObject *given, Py_ssize_t count,
                                 int *kind) {
    if (given == Py_None)
        return Py_NewRef(Py_None);
    column read;
    PyObject *packed = pack_column(state, given, is_binary(state, given));
    if (packed && read_column(packed, &read) && read.n == count) {
        *kind = read.kind;
        return packed;
    }
    Py_XDECREF(packed);
    return NULL;
}

static PyObject *limit_of(const module_state *state, PyObject *given, int kind, bool up) {
    bool negative = false;
    return given == Py_None ? Py_NewRef(Py_None) : pack_limit(state, given, kind, up, &negative);
}

/* The library takes a name in UTF-8, which cannot hold a lone surrogate. */
static PyObject *name_of(PyObject *given) {
    if (given == Py_None || (PyUnicode_Check(given) && PyUnicode_AsUTF8AndSize(given, NULL)))
        return Py_NewRef(given);
    if (PyErr_Occurred() && PyErr_ExceptionMatches(PyExc_UnicodeError))
        PyErr_Clear();
    return NULL;
}

/* A limit for the result to show, as Python's own int or float. */
static PyObject *shown(PyObject *limit) {
    return limit == Py_None       ? Py_NewRef(limit)
           : PyFloat_Check(limit) ? PyNumber_Float(limit)
                                  : PyNumber_Index(limit);
}

/* Steals the reference to the part. False if that is NULL. */
static bool set_part(PyObject *packed, int place, PyObject *part) {
    return part && PyTuple_SetItem(packed, place, part) == 0;
}

static bool fill(const module_state *state, const keys *given, Py_ssize_t n, PyObject *packed) {
    int kind = 'q';
    PyObject *items = pack_positions(state, given->items, n);
    return set_part(packed, CONSTRAINT_ITEMS, items) && !could_be_flags(items, n) &&
           set_part(packed, CONSTRAINT_COEFFICIENTS,
                    coefficients_of(state, given->coefficients, count_of(items), &kind)) &&
           set_part(packed, CONSTRAINT_MIN, limit_of(state, given->min, kind, true)) &&
           set_part(packed, CONSTRAINT_MAX, limit_of(state, given->max, kind, false)) &&
           set_part(packed, CONSTRAINT_NAME, name_of(given->name)) &&
           set_part(packed, CONSTRAINT_GIVEN_MIN, shown(given->min)) &&
           set_part(packed, CONSTRAINT_GIVEN_MAX, shown(given->max));
}

/* Another thread may change the dict, so its values are held in a copy. */
static PyObject *pack_plain(const module_state *state, PyObject *constraint, Py_ssize_t n) {
    keys given;
    PyObject *dict = PyDict_CheckExact(constraint) ? PyDict_Copy(constraint) : NULL;
    bool sound =
        dict && read_keys(state, dict, &given) && (given.min != Py_None || given.max != Py_None);
    PyObject *packed = sound ? PyTuple_New(CONSTRAINT_PARTS) : NULL;
    if (packed && !fill(state, &given, n, packed))
        Py_CLEAR(packed);
    Py_XDECREF(dict);
    return packed;
}

static PyObject *pack_constraint(const module_state *state, PyObject *constraint,
                                 Py_ssize_t position, Py_ssize_t n) {
    PyObject *packed = pack_plain(state, constraint, n);
    if (packed || PyErr_Occurred())
        return packed;
    return PyObject_CallFunction(state->hooks[HOOK_CONSTRAINT], "Onn", constraint, position, n);
}

/* The library refuses too many entries as well. But constraints may share one long array, and the
 * copies of it would fill the memory first. */
static bool add_entries(PyObject *packed, Py_ssize_t *entries) {
    PyObject *items = PyTuple_GetItem(packed, CONSTRAINT_ITEMS);
    *entries += items ? count_of(items) : 0;
    if (*entries > PANNIER_MOST_ENTRIES)
        PyErr_Format(PyExc_ValueError, "the constraints list more than %d items in all",
                     PANNIER_MOST_ENTRIES);
    return !PyErr_Occurred();
}

PyObject *core_constraints(PyObject *module, PyObject *arguments) {
    const module_state *state = PyModule_GetState(module);
    PyObject *constraints = NULL;
    Py_ssize_t n = 0;
    Py_ssize_t entries = 0;
    if (!PyArg_ParseTuple(arguments, "O!n", &PyTuple_Type, &constraints, &n))
        return NULL;
    PyObject *list = PyList_New(0);
    for (Py_ssize_t i = 0, count = PyTuple_Size(constraints); list && i < count; i++) {
        PyObject *packed = pack_constraint(state, PyTuple_GetItem(constraints, i), i, n);
        if (!packed || !add_entries(packed, &entries) || PyList_Append(list, packed) != 0 ||
            PyErr_CheckSignals() != 0)
            Py_CLEAR(list);
        Py_XDECREF(packed);
    }
    return list;
}
