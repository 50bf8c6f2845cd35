#include "structure/fewest_items.h"

#include "runtime/stats.h"
#include "runtime/workspace.h"
#include "structure/sum_filters.h"

/* A selection is some strays and then some regular amounts, each kind in descending order. */
typedef struct seeker {
    const pn_model *c;
    pn_pool *pool;
    pn_amounts amounts;
    pn_assignment *base; /* the required copies */
    int64_t base_count;
    pn_wide base_weight;
    size_t count, strays;           /* to be picked */
    uint32_t places[PN_MOST_TAKEN]; /* of those picked so far */
    int64_t value;
    int64_t width; /* of the window */
    double work, next_poll, work_limit;
} seeker;

bool pn_suits_fewest_items(const pn_model *c) {
    const pn_constraint *weight = c->constraints;
    if (c->n == 0 || c->n > pn_tuning.nested_items || c->values[0] >= 0 ||
        weight->low == -PN_INFINITY || weight->high == PN_INFINITY ||
        weight->span.size > INT64_MAX / 8)
        return false;
    for (size_t group = 0; group < c->groups; group++)
        for (size_t i = c->starts[group]; i < c->starts[group + 1]; i++)
            if (c->values[i] != c->values[0] || (c->exactly_one[group] && i > c->starts[group]))
                return false;
    return true;
}

static bool is_over(seeker *s) {
    if (s->work >= s->next_poll) {
        s->next_poll = s->work + 4 * pn_tuning.poll_states;
        s->work_limit = pn_stopped(s->c->run) ? 0 : s->work_limit;
    }
    return s->work >= s->work_limit || s->value < s->pool->cutoff || s->pool->failed;
}

/* Offers the picks if they obey the groups and the other constraints too. */
static void offer(seeker *s) {
    const pn_model *c = s->c;
    pn_assignment assignments[PN_MOST_TAKEN];
    size_t count = 0;
    s->work += pn_tuning.step_work;
    for (size_t i = 0; i < s->count; i++) {
        const pn_copy_of *own = &s->amounts.copies[s->places[i]];
        if (count > 0 && assignments[count - 1].item == own->item) {
            assignments[count - 1].copies++;
            continue;
        }
        for (size_t j = 0; j < count; j++)
            if (assignments[j].group == own->group)
                return;
        assignments[count++] =
            pn_assignment_of(own->group, own->item, s->base[own->group].copies + 1);
    }
    for (size_t r = 1; r < c->capacities; r++) {
        pn_wide total = 0;
        for (size_t group = 0; group < c->groups; group++)
            total += pn_amount_of(c->constraints[r].amounts, s->base[group]);
        for (size_t i = 0; i < s->count; i++)
            total += c->constraints[r].amounts[s->amounts.copies[s->places[i]].item];
        s->work += (double)c->groups;
        if (total > c->constraints[r].high)
            return;
    }
    if (s->value >= s->pool->admission)
        pn_offer_flips(s->pool, assignments, count, s->value);
}

static bool may_be_filled(const seeker *s, size_t depth, int64_t room) {
    const pn_amounts *a = &s->amounts;
    size_t left = s->count - depth;
    if (depth == s->strays && a->modulus > 1) {
        int64_t rest = (room - (int64_t)left * a->remainder) % a->modulus;
        if (rest + (rest < 0 ? a->modulus : 0) > s->width)
            return false;
    }
    return depth < s->strays || s->width > 0 || pn_may_be_a_sum(a, left, room);
}

