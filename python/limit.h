/* Packs a limit on a column's total, such as a capacity, in the type of that column. */
#ifndef LIMIT_H
#define LIMIT_H

#include "state.h"

/* Rounds up or down. Returns NULL with no exception for anything but an int or a finite float, and
 * for one that needs the care of _numbers.py. Otherwise sets `negative`. */
PyObject *pack_limit(const module_state *state, PyObject *given, int kind, bool up, bool *negative);

PyObject *core_limit(PyObject *module, PyObject *arguments);
PyObject *core_decimal(PyObject *module, PyObject *text);

#endif
