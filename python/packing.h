/* The module's function that packs a problem, apart from its rules. _core.pyi describes it. */
#ifndef PACKING_H
#define PACKING_H

#include <Python.h>

PyObject *core_pack(PyObject *module, PyObject *const *arguments, Py_ssize_t count);

#endif
