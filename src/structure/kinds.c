/* Sorts the pieces into kinds, makes their model, and turns its best selection back into pieces. */
#include "structure/kinds.h"

#include "lattice/lattice_branching.h"
#include "runtime/workspace.h"

#include <string.h>

typedef struct piece {
    int64_t weight, value; /* of one of its copies */
    int64_t copies;
    uint32_t place; /* among the free items */
    uint32_t kind;
} piece;

static inline bool precedes(const piece *a, const piece *b) {
    return a->weight != b->weight   ? a->weight < b->weight
           : a->value != b->value   ? a->value < b->value
           : a->copies != b->copies ? a->copies < b->copies
                                    : a->place < b->place;
}

#define SORT_NAME(verb) verb##_pieces
#define SORT_TYPE piece
#define SORT_BEFORE precedes
#include "runtime/sort_template.h"

/* Each array has a place for each free item, and `starts` one more. */
typedef struct kinds {
    const pn_subproblem *sub;
    piece *pieces;
    int64_t *weights, *values, *most;
    uint32_t *starts;
    uint8_t *flags; /* the model's `exactly_one`, and then the chosen items */
    size_t count;
} kinds;

/* Afterwards a piece's copies are those of its kind's unit. */
static bool find_kinds(kinds *all) {
    const pn_subproblem *sub = all->sub;
    for (uint32_t i = 0; i < sub->n; i++) {
        int64_t copies = pn_copies_in(sub, &sub->items[i]);
        all->pieces[i] = (piece){.weight = sub->items[i].weight / copies,
                                 .value = sub->items[i].value / copies,
                                 .copies = copies,
                                 .place = i};
    }
    if (!sort_pieces(sub->run, all->pieces, sub->n))
        return false;
    piece first = {.weight = 0, .copies = 1}; /* of the last kind; at first no piece is like it */
    for (piece *own = all->pieces; own < all->pieces + sub->n; own++) {
        if (own->weight != first.weight || own->value != first.value ||
            own->copies % first.copies != 0 ||
            own->copies / first.copies - 1 > all->most[all->count - 1]) {
            first = *own;
            all->weights[all->count] = sub->items[own->place].weight;
            all->values[all->count] = sub->items[own->place].value;
            all->most[all->count++] = 0;
        }
        own->kind = (uint32_t)all->count - 1;
        own->copies /= first.copies;
        all->most[own->kind] += own->copies; /* at most the total value */
    }
    return true;
}

/* False if the weights are too large for a model, or the run halts. */
static bool make_model(const kinds *all, pn_model *model) {
    for (uint32_t k = 0; k <= all->count; k++)
        all->starts[k] = k;
    memset(all->flags, 0, all->count);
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
           pn_find_span(model, model->values, &model->value_span) &&
           pn_find_span(model, all->weights, &model->constraints[0].span);
}

/* Taking the largest pieces first always works, since each is within reach of those before. The
 * model's arrays are overwritten. */
static void offer_pieces(const kinds *all, const pn_pool *pool, pn_reducer *reducer) {
    int64_t *left = all->most;
    for (size_t k = 0, next = 0; k < all->count; k++)
        left[k] = pn_entry_assignment(pool, pool->ranks.heap[0], k, &next).copies;
    for (const piece *own = all->pieces + all->sub->n; own-- > all->pieces;) {
        all->flags[own->place] = own->copies <= left[own->kind];
        left[own->kind] -= all->flags[own->place] ? own->copies : 0;
    }
    pn_offer_if_it_fits(reducer, all->flags);
}

/* The model's pool has the leaf's bound, cutoff and step, in the free items' unit. */
static void search_model(const kinds *all, const pn_model *model, pn_attempt *attempt) {
    pn_reducer *reducer = attempt->reducer;
    const pn_pool *outer = reducer->pool;
    pn_pool pool = pn_pool_of_ranks(model, 1, pn_needed(all->sub), false);
    pool.bound = pn_min_wide(pool.bound, pn_free_bound(reducer));
    if (outer->count > 0)
        pool.step = pn_clamp((outer->cutoff - outer->value) / all->sub->value_unit, 1, INT64_MAX);
    pn_effort effort = {.run = model->run, .limit = attempt->work_limit - attempt->work};
    pn_branch_on_lattice(model, &pool, attempt->turn, &effort);
    attempt->work += effort.work;
    attempt->unfinished = !pn_is_proved(&pool);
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
    attempt->work += pn_tuning.sort_work * (double)n * pn_bit_length(n) / 2;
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
