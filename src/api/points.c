/* The frontier, as a result. */
#include "api/load.h"
#include "api/result.h"
#include "api/solve.h"
#include "runtime/workspace.h"
#include "search/frontier.h"

static pn_outcome trace(const pn_plain_root *root, pannier_result **result) {
    pn_subproblem whole;
    pn_outcome outcome = pn_load_pieces(root, false, &whole)
                             ? pn_trace_frontier((pn_frontier_problem){.run = root->input->run,
                                                                       .capacity = root->capacity,
                                                                       .knapsack = &whole},
                                                 pn_store_points, result)
                             : pn_failure(root->input->run);
    pn_unload_pieces(&whole);
    return outcome;
}

/* Rounded points must fit, so they round inward, and only a solve can give a true bound. */
static pn_outcome bound_and_round(pn_plain_root *root, int64_t *bound) {
    pannier_result *best = pn_answer_selection(root);
    *bound = best->error ? root->total_value : best->bound;
    pannier_result_free(best);
    return pn_round_inward(root) ? PN_OPEN : PN_STOPPED;
}

pannier_result *pn_answer_frontier(pn_plain_root *root) {
    pannier_result *result = NULL;
    int64_t bound = 0;
    pn_outcome outcome =
        root->input->weights->unit.rounded ? bound_and_round(root, &bound) : PN_OPEN;
    if (outcome == PN_OPEN && (outcome = trace(root, &result)) == PN_FOUND) {
        pn_end_at_last_point(result, root->input->weights->unit, root->input->value.unit);
        result->bound = pn_max(bound, result->value);
        result->status = result->bound == result->value ? PANNIER_OPTIMAL : PANNIER_GAP_LIMIT;
        return result;
    }
    pannier_result_free(result);
    if (!(result = pn_result_new(0)))
        return pn_result_no_memory();
    result->status = pn_status_after(root->input->run, outcome);
    return result;
}
