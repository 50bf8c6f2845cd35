/* Records losses, and scores the fractional variables. */
#include "tree/pseudocosts.h"

#include <math.h>

static const double WHOLE = 1e-6; /* a level this near to an integer is taken for it */

void pn_record_loss(pn_pseudocosts *costs, size_t variable, bool up, double loss_per_unit) {
    pn_pseudocost *both[] = {&costs->variables[variable][up], &costs->all[up]};
    for (size_t k = 0; k < 2; k++) {
        both[k]->total += (float)fmax(loss_per_unit, 0);
        both[k]->count++;
    }
}

/* The mean over all variables counts as one observation. */
static double estimate(const pn_pseudocosts *costs, size_t variable, bool up) {
    double mean = costs->all[up].total > 0 ? costs->all[up].total / costs->all[up].count : 1;
    pn_pseudocost own = costs->variables[variable][up];
    return (own.total + mean) / (own.count + 1);
}

uint32_t pn_choose_by_pseudocosts(const pn_pseudocosts *costs, const pn_sparse_simplex *simplex,
                                  const pn_domain *domain) {
    uint32_t best = PN_NOTHING;
    double greatest = -1;
    for (size_t place = 0; place < simplex->m; place++) {
        uint32_t j = simplex->basics[place];
        if (j >= simplex->n || pn_is_fixed(domain, j))
            continue;
        double level = pn_simplex_level(simplex, j);
        double fraction = level - floor(level);
        if (!(fraction > WHOLE && fraction < 1 - WHOLE))
            continue;
        double score =
            fraction * estimate(costs, j, false) * (1 - fraction) * estimate(costs, j, true);
        best = score > greatest ? j : best;
        greatest = fmax(greatest, score);
    }
    return best;
}