/* The picks from this depth on must weigh the room, or up to the width less. False to give up. */
static bool assignment_from(seeker *s, size_t depth, size_t from, int64_t room) {
    const pn_amounts *a = &s->amounts;
    if (depth == s->count) {
        offer(s);
        return !is_over(s);
    }
    bool stray = depth < s->strays;
    size_t left = (stray ? s->strays : s->count) - depth;
    size_t later = stray ? s->count - s->strays : 0;
    size_t first = depth == s->strays ? a->stray_count : from;
    size_t end = stray ? a->stray_count : a->count;
    if (first + left > end)
        return true;
    int64_t heaviest =
        room - pn_sum_from(a, end - left + 1, left - 1) - pn_sum_from(a, a->count - later, later);
    int64_t least = room - s->width - pn_sum_from(a, a->stray_count, later);
    size_t i = first;
    for (size_t span = end - first; span > 0; span /= 2)
        i += a->copies[i + span / 2].weight > heaviest ? span - span / 2 : 0;
    size_t start = i;
    for (; i + left <= end && pn_sum_from(a, i, left) >= least; i++) {
        int64_t rest = room - a->copies[i].weight;
        if (!may_be_filled(s, depth + 1, rest) ||
            (i > first && a->copies[i].item == a->copies[i - 1].item))
            continue;
        s->places[depth] = (uint32_t)i;
        if (!assignment_from(s, depth + 1, i + 1, rest))
            return false;
    }
    s->work += (double)(i - start) / 2 + 4;
    return !is_over(s);
}

static bool try_count(seeker *s) {
    const pn_amounts *a = &s->amounts;
    int64_t room = (int64_t)(s->c->constraints[0].high - s->base_weight);
    if (s->count == 0)
        return room < 0 || room > s->width || assignment_from(s, 0, 0, room);
    for (s->strays = 0; s->strays <= pn_min_size(s->count, a->stray_count); s->strays++)
        if (s->count - s->strays <= a->count - a->stray_count && may_be_filled(s, 0, room) &&
            !assignment_from(s, 0, 0, room))
            return false;
    return true;
}

static void try_counts(seeker *s) {
    const pn_model *c = s->c;
    const pn_constraint *counted =
        c->constraint_count > c->capacities ? &c->constraints[c->capacities] : NULL;
    pn_wide total = pn_max_wide(-pn_floor_div(s->pool->bound, -c->values[0]), s->base_count);
    total = counted ? pn_max_wide(total, counted->low) : total;
    bool possible = pn_may_have_remainder(
        &s->amounts, (int64_t)(c->constraints[0].high - s->base_weight), s->width);
    for (;; total++) {
        bool beyond = !possible || (counted && total > counted->high) ||
                      total * c->values[0] < c->value_span.least;
        pn_limit_pool(s->pool, beyond ? -PN_INFINITY : total * c->values[0]);
        if (s->pool->bound < s->pool->cutoff || total - s->base_count > PN_MOST_TAKEN)
            return;
        s->count = (size_t)(total - s->base_count);
        s->value = (int64_t)total * c->values[0];
        if (!try_count(s))
            return;
    }
}

pn_outcome pn_search_fewest_items(const pn_model *c, pn_pool *pool, double work_limit) {
    pn_technique outer = pn_enter(c->run, PN_FEWEST_ITEMS);
    const pn_constraint *weight = c->constraints;
    seeker s = {c,
                pool,
                {c->run},
                .width = (int64_t)(weight->high - weight->low),
                .work_limit = work_limit};
    bool ready = PN_NEW(c->run, s.base, c->groups);
    for (size_t group = 0; group < c->groups && ready; group++) {
        s.base[group] = pn_assignment_of(group, c->starts[group], c->exactly_one[group]);
        s.base_count += c->exactly_one[group];
        s.base_weight += pn_amount_of(weight->amounts, s.base[group]);
    }
    if (ready && pn_list_amounts(c, s.width == 0 ? work_limit : 0, &s.amounts) &&
        pn_set_base(pool, s.base))
        try_counts(&s);
    pool->ranks.base = NULL;
    pn_count_cells(c->run, (uint64_t)s.work);
    pn_amounts_end(&s.amounts);
    PN_DELETE(c->run, s.base, c->groups);
    pn_leave(c->run, outer);
    return c->run->halted || pool->failed ? pn_failure(c->run) : PN_OPEN;
}
