/* Packs the positions of items into bytes, as the library takes them. */
#ifndef POSITIONS_H
#define POSITIONS_H

#include "state.h"

/* Returns NULL with no exception for anything but a list, a tuple, a range or an array of integers
 * from 0 to n - 1. */
PyObject *pack_positions(const module_state *state, PyObject *given, Py_ssize_t n);

/* The module's functions, which _core.pyi describes. */
PyObject *core_positions(PyObject *module, PyObject *arguments);
PyObject *core_pairs(PyObject *module, PyObject *arguments);

#endif
