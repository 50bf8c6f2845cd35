/* Builds the rows of hulls from both ends, and searches the count vectors depth first. */
#include "structure/count_enumeration.h"

#include "runtime/workspace.h"
#include "structure/hull_step.h"

#include <math.h>
#include <string.h>

/* One class. */
typedef struct pn_level {
    pn_class_options options;
    pn_hull earlier, later; /* of all the classes before it, and after it */
    pn_hull_row front, row; /* of it and those before it; of those after it */
    /* The search's place. */
    pn_hull taken; /* from the classes before it */
    pn_block range;
    size_t count; /* of this one */
} level;

bool pn_enumeration_begin(pn_enumeration *enumeration, const pn_subproblem *sub,
                          const pn_classes *classes, const pn_real_multipliers *real) {
    size_t count = classes->count;
    *enumeration = (pn_enumeration){.sub = sub, .classes = classes};
    if (!pn_round_multipliers(sub, real, &enumeration->multipliers) ||
        !PN_NEW(sub->run, enumeration->levels, count))
        return false;
    level *levels = memset(enumeration->levels, 0, count * sizeof *levels);
    pn_hull *next = PN_NEW(sub->run, enumeration->hulls, sub->n + count);
    for (size_t i = 0; i < count; next += levels[i++].options.n) {
        levels[i].options.hulls = next;
        if (!next || !pn_list_options(sub->run, &enumeration->multipliers, &classes->list[i], i > 0,
                                      &levels[i].options))
            return false;
    }
    for (size_t i = 1; i < count; i++) {
        pn_hull first = pn_any_option(&levels[i - 1].options);
        pn_hull last = pn_any_option(&levels[count - i].options);
        levels[i].earlier = pn_join_hulls(&levels[i - 1].earlier, &first);
        levels[count - 1 - i].later = pn_join_hulls(&levels[count - i].later, &last);
    }
    return true;
}

static void free_rows(pn_enumeration *enumeration) {
    for (size_t i = 0; i < enumeration->classes->count && enumeration->levels; i++) {
        pn_free_hull_row(enumeration->sub->run, &enumeration->levels[i].front);
        pn_free_hull_row(enumeration->sub->run, &enumeration->levels[i].row);
    }
}

void pn_enumeration_end(pn_enumeration *enumeration) {
    free_rows(enumeration);
    PN_DELETE(enumeration->sub->run, enumeration->hulls,
              enumeration->sub->n + enumeration->classes->count);
    PN_DELETE(enumeration->sub->run, enumeration->levels, enumeration->classes->count);
}

/* Rows grow from both ends, the shorter first. Once they have met, the one from the back goes on to
 * the start, and keeps only what the other can complete. */
bool pn_enumeration_prepare(pn_enumeration *enumeration, int64_t target, double *work) {
    pn_run *run = enumeration->sub->run;
    pn_hull limits =
        pn_capacity_hull(&enumeration->multipliers, enumeration->sub->capacity, target);
    int64_t resolution = enumeration->classes->resolution;
    const pn_hull_row empty = {.states = &(pn_hull_state){.least_weight = 0}, .n = 1};
    const pn_hull_row *front = &empty;
    const pn_hull_row *back = &empty;
    level *first = enumeration->levels;
    size_t held = 0;
    free_rows(enumeration);
    for (level *last = first + enumeration->classes->count - 1;
         last > enumeration->levels && resolution > 0;) {
        if (first <= last && front->n < back->n) {
            pn_hull rest = pn_join_hulls(&first->later, &limits);
            if (!pn_grow_hull_row(run, front, &first->options, &rest, resolution, held, work,
                                  &first->front))
                return false;
            front = &first++->front;
            held += front->room * sizeof *front->states;
            if (first > last && !pn_filter_hull_row(run, &last->row, front, &limits, work))
                return false;
            continue;
        }
        pn_hull rest = pn_join_hulls(&last->earlier, &limits);
        if (!pn_grow_hull_row(run, back, &last->options, &rest, resolution, held, work,
                              &last[-1].row))
            return false;
        back = &(--last)->row;
        held += back->room * sizeof *back->states;
        if (last->front.states && !pn_filter_hull_row(run, &last->row, &last->front, &limits, work))
            return false;
    }
    return true;
}

/* Of a hull that includes the capacity's: the least h(y) + y W - z, in fixed point. It is negative
 * if nothing fits. */
static int64_t excess_of(const pn_hull *excess) {
    int64_t least = excess->profits[0] < 0 ? -1 : INT64_MAX;
    for (int d = 1; d < PN_DIRECTIONS; d++)
        least = pn_min(least, excess->profits[d]);
    return least;
}

int64_t pn_enumeration_bound(const pn_enumeration *enumeration, int64_t target) {
    const level *top = enumeration->levels;
    pn_hull limits =
        pn_capacity_hull(&enumeration->multipliers, enumeration->sub->capacity, target);
    pn_hull rest = pn_join_hulls(top->options.hulls, &limits);
    pn_hull excess = pn_join_hulls(&rest, &top->later);
    int64_t most = top->row.states ? -1 : pn_max(excess_of(&excess), -1);
    for (size_t i = 0; i < top->row.n; i++) {
        excess = pn_join_hulls(&rest, &top->row.states[i].hull);
        most = pn_max(most, excess_of(&excess));
    }
    return target + (most >> enumeration->multipliers.profit_bits);
}

