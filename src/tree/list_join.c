/* Tries pairs of sets, cuts the lists into segments, and speculates on those. */
#include "tree/list_join.h"

#include "runtime/parallel_for.h"
#include "runtime/parallel_region.h"
#include "runtime/team.h"
#include "runtime/workspace.h"

#include <math.h>

void pn_narrow_window(pn_list_pair *both) {
    const pn_core_solve *solve = both->solve;
    pn_wide bound = pn_floor_div(both->core->bound, both->core->lagrangian->scale);
    both->gap = pn_core_solve_gap(solve, solve->pool->cutoff);
    both->least_key = pn_max_wide(solve->pool->cutoff, solve->trial_cutoff) + both->key_offset;
    both->greatest_key = pn_min_wide(solve->bound, bound) + both->key_offset;
}

/* Offers the union of two sets if it is feasible and sought. */
static bool try_pair(pn_list_pair *both, pn_set first, pn_set second) {
    const pn_core *core = both->core;
    pn_core_solve *solve = both->solve;
    solve->work += pn_tuning.set_work;
    if (first.cost + second.cost > both->gap)
        return false;
    pn_wide total = 0;
    for (size_t i = 0; i <= both->m; i++) {
        solve->work += pn_tuning.total_work;
        total = pn_total_listed_set(&both->lists[0], first, pn_planned_column(both, i)) +
                pn_total_listed_set(&both->lists[1], second, pn_planned_column(both, i));
        if (i < both->m && (total < core->low[i] || total > core->high[i]))
            return false;
    }
    pn_wide value = core->lagrangian->value + total;
    if (value < solve->pool->admission || value > solve->bound)
        return false;
    both->offers++;
    if (both->speculative) {
        solve->work_limit = both->next_poll = 0; /* so the next check_limits ends the copy */
        return true;
    }
    size_t count = pn_read_listed_set(&both->lists[0], first, both->flips);
    count += pn_read_listed_set(&both->lists[1], second, both->flips + count);
    pn_offer_flips(solve->pool, both->flips, count, (int64_t)value);
    solve->work += pn_tuning.offering_work;
    pn_narrow_window(both);
    return true;
}

/* The sets of one class. */
typedef struct range {
    const pn_set *first, *end;
} range;

static range range_of(const pn_set_list *list, size_t which) {
    return (range){.first = list->sets + list->class_starts[which],
                   .end = list->sets + list->class_starts[which + 1]};
}

/* Moves to the first set of a range whose key is at least this. */
static inline const pn_set *seek(range sets, const pn_set *at, pn_wide wanted) {
    if (wanted > INT64_MAX)
        return sets.end;
    int64_t key = (int64_t)pn_max_wide(wanted, INT64_MIN);
    while (at > sets.first && at[-1].key >= key)
        at--;
    while (at < sets.end && at->key < key)
        at++;
    return at;
}

/* The same from nowhere, by bisection. */
static const pn_set *find(range sets, pn_wide wanted) {
    for (size_t span = (size_t)(sets.end - sets.first); span > 0; span /= 2)
        sets.first += sets.first[span / 2].key < wanted ? span - span / 2 : 0;
    return sets.first;
}

/* PN_NONE if the join may go on. Polls come at fixed amounts of work, whatever is passed over. */
static inline pn_outcome check_limits(pn_list_pair *both) {
    const pn_core_solve *solve = both->solve;
    if (solve->work < both->next_poll)
        return PN_NONE;
    both->next_poll += pn_tuning.poll_states *
                       (floor((solve->work - both->next_poll) / pn_tuning.poll_states) + 1);
    return pn_stopped(both->run) ? PN_STOPPED : solve->work > solve->work_limit ? PN_OPEN : PN_NONE;
}

/* Tries a window from the top down. A sample of it goes half of the way to the bottom in each step,
 * and ends at the first selection, so that the cutoff rises quickly. */
static pn_outcome try_window(pn_list_pair *both, pn_set set, int side, const pn_set *window,
                             size_t length) {
    bool sampling = both->sampling;
    pn_outcome outcome = PN_NONE;
    for (size_t left = length; left > 0 && outcome == PN_NONE;
         left = sampling && left > pn_tuning.unsampled_sets ? left / 2 : left - 1) {
        if (try_pair(both, side == 0 ? set : window[left - 1],
                     side == 0 ? window[left - 1] : set) &&
            sampling)
            break;
        outcome = check_limits(both);
    }
    return outcome;
}

/* Some sets of one class, and a class of the other list that is at least as long. */
typedef struct segment {
    range own, other;
    int side;            /* of its own */
    int64_t least_cost;  /* of any pair */
    double work;         /* for its share of the other class */
    bool offers_nothing; /* a speculative run has found nothing to offer in it, */
    double spent;        /* in this much work */
} segment;

