/* A depth-first search through the classes in order. What the later classes can add is bounded by
 * their row of hulls or, where that would take too long, by one hull of them all. */
#include "structure/count_enumeration.h"

#include "runtime/workspace.h"

#include <math.h>
#include <string.h>

typedef struct pn_level {
    pn_options options;
    pn_hull earlier, later; /* of all the classes before it, and after it */
    pn_hull_row front, row; /* of it and those before it; of those after it */
    /* The search's place. */
    pn_hull taken; /* from the classes before it */
    pn_block range;
    size_t count; /* of this one */
} level;

bool pn_enumeration_begin(pn_enumeration *census, const pn_subproblem *sub,
                          const pn_classes *classes, const pn_real_multipliers *ratios) {
    size_t count = classes->count;
    *census = (pn_enumeration){sub, classes};
    if (!pn_set_prices(sub, ratios, &census->pricing) || !PN_NEW(sub->run, census->levels, count))
        return false;
    level *levels = memset(census->levels, 0, count * sizeof *levels);
    pn_hull *next = PN_NEW(sub->run, census->hulls, sub->n + count);
    for (size_t i = 0; i < count; next += levels[i++].options.n) {
        levels[i].options.hulls = next;
        if (!next || !pn_list_options(sub->run, &census->pricing, &classes->list[i], i > 0,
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

static void free_rows(pn_enumeration *census) {
    for (size_t i = 0; i < census->classes->count && census->levels; i++) {
        level *at = &census->levels[i];
        PN_DELETE(census->sub->run, at->front.states, at->front.room);
        PN_DELETE(census->sub->run, at->row.states, at->row.room);
        at->front = at->row = (pn_hull_row){0};
    }
}

void pn_enumeration_end(pn_enumeration *census) {
    free_rows(census);
    PN_DELETE(census->sub->run, census->hulls, census->sub->n + census->classes->count);
    PN_DELETE(census->sub->run, census->levels, census->classes->count);
}

/* Rows grow from both ends, the shorter first. Once they have met, the one from the back goes on to
 * the start, and keeps only what the other can complete. */
bool pn_enumeration_prepare(pn_enumeration *census, int64_t target, double *work) {
    pn_run *run = census->sub->run;
    pn_hull allowance = pn_allowance(&census->pricing, census->sub->capacity, target);
    int64_t resolution = census->classes->resolution;
    const pn_hull_row empty = {&(pn_hull_state){.lightest = 0}, 1};
    const pn_hull_row *front = &empty;
    const pn_hull_row *back = &empty;
    level *first = census->levels;
    free_rows(census);
    for (level *last = first + census->classes->count - 1;
         last > census->levels && resolution > 0;) {
        if (first <= last && front->n < back->n) {
            pn_hull rest = pn_join_hulls(&first->later, &allowance);
            if (!pn_grow_hull_row(run, front, &first->options, &rest, resolution, work,
                                  &first->front))
                return false;
            front = &first++->front;
            if (first > last)
                pn_filter_hull_row(run, &last->row, front, &allowance, work);
            continue;
        }
        pn_hull rest = pn_join_hulls(&last->earlier, &allowance);
        if (!pn_grow_hull_row(run, back, &last->options, &rest, resolution, work, &last[-1].row))
            return false;
        back = &(--last)->row;
        if (last->front.states)
            pn_filter_hull_row(run, &last->row, &last->front, &allowance, work);
    }
    return true;
}

/* By how much a hull with an allowance in it exceeds that allowance's target, in lanes' units. */
static int64_t excess_of(const pn_hull *spare) {
    int64_t least = spare->lanes[0] < 0 ? -1 : INT64_MAX;
    for (int lane = 1; lane < PN_DIRECTIONS; lane++)
        least = pn_min(least, spare->lanes[lane]);
    return least;
}

int64_t pn_enumeration_bound(const pn_enumeration *census, int64_t target) {
    const level *top = census->levels;
    pn_hull allowance = pn_allowance(&census->pricing, census->sub->capacity, target);
    pn_hull rest = pn_join_hulls(top->options.hulls, &allowance);
    pn_hull spare = pn_join_hulls(&rest, &top->later);
    int64_t most = top->row.states ? -1 : pn_max(excess_of(&spare), -1);
    for (size_t i = 0; i < top->row.n; i++) {
        spare = pn_join_hulls(&rest, &top->row.states[i].hull);
        most = pn_max(most, excess_of(&spare));
    }
    return target + (most >> census->pricing.lane_bits);
}

bool pn_enumeration_allows(const pn_enumeration *census, const pn_counts *counts, int64_t target) {
    pn_hull taken = {.key = 0};
    for (size_t i = 0; i < census->classes->count; i++)
        taken = pn_join_hulls(&taken, &census->levels[i].options.hulls[counts->counts[i]]);
    pn_hull allowance = pn_allowance(&census->pricing, census->sub->capacity, target);
    return pn_hulls_suffice(&taken, &allowance);
}

#define SORT_NAME(verb) verb##_counts
#define SORT_TYPE pn_counts
#define SORT_BEFORE(a, b)                                                                          \
    ((a)->bound != (b)->bound     ? (a)->bound > (b)->bound                                        \
     : (a)->leeway != (b)->leeway ? (a)->leeway > (b)->leeway                                      \
                                  : (a)->counts < (b)->counts)
#include "runtime/sort_template.h"

typedef struct walk {
    const pn_enumeration *census;
    pn_count_list *list;
    pn_hull allowance; /* for the floor */
    double work, most, next_poll;
} walk;

static void shorten(walk *w) {
    pn_count_list *list = w->list;
    list->complete &= sort_counts(w->census->sub->run, list->entries, list->n);
    if (list->n <= list->most || !list->complete)
        return;
    list->n = list->most;
    list->floor = list->entries[list->n].bound + 1;
    w->allowance = pn_allowance(&w->census->pricing, w->census->sub->capacity, list->floor);
}

/* These counts fix the weight's remainder by the lattice, and so what must go unused. */
static void note(walk *w, const pn_hull *taken) {
    const pn_enumeration *census = w->census;
    int64_t lattice = census->classes->lattice;
    int64_t unused = (census->sub->capacity - taken->key) % lattice;
    unused += unused < 0 ? lattice : 0;
    pn_hull spare = pn_allowance(&census->pricing, census->sub->capacity - unused, w->list->floor);
    if (!pn_hulls_suffice(taken, &spare))
        return;
    spare = pn_join_hulls(taken, &spare);
    int64_t least = excess_of(&spare);
    pn_counts *entry = &w->list->entries[w->list->n++];
    int bits = census->pricing.lane_bits;
    entry->bound = w->list->floor + (least >> bits);
    entry->leeway = fmin(ldexp((double)spare.lanes[0] * (double)census->pricing.multipliers[2],
                               -census->pricing.price_bits),
                         ldexp((double)(spare.lanes[1] - least), -bits));
    for (size_t i = 0; i < census->classes->count; i++)
        entry->counts[i] = (uint32_t)census->levels[i].count;
    if (w->list->n == 2 * w->list->most)
        shorten(w);
}

static void enter(walk *w, level *at, const pn_hull *taken) {
    pn_hull rest = pn_join_hulls(taken, &at->later);
    rest = pn_join_hulls(&rest, &w->allowance);
    at->taken = *taken;
    at->range = pn_sufficient_options(&at->options, &rest);
    w->work += pn_tuning.hull_state_work;
}

/* From the middle of the range outward: of equal bounds, those have the most selections. */
static bool next_count(level *at) {
    size_t turn = at->range.index++;
    size_t middle = (at->range.from + at->range.to) / 2;
    at->count = turn % 2 ? middle - (turn + 1) / 2 : middle + turn / 2;
    return turn < at->range.to - at->range.from;
}

static bool may_go_on(walk *w) {
    if (w->work >= w->next_poll) {
        w->next_poll = w->work + pn_tuning.poll_states;
        w->list->complete &= w->work < w->most && !pn_stopped(w->census->sub->run);
    }
    return w->list->complete;
}

void pn_enumeration_list(const pn_enumeration *census, pn_count_list *list, double *work) {
    walk w = {census, list, pn_allowance(&census->pricing, census->sub->capacity, list->floor),
              .most = *work};
    level *last = census->levels + census->classes->count - 1;
    size_t depth = 1;
    list->n = 0;
    list->complete = true;
    enter(&w, census->levels, &(pn_hull){0});
    while (depth > 0 && may_go_on(&w)) {
        level *at = census->levels + depth - 1;
        if (!next_count(at)) {
            depth--;
            continue;
        }
        pn_hull taken = pn_join_hulls(&at->taken, &at->options.hulls[at->count]);
        pn_hull rest = pn_join_hulls(&taken, &w.allowance);
        w.work += 3 * pn_tuning.hull_work;
        if (!pn_hulls_suffice(&rest, &at->later) ||
            (at->row.states && !pn_hull_row_suffices(&at->row, &rest, &w.work)))
            continue;
        if (at == last)
            note(&w, &taken);
        else
            enter(&w, census->levels + depth++, &taken);
    }
    bool complete = list->complete;
    list->complete = true;
    shorten(&w);
    list->complete &= complete;
    *work -= w.work;
}
