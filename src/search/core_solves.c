/* Chooses a node's trial cutoffs and limits on work, and hands each core to rows or to a tree. */
#include "search/core_solves.h"

#include "bound/entropy.h"
#include "dp/core_sweep.h"
#include "runtime/stats.h"
#include "search/degeneracy.h"
#include "tree/tree.h"
#include "tree/two_lists.h"

static pn_wide lagrangian_bound(const pn_node *node) {
    return pn_floor_div(node->lagrangian.bound, node->lagrangian.scale);
}

/* If z' - (L(y) - z') / 4 <= z, a trial cutoff z' would only be followed by the pool's cutoff z, so
 * z is tried at once.
 */
static pn_wide trial_cutoff_of(const pn_node *node, const pn_pool *pool) {
    if (node->cores.drop < 0)
        return node->bound;
    pn_wide trial = pn_min_wide(node->cores.top - node->cores.drop, node->bound);
    return trial - (lagrangian_bound(node) - trial) / 4 <= pool->cutoff ? pool->cutoff : trial;
}

bool pn_is_last_core(const pn_node *node, const pn_pool *pool) {
    return pool->count > 0 && trial_cutoff_of(node, pool) == pool->cutoff;
}

double pn_runners_up_work(const pn_pool *pool) {
    return pn_tuning.offering_work *
           (double)pn_min_size(pool->wanted - 1, pn_tuning.expected_ranks);
}

/* The first core has a few groups: one more for each further capacity, and about (log2 K)^2 / 4
 * more for the runners-up. */
static void choose_first_trial(pn_node *node, const pn_pool *pool) {
    const pn_lagrangian *lagrangian = &node->lagrangian;
    size_t digits = (size_t)pn_bit_length((pn_wide)pool->wanted - 1);
    size_t groups = pn_tuning.first_groups + node->model.capacities - 1 + digits * digits / 4;
    pn_wide cost = pn_cost_at_rank(&node->model, lagrangian, groups);
    node->cores = (pn_trial_cutoffs){
        .top = node->bound,
        .drop = cost < 0
                    ? PN_INFINITY
                    : pn_max_wide(node->bound - (lagrangian->bound - cost) / lagrangian->scale, 0),
        .growth = 2,
        .work_limit = pn_tuning.core_solve_work + pn_runners_up_work(pool)};
    /* Deciding one item changes little, so such a child goes on from its parent's trial cutoff. */
    const pn_trial_cutoffs *earlier = node->most ? &node->parent->cores : NULL;
    if (earlier && earlier->drop >= 0)
        node->cores.drop =
            pn_max_wide(node->cores.drop, node->bound - (earlier->top - earlier->drop));
}

/* Each core solve should take core_solve_growth times the work of the last. If log(work) is linear
 * in the drop, that calls for stretching the last step by log(wanted growth) / log(seen growth).
 */
static void choose_next_trial(pn_node *node, double work) {
    pn_trial_cutoffs *cores = &node->cores;
    double doublings = fmax(pn_rough_log2(work / fmax(cores->last_work, 1)), 0.5);
    double stretch =
        cores->last_work > 0
            ? fmin(pn_rough_log2(pn_tuning.core_solve_growth) / doublings, pn_tuning.most_stretch)
            : 1;
    double most =
        pn_suits_rows(&node->model) ? pn_tuning.most_row_growth : pn_tuning.most_tree_growth;
    cores->growth =
        1 + fmin(fmax((cores->growth - 1) * stretch, pn_tuning.least_growth - 1), most - 1);
    /* Among ties, the entropy stays level until the drop is about the size of an item. */
    if (cores->bits > 0 && (cores->last_bits == 0 || cores->bits < cores->last_bits + 1))
        cores->growth = pn_tuning.level_growth;
    cores->last_work = work;
    cores->last_bits = cores->bits;
    /* The growth is applied in 256ths. A drop of 0 grows from a 16th of the gap above the top. */
    pn_wide drop = pn_min_wide(cores->top - node->bound, PN_INFINITY >> 16);
    pn_wide least = (lagrangian_bound(node) - cores->top) / 16;
    cores->drop = drop + pn_max_wide(drop, least) * (int64_t)((cores->growth - 1) * 256) / 256;
    cores->work_limit = fmax(cores->work_limit, 2 * work * pn_tuning.core_solve_growth);
}

/* The core is tried again with more work. A tree's work rises so steeply that it also backs off. */
static void prepare_retry(pn_node *node, const pn_core_solve *failed) {
    node->cores.work_limit = fmax(node->cores.work_limit, failed->work) * pn_tuning.turn_growth;
    if (failed->out_of_memory && !node->cores.out_of_memory)
        node->core_work_to_branch = 0;
    node->cores.out_of_memory |= failed->out_of_memory;
    if (!pn_suits_rows(&node->model) && !failed->core->partial &&
        failed->trial_cutoff > failed->pool->cutoff)
        node->cores.drop -= (node->bound - failed->trial_cutoff) / 2;
}

/* Lists no more flips, and no longer runs of copies, than the work limit could use. */
static bool list_core(const pn_node *node, const pn_lagrangian *lagrangian, pn_wide trial_cutoff,
                      pn_core *core) {
    double flips = node->cores.work_limit / pn_tuning.flip_work;
    return pn_list_core(&node->model, lagrangian, trial_cutoff, (size_t)fmin(flips, 0x1p30),
                        (int64_t)fmin(flips / 2, 0x1p62), core);
}

