/* Hands a question to the plain solver, or to the search under rules. */
#include "api/request.h"

#include "api/input.h"
#include "api/pipeline.h"
#include "api/result.h"
#include "api/solve.h"

/* Nothing is known of the values, so the bound is beyond any that they could have. */
static pannier_result *unread(pn_plain_root *root) {
    size_t *items = NULL;
    int64_t *counts = NULL;
    pannier_result *result = pn_result_with_items(0, root->counts, &items, &counts);
    if (!result)
        return pn_result_no_memory();
    result->status = (pannier_status)root->run->stop;
    result->bound = INT64_MAX;
    root->value_unit.exponent = pn_exponent_past(&root->values);
    return result;
}

static pannier_result *answer_plainly(const pn_request *request) {
    pn_run *run = request->run;
    uint32_t firsts[PN_MOST_BLOCKS];
    pn_plain_root root;
    int64_t deferral = pn_defer_stop(run, request->problem.n);
    pn_error error = pn_plain_root_read(request, firsts, &root);
    pn_end_deferral(run, deferral);
    run->unit = root.value_unit;
    pannier_result *result = error.code          ? pn_result_failed(error)
                             : run->halted       ? unread(&root)
                             : request->frontier ? pn_answer_frontier(&root)
                                                 : pn_answer_selection(&root);
    if (result->error == PANNIER_OK) {
        result->selection_count = !request->frontier;
        pn_result_set_units(result, &root);
    }
    return result;
}

pannier_result *pn_answer_in_units(const pn_request *request) {
    return pn_has_rules(&request->rules) ? pn_answer_rules(request) : answer_plainly(request);
}
