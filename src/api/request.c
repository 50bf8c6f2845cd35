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
    pannier_result *result = pn_result_with_items(0, root->input->counts, &items, &counts);
    if (!result)
        return pn_result_no_memory();
    result->status = (pannier_status)root->input->run->stop;
    result->bound = INT64_MAX;
    root->input->value.unit.exponent = pn_exponent_past(&root->input->value.column);
    return result;
}

static pannier_result *answer_plainly(pn_input *input, bool read) {
    pn_run *run = input->run;
    pn_plain_root root;
    root.input = input;
    int64_t deferral = pn_defer_stop(run, input->n);
    bool ready = read && (pn_presolve_simple(input, &root) ||
                          (pn_check_items(input) && pn_presolve_plain(input, &root)));
    pn_end_deferral(run, deferral);
    if (input->error.code)
        return pn_result_failed(input->error);
    run->unit = input->value.unit;
    pannier_result *result = !ready            ? unread(&root)
                             : input->frontier ? pn_answer_frontier(&root)
                                               : pn_answer_selection(&root);
    if (result->error == PANNIER_OK) {
        result->selection_count = !input->frontier;
        pn_result_set_units(result, &root);
    }
    return result;
}

pannier_result *pn_answer_in_units(const pn_request *request) {
    pn_input input;
    bool read = pn_read_input(request, &input);
    return input.plain || !read ? answer_plainly(&input, read) : pn_answer_rules(&input);
}
