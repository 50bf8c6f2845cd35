/* Hashes the pieces into kinds, makes their model, and turns its best selection back into pieces.
 */
#include "structure/kinds.h"

#include "lattice/lattice_branching.h"
#include "runtime/workspace.h"

enum {
    MAGNITUDES = 64,
    MOST_TRIES = 16 /* of slots in the hash table; crafted collisions only split a kind in two */
};

typedef struct piece {
    uint32_t place; /* among the free items */
    uint32_t kind;
} piece;

/* Each array has a place for each free item, and `starts` one more. */
typedef struct kinds {
    const pn_subproblem *sub;
    piece *pieces; /* in the order in which they joined their kinds */
    int64_t *weights, *values, *most;
    uint32_t *starts;
    uint8_t *flags; /* in turn: magnitudes, the model's `exactly_one`, and the chosen items */
    size_t count;
} kinds;

/* A counting sort by ceil(log2 copies), after which the binary pieces of a count are each within
 * reach of those before. Returns the most pieces of one magnitude, which is about the number of
 * kinds; or 0 if the run halts. */
static size_t order_pieces(const kinds *all) {
    const pn_subproblem *sub = all->sub;
    size_t starts[MAGNITUDES + 1] = {0};
    for (size_t i = 0; i < sub->n; i++) {
        if (pn_stopped_at(sub->run, i))
            return 0;
        all->flags[i] = (uint8_t)pn_bit_length(pn_copies_in(sub, &sub->items[i]) - 1);
        starts[all->flags[i] + 1]++;
    }
    size_t most = 0;
    for (size_t i = 0; i < MAGNITUDES; i++) {
        most = pn_max_size(most, starts[i + 1]);
        starts[i + 1] += starts[i];
    }
    for (uint32_t i = 0; i < sub->n; i++)
        all->pieces[starts[all->flags[i]]++].place = i;
    return most;
}

/* Adds a piece to a kind that it can join, or else starts one. A slot holds a kind's number plus 1.
 */
static uint32_t join_kind(kinds *all, const pn_item *item, uint32_t *table, size_t slots) {
    int64_t copies = pn_copies_in(all->sub, item);
    uint64_t hash =
        pn_mix(pn_mix((uint64_t)(item->weight / copies)) + (uint64_t)(item->value / copies));
    uint32_t *slot = NULL;
    for (size_t tries = 0;
         tries < MOST_TRIES && *(slot = &table[(hash + tries) & (slots - 1)]) != 0; tries++) {
        uint32_t kind = *slot - 1;
        int64_t multiple = item->weight / all->weights[kind];
        if (multiple * all->weights[kind] == item->weight && multiple - 1 <= all->most[kind] &&
            (pn_wide)multiple * all->values[kind] == item->value) {
            all->most[kind] += multiple; /* at most the total value */
            return kind;
        }
    }
    all->weights[all->count] = item->weight;
    all->values[all->count] = item->value;
    all->most[all->count] = 1;
    *slot = (uint32_t)++all->count;
    return *slot - 1;
}

/* False if memory runs out or the run halts. */
static bool find_kinds(kinds *all) {
    const pn_subproblem *sub = all->sub;
    size_t expected = order_pieces(all);
    size_t slots = (size_t)2 << pn_bit_length(expected + MOST_TRIES);
    uint32_t *table = NULL;
    size_t done = 0;
    if (expected > 0 && PN_NEW(sub->run, table, slots) &&
        pn_clear(sub->run, table, slots * sizeof *table))
        for (; done < sub->n && !pn_stopped_at(sub->run, done); done++)
            all->pieces[done].kind =
                join_kind(all, &sub->items[all->pieces[done].place], table, slots);
    PN_DELETE(sub->run, table, slots);
    return done == sub->n;
}

/* False if the weights are too large for a model, or the run halts. */
static bool make_model(const kinds *all, pn_model *model) {
    for (uint32_t k = 0; k <= all->count; k++)
        all->starts[k] = k;
    *model =
        (pn_model){.run = all->sub->run,
                   .n = all->count,
                   .groups = all->count,
                   .values = all->values,
                   .most = all->most,
                   .starts = all->starts,
                   .exactly_one = all->flags,
                   .capacities = 1,
                   .constraint_count = 1,
                   .constraints = {
                       {.amounts = all->weights, .low = -PN_INFINITY, .high = all->sub->capacity}}};
    return all->sub->total.weight < (pn_wide)1 << PN_WEIGHT_BITS && !pn_all_fit(all->sub) &&
           pn_clear(model->run, all->flags, all->count) &&
           pn_find_span(model, model->values, &model->value_span) &&
           pn_find_span(model, all->weights, &model->constraints[0].span);
}

