/* Keeps a few huge numbers from setting the unit of a whole column. A penalty of 1e20 that forbids
 * an item does that as well at any size that no other items can make up for, and so does a bonus
 * that forces one in. So the search reads such numbers cut off at that size: this is the tightening
 * of big-M coefficients, from integer programming.
 *
 * With profits p, a selection x, and the saturated profits p' = max(-L, min(p, H)),
 *
 *     p x <= p' x + excess,   where excess = the sum of (p[j] - H) copies[j] over all p[j] > H,
 *
 * so a bound for p' gives one for p whatever L and H are. Floating point only proposes them. */
#ifndef PN_API_SATURATION_H
#define PN_API_SATURATION_H

#include "api/exact.h"
#include "api/request.h"

/* Rounding is negligible where it moves an answer by less than this share of its size. */
#define PN_ACCURACY 1e-12L

/* For each item, at least as many copies as any selection takes; NULL if memory runs out, the run
 * halts or the problem will be refused. Free it with PN_DELETE. */
int64_t *pn_list_most_copies(const pn_request *request);

/* Every selection's profit, with the values as the request reads them, is between these. */
typedef struct pn_profit_range {
    long double least, greatest;
} pn_profit_range;

pn_profit_range pn_find_profit_range(const pn_request *request, const int64_t *most);

/* Before any search: saturates the values that dwarf all the others together, and the weights that
 * dwarf a floor which is their only limit. */
void pn_saturate_outliers(pn_request *request);

/* Saturates the values that no selection with a profit in `wanted` can take. False if the unit
 * would gain little by that, or the run halts. */
bool pn_saturate_around(pn_request *request, const int64_t *most, pn_profit_range wanted);

/* Adds the excess to a bound on p' x, unless that bound leaves no room for any item at H. */
void pn_add_excess(const pn_request *request, const int64_t *most, pn_exact_sum *bound);

#endif
