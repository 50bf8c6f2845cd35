/* Counts a node's cheap flips, and compares that with thresholds. */
#include "search/degeneracy.h"

#include "bound/entropy.h"
#include "runtime/stats.h"

/* The guess is that the bound will fall a further `likely_drops` times its fall so far. */
pn_wide pn_likely_cutoff(const pn_node *node, const pn_pool *pool) {
    pn_wide guess = node->bound - pn_tuning.likely_drops * (node->linear_bound - node->bound);
    return pool->count > 0 ? pool->cutoff : pn_max_wide(guess, pool->cutoff);
}

/* The groups with a flip that costs at most (L(y) - cutoff) / divisor. A least cost is twice a
 * grade, plus a flag; see lagrangian.h. */
static size_t cheap_groups(const pn_node *node, pn_wide cutoff, int64_t divisor) {
    const pn_lagrangian *lagrangian = &node->lagrangian;
    uint32_t grade = pn_grade(pn_max_wide(pn_scaled_gap(lagrangian, cutoff), 0) / divisor);
    size_t count = 0;
    for (size_t i = 0; i < node->model.groups; i++)
        count += lagrangian->least_costs[i] / 2 <= grade;
    return count;
}

/* Each of the m constraints makes one group fractional, which then costs nothing. So the test is
 *     tied groups * bits that choose a group's item >= m + threshold. */
bool pn_is_degenerate(const pn_node *node, pn_wide cutoff) {
    size_t tied = cheap_groups(node, cutoff, pn_tuning.tie_divisor);
    size_t options = node->model.n / pn_max_size(node->model.groups, 1);
    return tied * (size_t)pn_bit_length(options) >=
           node->model.constraint_count + pn_tuning.degenerate_groups;
}

bool pn_may_use_entropy(const pn_node *node, pn_wide cutoff) {
    return pn_uses(PN_ENTROPY) && pn_entropy_fits(&node->model) && pn_is_degenerate(node, cutoff);
}

bool pn_is_wide_open(const pn_node *node, pn_wide cutoff) {
    const pn_model *leaf_model = &node->relaxation_owner->model;
    bool single =
        leaf_model->n == leaf_model->groups && !leaf_model->most; /* so that a group is one bit */
    double bits = node->cores.bits > 0 ? node->cores.bits
                  : single             ? (double)cheap_groups(node, cutoff, 1)
                                       : INFINITY;
    return node->cores.out_of_memory ||
           (bits > pn_tuning.open_bits && pn_is_degenerate(node, cutoff));
}