/* Taking the last pieces first always works, since each is within reach of those before. The
 * model's arrays are overwritten. */
static void offer_pieces(const kinds *all, const pn_pool *pool, pn_reducer *reducer) {
    int64_t *left = all->most; /* of each kind's weight in the selection */
    for (size_t k = 0, next = 0; k < all->count; k++)
        left[k] = pn_entry_assignment(pool, pool->ranks.heap[0], k, &next).copies * all->weights[k];
    for (const piece *own = all->pieces + all->sub->n; own-- > all->pieces;) {
        int64_t weight = all->sub->items[own->place].weight;
        all->flags[own->place] = weight <= left[own->kind];
        left[own->kind] -= all->flags[own->place] ? weight : 0;
    }
    pn_offer_if_it_fits(reducer, all->flags);
}

/* Each piece can double the states of a row, but only a kind adds a dimension to the lattice. So
 * the more pieces a few kinds have, the more of the work they get: 1 turn at 1.5 pieces to a
 * kind, and 16 at 2. But the other techniques do not wait long for their first turns. */
static double work_limit_of(const kinds *all, const pn_attempt *attempt) {
    double extra = 2 * ((double)all->sub->n / (double)all->count - 1);
    double square = extra * extra;
    double most = all->count > pn_tuning.lattice_kinds ? pn_tuning.lattice_share
                  : attempt->turn == 0                 ? pn_tuning.first_kinds_share
                                                       : pn_tuning.most_kinds_share;
    double share = fmax(fmin(square * square, most), pn_tuning.least_kinds_share);
    return fmin(attempt->work_limit * share, attempt->most_work);
}

/* The model's pool has the leaf's bound, cutoff and step, in the free items' unit. */
static void search_model(const kinds *all, const pn_model *model, pn_attempt *attempt) {
    pn_reducer *reducer = attempt->reducer;
    const pn_pool *outer = reducer->pool;
    pn_pool pool = pn_pool_of_ranks(model, 1, pn_needed(all->sub), false);
    pool.bound = pn_min_wide(pool.bound, pn_free_bound(reducer));
    pn_wide step = outer->step
                       ? outer->step
                       : pn_tolerance(outer->origin + outer->value, model->run->options.gap);
    pool.step = pn_clamp(step / all->sub->value_unit, 1, INT64_MAX);
    pn_effort effort = {.run = model->run, .limit = work_limit_of(all, attempt)};
    pn_branch_on_lattice(model, &pool, attempt->turn, &effort);
    attempt->work += effort.work;
    attempt->unfinished = true;
    if (pool.count > 0 && !model->run->halted)
        offer_pieces(all, &pool, reducer);
    pn_wide bound = pn_max_wide(pool.bound, pool.count > 0 ? pool.value : -1);
    if (!model->run->halted && !pool.failed)
        pn_bound_free_items(reducer, (int64_t)bound);
    pn_pool_end(&pool);
}

void pn_search_kinds(pn_attempt *attempt) {
    const pn_subproblem *sub = attempt->reducer->sub;
    pn_run *run = sub->run;
    size_t n = sub->n;
    kinds all = {.sub = sub};
    pn_model model;
    attempt->work += pn_tuning.start_work * (double)n;
    if (PN_NEW(run, all.pieces, n) && PN_NEW(run, all.weights, n) && PN_NEW(run, all.values, n) &&
        PN_NEW(run, all.most, n) && PN_NEW(run, all.starts, n + 1) && PN_NEW(run, all.flags, n) &&
        find_kinds(&all) && make_model(&all, &model))
        search_model(&all, &model, attempt);
    PN_DELETE(run, all.pieces, n);
    PN_DELETE(run, all.weights, n);
    PN_DELETE(run, all.values, n);
    PN_DELETE(run, all.most, n);
    PN_DELETE(run, all.starts, n + 1);
    PN_DELETE(run, all.flags, n);
}
