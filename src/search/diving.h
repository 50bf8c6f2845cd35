/* A dive: rounds a program's linear relaxation one variable at a time, with propagation after each,
 * and never goes back further than the last. It gives a first selection, for a cutoff and for a
 * stop. */
#ifndef PN_SEARCH_DIVING_H
#define PN_SEARCH_DIVING_H

#include "bound/sparse_simplex.h"

/* The simplex method need not have finished. False if memory runs out or the run halts. */
bool pn_dive(const pn_sparse_simplex *simplex, pn_pool *pool);

#endif