/* Its own sets rise, so their windows among the others fall. */
static pn_outcome join_segment(pn_list_pair *both, const segment *part) {
    pn_core_solve *solve = both->solve;
    range other = part->other;
    if (part->least_cost > both->gap)
        return PN_NONE;
    const pn_set *from = find(other, both->least_key - part->own.first->key);
    const pn_set *to = from;
    solve->work += part->work;
    pn_outcome outcome = PN_NONE;
    for (const pn_set *set = part->own.first;
         set < part->own.end && part->least_cost <= both->gap && outcome == PN_NONE; set++) {
        from = seek(other, from, both->least_key - set->key);
        if (from < other.end && from->key <= both->greatest_key - set->key) {
            to = seek(other, to, both->greatest_key + 1 - set->key);
            outcome = try_window(both, *set, part->side, from, (size_t)(to - from));
        }
        solve->work++;
        outcome = outcome == PN_NONE ? check_limits(both) : outcome;
    }
    return outcome;
}

/* Cuts a pair of classes into segments, and returns how many. */
static size_t cut_classes(const pn_list_pair *both, size_t first, size_t second,
                          segment *segments) {
    const range ranges[2] = {range_of(&both->lists[0], first), range_of(&both->lists[1], second)};
    int side = ranges[1].end - ranges[1].first < ranges[0].end - ranges[0].first;
    size_t length = (size_t)(ranges[side].end - ranges[side].first);
    size_t others = (size_t)(ranges[!side].end - ranges[!side].first);
    size_t count = pn_min_size((length + others) / pn_tuning.chunk_states + 1, length);
    for (size_t i = 0; i < count; i++)
        segments[i] =
            (segment){.own = {.first = ranges[side].first + length * i / count,
                              .end = ranges[side].first + length * (i + 1) / count},
                      .other = ranges[!side],
                      .side = side,
                      .least_cost = (int64_t)(first + second) * pn_class_width(both->lists),
                      .work = i == 0 ? pn_tuning.set_work * (double)others : 0};
    return count;
}

typedef struct speculation {
    const pn_list_pair *both;
    segment *segments;
} speculation;

static void speculate(void *context, size_t index) {
    const speculation *job = context;
    segment *part = &job->segments[index];
    pn_core_solve solve = *job->both->solve;
    pn_list_pair copy = *job->both;
    solve.work = 0;
    solve.work_limit = part->work + (double)(pn_tuning.speculated_chunks * pn_tuning.chunk_states);
    copy.solve = &solve;
    copy.next_poll = 0;
    copy.speculative = true;
    part->offers_nothing = join_segment(&copy, part) == PN_NONE && copy.offers == job->both->offers;
    part->spent = solve.work;
}

/* Speculation goes twice as far each time, and starts again after an offer, which outdates it.
 * On one thread it would only repeat work, so a batch that cannot be shared is run in order. */
static pn_outcome join_segments(pn_list_pair *both, segment *segments, size_t count) {
    pn_core_solve *solve = both->solve;
    bool is_long = both->lists[0].length + both->lists[1].length >= 2 * pn_tuning.chunk_states;
    size_t threads = is_long ? pn_threads_for(both->run, 0) : 1;
    size_t ahead = 1;
    pn_outcome outcome = PN_NONE;
    for (size_t next = 0; next < count && outcome == PN_NONE;) {
        size_t end = pn_min_size(next + ahead, count);
        size_t offers = both->offers;
        double work = (double)((end - next) * pn_tuning.chunk_states);
        bool speculated = end - next > 1 && (pn_in_region() || work >= pn_tuning.handover_work);
        if (speculated)
            pn_parallel_for(both->run, end - next, work, speculate,
                            &(speculation){.both = both, .segments = segments + next});
        for (; next < end && outcome == PN_NONE && both->offers == offers; next++) {
            const segment *part = &segments[next];
            if (speculated && part->offers_nothing &&
                solve->work + part->spent <= solve->work_limit)
                solve->work += part->spent;
            else
                outcome = join_segment(both, part);
            outcome = outcome == PN_NONE ? check_limits(both) : outcome;
        }
        ahead = both->offers > offers || threads == 1
                    ? 1
                    : pn_min_size(2 * ahead, pn_tuning.speculated_segments * threads);
    }
    return outcome;
}

/* Most sets cost nearly the whole gap, and so meet only the few cheap ones of the other list. The
 * pairs of classes go in order of their total cost. */
pn_outcome pn_join_lists(pn_list_pair *both) {
    const pn_set_list *lists = both->lists;
    size_t room =
        PN_COST_CLASSES *
        (PN_COST_CLASSES + (lists[0].length + lists[1].length) / pn_tuning.chunk_states + 1);
    segment *segments = NULL;
    if (!PN_NEW(both->run, segments, room))
        return PN_NO_MEMORY;
    size_t count = 0;
    for (size_t total = 0;
         (int64_t)total * pn_class_width(lists) <= both->gap && total < 2 * PN_COST_CLASSES - 1;
         total++)
        for (size_t first = 0; first <= total; first++)
            if (first < PN_COST_CLASSES && total - first < PN_COST_CLASSES)
                count += cut_classes(both, first, total - first, segments + count);
    assert(count <= room);
    both->next_poll = both->solve->work;
    pn_outcome outcome = join_segments(both, segments, count);
    PN_DELETE(both->run, segments, room);
    return outcome == PN_NONE && (lists[0].cut_short || lists[1].cut_short) ? PN_OPEN : outcome;
}
