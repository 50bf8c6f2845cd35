#include "search/branching.h"

#include "runtime/stats.h"
#include "runtime/workspace.h"

#include <math.h>

static bool rank_items(const pn_model *c, int64_t *ranks) {
    const pn_constraint *weight = &c->constraints[0];
    pn_item *sorted = NULL;
    bool done = PN_NEW(c->run, sorted, c->n);
    for (size_t group = 0; group < c->groups && done; group++) {
        uint32_t first = c->starts[group];
        size_t count = c->starts[group + 1] - first;
        for (uint32_t i = 0; i < count; i++)
            sorted[i] = (pn_item){weight->amounts[first + i], -1, first + i};
        done = !pn_stopped_at(c->run, group) && pn_sort_by_weight(c->run, sorted, count);
        for (size_t i = 0; i < count; i++)
            ranks[sorted[i].id] = (int64_t)i + 1;
    }
    PN_DELETE(c->run, sorted, c->n);
    return done;
}

/* The relaxation's total, rounded down. False if it is whole. */
static bool find_fraction(const pn_node *node, const int64_t *amounts, pn_wide *total) {
    const pn_model *c = &node->c;
    const pn_basis *basis = &node->basis;
    long double part = 0;
    *total = 0;
    for (size_t group = 0; group < c->groups && !pn_stopped_at(c->run, group); group++)
        *total += pn_amount_of(amounts, pn_vertex_assignment(c, group, basis->keys[group]));
    for (size_t r = 0; r < basis->size; r++) {
        pn_basic edge = basis->basics[r];
        if (edge.group == PN_NOTHING)
            continue;
        pn_assignment key = pn_vertex_assignment(c, edge.group, basis->keys[edge.group]);
        pn_assignment end = pn_vertex_assignment(c, edge.group, edge.vertex);
        part += fminl(fmaxl(basis->shares[r], 0), 1) *
                (long double)(pn_amount_of(amounts, end) - pn_amount_of(amounts, key));
    }
    *total += (pn_wide)floorl(part);
    return fabsl(part - rintl(part)) > 1e-9L && !c->run->halted;
}

/* The place of the constraint on a column, which is added if need be; 0 if that cannot be. */
static size_t constrain(pn_model *c, const int64_t *amounts) {
    size_t r = c->capacities;
    while (r < c->constraint_count && c->constraints[r].amounts != amounts)
        r++;
    if (r < c->constraint_count || r == PN_MOST_CONSTRAINTS)
        return r % PN_MOST_CONSTRAINTS;
    pn_constraint *own = &c->constraints[c->constraint_count++];
    *own = (pn_constraint){amounts, -PN_INFINITY, PN_INFINITY};
    return pn_find_span(c, amounts, &own->span) && pn_bit_length(own->span.size) <= PN_COUNT_BITS
               ? r
               : 0;
}

typedef struct contest {
    pn_brancher *splitter;
    const pn_node *whole;
    pn_node **parts; /* the best so far */
    double gap, payoff, score;
} contest;

/* The score guesses the work of the two parts, as a share of the whole's. */
static void try_column(contest *k, const int64_t *amounts) {
    pn_brancher *s = k->splitter;
    pn_model c = k->whole->c;
    pn_wide total = 0;
    size_t r = find_fraction(k->whole, amounts, &total) ? constrain(&c, amounts) : 0;
    if (r == 0 || total < c.constraints[r].low || total >= c.constraints[r].high)
        return;
    pn_constraint before = c.constraints[r];
    pn_node *parts[2] = {NULL, NULL};
    double score = 0;
    for (int above = 0; above < 2; above++) {
        pn_constraint *own = &c.constraints[r];
        own->low = above ? pn_max_wide(before.low, total + 1) : before.low;
        own->high = above ? before.high : pn_min_wide(before.high, total);
        pn_tighten_constraint(own, 1);
        if (!(parts[above] = pn_node_new(&c, k->whole, s->preferred, &s->work)))
            break;
        double share = (double)(k->whole->linear - parts[above]->linear) / k->gap;
        double saving = 1 + k->payoff * fmin(fmax(share, 0), 1);
        score += 1 / (saving * saving);
    }
    bool better = parts[1] && score < k->score;
    for (int i = 0; i < 2; i++) {
        pn_node_free(better ? k->parts[i] : parts[i]);
        k->parts[i] = better ? parts[i] : k->parts[i];
    }
    k->score = better ? score : k->score;
}

static void try_count(contest *k) {
    pn_brancher *s = k->splitter;
    const pn_model *c = s->c;
    bool ranked = c->constraint_count == c->capacities && c->groups < c->n;
    if (ranked && !s->ranks && !(PN_NEW(c->run, s->ranks, c->n) && rank_items(c, s->ranks))) {
        PN_DELETE(c->run, s->ranks, c->n);
        s->ranks = NULL;
        return;
    }
    try_column(k, s->ranks);
}

static void try_edges(contest *k) {
    pn_brancher *s = k->splitter;
    const pn_model *c = s->c;
    const pn_basis *basis = &k->whole->basis;
    if (!s->spike) {
        if (!PN_NEW(c->run, s->spike, 2 * c->n + 1) ||
            !pn_clear(c->run, s->spike, (2 * c->n + 1) * sizeof *s->spike))
            return;
        s->spike[c->n] = 1;
    }
    for (size_t r = 0; r < basis->size && !c->run->halted; r++) {
        pn_basic edge = basis->basics[r];
        if (edge.group != PN_NOTHING)
            try_column(k,
                       s->spike + c->n -
                           (edge.vertex == PN_NOTHING ? basis->keys[edge.group] : edge.vertex) / 2);
    }
}

bool pn_branch(pn_brancher *s, const pn_node *whole, const pn_pool *pool, pn_node *parts[2]) {
    pn_run *run = s->c->run;
    pn_technique outer = pn_enter(run, PN_BRANCHING);
    bool several = s->c->capacities > 1;
    pn_wide searched = whole->linear - whole->bound;
    pn_wide cost = pn_cost_at_rank(&whole->c, &whole->lagrangian, pn_tuning.first_groups);
    pn_wide gap = pn_clamp_wide(cost / whole->lagrangian.scale, several ? 2 * searched : searched,
                                whole->linear - pool->cutoff);
    double payoff = pn_many_capacities_bind(&whole->c, &whole->lagrangian)
                        ? pn_tuning.linear_split_payoff
                        : pn_tuning.split_payoff;
    contest k = {s, whole, parts, (double)gap + 1, payoff, 1};
    parts[0] = parts[1] = NULL;
    try_count(&k);
    if (several)
        try_edges(&k);
    for (int i = 0; i < 2 && parts[i] && !several; i++)
        pn_take_sharper_multipliers(parts[i], whole, s->preferred);
    pn_leave(run, outer);
    for (int i = 0; i < 2 && run->halted; i++) {
        pn_node_free(parts[i]);
        parts[i] = NULL;
    }
    return !run->halted;
}

void pn_brancher_end(pn_brancher *s) {
    PN_DELETE(s->c->run, s->ranks, s->c->n);
    PN_DELETE(s->c->run, s->spike, 2 * s->c->n + 1);
}
