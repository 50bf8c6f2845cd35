/* Chooses the unit in which a column of doubles or decimals is counted: a power of two or of ten.
 *
 * It is the coarsest unit of which every number is a whole multiple, if the column's total then
 * fits 63 bits, or a capacity that fits keeps every selection's total within them. Otherwise the
 * unit grows until the lesser of those two is about 2^62, and the numbers are rounded. Only items
 * that a selection may take count, and values that are all whole numbers are never rounded. */
#ifndef PN_API_UNITS_H
#define PN_API_UNITS_H

#include "api/input.h"

/* The items that presolve has left so far. */
typedef struct pn_candidates {
    size_t n;
    const uint32_t *positions; /* among the caller's; NULL if they are the same */
    int64_t (*copies)(const void *context, size_t item); /* the most of one; 0 to pass over it */
    const void *context;
} pn_candidates;

/* Sets the unit of one of the input's columns. False if the run halts. */
bool pn_choose_unit(const pn_input *input, pn_scaled *scaled, pn_candidates items);

#endif