bool pn_enumeration_allows(const pn_enumeration *enumeration, const pn_counts *counts,
                           int64_t target) {
    pn_hull taken = {.key = 0};
    for (size_t i = 0; i < enumeration->classes->count; i++)
        taken = pn_join_hulls(&taken, &enumeration->levels[i].options.hulls[counts->counts[i]]);
    pn_hull limits =
        pn_capacity_hull(&enumeration->multipliers, enumeration->sub->capacity, target);
    return pn_hulls_suffice(&taken, &limits);
}

#define SORT_NAME(verb) verb##_counts
#define SORT_TYPE pn_counts
#define SORT_BEFORE(a, b)                                                                          \
    ((a)->bound != (b)->bound     ? (a)->bound > (b)->bound                                        \
     : (a)->leeway != (b)->leeway ? (a)->leeway > (b)->leeway                                      \
                                  : (a)->counts < (b)->counts)
#include "runtime/sort_template.h"

typedef struct lister {
    const pn_enumeration *enumeration;
    pn_count_list *list;
    pn_hull limits; /* the capacity's hull at the list's cutoff */
    double work, most, next_poll;
} lister;

/* Keeps the best vectors, and raises the cutoff above all that it drops. */
static void shorten(lister *l) {
    pn_count_list *list = l->list;
    list->complete &= sort_counts(l->enumeration->sub->run, list->entries, list->n);
    if (list->n <= list->most || !list->complete)
        return;
    list->n = list->most;
    list->cutoff = list->entries[list->n].bound + 1;
    l->limits =
        pn_capacity_hull(&l->enumeration->multipliers, l->enumeration->sub->capacity, list->cutoff);
}

/* Every selection with these counts weighs `key` modulo the lattice g. So (W - key) mod g of the
 * capacity must go unused, and the bound is taken without it. */
static void record_counts(lister *l, const pn_hull *taken) {
    const pn_enumeration *enumeration = l->enumeration;
    int64_t lattice = enumeration->classes->lattice;
    int64_t unused = (enumeration->sub->capacity - taken->key) % lattice;
    unused += unused < 0 ? lattice : 0;
    pn_hull excess = pn_capacity_hull(&enumeration->multipliers,
                                      enumeration->sub->capacity - unused, l->list->cutoff);
    if (!pn_hulls_suffice(taken, &excess))
        return;
    excess = pn_join_hulls(taken, &excess);
    int64_t least = excess_of(&excess);
    pn_counts *entry = &l->list->entries[l->list->n++];
    int bits = enumeration->multipliers.profit_bits;
    entry->bound = l->list->cutoff + (least >> bits);
    entry->leeway =
        fmin(ldexp((double)excess.profits[0] * (double)enumeration->multipliers.scaled[2],
                   -enumeration->multipliers.multiplier_bits),
             ldexp((double)(excess.profits[1] - least), -bits));
    for (size_t i = 0; i < enumeration->classes->count; i++)
        entry->counts[i] = (uint32_t)enumeration->levels[i].count;
    if (l->list->n == 2 * l->list->most)
        shorten(l);
}

static void enter(lister *l, level *at, const pn_hull *taken) {
    pn_hull rest = pn_join_hulls(taken, &at->later);
    rest = pn_join_hulls(&rest, &l->limits);
    at->taken = *taken;
    at->range = pn_sufficient_options(&at->options, &rest);
    l->work += pn_tuning.hull_state_work;
}

/* From the middle of the range outward: of equal bounds, those have the most selections. */
static bool next_count(level *at) {
    size_t turn = at->range.index++;
    size_t middle = (at->range.from + at->range.to) / 2;
    at->count = turn % 2 ? middle - (turn + 1) / 2 : middle + turn / 2;
    return turn < at->range.to - at->range.from;
}

static bool may_go_on(lister *l) {
    if (l->work >= l->next_poll) {
        l->next_poll = l->work + pn_tuning.poll_states;
        l->list->complete &= l->work < l->most && !pn_stopped(l->enumeration->sub->run);
    }
    return l->list->complete;
}

void pn_enumeration_list(const pn_enumeration *enumeration, pn_count_list *list, double *work) {
    lister l = {.enumeration = enumeration,
                .list = list,
                .limits = pn_capacity_hull(&enumeration->multipliers, enumeration->sub->capacity,
                                           list->cutoff),
                .most = *work};
    level *last = enumeration->levels + enumeration->classes->count - 1;
    size_t depth = 1;
    list->n = 0;
    list->complete = true;
    enter(&l, enumeration->levels, &(pn_hull){0});
    while (depth > 0 && may_go_on(&l)) {
        level *at = enumeration->levels + depth - 1;
        if (!next_count(at)) {
            depth--;
            continue;
        }
        pn_hull taken = pn_join_hulls(&at->taken, &at->options.hulls[at->count]);
        pn_hull rest = pn_join_hulls(&taken, &l.limits);
        l.work += 3 * pn_tuning.hull_work;
        if (!pn_hulls_suffice(&rest, &at->later) ||
            (at->row.states && !pn_hull_row_suffices(&at->row, &rest, &l.work)))
            continue;
        if (at == last)
            record_counts(&l, &taken);
        else
            enter(&l, enumeration->levels + depth++, &taken);
    }
    bool complete = list->complete;
    list->complete = true;
    shorten(&l);
    list->complete &= complete;
    *work -= l.work;
}
