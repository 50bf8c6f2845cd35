/* Chooses the core, and hands it to the leaf as a rewritten knapsack. */
#include "leaf/nested_core.h"

#include "leaf/core_choice.h"
#include "runtime/workspace.h"

#include <math.h>

void pn_solve_nested_core(pn_attempt *attempt) {
    const pn_reducer *r = attempt->reducer;
    const pn_subproblem *sub = r->sub;
    double wanted = ldexp(sqrt((double)sub->n) * pn_tuning.nested_core_factor, (int)attempt->turn);
    if (2 * wanted > (double)sub->n || wanted > (double)pn_tuning.nested_items)
        return;
    size_t size = (size_t)wanted + 1;
    pn_item *core = NULL;
    uint8_t *chosen = NULL;
    pn_total held;
    int64_t value = r->pool->value;
    attempt->work_limit = fmin(attempt->work_limit, pn_tuning.nested_core_work * (double)size);
    if (PN_NEW(sub->run, core, size) && PN_NEW(sub->run, chosen, sub->n) &&
        pn_choose_core(r, size, false, chosen, core, &held))
        pn_solve_rewritten(attempt, &(pn_rewriting){.items = core,
                                                    .n = size,
                                                    .capacity = sub->capacity - held.weight,
                                                    .target = pn_needed(sub) - held.value,
                                                    .ceiling = pn_free_bound(r) - held.value,
                                                    .chosen = chosen});
    attempt->work += pn_tuning.core_choice_work * (double)sub->n;
    attempt->unfinished = r->pool->value > value; /* a larger core follows only a gain */
    PN_DELETE(sub->run, core, size);
    PN_DELETE(sub->run, chosen, sub->n);
}
