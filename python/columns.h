/* Packs values, weights and counts into bytes, as the library takes them. */
#ifndef COLUMNS_H
#define COLUMNS_H

#include "state.h"

/* These two return NULL with no exception for a column of anything but plain numbers, or with a
 * mistake. With `binary`, floats mean their binary values, however they print. */
PyObject *pack_column(const module_state *state, PyObject *given, bool binary);
PyObject *pack_counts(const module_state *state, PyObject *given, bool none_is_infinite);

/* A packed column of one number, n times. */
PyObject *repeat_whole(int64_t whole, Py_ssize_t n);

/* The module's functions, which _core.pyi describes. */
PyObject *core_column(PyObject *module, PyObject *arguments);
PyObject *core_counts(PyObject *module, PyObject *arguments);
PyObject *core_short_decimals(PyObject *module, PyObject *reals);
PyObject *core_widened(PyObject *module, PyObject *arguments);

#endif
