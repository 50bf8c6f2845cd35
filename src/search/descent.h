/* Large neighbourhood search (Shaw, 1998), for where the bound is right and only the selection is
 * missing. It proves nothing.
 *
 * A descent makes rounds (neighbourhood.h), each around the best selection of the last, until a few
 * in a row have failed. It starts from a typical selection of the node (typical_selection.h), from
 * its rounded linear optimum as in RENS (Berthold, 2014), or from the search's pool. */
#ifndef PN_SEARCH_DESCENT_H
#define PN_SEARCH_DESCENT_H

#include "search/search_state.h"

typedef enum pn_descent_kind { PN_FROM_TYPICAL, PN_FROM_BASE, PN_FROM_POOL } pn_descent_kind;

enum { PN_DESCENT_KINDS = PN_FROM_POOL + 1 };

typedef struct pn_descent {
    const pn_search *search;
    const pn_node *node;
    const pn_model *model; /* the node's, with each count that has a multiplier held at its side */
    pn_descent_kind kind;
    uint64_t seed;
    double loss_share; /* of the rounding loss, that a typical selection may lose */
    double work_limit;
    double least_sets, most_sets; /* in a round's lists */
    /* The rest starts as zero. */
    pn_pool own_pool; /* with its best selection; end it whatever happens */
    double work, longest_sets;
    bool failed; /* memory has run out, or the run has halted */
} pn_descent;

/* Whether it offers its selections to the search's pool. Any other descent only reads the search,
 * and so may run as a task. */
static inline bool pn_offers_directly(const pn_descent *descent) {
    return descent->kind == PN_FROM_POOL && descent->search->pool->wanted > 1;
}

void pn_make_descent(pn_descent *descent);

#endif
