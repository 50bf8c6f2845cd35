/* Checks the keywords that limit a call: threads, time_limit, memory_limit and gap. It packs
 * them with the flags of pannier_options. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include "state.h"

#include <pannier.h>

/* The module's functions, which _core.pyi describes. */
PyObject *core_options(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
PyObject *core_positive(PyObject *module, PyObject *arguments);

/* Reads what core_options packed. Returns false with an exception set. */
bool read_options(PyObject *packed, pannier_options *options);

#endif
