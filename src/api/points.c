/* The frontier, as a result. */
#include "api/load.h"
#include "api/result.h"
#include "api/solve.h"
#include "runtime/workspace.h"
#include "search/frontier.h"

static pn_outcome trace(const pn_plain_input *model, pannier_result **result) {
    pn_item *items = NULL;
    pn_subproblem whole;
    pn_outcome outcome =
        PN_NEW(model->run, items, model->pieces) && pn_load(model, items, NULL, &whole)
            ? pn_trace_frontier(whole, pn_store_points, result)
            : pn_failure(model->run);
    PN_DELETE(model->run, items, model->pieces);
    return outcome;
}

/* Rounded points must fit, so they round inward, and only a solve can give a true bound. */
static pn_outcome bound_and_round(pn_plain_input *model, int64_t *bound) {
    pannier_result *best = pn_answer_selection(model);
    *bound = best->error ? model->total_value : best->bound;
    pannier_result_free(best);
    return pn_round_inward(model) ? PN_OPEN : PN_STOPPED;
}

pannier_result *pn_answer_frontier(pn_plain_input *model) {
    pannier_result *result = NULL;
    int64_t bound = 0;
    pn_outcome outcome = model->weight_unit.rounded ? bound_and_round(model, &bound) : PN_OPEN;
    if (outcome == PN_OPEN && (outcome = trace(model, &result)) == PN_FOUND) {
        pn_end_at_last_point(result, model->weight_unit, model->value_unit);
        result->bound = pn_max(bound, result->value);
        result->status = result->bound == result->value ? PANNIER_OPTIMAL : PANNIER_GAP_LIMIT;
        return result;
    }
    pannier_result_free(result);
    if (!(result = pn_result_new(0)))
        return pn_result_no_memory();
    result->status = pn_status_after(model->run, outcome);
    return result;
}
