/* Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) among the cheapest flips, for a good
 * selection where a proof with several capacities is far off. It proves nothing.
 *
 * A move changes one or two groups. Constraints may be violated on the way, and a chain minimises
 *
 *     energy = rate sum penalty[i] violation[i] - value.
 *
 * There is no fixed schedule. The temperature is adapted so that a falling share of the moves is
 * accepted, and the rate so that the chain is feasible for a set share of the time. A few seeded
 * chains run as tasks, and their best selections are checked in integers and offered in order. */
#ifndef PN_SEARCH_ANNEALING_H
#define PN_SEARCH_ANNEALING_H

#include "bound/lagrangian.h"
#include "model/pool.h"

/* For a pool with the Lagrangian's base. It makes about this many moves, among `breadth` times as
 * many flips as suit items of like size. False if memory runs out or the run halts; what it has
 * found by then is still offered. */
bool pn_anneal(const pn_model *model, const pn_lagrangian *lagrangian, pn_pool *pool, double moves,
               size_t breadth);

#endif
