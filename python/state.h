/* The module's state: the names of attributes and statuses, and what it uses from the package's
 * Python. */
#ifndef STATE_H
#define STATE_H

#include <Python.h>

#include <pannier.h>
#include <stdbool.h>

/* Their strings are kept, since making one costs more than using the attribute does. */
typedef enum attribute {
    /* The fields of a Result, in their order. */
    NAME_STATUS,
    NAME_VALUE,
    NAME_WEIGHT,
    NAME_BOUND,
    NAME_ITEMS,
    NAME_COUNTS,
    NAME_SECONDS,
    NAME_VALUE_RESOLUTION,
    NAME_WEIGHT_RESOLUTION,
    NAME_OTHERS,
    NAME_MESSAGE,
    NAME_WEIGHTS,
    NAME_BINDING,
    NAME_CONSTRAINTS,
    /* Those that are set only where they apply. Elsewhere the class has their defaults. */
    NAME_INFEASIBLE_RULES,
    NAME_INFEASIBLE_RULES_MINIMAL,
    NAME_REVERSED,
    NAME_REVERSED_CHANGES,
    NAME_RELAXED,
    NAME_RELAXED_CHANGES,
    NAME_EXPLANATION_STATUS,
    NAME_REVERSED_BOUNDS,
    /* The keys of a constraint, with NAME_ITEMS. */
    KEY_COEFFICIENTS,
    KEY_MIN,
    KEY_MAX,
    KEY_NAME,
    /* Of arrays, and of pandas's columns. */
    NAME_MASK,
    NAME_VALUES,
    NAME_COUNT
} attribute;

/* The parameters of set_hooks, in their order. _core.pyi describes them. */
typedef enum hook {
    HOOK_BINARY,
    HOOK_COLUMN,
    HOOK_COUNTS,
    HOOK_CAPACITY,
    HOOK_CONSTRAINT,
    HOOK_RESULT,
    HOOK_SELECTION,
    HOOK_ACTIVITY,
    HOOK_NUMBER,
    HOOK_EXACT_TOTAL,
    HOOK_EXACT_ACTIVITY,
    HOOK_CHANGED_TOTAL,
    HOOK_RULE_NAME,
    HOOK_COUNT
} hook;

enum { STATUS_COUNT = PANNIER_INFEASIBLE + 1 };

/* It changes only while the package is imported. */
typedef struct module_state {
    PyObject *names[NAME_COUNT];
    PyObject *statuses[STATUS_COUNT];
    PyObject *hooks[HOOK_COUNT];
} module_state;

/* NumPy's integers have __index__. So has an array with no dimensions, which may be masked. */
static inline bool is_integer(const module_state *state, PyObject *given) {
    return PyLong_CheckExact(given) ||
           (PyIndex_Check(given) && !PyObject_HasAttr(given, state->names[NAME_MASK]));
}

/* Whether a column's floats mean their binary values, however they print. */
static inline bool is_binary(const module_state *state, PyObject *given) {
    return (PyObject *)Py_TYPE(given) == state->hooks[HOOK_BINARY];
}

/* For METH_FASTCALL. Returns false with an exception set. */
static inline bool has_arguments(Py_ssize_t given, Py_ssize_t expected) {
    if (given != expected)
        PyErr_Format(PyExc_TypeError, "expected %zd arguments, got %zd", expected, given);
    return given == expected;
}

/* For a function that gives None for what it does not take, and NULL for a failure. */
static inline PyObject *or_none(PyObject *object) {
    return object || PyErr_Occurred() ? object : Py_NewRef(Py_None);
}

#endif
