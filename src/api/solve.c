/* load -> search -> restore -> verify. */
#include "api/solve.h"

#include "api/greedy_fallback.h"
#include "api/load.h"
#include "api/result.h"
#include "api/verify.h"
#include "leaf/leaf.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

static pn_outcome search(const pn_plain_root *root, pn_pool *pool) {
    pn_run *run = root->input->run;
    pn_leaf_call call = {.reported = true,
                         .work_limit = INFINITY,
                         .pool = {.run = run, .value = -1, .bound = root->total_value}};
    *pool = call.pool;
    int64_t deferral = pn_defer_stop(run, root->input->n);
    bool loaded = pn_load_pieces(root, root->input->counts, &call.knapsack);
    pn_end_deferral(run, deferral);
    if (root->input->n > pn_tuning.greedy_items && !root->inward)
        pn_reserve_finish(run, (double)(pn_now() - run->start) * pn_tuning.finish_share);
    pn_outcome outcome = loaded ? pn_solve_leaf(&call) : pn_failure(run);
    *pool = call.pool;
    pn_unload_pieces(&call.knapsack);
    return outcome;
}

/* The status is the one that holds if the value is below the bound. */
static pannier_result *select_items(const pn_plain_root *root, pn_finding *finding) {
    pn_run *run = root->input->run;
    pn_pool pool;
    pn_outcome outcome = search(root, &pool);
    pn_technique outer = pn_enter(run, PN_RESTORING);
    int64_t deferral = pn_defer_stop(run, 0);
    pannier_result *result = pool.value >= 0         ? pn_restore(root, pool.flags.best)
                             : outcome == PN_STOPPED ? pn_select_by_sample(root)
                                                     : pn_select_greedily(root);
    pn_pool_end(&pool);
    if (result) {
        result->value = pn_max(result->value, pool.value);
        result->bound =
            pool.value >= 0 ? pn_leaf_bound(&pool) : pn_min(result->bound, pn_leaf_bound(&pool));
        result->status = pn_status_after(run, outcome);
        *finding = pn_verify(result, root);
    }
    pn_end_deferral(run, deferral);
    pn_leave(run, outer);
    return result;
}

/* The selection that proves the bound does not fit the caller's own weights, so another is sought
 * that must. */
static pannier_result *select_inward(pn_plain_root *root, pannier_result *outward,
                                     pn_finding *finding) {
    int64_t bound = outward->bound;
    pannier_status status = outward->status;
    pannier_result_free(outward);
    int64_t deferral = pn_defer_stop(root->input->run, 0);
    pn_round_inward(root);
    pn_end_deferral(root->input->run, deferral);
    pannier_result *result = select_items(root, finding);
    if (result) {
        result->bound = bound;
        result->status = result->status == PANNIER_GAP_LIMIT ? status : result->status;
    }
    return result;
}

pannier_result *pn_answer_selection(pn_plain_root *root) {
    pn_finding finding = PN_WRONG;
    pannier_result *result = select_items(root, &finding);
    if (result && finding == PN_TOO_HEAVY)
        result = select_inward(root, result, &finding);
    if (!result)
        return pn_result_no_memory();
    if (finding != PN_CONFIRMED) {
        pannier_result_free(result);
        return pn_result_unsound();
    }
    result->status = result->value == result->bound ? PANNIER_OPTIMAL : result->status;
    return result;
}
