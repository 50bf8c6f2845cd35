/* The module's function that packs linear constraints. _core.pyi describes it. */
#ifndef CONSTRAINTS_H
#define CONSTRAINTS_H

#include <Python.h>

PyObject *core_constraints(PyObject *module, PyObject *arguments);

#endif
