/* The module's function that turns the labels of groups into numbers. _core.pyi describes it. */
#ifndef GROUPS_H
#define GROUPS_H

#include <Python.h>

PyObject *core_groups(PyObject *module, PyObject *arguments);

#endif
