/* The module's functions that call the solver. _core.pyi describes them. */
#ifndef CALLS_H
#define CALLS_H

#include <Python.h>

PyObject *core_solve(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
PyObject *core_solve_many(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
PyObject *core_frontier(PyObject *module, PyObject *const *arguments, Py_ssize_t count);

#endif
