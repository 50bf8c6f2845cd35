/* Constraint upgrading, as in SCIP (Achterberg, 2007): a linear rule that some other option can
 * state is solved as that option, and so as fast. It is done only if that leaves no linear rule.
 *
 *     a count     every item, each with a coefficient of 1             min_items and max_items
 *     a group     at most one or exactly one of some items; a conflict a label for each
 *     a budget    other coefficients, on half of the items or more     a capacity
 *
 * One budget becomes the problem's own capacity, if there is none. Only that one may have a min.
 * The search's presolve finds these forms too, and many more, but in more than the few passes that
 * an easy problem takes. */
#ifndef PN_API_UPGRADE_H
#define PN_API_UPGRADE_H

#include "api/input.h"

typedef struct pn_upgrade {
    const pn_request *given;
    pn_input input;     /* of that one */
    pn_request request; /* the same problem with no linear rule */
    pn_stated_rules stated;
    pannier_capacity capacities[PANNIER_MOST_CAPACITIES];
    /* Arrays that have been made for budgets that do not list every item in order. */
    struct {
        uint64_t *words;
        size_t count;
    } columns[PANNIER_MOST_CAPACITIES];
    size_t column_count;
    int64_t *labels; /* NULL until there is a new group */
    int64_t last_label;
    bool has_kind; /* there is a group, which has settled whether each must take an item */
} pn_upgrade;

/* False if some rule would be left or refused, memory runs out or the run halts. End it either way.
 */
bool pn_upgrade_begin(const pn_request *given, pn_upgrade *upgrade);
void pn_upgrade_end(const pn_upgrade *upgrade);

/* Whether a budget has become the problem's own capacity. */
static inline bool pn_replaces_weights(const pn_upgrade *upgrade) {
    return upgrade->stated.budgets[0] != SIZE_MAX;
}

#endif
