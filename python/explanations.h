/* Turns the library's explanation into the fields of a Result. */
#ifndef EXPLANATIONS_H
#define EXPLANATIONS_H

#include "problems.h"
#include "state.h"

/* The instance must have its other fields. Returns false with an exception set. */
bool add_explanation(const module_state *state, const source *from,
                     const pannier_explanation *explanation, PyObject *instance);

#endif