/* Rows meet in the middle by themselves, and a tree prunes better where many capacities bind. Both
 * lose that edge among ties. */
static bool may_suit_two_lists(const pn_node *node, const pn_core_solve *solve) {
    return pn_uses(PN_TWO_LISTS) && !solve->core->partial &&
           solve->work_limit > pn_tuning.two_lists_work &&
           (node->cores.bits > 0 || (!pn_suits_rows(&node->model) &&
                                     pn_binding_capacities(&node->model, &node->lagrangian) <=
                                         pn_tuning.two_lists_capacities));
}

/* A tree, or a row that meets in the middle, searches about 2^bits or 2^(bits / 2) sets, less what
 * its own bounds and dominance save. */
static bool is_hopeless(const pn_node *node, double work_limit) {
    double reach = pn_rough_log2(work_limit) * (pn_suits_rows(&node->model) ? 2 : 1);
    return node->cores.bits > reach + pn_tuning.hopeless_bits;
}

/* A hopeless solver gets little of its work but is charged for all, so other methods get the time.
 */
static pn_outcome solve_core(const pn_node *node, pn_core_solve *solve) {
    pn_outcome outcome = may_suit_two_lists(node, solve) ? pn_join_two_lists(solve) : PN_OPEN;
    double work_limit = solve->work_limit;
    double lists_work = solve->work;
    if (outcome != PN_OPEN || lists_work > work_limit)
        return outcome;
    bool hopeless = is_hopeless(node, work_limit);
    solve->work_limit *= hopeless ? pn_tuning.hopeless_share : 1;
    outcome =
        pn_suits_rows(&node->model) ? pn_sweep_core(solve) : pn_search_tree(solve, &node->basis);
    solve->work = fmax(solve->work + lists_work, hopeless && outcome == PN_OPEN ? work_limit : 0);
    return outcome;
}

static pn_outcome list_and_solve(pn_search *search, pn_node *node, const pn_lagrangian *lagrangian,
                                 pn_wide trial_cutoff, double spare_work) {
    const pn_model *model = &node->model;
    pn_pool *pool = search->pool;
    if (pool->ranks.base != lagrangian->base && !pn_set_base(pool, lagrangian->base))
        return pn_failure(model->run);
    pn_core core;
    bool listed = list_core(node, lagrangian, trial_cutoff, &core);
    pn_core_solve solve = {.core = &core,
                           .pool = pool,
                           .trial_cutoff = trial_cutoff,
                           .bound = node->bound,
                           .work_limit =
                               fmax(node->cores.work_limit, core.partial ? 0 : spare_work),
                           .expected_work = node->cores.last_work * pn_tuning.core_solve_growth,
                           .least_offered = trial_cutoff};
    pn_outcome outcome = listed ? solve_core(node, &solve) : pn_failure(model->run);
    pn_core_end(&core);
    node->cores.work += solve.work;
    search->work +=
        solve.work + (double)model->groups / 4; /* listing reads each group's least cost */
    if (outcome == PN_NONE && !core.partial) {
        pn_limit_node(node, pn_max_wide(trial_cutoff, pool->cutoff) - 1);
        choose_next_trial(node, solve.work);
    } else {
        prepare_retry(node, &solve);
    }
    return outcome == PN_NONE ? PN_OPEN : outcome;
}

/* Newton's method takes about this many passes over the amounts. */
static bool entropy_pays(const pn_node *node, pn_wide trial_cutoff) {
    double passes = node->cores.work_limit / (double)(node->model.n * node->model.constraint_count);
    return node->cores.work > pn_tuning.core_solve_work && passes > pn_tuning.entropy_passes &&
           pn_may_use_entropy(node, trial_cutoff);
}

pn_outcome pn_solve_next_core(pn_search *search, pn_node *node, double spare_work) {
    if (node->cores.drop < 0)
        choose_first_trial(node, search->pool);
    pn_wide trial_cutoff = trial_cutoff_of(node, search->pool);
    node->cores.bits = 0;
    if (!pn_is_past_second_turn(search) || !entropy_pays(node, trial_cutoff))
        return list_and_solve(search, node, &node->lagrangian, trial_cutoff, spare_work);
    pn_entropy entropy;
    bool found =
        pn_maximise_entropy(&node->model, &node->lagrangian, trial_cutoff, &entropy, &search->work);
    node->cores.bits = found ? fmax(entropy.bits, 1) : 0;
    pn_outcome outcome = list_and_solve(
        search, node, found ? &entropy.lagrangian : &node->lagrangian, trial_cutoff, spare_work);
    pn_forget_base(search->pool);
    pn_entropy_end(&entropy);
    return outcome;
}

/* Its next core solve is counted in advance, at its limit. */
double pn_fallback_due(const pn_search *search, const pn_node *node) {
    const pn_node *fallback = node->fallback;
    if (!fallback)
        return INFINITY;
    double work = fallback->cores.work + fallback->cores.work_limit;
    return search->work + pn_tuning.fallback_lead * work - fallback->descendants_work;
}

pn_outcome pn_solve_fallback(pn_search *search, pn_node *node) {
    return pn_solve_next_core(search, node->fallback, 0);
}
