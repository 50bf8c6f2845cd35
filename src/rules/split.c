#include "rules/split.h"

#include "runtime/workspace.h"

#include <math.h>

static bool rank_items(const pn_catalogue *c, int64_t *ranks) {
    const pn_constraint *weight = &c->constraints[0];
    pn_item *sorted = NULL;
    bool done = PN_NEW(c->run, sorted, c->n);
    for (size_t choice = 0; choice < c->choices && done; choice++) {
        uint32_t first = c->starts[choice];
        size_t count = c->starts[choice + 1] - first;
        for (uint32_t i = 0; i < count; i++)
            sorted[i] = (pn_item){weight->amounts[first + i], -1, first + i};
        done = !pn_stopped_at(c->run, choice) && pn_sort_by_weight(c->run, sorted, count);
        for (size_t i = 0; i < count; i++)
            ranks[sorted[i].id] = (int64_t)i + 1;
    }
    PN_DELETE(c->run, sorted, c->n);
    return done;
}

pn_outcome pn_add_count(pn_catalogue *c, int64_t **ranks) {
    if (c->constraint_count > c->capacities)
        return PN_OPEN;
    if (c->choices < c->n && !(PN_NEW(c->run, *ranks, c->n) && rank_items(c, *ranks)))
        return pn_failure(c->run);
    pn_constraint *count = &c->constraints[c->constraint_count++];
    *count = (pn_constraint){*ranks, -PN_ENDLESS, PN_ENDLESS};
    if (!pn_find_span(c, *ranks, &count->span))
        return PN_STOPPED;
    return pn_bit_length(count->span.size) > PN_COUNT_BITS ? PN_NONE : PN_OPEN;
}

bool pn_fractional_count(const pn_region *region, const pn_catalogue *counted, pn_wide *count) {
    const pn_catalogue *c = &region->c;
    const pn_basis *basis = &region->basis;
    const int64_t *amounts = counted->constraints[counted->constraint_count - 1].amounts;
    long double part = 0;
    *count = 0;
    for (size_t choice = 0; choice < c->choices && !pn_stopped_at(c->run, choice); choice++)
        *count += pn_amount_of(amounts, pn_vertex_pick(c, choice, basis->keys[choice]));
    for (size_t r = 0; r < basis->size; r++) {
        pn_basic edge = basis->basics[r];
        if (edge.choice == PN_NOTHING)
            continue;
        pn_pick key = pn_vertex_pick(c, edge.choice, basis->keys[edge.choice]);
        pn_pick end = pn_vertex_pick(c, edge.choice, edge.vertex);
        part += fminl(fmaxl(basis->shares[r], 0), 1) *
                (long double)(pn_amount_of(amounts, end) - pn_amount_of(amounts, key));
    }
    *count += (pn_wide)floorl(part);
    return fabsl(part - rintl(part)) > 1e-9L;
}
