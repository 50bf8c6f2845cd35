/* An arc from a to b is a constraint x[a] <= x[b] between two binary variables: a needs b. */
#ifndef PN_PRESOLVE_ARCS_H
#define PN_PRESOLVE_ARCS_H

#include "model/program.h"

enum { PN_TO_NEEDED = 1, PN_TO_DEPENDANT = -1 };

/* For an entry of a variable j: the other end of its constraint, if that is an arc from j
 * (PN_TO_NEEDED) or to j (PN_TO_DEPENDANT). Otherwise PN_NOTHING. An equation is an arc both ways.
 */
static inline uint32_t pn_follow_arc(const pn_program *program, uint32_t j, pn_entry entry,
                                     int direction) {
    const pn_sparse_constraint *constraint = &program->constraints[entry.index];
    pn_entries pair = pn_constraint_entries(program, entry.index);
    if (pn_length(pair) != 2 || constraint->widest != 1)
        return PN_NOTHING;
    pn_entry other = pair.first[0].index == j ? pair.first[1] : pair.first[0];
    /* An arc from j reads x[j] - x[other] <= 0, or x[other] - x[j] >= 0. */
    pn_wide limit = entry.amount == direction ? constraint->high : constraint->low;
    return other.amount == -entry.amount && limit == 0 ? other.index : PN_NOTHING;
}

#endif
