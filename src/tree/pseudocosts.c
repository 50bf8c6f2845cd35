/* Records losses, and scores the fractional variables. */
#include "tree/pseudocosts.h"

#include <math.h>

static const double WHOLE = 1e-6; /* a level this near to an integer is taken for it */

static pn_pseudocost sum(pn_pseudocost one, pn_pseudocost other) {
    return (pn_pseudocost){.total = one.total + other.total, .count = one.count + other.count};
}

void pn_record_loss(pn_pseudocosts *costs, size_t variable, bool up, double loss_per_unit) {
    pn_pseudocost loss = {.total = (float)fmax(loss_per_unit, 0), .count = 1};
    pn_pseudocost *own = costs->own.variables[variable];
    if (own[0].count == 0 && own[1].count == 0)
        costs->measured[costs->measured_count++] = (uint32_t)variable;
    own[up] = sum(own[up], loss);
    costs->own.all[up] = sum(costs->own.all[up], loss);
}

static void move_both_directions(pn_pseudocost *to, pn_pseudocost *from) {
    for (size_t up = 0; up < 2; up++) {
        to[up] = sum(to[up], from[up]);
        from[up] = (pn_pseudocost){0};
    }
}

void pn_share_losses(pn_pseudocosts *costs) {
    move_both_directions(costs->shared->all, costs->own.all);
    while (costs->measured_count > 0) {
        uint32_t j = costs->measured[--costs->measured_count];
        move_both_directions(costs->shared->variables[j], costs->own.variables[j]);
    }
}

/* The mean over all variables counts as one observation. */
static double estimate(const pn_pseudocosts *costs, size_t variable, bool up) {
    pn_pseudocost all = sum(costs->shared->all[up], costs->own.all[up]);
    pn_pseudocost one =
        sum(costs->shared->variables[variable][up], costs->own.variables[variable][up]);
    double mean = all.total > 0 ? all.total / all.count : 1;
    return (one.total + mean) / (one.count + 1);
}

/* The sum of |a[i][j]| over the scaled constraints whose slacks are not basic. It is kept above 0,
 * so that the losses still decide between variables that have none. */
static double active_weight(const pn_sparse_simplex *simplex, size_t j) {
    const size_t *starts = simplex->scaled->program->variable_starts;
    double weight = 1e-9;
    for (size_t k = starts[j]; k < starts[j + 1]; k++) {
        pn_real_entry entry = simplex->scaled->by_variable[k];
        weight += simplex->is_basic[simplex->n + entry.index] ? 0 : fabs(entry.amount);
    }
    return weight;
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
        double score = fraction * estimate(costs, j, false) * (1 - fraction) *
                       estimate(costs, j, true) * active_weight(simplex, j);
        best = score > greatest ? j : best;
        greatest = fmax(greatest, score);
    }
    return best;
}
