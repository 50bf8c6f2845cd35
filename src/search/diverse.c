/* Runs the rounds, and filters each one's list. */
#include "search/diverse.h"

#include "runtime/workspace.h"
#include "search/program_search.h"

typedef struct diverse_search {
    const pn_model *model;
    pn_pool *pool;
    pn_wide least;          /* value that counts */
    pn_wide bound;          /* on the selections that differ enough from those in the pool */
    pn_wide unproved_bound; /* the most that a rank might have been worth instead, after a gap or a
                               stop */
    size_t length;          /* of the next round's list */
    pn_assignment *selection; /* room for one */
} diverse_search;

/* Two entries can differ only in groups where one of them differs from the pool's reference. */
static bool differ_enough(const pn_pool *list, const pn_pool_entry *a, const pn_pool_entry *b,
                          size_t enough) {
    size_t items = 0;
    for (size_t i = 0, k = 0; (i < a->count || k < b->count) && items < enough;) {
        size_t group = pn_min_size(pn_next_group(a, i), pn_next_group(b, k));
        pn_assignment own = pn_entry_assignment(list, a, group, &i);
        pn_assignment other = pn_entry_assignment(list, b, group, &k);
        items += own.item == other.item ? 0 : (own.copies > 0) + (other.copies > 0);
    }
    return items >= enough;
}

static bool differs_from_all(const diverse_search *search, const pn_pool *list,
                             const pn_pool_entry *entry, size_t accepted) {
    for (size_t k = accepted; k-- > 0;)
        if (!differ_enough(list, entry, list->ranks.heap[k], search->model->linear->differ_by))
            return false;
    return true;
}

/* The accepted entries move to the front of the sorted list. Returns how many there are. */
static size_t accept_from(diverse_search *search, pn_pool *list) {
    pn_pool *pool = search->pool;
    pn_pool_entry **entries = list->ranks.heap;
    size_t accepted = 0;
    pn_sort_pool(list);
    for (size_t k = 0; k < list->count && pool->count < pool->wanted && !pool->failed; k++) {
        pn_pool_entry *entry = entries[k];
        if (!differs_from_all(search, list, entry, accepted))
            continue;
        entries[k] = entries[accepted];
        entries[accepted++] = entry;
        if (list->bound > entry->value)
            search->unproved_bound = pn_max_wide(search->unproved_bound, list->bound);
        pn_read_entry(list, entry, search->selection);
        pn_offer_selection(pool, search->model, search->selection);
    }
    return accepted;
}

/* The next list is as long as would fill the pool at half this one's rate, within limits: the rate
 * falls, and each round proves again that nothing better is left. */
static void choose_length(diverse_search *search, size_t accepted) {
    double rate = (double)search->length / (double)pn_max_size(accepted, 1);
    double length = 2 * rate * (double)(search->pool->wanted - search->pool->count);
    length = fmin(length, pn_tuning.list_growth * (double)search->length);
    search->length = (size_t)fmin(length, (double)pn_tuning.listed_ranks);
}

/* The pool's own bound is kept at or above its best value until the end, for progress reports. */
static pn_outcome run_round(diverse_search *search) {
    pn_pool *pool = search->pool;
    pn_run *run = pool->run;
    bool first = pool->count == 0;
    pn_pool list =
        pn_pool_of_ranks(search->model, search->length, search->least, first && pool->reported);
    list.step = pool->step;
    list.bound = pn_min_wide(list.bound, search->bound);
    pn_outcome outcome = pn_search_program(search->model, pool, &list);
    bool halted = run->halted;
    int64_t deferral = pn_defer_stop(run, 0);
    /* What the list lacks is worth at most its bound, or its last rank; unless it has lost some. */
    list.bound = list.failed ? search->bound : list.bound;
    if (first)
        pn_limit_pool(pool, pn_max_wide(list.bound, list.count > 0 ? list.value : -PN_INFINITY));
    pool->binding |= list.binding;
    size_t accepted = accept_from(search, &list);
    pn_end_deferral(run, deferral);
    if (halted)
        run->halted = true;
    if (!pool->failed)
        search->bound = pn_max_wide(list.bound, list.admission - 1);
    choose_length(search, accepted);
    pn_pool_end(&list);
    return pool->failed ? pn_failure(run) : outcome;
}

pn_outcome pn_search_diverse(const pn_model *model, pn_pool *pool) {
    diverse_search search = {.model = model,
                             .pool = pool,
                             .least = pool->admission,
                             .bound = pool->bound,
                             .unproved_bound = -PN_INFINITY,
                             .length = pn_min_size(pool->wanted, pn_tuning.listed_ranks)};
    pn_outcome outcome =
        PN_NEW(model->run, search.selection, model->groups) ? PN_NONE : PN_NO_MEMORY;
    while (outcome == PN_NONE && pool->count < pool->wanted && search.bound >= search.least)
        outcome = run_round(&search);
    bool full = pool->count == pool->wanted;
    pn_limit_pool(pool,
                  pn_max_wide(search.unproved_bound, full ? pool->admission - 1 : search.bound));
    PN_DELETE(model->run, search.selection, model->groups);
    return outcome;
}
