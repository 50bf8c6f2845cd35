/* Turns the library's results into Python objects. */
#ifndef RESULTS_H
#define RESULTS_H

#include "problems.h"
#include "state.h"

/* Raises the result's error, if it has one, and returns false. Unless `position` is negative, the
 * message names the problem by it. */
bool check_result(const pannier_result *result, Py_ssize_t position);

/* A Result. */
PyObject *make_result(const module_state *state, const source *from, const pannier_result *result);

#endif
