/* The steps of one split, in order. */
#include "dp/split.h"

#include "dp/form.h"
#include "runtime/workspace.h"

pn_outcome pn_split(pn_run *run, const pn_policy *policy, pn_dp_problem *problem, pn_halves *halves,
                    double *work) {
    halves->count = 0;
    halves->exact = true;
    *work = 0;
    pn_outcome outcome = policy->base_case(problem);
    if (outcome != PN_OPEN)
        return outcome;
    pn_sweep sweep = {.run = run, .row_count = 2, .greatest_value = INT64_MAX};
    outcome = policy->prepare(problem, &sweep);
    if (outcome == PN_OPEN && (outcome = pn_sweep_rows(&sweep, policy->form)) == PN_FOUND)
        outcome = pn_join_rows(&sweep, halves);
    PN_DELETE(run, sweep.by_ratio, sweep.by_ratio_room);
    *work = sweep.work;
    return outcome;
}
