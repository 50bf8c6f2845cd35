/* Builds the rows of hulls from both ends, and bounds count vectors. */
#include "structure/count_enumeration.h"

#include "runtime/parallel_for.h"
#include "runtime/workspace.h"
#include "structure/hull_step.h"

#include <string.h>

typedef struct listing {
    pn_enumeration *enumeration;
    atomic_bool failed;
} listing;

static void list_options(void *context, size_t which) {
    listing *l = context;
    const pn_enumeration *enumeration = l->enumeration;
    if (!pn_list_options(enumeration->sub->run, &enumeration->multipliers,
                         &enumeration->classes->list[which], which > 0,
                         &enumeration->levels[which].options))
        l->failed = true;
}

bool pn_enumeration_begin(pn_enumeration *enumeration, const pn_subproblem *sub,
                          const pn_classes *classes, const pn_real_multipliers *real) {
    size_t count = classes->count;
    *enumeration = (pn_enumeration){.sub = sub, .classes = classes};
    if (!pn_round_multipliers(sub, real, &enumeration->multipliers) ||
        !PN_NEW(sub->run, enumeration->levels, count))
        return false;
    pn_level *levels = memset(enumeration->levels, 0, count * sizeof *levels);
    pn_hull *next = PN_NEW(sub->run, enumeration->hulls, sub->n + count);
    if (!next)
        return false;
    for (size_t i = 0; i < count; next += classes->list[i++].n + 1)
        levels[i].options.hulls = next;
    listing l = {.enumeration = enumeration};
    pn_parallel_for(sub->run, count, (double)sub->n * PN_DIRECTIONS, list_options, &l);
    if (l.failed)
        return false;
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
    pn_level *first = enumeration->levels;
    size_t held = 0;
    free_rows(enumeration);
    for (pn_level *last = first + enumeration->classes->count - 1;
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

int64_t pn_enumeration_bound(const pn_enumeration *enumeration, int64_t target) {
    const pn_level *top = enumeration->levels;
    pn_hull limits =
        pn_capacity_hull(&enumeration->multipliers, enumeration->sub->capacity, target);
    pn_hull rest = pn_join_hulls(top->options.hulls, &limits);
    pn_hull excess = pn_join_hulls(&rest, &top->later);
    int64_t most = top->row.states ? -1 : pn_max(pn_least_excess(&excess), -1);
    for (size_t i = 0; i < top->row.n; i++) {
        excess = pn_join_hulls(&rest, &top->row.states[i].hull);
        most = pn_max(most, pn_least_excess(&excess));
    }
    return target + (most >> enumeration->multipliers.profit_bits);
}

bool pn_enumeration_allows(const pn_enumeration *enumeration, const uint32_t *counts,
                           int64_t target) {
    pn_hull taken = {.key = 0};
    for (size_t i = 0; i < enumeration->classes->count; i++)
        taken = pn_join_hulls(&taken, &enumeration->levels[i].options.hulls[counts[i]]);
    pn_hull limits =
        pn_capacity_hull(&enumeration->multipliers, enumeration->sub->capacity, target);
    return pn_hulls_suffice(&taken, &limits);
}
