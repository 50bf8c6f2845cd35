/* Hands a question to the plain solver, or to the search under rules. */
#include "api/question.h"

#include "api/result.h"
#include "api/rules/answer.h"
#include "api/rules/terms.h"
#include "api/solve.h"

/* Nothing is known of the values, so the bound is beyond any that they could have. */
static pannier_result *unread(pn_plain_input *model) {
    size_t *items = NULL;
    int64_t *counts = NULL;
    pannier_result *result = pn_result_with_items(0, model->counts, &items, &counts);
    if (!result)
        return pn_result_no_memory();
    result->status = (pannier_status)model->run->stop;
    result->bound = INT64_MAX;
    model->value_unit.exponent = pn_exponent_past(&model->values);
    return result;
}

static pannier_result *answer_plainly(const pn_question *q) {
    pn_run *run = q->run;
    uint32_t firsts[PN_MOST_BLOCKS];
    pn_plain_input model;
    int64_t deferral = pn_defer_stop(run, q->problem.n);
    pn_fault fault = pn_plain_input_read(q, firsts, &model);
    pn_end_deferral(run, deferral);
    run->unit = model.value_unit;
    pannier_result *result = fault.error   ? pn_result_failed(fault)
                             : run->halted ? unread(&model)
                             : q->frontier ? pn_answer_frontier(&model)
                                           : pn_answer_selection(&model);
    if (result->error == PANNIER_OK) {
        result->selection_count = !q->frontier;
        pn_result_set_units(result, &model);
    }
    return result;
}

pannier_result *pn_answer_in_units(const pn_question *q) {
    return pn_has_rules(&q->rules) ? pn_answer_rules(q) : answer_plainly(q);
}
