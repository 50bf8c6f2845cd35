/* The rows of completion bounds of a decision diagram, whose header has their recursion. */
#ifndef PN_BOUND_COMPLETION_ROWS_H
#define PN_BOUND_COMPLETION_ROWS_H

#include "bound/diagram.h"

/* The layers, the nodes' arcs and the capacity are set. `value_size` is the sum of |v[j]|.
 * PN_FOUND; PN_OPEN if the rows would have too few cells; or a failure. */
pn_outcome pn_fill_completion_rows(pn_diagram *diagram, pn_wide value_size);

#endif
