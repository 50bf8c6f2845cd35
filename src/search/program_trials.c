/* Chooses the first drop from the reduced costs, and the later ones from the work. */
#include "search/program_trials.h"

/* Returns the rank-th smallest size of a nonbasic variable's reduced cost, roughly: the scaled
 * costs are counted by bit length, so it is rounded down to a power of two before it is unscaled.
 */
static double cost_at_rank(const pn_program_root *root, size_t rank) {
    enum { LENGTHS = 128 };
    size_t counts[LENGTHS] = {0};
    for (size_t j = 0; j < root->program->n; j++)
        if (!root->simplex.is_basic[j])
            counts[pn_bit_length(pn_abs(root->bound.reduced_costs[j]))]++;
    int length = 0;
    for (size_t below = counts[0]; length + 1 < LENGTHS && below + counts[length + 1] < rank;)
        below += counts[++length];
    return ldexp(1, length) / (double)root->bound.scale;
}

/* The first core has a few variables, and about (log2 K)^2 / 4 more for the runners-up. */
pn_program_trials pn_first_program_trial(const pn_program_root *root) {
    size_t digits = (size_t)pn_bit_length((pn_wide)root->pool->wanted - 1);
    return (pn_program_trials){
        .top = root->pool->bound,
        .drop = cost_at_rank(root, pn_tuning.first_variables + digits * digits / 4),
        .growth = 2};
}

/* A trial cutoff z' that is close to the pool's cutoff z would only be followed by z itself, with a
 * core of much the same size. So z is used at once if  z' - z <= (top - z') / 4. */
pn_wide pn_trial_cutoff(const pn_program_trials *trials, const pn_pool *pool) {
    pn_wide trial = pn_min_wide(trials->top - (pn_wide)fmin(trials->drop, 0x1p100), pool->bound);
    return trial - (trials->top - trial) / 4 <= pool->cutoff ? pool->cutoff : trial;
}

/* If log(work) is linear in the drop, the last step is to be stretched by
 *     log(wanted growth of the work) / log(seen growth).
 * So where 4 is wanted and 16 was seen, a drop that last grew by 100% next grows by 50%. */
void pn_next_program_trial(pn_program_trials *trials, const pn_pool *pool, double work) {
    work = fmax(work, pn_tuning.core_solve_work);
    if (trials->last_work > 0) {
        double seen = fmax(pn_rough_log2(work / trials->last_work), 0.5);
        double stretch =
            fmin(pn_rough_log2(pn_tuning.core_solve_growth) / seen, pn_tuning.most_stretch);
        double growth = 1 + (trials->growth - 1) * stretch;
        trials->growth = fmin(fmax(growth, pn_tuning.least_growth), pn_tuning.most_tree_growth);
    }
    trials->drop = (double)(trials->top - pool->bound) * trials->growth;
    trials->last_work = work;
}
